#include "games/solving/changes.hpp"

#include <limits>

#include <oneapi/tbb/parallel_sort.h>

namespace ruletick::games {
namespace {

constexpr std::size_t least_slots = 16384;
constexpr std::size_t slots_per_change = 4;
constexpr std::size_t most_tests = 23;
// A change that has a branch of the trie to itself gets only so many more tests.
constexpr std::size_t most_own_tests = 4;

std::uint64_t hash_of_change(const BitWord* key, auto words) {
  return hash_words(key + 1, words, *key * 0xFF51AFD7ED558CCDU);
}

/// A change's path in the trie.
struct TestPath {
  std::array<std::uint32_t, most_tests> tests{};
  std::uint32_t size = 0;
  ChangeId change{};

  [[nodiscard]] std::span<const std::uint32_t> all() const { return {tests.data(), size}; }
  [[nodiscard]] std::size_t shared_with(const TestPath& other) const {
    return std::ranges::mismatch(all(), other.all()).in1 - all().begin();
  }
};

/// What the change flips comes first, since that says most. Then come the other fluents that always hold.
void list_tests(const Changes& changes, ChangeId change, std::vector<std::uint32_t>& tests) {
  const auto add = [&](std::size_t fluent, bool fails) { tests.push_back((2 * fluent) + (fails ? 1 : 0)); };
  tests.clear();
  reasoner::for_each_bit(changes.always(change), [&](std::size_t fluent) {
    if (reasoner::test_bit(changes.flips(change), fluent)) add(fluent, false);
  });
  reasoner::for_each_bit(changes.flips(change), [&](std::size_t fluent) {
    if (!reasoner::test_bit(changes.ever(change), fluent)) add(fluent, true);
  });
  reasoner::for_each_bit(changes.always(change), [&](std::size_t fluent) {
    if (!reasoner::test_bit(changes.flips(change), fluent)) add(fluent, false);
  });
}

std::vector<TestPath> sorted_paths(const Changes& changes) {
  std::vector<TestPath> paths(changes.size());
  std::vector<std::uint32_t> tests;
  for (const ChangeId change : first_ids<ChangeId>(changes.size())) {
    list_tests(changes, change, tests);
    TestPath& path = paths[index(change)];
    path.change = change;
    path.size = std::min(tests.size(), most_tests);
    std::copy_n(tests.begin(), path.size, path.tests.begin());
  }
  tbb::parallel_sort(paths, [](const TestPath& a, const TestPath& b) {
    return std::ranges::lexicographical_compare(a.all(), b.all());
  });
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::size_t shared = std::max(i == 0 ? 0 : paths[i].shared_with(paths[i - 1]),
                                        i + 1 == paths.size() ? 0 : paths[i].shared_with(paths[i + 1]));
    paths[i].size = std::min<std::size_t>(paths[i].size, shared + most_own_tests);
  }
  return paths;
}

}  // namespace

Changes::Changes(std::size_t width, MemoryBudget& budget)
    : width_(width), budget_(&budget), slots_(least_slots) {}

BitWord* Changes::record_for(const BitWord* key, auto words) {
  const std::size_t last = slots_.size() - 1;
  for (std::size_t slot = hash_of_change(key, words) & last; slots_[slot] != 0; slot = (slot + 1) & last) {
    BitWord* found = &records_[(slots_[slot] - 1) * (1 + (3 * words))];
    if (*found == *key && equal_words(found + 1, key + 1, words)) return found;
  }
  return add(key);
}

BitWord* Changes::add(const BitWord* key) {
  std::size_t first_unlisted = size();
  if ((size() + 1) * slots_per_change > slots_.size()) {
    const std::size_t slots = 2 * slots_.size();
    const std::size_t words = slots / slots_per_change * stride();
    share_ = {*budget_, (slots * sizeof(std::uint32_t)) + (words * sizeof(BitWord))};
    records_.reserve(words);
    slots_.assign(slots, 0);
    first_unlisted = 0;
  }
  records_.insert(records_.end(), key, key + 1 + width_);
  records_.insert(records_.end(), width_, ~BitWord{0});
  records_.insert(records_.end(), width_, 0);
  const std::size_t last = slots_.size() - 1;
  for (std::size_t i = first_unlisted; i < size(); ++i) {
    const BitWord* listed = &records_[i * stride()];
    std::size_t slot = hash_of_change(listed, width_) & last;
    while (slots_[slot] != 0) slot = (slot + 1) & last;
    slots_[slot] = i + 1;
  }
  return &records_[records_.size() - stride()];
}

