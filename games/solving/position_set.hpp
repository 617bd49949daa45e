#pragma once

#include <mutex>

#include "games/solving/storage.hpp"

namespace ruletick::games {

/// A set of packed states that threads fill together, and then mark.
///
/// It is split into shards by hash, each a table with linear probing and a lock of its own. A shard grows
/// alone, so growth needs little spare memory. Probes come in runs, whose cache misses overlap.
///
/// A key is a state's difference from the start, and zero is an empty slot. So the start is always found,
/// at the first empty slot on its way.
class PositionSet {
 public:
  using Mark = std::uint32_t;

  /// One thread's way in. It holds states back until a shard has a run of them.
  class Inserter {
   public:
    explicit Inserter(PositionSet& set);

    void add(std::span<const BitWord> rows);
    void flush();

    RowList fresh;  ///< The states that were new to the set.

   private:
    void insert_run(std::size_t shard);

    PositionSet* set_;
    std::vector<BitWord> keys_;  ///< Room for a run of each shard.
    std::vector<std::uint64_t> hashes_;
    std::vector<std::uint32_t> waiting_;
    std::vector<std::uint16_t> shards_;  ///< Of the rows being added.
    std::vector<BitWord> row_;
  };

  PositionSet(std::vector<BitWord> start, MemoryBudget& budget);

  [[nodiscard]] std::span<const BitWord> start() const { return start_; }
  [[nodiscard]] std::size_t width() const { return start_.size(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Gives each state a mark of zero. Nothing may be added afterwards.
  void add_marks();
  /// The mark of each row, or null for a state that is not in the set.
  void find(std::span<const BitWord> rows, std::span<Mark*> marks) const;

 private:
  struct alignas(64) Shard {
    Pages keys;
    Pages marks;
    std::size_t capacity = 0;
    std::size_t size = 0;
    std::mutex mutex;
  };

  [[nodiscard]] std::size_t shard_of(std::uint64_t hash) const { return hash & (shards_.size() - 1); }
  void grow(Shard& shard, std::size_t size);

  std::vector<BitWord> start_;
  MemoryBudget* budget_;
  std::vector<Shard> shards_;
  std::atomic<std::uint64_t> size_ = 1;
};

}  // namespace ruletick::games
