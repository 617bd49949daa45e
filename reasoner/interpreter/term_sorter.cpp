#include "reasoner/interpreter/term_sorter.hpp"

#include <algorithm>
#include <bit>

namespace ruletick::reasoner {

// All ones is no symbol's number, and so is free for numbers, which come last.
TermSorter::TermSorter(const gdl::TermPool& terms) : symbol_bits_(std::bit_width(terms.symbols().size())) {}

std::uint64_t TermSorter::prefix(gdl::Term term) const {
  constexpr unsigned arity_bits = 4;
  constexpr std::size_t many = (1U << arity_bits) - 1;
  const std::uint64_t symbol_mask = (std::uint64_t{1} << symbol_bits_) - 1;
  std::uint64_t word = 0;
  unsigned room = 64;
  const auto add = [&](std::uint64_t value, unsigned bits) { word |= value << (room -= bits); };

  const std::span<const gdl::Term> arguments = term.arguments();
  add(index(term.functor()) & symbol_mask, symbol_bits_);
  add(std::min(arguments.size(), many), arity_bits);
  if (arguments.size() >= many) return word;
  for (const gdl::Term argument : arguments) {
    if (room <= symbol_bits_) break;
    add(index(argument.functor()) & symbol_mask, symbol_bits_);
    const bool is_symbol = !argument.is_compound() && !argument.is_number();
    add(is_symbol ? 0 : 1, 1);
    if (!is_symbol) break;
  }
  return word;
}

void TermSorter::sort(std::span<gdl::Term> terms) {
  if (terms.size() < 2) return;
  keyed_.resize(terms.size());
  std::ranges::transform(terms, keyed_.begin(),
                         [this](gdl::Term term) { return std::pair(prefix(term), term); });
  std::ranges::sort(keyed_, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  });
  std::ranges::transform(keyed_, terms.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace ruletick::reasoner
