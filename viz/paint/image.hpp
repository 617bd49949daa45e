#pragma once

#include <cstdint>
#include <span>

#include "viz/scene/fonts.hpp"
#include "viz/scene/scene.hpp"

namespace ruletick::viz {

/// Opaque pixels, each 0x..RRGGBB, which Cairo and our own loops both draw on.
class Image {
 public:
  Image(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Point size() const { return {static_cast<double>(width_), static_cast<double>(height_)}; }
  [[nodiscard]] cairo_t* cairo() const { return cairo_.get(); }
  /// Row after row.
  [[nodiscard]] std::span<std::uint32_t> pixels() const { return pixels_; }
  [[nodiscard]] std::uint32_t* row(std::int64_t y) const { return pixels_.data() + (y * width_); }

 private:
  int width_;
  int height_;
  Cairo cairo_;
  std::span<std::uint32_t> pixels_;
};

inline std::uint32_t pixel_of(Colour colour) {
  return (std::uint32_t{colour.red} << 16U) | (std::uint32_t{colour.green} << 8U) | colour.blue;
}

/// `weight` runs from 0 to 256. Red and blue share one multiplication.
inline std::uint32_t blend(std::uint32_t under, std::uint32_t over, std::uint32_t weight) {
  const auto mix = [&](std::uint32_t mask) {
    return ((((over & mask) * weight) + ((under & mask) * (256 - weight))) >> 8U) & mask;
  };
  return mix(0xFF00FFU) | mix(0x00FF00U);
}

inline std::uint32_t weight_of(std::uint32_t alpha) { return alpha + (alpha >> 7U); }

/// Far faster than Cairo's paths. Where a pixel holds several cells, it shows how many of them are set.
void paint_cells(Image& image, const Cells& cells, const Camera& camera);

}  // namespace ruletick::viz
