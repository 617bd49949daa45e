#include "gdl/checks.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/extensions/emitter.hpp"
#include "gdl/query.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl {
namespace {

using Binds = std::function<bool(const Literal&)>;

/// Calls `visit` with each literal and the variables that are bound wherever that literal counts.
void for_each_in_context(const Formula& formula, const Binds& binds, VariableSet bound,
                         const std::function<void(const Literal&, const VariableSet&)>& visit) {
  add_certain_variables(formula, binds, bound);
  if (formula.kind == Formula::Kind::literal) visit(formula.literal, bound);
  for (const Formula& part : formula.parts) for_each_in_context(part, binds, bound, visit);
}

const char* why_it_cannot_supply(const Literal& literal) {
  if (literal.kind == Literal::Kind::negative)
    return "a negated literal can test a variable but cannot supply its values";
  if (literal.kind == Literal::Kind::fold)
    return "a variable that an aggregate shares with its rule must be bound outside it";
  if (!literal.supplies()) return "`distinct` can compare values but cannot supply them";
  return "arithmetic and comparisons need their operands' values; `=` gives its left side the value of its "
         "right";
}

class Checker {
 public:
  Checker(const Description& description, Diagnostics& diagnostics)
      : description_(&description),
        diagnostics_(&diagnostics),
        graph_(description),
        defined_(description.relations.size()),
        ignored_(description.relations.size()) {
    for (const Clause& clause : description.clauses) defined_[clause.head.relation] = true;
    std::vector<std::uint32_t> others;
    for (const RelationId relation : description.relations.ids()) {
      if (!is_named(relation, "base") && !is_named(relation, "input")) others.push_back(index(relation));
    }
    const std::vector<bool> needed = reachable(ignored_.size(), graph_.edges, others);
    for (const RelationId relation : ignored_.ids()) ignored_[relation] = !needed[index(relation)];
    unrestricted_ = plain_datalog_cycles(description, graph_);
  }

  [[nodiscard]] const IdVector<RelationId, bool>& ignored() const { return ignored_; }

  void run() {
    for (const Clause& clause : description_->clauses) {
      const std::size_t first = diagnostics_->size();
      check_head(clause);
      // A misplaced connective makes its variables look unbound too; one mistake gets one message.
      if (check_body(clause)) check_safety(clause);
      if (!unrestricted_[graph_.components[index(clause.head.relation)]]) check_recursion(clause);
      if (!ignored_[clause.head.relation]) continue;
      for (Diagnostic& fault : std::span(*diagnostics_).subspan(first)) {
        fault.severity = Severity::warning;
        fault.notes.push_back(
            {fmt::format("play does not use `{}`, so this rule is ignored", name(clause.head.relation))});
      }
    }
    for (const RelationId user : {keyword::legal, keyword::goal, keyword::terminal}) {
      forbid(user, {keyword::does}, "it describes a state, before any move is chosen");
    }
    forbid(keyword::init, {keyword::truth, keyword::does, keyword::legal, keyword::goal, keyword::terminal},
           "it is settled before there is any state");
    if (const std::optional<RelationId> cell = description_->declarations.cell;
        cell && description_->relations[*cell].is_given)
      forbid(keyword::init, {*cell}, "an unbounded grid has no end of them; use `range`");
  }

 private:
  [[nodiscard]] const std::string& name(RelationId relation) const {
    return description_->relations[relation].name;
  }
  [[nodiscard]] bool is_named(RelationId relation, const char* word) const {
    return absl::EqualsIgnoreCase(name(relation), word);
  }
  void report(Span span, std::string message, std::string help = {}) {
    diagnostics_->push_back(error_at(span, std::move(message), std::move(help)));
  }

  void check_head(const Clause& clause) {
    const Atom& head = clause.head;
    if (head.relation == keyword::truth) {
      report(head.span, "`true` can stand only in a rule's body",
             "`init` says what holds at the start, and `next` what holds after a move");
    } else if (head.relation == keyword::does) {
      report(head.span, "`does` can stand only in a rule's body", "`legal` says which moves a role may make");
    } else if (head.relation == keyword::role && !clause.body.parts.empty()) {
      report(head.span, "`role` must be a fact, not the head of a rule", "list each role as `(role NAME)`");
    }
  }

