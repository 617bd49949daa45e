#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

using gdl::FamilyId;
using gdl::Term;

/// The cells whose fluents agree in all but x and y, like all `(state ?x ?y head)`.
struct Layer {
  FamilyId family{};
  std::vector<Term> rest;

  friend auto operator<=>(const Layer&, const Layer&) = default;
};

/// A family with more layers is kept as rows.
inline constexpr std::size_t max_layers = 256;

/// The remainder that is never negative.
inline std::int64_t wrap(std::int64_t value, std::int64_t size) {
  const std::int64_t rest = value % size;
  return rest < 0 ? rest + size : rest;
}

/// Where a position falls on an axis; nothing if it is beyond a bound.
inline std::optional<std::int64_t> on_axis(std::int64_t position, const gdl::Axis& axis) {
  if (!axis.is_finite() || (position >= 0 && position < axis.cells())) return position;
  return axis.kind == gdl::Axis::Kind::wrapped ? std::optional(wrap(position, axis.cells())) : std::nullopt;
}

}  // namespace ruletick::reasoner
