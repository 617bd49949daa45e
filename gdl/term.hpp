#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "gdl/ids.hpp"

namespace ruletick::gdl {

std::string lower_case(std::string_view text);

/// Symbols are numbered as the rule file first mentions them, so renaming them changes no order.
enum class SymbolId : std::uint32_t {};

/// A ground term in one 64-bit word. Terms of one pool are equal exactly when their words are.
///
/// A word from 2^49 up is a number: a finite double's bits, plus that. Below it, an odd word is a symbol: its
/// number, shifted left. An even word is the address of a compound in the pool, where a header word (arity
/// above, functor below) precedes the arguments.
class Term {
 public:
  constexpr Term() = default;
  constexpr explicit Term(SymbolId symbol) : bits_((std::uint64_t{index(symbol)} << 1U) | 1U) {}

  /// Adding zero turns -0 into 0.
  explicit Term(double number) : bits_(std::bit_cast<std::uint64_t>(number + 0.0) + first_number) {}

  [[nodiscard]] bool is_number() const { return bits_ >= first_number; }
  [[nodiscard]] bool is_compound() const { return (bits_ & (-first_number | 1U)) == 0; }
  [[nodiscard]] double number() const { return std::bit_cast<double>(bits_ - first_number); }
  /// A symbol is its own functor, with no arguments. A number has one that no symbol has.
  [[nodiscard]] SymbolId functor() const {
    if (is_compound()) return static_cast<SymbolId>(header()->bits_);
    return static_cast<SymbolId>(is_number() ? ~std::uint32_t{0} : bits_ >> 1U);
  }
  [[nodiscard]] std::span<const Term> arguments() const {
    if (!is_compound()) return {};
    return {header() + 1, header()->bits_ >> 32U};
  }
  [[nodiscard]] std::uint64_t bits() const { return bits_; }

  /// Any term as a lane of a kernel holds it: a number as itself, and another in the payload of a quiet NaN.
  [[nodiscard]] double as_double() const {
    return is_number() ? number() : std::bit_cast<double>(bits_ | quiet_nan);
  }
  static Term from_double(double value) {
    return std::isnan(value) ? std::bit_cast<Term>(std::bit_cast<std::uint64_t>(value) ^ quiet_nan)
                             : Term(value);
  }

  friend bool operator==(Term, Term) = default;
  /// By structure, never by address, so the order is the same in every run.
  friend std::strong_ordering operator<=>(Term a, Term b);
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Term term) {
    return Hash::combine(std::move(hash), term.bits_);
  }

 private:
  friend class TermPool;
  static constexpr std::uint64_t first_number = std::uint64_t{1} << 49U;
  static constexpr std::uint64_t quiet_nan = 0x7FF8'0000'0000'0000;

  [[nodiscard]] const Term* header() const { return std::bit_cast<const Term*>(bits_); }

  std::uint64_t bits_ = 1;
};

/// Adds a term to a running hash, whose high bits are the good ones.
inline std::uint64_t mix(std::uint64_t hash, Term term) {
  return (std::rotl(hash, 23) ^ term.bits()) * 0x9E3779B97F4A7C15U;
}

/// A compound that may not be in a pool yet.
struct Compound {
  SymbolId functor;
  std::span<const Term> arguments;

  Compound(SymbolId name, std::span<const Term> terms) : functor(name), arguments(terms) {}
  explicit(false) Compound(Term term) : Compound(term.functor(), term.arguments()) {}

  struct Hash {
    using is_transparent = void;
    std::size_t operator()(Compound compound) const;
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(Compound a, Compound b) const;
  };
};

using CompoundSet = absl::flat_hash_set<Term, Compound::Hash, Compound::Equal>;

/// Owns the terms of one rule file. Threads may share a const pool.
class TermPool {
 public:
  /// Ignores letter case, and keeps the first spelling.
  SymbolId intern(std::string_view spelling);
  [[nodiscard]] std::optional<SymbolId> find(std::string_view spelling) const;
  [[nodiscard]] const std::string& spelling(SymbolId symbol) const { return spellings_[symbol]; }
  [[nodiscard]] auto symbols() const { return spellings_.ids(); }

  /// In plain GDL a number is a symbol like any other.
  void enable_numbers() { has_numbers_ = true; }
  [[nodiscard]] bool has_numbers() const { return has_numbers_; }

  /// With no arguments this is the symbol: `(f)` is `f`.
  Term compound(SymbolId functor, std::span<const Term> arguments) const;

  /// KIF with single spaces.
  [[nodiscard]] std::string text(Term term) const;
  [[nodiscard]] std::optional<int> integer(Term term) const;
  /// The order for people: numbers by value, then names.
  [[nodiscard]] bool reads_before(Term a, Term b) const;

 private:
  IdVector<SymbolId, std::string> spellings_;
  absl::flat_hash_map<std::string, SymbolId> symbols_;
  bool has_numbers_ = false;
  mutable std::mutex mutex_;
  mutable std::pmr::monotonic_buffer_resource arena_;
  mutable CompoundSet compounds_;
};

/// One thread's way into a pool: it takes the pool's lock only for a compound that it has not seen.
class TermCache {
 public:
  explicit TermCache(const TermPool& pool) : pool_(&pool) {}
  [[nodiscard]] const TermPool& pool() const { return *pool_; }
  Term compound(SymbolId functor, std::span<const Term> arguments);

 private:
  const TermPool* pool_;
  CompoundSet seen_;
};

}  // namespace ruletick::gdl
