#pragma once

#include <istream>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"

namespace ruletick::sims {

inline constexpr std::size_t max_csv_row_bytes = std::size_t{1} << 20;

/// The rows of RFC 4180, with any delimiter and any line ending, in constant memory. Methods throw
/// InputError.
class CsvReader {
 public:
  CsvReader(std::istream& in, std::string name);

  /// The whole lines among the first bytes, for another reader to try a delimiter on.
  [[nodiscard]] std::string beginning() const;

  /// Returns false at the end. Blank rows are counted and skipped.
  bool next(char delimiter);
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Without quotes, and without blanks at its ends. Empty beyond the last.
  [[nodiscard]] std::string_view cell(std::size_t i) const;
  /// As a spreadsheet numbers it.
  [[nodiscard]] std::size_t row() const { return row_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] gdl::Place place(std::size_t cell) const;

 private:
  struct Cell {
    std::string text;
    std::size_t offset = 0;  ///< In its row.
  };

  void refill();
  /// The row's length with its ending, or nothing if the text ends first.
  std::optional<std::size_t> split(std::string_view text, char delimiter);

  std::istream* in_;
  std::string name_;
  std::string buffer_;
  std::size_t start_ = 0;   ///< Of the present row.
  std::size_t length_ = 0;  ///< Of the present row.
  bool is_drained_ = false;
  std::vector<Cell> cells_;  ///< They keep their memory from row to row.
  std::size_t size_ = 0;
  std::size_t row_ = 0;
  std::size_t line_ = 0;
  std::size_t lines_in_row_ = 1;
};

/// A cell that a spreadsheet takes for this text, and never for a formula.
void append_text_cell(std::string_view text, std::string& out);

}  // namespace ruletick::sims
