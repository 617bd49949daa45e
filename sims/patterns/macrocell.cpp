// A macrocell file lists the nodes of a quadtree, children first, and equal subtrees only once. A few lines
// can therefore describe more cells than any memory holds, so each node is measured before any is expanded.

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <map>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "sims/patterns/canvas.hpp"
#include "sims/patterns/formats.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;
using reasoner::Cell;

using NodeId = std::uint32_t;  ///< From 1, in the file's order. 0 is an empty square of any size.
/// North-west, north-east, south-west and south-east.
using Quadrants = std::array<NodeId, 4>;

constexpr std::uint32_t picture_level = 3;
constexpr std::int64_t picture_side = 8;
constexpr std::uint32_t tile_level = std::countr_zero(std::uint64_t{Bitmap::side});
/// A square of this level around the origin holds every cell that is allowed.
constexpr std::uint32_t widest_level = std::bit_width(std::uint64_t{gdl::max_coordinate}) + 1;
constexpr std::uint64_t countless = std::uint64_t{1} << 60;

/// A square of 2^level cells a side.
struct Node {
  std::uint32_t level = 0;
  Quadrants children{};            ///< At level 1, the states of four cells.
  std::uint64_t picture = 0;       ///< In a two-state leaf: a byte for each row.
  std::bitset<max_states> states;  ///< Those in use, apart from 0.
  std::uint64_t tiles = 0;         ///< If it were aligned with them.
};

/// The cells of a node no larger than a tile, by state.
using Block = std::map<int, Bitmap>;

Cell quadrant_corner(Cell corner, std::uint32_t level, std::size_t quadrant) {
  const std::int64_t half = std::int64_t{1} << (level - 1);
  return {corner.x + (quadrant % 2 == 0 ? 0 : half), corner.y + (quadrant < 2 ? 0 : half)};
}

class Tree {
 public:
  explicit Tree(Lines lines) : lines_(lines) {
    for (lines_.skip_comments(); !lines_.done(); lines_.step(), lines_.skip_comments()) {
      root_line_ = lines_.line();
      Node node = root_line_.find_first_of(".*$") == 0 ? read_picture(root_line_) : read_branch(root_line_);
      if (node.level <= tile_level) node.tiles = node.states.count();
      nodes_.push_back(node);
    }
  }

  void draw(Canvas& canvas) {
    if (nodes_.size() == 1) return;
    check_root();
    canvas.check_tiles(nodes_.back().tiles, root_line_);
    while (nodes_.back().level > widest_level) crop_root(canvas);
    // Golly's convention: the south-east quadrant starts at (0, 1).
    const std::int64_t half = std::int64_t{1} << (nodes_.back().level - 1);
    expand(static_cast<NodeId>(nodes_.size() - 1), {-half, 1 - half}, canvas);
  }

 private:
  [[nodiscard]] Node read_picture(std::string_view line) const {
    Node node{.level = picture_level};
    Cell at;
    for (; !line.empty(); line.remove_prefix(1)) {
      if (line.front() == '$') {
        at = {0, at.y + 1};
        continue;
      }
      if (line.front() != '.' && line.front() != '*')
        lines_.fail_stray(line, "a macrocell leaf", "a leaf is made of `.`, `*` and `$`");
      if (at.x >= picture_side || at.y >= picture_side)
        lines_.fail(line.substr(0, 1), "the macrocell leaf is larger than 8 by 8 cells");
      if (line.front() == '*') node.picture |= std::uint64_t{1} << ((at.y * picture_side) + at.x);
      ++at.x;
    }
    node.states[1] = node.picture != 0;
    return node;
  }

  [[nodiscard]] std::uint32_t number(std::string_view word) const {
    const std::optional<std::uint32_t> value = parse_integer<std::uint32_t>(word);
    if (!value) lines_.fail(word, "expected a macrocell node: its level and four more whole numbers");
    return *value;
  }

