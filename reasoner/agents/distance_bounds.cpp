#include "reasoner/agents/distance_bounds.hpp"

#include <algorithm>
#include <cmath>

namespace ruletick::reasoner {
namespace {

DistanceBounds bounds_of_both(DistanceBounds a, const DistanceBounds& b) {
  for (const auto& [columns, bound] : b) {
    DistanceBound& kept = a.try_emplace(columns, bound).first->second;
    if (bound.radius < kept.radius) kept = bound;
  }
  return a;
}

DistanceBounds bounds_of_either(const DistanceBounds& a, const DistanceBounds& b) {
  DistanceBounds result;
  for (const auto& [columns, bound] : a) {
    const auto other = b.find(columns);
    if (other != b.end() && other->second.period == bound.period)
      result[columns] = {std::max(bound.radius, other->second.radius), bound.period};
  }
  return result;
}

class BoundFinder {
 public:
  BoundFinder(const AgentRules& rules, FamilyId self, FamilyId other)
      : circuit_(&rules.circuit), self_(&rules.columns.at(self)), other_(&rules.columns.at(other)) {}

  DistanceBounds implied_by(Signal test) {
    if (const auto known = implied_.find(test); known != implied_.end()) return known->second;
    const Circuit::Node& node = circuit_->nodes()[test.node()];
    DistanceBounds result;
    if (node.kind == Circuit::Kind::conjunction) {
      result = test.is_negated() ? bounds_of_either(implied_by(~node.a), implied_by(~node.b))
                                 : bounds_of_both(implied_by(node.a), implied_by(node.b));
    } else if (is(Signal(test.node()), Opcode::Kind::less)) {
      const auto [small, large] = test.is_negated() ? std::pair(node.b, node.a) : std::pair(node.a, node.b);
      if (const std::optional<double> limit = most_of(large); limit && is_never_negative(small))
        result = within(small, std::max(*limit, 0.0));
    }
    return implied_[test] = result;
  }

 private:
  [[nodiscard]] bool is(Signal signal, Opcode::Kind kind) const {
    const Circuit::Node& node = circuit_->nodes()[signal.node()];
    return !signal.is_negated() && node.kind == Circuit::Kind::arithmetic && node.opcode.kind == kind;
  }

  [[nodiscard]] std::optional<double> most_of(Signal value) const {
    if (!is(value, Opcode::Kind::minimum)) return circuit_->constant_of(value);
    const Circuit::Node& node = circuit_->nodes()[value.node()];
    const std::optional<double> first = most_of(node.a);
    return first ? first : most_of(node.b);
  }

  [[nodiscard]] bool is_never_negative(Signal value) const {
    const Circuit::Node& node = circuit_->nodes()[value.node()];
    if (is(value, Opcode::Kind::add) || is(value, Opcode::Kind::maximum))
      return is_never_negative(node.a) && is_never_negative(node.b);
    return is(value, Opcode::Kind::root) || (is(value, Opcode::Kind::multiply) && node.a == node.b) ||
           circuit_->before_absolute(value) || circuit_->constant_of(value) >= 0.0;
  }

  /// What follows if the value's magnitude is at most the limit.
  [[nodiscard]] DistanceBounds within(Signal value, double limit, double period = 0) const {
    const Circuit::Node& node = circuit_->nodes()[value.node()];
    if (const auto wrapped = circuit_->before_wrapping(value); wrapped && period == 0)
      return within(wrapped->first, limit, wrapped->second);
    if (is(value, Opcode::Kind::subtract))
      return bounds_of_both(pair_of(node.a, node.b, {limit, period}),
                            pair_of(node.b, node.a, {limit, period}));
    if (period != 0) return {};
    if (const std::optional<Signal> inner = circuit_->before_absolute(value)) return within(*inner, limit);
    if (is(value, Opcode::Kind::root)) return within(node.a, limit * limit);
    if (!is_never_negative(value) || node.kind != Circuit::Kind::arithmetic) return {};
    if (is(value, Opcode::Kind::multiply)) return within(node.a, std::sqrt(limit));
    return bounds_of_both(within(node.a, limit), within(node.b, limit));
  }

  [[nodiscard]] DistanceBounds pair_of(Signal mine, Signal theirs, DistanceBound bound) const {
    const auto self = std::ranges::find(*self_, mine, &AgentRules::Column::self);
    const auto other = std::ranges::find(*other_, theirs, &AgentRules::Column::other);
    if (self == self_->end() || other == other_->end() || !self->is_number || !other->is_number) return {};
    return {{ColumnPair(self - self_->begin(), other - other_->begin()), bound}};
  }

  const Numerics* circuit_;
  const std::vector<AgentRules::Column>* self_;
  const std::vector<AgentRules::Column>* other_;
  std::map<Signal, DistanceBounds> implied_;
};

}  // namespace

DistanceBounds find_distance_bounds(const AgentRules& rules, FamilyId self, FamilyId other,
                                    const Signals& guards) {
  BoundFinder finder(rules, self, other);
  DistanceBounds result = finder.implied_by(guards.front());
  for (const Signal guard : guards) result = bounds_of_either(result, finder.implied_by(guard));
  return result;
}

}  // namespace ruletick::reasoner
