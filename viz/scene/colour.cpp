#include "viz/scene/colour.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ruletick::viz {

Colour Colour::faded(double opacity) const { return towards({red, green, blue, 0}, 1 - opacity); }

Colour Colour::towards(Colour other, double share) const {
  const auto mix = [&](double from, double to) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(from, to, share)));
  };
  return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue), mix(alpha, other.alpha)};
}

Colour Colour::ink() const {
  return (0.3 * red) + (0.59 * green) + (0.11 * blue) > 145 ? colours::ink : colours::white;
}

std::optional<Colour> parse_colour(std::string_view text) {
  if (const auto* named = std::ranges::find(named_colours, text, &NamedColour::name);
      named != named_colours.end())
    return named->colour;
  std::uint32_t digits = 0;
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9) ||
      std::from_chars(text.begin() + 1, text.end(), digits, 16).ptr != text.end())
    return std::nullopt;
  if (text.size() == 7) return rgb(digits);
  Colour colour = rgb(digits >> 8U);
  colour.alpha = static_cast<std::uint8_t>(digits);
  return colour;
}

}  // namespace ruletick::viz
