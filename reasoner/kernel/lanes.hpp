#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "gdl/function.hpp"
#include "gdl/ids.hpp"

namespace ruletick::reasoner {

/// The same on every processor, so that results do not depend on the instruction set.
inline constexpr std::size_t lane_count = 512;

/// A vector seen as 64-bit words, or as numbers, has so many.
inline constexpr std::size_t word_count = 8;

/// One bit for each lane.
struct alignas(64) Lanes {
  static constexpr std::size_t word_bits = 64;
  std::array<std::uint64_t, word_count> words{};

  static Lanes of(double number) {
    Lanes lanes;
    lanes.words.fill(std::bit_cast<std::uint64_t>(number));
    return lanes;
  }
  static Lanes first(std::size_t count) {
    Lanes lanes;
    std::fill_n(lanes.words.begin(), count / word_bits, ~std::uint64_t{0});
    if (count % word_bits != 0)
      lanes.words[count / word_bits] = (std::uint64_t{1} << (count % word_bits)) - 1;
    return lanes;
  }

  [[nodiscard]] bool test(std::size_t lane) const {
    return ((words[lane / word_bits] >> (lane % word_bits)) & 1U) != 0;
  }
  void set(std::size_t lane) { words[lane / word_bits] |= std::uint64_t{1} << (lane % word_bits); }

  [[nodiscard]] bool any() const {
    std::uint64_t all = 0;
    for (const std::uint64_t word : words) all |= word;
    return all != 0;
  }
  /// Calls `visit` with each lane that is set, in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::uint64_t rest = words[i]; rest != 0; rest &= rest - 1)
        visit((i * word_bits) + std::countr_zero(rest));
    }
  }

  friend Lanes operator~(Lanes a) {
    for (std::uint64_t& word : a.words) word = ~word;
    return a;
  }
  friend Lanes operator&(Lanes a, const Lanes& b) {
    for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
    return a;
  }
  friend Lanes operator|(Lanes a, const Lanes& b) { return ~(~a & ~b); }
  friend bool operator==(const Lanes&, const Lanes&) = default;
};

std::size_t count(const Lanes& lanes);

/// A place in a kernel's memory.
enum class Slot : std::uint32_t {};
using Memory = IdVector<Slot, Lanes>;

/// SplitMix64: a small generator whose every pair (seed, stream) starts somewhere else.
class RandomWords {
 public:
  RandomWords(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
    state_ = next() + stream;
    state_ = next();
  }

  std::uint64_t next() { return gdl::scramble(state_ += 0x9E3779B97F4A7C15U); }
  /// The bias is below bound / 2^64.
  std::size_t below(std::size_t bound) { return next() % bound; }

 private:
  std::uint64_t state_;
};

}  // namespace ruletick::reasoner
