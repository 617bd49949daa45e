#include "games/solving/position_set.hpp"

#include <oneapi/tbb/task_arena.h>

namespace ruletick::games {
namespace {

constexpr std::size_t least_shards = 64;
constexpr std::size_t most_shards = 512;
constexpr std::size_t shards_per_thread = 8;
constexpr std::size_t run_length = 256;
constexpr std::size_t prefetch_distance = 24;
constexpr std::size_t words_in_a_line = 8;
constexpr double fullest = 0.78;
constexpr double emptiest = 0.55;

/// A shard's slots. Keys of one word start their search at a cache line, which is compared without a branch.
template <class Width>
struct Slots {
  static constexpr bool by_lines = !std::is_integral_v<Width>;

  BitWord* keys;
  std::size_t capacity;
  Width width;

  [[nodiscard]] BitWord* key(std::size_t slot) const { return keys + (slot * width); }
  [[nodiscard]] bool is_empty(std::size_t slot) const {
    return std::all_of(key(slot), key(slot + 1), [](BitWord word) { return word == 0; });
  }

  [[nodiscard]] std::size_t home(std::uint64_t hash) const {
    const std::size_t line = ((hash >> 32U) * (capacity / words_in_a_line)) >> 32U;
    return (line * words_in_a_line) + (by_lines ? 0 : (hash >> 16U) % words_in_a_line);
  }

  void prefetch(std::size_t slot) const {
    __builtin_prefetch(key(slot));
    if (!by_lines) __builtin_prefetch(key(slot) + words_in_a_line);
  }

  /// Moves `slot` from the key's home to where it is, or else to where it belongs.
  bool seek(const BitWord* wanted, std::size_t& slot) const {
    for (;; slot = slot == capacity ? 0 : slot) {
      if constexpr (by_lines) {
        if (seek_in_line(*wanted, slot)) return true;
        if (keys[slot + words_in_a_line - 1] == 0) return !seek_in_line(0, slot);
        slot += words_in_a_line;
      } else {
        if (equal_words(key(slot), wanted, width)) return true;
        if (is_empty(slot)) return false;
        ++slot;
      }
    }
  }

  bool seek_in_line(BitWord wanted, std::size_t& slot) const {
    unsigned matches = 0;
    for (std::size_t i = words_in_a_line; i-- > 0;) matches += matches + (keys[slot + i] == wanted ? 1 : 0);
    if (matches != 0) slot += std::countr_zero(matches);
    return matches != 0;
  }

