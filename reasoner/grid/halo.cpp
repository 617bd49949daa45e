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

void join(const std::array<const Lanes*, 9>& sources, std::size_t vectors, int core, Lanes* out) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  const std::array<const Lanes*, 9> tiles = sources;
  const std::size_t core_words = core / word_count;
  const std::size_t margin = (word_count - core_words) / 2;
  for (std::size_t v = 0; v < vectors; ++v) {
    for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
      const auto load = [&](std::size_t tile) { return hn::Load(tag, &tiles[tile][v].words[at]); };
      hn::Store(hn::Or(hn::Or(hn::ShiftRightSame(load(3), core), load(4)), hn::ShiftLeftSame(load(5), core)),
                tag, &out[v].words[at]);
    }
    const auto word = [&](std::size_t left, std::size_t at) {
      return (tiles[left][v].words[at] >> core) | tiles[left + 1][v].words[at] |
             (tiles[left + 2][v].words[at] << core);
    };
    for (std::size_t i = 0; i < margin; ++i) {
      out[v].words[i] = word(0, core_words + i);
      out[v].words[margin + core_words + i] = word(6, margin + i);
    }
  }
}

void keep(const Lanes* result, const Lanes* mask, std::size_t vectors, const Lanes* before, Lanes* out,
          std::pair<Lanes, Lanes>& summary) {
  const hn::CappedTag<std::uint64_t, word_count> tag;
  for (std::size_t at = 0; at < word_count; at += hn::Lanes(tag)) {
    auto changed = hn::Zero(tag);
    auto held = hn::Zero(tag);
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto kept =
          hn::And(hn::Load(tag, &result[v].words[at]), hn::Load(tag, &mask[v % word_count].words[at]));
      changed = hn::Or(changed, hn::Xor(kept, hn::Load(tag, &before[v].words[at])));
      held = hn::Or(held, kept);
      hn::Store(kept, tag, &out[v].words[at]);
    }
    hn::Store(changed, tag, &summary.first.words[at]);
    hn::Store(held, tag, &summary.second.words[at]);
  }
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(join);
HWY_EXPORT(keep);

void join_tiles(const std::array<const Lanes*, 9>& tiles, std::size_t vectors, std::int64_t core,
                Lanes* out) {
  HWY_DYNAMIC_DISPATCH(join)(tiles, vectors, static_cast<int>(core), out);
}

std::pair<Lanes, Lanes> keep_core(const Lanes* result, const std::array<Lanes, word_count>& mask,
                                  std::size_t vectors, const Lanes* before, Lanes* out) {
  std::pair<Lanes, Lanes> summary;
  HWY_DYNAMIC_DISPATCH(keep)(result, mask.data(), vectors, before, out, summary);
  return summary;
}

}  // namespace ruletick::reasoner
#endif
