#include <algorithm>

#include <fmt/format.h>

#include "gdl/lint/passes.hpp"
#include "gdl/lint/spelling.hpp"

namespace ruletick::gdl::lint {
namespace {

class DeadRuleCheck {
 public:
  DeadRuleCheck(const Draft& draft, const Domains& domains, Warnings& warnings)
      : draft_(&draft), domains_(&domains), warnings_(&warnings) {
    for (const Clause& clause : draft.description.clauses) {
      for_each_pattern(clause, [&](const Pattern& pattern) {
        if (pattern.kind == Pattern::Kind::ground) ++written_[pattern.term];
      });
    }
  }

  void check(const Clause& clause) {
    clause_ = &clause;
    required_ = conjuncts(clause.body);
    for_each_literal(clause.body, [&](const Literal& literal) {
      if (literal.has_relation()) {
        check_constants(literal);
      } else {
        check_comparison(literal);
      }
    });
    check_contradictions();
    check_joins();
    for_each_slot(clause.head, [&](const Pattern& pattern, const Slot& slot) {
      if (pattern.kind == Pattern::Kind::ground && written_[pattern.term] == 1)
        check_lone_constant(pattern, slot);
    });
  }

  /// A recursion that no fact or other rule starts derives nothing.
  void check_base_cases() {
    IdVector<RelationId, bool> starts;
    for (const auto& clauses : draft_->definitions) starts.push_back(clauses.empty());
    for (bool grew = true; grew;) {
      grew = false;
      for (const Clause* clause : draft_->used) {
        if (!starts[clause->head.relation] && may_hold(clause->body, starts))
          grew = starts[clause->head.relation] = true;
      }
    }
    for (const Clause* clause : draft_->used) {
      clause_ = clause;
      const RelationId head = clause->head.relation;
      for (const Literal* literal : conjuncts(clause->body)) {
        if (starts[head] || !literal->is_positive() || literal->atom.relation != head) continue;
        warn(literal->atom.span,
             fmt::format("this rule can never fire: the recursion of `{}` has no base case",
                         draft_->name(head)),
             fmt::format("add a fact or a rule for `{0}` that does not rest on `{0}`", draft_->name(head)));
        starts[head] = true;
      }
    }
  }

 private:
  static bool may_hold(const Formula& formula, const IdVector<RelationId, bool>& starts) {
    const auto holds = [&](const Formula& part) { return may_hold(part, starts); };
    if (formula.kind == Formula::Kind::literal)
      return !formula.literal.is_positive() || starts[formula.literal.atom.relation];
    return formula.kind == Formula::Kind::all ? std::ranges::all_of(formula.parts, holds)
                                              : std::ranges::any_of(formula.parts, holds);
  }

  void warn(Span span, std::string message, std::string help = {}, std::vector<Note> notes = {}) {
    if (warnings_->is_blamed(*clause_)) return;
    warnings_->add(Warnings::Kind::dead_rule, span, std::move(message), std::move(help)).notes =
        std::move(notes);
    warnings_->blame(*clause_);
  }

  [[nodiscard]] std::vector<std::string_view> spellings(const Values& values) const {
    std::vector<std::string_view> words(values.size());
    std::ranges::transform(values, words.begin(),
                           [&](Functor f) -> std::string_view { return draft_->terms.spelling(f.name); });
    return words;
  }

  [[nodiscard]] std::string values_text(const Values& values) const {
    constexpr std::size_t most_listed = 10;
    std::string text;
    for (const Functor value : values | std::views::take(most_listed)) {
      const std::string& name = draft_->terms.spelling(value.name);
      text += (text.empty() ? "" : " ") + (value.arity == 0 ? name : fmt::format("({} ...)", name));
    }
    return values.size() <= most_listed ? text
                                        : fmt::format("{} and {} more", text, values.size() - most_listed);
  }

  [[nodiscard]] std::string slot_text(const Slot& slot) const {
    if (slot == Slot::of(keyword::does, 0)) return "a role with a legal move";
    return fmt::format(
        "argument {} of `{}`", slot.position + 1,
        slot.relation ? draft_->name(*slot.relation) : draft_->terms.spelling(slot.functor.name));
  }

  [[nodiscard]] std::string advice(const Pattern& pattern, const Values& values) {
    if (!warnings_->has_room(Warnings::Kind::dead_rule)) return {};
    const std::string& word = draft_->terms.spelling(pattern.term.functor());
    const std::string_view nearest = nearest_name(word, spellings(values));
    if (!nearest.empty() && (written_[pattern.term] <= 1 || is_slip_for(word, nearest)))
      return fmt::format("did you mean `{}`?", nearest);
    std::size_t here = 0;
    for_each_pattern(*clause_, [&](const Pattern& other) { here += other == pattern ? 1 : 0; });
    const bool is_own = pattern.arguments.empty() && !draft_->terms.integer(pattern.term) && here > 1 &&
                        here == written_[pattern.term];
    return is_own ? fmt::format("did you mean the variable `?{}`?", word) : "";
  }