  /// Whether it is new.
  bool insert(const BitWord* wanted, std::uint64_t hash) const {
    std::size_t slot = home(hash);
    if (seek(wanted, slot)) return false;
    for (std::size_t i = 0; i < width; ++i) key(slot)[i] = wanted[i];
    return true;
  }
};

template <class Width>
Slots<Width> slots_of(const Pages& keys, std::size_t capacity, Width width) {
  return {keys.as<BitWord>(), capacity, width};
}

}  // namespace

PositionSet::PositionSet(std::vector<BitWord> start, MemoryBudget& budget)
    : start_(std::move(start)),
      budget_(&budget),
      shards_(std::clamp(std::bit_ceil(shards_per_thread * tbb::this_task_arena::max_concurrency()),
                         least_shards, most_shards)) {
  for (Shard& shard : shards_) grow(shard, run_length);
}

void PositionSet::grow(Shard& shard, std::size_t size) {
  const std::size_t capacity =
      static_cast<std::size_t>(static_cast<double>(size) / emptiest) / words_in_a_line * words_in_a_line;
  Pages keys(*budget_, capacity * width() * sizeof(BitWord));
  with_width(width(), [&](auto words) {
    const auto before = slots_of(shard.keys, shard.capacity, words);
    const auto after = slots_of(keys, capacity, words);
    for (std::size_t slot = 0; slot < before.capacity; ++slot) {
      if (!before.is_empty(slot)) after.insert(before.key(slot), hash_words(before.key(slot), words));
    }
  });
  shard.keys = std::move(keys);
  shard.capacity = capacity;
}

void PositionSet::add_marks() {
  for (Shard& shard : shards_) shard.marks = Pages(*budget_, shard.capacity * sizeof(Mark));
}

void PositionSet::find(std::span<const BitWord> rows, std::span<Mark*> marks) const {
  struct Probe {
    const Shard* shard;
    std::size_t slot;
  };
  constexpr std::size_t ring = 16;
  std::array<Probe, ring> probes{};
  std::vector<BitWord> keys(ring * width());
  with_width(width(), [&](auto words) {
    for (std::size_t i = 0; i < marks.size() + ring; ++i) {
      auto& [shard, slot] = probes[i % ring];
      BitWord* key = &keys[(i % ring) * words];
      if (i >= ring) {
        const bool found = slots_of(shard->keys, shard->capacity, words).seek(key, slot);
        marks[i - ring] = found ? shard->marks.as<Mark>() + slot : nullptr;
      }
      if (i >= marks.size()) continue;
      xor_words(&rows[i * words], start_.data(), words, key);
      const std::uint64_t hash = hash_words(key, words);
      shard = &shards_[shard_of(hash)];
      const auto slots = slots_of(shard->keys, shard->capacity, words);
      slots.prefetch(slot = slots.home(hash));
      __builtin_prefetch(shard->marks.as<Mark>() + slot);
    }
  });
}

PositionSet::Inserter::Inserter(PositionSet& set)
    : fresh(set.width(), *set.budget_),
      set_(&set),
      keys_(set.shards_.size() * run_length * set.width()),
      hashes_(run_length),
      waiting_(set.shards_.size()),
      row_(set.width()) {}

void PositionSet::Inserter::add(std::span<const BitWord> rows) {
  with_width(set_->width(), [&](auto words) {
    const BitWord* start = set_->start_.data();
    // Two loops, so that no store waits for a hash.
    shards_.resize(rows.size() / words);
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      xor_words(&rows[i * words], start, words, row_.data());
      shards_[i] = set_->shard_of(hash_words(row_.data(), words));
    }
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      const std::size_t shard = shards_[i];
      xor_words(&rows[i * words], start, words, &keys_[((shard * run_length) + waiting_[shard]) * words]);
      if (++waiting_[shard] == run_length) insert_run(shard);
    }
  });
}

void PositionSet::Inserter::flush() {
  for (std::size_t shard = 0; shard < waiting_.size(); ++shard) {
    if (waiting_[shard] != 0) insert_run(shard);
  }
}

void PositionSet::Inserter::insert_run(std::size_t shard) {
  const std::size_t count = std::exchange(waiting_[shard], 0);
  Shard& target = set_->shards_[shard];
  with_width(set_->width(), [&](auto words) {
    BitWord* keys = &keys_[shard * run_length * words];
    std::uint64_t* hashes = hashes_.data();
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_words(keys + (i * words), words);

    std::unique_lock lock(target.mutex);
    if (static_cast<double>(target.size + count) > fullest * static_cast<double>(target.capacity))
      set_->grow(target, target.size + count);
    const auto slots = slots_of(target.keys, target.capacity, words);
    std::size_t added = 0;
    for (std::size_t i = 0; i < count + prefetch_distance; ++i) {
      if (i < count) slots.prefetch(slots.home(hashes[i]));
      if (i < prefetch_distance) continue;
      const BitWord* key = keys + ((i - prefetch_distance) * words);
      if (slots.insert(key, hashes[i - prefetch_distance]))
        xor_words(key, set_->start_.data(), words, keys + (added++ * words));
    }
    target.size += added;
    lock.unlock();

    set_->size_ += added;
    for (std::size_t i = 0; i < added; ++i) fresh.add({keys + (i * words), words});
  });
}

}  // namespace ruletick::games
