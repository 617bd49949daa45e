#include "reasoner/ground/grounder.hpp"

#include <algorithm>
#include <deque>

#include "gdl/diagnostic.hpp"
#include "reasoner/ground/decomposition.hpp"
#include "reasoner/ground/reachability.hpp"

namespace ruletick::reasoner {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::RelationId;
using gdl::VariableId;

// What the later stages spend on each, in the budget's unit.
constexpr std::uint64_t cost_of_a_literal = 16;
constexpr std::uint64_t cost_of_an_atom = 32;

/// The ground atoms of one relation or subgoal.
struct Atoms {
  explicit Atoms(std::size_t arity) : arguments(arity) {}

  Table arguments;
  std::vector<AtomId> ids;  ///< Of each row.
};

/// A subgoal, ready to run.
struct Instantiator {
  std::size_t variables = 0;  ///< Of its rule.
  std::vector<VariableId> context;
  std::vector<VariableId> outputs;
  std::optional<Procedure> query;  ///< Finds the outputs' values for which the literals can hold.
  std::vector<Literal> emitted;    ///< The literals that depend on the state or the moves.
  std::vector<Instantiator*> parts;
  std::unique_ptr<Atoms> atoms;
};

/// A relation's rules. Games list thousands with ground heads, which are looked up instead of tried.
struct Heads {
  absl::flat_hash_map<std::vector<Term>, std::vector<gdl::RuleId>> ground;
  std::vector<gdl::RuleId> general;
};

class Grounder {
 public:
  Grounder(const Game& game, std::uint64_t budget)
      : game_(&game),
        program_(game.program.get()),
        relaxation_(game, budget),
        heads_(program_->relations.size()),
        roots_(program_->rules.size(), nullptr) {
    for (const gdl::Relation& relation : program_->relations)
      atoms_.push_back(std::make_unique<Atoms>(relation.arity));
    for (const gdl::RuleId id : program_->rules.ids()) {
      const gdl::Rule& rule = program_->rules[id];
      Heads& heads = heads_[rule.head.relation];
      const bool ground = gdl::all_bound(rule.head.arguments, gdl::VariableSet(rule.variables.size()));
      (ground ? heads.ground[instantiate(rule.head.arguments)] : heads.general).push_back(id);
    }
  }

  GroundGame run() && {
    add_inputs();
    for (GroundGame::Fluent& fluent : result_.fluents) fluent.next = atom(keyword::next, {fluent.term});
    for (GroundGame::Move& move : result_.moves)
      move.legal = atom(keyword::legal, {game_->roles[move.role], move.term});
    result_.terminal = atom(keyword::terminal, {});
    for (const RoleId role : game_->roles.ids()) {
      auto& goals = result_.goals.emplace_back();
      for (const Term value : values_of(keyword::goal, role))
        goals.push_back(
            {value, game_->terms().integer(value), atom(keyword::goal, {game_->roles[role], value})});
    }
    for (std::size_t i = result_.fluents.size() + result_.moves.size(); i < origins_.size(); ++i)
      expand(static_cast<AtomId>(i));
    return std::move(result_);
  }

 private:
  struct Origin {
    Instantiator* subgoal;  ///< Or null, for an atom of `relation`.
    RelationId relation;
    Row row;
  };

  Evaluator& evaluator() { return relaxation_.evaluator(); }

  std::vector<Term> values_of(RelationId relation, RoleId role) {
    const Table& facts = evaluator().facts(relation);
    std::vector<Term> values;
    for (Row row = 0; row < facts.size(); ++row) {
      if (facts.row(row)[0] == game_->roles[role]) values.push_back(facts.row(row)[1]);
    }
    std::ranges::sort(values);
    return values;
  }

  void add_inputs() {
    const std::span<const Term> reached = evaluator().facts(keyword::truth).cells();
    std::vector<Term> fluents(reached.begin(), reached.end());
    std::ranges::sort(fluents);
    const absl::flat_hash_set<Term> start(game_->start.begin(), game_->start.end());
    for (const Term fluent : fluents) {
      result_.fluents.push_back({.term = fluent, .initial = start.contains(fluent)});
      atom(keyword::truth, {fluent});
    }
    for (const RoleId role : game_->roles.ids()) {
      for (const Term move : values_of(keyword::does, role)) {
        result_.moves.push_back({.role = role, .term = move});
        atom(keyword::does, {game_->roles[role], move});
      }
    }
  }

  /// An unreachable fluent or move gets an atom like any other, and no rule makes it hold.
  AtomId atom(RelationId relation, const std::vector<Term>& arguments) {
    return intern(*atoms_[relation], arguments, {.relation = relation});
  }

  AtomId intern(Atoms& atoms, const std::vector<Term>& arguments, Origin origin) {
    origin.row = atoms.arguments.locate([&](std::size_t i) { return arguments[i]; });
    if (origin.row == atoms.ids.size()) {
      evaluator().context().spend(cost_of_an_atom);
      atoms.ids.push_back(origins_.add(origin));
      result_.atoms.emplace_back();
    }
    return atoms.ids[origin.row];
  }

