#include "reasoner/batch/bit_rows.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/batch/bit_rows.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<BitWord, word_count>;
using Vector = hn::Vec<Tag>;

/// Eight squares of 64 by 64 bits, side by side: word w of entry i is row i of square w. Unlike a Lanes, it
/// is not cleared when it is made.
struct alignas(Lanes) Squares {
  std::array<std::array<BitWord, word_count>, word_bits> entries;

  BitWord& of_lane(std::size_t lane) { return entries[lane % word_bits][lane / word_bits]; }
};

// Flipping a bit where a row differs from the one before beats transposing up to about so many flips.
constexpr std::size_t most_flips = 400;

/// Swaps the upper `Shift` bits of each group in `a` with the lower ones in `b`.
template <int Shift>
HWY_INLINE void exchange(Vector& a, Vector& b) {
  constexpr BitWord lower = ~BitWord{0} / ((BitWord{1} << Shift) + 1);
  const Vector difference = hn::And(hn::Xor(hn::ShiftRight<Shift>(a), b), hn::Set(Tag(), lower));
  a = hn::Xor(a, hn::ShiftLeft<Shift>(difference));
  b = hn::Xor(b, difference);
}

/// Three of the six rounds of a transposition (Warren, Hacker's Delight, 7-3), on eight rows in registers.
template <int Step, class Load, class Store>
HWY_INLINE void exchange_eight(std::size_t first, const Load& load, const Store& store) {
  constexpr std::size_t step = Step;
  Vector v0 = load(first);
  Vector v1 = load(first + step);
  Vector v2 = load(first + (2 * step));
  Vector v3 = load(first + (3 * step));
  Vector v4 = load(first + (4 * step));
  Vector v5 = load(first + (5 * step));
  Vector v6 = load(first + (6 * step));
  Vector v7 = load(first + (7 * step));
  exchange<4 * Step>(v0, v4), exchange<4 * Step>(v1, v5), exchange<4 * Step>(v2, v6),
      exchange<4 * Step>(v3, v7);
  exchange<2 * Step>(v0, v2), exchange<2 * Step>(v1, v3), exchange<2 * Step>(v4, v6),
      exchange<2 * Step>(v5, v7);
  exchange<Step>(v0, v1), exchange<Step>(v2, v3), exchange<Step>(v4, v5), exchange<Step>(v6, v7);
  store(first, v0), store(first + step, v1), store(first + (2 * step), v2), store(first + (3 * step), v3);
  store(first + (4 * step), v4), store(first + (5 * step), v5), store(first + (6 * step), v6);
  store(first + (7 * step), v7);
}

/// Transposes the squares that hold the first `lanes`. They are read from `from` if that is not empty, and
/// written to `to` if that is not empty.
HWY_INLINE void transpose(std::span<const Lanes> from, Squares& squares, std::span<Lanes> to,
                          std::size_t lanes) {
  const Tag tag;
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    if (at * word_bits >= lanes) {
      for (Lanes& plane : to) hn::Store(hn::Zero(tag), tag, &plane.words[at]);
      continue;
    }
    const auto load = [&](std::size_t i) HWY_ATTR { return hn::Load(tag, &squares.entries[i][at]); };
    const auto store = [&](std::size_t i, Vector v) HWY_ATTR { hn::Store(v, tag, &squares.entries[i][at]); };
    const auto read = [&](std::size_t i) HWY_ATTR {
      if (from.empty()) return load(i);
      return i < from.size() ? hn::Load(tag, &from[i].words[at]) : hn::Zero(tag);
    };
    const auto write = [&](std::size_t i, Vector v) HWY_ATTR {
      if (to.empty()) store(i, v);
      if (i < to.size()) hn::Store(v, tag, &to[i].words[at]);
    };
    for (std::size_t i = 0; i < 8; ++i) exchange_eight<8>(i, read, store);
    for (std::size_t i = 0; i < word_bits; i += 8) exchange_eight<1>(i, load, write);
  }
}

