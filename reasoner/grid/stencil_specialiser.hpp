#pragma once

#include <limits>

#include "reasoner/circuit/arithmetic.hpp"
#include "reasoner/grid/stencil.hpp"

namespace ruletick::reasoner {

/// The specialiser whose lanes are cells, a bit each. It adds what it reads to the stencil.
class StencilSpecialiser final : public Specialiser {
 public:
  StencilSpecialiser(const gdl::Program& program, Evaluator& evaluator, Stencil& stencil,
                     const std::set<FamilyId>& families, std::size_t strip_axis);

  /// A `next` rule at the lane's own cell. All values after x and y are constants. Throws Unsupported.
  Expansion next_state(gdl::RuleId rule);
  /// Whether all that the node reads is on one line across the strip, so that neighbours may share it.
  bool is_on_one_line(NodeId node);

 private:
  /// Of the offsets at which a signal reads the grid.
  struct Extent {
    std::int64_t first_line = std::numeric_limits<std::int64_t>::max();  ///< Along the strip.
    std::int64_t last_line = std::numeric_limits<std::int64_t>::min();
    std::int64_t across = 0;  ///< The furthest from the strip.
  };

  std::vector<Case> read(const Call& call) override;
  std::vector<Case> fold(const Call& call, std::vector<Case> facts) override;
  Expansion ask(const Call& call) override;
  void leave_rule(gdl::RuleId rule, Expansion& expansion, const Scope& outer) override;
  Signal as_guard(Signal test) override;
  Signal position(std::size_t axis) override { return stencil_->position.at(axis); }

  Signal input(const Stencil::Read& read);
  [[nodiscard]] std::int64_t offset_of(const std::optional<Symbolic>& value, std::size_t axis,
                                       bool of_fluent) const;
  Extent extent_of(Signal signal);
  /// The sum of one column over the facts, less the constant that is returned with it.
  std::pair<Number, std::int64_t> sum(std::vector<Case> facts, std::size_t column);

  Stencil* stencil_;
  gdl::GridAxes axes_;
  std::size_t strip_axis_;
  std::vector<bool> uses_cell_;
  std::map<Stencil::Read, Signal> inputs_;
  IdVector<NodeId, Extent> extents_;
};

}  // namespace ruletick::reasoner
