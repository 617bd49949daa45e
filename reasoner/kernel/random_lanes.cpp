#include "reasoner/kernel/random_lanes.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/kernel/random_lanes.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Short = std::uint16_t;
constexpr std::size_t short_bits = 16;
constexpr std::size_t short_count = lane_count / short_bits;
using Shorts = hn::CappedTag<Short, short_count>;

/// Left by 24 bits. AVX2 has no rotation, but one shuffle of bytes does it.
template <class Words>
HWY_INLINE Words rotated(Words words) {
#if HWY_TARGET == HWY_AVX2
  const hn::Repartition<std::uint8_t, hn::DFromV<Words>> bytes;
  alignas(16) static constexpr std::array<std::uint8_t, 16> sources{5,  6,  7,  0, 1, 2,  3,  4,
                                                                    13, 14, 15, 8, 9, 10, 11, 12};
  return hn::BitCast(hn::DFromV<Words>(), hn::TableLookupBytes(words, hn::LoadDup128(bytes, sources.data())));
#else
  return hn::RotateRight<64 - 24>(words);
#endif
}

HWY_INLINE void fill_random(std::array<Lanes, 4>& state, std::span<Lanes> out) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    auto a = hn::Load(tag, &state[0].words[at]);
    auto b = hn::Load(tag, &state[1].words[at]);
    auto c = hn::Load(tag, &state[2].words[at]);
    auto counter = hn::Load(tag, &state[3].words[at]);
    for (Lanes& lanes : out) {
      const auto sum = hn::Add(hn::Add(b, counter), a);
      hn::Store(sum, tag, &lanes.words[at]);
      counter = hn::Add(counter, hn::Set(tag, 1));
      a = hn::Xor(b, hn::ShiftRight<11>(b));
      b = hn::Add(c, hn::ShiftLeft<3>(c));
      c = hn::Add(rotated(c), sum);
    }
    hn::Store(a, tag, &state[0].words[at]);
    hn::Store(b, tag, &state[1].words[at]);
    hn::Store(c, tag, &state[2].words[at]);
    hn::Store(counter, tag, &state[3].words[at]);
  }
}

HWY_INLINE auto load(const Lanes& lanes, std::size_t at) {
  return hn::Load(Shorts(), std::bit_cast<const Short*>(&lanes) + at);
}
HWY_INLINE void store(hn::Vec<Shorts> value, Lanes& lanes, std::size_t at) {
  hn::Store(value, Shorts(), std::bit_cast<Short*>(&lanes) + at);
}

/// Transposes the square of bits that the rows have in each field of `Width` bits.
template <int Width, int Step = Width / 2>
HWY_INLINE void transpose_fields(Lanes* rows, std::size_t at) {
  const auto low = hn::Set(Shorts(), static_cast<Short>(0xFFFF / ((1 << Step) + 1)));
#pragma GCC unroll 16
  for (int row = 0; row < Width; ++row) {
    if ((row & Step) != 0) continue;
    const auto upper = load(rows[row], at);
    const auto lower = load(rows[row + Step], at);
    const auto difference = hn::And(hn::Xor(hn::ShiftRight<Step>(upper), lower), low);
    store(hn::Xor(upper, hn::ShiftLeft<Step>(difference)), rows[row], at);
    store(hn::Xor(lower, difference), rows[row + Step], at);
  }
  if constexpr (Step > 1) transpose_fields<Width, Step / 2>(rows, at);
}

/// Scales the fractions for the field at `Shift` and those above it. Each fraction gives way to how far the
/// product's low half falls short of the bound.
template <int Width, int Shift = 0>
HWY_INLINE hn::Vec<Shorts> scale_fields(hn::Vec<Shorts> fields, Lanes* fractions, std::size_t at,
                                        hn::Vec<Shorts>& any_short) {
  auto bound = hn::ShiftRight<Shift>(fields);
  if constexpr (Shift + Width < short_bits) bound = hn::And(bound, hn::Set(Shorts(), (1 << Width) - 1));
  const auto fraction = load(fractions[Shift], at);
  const auto shortfall = hn::SaturatedSub(bound, hn::Mul(bound, fraction));
  store(shortfall, fractions[Shift], at);
  any_short = hn::Or(any_short, shortfall);
  const auto scaled = hn::ShiftLeft<Shift>(hn::MulHigh(bound, fraction));
  if constexpr (Shift + Width == short_bits) {
    return scaled;
  } else {
    return hn::Or(scaled, scale_fields<Width, Shift + Width>(fields, fractions, at, any_short));
  }
}

