#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

/// Remembers what a round made of a tile's contents. A spaceship or a large oscillator shows the same
/// contents again and again: two thirds of the acorn's tiles are repeats.
///
/// The first sight of some contents leaves only their hash, so a soup, which never repeats, pays next to
/// nothing.
class TileMemo {
 public:
  /// In vectors.
  TileMemo(std::size_t key_size, std::size_t result_size)
      : key_size_(key_size),
        result_size_(result_size),
        entries_(std::bit_floor(std::max<std::size_t>(2, most_vectors / (key_size + result_size)))),
        shift_(std::countl_zero(std::uint64_t{entries_.size() - 1})) {}

  /// The result, if it is known. `era` stands for all else that a round depends on.
  [[nodiscard]] const Lanes* find(std::uint64_t hash, std::uint64_t era, const Lanes* key) const {
    const Entry& entry = entries_[hash >> shift_];
    const bool is_known = entry.kept == hash && entry.era == era &&
                          std::memcmp(entry.vectors.data(), key, key_size_ * sizeof(Lanes)) == 0;
    return is_known ? &entry.vectors[key_size_] : nullptr;
  }

  /// Whether the hash was the last one seen in its place, and so is worth keeping.
  bool has_seen(std::uint64_t hash) { return std::exchange(entries_[hash >> shift_].seen, hash) == hash; }

  void add(std::uint64_t hash, std::uint64_t era, const Lanes* key, const Lanes* result) {
    Entry& entry = entries_[hash >> shift_];
    entry.kept = hash;
    entry.era = era;
    entry.vectors.resize(key_size_ + result_size_);
    std::copy_n(result, result_size_, std::copy_n(key, key_size_, entry.vectors.begin()));
  }

 private:
  static constexpr std::size_t most_vectors = (std::size_t{4} << 20) / sizeof(Lanes);

  struct Entry {
    std::uint64_t seen = 0;
    std::uint64_t kept = 0;
    std::uint64_t era = 0;  ///< They count from 1.
    std::vector<Lanes> vectors;
  };

  std::size_t key_size_;
  std::size_t result_size_;
  std::vector<Entry> entries_;
  int shift_;
};

}  // namespace ruletick::reasoner