/// The planes that one word of each row stands for.
template <class Plane>
std::span<Plane> planes_of_word(std::span<Plane> planes, std::size_t word) {
  return planes.subspan(word * word_bits, std::min(word_bits, planes.size() - (word * word_bits)));
}

void rows_to_planes(std::span<const BitWord> rows, std::span<Lanes> planes) {
  const std::size_t width = words_for(planes.size());
  const std::size_t count = rows.size() / width;
  Squares squares;
  for (std::size_t word = 0; word * word_bits < planes.size(); ++word) {
    if (count < lane_count) squares = {};
    for (std::size_t lane = 0; lane < count; ++lane) squares.of_lane(lane) = rows[(lane * width) + word];
    transpose({}, squares, planes_of_word(planes, word), count);
  }
}

void planes_to_rows(std::span<const Lanes> planes, std::span<BitWord> rows) {
  if (planes.empty()) std::ranges::fill(rows, 0);
  const std::size_t width = words_for(planes.size());
  const std::size_t count = rows.size() / width;
  Squares squares;
  for (std::size_t word = 0; word * word_bits < planes.size(); ++word) {
    transpose(planes_of_word(planes, word), squares, {}, count);
    for (std::size_t lane = 0; lane < count; ++lane) rows[(lane * width) + word] = squares.of_lane(lane);
  }
}

/// One word of each row, at a stride.
struct Column {
  const BitWord* first;
  std::size_t stride;

  BitWord operator[](std::size_t row) const { return first[row * stride]; }
};

/// Neighbours in a game tree differ in few fluents. Each difference flips a plane from that lane on.
void spread_by_flips(Column column, std::span<const std::uint16_t> starts, std::span<Lanes> planes) {
  const Tag tag;
  for (std::size_t bit = 0; bit < planes.size(); ++bit) {
    for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag))
      hn::Store(hn::Set(tag, 0 - ((column[0] >> bit) & 1U)), tag, &planes[bit].words[at]);
  }
  BitWord flipped = 0;
  for (std::size_t row = 1; row < starts.size(); ++row) {
    const BitWord difference = column[row] ^ column[row - 1];
    flipped |= difference;
    const BitWord onward = ~BitWord{0} << (starts[row] % word_bits);
    for_each_bit({&difference, 1},
                 [&](std::size_t bit) { planes[bit].words[starts[row] / word_bits] ^= onward; });
  }
  for_each_bit({&flipped, 1}, [&](std::size_t bit) {
    const BitWord first = 0 - ((column[0] >> bit) & 1U);
    BitWord carry = 0;
    for (BitWord& word : planes[bit].words) carry = 0 - (((word ^= carry) ^ first) >> (word_bits - 1));
  });
}

void spread_rows(std::span<const BitWord> rows, std::span<const std::uint16_t> starts,
                 std::span<Lanes> planes) {
  const std::size_t width = words_for(planes.size());
  std::array<std::uint16_t, lane_count> row_of_lane;
  bool rows_are_known = false;
  for (std::size_t word = 0; word * word_bits < planes.size(); ++word) {
    const Column column{&rows[word], width};
    std::size_t flips = 0;
    for (std::size_t row = 1; row < starts.size() && flips <= most_flips; ++row)
      flips += hwy::PopCount(column[row] ^ column[row - 1]);
    if (flips <= most_flips) {
      spread_by_flips(column, starts, planes_of_word(planes, word));
      continue;
    }
    if (!std::exchange(rows_are_known, true)) {
      row_of_lane.fill(0);
      for (const std::uint16_t start : starts.subspan(1)) row_of_lane[start] = 1;
      std::uint16_t row = 0;
      for (std::uint16_t& entry : row_of_lane) entry = row += entry;
    }
    Squares squares;
    for (std::size_t lane = 0; lane < lane_count; ++lane) squares.of_lane(lane) = column[row_of_lane[lane]];
    transpose({}, squares, planes_of_word(planes, word), lane_count);
  }
}

