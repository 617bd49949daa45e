#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sims/patterns/lines.hpp"
#include "sims/patterns/pattern.hpp"

namespace ruletick::sims {

/// Where files put the cell (0, 0) of a grid: they centre a finite axis on the origin.
reasoner::Cell corner_of(const std::optional<gdl::GridAxes>& grid);

/// A pattern without cells, with the rule and the grid that `rule`, a part of the source, names.
Pattern pattern_with_rule(const Lines& lines, std::optional<std::string_view> rule);

/// Fills a pattern from cells in a file's coordinates, and keeps them within its grid, its rule's states and
/// the limits. Each `where` is the part of the source to blame.
///
/// Runs are only noted at first, so that `finish` can count their tiles before it allocates any.
class Canvas {
 public:
  Canvas(const Lines& lines, Pattern pattern);

  void add_run(reasoner::Cell at, std::int64_t length, int state, std::string_view where);
  /// Draws at once: the caller has put an estimate to `check_tiles`.
  void add_block(const reasoner::Bitmap& block, reasoner::Cell at, int state, std::string_view where);
  void check_tiles(std::uint64_t tiles, std::string_view where) const;
  [[noreturn]] void fail_too_far(std::string_view where) const;

  Pattern finish() &&;

 private:
  /// `count` copies of `word` side by side, from an x that is a multiple of 64.
  struct Stroke {
    reasoner::Cell at;
    std::uint64_t word;
    std::uint32_t count;
    std::uint32_t offset;  ///< In the source.
  };

  void admit(const reasoner::Box& box, int state, std::string_view where);
  [[noreturn]] void fail_outside(std::string_view where) const;
  void note(int state, reasoner::Cell at, std::uint64_t word, std::int64_t count, std::string_view where);
  [[nodiscard]] std::uint64_t count_tiles(std::vector<Stroke>& strokes, std::uint64_t others) const;

  Lines lines_;
  Pattern pattern_;
  reasoner::Cell corner_;
  reasoner::Box room_;                        ///< The cells allowed, in the grid's coordinates.
  std::vector<std::vector<Stroke>> strokes_;  ///< By state, as in the pattern.
  std::uint64_t stroke_count_ = 0;
  std::uint64_t drawn_tiles_ = 0;
};

}  // namespace ruletick::sims
