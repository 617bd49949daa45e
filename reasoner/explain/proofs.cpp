#include "reasoner/explain/proofs.hpp"

#include <deque>

namespace ruletick::reasoner {
namespace {

std::vector<Goal> recursive_premises(const Instance& instance, const gdl::Program& program) {
  std::vector<Goal> premises;
  const gdl::StratumId stratum = program.relations[instance.rule->head.relation].stratum;
  for (const gdl::Literal& literal : instance.rule->body) {
    if (literal.is_positive() && program.relations[literal.atom.relation].stratum == stratum)
      premises.push_back(Goal::of(literal.atom, instance, *program.terms));
  }
  return premises;
}

}  // namespace

std::vector<Instance> Proofs::instances(const Goal& fact, bool wants_all) {
  std::vector<Instance> result;
  for (const gdl::Rule* rule : oracle_->rules_of(fact.relation)) {
    if (const std::optional<Instance> entered = fact.enter(*rule))
      std::ranges::move(oracle_->solve(rule->body, *entered), std::back_inserter(result));
    if (!wants_all && !result.empty()) break;
  }
  return result;
}

std::optional<Instance> Proofs::support(const Goal& fact) {
  const gdl::Program& program = oracle_->program();
  const auto is_recursive = [&](const gdl::Rule* rule) {
    return program.strata[program.relations[rule->head.relation].stratum].recursive;
  };
  if (std::ranges::none_of(oracle_->rules_of(fact.relation), is_recursive)) {
    std::vector<Instance> found = instances(fact, false);
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
  }
  prove_recursively(fact);
  const auto chosen = chosen_.find(fact.key());
  return chosen == chosen_.end() ? std::nullopt : std::optional(chosen->second);
}

/// Goes back from the fact breadth first, so that proofs are short. An instance counts once all its premises
/// of the same stratum have been proved (Dowling and Gallier).
void Proofs::prove_recursively(const Goal& fact) {
  using Key = std::vector<std::uint64_t>;
  struct Candidate {
    Key head;
    Instance instance;
    std::size_t unproved = 0;
  };
  std::deque<Candidate> candidates;
  std::map<Key, std::vector<Candidate*>> waiting{{fact.key(), {}}};
  const auto prove = [&](Candidate& first) {
    for (std::deque ready{&first}; !ready.empty(); ready.pop_front()) {
      if (!chosen_.try_emplace(ready.front()->head, ready.front()->instance).second) continue;
      std::ranges::copy_if(waiting[ready.front()->head], std::back_inserter(ready),
                           [](Candidate* user) { return --user->unproved == 0; });
    }
  };

  for (std::deque open{fact}; !open.empty() && !chosen_.contains(fact.key()); open.pop_front()) {
    for (Instance& instance : instances(open.front(), true)) {
      Candidate& candidate = candidates.emplace_back(Candidate{open.front().key(), std::move(instance)});
      for (Goal& premise : recursive_premises(candidate.instance, oracle_->program())) {
        if (chosen_.contains(premise.key())) continue;
        const auto [entry, is_new] = waiting.try_emplace(premise.key());
        entry->second.push_back(&candidate);
        ++candidate.unproved;
        if (is_new) open.push_back(std::move(premise));
      }
      if (candidate.unproved == 0) prove(candidate);
    }
  }
}

}  // namespace ruletick::reasoner
