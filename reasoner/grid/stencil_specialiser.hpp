#pragma once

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

 private:
  std::vector<Case> read(const Call& call) override;
  std::vector<Case> fold(const Call& call, std::vector<Case> facts) override;
  Expansion ask(const Call& call) override;
  void leave_rule(gdl::RuleId rule, Expansion& expansion, const Scope& outer) override;
  Signal as_guard(Signal test) override;
  Signal position(std::size_t axis) override { return stencil_->position.at(axis); }

  Signal input(const Stencil::Read& read);
  [[nodiscard]] std::int64_t offset_of(const std::optional<Symbolic>& value, std::size_t axis,
                                       bool of_fluent) const;
  std::int64_t line_of(Signal signal);
  /// The sum of one column over the facts, less the constant that is returned with it.
  std::pair<Number, std::int64_t> sum(const std::vector<Case>& facts, std::size_t column);

  Stencil* stencil_;
  gdl::GridAxes axes_;
  std::size_t strip_axis_;
  std::vector<bool> uses_cell_;
  std::map<Stencil::Read, Signal> inputs_;
  IdVector<NodeId, std::int64_t> lines_;
};

}  // namespace ruletick::reasoner
