#include "reasoner/kernel/lanes.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/kernel/lanes.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_bits(const Lanes& lanes) {
  std::size_t total = 0;
  for (const std::uint64_t word : lanes.words) total += hwy::PopCount(word);
  return total;
}

void fill_random(std::array<Lanes, 4>& state, std::span<Lanes> out) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  for (std::size_t at = 0; at < state[0].words.size(); at += hn::Lanes(tag)) {
    auto s0 = hn::Load(tag, &state[0].words[at]);
    auto s1 = hn::Load(tag, &state[1].words[at]);
    auto s2 = hn::Load(tag, &state[2].words[at]);
    auto s3 = hn::Load(tag, &state[3].words[at]);
    for (Lanes& lanes : out) {
      hn::Store(hn::Add(hn::RotateRight<64 - 23>(hn::Add(s0, s3)), s0), tag, &lanes.words[at]);
      const auto shifted = hn::ShiftLeft<17>(s1);
      s2 = hn::Xor(s2, s0);
      s3 = hn::Xor(s3, s1);
      s1 = hn::Xor(s1, s2);
      s0 = hn::Xor(s0, s3);
      s2 = hn::Xor(s2, shifted);
      s3 = hn::RotateRight<64 - 45>(s3);
    }
    hn::Store(s0, tag, &state[0].words[at]);
    hn::Store(s1, tag, &state[1].words[at]);
    hn::Store(s2, tag, &state[2].words[at]);
    hn::Store(s3, tag, &state[3].words[at]);
  }
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(count_bits);
HWY_EXPORT(fill_random);

std::size_t count(const Lanes& lanes) { return HWY_DYNAMIC_DISPATCH(count_bits)(lanes); }

RandomLanes::RandomLanes(std::uint64_t seed, std::uint64_t stream) {
  RandomWords seeds(seed, stream);
  for (Lanes& lanes : state_) {
    for (std::uint64_t& word : lanes.words) word = seeds.next();
  }
}

void RandomLanes::fill(std::span<Lanes> out) { HWY_DYNAMIC_DISPATCH(fill_random)(state_, out); }

}  // namespace ruletick::reasoner
#endif
