#include "gdl/layout.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/str_replace.h>

#include "gdl/clause_reader.hpp"

namespace ruletick::gdl {
namespace {

constexpr std::size_t body_indent = 4;
constexpr std::size_t most_literals_on_a_line = 3;
/// Arguments line up after a name only while that leaves them room.
constexpr std::size_t last_aligned_column = 40;

/// Facts with the same key share lines. It is empty for a sentence that stands alone.
std::string table_key(const Expression& sentence) {
  constexpr std::array alone{"<=",    "role", "use",    "parameter", "define", "include",
                             "input", "goal", "output", "legal",     "grid",   "space"};
  const std::string name = first_word(sentence);
  if (std::ranges::count(alone, name) > 0) return {};
  if ((name == "init" || name == "base") && sentence.items.size() == 2) {
    const std::string fluent = first_word(sentence.items.back());
    return fluent.empty() ? "" : name + ' ' + fluent;
  }
  return std::ranges::any_of(sentence.items, &Expression::is_list) ? "" : name;
}

class Typesetter {
 public:
  explicit Typesetter(const Source& source) : text_(source.text()) {}

  std::string run(const std::vector<Expression>& sentences) && {
    std::string last_key;
    for (const Expression& sentence : sentences) {
      const Gap gap = write_comments(sentence.span.begin, 0, true);
      const std::string key = table_key(sentence);
      const bool joins = !key.empty() && key == last_key && !gap.has_comment && !gap.ends_blank;
      if (joins && fits(sentence, column() + 1)) {
        out_ += ' ';
      } else {
        start_line(0, gap.ends_blank);
      }
      last_key = fits(sentence, column()) ? key : "";
      write(sentence, 0);
    }
    write_comments(text_.size(), 0, true);
    start_line(0, false);
    return std::move(out_);
  }

 private:
  struct Gap {
    bool has_comment = false;
    bool ends_blank = false;  ///< A blank line follows its last comment.
  };

  [[nodiscard]] std::size_t column() const { return out_.size() - line_start_; }

  void start_line(std::size_t indent, bool after_blank) {
    if (!out_.empty()) out_ += after_blank ? "\n\n" : "\n";
    line_start_ = out_.size();
    out_.append(indent, ' ');
  }

  /// Writes those between the last word and `end`. What follows one must start a line.
  Gap write_comments(std::size_t end, std::size_t indent, bool keeps_blanks) {
    Gap gap;
    std::size_t breaks = 0;
    for (; at_ < end; ++at_) {
      if (text_[at_] == '\n' || (text_[at_] == '\r' && !text_.substr(at_).starts_with("\r\n"))) ++breaks;
      if (text_[at_] != ';') continue;
      const std::string_view comment = text_.substr(at_, text_.find_first_of("\r\n", at_) - at_);
      if (breaks == 0 && !out_.empty()) {
        out_ += "  ";
      } else {
        start_line(indent, keeps_blanks && breaks > 1);
      }
      out_ += comment.substr(0, comment.find_last_not_of(" \t") + 1);
      at_ += comment.size() - 1;
      breaks = 0;
      gap.has_comment = true;
    }
    gap.ends_blank = breaks > 1;
    return gap;
  }

  static std::size_t flat_width(const Expression& expression) {
    if (!expression.is_list()) return expression.span.text().size();
    std::size_t width = std::max<std::size_t>(expression.items.size(), 1) + 1;
    for (const Expression& item : expression.items) width += flat_width(item);
    return width;
  }

  /// Whether it goes on one line if it starts at that column.
  static bool fits(const Expression& expression, std::size_t start) {
    if (first_word(expression) == "<=" && expression.items.size() > most_literals_on_a_line + 2) return false;
    return expression.span.text().find(';') == std::string_view::npos &&
           start + flat_width(expression) <= layout_width;
  }

  /// `closers` is the number of parentheses that will follow it on its line.
  void write(const Expression& expression, std::size_t closers) {
    if (expression.is_list()) {
      write_list(expression, closers);
    } else {
      out_ += expression.span.text();
    }
    at_ = expression.span.end;
  }

  /// A list that is too long keeps its first argument beside its name, and gives each other one a line. Words
  /// share lines, except in a rule's body.
  void write_list(const Expression& list, std::size_t closers) {
    const bool is_flat = fits(list, column() + closers);
    const bool is_rule = first_word(list) == "<=";
    std::size_t indent = column() + (is_rule ? body_indent : 2);
    // A declaration such as `(input NAME 0 100 (term ...) ...)` has a heading of words, and a body.
    const bool aligns = !is_rule && list.items.size() > 1 && (column() > 0 || list.items[1].is_list());
    if (const std::size_t after_name = aligns ? indent + flat_width(list.items.front()) : 0;
        aligns && after_name <= last_aligned_column)
      indent = after_name;
    out_ += '(';
    at_ = list.span.begin + 1;
    for (std::size_t i = 0; i < list.items.size(); ++i) {
      const Expression& item = list.items[i];
      const std::size_t after = i + 1 == list.items.size() ? closers + 1 : 0;
      const bool follows_comment = write_comments(item.span.begin, indent, false).has_comment;
      const bool shares_line =
          is_flat || i <= 1 ||
          (!is_rule && !item.is_list() && !list.items[i - 1].is_list() && fits(item, column() + 1 + after));
      if (follows_comment || !shares_line) {
        start_line(indent, false);
      } else if (i > 0) {
        out_ += ' ';
      }
      write(item, after);
    }
    if (write_comments(list.span.end - 1, indent, false).has_comment) start_line(indent, false);
    out_ += ')';
  }

  std::string_view text_;
  std::size_t at_ = 0;  ///< All of the text before this has been written.
  std::string out_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::string lay_out(const Source& source) {
  Diagnostics errors;
  const std::vector<Expression> sentences = parse(source, errors);
  if (!errors.empty()) throw InputError(std::move(errors));
  std::string text = Typesetter(source).run(sentences);
  // The first line's ending is taken for the file's.
  const std::string_view rest =
      source.text().substr(std::min(source.text().find_first_of("\r\n"), source.text().size()));
  if (!rest.starts_with('\r')) return text;
  return absl::StrReplaceAll(text, {{"\n", rest.starts_with("\r\n") ? "\r\n" : "\r"}});
}

}  // namespace ruletick::gdl
