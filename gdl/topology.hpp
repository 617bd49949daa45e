#pragma once

#include <array>
#include <cstdint>

namespace ruletick::gdl {

/// One axis of a grid or a space. A finite axis runs from 0 up to, but not including, its size.
struct Axis {
  enum class Kind : std::uint8_t { unbounded, bounded, wrapped };

  Kind kind = Kind::unbounded;
  double size = 0;  ///< A whole number on a grid.

  [[nodiscard]] bool is_finite() const { return kind != Kind::unbounded; }
  [[nodiscard]] std::int64_t cells() const { return static_cast<std::int64_t>(size); }
  friend bool operator==(const Axis&, const Axis&) = default;
};

/// x runs to the right and y downwards.
using GridAxes = std::array<Axis, 2>;

/// No cell lies further than this from the origin, along either axis.
inline constexpr std::int64_t max_coordinate = std::int64_t{1} << 40;

}  // namespace ruletick::gdl