  [[nodiscard]] Node read_branch(std::string_view line) const {
    Node node{.level = number(take_word(line))};
    if (node.level == 0) lines_.fail(lines_.line(), "a macrocell node has the level 0");
    for (NodeId& child : node.children) {
      const std::string_view word = take_word(line);
      child = number(word);
      if (child == 0) continue;
      if (node.level == 1) {
        if (child >= max_states)
          lines_.fail(word,
                      fmt::format("a cell is in state {}, but the highest is {}", child, max_states - 1));
        node.states.set(child);
        continue;
      }
      if (child >= nodes_.size())
        lines_.fail(word, fmt::format("node {} is not defined before this line", child));
      if (nodes_[child].level != node.level - 1) {
        lines_.fail(word, fmt::format("node {} has the level {}, but a child of this node needs {}", child,
                                      nodes_[child].level, node.level - 1));
      }
      node.states |= nodes_[child].states;
      node.tiles = std::min(node.tiles + nodes_[child].tiles, countless);
    }
    if (!line.empty()) lines_.fail_stray(trimmed(line), "a macrocell node", "a node is five numbers");
    return node;
  }

  void check_root() const {
    if (std::ranges::count_if(nodes_, [&](const Node& node) { return node.level >= nodes_.back().level; }) >
        1)
      lines_.fail(root_line_, "the last macrocell node is not the single largest",
                  "the file may be cut short");
  }

  /// Replaces the root with its middle, which must hold every cell.
  void crop_root(const Canvas& canvas) {
    Node& root = nodes_.back();
    for (std::size_t quadrant = 0; quadrant < root.children.size(); ++quadrant) {
      Quadrants outer = nodes_[root.children[quadrant]].children;
      root.children[quadrant] = std::exchange(outer[3 - quadrant], 0);
      if (std::ranges::any_of(outer, [&](NodeId id) { return nodes_[id].states.any(); }))
        canvas.fail_too_far(root_line_);
    }
    root.level = root.children == Quadrants{} ? widest_level : root.level - 1;
  }

  void expand(NodeId id, Cell corner, Canvas& canvas) {
    const Node& node = nodes_[id];
    if (node.states.none()) return;
    if (node.level > tile_level) {
      for (std::size_t i = 0; i < node.children.size(); ++i)
        expand(node.children[i], quadrant_corner(corner, node.level, i), canvas);
      return;
    }
    const auto [block, is_new] = blocks_.try_emplace(id);
    if (is_new) paint(node, {}, block->second);
    for (const auto& [state, cells] : block->second) canvas.add_block(cells, corner, state, root_line_);
  }

  void paint(const Node& node, Cell corner, Block& block) const {
    for (std::uint64_t rows = node.picture, y = 0; rows != 0; rows >>= picture_side, ++y)
      block[1].add_word({corner.x, corner.y + static_cast<std::int64_t>(y)}, rows & 0xFFU);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (node.children[i] == 0) continue;
      const Cell at = quadrant_corner(corner, node.level, i);
      if (node.level == 1) {
        block[static_cast<int>(node.children[i])].set(at);
      } else {
        paint(nodes_[node.children[i]], at, block);
      }
    }
  }

  Lines lines_;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::string_view root_line_;
  absl::flat_hash_map<NodeId, Block> blocks_;
};

}  // namespace

Pattern read_macrocell(Lines lines) {
  std::optional<std::string_view> rule;
  for (lines.advance(); lines.line().starts_with('#'); lines.advance()) {
    if (lines.line().starts_with("#R")) rule = trimmed(lines.line().substr(2));
    if (after_tag(lines.line(), "#FRAMES"))
      lines.fail(lines.line(), "a macrocell timeline holds several patterns", "save one of its frames");
  }
  Canvas canvas(lines, pattern_with_rule(lines, rule));
  Tree(lines).draw(canvas);
  return std::move(canvas).finish();
}

}  // namespace ruletick::sims
