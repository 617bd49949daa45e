#include "gdl/fuzzy/rewriter.hpp"

#include <set>

#include <absl/strings/match.h>
#include <fmt/ranges.h>

#include "gdl/extensions/builtins.hpp"
#include "gdl/fuzzy/closed_form.hpp"
#include "gdl/fuzzy/formulas.hpp"
#include "gdl/fuzzy/inverse.hpp"
#include "gdl/fuzzy/linear_form.hpp"

namespace ruletick::fuzzy {
namespace {

using gdl::Expression;
using gdl::Function;
using gdl::Pattern;
using Numbers = std::vector<Number>;

/// Adds a literal of the relation, and returns its results.
Numbers call(Tape& tape, gdl::RelationId relation, std::vector<Pattern> arguments, std::size_t count) {
  const gdl::Emitter& emit = tape.emitter();
  const auto inputs = static_cast<std::uint32_t>(arguments.size());
  Numbers results;
  for (std::size_t i = 0; i < count; ++i)
    results.emplace_back(arguments.emplace_back(emit.temporary()), tape);
  emit.literals->push_back({.atom = {relation, std::move(arguments), emit.span}, .input_count = inputs});
  return results;
}

/// A value for an input, with an error at its declaration if that refuses it.
Pattern admitted(gdl::Emitter emit, const Variable& input, const Pattern& value) {
  Pattern x = emit(Function::scalar, {value});
  if (input.beyond != Variable::Beyond::refused) return x;
  const Pattern margin = emit(Function::minimum, {emit(Function::subtract, {x, Pattern::of(input.low)}),
                                                  emit(Function::subtract, {Pattern::of(input.high), x})});
  emit.span = input.span;
  return emit(Function::within, {x, margin}, true);
}

Number as_declared(const Variable& variable, const Number& x) {
  return variable.beyond == Variable::Beyond::clamped ? clamped(x, variable.low, variable.high) : x;
}

template <class Norm>
Number combine_all(Norm norm, const Numbers& degrees) {
  if (degrees.empty()) return std::is_same_v<Norm, TNorm> ? 1 : 0;
  Number result = degrees.front();
  for (const Number& next : std::span(degrees).subspan(1)) result = combine(norm, result, next);
  return result;
}

/// One rule that is being written. Its head starts with the values of all inputs.
class Body {
 public:
  Body(const Draft& draft, gdl::ExtendedReader& reader, const gdl::Emitter& emit, std::set<VariableId>& uses)
      : draft_(&draft), reader_(&reader), tape_(emit), uses_(&uses) {
    for (std::size_t i = 0; i < base().inputs.size(); ++i) inputs_.push_back(emit.temporary());
  }

  Tape& tape() { return tape_; }
  [[nodiscard]] const std::vector<Pattern>& inputs() const { return inputs_; }

  /// The columns of one of an output's relations that has one for each conclusion.
  const Numbers& columns(const Variable& output, gdl::RelationId relation) {
    const auto [entry, added] = columns_.try_emplace(relation);
    if (added) entry->second = call(tape_, relation, inputs_, output.conclusions.size());
    return entry->second;
  }

  /// How strongly the rules conclude a term.
  Number concluded(const Variable& output, TermId term) {
    Numbers strengths;
    for (std::size_t i = 0; const auto& [rule, place] : output.conclusions) {
      const Proposition& conclusion = base().rules[rule].conclusions[place];
      if (conclusion.term == term && conclusion.hedges.empty())
        strengths.push_back(columns(output, output.strengths)[i]);
      ++i;
    }
    return least(combine_all(output.aggregation, strengths), 1);
  }

  Number degree(const Condition& condition, const Operators& operators) {
    Numbers parts;
    for (const Condition& part : condition.parts) parts.push_back(degree(part, operators));
    if (condition.kind == Condition::Kind::all) return combine_all(operators.conjunction, parts);
    if (condition.kind == Condition::Kind::any) return combine_all(operators.disjunction, parts);
    if (condition.kind == Condition::Kind::hedged) return hedged(condition.hedge, parts.front());
    return hedged<Number>(condition.proposition.hedges, degree(condition.proposition));
  }

