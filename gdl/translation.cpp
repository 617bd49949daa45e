#include "gdl/translation.hpp"

namespace ruletick::gdl {

Translation::Translation(const TermPool& from, const TermPool& to) : to_(&to) {
  for (const SymbolId symbol : from.symbols()) {
    names_.push_back(to.find(from.spelling(symbol)));
    numbers_.push_back(to.has_numbers() ? from.integer(Term(symbol)) : std::nullopt);
  }
}

std::optional<Term> Translation::of_named(Term term) const {
  if (const std::optional<int> number = numbers_[term.functor()]; number && !term.is_compound())
    return Term(static_cast<double>(*number));
  const std::optional<SymbolId> name = names_[term.functor()];
  if (!name) return std::nullopt;
  std::vector<Term> arguments;
  for (const Term argument : term.arguments()) {
    const std::optional<Term> translated = (*this)(argument);
    if (!translated) return std::nullopt;
    arguments.push_back(*translated);
  }
  return to_->compound(*name, arguments);
}

}  // namespace ruletick::gdl