  void check_constants(const Literal& literal) {
    for_each_slot(literal.atom, [&](const Pattern& pattern, const Slot& slot) {
      const Values& values = domains_->of(slot);
      if (pattern.kind == Pattern::Kind::variable || values.empty() || has(values, Functor::of(pattern)))
        return;
      if (!reported_.emplace(slot, Functor::of(pattern)).second) {
        warnings_->blame(*clause_);
        return;
      }
      const char* effect = literal.is_positive() ? "this branch never holds" : "this negation always holds";
      if (literal.is_positive() && std::ranges::count(required_, &literal) > 0)
        effect = "this rule can never fire";
      warn(pattern.span, fmt::format("{}: `{}` is never {}", effect, one_line(pattern.span), slot_text(slot)),
           advice(pattern, values), {{"that is one of: " + values_text(values)}});
    });
  }

  void check_comparison(const Literal& literal) {
    const Pattern& left = literal.atom.arguments.front();
    const Pattern& right = literal.atom.arguments.back();
    const bool is_variable = left.kind == Pattern::Kind::variable;
    if (is_variable && left == right) {
      warn(literal.atom.span,
           fmt::format("this `distinct` never holds: it compares `{}` with itself", left.span.text()));
      return;
    }
    const Pattern& variable = is_variable ? left : right;
    const Pattern& constant = is_variable ? right : left;
    if (variable.kind != Pattern::Kind::variable || constant.kind != Pattern::Kind::ground) return;
    // A needless test is harmless, unless its constant is a slip.
    const Values values = domains_->of(*clause_)[variable.variable].value_or(Values());
    if (values.empty() || has(values, Functor::of(constant))) return;
    std::string help = advice(constant, values);
    if (help.empty() && written_[constant.term] > 1) return;
    warn(constant.span,
         fmt::format("this `distinct` always holds: `{}` is never `{}`", variable.span.text(),
                     constant.span.text()),
         std::move(help), {{"it is one of: " + values_text(values)}});
  }

  void check_contradictions() {
    for (const Literal* negated : required_) {
      if (negated->kind != Literal::Kind::negative) continue;
      const bool is_also_required = std::ranges::any_of(required_, [&](const Literal* other) {
        return other->is_positive() && other->atom.relation == negated->atom.relation &&
               other->atom.arguments == negated->atom.arguments;
      });
      if (is_also_required)
        warn(negated->atom.span, fmt::format("this rule can never fire: it needs both `{}` and its negation",
                                             one_line(negated->atom.span)));
    }
  }

  void check_joins() {
    IdVector<VariableId, Values> so_far(clause_->variables.size());
    for (const Literal* literal : required_) {
      if (!literal->is_positive()) continue;
      for_each_slot(literal->atom, [&](const Pattern& pattern, const Slot& slot) {
        const Values& values = domains_->of(slot);
        if (pattern.kind != Pattern::Kind::variable || values.empty()) return;
        Values& before = so_far[pattern.variable];
        Values after = before.empty() ? values : common(before, values);
        if (after.empty()) {
          warn(pattern.span,
               fmt::format("this rule can never fire: no value of `{}` is ever {}", pattern.span.text(),
                           slot_text(slot)),
               "check the order of the arguments",
               {{fmt::format("`{}` is one of: {}", pattern.span.text(), values_text(before))},
                {"that argument is one of: " + values_text(values)}});
        }
        before = std::move(after);
      });
    }
  }

  void check_lone_constant(const Pattern& pattern, const Slot& slot) {
    constexpr std::size_t most_compared = 1000;
    const Values& values = domains_->of(slot);
    if (values.size() > most_compared) return;
    for (const Functor value : values) {
      const std::string& name = draft_->terms.spelling(value.name);
      if (written_[Term(value.name)] > 1 && is_slip_for(pattern.span.text(), name))
        warn(pattern.span, fmt::format("`{}` occurs nowhere else", pattern.span.text()),
             fmt::format("did you mean `{}`?", name));
    }
  }

  const Draft* draft_;
  const Domains* domains_;
  Warnings* warnings_;
  absl::flat_hash_map<Term, std::size_t> written_;  ///< How often each constant is.
  std::set<std::pair<Slot, Functor>> reported_;
  const Clause* clause_ = nullptr;
  std::vector<const Literal*> required_;
};

}  // namespace

void find_dead_rules(const Draft& draft, const Domains& domains, Warnings& warnings) {
  DeadRuleCheck checker(draft, domains, warnings);
  checker.check_base_cases();
  for (const Clause* clause : draft.used) {
    if (draft.in_play[clause->head.relation]) checker.check(*clause);
  }
}

}  // namespace ruletick::gdl::lint
