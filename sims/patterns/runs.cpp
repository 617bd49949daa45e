#include "sims/patterns/runs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include <absl/strings/ascii.h>

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;
using reasoner::Cell;

constexpr int letters = 24;  ///< `A` to `X`.
/// Counts and positions stop growing here: beyond every cell that is allowed, and far short of overflow.
constexpr std::int64_t far_away = gdl::max_coordinate * 4;
constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

bool is_letter(char c) { return c >= 'A' && c <= 'X'; }

class RunReader {
 public:
  RunReader(const Lines& lines, std::string_view body) : lines_(lines), rest_(body) {}

  void draw(Cell origin, Canvas& canvas) {
    for (Cell at = origin; skip_to_item();) {
      const std::string_view start = rest_;
      const std::int64_t count = take_count();
      if (next() == '!') return;
      if (next() == '$') {
        rest_.remove_prefix(1);
        at = {origin.x, std::min(at.y + count, far_away)};
        continue;
      }
      if (const int state = take_state(); state != 0)
        canvas.add_run(at, count, state, start.substr(0, start.size() - rest_.size()));
      at.x = std::min(at.x + count, far_away);
    }
  }

 private:
  [[nodiscard]] char next() const { return rest_.empty() ? '\0' : rest_.front(); }

  bool skip_to_item() {
    while (absl::ascii_isspace(next()) || next() == '#')
      rest_.remove_prefix(next() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    return !rest_.empty();
  }

  /// Text that was wrapped at a fixed column breaks its lines inside an item too.
  void skip_line_break() {
    if (!absl::ascii_isspace(next())) return;
    const std::string_view gap = rest_.substr(0, rest_.find_first_not_of(blanks));
    if (gap.find_first_of("\r\n") != std::string_view::npos) rest_.remove_prefix(gap.size());
  }

  std::int64_t take_count() {
    if (!absl::ascii_isdigit(next())) return 1;
    const std::string_view start = rest_.substr(0, 1);
    std::int64_t count = 0;
    while (absl::ascii_isdigit(next())) {
      count = std::min((count * 10) + (next() - '0'), far_away);
      rest_.remove_prefix(1);
      skip_line_break();
    }
    if (count == 0) lines_.fail(start, "a run has the length 0");
    if (rest_.empty()) lines_.fail(start, "the pattern ends inside a run", "the file may be cut short");
    return count;
  }

  int take_state() {
    const std::string_view start = rest_;
    const char c = next();
    rest_.remove_prefix(1);
    if (c == 'b' || c == '.') return 0;
    if (c == 'o') return 1;
    if (is_letter(c)) return c - 'A' + 1;
    if (c < 'p' || c > 'y') {
      lines_.fail_stray(start, "an RLE pattern",
                        "a run is a count and, right after it, `b`, `o`, `$` or a state from `A` to `X`");
    }
    skip_line_break();
    // Old two-state files mark some live cells with `x` or `y`.
    if (!is_letter(next())) return 1;
    const int state = (letters * (c - 'p' + 1)) + (next() - 'A' + 1);
    rest_.remove_prefix(1);
    return state;
  }

  Lines lines_;
  std::string_view rest_;
};

/// Takes runs in reading order, and joins those that touch.
class RunWriter {
 public:
  RunWriter(std::ostream& out, Cell origin, RunStyle style)
      : out_(&out), style_(style), left_(origin.x), end_(origin) {}

  void add(Cell at, std::int64_t length, int state) {
    if (at != end_ || state != state_) {
      put_cells(length_, state_);
      if (at.y != end_.y) {
        put(at.y - end_.y, '$');
        end_.x = left_;
      }
      put_cells(at.x - end_.x, 0);
      length_ = 0;
      state_ = state;
    }
    length_ += length;
    end_ = {at.x + length, at.y};
  }

  void finish() {
    put_cells(length_, state_);
    put(1, '!');
    flush();
  }

 private:
  void put_cells(std::int64_t count, int state) {
    if (count == 0) return;
    if (!style_.multi_state) {
      put(count, state == 0 ? 'b' : 'o');
    } else if (state == 0) {
      put(count, '.');
    } else {
      const int page = (state - 1) / letters;
      put(count, static_cast<char>('A' + ((state - 1) % letters)),
          page == 0 ? '\0' : static_cast<char>('p' + page - 1));
    }
  }

  void put(std::int64_t count, char symbol, char prefix = '\0') {
    std::array<char, 24> item{};
    char* end = count == 1 ? item.data() : std::to_chars(item.data(), &item[item.size() - 2], count).ptr;
    if (prefix != '\0') *end++ = prefix;
    *end++ = symbol;
    const std::size_t size = end - item.data();
    if (column_ + size > style_.columns) {
      text_ += '\n';
      column_ = 0;
    }
    text_.append(item.data(), size);
    column_ += size;
    if (text_.size() >= chunk_bytes) flush();
  }

  void flush() {
    *out_ << text_;
    text_.clear();
  }

  std::ostream* out_;
  RunStyle style_;
  std::int64_t left_;
  Cell end_;  ///< Just past the run that is yet to be written.
  std::int64_t length_ = 0;
  int state_ = 0;
  std::size_t column_ = 0;
  std::string text_;
};

}  // namespace

void read_runs(const Lines& lines, std::string_view body, Cell origin, Canvas& canvas) {
  RunReader(lines, body).draw(origin, canvas);
}

void write_runs(std::ostream& out, std::span<const Bitmap> states, Cell origin, RunStyle style) {
  Bitmap merged;
  if (states.size() > 1) {
    for (const Bitmap& cells : states) merged.add(cells);
  }
  RunWriter writer(out, origin, style);
  std::vector<std::uint64_t> words(states.size());
  (states.size() == 1 ? states.front() : merged).for_each_word([&](Cell at, std::uint64_t left) {
    for (std::size_t k = 0; k < states.size(); ++k) words[k] = states.size() == 1 ? left : states[k].word(at);
    while (left != 0) {
      const int first = std::countr_zero(left);
      const auto word = std::ranges::find_if(words, [&](std::uint64_t w) { return (w >> first & 1U) != 0; });
      const int length = std::countr_one(*word >> first);
      writer.add({at.x + first, at.y}, length, static_cast<int>(word - words.begin()) + 1);
      left &= ~(~std::uint64_t{0} >> (Bitmap::side - length) << first);
    }
  });
  writer.finish();
}

}  // namespace ruletick::sims
