#include "gdl/extensions/extended_reader.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "gdl/extensions/builtins.hpp"

namespace ruletick::gdl {
namespace {

constexpr std::size_t max_expansions = 10'000;
constexpr std::size_t max_expansion_depth = 20;
constexpr double fresh_numbers = 0x1p52;  // As many as `mix` has values.

constexpr auto comparisons = std::to_array<std::string_view>({"<", "=<", ">", ">="});
constexpr auto aggregates =
    std::to_array<std::string_view>({"count", "sum", "mean", "min", "max", "argmin", "argmax"});
constexpr auto other_literals = std::to_array<std::string_view>({"=", "and", "range", "member"});
constexpr auto other_functions =
    std::to_array<std::string_view>({"if", "random", "fresh", "vec", "list", "pi"});

bool is_among(std::span<const std::string_view> words, const std::string& name) {
  return std::ranges::find(words, name) != words.end();
}

}  // namespace

ExtendedReader::ExtendedReader(TermPool& terms, Description& description, bool is_simulation)
    : ClauseReader(terms, description), is_simulation_(is_simulation) {}

void ExtendedReader::define(const Expression& name, std::span<const Expression> variables,
                            const Expression& body) {
  const std::string word = Application(name).lower_name();
  if (name.is_list() || read_number(name)) throw InputError(error_at(name.span, "a name belongs here"));
  if (find_builtin(word) != nullptr || is_among(other_functions, word))
    throw InputError(error_at(name.span, fmt::format("`{}` is built in; choose another name", word)));
  for (const Expression& variable : variables) {
    if (!variable.is_variable()) throw InputError(error_at(variable.span, "a variable belongs here"));
  }
  if (!definitions_.try_emplace(word, Definition{.variables = variables, .body = &body}).second)
    throw InputError(error_at(name.span, fmt::format("`{}` is defined twice", name.span.text())));
}

Term ExtendedReader::constant(const Expression& expression) {
  expansions_ = 0;
  const Pattern value = pattern(expression);
  if (value.kind == Pattern::Kind::ground) return value.term;
  throw InputError(error_at(expression.span, "a constant belongs here",
                            "it may be arithmetic on single numbers and parameters, if that has a value"));
}

void ExtendedReader::read(const Expression& sentence) {
  add([&] { return clause(sentence); });
}

void ExtendedReader::add_clause(Span span, const std::function<Atom(const Emitter&)>& write) {
  start_clause();
  add([&] { return Clause{.head = write({&names_, &pending_, span})}; });
}

void ExtendedReader::add(const std::function<Clause()>& read) {
  pending_.clear();
  helpers_.clear();
  expansions_ = 0;
  Clause result = read();
  for (Literal& literal : pending_) result.body.parts.push_back(Formula::of(std::move(literal)));
  finish(std::move(result));
}

Pattern ExtendedReader::value_of(const Expression& expression, const Meaning& words) {
  const absl::Cleanup restore = [&, outer = std::exchange(functions_, words)] { functions_ = outer; };
  expansions_ = 0;
  return pattern(expression);
}

Atom ExtendedReader::head(const Expression& expression) {
  const Application application(expression);
  const std::string name = application.lower_name();
  if (is_among(comparisons, name) || is_among(aggregates, name) || is_among(other_literals, name)) {
    throw InputError(error_at(application.name,
                              fmt::format("`{}` is built in, so no rule can define it", name),
                              "give your relation another name"));
  }
  return ClauseReader::head(expression);
}

Formula ExtendedReader::with_computations(const std::function<Formula()>& read) {
  std::vector<Literal> outer = std::exchange(pending_, {});
  Formula last = read();
  Formula result;
  for (Literal& literal : std::exchange(pending_, std::move(outer)))
    result.parts.push_back(Formula::of(std::move(literal)));
  result.parts.push_back(std::move(last));
  return result;
}

Formula ExtendedReader::formula(const Expression& expression, bool negated) {
  return with_computations([&] { return extended_formula(expression, negated); });
}

Formula ExtendedReader::extended_formula(const Expression& expression, bool negated) {
  const Application application(expression);
  const std::string name = application.lower_name();
  Formula result;
  if (name == "and") {
    result.kind = negated ? Formula::Kind::any : Formula::Kind::all;
    for (const Expression& part : application.arguments) result.parts.push_back(formula(part, negated));
  } else if (name == "member") {
    result = membership(expression, negated);
  } else if (is_among(comparisons, name)) {
    compare(expression, negated);
  } else if (name == "=") {
    application.require(2, 2, "(= TERM TERM)");
    if (!negated) equate(expression);
    if (negated)
      result = Formula::of({Literal::Kind::distinct, {{}, patterns(application.arguments), expression.span}});
  } else if (name != "range" && !is_among(aggregates, name)) {
    result = ClauseReader::formula(expression, negated);
  } else if (negated) {
    throw InputError(error_at(expression.span, fmt::format("`{}` cannot be negated", name),
                              "let it give a variable its value, and test that"));
  } else if (name == "range") {
    application.require(3, 3, "(range VARIABLE FIRST LAST)");
    std::vector<Pattern> arguments = patterns(application.arguments);
    std::ranges::rotate(arguments, arguments.begin() + 1);
    result = Formula::of({Literal::Kind::range, {{}, std::move(arguments), expression.span}, 2});
  } else {
    aggregate(expression);
  }
  return result;
}

void ExtendedReader::compare(const Expression& expression, bool negated) {
  const Application application(expression);
  application.require(2, 2, fmt::format("({} NUMBER NUMBER)", application.name.text()));
  const std::vector<Pattern> sides = patterns(application.arguments);
  const bool swap = (application.name.text().front() == '>') != negated;
  const bool strict = (application.name.text().size() == 1) != negated;
  emitter(expression)
      .test(strict ? Function::less : Function::less_or_equal, sides[swap ? 1 : 0], sides[swap ? 0 : 1]);
}

/// The left side takes the value of the right, unless only the right can take one.
void ExtendedReader::equate(const Expression& expression) {
  const std::vector<Pattern> sides = patterns(Application(expression).arguments);
  bool left_is_open = false;
  for_each_variable({sides.data(), 1},
                    [&](const Pattern& use) { left_is_open |= !is_temporary(names_[use.variable]); });
  emitter(expression).copy(sides[left_is_open ? 1 : 0], sides[left_is_open ? 0 : 1]);
}

/// Two folds serve all: one adds columns up, and one finds the least row.
void ExtendedReader::aggregate(const Expression& expression) {
  const Application application(expression);
  const std::string name = application.lower_name();
  const bool has_witness = name.starts_with("arg");
  const bool adds = name == "count" || name == "sum" || name == "mean";
  const std::size_t operands = (name == "count" ? 1 : 2) + (has_witness ? 1 : 0);
  constexpr std::array forms{"", "RESULT", "RESULT VALUE", "RESULT WITNESS VALUE"};
  application.require(operands + 1, Builtin::many,
                      fmt::format("({} {} LITERAL...)", name, forms.at(operands)));
  const Emitter emit = emitter(expression);
  // Multiplying by 1 makes sure of a number.
  const Pattern sign = Pattern::of(name.ends_with("max") ? -1 : 1);

  Clause clause;
  clause.body = with_computations([&] {
    const std::vector<Pattern> given = patterns(application.arguments.subspan(1, operands - 1));
    std::vector<Pattern>& values = clause.head.arguments;
    if (name == "count" || name == "mean") values.push_back(Pattern::of(1));
    if (!given.empty()) {
      const Emitter value = emitter(application.arguments[operands - 1]);
      values.push_back(
          value(Function::multiply, {adds ? given.back() : value(Function::scalar, {given.back()}), sign}));
    }
    if (has_witness) values.push_back(given.front());
    Formula body;
    for (const Expression& part : application.arguments.subspan(operands))
      body.parts.push_back(formula(part, false));
    return body;
  });
  std::vector<Pattern> results(clause.head.arguments.size());
  std::ranges::generate(results, [&] { return emit.temporary(); });
  Atom atom = add_helper(expression, {.clauses = {std::move(clause)}, .is_folded = true}, results);
  pending_.push_back({.kind = Literal::Kind::fold,
                      .atom = std::move(atom),
                      .function = adds ? Function::add : Function::minimum});

  Pattern result = results.back();
  if (name == "max") result = negative(emit, result);
  if (name == "mean") {
    emit.test(Function::less, Pattern::of(0), results[0]);
    result = emit(Function::divide, {result, emit(Function::maximum, {results[0], Pattern::of(1)})});
  }
  emit.copy(result, patterns(application.arguments.first(1)).front());
}

Formula ExtendedReader::membership(const Expression& expression, bool negated) {
  const Application application(expression);
  application.require(2, 2, "(member TERM (list TERM...))");
  const std::vector<Pattern> arguments = patterns(application.arguments);
  const Pattern& list = arguments[1];
  if (list.kind == Pattern::Kind::variable || list.term.functor() != terms_->intern("list"))
    throw InputError(error_at(list.span, "a `(list ...)` belongs here, or a parameter that holds one"));
  Helper helper;
  for (Pattern& item : list.parts()) helper.clauses.push_back({.head = {.arguments = {std::move(item)}}});
  return Formula::of({negated ? Literal::Kind::negative : Literal::Kind::positive,
                      add_helper(expression, std::move(helper), {arguments[0]})});
}

Pattern ExtendedReader::pattern(const Expression& expression) {
  if (expression.is_variable() && arguments_ != nullptr) {
    const auto argument = arguments_->find(lower_case(expression.span.text()));
    if (argument != arguments_->end()) return argument->second;
    throw InputError(error_at(
        expression.span, fmt::format("`{}` is not an argument of this definition", expression.span.text())));
  }
  if (auto meaning = functions_ ? functions_(expression, emitter(expression)) : std::nullopt) return *meaning;
  return expression.is_variable() ? ClauseReader::pattern(expression) : application_of(expression);
}

Pattern ExtendedReader::application_of(const Expression& expression) {
  if (const std::optional<Term> number = read_number(expression)) return {.term = *number};
  const Application application(expression);
  const std::string name = application.lower_name();
  if (expression.is_list() && read_number(expression.items.front())) {
    throw InputError(error_at(application.name, "a name must follow `(`, not a number",
                              "a vector is written `(vec 1 2)`, and a sum `(+ 1 2)`"));
  }
  // A function's name alone is a symbol, and a constant's name with arguments is a functor.
  if (const auto known = definitions_.find(name);
      known != definitions_.end() && known->second.variables.empty() == application.arguments.empty()) {
    return expand(expression, known->second);
  }
  if (name == "pi" && !expression.is_list()) return Pattern::of(std::numbers::pi);
  if (!expression.is_list()) return ClauseReader::pattern(expression);
  if (name == "if") return conditional(expression);
  if (name == "random") return random(expression);
  if (name == "fresh")
    return emitter(expression)(Function::multiply, {random(expression), Pattern::of(fresh_numbers)});
  if (name == "vec") application.require(1, max_dimension, "(vec NUMBER...)");
  const Builtin* builtin = find_builtin(name);
  if (builtin == nullptr) return ClauseReader::pattern(expression);
  application.require(builtin->least_arguments, builtin->most_arguments, {});
  return builtin->lower(emitter(expression), patterns(application.arguments));
}

Pattern ExtendedReader::expand(const Expression& expression, Definition& definition) {
  const Application application(expression);
  application.require(definition.variables.size(), definition.variables.size(), {});
  const std::vector<Pattern> values = patterns(application.arguments);
  if (definition.expanding) {
    throw InputError(
        error_at(application.name, fmt::format("`{}` is defined by itself", application.name.text())));
  }
  if (++expansions_ > max_expansions || depth_ == max_expansion_depth) {
    throw InputError(error_at(application.name,
                              fmt::format("definitions pass the limit of {} uses in one rule, or {} levels",
                                          max_expansions, max_expansion_depth)));
  }
  std::map<std::string, Pattern> arguments;
  for (std::size_t i = 0; i < values.size(); ++i)
    arguments[lower_case(definition.variables[i].span.text())] = values[i];
  definition.expanding = true;
  ++depth_;
  const absl::Cleanup restore = [&, outer = std::exchange(arguments_, &arguments)] {
    arguments_ = outer;
    definition.expanding = false;
    --depth_;
  };
  return pattern(*definition.body);
}

/// A clause for each branch, so that the other branch is never computed.
Pattern ExtendedReader::conditional(const Expression& expression) {
  const Application application(expression);
  application.require(3, 3, "(if LITERAL THEN OTHERWISE)");
  Helper helper;
  for (const bool otherwise : {false, true}) {
    Clause& clause = helper.clauses.emplace_back();
    clause.body = with_computations([&] {
      clause.head.arguments = patterns(application.arguments.subspan(otherwise ? 2 : 1, 1));
      return formula(application.arguments[0], otherwise);
    });
  }
  Pattern result = emitter(expression).temporary();
  Atom atom = add_helper(expression, std::move(helper), {result});
  pending_.push_back({.atom = std::move(atom)});
  return result;
}

Pattern ExtendedReader::random(const Expression& expression) {
  if (!is_simulation_) {
    throw InputError(error_at(expression.span, "a game's rules cannot draw random numbers",
                              "chance in a game is a role's random move"));
  }
  if (!chance_) chance_ = description_->relations.add({.name = "random", .arity = 1, .is_given = true});
  const std::vector<Pattern> arguments = patterns(Application(expression).arguments);
  const Emitter emit = emitter(expression);
  Pattern result = emit.temporary();
  pending_.push_back({.atom = {*chance_, {result}, expression.span}});
  for (const Pattern& argument : arguments) result = emit(Function::mix, {result, argument});
  return result;
}

Atom ExtendedReader::add_helper(const Expression& expression, Helper helper, std::vector<Pattern> results) {
  const RelationId relation = description_->relations.add(
      {.name = Application(expression).lower_name(), .arity = results.size(), .is_helper = true});
  for (Clause& clause : helper.clauses) {
    clause.head.relation = relation;
    clause.head.span = expression.span;
  }
  helpers_[relation] = std::move(helper);
  return {relation, std::move(results), expression.span};
}

void ExtendedReader::add_mentioned_below(const Clause& clause, VariableSet& set) const {
  add_variables(clause.head.arguments, set);
  add_mentioned(clause.body, set);
  for_each_literal(clause.body, [&](const Literal& literal) {
    const auto helper = helpers_.find(literal.atom.relation);
    if (helper == helpers_.end()) return;
    for (const Clause& inner : helper->second.clauses) add_mentioned_below(inner, set);
  });
}

/// Gives the clause's helpers their inputs, from the outside in.
void ExtendedReader::finish(Clause clause) {
  clause.variables = names_;
  VariableSet visible(names_.size());
  add_variables(clause.head.arguments, visible);
  add_mentioned(clause.body, visible);
  for_each_literal(clause.body, [&](Literal& literal) {
    const auto entry = helpers_.find(literal.atom.relation);
    if (entry == helpers_.end()) return;
    VariableSet shared(names_.size());
    for (const Clause& inner : entry->second.clauses) add_mentioned_below(inner, shared);
    for (const VariableId variable : shared.ids()) shared[variable] = shared[variable] && visible[variable];
    std::vector<Pattern> inputs = atom_over({}, members(shared)).arguments;
    for (Pattern& input : inputs) input.span = literal.atom.span;
    literal.atom.arguments.insert(literal.atom.arguments.begin(), inputs.begin(), inputs.end());
    literal.input_count = static_cast<std::uint32_t>(inputs.size());
    Relation& relation = description_->relations[literal.atom.relation];
    relation.inputs = inputs.size();
    relation.arity = literal.atom.arguments.size();
    for (Clause& inner : entry->second.clauses) {
      std::vector<Pattern>& columns = inner.head.arguments;
      columns.insert(columns.begin(), inputs.begin(), inputs.end());
      // An aggregate ranges over distinct bindings, not distinct values, so its own variables are columns
      // too.
      VariableSet bound = shared;
      if (entry->second.is_folded) add_certain_variables(inner.body, &Literal::supplies, bound);
      for (const VariableId variable : members(bound)) {
        if (shared[variable] || is_temporary(names_[variable])) continue;
        columns.emplace_back(Pattern::of(variable)).span = literal.atom.span;
      }
      relation.arity = columns.size();
      finish(std::move(inner));
    }
  });
  description_->clauses.push_back(std::move(clause));
}

}  // namespace ruletick::gdl