  /// An author's expression, in which a variable's name stands for its value.
  Number formula(const Expression& expression, const std::optional<Number>& strength) {
    const auto meaning = [&](const Expression& word, const gdl::Emitter& emit) -> std::optional<Pattern> {
      const std::string name = word.is_list() ? "" : gdl::lower_case(word.span.text());
      if (name == "?strength" && strength) return strength->pattern;
      const auto variable = draft_->variables.find(name);
      if (variable == draft_->variables.end()) return std::nullopt;
      Tape branch(emit);  // What one branch of an `if` computes, the rest of the body cannot use.
      return value(variable->second, branch).pattern;
    };
    gdl::Emitter emit = tape_.emitter();
    emit.span = expression.span;
    Pattern result = reader_->value_of(expression, meaning);
    result.span = expression.span;
    return {emit(Function::add, {result, Pattern::of(0)}), tape_};  // That makes sure of a number.
  }

 private:
  [[nodiscard]] const RuleBase& base() const { return draft_->base; }

  Number value(VariableId id, Tape& tape) {
    uses_->insert(id);
    const Variable& variable = base().variables[id];
    if (variable.kind != Variable::Kind::input) return call(tape, variable.value, inputs_, 1).front();
    return as_declared(variable,
                       {inputs_[std::ranges::find(base().inputs, id) - base().inputs.begin()], tape});
  }

  Number degree(const Proposition& proposition) {
    const auto [entry, added] = degrees_.try_emplace({proposition.variable, proposition.term});
    if (!added) return entry->second;
    const Variable& variable = base().variables[proposition.variable];
    const std::optional<Shape>& shape = base().term(proposition).shape;
    uses_->insert(proposition.variable);
    if (variable.kind == Variable::Kind::output || !shape)
      return entry->second = concluded(variable, proposition.term);
    const auto [x, is_new] = values_.try_emplace(proposition.variable);
    if (is_new) x->second = value(proposition.variable, tape_);
    return entry->second = membership(*shape, x->second);
  }

  const Draft* draft_;
  gdl::ExtendedReader* reader_;
  Tape tape_;
  std::set<VariableId>* uses_;
  std::vector<Pattern> inputs_;
  std::map<gdl::RelationId, Numbers> columns_;
  std::map<VariableId, Number> values_;
  std::map<std::pair<VariableId, TermId>, Number> degrees_;
};

class Rewriter {
 public:
  Rewriter(Draft draft, gdl::ExtendedReader& reader, gdl::Description& description)
      : draft_(std::move(draft)),
        reader_(&reader),
        description_(&description),
        uses_(base().variables.size()) {}

  RuleBase run() && {
    for (Variable& variable : base().variables) {
      if (variable.kind != Variable::Kind::input) variable.value = add_relation(variable, 1);
      if (variable.kind != Variable::Kind::output) continue;
      variable.strengths = add_relation(variable, variable.conclusions.size());
      variable.strongest = add_relation(variable, 1);
      if (is_weighted(variable.defuzzifier))
        variable.proposals = add_relation(variable, variable.conclusions.size());
    }
    for (const auto& link : draft_.links) write_link(link.first, *link.second);
    for (const VariableId output : base().outputs) write_output(output);
    std::vector<VariableId> path;
    std::set<VariableId> done;
    for (const VariableId id : base().variables.ids()) find_needs(id, path, done);
    for (const auto& [term, formula] : draft_.values)
      base().variables[term.first].terms[term.second].linear =
          linear_form(*formula, draft_.variables, *reader_);
    return std::move(base());
  }

 private:
  RuleBase& base() { return draft_.base; }

  gdl::RelationId add_relation(const Variable& of, std::size_t results) {
    const std::size_t inputs = base().inputs.size();
    return description_->relations.add({.name = of.name,
                                        .arity = inputs + results,
                                        .inputs = inputs,
                                        .is_helper = true,
                                        .is_ordered = true});
  }

  void write(VariableId about, gdl::RelationId relation, const std::function<Numbers(Body&)>& results) {
    reader_->add_clause(base().variables[about].span, [&](const gdl::Emitter& emit) {
      Body body(draft_, *reader_, emit, uses_[about]);
      gdl::Atom head{relation, body.inputs(), emit.span};
      for (const Number& result : results(body)) head.arguments.push_back(result.pattern);
      return head;
    });
  }

