#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::reasoner {

/// The point that a row starts with, if it is one of the grid's as it stands, without wrapping.
std::optional<Cell> point_of(std::span<const Term> row, const gdl::GridAxes& axes);

/// Adds a layer's fluents at these cells. Throws Exhausted if they are too many.
void add_facts(const Layer& layer, const Bitmap& cells, Table& facts);

/// Every point of a finite grid.
Provider all_points(const gdl::GridAxes& axes);

/// Lets an evaluator read the families of the grid and of the space from a snapshot, which must outlive it.
Providers snapshot_providers(const gdl::Program& program, const Snapshot& snapshot);

/// The points of an unbounded grid that lie within some reach of a fact.
class Surroundings {
 public:
  /// The `sources`' first two columns are points.
  Surroundings(const gdl::GridAxes& axes, std::array<std::int64_t, 2> reach,
               std::vector<gdl::RelationId> sources)
      : axes_(axes), reach_(reach), sources_(std::move(sources)) {}

  void find(Evaluator& evaluator, std::span<const Term> key, Table& facts);
  /// For a new state.
  void forget() { cells_.reset(); }

 private:
  [[nodiscard]] Bitmap widened(const Bitmap& cells, std::size_t axis) const;

  gdl::GridAxes axes_;
  std::array<std::int64_t, 2> reach_;
  std::vector<gdl::RelationId> sources_;
  std::optional<Bitmap> cells_;
};

}  // namespace ruletick::reasoner
