#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ruletick::viz {

/// sRGB, and not premultiplied.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  [[nodiscard]] Colour faded(double opacity) const;
  /// That share of the way to the other colour.
  [[nodiscard]] Colour towards(Colour other, double share) const;
  /// What reads well on it.
  [[nodiscard]] Colour ink() const;

  friend auto operator<=>(Colour, Colour) = default;
};

constexpr Colour rgb(std::uint32_t digits) {
  return {static_cast<std::uint8_t>(digits >> 16U), static_cast<std::uint8_t>(digits >> 8U),
          static_cast<std::uint8_t>(digits)};
}

namespace colours {
inline constexpr Colour paper = rgb(0xFAF8F3), ink = rgb(0x23262D), faint_ink = rgb(0x7C7F87),
                        night = rgb(0x0F1520), white = rgb(0xFFFFFF);
// Okabe and Ito's hues, which people with any common kind of colour blindness can tell apart.
inline constexpr Colour blue = rgb(0x0072B2), orange = rgb(0xE69F00), green = rgb(0x009E73),
                        pink = rgb(0xCC79A7), sky = rgb(0x56B4E9), red = rgb(0xD55E00),
                        yellow = rgb(0xF0E442);
inline constexpr std::array on_paper{blue, orange, green, pink, sky, red, yellow};
inline constexpr std::array on_night{sky, orange, green, pink, yellow, red, blue};
}  // namespace colours

struct NamedColour {
  std::string_view name;
  Colour colour;
};

inline constexpr auto named_colours = std::to_array<NamedColour>({
    {"black", colours::ink},
    {"white", colours::white},
    {"grey", rgb(0x9A9CA3)},
    {"gray", rgb(0x9A9CA3)},
    {"red", colours::red},
    {"orange", colours::orange},
    {"yellow", colours::yellow},
    {"green", colours::green},
    {"teal", rgb(0x44AA99)},
    {"cyan", colours::sky},
    {"blue", colours::blue},
    {"purple", rgb(0x7A4FA3)},
    {"magenta", rgb(0xAA4499)},
    {"pink", colours::pink},
    {"brown", rgb(0x8A5A36)},
});

/// A name in lower case, `#rrggbb` or `#rrggbbaa`.
std::optional<Colour> parse_colour(std::string_view text);

}  // namespace ruletick::viz
