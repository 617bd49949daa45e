#include "reasoner/grid/halo.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/grid/halo.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <int Core>
std::uint64_t join_with(const std::array<const Lanes*, 9> tiles, std::size_t vectors, Lanes* out) {
  constexpr std::size_t core_words = Core / word_count;
  constexpr std::size_t margin = (word_count - core_words) / 2;
  constexpr int turn = 19;
  const hn::CappedTag<std::uint64_t, word_count> tag;
  Lanes sums;
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto load = [&](std::size_t tile) { return hn::Load(tag, &tiles[tile][v].words[at]); };
      const auto rows = hn::Or(hn::Or(hn::ShiftRight<Core>(load(3)), load(4)), hn::ShiftLeft<Core>(load(5)));
      hn::Store(rows, tag, &out[v].words[at]);
      sum = hn::Add(hn::RotateRight<turn>(sum), rows);
    }
    hn::Store(sum, tag, &sums.words[at]);
  }
  const auto fill_row = [&](std::size_t left, std::size_t from, std::size_t to) {
    std::uint64_t sum = 0;
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::uint64_t row = (tiles[left][v].words[from] >> Core) | tiles[left + 1][v].words[from] |
                                (tiles[left + 2][v].words[from] << Core);
      sum = std::rotr(sum, turn) + (out[v].words[to] = row);
    }
    return sum;
  };
  std::uint64_t hash = 1;
  const auto mix = [&](std::uint64_t word) { hash = (std::rotl(hash, 32) ^ word) * 0x9E3779B97F4A7C15U; };
  for (std::size_t i = 0; i < margin; ++i) {
    // Three that are the same are missing.
    mix(tiles[0] == tiles[1] && tiles[1] == tiles[2] ? 0 : fill_row(0, core_words + i, i));
    mix(tiles[6] == tiles[7] && tiles[7] == tiles[8] ? 0 : fill_row(6, margin + i, margin + core_words + i));
  }
  for (std::size_t i = 0; i < core_words; ++i) mix(sums.words[margin + i]);
  mix(0);
  return hash;
}

std::uint64_t join(const std::array<const Lanes*, 9>& tiles, std::size_t vectors, std::int64_t core,
                   Lanes* out) {
  return core == 48 ? join_with<48>(tiles, vectors, out) : join_with<32>(tiles, vectors, out);
}

bool keep(const Lanes* result, const Lanes* mask, std::size_t vectors, std::int64_t core, const Lanes* before,
          Lanes* out, Change& change) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  Lanes differences;
  auto held = hn::Zero(tag);
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    auto changed = hn::Zero(tag);
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto kept =
          hn::And(hn::Load(tag, &result[v].words[at]), hn::Load(tag, &mask[v % word_count].words[at]));
      changed = hn::Or(changed, hn::Xor(kept, hn::Load(tag, &before[v].words[at])));
      held = hn::Or(held, kept);
      hn::Store(kept, tag, &out[v].words[at]);
    }
    hn::Store(changed, tag, &differences.words[at]);
  }
  change = change_of(differences, core);
  return !hn::AllTrue(tag, hn::Eq(held, hn::Zero(tag)));
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(join);
HWY_EXPORT(keep);

std::uint64_t join_tiles(const std::array<const Lanes*, 9>& tiles, std::size_t vectors, std::int64_t core,
                         Lanes* out) {
  return HWY_DYNAMIC_DISPATCH(join)(tiles, vectors, core, out);
}

bool keep_core(const Lanes* result, const std::array<Lanes, word_count>& mask, std::size_t vectors,
               std::int64_t core, const Lanes* before, Lanes* out, Change& change) {
  return HWY_DYNAMIC_DISPATCH(keep)(result, mask.data(), vectors, core, before, out, change);
}

}  // namespace ruletick::reasoner
#endif
