#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gdl/term.hpp"

namespace ruletick::reasoner {

/// Sorts the terms of one pool into their own order. It packs each term's first symbols into a word, so most
/// comparisons are of two integers.
class TermSorter {
 public:
  explicit TermSorter(const gdl::TermPool& terms);

  void sort(std::span<gdl::Term> terms);
  /// Terms whose prefixes differ compare as those do.
  [[nodiscard]] std::uint64_t prefix(gdl::Term term) const;

 private:
  unsigned symbol_bits_;
  std::vector<std::pair<std::uint64_t, gdl::Term>> keyed_;
};

}  // namespace ruletick::reasoner
