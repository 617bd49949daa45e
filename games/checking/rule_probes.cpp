#include "games/checking/rule_probes.hpp"

#include <algorithm>
#include <array>

#include "gdl/stratification.hpp"
#include "reasoner/ground/grounder.hpp"
#include "reasoner/ground/reachability.hpp"

namespace ruletick::games::checking {

namespace keyword = gdl::keyword;

std::shared_ptr<const gdl::Program> RuleProbes::with_probes(const gdl::Program& original,
                                                            std::vector<Probe>& probes) {
  auto program = std::make_shared<gdl::Program>(original);
  const std::vector<bool> in_play = gdl::suppliers_of(
      original, {keyword::init, keyword::next, keyword::legal, keyword::goal, keyword::terminal});
  std::map<std::pair<const gdl::Source*, std::uint32_t>, std::size_t> by_head;
  for (const gdl::RuleId id : original.rules.ids()) {
    const gdl::Rule& rule = original.rules[id];
    const gdl::Relation& relation = original.relations[rule.head.relation];
    const bool is_goal = rule.head.relation == keyword::goal;
    if (relation.is_helper || !in_play[index(rule.head.relation)] || rule.head.span.source == nullptr ||
        (rule.body.empty() && !is_goal && rule.head.relation != keyword::terminal))
      continue;
    const auto [entry, is_new] =
        by_head.try_emplace({rule.head.span.source, rule.head.span.begin}, probes.size());
    if (is_new)
      probes.push_back({.head = rule.head.span, .relation = program->relations.add({.name = relation.name})});
    Probe& probe = probes[entry->second];
    // A goal's probe keeps the role and the value.
    if (is_goal) program->relations[probe.relation].arity = 2;
    probe.rules.push_back(id);
  }
  for (const Probe& probe : probes) {
    const std::size_t arity = program->relations[probe.relation].arity;
    for (const gdl::RuleId id : probe.rules) {
      gdl::Rule rule = original.rules[id];
      rule.head.relation = probe.relation;
      rule.head.arguments.resize(arity);
      program->rules.add(std::move(rule));
    }
  }
  gdl::stratify(*program);
  for (Probe& probe : probes) probe.level = program->relations[probe.relation].level;
  return program;
}

RuleProbes::RuleProbes(const Game& game, std::uint64_t budget)
    : game_(&game), program_(with_probes(*game.program, probes_)), evaluator_(*program_), budget_(budget) {
  std::vector<Probe*> constant;
  const std::array lists{&constant, &waiting_for_state_, &waiting_for_moves_};
  for (Probe& probe : probes_) lists.at(index(probe.level))->push_back(&probe);
  if (may_watch(constant)) ask(constant);
}

void RuleProbes::load(std::span<const Term> state) {
  if (std::ranges::equal(state, loaded_)) return;
  loaded_.assign(state.begin(), state.end());
  reasoner::Table& truth = evaluator_.change(keyword::truth);
  truth.clear();
  for (const Term& fluent : state) truth.append({&fluent, 1});
  evaluator_.context().work += state.size();
}

std::optional<bool> RuleProbes::fires(const Probe& probe) {
  constexpr std::uint64_t work_per_probe = 10;
  reasoner::JoinContext& context = evaluator_.context();
  context.work += work_per_probe;
  context.work_limit = context.work + (work_unit / 5);
  try {
    return evaluator_.facts(probe.relation).size() != 0;
  } catch (const reasoner::Exhausted&) {
    return std::nullopt;
  } catch (const gdl::InputError&) {
    return std::nullopt;  // Play asks the rule only with arguments that it can take.
  }
}

void RuleProbes::ask(std::vector<Probe*>& waiting) {
  std::erase_if(waiting, [&](Probe* probe) {
    const std::optional<bool> fired = evaluator_.context().work < budget_ ? fires(*probe) : std::nullopt;
    if (fired == false) return false;
    probe->status = fired ? Probe::Status::fired : Probe::Status::too_costly;
    return true;
  });
}

bool RuleProbes::may_watch(const std::vector<Probe*>& waiting) {
  if (waiting.empty()) return false;
  // The rest of the budget is for finishing a round of questions.
  has_skipped_ |= evaluator_.context().work > budget_ - (budget_ / 8);
  return !has_skipped_;
}

void RuleProbes::watch_state(std::span<const Term> state) {
  if (!may_watch(waiting_for_state_)) return;
  load(state);
  ask(waiting_for_state_);
}

void RuleProbes::watch_moves(std::span<const Term> state, const JointMove& moves) {
  if (!may_watch(waiting_for_moves_)) return;
  load(state);
  reasoner::Table& does = evaluator_.change(keyword::does);
  does.clear();
  for (const RoleId role : moves.ids()) does.append(std::array{game_->roles[role], moves[role]});
  ask(waiting_for_moves_);
}

std::vector<gdl::Span> RuleProbes::root_causes(absl::FunctionRef<bool(const Probe&)> is_dead) const {
  const gdl::Program& program = *game_->program;
  std::vector<const Probe*> dead;
  IdVector<gdl::RuleId, bool> is_dead_rule(program.rules.size());
  for (const Probe& probe : probes_) {
    if (probe.status != Probe::Status::silent || !is_dead(probe)) continue;
    dead.push_back(&probe);
    for (const gdl::RuleId rule : probe.rules) is_dead_rule[rule] = true;
  }
  const auto waits = [&](gdl::RuleId id) {
    const gdl::Rule& rule = program.rules[id];
    return std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
      if (!literal.is_positive()) return false;
      const gdl::Relation& asked = program.relations[literal.atom.relation];
      return !asked.rules.empty() && asked.stratum != program.relations[rule.head.relation].stratum &&
             std::ranges::all_of(asked.rules,
                                 [&](gdl::RuleId supplier) -> bool { return is_dead_rule[supplier]; });
    });
  };
  std::vector<gdl::Span> heads;
  for (const Probe* probe : dead) {
    if (!std::ranges::all_of(probe->rules, waits)) heads.push_back(probe->head);
  }
  return heads;
}

