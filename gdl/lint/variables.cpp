#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "gdl/lint/passes.hpp"
#include "gdl/lint/spelling.hpp"

namespace ruletick::gdl::lint {
namespace {

/// Rules with more are generated, and comparing their variables in pairs would take long.
constexpr std::size_t most_variables = 200;

void collect_variables(const Expression& expression, std::map<std::string, std::vector<Span>>& uses) {
  if (expression.is_variable()) uses[lower_case(expression.span.text())].push_back(expression.span);
  for (const Expression& item : expression.items) collect_variables(item, uses);
}

/// The author says that its value does not matter.
bool is_placeholder(std::string_view variable) {
  const std::string name = lower_case(variable);
  return name.starts_with("?_") || name.starts_with("?any") || name.starts_with("?some");
}

std::optional<VariableId> namesake(const Draft& draft, const Clause& clause, const Pattern& pattern) {
  if (pattern.kind != Pattern::Kind::ground) return std::nullopt;
  const std::string& word = draft.terms.spelling(pattern.term.functor());
  if (!absl::ascii_isalpha(word.front())) return std::nullopt;
  const auto found = std::ranges::find(clause.variables, '?' + lower_case(word), lower_case);
  if (found == clause.variables.end()) return std::nullopt;
  return static_cast<VariableId>(found - clause.variables.begin());
}

/// A variable that is used once, in a positive literal.
struct Single {
  const Pattern* use;
  const Literal* literal;
  Slot slot;
  bool is_alone;  ///< The literal has no other argument.
};

std::vector<Single> singles_of(const Clause& clause) {
  const IdVector<VariableId, std::size_t> uses = count_uses(clause);
  std::vector<Single> singles;
  for (const Literal* literal : conjuncts(clause.body)) {
    if (!literal->is_positive()) continue;
    std::size_t leaves = 0;
    for_each_pattern(literal->atom.arguments,
                     [&](const Pattern& pattern) { leaves += pattern.arguments.empty() ? 1 : 0; });
    for_each_slot(literal->atom, [&](const Pattern& pattern, const Slot& slot) {
      if (pattern.kind == Pattern::Kind::variable && uses[pattern.variable] == 1 &&
          !is_placeholder(pattern.span.text()))
        singles.push_back({&pattern, literal, slot, leaves == 1});
    });
  }
  return singles;
}

/// As in `(true (at ?x)) (edge ?z ?y)`: they range over the same values in different places. Two that stand
/// in the same place of two like literals, or are numbered apart, mean "any" twice.
bool look_like_one(const Single& a, const Single& b, const Domains& domains) {
  const auto stem = [](const Single& single) {
    const std::string_view name = single.use->span.text();
    return lower_case(name.substr(0, name.find_last_not_of("0123456789") + 1));
  };
  const Values& first = domains.of(a.slot);
  const Values& second = domains.of(b.slot);
  const std::size_t shared = common(first, second).size();
  return a.literal != b.literal && a.slot != b.slot && (stem(a) != stem(b) || a.is_alone != b.is_alone) &&
         shared >= 2 && 2 * shared >= std::max(first.size(), second.size());
}

}  // namespace

void find_forgotten_marks(const Draft& draft, const Domains& domains, Warnings& warnings) {
  // A constant is real if some sentence without a variable of that name has it. `x` and `?x` often meet.
  absl::flat_hash_set<Term> real;
  for (const Clause& clause : draft.description.clauses) {
    for_each_pattern(clause, [&](const Pattern& pattern) {
      if (pattern.kind == Pattern::Kind::ground && !namesake(draft, clause, pattern))
        real.insert(pattern.term);
    });
  }
  for (const Clause* clause : draft.used) {
    const auto check = [&](const Pattern& pattern, bool fits) {
      const std::optional<VariableId> variable = namesake(draft, *clause, pattern);
      if (!variable || (fits && real.contains(pattern.term)) || warnings.is_blamed(*clause)) return;
      const std::string& meant = clause->variables[*variable];
      warnings.add(Warnings::Kind::variable, pattern.span,
                   fmt::format("`{}` is a constant here, although the rule has a variable `{}`",
                               pattern.span.text(), meant),
                   fmt::format("did you mean `{}`?", meant));
      warnings.blame(*clause);
    };
    for_each_literal(clause->body, [&](const Literal& literal) {
      if (!literal.has_relation()) return;
      for_each_slot(literal.atom, [&](const Pattern& pattern, const Slot& slot) {
        const Values& values = domains.of(slot);
        if (!values.empty() && !has(values, Functor::of(pattern))) check(pattern, false);
      });
    });
    const auto check_atom = [&](const Atom& atom) {
      // Beside its namesake, as in `(box ?x ?y x)`, a constant is meant.
      VariableSet beside(clause->variables.size());
      add_variables(atom.arguments, beside);
      for_each_pattern(atom.arguments, [&](const Pattern& pattern) {
        const std::optional<VariableId> variable = namesake(draft, *clause, pattern);
        if (variable && !beside[*variable]) check(pattern, true);
      });
    };
    check_atom(clause->head);
    for_each_literal(clause->body, [&](const Literal& literal) { check_atom(literal.atom); });
  }
}

void find_misspelt_variables(const Draft& draft, Warnings& warnings) {
  for (const Expression& sentence : draft.sentences) {
    if (sentence.items.size() < 3 || warnings.is_blamed(sentence.items[1].span)) continue;
    std::map<std::string, std::vector<Span>> uses;
    collect_variables(sentence, uses);
    if (uses.size() > most_variables) continue;
    for (const auto& entry : uses) {
      const std::vector<Span>& spans = entry.second;
      if (spans.size() > 1 || is_placeholder(entry.first)) continue;
      const auto meant = std::ranges::find_if(uses, [&](const auto& other) {
        // Of two that are both used once, the later is blamed.
        return is_slip_for(entry.first, other.first) &&
               (other.second.size() > 1 || other.second.front().begin < spans.front().begin);
      });
      if (meant == uses.end()) continue;
      warnings.add(Warnings::Kind::variable, spans.front(),
                   fmt::format("`{}` is used only once, so it stands for any value", spans.front().text()),
                   fmt::format("did you mean `{}`?", meant->second.front().text()));
      warnings.blame({.head = {.span = sentence.items[1].span}});
      break;
    }
  }
}

void find_unjoined_variables(const Draft& draft, const Domains& domains, Warnings& warnings) {
  for (const Clause* clause : draft.used) {
    if (clause->variables.size() > most_variables || !draft.in_play[clause->head.relation]) continue;
    const std::vector<Single> singles = singles_of(*clause);
    const auto warn = [&](const Single& single, std::string message, const char* help) -> Diagnostic& {
      warnings.blame(*clause);
      return warnings.add(Warnings::Kind::variable, single.use->span, std::move(message), help);
    };
    if (warnings.is_blamed(*clause)) continue;
    if (singles.size() == 2 && look_like_one(singles.front(), singles.back(), domains)) {
      const Span first = singles.front().use->span;
      warn(singles.back(),
           fmt::format("`{}` and `{}` are each used only once, so nothing ties them together", first.text(),
                       singles.back().use->span.text()),
           "give them one name if they are the same value; if not, start a name with `?_`")
          .notes.push_back({fmt::format("`{}` is here", first.text()), place_of(first)});
      continue;
    }
    const auto idle = std::ranges::find_if(singles, [&](const Single& single) {
      const std::vector<const Clause*>& facts = draft.definitions[single.literal->atom.relation];
      return single.is_alone && single.slot.relation && !facts.empty() && facts.front()->body.parts.empty();
    });
    if (idle != singles.end())
      warn(*idle,
           fmt::format("`{}` is used only once, so `{}` always holds", idle->use->span.text(),
                       one_line(idle->literal->atom.span)),
           "use the variable elsewhere in the rule, or remove the literal");
  }
}

}  // namespace ruletick::gdl::lint
