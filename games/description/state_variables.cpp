#include "games/description/state_variables.hpp"

#include <algorithm>
#include <cmath>

namespace ruletick::games::description {
namespace {

/// With more arguments than this, only the last ones are tried as values.
constexpr std::size_t most_value_arguments = 6;

bool gives_value(std::uint32_t reading, std::size_t position, std::size_t arity) {
  const std::size_t from_end = arity - 1 - position;
  return from_end < most_value_arguments && ((reading >> from_end) & 1U) != 0;
}

void sort_for_people(const gdl::TermPool& terms, std::vector<Term>& list) {
  list = as_set(std::move(list));
  std::ranges::stable_sort(list, [&](Term a, Term b) { return terms.reads_before(a, b); });
}

}  // namespace

TermFamily::TermFamily(const gdl::TermPool& terms, std::vector<Term> terms_of_family)
    : members(std::move(terms_of_family)), arguments(members.front().arguments().size()) {
  sort_for_people(terms, members);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (const Term member : members) arguments[i].push_back(member.arguments()[i]);
    sort_for_people(terms, arguments[i]);
  }
}

std::vector<TermFamily> families_of(const gdl::TermPool& terms, std::span<const Term> all) {
  std::map<Family, std::vector<Term>> sorted;
  for (const Term term : all) sorted[checking::family_of(term)].push_back(term);
  std::vector<TermFamily> families;
  families.reserve(sorted.size());
  for (auto& [family, members] : sorted) families.emplace_back(terms, std::move(members));
  return families;
}

double Variables::logarithm() const {
  double sum = 0;
  for (const auto& [values, count] : by_values)
    sum += static_cast<double>(count) * std::log10(static_cast<double>(values));
  return sum;
}

std::uint64_t VariableFinder::variable_of(Term fluent, Reading reading) {
  const std::span<const Term> arguments = fluent.arguments();
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!gives_value(reading, i, arguments.size())) hash = gdl::scramble(hash + arguments[i].bits());
  }
  return hash;
}

void VariableFinder::refute(Evidence& evidence, std::span<const Term> fluents) {
  std::vector<std::uint64_t> variables(fluents.size());
  std::erase_if(evidence.readings, [&](Reading reading) {
    std::ranges::transform(fluents, variables.begin(),
                           [&](Term fluent) { return variable_of(fluent, reading); });
    std::ranges::sort(variables);
    return reading != 0 && std::ranges::adjacent_find(variables) != variables.end();
  });
}

void VariableFinder::observe(const State& state) {
  ++states_;
  State sorted = state;
  std::ranges::sort(sorted, {}, checking::family_of);
  for (auto first = sorted.begin(); first != sorted.end();) {
    const Family family = checking::family_of(*first);
    const std::span<const Term> fluents(
        first, std::ranges::upper_bound(first, sorted.end(), family, {}, checking::family_of));
    first += std::ssize(fluents);
    Evidence& evidence = families_[family];
    for (Reading reading = 0;
         evidence.states == 0 && reading < 1U << std::min(family.second, most_value_arguments); ++reading)
      evidence.readings.push_back(reading);
    ++evidence.states;
    evidence.at_once.add(std::ssize(fluents));
    if (!evidence.checked.insert(checking::fingerprint(fluents)).second) continue;
    seen_.insert(fluents.begin(), fluents.end());
    refute(evidence, fluents);
  }
}

Variables VariableFinder::read(TermFamily fluents) const {
  const std::size_t arity = fluents.arguments.size();
  Variables best{.fluents = std::move(fluents), .is_value = std::vector<bool>(arity), .at_once = {0, 0}};
  const std::vector<Term>& members = best.fluents.members;
  best.by_values[2] = members.size();
  const auto found = families_.find(checking::family_of(members.front()));
  if (found == families_.end()) return best;
  const Evidence& evidence = found->second;
  best.at_once = evidence.at_once;
  if (evidence.states < states_) best.at_once.add(0);
  for (const Reading reading : evidence.readings) {
    absl::flat_hash_map<std::uint64_t, std::size_t> values;
    for (const Term fluent : members) ++values[variable_of(fluent, reading)];
    Variables other = best;
    other.may_be_empty = best.at_once.least < std::ssize(values);
    other.by_values.clear();
    for (const auto& [variable, count] : values) ++other.by_values[count + (other.may_be_empty ? 1 : 0)];
    if (other.logarithm() > best.logarithm() - 1e-9) continue;
    best.may_be_empty = other.may_be_empty;
    best.by_values = other.by_values;
    for (std::size_t i = 0; i < arity; ++i) best.is_value[i] = gives_value(reading, i, arity);
  }
  return best;
}

}  // namespace ruletick::games::description