  void write_link(VariableId id, const Expression& formula) {
    const Variable& link = base().variables[id];
    write(id, link.value, [&](Body& body) {
      const Pattern x = admitted(body.tape().emitter(), link, body.formula(formula, std::nullopt).pattern);
      return Numbers{as_declared(link, {x, body.tape()})};
    });
  }

  void write_output(VariableId id) {
    const Variable& output = base().variables[id];
    write(id, output.strengths, [&](Body& body) {
      Numbers strengths;
      for (const RuleId rule_id : output.conclusions | std::views::keys) {
        const Rule& rule = base().rules[rule_id];
        strengths.push_back(body.degree(rule.condition, rule.operators) * rule.weight);
      }
      return strengths;
    });
    write(id, output.strongest, [&](Body& body) {
      return Numbers{combine_all(SNorm::maximum, body.columns(output, output.strengths))};
    });
    const bool weighs = is_weighted(output.defuzzifier);
    if (weighs) write(id, output.proposals, [&](Body& body) { return proposals(id, body); });
    write(id, output.value, [&](Body& body) {
      return Numbers{as_declared(output, weighs ? weighted_value(output, body) : value_of_set(output, body))};
    });
  }

  TermId term_of(const Variable& output, std::size_t conclusion) {
    const auto& [rule, place] = output.conclusions[conclusion];
    return base().rules[rule].conclusions[place].term;
  }

  /// Under `sum` each rule counts by itself; under another aggregation, each term does.
  Number weight_of(const Variable& output, std::size_t conclusion, Body& body) {
    return output.aggregation == SNorm::sum ? body.columns(output, output.strengths)[conclusion]
                                            : body.concluded(output, term_of(output, conclusion));
  }

  Numbers proposals(VariableId id, Body& body) {
    const Variable& output = base().variables[id];
    Numbers numbers;
    for (std::size_t i = 0; i < output.conclusions.size(); ++i) {
      const Term& term = output.terms[term_of(output, i)];
      const Number weight = weight_of(output, i, body);
      const std::optional<Number> number =
          term.shape ? inverse(*term.shape, weight, output.low, output.high)
                     : body.formula(*draft_.values.at({id, term_of(output, i)}), weight);
      if (!number) {
        throw gdl::InputError(gdl::error_at(
            term.span,
            fmt::format("`{}` must only rise or only fall, to give a number for each strength", term.name),
            "a weighted output's terms are values (Sugeno) or monotone sets (Tsukamoto)"));
      }
      numbers.push_back(*number);
    }
    return numbers;
  }

  /// The value where `total` is above 0, and elsewhere the default or no fact.
  static Number if_fired(const Variable& output, const Number& total, const Number& value, Body& body) {
    if (output.fallback) return choose(below<Number>(0, total), value, *output.fallback);
    body.tape().emitter().test(Function::less, Pattern::of(0), total.pattern);
    return value;
  }

  Number weighted_value(const Variable& output, Body& body) {
    Number total;
    Number sum;
    std::set<TermId> counted;
    for (std::size_t i = 0; i < output.conclusions.size(); ++i) {
      if (!counted.insert(term_of(output, i)).second && output.aggregation != SNorm::sum) continue;
      const Number weight = weight_of(output, i, body);
      total = total + weight;
      sum = sum + (weight * body.columns(output, output.proposals)[i]);
    }
    return if_fired(output, total,
                    output.defuzzifier == Defuzzifier::weighted_sum ? sum : quotient(sum, total), body);
  }

