#include "reasoner/explain/goal.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/clause_reader.hpp"

namespace ruletick::reasoner {
namespace {

using gdl::Pattern;

bool bind_head(std::span<const Pattern> head, std::span<const Pattern> wanted, Instance& instance) {
  return std::ranges::equal(head, wanted, [&](const Pattern& own, const Pattern& other) {
    if (other.kind == Pattern::Kind::ground)
      return gdl::match({&own, 1}, {&other.term, 1}, instance.values, instance.bound);
    if (own.kind == Pattern::Kind::variable || other.kind == Pattern::Kind::variable) return true;
    return own.term.functor() == other.term.functor() && bind_head(own.parts(), other.arguments, instance);
  });
}

void add_to_key(std::span<const Pattern> patterns, std::vector<std::uint64_t>& key) {
  for (const Pattern& pattern : patterns) {
    key.push_back((pattern.arguments.size() << 2U) | index(pattern.kind));
    key.push_back(pattern.kind == Pattern::Kind::variable ? index(pattern.variable) : pattern.term.bits());
    add_to_key(pattern.arguments, key);
  }
}

class QuestionReader {
 public:
  explicit QuestionReader(const gdl::Program& program) : program_(&program) {}

  gdl::Rule read(const gdl::Expression& question) && {
    const gdl::Expression* expression = &question;
    bool negated = false;
    for (; gdl::first_word(*expression) == "not"; negated = !negated) {
      gdl::Application(*expression).require(1, 1, "(not FACT)");
      expression = &expression->items.back();
    }
    rule_.body.push_back(
        {negated ? gdl::Literal::Kind::negative : gdl::Literal::Kind::positive, atom(*expression)});
    return std::move(rule_);
  }

 private:
  gdl::Atom atom(const gdl::Expression& expression) {
    const gdl::Application application(expression);
    std::optional<std::size_t> other_arity;
    for (const gdl::RelationId id : program_->relations.ids()) {
      const gdl::Relation& relation = program_->relations[id];
      if (relation.is_helper || !absl::EqualsIgnoreCase(relation.name, std::string(application.name.text())))
        continue;
      other_arity = relation.dimensions.empty() ? relation.arity : relation.dimensions.size();
      if (other_arity == application.arguments.size())
        return {id, columns(relation, application), expression.span};
    }
    const std::optional<gdl::SymbolId> name = program_->terms->find(application.name.text());
    if (name && is_fluent(*name, application.arguments.size()))
      return {gdl::keyword::truth, {pattern(expression)}, expression.span};
    if (other_arity) application.require(*other_arity, *other_arity, {});
    throw gdl::InputError(gdl::error_at(
        application.name,
        fmt::format("the rules have no relation or fluent `{}` with {} argument{}", application.name.text(),
                    application.arguments.size(), application.arguments.size() == 1 ? "" : "s"),
        name ? "to ask about a move, write `(legal ROLE MOVE)`" : ""));
  }

  /// A frame rule for any fluent makes `has_fluent` say yes to every name, so those of moves are left out.
  [[nodiscard]] bool is_fluent(gdl::SymbolId name, std::size_t arity) const {
    const auto makes_it = [&](gdl::RuleId rule) {
      const Pattern& move = program_->rules[rule].head.arguments.back();
      return move.kind != Pattern::Kind::variable && move.term.functor() == name &&
             move.parts().size() == arity;
    };
    const auto tests_it = [&](const gdl::Literal& literal) {
      return literal.has_relation() && literal.atom.relation == gdl::keyword::truth &&
             literal.atom.arguments.front().kind != Pattern::Kind::variable &&
             literal.atom.arguments.front().term.functor() == name;
    };
    return gdl::has_fluent(*program_, name, arity) &&
           (std::ranges::none_of(program_->relations[gdl::keyword::legal].rules, makes_it) ||
            std::ranges::any_of(program_->rules | std::views::transform(&gdl::Rule::body) | std::views::join,
                                tests_it));
  }

