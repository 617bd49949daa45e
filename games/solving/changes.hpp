#pragma once

#include "games/solving/storage.hpp"
#include "reasoner/batch/expander.hpp"

namespace ruletick::games {

enum class ChangeId : std::uint32_t {};

/// What the moves of a game of one or two roles have been seen to do. Rules only say how to go forward, and
/// this is how to go back without storing a billion edges.
///
/// A change is a joint move with the fluents that it flipped. Each edge of the game has exactly one, and a
/// game has few: a piece's step is the same change wherever the others stand.
class Changes {
 public:
  Changes(std::size_t width, MemoryBudget& budget);

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t size() const { return records_.size() / stride(); }

  /// `successors` are the brood's rows.
  void learn(const reasoner::Expander::Brood& brood, std::span<const BitWord> successors);
  /// Leaves the other empty.
  void take(Changes& other);

  [[nodiscard]] reasoner::MoveId move(ChangeId change, reasoner::RoleId role) const {
    return static_cast<reasoner::MoveId>(*record(change) >> (move_bits * index(role)));
  }
  [[nodiscard]] std::span<const BitWord> flips(ChangeId change) const { return {record(change) + 1, width_}; }
  /// The fluents that held after it every time, and those that ever did.
  [[nodiscard]] std::span<const BitWord> always(ChangeId change) const {
    return {record(change) + 1 + width_, width_};
  }
  [[nodiscard]] std::span<const BitWord> ever(ChangeId change) const {
    return {record(change) + 1 + (2 * width_), width_};
  }

 private:
  static constexpr std::size_t move_bits = 32;

  /// A record is a key, which is the moves and `flips`, then `always` and `ever`.
  [[nodiscard]] std::size_t stride() const { return 1 + (3 * width_); }
  [[nodiscard]] const BitWord* record(ChangeId change) const { return &records_[index(change) * stride()]; }
  BitWord* record_for(const BitWord* key, auto words);
  BitWord* add(const BitWord* key);

  std::size_t width_;
  MemoryBudget* budget_;
  MemoryBudget::Share share_;
  std::vector<BitWord> records_;
  std::vector<std::uint32_t> slots_;  ///< A table with linear probing, of each record's number plus one.
};

/// Finds the changes that may have led to a state. It is a trie over the fluents that hold or fail after
/// each, which 512 states descend together.
class ChangeIndex {
 public:
  using Visit = std::function<void(ChangeId, const reasoner::Lanes&)>;

  ChangeIndex(const Changes& changes, MemoryBudget& budget);

  /// Calls `visit` with each change and those of the `lanes` that it may have led to, if there are any.
  void match(std::span<const reasoner::Lanes> state, const reasoner::Lanes& lanes, const Visit& visit) const;

 private:
  /// In depth-first order. It is either a test, or a change that passes the tests above it.
  struct Node {
    std::uint32_t subject;  ///< A fluent's number times two, plus one if it must fail; or a change.
    std::uint32_t end;      ///< Of its subtree.
    std::uint16_t depth;
    bool is_change;
  };

  MemoryBudget::Share share_;
  std::vector<Node> nodes_;
};

}  // namespace ruletick::games