std::vector<gdl::Span> RuleProbes::silent_rules() const {
  return root_causes([](const Probe& /*probe*/) { return true; });
}

std::vector<gdl::Span> RuleProbes::impossible_rules(std::uint64_t budget) const {
  const auto is_constant = [](const Probe& probe) { return probe.level == gdl::Level::constant; };
  const bool is_needed = !waiting_for_state_.empty() || !waiting_for_moves_.empty();
  if (!is_needed || reasoner::find_changing_aggregate(*program_) != nullptr) return root_causes(is_constant);
  try {
    reasoner::Relaxation relaxed(*game_, *program_, budget);
    return root_causes(
        [&](const Probe& probe) { return relaxed.evaluator().facts(probe.relation).size() == 0; });
  } catch (const reasoner::Exhausted&) {
    return root_causes(is_constant);
  } catch (const gdl::InputError&) {
    return root_causes(is_constant);  // Arithmetic may fail in a state that play never reaches.
  }
}

std::vector<gdl::Span> RuleProbes::fired_in(std::span<const Term> state, gdl::RelationId keyword, Term role) {
  load(state);
  absl::flat_hash_set<Term> goals;
  std::vector<gdl::Span> heads;
  for (const Probe& probe : probes_) {
    if (game_->program->rules[probe.rules.back()].head.relation != keyword || fires(probe) != true) continue;
    const reasoner::Table& facts = evaluator_.facts(probe.relation);
    bool is_news = facts.arity() == 0;
    for (reasoner::Row row = 0; row < facts.size() && !is_news; ++row)
      is_news = facts.row(row)[0] == role && goals.insert(facts.row(row)[1]).second;
    if (is_news) heads.push_back(probe.head);
  }
  return heads;
}

}  // namespace ruletick::games::checking
