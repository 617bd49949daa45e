#include "gdl/lint/top_down.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gdl/lint/warnings.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl::lint {
namespace {

constexpr std::size_t most_open_calls = 500;

/// Ends a proof, with a warning if it has found a loop.
struct Stopped : std::exception {
  explicit Stopped(std::optional<Diagnostic> found = {}) : loop(std::move(found)) {}
  std::optional<Diagnostic> loop;
};

}  // namespace

TopDownProver::TopDownProver(const Draft& draft, std::uint64_t budget) : draft_(&draft) {
  if (!draft.is_plain) return;
  const Dependencies graph(draft.description);
  for (const auto& [user, supplier] : graph.edges) {
    if (draft.in_play[RelationId{user}] && graph.on_one_cycle(RelationId{user}, RelationId{supplier}))
      budget_ = budget;
  }
}

std::optional<Diagnostic> TopDownProver::find_loop(std::span<const Term> state, std::span<const Term> roles,
                                                   std::span<const Term> moves) {
  const TermPool& terms = draft_->terms;
  truths_.clear();
  moves_.clear();
  finished_.clear();
  open_.clear();
  for (const Term fluent : state) truths_.push_back({copy_term(fluent, terms)});
  for (std::size_t i = 0; i < moves.size(); ++i)
    moves_.push_back({copy_term(roles[i], terms), copy_term(moves[i], terms)});
  try {
    prove({keyword::terminal, {}}, {}, true);
    for (const Term role : roles)
      prove({moves.empty() ? keyword::goal : keyword::legal, {copy_term(role, terms), std::nullopt}}, {});
    if (!moves.empty()) prove({keyword::next, {std::nullopt}}, {});
  } catch (const Stopped& stop) {
    return stop.loop;
  }
  return std::nullopt;
}

void TopDownProver::spend() {
  if (budget_ == 0) throw Stopped();
  --budget_;
}

const TopDownProver::Facts& TopDownProver::prove(const Call& call, Span asker, bool wants_one) {
  if (call.first == keyword::truth) return truths_;
  if (call.first == keyword::does) return moves_;
  if (const auto entry = finished_.find(call); entry != finished_.end()) return entry->second;
  if (const auto first = std::ranges::find(open_, call); first != open_.end()) {
    constexpr std::ptrdiff_t most_listed = 6;
    Diagnostic loop = warning_at(
        asker,
        fmt::format("GameController never gets out of this recursion: to prove `{0}` it asks for `{0}`",
                    text(call)),
        "let each recursive literal come after those that bind its arguments, and step along a relation "
        "without cycles");
    std::string chain;
    for (auto link = first; link != open_.end() && link - first < most_listed; ++link)
      chain += text(*link) + " -> ";
    if (open_.end() - first > most_listed) chain += "... -> ";
    if (open_.end() - first > 1) loop.notes.push_back({"the calls are " + chain + text(call)});
    loop.notes.push_back({"the rule is valid, but GameController overflows its stack or hangs"});
    throw Stopped(std::move(loop));
  }
  if (open_.size() == most_open_calls) throw Stopped();
  open_.push_back(call);
  Facts facts;
  const bool is_ground = std::ranges::count(call.second, std::optional<Term>()) == 0;
  for (const Clause* clause : draft_->definitions[call.first]) {
    if (wants_one && is_ground && !facts.empty()) break;
    apply(*clause, call, wants_one, facts);
  }
  open_.pop_back();
  std::ranges::sort(facts);
  facts.erase(std::ranges::unique(facts).begin(), facts.end());
  return finished_[call] = std::move(facts);
}

void TopDownProver::apply(const Clause& clause, const Call& call, bool wants_one, Facts& facts) {
  spend();
  Frame start{Bindings(clause.variables.size()), VariableSet(clause.variables.size()), wants_one};
  for (std::size_t i = 0; i < call.second.size(); ++i) {
    const std::optional<Term>& argument = call.second[i];
    if (argument && !match({&clause.head.arguments[i], 1}, {&*argument, 1}, start.values, start.bound))
      return;
  }
  for (const Frame& frame : solve(clause.body, {std::move(start)})) {
    std::vector<Term> fact;
    for (const std::optional<Term>& argument : known(clause.head.arguments, frame)) {
      if (argument) fact.push_back(*argument);
    }
    if (fact.size() == call.second.size()) facts.push_back(std::move(fact));
  }
}

TopDownProver::Frames TopDownProver::solve(const Formula& formula, Frames frames) {
  Frames solutions;
  if (formula.kind == Formula::Kind::literal) {
    for (const Frame& frame : frames) solve(formula.literal, frame, solutions);
  } else if (formula.kind == Formula::Kind::any) {
    for (const Formula& part : formula.parts)
      std::ranges::move(solve(part, frames), std::back_inserter(solutions));
  } else {
    solutions = std::move(frames);
    for (const Formula& part : formula.parts) solutions = solve(part, std::move(solutions));
  }
  return solutions;
}

void TopDownProver::solve(const Literal& literal, const Frame& frame, Frames& solutions) {
  spend();
  const Call call{literal.atom.relation, known(literal.atom.arguments, frame)};
  if (!literal.has_relation()) {
    const bool differ =
        call.second.front() && call.second.back() && call.second.front() != call.second.back();
    if (differ == (literal.kind == Literal::Kind::distinct)) solutions.push_back(frame);
    return;
  }
  Frame longer;
  for (const std::vector<Term>& fact :
       prove(call, literal.atom.span, frame.wants_one || !literal.is_positive())) {
    spend();
    longer = frame;
    if (!match(literal.atom.arguments, fact, longer.values, longer.bound)) continue;
    if (!literal.is_positive()) return;
    solutions.push_back(longer);
  }
  if (!literal.is_positive()) solutions.push_back(frame);
}

std::vector<std::optional<Term>> TopDownProver::known(std::span<const Pattern> patterns,
                                                      const Frame& frame) const {
  std::vector<std::optional<Term>> values(patterns.size());
  std::ranges::transform(patterns, values.begin(), [&](const Pattern& pattern) -> std::optional<Term> {
    if (pattern.kind == Pattern::Kind::variable)
      return frame.bound[pattern.variable] ? std::optional(frame.values[pattern.variable]) : std::nullopt;
    std::vector<Term> arguments;
    for (const std::optional<Term>& argument : known(pattern.arguments, frame)) {
      if (!argument) return std::nullopt;
      arguments.push_back(*argument);
    }
    return draft_->terms.compound(pattern.term.functor(), arguments);
  });
  return values;
}

std::string TopDownProver::text(const Call& call) const {
  std::string words = draft_->name(call.first);
  for (const std::optional<Term>& argument : call.second)
    words += ' ' + (argument ? draft_->terms.text(*argument) : "?");
  return call.second.empty() ? words : '(' + words + ')';
}

}  // namespace ruletick::gdl::lint
