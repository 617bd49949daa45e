#pragma once

#include <optional>
#include <vector>

#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::sims {

using reasoner::Bitmap;
using reasoner::Layer;
using reasoner::Snapshot;

/// How the numbered states of a pattern file stand for a rule file's fluents. Those that `grid` lists with
/// just x and y are states 1, 2, ..., in that order. The first with one more argument has all later states,
/// with the state's number there.
class StateNumbers {
 public:
  explicit StateNumbers(const gdl::Program& program);

  [[nodiscard]] std::optional<Layer> layer(std::size_t state) const;
  [[nodiscard]] std::optional<std::size_t> state(const Layer& layer) const;
  /// The cells in each state from 1 on. Nothing if a fluent has no number, or two share a cell.
  [[nodiscard]] std::optional<std::vector<Bitmap>> states_of(const Snapshot& snapshot) const;

 private:
  const gdl::Program* program_;
  std::vector<gdl::FamilyId> plain_;
  std::optional<gdl::FamilyId> numbered_;
};

}  // namespace ruletick::sims