  /// A vector has a column for each component.
  std::vector<Pattern> columns(const gdl::Relation& relation, const gdl::Application& application) {
    std::vector<Pattern> result;
    for (std::size_t i = 0; i < application.arguments.size(); ++i) {
      const gdl::Expression& argument = application.arguments[i];
      const std::size_t dimension = relation.dimensions.empty() ? 0 : relation.dimensions[i];
      if (dimension == 0) {
        result.push_back(pattern(argument));
      } else if (argument.is_variable()) {
        for (std::size_t k = 0; k < dimension; ++k)
          result.push_back(variable(fmt::format("{};{}", argument.span.text(), k)));
      } else if (gdl::first_word(argument) == "vec" && argument.items.size() == dimension + 1) {
        for (const gdl::Expression& item : std::span(argument.items).subspan(1))
          result.push_back(pattern(item));
      } else {
        throw gdl::InputError(
            gdl::error_at(argument.span, fmt::format("a vector of {} numbers belongs here", dimension)));
      }
    }
    return result;
  }

  Pattern variable(const std::string& name) {
    const auto known = std::ranges::find(rule_.variables, gdl::lower_case(name), gdl::lower_case);
    return Pattern::of(known == rule_.variables.end()
                           ? rule_.variables.add(name)
                           : static_cast<gdl::VariableId>(known - rule_.variables.begin()));
  }

  Pattern pattern(const gdl::Expression& expression) {
    if (expression.is_variable()) return variable(std::string(expression.span.text()));
    if (!expression.is_list()) return {.term = gdl::read_term(expression, *program_->terms)};
    const gdl::Application application(expression);
    const gdl::Term name = gdl::read_term(expression.items.front(), *program_->terms);
    if (name.is_number()) throw gdl::InputError(gdl::error_at(application.name, "a name must follow `(`"));
    std::vector<Pattern> arguments;
    arguments.reserve(application.arguments.size());
    for (const gdl::Expression& argument : application.arguments) arguments.push_back(pattern(argument));
    return Pattern::of(name.functor(), std::move(arguments), *program_->terms);
  }

  const gdl::Program* program_;
  gdl::Rule rule_;
};

}  // namespace

std::vector<Pattern> Instance::apply(std::span<const Pattern> patterns, const gdl::TermPool& terms) const {
  std::vector<Pattern> result(patterns.size());
  std::ranges::transform(patterns, result.begin(), [&](const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::compound)
      return Pattern::of(pattern.term.functor(), apply(pattern.arguments, terms), terms);
    const bool has_value = pattern.kind == Pattern::Kind::variable && bound[pattern.variable];
    return has_value ? Pattern{.term = values[pattern.variable]} : pattern;
  });
  return result;
}

std::optional<std::vector<gdl::Term>> Goal::fact() const {
  if (std::ranges::count(arguments, Pattern::Kind::ground, &Pattern::kind) != std::ssize(arguments))
    return std::nullopt;
  std::vector<gdl::Term> terms(arguments.size());
  std::ranges::transform(arguments, terms.begin(), &Pattern::term);
  return terms;
}

bool Goal::fits(std::span<const gdl::Term> terms) const {
  std::size_t variables = 0;
  gdl::for_each_variable(
      arguments, [&](const Pattern& use) { variables = std::max(variables, index(use.variable) + 1); });
  gdl::Bindings values(variables);
  gdl::VariableSet bound(variables);
  return gdl::match(arguments, terms, values, bound);
}

std::optional<Instance> Goal::enter(const gdl::Rule& rule) const {
  Instance instance(rule);
  return bind_head(rule.head.arguments, arguments, instance) ? std::optional(std::move(instance))
                                                             : std::nullopt;
}

std::vector<std::uint64_t> Goal::key() const {
  std::vector<std::uint64_t> key{index(relation)};
  add_to_key(arguments, key);
  return key;
}

gdl::Rule read_question(const gdl::Source& source, const gdl::Program& program) {
  gdl::Diagnostics diagnostics;
  const std::vector<gdl::Expression> expressions = gdl::parse(source, diagnostics);
  if (!diagnostics.empty()) throw gdl::InputError(std::move(diagnostics));
  if (expressions.empty()) throw gdl::InputError(source.name(), "a fact belongs here, such as `terminal`");
  if (expressions.size() > 1) {
    throw gdl::InputError(gdl::error_at(expressions[1].span, "only one fact can be explained at a time",
                                        "a fact with arguments is written in parentheses"));
  }
  return QuestionReader(program).read(expressions.front());
}

}  // namespace ruletick::reasoner
