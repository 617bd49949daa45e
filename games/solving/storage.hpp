#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "reasoner/batch/bit_rows.hpp"

namespace ruletick::games {

using reasoner::BitWord;

/// The memory that this process can expect to get: the machine's, or its control group's if that is less.
std::uint64_t usable_memory();

/// Counts the bytes of a search's large structures. Threads may share one.
class MemoryBudget {
 public:
  struct Exhausted : std::exception {};

  /// Some bytes, which return to the budget with it.
  class Share {
   public:
    Share() = default;
    /// Throws Exhausted.
    Share(MemoryBudget& budget, std::size_t bytes);

   private:
    struct Release {
      std::size_t bytes;
      void operator()(MemoryBudget* budget) const { budget->used_ -= bytes; }
    };
    std::unique_ptr<MemoryBudget, Release> budget_{nullptr, Release{0}};
  };

  explicit MemoryBudget(std::uint64_t limit) : limit_(limit) {}

  [[nodiscard]] std::uint64_t used() const { return used_; }

 private:
  std::uint64_t limit_;
  std::atomic<std::uint64_t> used_ = 0;
};

/// Zeroed memory straight from the system, in huge pages where it has them: random probes of gigabytes would
/// otherwise miss the address cache too.
class Pages {
 public:
  Pages() = default;
  Pages(MemoryBudget& budget, std::size_t bytes);

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(pages_.get());
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void* pages) const;
  };

  MemoryBudget::Share share_;
  std::unique_ptr<void, Unmap> pages_{nullptr, Unmap{0}};
};

/// Packed states in no order, in chunks that threads can take one by one.
class RowList {
 public:
  RowList(std::size_t width, MemoryBudget& budget) : width_(width), budget_(&budget) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  void add(std::span<const BitWord> row);
  /// Leaves the other empty.
  void take(RowList& other);
  /// Calls `visit` on all threads with at most 512 rows at a time, and frees them as it goes.
  void consume(const std::function<void(std::span<const BitWord>)>& visit);

 private:
  struct Chunk {
    MemoryBudget::Share share;
    std::vector<BitWord> rows;
  };

  std::size_t width_;
  MemoryBudget* budget_;
  std::vector<Chunk> chunks_;
  std::uint64_t size_ = 0;
};

/// Calls `run` with a row's number of words, as a constant if it is one, so that loops over it vanish.
template <class Run>
void with_width(std::size_t width, const Run& run) {
  if (width == 1) {
    run(std::integral_constant<std::size_t, 1>());
  } else {
    run(width);
  }
}

/// All bits of the result are good.
inline std::uint64_t hash_words(const BitWord* words, auto count, std::uint64_t hash = 0) {
  for (std::size_t i = 0; i < count; ++i) {
    hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32U;
  }
  hash *= 0xD6E8FEB86659FD93U;
  return hash ^ (hash >> 32U);
}

inline bool equal_words(const BitWord* a, const BitWord* b, auto count) {
  BitWord difference = 0;
  for (std::size_t i = 0; i < count; ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

inline void xor_words(const BitWord* a, const BitWord* b, auto count, BitWord* result) {
  for (std::size_t i = 0; i < count; ++i) result[i] = a[i] ^ b[i];
}

}  // namespace ruletick::games
