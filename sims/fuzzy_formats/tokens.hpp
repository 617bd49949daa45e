#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"

namespace ruletick::sims {

[[noreturn]] void reject_at(gdl::Span span, std::string message, std::string help = {});

/// The lines of a file that hold more than a comment, without the blanks at their ends. A comment starts
/// with one of the `marks`, outside single quotes, and runs to the end of its line.
std::vector<gdl::Span> content_lines(const gdl::Source& source, std::string_view marks);

/// A cursor over the words, numbers, quoted texts and marks of a span. It skips C's comments and Pascal's.
/// Words compare without regard to case. Methods throw InputError.
class Tokens {
 public:
  explicit Tokens(gdl::Span span);

  [[nodiscard]] bool at_end() const { return next_.begin == next_.end; }
  /// Empty at the end.
  [[nodiscard]] gdl::Span next() const { return next_; }
  [[nodiscard]] bool next_is(std::string_view text) const;
  [[nodiscard]] bool next_is_any(std::initializer_list<std::string_view> texts) const;
  [[nodiscard]] bool next_is_word() const;
  [[nodiscard]] bool next_is_digits() const;
  /// From a token to the last one taken.
  [[nodiscard]] gdl::Span since(gdl::Span first) const { return {first.source, first.begin, taken_}; }

  gdl::Span take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  void expect_end() const;
  gdl::Span word(std::string_view what);
  /// Without its quotes, which may be missing.
  std::string quoted();
  /// With its sign. It may be `inf`, `nan` or something like `-pi/4`.
  double number();
  /// As many as there are, perhaps with commas and parentheses between them.
  std::vector<double> numbers();
  [[noreturn]] void reject_next(std::string_view wanted) const;

 private:
  [[nodiscard]] std::size_t skip_blanks(std::size_t at) const;
  double unsigned_number();

  gdl::Span whole_;
  gdl::Span next_;
  std::uint32_t taken_;
};

}  // namespace ruletick::sims