void Changes::learn(const reasoner::Expander::Brood& brood, std::span<const BitWord> successors) {
  std::vector<BitWord> buffer(1 + width_);
  BitWord* key = buffer.data();
  const auto& first_moves = brood.moves->front();
  const auto& last_moves = brood.moves->back();
  with_width(width_, [&](auto words) {
    for (std::size_t parent = 0, lane = 0; parent < brood.starts.size(); ++parent) {
      const std::size_t end = parent + 1 < brood.starts.size() ? brood.starts[parent + 1] : brood.size;
      for (; lane < end; ++lane) {
        const BitWord* successor = &successors[lane * words];
        key[0] = index(first_moves[lane]) | (index(last_moves[lane]) << move_bits);
        xor_words(&brood.parents[parent * words], successor, words, key + 1);
        BitWord* seen = record_for(key, words) + 1 + words;
        for (std::size_t i = 0; i < words; ++i) {
          // Nearly always nothing is new, and a store would hold up the next lookups.
          if ((seen[i] & ~successor[i]) != 0) seen[i] &= successor[i];
          if ((successor[i] & ~seen[words + i]) != 0) seen[words + i] |= successor[i];
        }
      }
    }
  });
}

void Changes::take(Changes& other) {
  if (size() < other.size()) std::swap(*this, other);
  for (const ChangeId change : first_ids<ChangeId>(other.size())) {
    BitWord* seen = record_for(other.record(change), width_) + 1 + width_;
    for (std::size_t i = 0; i < width_; ++i) {
      seen[i] &= other.always(change)[i];
      seen[width_ + i] |= other.ever(change)[i];
    }
  }
  other = Changes(width_, *budget_);
}

ChangeIndex::ChangeIndex(const Changes& changes, MemoryBudget& budget) {
  const MemoryBudget::Share for_paths(budget, changes.size() * sizeof(TestPath));
  const std::vector<TestPath> paths = sorted_paths(changes);
  const auto shared = [&](std::size_t i) { return i == 0 ? 0 : paths[i].shared_with(paths[i - 1]); };
  std::size_t size = paths.size();
  for (std::size_t i = 0; i < paths.size(); ++i) size += paths[i].size - shared(i);
  if (size > std::numeric_limits<std::uint32_t>::max()) throw MemoryBudget::Exhausted();
  share_ = {budget, size * sizeof(Node)};
  nodes_.reserve(size);

  std::array<std::size_t, most_tests> above{};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const TestPath& path = paths[i];
    for (std::size_t depth = shared(i); depth < path.size; ++depth) {
      above[depth] = nodes_.size();
      nodes_.push_back({path.tests[depth], 0, static_cast<std::uint16_t>(depth), false});
    }
    nodes_.push_back(
        {static_cast<std::uint32_t>(path.change), 0, static_cast<std::uint16_t>(path.size), true});
    for (std::size_t depth = 0; depth < path.size; ++depth) nodes_[above[depth]].end = nodes_.size();
  }
}

void ChangeIndex::match(std::span<const reasoner::Lanes> state, const reasoner::Lanes& lanes,
                        const Visit& visit) const {
  std::array<reasoner::Lanes, most_tests + 1> passed;
  passed[0] = lanes;
  for (std::size_t i = 0; i < nodes_.size();) {
    const Node& node = nodes_[i++];
    if (node.is_change) {
      visit(static_cast<ChangeId>(node.subject), passed[node.depth]);
      continue;
    }
    const reasoner::Lanes& plane = state[node.subject / 2];
    passed[node.depth + 1] = passed[node.depth] & (node.subject % 2 == 0 ? plane : ~plane);
    if (!passed[node.depth + 1].any()) i = node.end;
  }
}

}  // namespace ruletick::games