/// Lane l has the fraction l / 16 of `fractions[l % 16]`. Returns whether any falls short.
template <int Width>
bool scale_bounds(std::span<const Lanes> bounds, const Lanes& lanes, Lanes* fractions, std::span<Lanes> out) {
  const Shorts tag;
  auto any_short = hn::Zero(tag);
  alignas(Lanes) std::array<std::byte, Width * sizeof(Lanes)> storage;  // Lanes would clear themselves.
  auto* rows = std::bit_cast<Lanes*>(storage.data());
  for (std::size_t at = 0; at < short_count; at += hn::Lanes(tag)) {
#pragma GCC unroll 16
    for (std::size_t row = 0; row < Width; ++row)
      store(row < bounds.size() ? hn::And(load(bounds[row], at), load(lanes, at)) : hn::Zero(tag), rows[row],
            at);
    transpose_fields<Width>(rows, at);
#pragma GCC unroll 16
    for (std::size_t row = 0; row < Width; ++row)
      store(scale_fields<Width>(load(rows[row], at), fractions + row, at, any_short), rows[row], at);
    transpose_fields<Width>(rows, at);
#pragma GCC unroll 16
    for (std::size_t row = 0; row < Width; ++row) {
      if (row < out.size()) store(load(rows[row], at), out[row], at);
    }
    for (std::size_t row = Width; row < out.size(); ++row) store(hn::Zero(tag), out[row], at);
  }
  return !hn::AllTrue(tag, hn::Eq(any_short, hn::Zero(tag)));
}

HWY_INLINE bool overlap(const Lanes& a, const Lanes& b) {
  const Shorts tag;
  auto both = hn::Zero(tag);
  for (std::size_t at = 0; at < short_count; at += hn::Lanes(tag))
    both = hn::Or(both, hn::And(load(a, at), load(b, at)));
  return !hn::AllTrue(tag, hn::Eq(both, hn::Zero(tag)));
}

std::uint64_t number_in(std::span<const Lanes> bits, std::size_t lane) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bits.size(); ++i) number |= std::uint64_t{bits[i].test(lane)} << i;
  return number;
}

void draw_one(RandomWords& random, std::uint64_t bound, std::size_t lane, std::span<Lanes> out) {
  const std::uint64_t change = number_in(out, lane) ^ (bound == 0 ? 0 : random.below(bound));
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i].words[lane / Lanes::word_bits] ^= ((change >> i) & 1U) << (lane % Lanes::word_bits);
}

void draw_below(std::array<Lanes, 4>& state, RandomWords& spare, std::span<const Lanes> bounds,
                const Lanes& lanes, std::span<Lanes> out) {
  // Far fewer moves are legal than the circuit can count.
  while (bounds.size() > 4 && !overlap(bounds.back(), lanes)) bounds = bounds.first(bounds.size() - 1);
  if (bounds.size() > short_bits) {
    std::ranges::fill(out, Lanes{});
    lanes.for_each([&](std::size_t lane) { draw_one(spare, number_in(bounds, lane), lane, out); });
    return;
  }
  alignas(Lanes) std::array<std::byte, short_bits * sizeof(Lanes)> storage;
  auto* fractions = std::bit_cast<Lanes*>(storage.data());
  fill_random(state, {fractions, short_bits});
  const auto scale = bounds.size() <= 4 ? scale_bounds<4> : scale_bounds<8>;
  if (!(bounds.size() > 8 ? scale_bounds<short_bits> : scale)(bounds, lanes, fractions, out)) return;

  for (std::size_t row = 0; row < short_bits; ++row) {
    if (!overlap(fractions[row], fractions[row])) continue;
    const auto shortfalls = std::bit_cast<std::array<Short, short_count>>(fractions[row]);
    for (std::size_t i = 0; i < short_count; ++i) {
      if (shortfalls[i] == 0) continue;
      const std::size_t lane = (i * short_bits) + row;
      const std::uint64_t bound = number_in(bounds, lane);
      if (bound - shortfalls[i] < (1U << short_bits) % bound) draw_one(spare, bound, lane, out);
    }
  }
}

void fill_all(std::array<Lanes, 4>& state, std::span<Lanes> out) { fill_random(state, out); }

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(fill_all);
HWY_EXPORT(draw_below);

RandomLanes::RandomLanes(std::uint64_t seed, std::uint64_t stream) : spare_(seed, stream) {
  for (Lanes& lanes : state_) {
    for (std::uint64_t& word : lanes.words) word = spare_.next();
  }
}

void RandomLanes::fill(std::span<Lanes> out) { HWY_DYNAMIC_DISPATCH(fill_all)(state_, out); }

void RandomLanes::below(std::span<const Lanes> bounds, const Lanes& lanes, std::span<Lanes> out) {
  HWY_DYNAMIC_DISPATCH(draw_below)(state_, spare_, bounds, lanes, out);
}

}  // namespace ruletick::reasoner
#endif