  /// Returns whether the body means what it seems to.
  bool check_body(const Clause& clause) {
    bool understood = true;
    const RelationId head = clause.head.relation;
    const bool may_ask_all = ignored_[head] || name(head) == query_relation_name;
    for_each_literal(clause.body, [&](const Literal& literal) {
      if (!literal.has_relation()) return;
      const Atom& atom = literal.atom;
      if (is_named(atom.relation, "and") && !defined_[atom.relation]) {
        report(atom.span, "GDL has no `and`",
               "a body's literals must all hold already; inside `or` or `not`, use a helper relation");
        understood = false;
      } else if (atom.relation == keyword::next && !is_named(head, "sees") && !may_ask_all) {
        report(atom.span, "`next` can stand only in a rule's head, or in the body of a `sees` rule",
               "give the condition a helper relation, and use that in both rules");
      } else if (atom.relation == keyword::init && !may_ask_all) {
        report(atom.span, "`init` can stand only in a rule's head",
               "`(true FLUENT)` asks about the current state");
      }
    });
    return understood;
  }

  [[nodiscard]] VariableSet inputs_of(const Clause& clause) const {
    VariableSet inputs(clause.variables.size());
    add_variables(
        std::span(clause.head.arguments).first(description_->relations[clause.head.relation].inputs), inputs);
    return inputs;
  }

  void report_unbound(const Clause& clause, const Pattern& use, bool mentioned, const char* reason) {
    const std::string_view written = use.span.text();
    const std::string_view variable = written.starts_with('?') ? written : clause.variables[use.variable];
    if (mentioned) {
      report(
          use.span, fmt::format("variable `{}` is bound in only some branches of an `or`", variable),
          fmt::format("mention `{}` in every branch, or in a positive literal outside the `or`", variable));
    } else {
      report(use.span, fmt::format("variable `{}` is never bound", variable),
             fmt::format("add a positive literal that mentions `{}`", variable));
      diagnostics_->back().notes.push_back({reason});
    }
  }

  void check_safety(const Clause& clause) {
    VariableSet mentioned(clause.variables.size());
    VariableSet computed(clause.variables.size());
    for_each_literal(clause.body, [&](const Literal& literal) {
      if (!literal.supplies()) return;
      add_variables(std::span(literal.atom.arguments).subspan(literal.input_count),
                    literal.input_count == 0 ? mentioned : computed);
    });
    VariableSet bound = inputs_of(clause);
    add_certain_variables(clause.body, &Literal::supplies, bound);
    VariableSet reported(clause.variables.size());
    // A computed variable is most often unbound because an operand is, and then that alone is reported.
    for (const bool blame_computed : {false, true}) {
      const auto require = [&](std::span<const Pattern> patterns, const VariableSet& known,
                               const char* reason) {
        for_each_variable(patterns, [&](const Pattern& use) {
          if (known[use.variable] || reported[use.variable] || computed[use.variable] != blame_computed ||
              is_temporary(clause.variables[use.variable]))
            return;
          reported[use.variable] = true;
          report_unbound(clause, use, mentioned[use.variable], reason);
        });
      };
      for_each_in_context(clause.body, &Literal::supplies, bound,
                          [&](const Literal& literal, const VariableSet& known) {
                            if (literal.kind == Literal::Kind::evaluate)
                              require(literal.inputs(), known, why_it_cannot_supply(literal));
                          });
      require(clause.head.arguments, bound,
              "a head takes its values from positive literals; `not` and `distinct` only test them");
      for_each_in_context(clause.body, &Literal::supplies, bound,
                          [&](const Literal& literal, const VariableSet& known) {
                            require(literal.inputs(), known, why_it_cannot_supply(literal));
                          });
      if (std::ranges::count(reported, true) > 0) return;
    }
  }

