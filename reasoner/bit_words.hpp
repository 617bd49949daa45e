#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace ruletick::reasoner {

/// A row of bits, in consecutive words.
using BitWord = std::uint64_t;
using BitWords = std::vector<BitWord>;
inline constexpr std::size_t word_bits = 64;

/// A row has at least one word, so that a number of words says how many rows they are.
constexpr std::size_t words_for(std::size_t bits) {
  return bits == 0 ? 1 : (bits + word_bits - 1) / word_bits;
}

inline BitWords bit_words(std::size_t bits) { return BitWords(words_for(bits)); }

inline bool test_bit(std::span<const BitWord> row, std::size_t bit) {
  return ((row[bit / word_bits] >> (bit % word_bits)) & 1U) != 0;
}
inline void set_bit(std::span<BitWord> row, std::size_t bit) {
  row[bit / word_bits] |= BitWord{1} << (bit % word_bits);
}
inline void flip_bit(std::span<BitWord> row, std::size_t bit) {
  row[bit / word_bits] ^= BitWord{1} << (bit % word_bits);
}

/// Calls `visit` with each bit that is set, in order.
template <class Visit>
void for_each_bit(std::span<const BitWord> row, const Visit& visit) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    for (BitWord rest = row[i]; rest != 0; rest &= rest - 1) visit((i * word_bits) + std::countr_zero(rest));
  }
}

}  // namespace ruletick::reasoner
