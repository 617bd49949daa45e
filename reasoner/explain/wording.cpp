#include "reasoner/explain/wording.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/clause_reader.hpp"
#include "gdl/printer.hpp"

namespace ruletick::reasoner {
namespace {

bool encloses(gdl::Span outer, gdl::Span inner) {
  return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

const gdl::Expression* item_around(std::span<const gdl::Expression> items, gdl::Span span) {
  const auto item =
      std::ranges::partition_point(items, [&](auto& each) { return each.span.end <= span.begin; });
  return item != items.end() && encloses(item->span, span) ? &*item : nullptr;
}

std::string typed(const gdl::Expression& expression, const gdl::TermPool& terms, const Instance* instance) {
  if (expression.is_variable() && instance != nullptr) {
    const auto& names = instance->rule->variables;
    for (const gdl::VariableId variable : gdl::members(instance->bound)) {
      if (gdl::lower_case(names[variable]) == gdl::lower_case(expression.span.text()))
        return terms.text(instance->values[variable]);
    }
  }
  if (!expression.is_list()) return std::string(expression.span.text());
  std::string text;
  for (const gdl::Expression& item : expression.items)
    text.append(text.empty() ? "(" : " ").append(typed(item, terms, instance));
  return text + ')';
}

}  // namespace

std::string Phrase::text(const gdl::TermPool& terms, const Instance* instance) const {
  if (expression == nullptr) return {};
  const std::string words = typed(*expression, terms, instance);
  return is_negated ? fmt::format("(not {})", words) : words;
}

const gdl::Expression* Wording::sentence_of(const gdl::Rule& rule) {
  const gdl::Source* source = rule.head.span.source;
  if (source == nullptr) return nullptr;
  const auto [entry, added] = sentences_.try_emplace(source);
  gdl::Diagnostics none;
  if (added) entry->second = gdl::parse(*source, none);
  return item_around(entry->second, rule.head.span);
}

Phrase Wording::head_of(const gdl::Rule& rule) {
  const gdl::Expression* sentence = sentence_of(rule);
  if (sentence == nullptr) return {.is_head = true};
  return {.expression = gdl::first_word(*sentence) == "<=" ? &sentence->items.at(1) : sentence,
          .is_head = true};
}

Phrase Wording::phrase_at(const gdl::Expression& sentence, gdl::Span span) const {
  const bool is_rule = gdl::first_word(sentence) == "<=";
  if (!encloses(sentence.span, span)) return {};
  Phrase phrase{is_rule ? item_around(sentence.items, span) : &sentence};
  phrase.is_head = !is_rule || phrase.expression == &sentence.items.at(1);
  while (phrase.expression != nullptr && !phrase.is_head) {
    const std::string word = gdl::first_word(*phrase.expression);
    const bool connects = word == "not" || word == "or" || (word == "and" && program_->terms->has_numbers());
    const gdl::Expression* inner = connects ? item_around(phrase.expression->items, span) : nullptr;
    if (inner == nullptr) break;
    phrase = {inner, phrase.is_negated != (word == "not")};
  }
  return phrase;
}

/// A choice has the span of its rule's head. Its place is that of its branches' literals, without those that
/// were copied in from the rule.
gdl::Span Wording::span_of(const gdl::Literal& literal, const gdl::Rule& rule) const {
  if (!literal.has_relation() || !is_choice(program_->relations[literal.atom.relation]))
    return literal.atom.span;
  gdl::Span all{rule.head.span.source, ~std::uint32_t{0}, 0};
  for (const gdl::RuleId id : program_->relations[literal.atom.relation].rules) {
    for (const gdl::Literal& inner : program_->rules[id].body) {
      const auto is_original = [&](const gdl::Literal& own) {
        return own.atom.relation == inner.atom.relation && encloses(own.atom.span, inner.atom.span);
      };
      if (std::ranges::any_of(rule.body, is_original)) continue;
      const gdl::Span span = span_of(inner, program_->rules[id]);
      all = {all.source, std::min(all.begin, span.begin), std::max(all.end, span.end)};
    }
  }
  return all.begin < all.end ? all : literal.atom.span;
}

/// A computation that comes from a definition elsewhere belongs to the next literal, which uses it.
std::vector<Phrase> Wording::body_of(const gdl::Rule& rule) {
  std::vector<Phrase> phrases(rule.body.size());
  const gdl::Expression* sentence = sentence_of(rule);
  Phrase following = head_of(rule);
  for (std::size_t i = phrases.size(); i-- > 0;) {
    const Phrase own = sentence == nullptr ? Phrase() : phrase_at(*sentence, span_of(rule.body[i], rule));
    phrases[i] = following = own.expression != nullptr ? own : following;
  }
  return phrases;
}

bool is_choice(const gdl::Relation& relation) {
  return relation.is_helper && relation.name.starts_with("or#");
}

/// The parts of a relation that was split for stratification are named NAME#NUMBER, and a relation is a part
/// if its name is no symbol of the file.
std::string fact_words(const gdl::Program& program, gdl::RelationId relation,
                       std::span<const gdl::Term> columns) {
  std::string text = gdl::fact_text(program, relation, columns);
  const std::string& name = program.relations[relation].name;
  if (const std::size_t mark = name.rfind('#'); mark != std::string::npos && !program.terms->find(name))
    text.erase(text.find(name) + mark, name.size() - mark);
  return text;
}

}  // namespace ruletick::reasoner