  /// Each argument of a recursive literal is ground, an argument of the head, or supplied from outside the
  /// cycle. That keeps terms from growing for ever.
  void check_recursion(const Clause& clause) {
    const auto is_recursive = [&](const Literal& literal) {
      return literal.is_positive() && graph_.on_one_cycle(literal.atom.relation, clause.head.relation);
    };
    const Binds binds = [&](const Literal& literal) { return literal.supplies() && !is_recursive(literal); };
    const auto check = [&](const Literal& literal, const VariableSet& bound) {
      if (!is_recursive(literal)) return;
      for (const Pattern& argument : literal.atom.arguments) {
        if (all_bound({&argument, 1}, bound) || std::ranges::count(clause.head.arguments, argument) > 0)
          continue;
        report(
            argument.span,
            fmt::format("`{}` breaks the recursion restriction, so `{}` might grow without end",
                        argument.span.text(), name(clause.head.relation)),
            "make it an argument of the head, or bind it with a relation that is not part of the recursion");
        return;
      }
    };
    for_each_in_context(clause.body, binds, inputs_of(clause), check);
  }

  /// Reports each literal of `user`'s rules that leads to one of the `banned` relations.
  void forbid(RelationId user, std::initializer_list<RelationId> banned, const char* reason) {
    // A path through `user` is reported where it leaves it, and one through a misplaced keyword is too.
    std::vector<Edge> backwards;
    std::vector<std::size_t> origins;
    for (std::size_t i = 0; i < graph_.edges.size(); ++i) {
      const auto [from, to] = graph_.edges[i];
      const RelationId head{from};
      if (head == user || head == keyword::next || head == keyword::truth || head == keyword::does) continue;
      backwards.emplace_back(to, from);
      origins.push_back(i);
    }
    std::set<const Clause*> reported;
    for (const RelationId target : banned) {
      const auto root = static_cast<std::uint32_t>(target);
      const std::vector<bool> tainted = reachable(defined_.size(), backwards, {root});
      for (std::size_t i = 0; i < graph_.edges.size(); ++i) {
        const auto [from, to] = graph_.edges[i];
        if (from != index(user) || !tainted[to] || !reported.insert(graph_.clauses[i]).second) continue;
        report(graph_.literals[i]->atom.span,
               fmt::format("`{}` cannot depend on `{}`: {}", name(user), name(target), reason));
        for (const std::size_t step :
             shortest_path(defined_.size(), backwards, root, to) | std::views::reverse) {
          const Atom& atom = graph_.literals[origins[step]]->atom;
          diagnostics_->back().notes.push_back(
              {fmt::format("`{}` depends on `{}` here", name(graph_.clauses[origins[step]]->head.relation),
                           name(atom.relation)),
               place_of(atom.span)});
        }
      }
    }
  }

  const Description* description_;
  Diagnostics* diagnostics_;
  Dependencies graph_;
  IdVector<RelationId, bool> defined_;
  IdVector<RelationId, bool> ignored_;
  std::vector<bool> unrestricted_;  ///< Of each cycle.
};

}  // namespace

void check_clauses(Description& description, Diagnostics& diagnostics) {
  Checker checker(description, diagnostics);
  checker.run();
  std::erase_if(description.clauses,
                [&](const Clause& clause) { return checker.ignored()[clause.head.relation]; });
}

void check_game_is_complete(const Description& description, Diagnostics& diagnostics) {
  const Source& source = *description.sources.front();
  const auto lacks = [&](RelationId relation, const char* message, const char* help) {
    const auto defines = [&](const Clause& clause) { return clause.head.relation == relation; };
    if (std::ranges::any_of(description.clauses, defines)) return false;
    diagnostics.push_back(error_at({.source = &source}, message, help));
    return true;
  };
  if (lacks(keyword::role, "the game has no role",
            "name each player with `(role NAME)`; a simulation, which has none, says `(use extensions)`"))
    return;
  lacks(keyword::legal, "no rule makes a move legal", "add a rule with the head `(legal ROLE MOVE)`");
  lacks(keyword::terminal, "no rule ends the game", "add a rule with the head `terminal`");
  lacks(keyword::goal, "no rule gives a goal value", "add rules with the head `(goal ROLE VALUE)`");
}

}  // namespace ruletick::gdl