  Number value_of_set(const Variable& output, Body& body) {
    const auto sets = std::make_shared<const OutputSets>(base(), output);
    Numbers strengths;
    for (const OutputSets::Activation& activation : sets->activations) {
      Numbers alike;
      for (const std::size_t i : activation.conclusions)
        alike.push_back(body.columns(output, output.strengths)[i]);
      strengths.push_back(combine_all(SNorm::maximum, alike));
    }
    const bool may_be_closed =
        strengths.empty() || (output.defuzzifier == Defuzzifier::centroid && !base().resolution);
    if (const auto moments = may_be_closed ? closed_moments(*sets, strengths) : std::nullopt) {
      const Number centroid = sets->middle() + quotient(moments->moment, moments->area);
      return if_fired(output, moments->area, centroid, body);
    }
    if (strengths.empty()) return if_fired(output, 0, 0, body);
    const auto routine = [sets, method = output.defuzzifier, fallback = output.fallback,
                          points = base().resolution](std::span<const double> degrees) {
      const std::optional<double> value = points ? defuzzify_samples(*sets, degrees, method, *points)
                                                 : AggregatedSet(*sets, degrees).defuzzify(method);
      return value ? value : fallback;
    };
    const gdl::RelationId relation = description_->relations.add(
        {.name = fmt::format("{} of {}", defuzzifier_names.at(index(output.defuzzifier)), output.name),
         .arity = strengths.size() + 1,
         .inputs = strengths.size(),
         .is_helper = true,
         .routine = routine,
         .numeric = std::vector(strengths.size() + 1, true)});
    std::vector<Pattern> arguments;
    for (const Number& strength : strengths) arguments.push_back(strength.pattern);
    return call(body.tape(), relation, std::move(arguments), 1).front();
  }

  void find_needs(VariableId id, std::vector<VariableId>& path, std::set<VariableId>& done) {
    if (done.contains(id)) return;
    Variable& variable = base().variables[id];
    if (const auto start = std::ranges::find(path, id); start != path.end()) {
      const auto name = [&](VariableId each) { return base().variables[each].name; };
      throw gdl::InputError(gdl::error_at(
          variable.span,
          fmt::format("`{0}` depends on itself: {1} -> {0}", variable.name,
                      fmt::join(std::span(start, path.end()) | std::views::transform(name), " -> "))));
    }
    std::set<VariableId> needs;
    if (variable.kind == Variable::Kind::input) needs.insert(id);
    path.push_back(id);
    for (const VariableId used : uses_[id]) {
      find_needs(used, path, done);
      needs.insert(base().variables[used].needs.begin(), base().variables[used].needs.end());
    }
    path.pop_back();
    variable.needs.assign(needs.begin(), needs.end());
    done.insert(id);
  }

  Draft draft_;
  gdl::ExtendedReader* reader_;
  gdl::Description* description_;
  IdVector<VariableId, std::set<VariableId>> uses_;
};

/// `(OUTPUT INPUT...)` in an ordinary rule.
std::optional<Pattern> call_output(const RuleBase& base, const Expression& expression,
                                   const gdl::Emitter& emit, gdl::ExtendedReader& reader) {
  const std::string name = unescaped(gdl::first_word(expression));
  const auto found = std::ranges::find_if(
      base.outputs, [&](VariableId id) { return absl::EqualsIgnoreCase(base.variables[id].name, name); });
  if (found == base.outputs.end()) return std::nullopt;
  const Variable& output = base.variables[*found];
  if (gdl::find_builtin(name) != nullptr)
    throw gdl::InputError(gdl::error_at(expression.span,
                                        fmt::format("`{}` is both an output and a built-in function", name),
                                        "give the output another name"));
  const auto name_of = [&](VariableId id) { return base.variables[id].name; };
  const gdl::Application application(expression);
  application.require(
      output.needs.size(), output.needs.size(),
      fmt::format("({} {})", output.name, fmt::join(output.needs | std::views::transform(name_of), " ")));
  std::vector<Pattern> arguments(base.inputs.size(), Pattern::of(0));
  for (std::size_t i = 0; const Expression& argument : application.arguments) {
    const VariableId input = output.needs[i++];
    Pattern value = reader.value_of(argument);
    value.span = argument.span;
    arguments[std::ranges::find(base.inputs, input) - base.inputs.begin()] =
        admitted(emit, base.variables[input], value);
  }
  Tape tape(emit);
  return call(tape, output.value, std::move(arguments), 1).front().pattern;
}

}  // namespace

std::shared_ptr<const RuleBase> rewrite(Draft draft, gdl::ExtendedReader& reader,
                                        gdl::Description& description) {
  auto base = std::make_shared<const RuleBase>(Rewriter(std::move(draft), reader, description).run());
  reader.add_functions([base, &reader](const Expression& expression, const gdl::Emitter& emit) {
    return call_output(*base, expression, emit, reader);
  });
  return base;
}

}  // namespace ruletick::fuzzy