  void expand(AtomId id) {
    const Origin origin = origins_[id];
    const auto first_body = static_cast<std::uint32_t>(result_.bodies.size());
    const Atoms& atoms = origin.subgoal != nullptr ? *origin.subgoal->atoms : *atoms_[origin.relation];
    const std::span<const Term> tuple = atoms.arguments.tuple(origin.row);
    const std::vector<Term> arguments(tuple.begin(), tuple.end());
    if (origin.subgoal != nullptr) {
      values_.resize(origin.subgoal->variables);
      for (std::size_t i = 0; i < arguments.size(); ++i) values_[origin.subgoal->context[i]] = arguments[i];
      add_bodies(*origin.subgoal);
    } else {
      const Heads& heads = heads_[origin.relation];
      for (const gdl::RuleId rule : heads.general) try_rule(rule, arguments);
      if (const auto exact = heads.ground.find(arguments); exact != heads.ground.end()) {
        for (const gdl::RuleId rule : exact->second) try_rule(rule, arguments);
      }
    }
    result_.atoms[id] = {first_body, static_cast<std::uint32_t>(result_.bodies.size())};
  }

  void try_rule(gdl::RuleId id, const std::vector<Term>& arguments) {
    const gdl::Rule& rule = program_->rules[id];
    evaluator().context().spend(1);
    values_.resize(rule.variables.size());
    bound_.assign(rule.variables.size(), false);
    if (!gdl::match(rule.head.arguments, arguments, values_, bound_)) return;
    if (roots_[id] == nullptr)
      roots_[id] = prepare(decompose(rule, evaluator().planner()), rule.variables.size());
    add_bodies(*roots_[id]);
  }

  Instantiator* prepare(const Subgoal& subgoal, std::size_t variables) {
    Instantiator& result =
        instantiators_.emplace_back(Instantiator{.variables = variables,
                                                 .context = subgoal.context,
                                                 .atoms = std::make_unique<Atoms>(subgoal.context.size())});
    gdl::VariableSet needed(variables);
    std::vector<Literal> query;
    for (const Literal& literal : subgoal.literals) {
      const bool changes =
          literal.has_relation() && program_->relations[literal.atom.relation].level != gdl::Level::constant;
      if (!changes || literal.is_positive()) query.push_back(literal);
      if (!changes) continue;
      result.emitted.push_back(literal);
      gdl::add_variables(literal.atom.arguments, needed);
    }
    for (const Subgoal& part : subgoal.parts) {
      result.parts.push_back(prepare(part, variables));
      for (const VariableId variable : part.context) needed[variable] = true;
    }
    for (const VariableId variable : subgoal.context) needed[variable] = false;
    result.outputs = gdl::members(needed);
    if (!query.empty()) result.query = evaluator().prepare(query, variables, result.context, result.outputs);
    return &result;
  }

  void add_bodies(const Instantiator& subgoal) {
    if (!subgoal.query) {
      add_body(subgoal);
      return;
    }
    const Table& answers = evaluator().run(*subgoal.query, values(subgoal.context));
    for (Row row = 0; row < answers.size(); ++row) {
      for (std::size_t i = 0; i < subgoal.outputs.size(); ++i)
        values_[subgoal.outputs[i]] = answers.row(row)[i];
      add_body(subgoal);
    }
  }

  void add_body(const Instantiator& subgoal) {
    const auto begin = static_cast<std::uint32_t>(result_.literals.size());
    for (const Literal& literal : subgoal.emitted) {
      result_.literals.push_back(
          {atom(literal.atom.relation, instantiate(literal.atom.arguments)), !literal.is_positive()});
    }
    for (Instantiator* part : subgoal.parts) {
      result_.literals.push_back({intern(*part->atoms, values(part->context), {.subgoal = part})});
    }
    result_.bodies.push_back({begin, static_cast<std::uint32_t>(result_.literals.size())});
    evaluator().context().spend(cost_of_a_literal * (result_.literals.size() - begin));
  }

  std::vector<Term> values(const std::vector<VariableId>& variables) {
    std::vector<Term> terms;
    terms.reserve(variables.size());
    for (const VariableId variable : variables) terms.push_back(values_[variable]);
    return terms;
  }

  std::vector<Term> instantiate(const std::vector<gdl::Pattern>& patterns) {
    std::vector<Term> terms;
    terms.reserve(patterns.size());
    for (const gdl::Pattern& pattern : patterns) {
      if (pattern.kind == gdl::Pattern::Kind::compound) {
        terms.push_back(
            evaluator().context().terms.compound(pattern.term.functor(), instantiate(pattern.arguments)));
      } else {
        terms.push_back(pattern.kind == gdl::Pattern::Kind::ground ? pattern.term
                                                                   : values_[pattern.variable]);
      }
    }
    return terms;
  }

  const Game* game_;
  const gdl::Program* program_;
  Relaxation relaxation_;
  IdVector<RelationId, Heads> heads_;
  IdVector<RelationId, std::unique_ptr<Atoms>> atoms_;
  IdVector<gdl::RuleId, Instantiator*> roots_;
  std::deque<Instantiator> instantiators_;
  IdVector<AtomId, Origin> origins_;
  gdl::Bindings values_;
  gdl::VariableSet bound_;
  GroundGame result_;
};

}  // namespace

const gdl::Literal* find_changing_aggregate(const gdl::Program& program) {
  for (const gdl::Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (literal.kind == Literal::Kind::fold &&
          program.relations[literal.atom.relation].level != gdl::Level::constant)
        return &literal;
    }
  }
  return nullptr;
}

std::optional<GroundGame> ground(const Game& game, std::uint64_t budget) {
  if (find_changing_aggregate(*game.program) != nullptr) return std::nullopt;
  try {
    return Grounder(game, budget).run();
  } catch (const Exhausted&) {
    return std::nullopt;
  } catch (const gdl::InputError&) {
    return std::nullopt;  // The relaxed state is no real one: it passed a limit, or escaped a guard.
  }
}

}  // namespace ruletick::reasoner
