#include "gdl/term.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace ruletick::gdl {
namespace {

/// Descends to the first place where two terms differ in functor or arity. A game can nest a term once
/// more at every step, so this does not recurse.
std::pair<Term, Term> first_difference(Term a, Term b) {
  while (a != b && a.is_compound() && a.functor() == b.functor() &&
         a.arguments().size() == b.arguments().size()) {
    const auto [in_a, in_b] = std::ranges::mismatch(a.arguments(), b.arguments());
    a = *in_a;
    b = *in_b;
  }
  return {a, b};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  absl::AsciiStrToLower(&lower);
  return lower;
}

std::strong_ordering operator<=>(Term a, Term b) {
  const auto [x, y] = first_difference(a, b);
  if (x.is_number() && y.is_number()) return std::strong_order(x.number(), y.number());
  return std::pair(x.functor(), x.arguments().size()) <=> std::pair(y.functor(), y.arguments().size());
}

std::size_t Compound::Hash::operator()(Compound compound) const {
  std::uint64_t hash = index(compound.functor);
  for (const Term argument : compound.arguments) hash = mix(hash, argument);
  return hash ^ (hash >> 32U) ^ (hash >> 48U);  // Whole numbers differ only in their top bits.
}

bool Compound::Equal::operator()(Compound a, Compound b) const {
  return a.functor == b.functor && std::ranges::equal(a.arguments, b.arguments);
}

SymbolId TermPool::intern(std::string_view spelling) {
  const auto [entry, added] = symbols_.try_emplace(lower_case(spelling), spellings_.next_id());
  if (added) spellings_.emplace_back(spelling);
  return entry->second;
}

std::optional<SymbolId> TermPool::find(std::string_view spelling) const {
  const auto entry = symbols_.find(lower_case(spelling));
  return entry == symbols_.end() ? std::nullopt : std::optional(entry->second);
}

Term TermPool::compound(SymbolId functor, std::span<const Term> arguments) const {
  if (arguments.empty()) return Term(functor);
  const std::scoped_lock lock(mutex_);
  return *compounds_.lazy_emplace(Compound(functor, arguments), [&](const auto& construct) {
    Term* header = std::pmr::polymorphic_allocator<Term>(&arena_).allocate(arguments.size() + 1);
    std::construct_at(header)->bits_ = (std::uint64_t{arguments.size()} << 32U) | index(functor);
    std::ranges::uninitialized_copy(arguments, std::span(header + 1, arguments.size()));
    Term term;
    term.bits_ = std::bit_cast<std::uint64_t>(header);
    construct(term);
  });
}

std::string TermPool::text(Term term) const {
  std::string result;
  std::vector<std::span<const Term>> unwritten;  // For each open parenthesis, the arguments still to come.
  while (true) {
    if (term.is_compound()) {
      result += '(';
      unwritten.push_back(term.arguments());
    }
    result += term.is_number() ? fmt::to_string(term.number()) : spelling(term.functor());
    for (; !unwritten.empty() && unwritten.back().empty(); unwritten.pop_back()) result += ')';
    if (unwritten.empty()) return result;
    result += ' ';
    term = unwritten.back().front();
    unwritten.back() = unwritten.back().subspan(1);
  }
}

std::optional<int> TermPool::integer(Term term) const {
  if (term.is_number()) {
    const double value = term.number();
    const bool fits = value == std::floor(value) && std::abs(value) <= std::numeric_limits<int>::max();
    return fits ? std::optional(static_cast<int>(value)) : std::nullopt;
  }
  if (term.is_compound()) return std::nullopt;
  const std::string& digits = spelling(term.functor());
  const char* last = digits.data() + digits.size();
  int value = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

bool TermPool::reads_before(Term a, Term b) const {
  const auto key = [this](Term term) {
    const std::optional<int> number = integer(term);
    return std::tuple(!number, number, lower_case(spelling(term.functor())), term.arguments().size());
  };
  const auto [x, y] = first_difference(a, b);
  if (x.is_number() || y.is_number()) return x.is_number() && (!y.is_number() || x < y);
  return key(x) < key(y);
}

Term TermCache::compound(SymbolId functor, std::span<const Term> arguments) {
  return *seen_.lazy_emplace(Compound(functor, arguments),
                             [&](const auto& construct) { construct(pool_->compound(functor, arguments)); });
}

}  // namespace ruletick::gdl