/// A full adder: adds `a` and `b` to `digit`, and returns the carry.
HWY_INLINE Vector add_two(Vector& digit, Vector a, Vector b) {
  const Vector odd = hn::Xor(a, b);
  const Vector carry = hn::Or(hn::And(a, b), hn::And(odd, digit));
  digit = hn::Xor(odd, digit);
  return carry;
}

/// Harley and Seal's carry-save count: the three lowest digits stay in registers.
void count_planes(std::span<const Lanes> planes, std::span<Lanes> digits) {
  const Tag tag;
  std::ranges::fill(digits, Lanes{});
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    const auto add_at = [&](std::size_t place, Vector carry) HWY_ATTR {
      for (; place < digits.size(); ++place) {
        const Vector digit = hn::Load(tag, &digits[place].words[at]);
        hn::Store(hn::Xor(digit, carry), tag, &digits[place].words[at]);
        carry = hn::And(digit, carry);
      }
    };
    const auto plane = [&](std::size_t i) HWY_ATTR { return hn::Load(tag, &planes[i].words[at]); };
    Vector ones = hn::Zero(tag);
    Vector twos = ones;
    Vector fours = ones;
    const auto add_four = [&](std::size_t i) HWY_ATTR {
      const Vector first = add_two(ones, plane(i), plane(i + 1));
      return add_two(twos, first, add_two(ones, plane(i + 2), plane(i + 3)));
    };
    std::size_t i = 0;
    for (; i + 8 <= planes.size(); i += 8) {
      const Vector first = add_four(i);
      add_at(3, add_two(fours, first, add_four(i + 4)));
    }
    add_at(0, ones), add_at(1, twos), add_at(2, fours);
    for (; i < planes.size(); ++i) add_at(0, plane(i));
  }
}

void take_first_planes(std::span<Lanes> planes, const Lanes& spending, std::span<Lanes> taken, Lanes& found) {
  const Tag tag;
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    const Vector spends = hn::Load(tag, &spending.words[at]);
    Vector seen = hn::Zero(tag);
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const Vector plane = hn::Load(tag, &planes[i].words[at]);
      const Vector first = hn::AndNot(seen, plane);
      seen = hn::Or(seen, plane);
      hn::Store(first, tag, &taken[i].words[at]);
      hn::Store(hn::Xor(plane, hn::And(first, spends)), tag, &planes[i].words[at]);
    }
    hn::Store(seen, tag, &found.words[at]);
  }
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(rows_to_planes);
HWY_EXPORT(planes_to_rows);
HWY_EXPORT(spread_rows);
HWY_EXPORT(count_planes);
HWY_EXPORT(take_first_planes);

void to_planes(std::span<const BitWord> rows, std::span<Lanes> planes) {
  HWY_DYNAMIC_DISPATCH(rows_to_planes)(rows, planes);
}

void to_rows(std::span<const Lanes> planes, std::span<BitWord> rows) {
  HWY_DYNAMIC_DISPATCH(planes_to_rows)(planes, rows);
}

void spread_to_planes(std::span<const BitWord> rows, std::span<const std::uint16_t> starts,
                      std::span<Lanes> planes) {
  HWY_DYNAMIC_DISPATCH(spread_rows)(rows, starts, planes);
}

void count_in_lanes(std::span<const Lanes> planes, std::span<Lanes> digits) {
  HWY_DYNAMIC_DISPATCH(count_planes)(planes, digits);
}

Lanes take_first(std::span<Lanes> planes, const Lanes& spending, std::span<Lanes> taken) {
  Lanes found;
  HWY_DYNAMIC_DISPATCH(take_first_planes)(planes, spending, taken, found);
  return found;
}

}  // namespace ruletick::reasoner
#endif
