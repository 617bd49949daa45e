#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {

/// Runs a stage `count` times, at least once, and moves both windows on by `stride` words each time.
struct Sweep {
  std::array<void*, 2> windows{};
  std::ptrdiff_t stride = 0;
  std::size_t count = 1;

  void move_by(std::ptrdiff_t words) {
    for (void*& window : windows)
      window = static_cast<std::uint64_t*>(window) + (window == nullptr ? 0 : words);
  }
};

/// A place outside the kernel's memory, at a fixed distance from one of a sweep's windows. It is packed into
/// a Slot with the top bit set, so scheduling and allocation need not tell the two apart.
struct WindowSlot {
  unsigned window = 0;
  bool broadcast = false;  ///< One word for all lanes, instead of eight. It cannot be written.
  std::ptrdiff_t words = 0;

  static constexpr std::ptrdiff_t max_words = std::ptrdiff_t{1} << 27;

  static bool is_one(Slot slot) { return index(slot) >> 31U != 0; }
  static WindowSlot of(Slot slot) {
    const auto bits = static_cast<unsigned>(slot);
    return {(bits >> 30U) & 1U, ((bits >> 29U) & 1U) != 0, (bits % (2 * max_words)) - max_words};
  }
  [[nodiscard]] Slot slot() const {
    return Slot{1U << 31U | window << 30U | (broadcast ? 1U << 29U : 0U) |
                static_cast<unsigned>(words + max_words)};
  }
  [[nodiscard]] std::ptrdiff_t bytes() const { return words * std::ptrdiff_t{sizeof(std::uint64_t)}; }
};

}  // namespace ruletick::reasoner
