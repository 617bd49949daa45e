#include "sims/fuzzy/csv_reader.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "sims/fuzzy/typed_number.hpp"

namespace ruletick::sims {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

/// Appends what is between the quotes, and returns the place after them, or npos if they are not closed.
std::size_t read_quoted(std::string_view text, std::size_t open, std::string& out) {
  for (std::size_t at = open + 1;; out += '"') {
    const std::size_t close = text.find('"', at);
    if (close == std::string_view::npos) return close;
    out += text.substr(at, close - at);
    if (!text.substr(close + 1).starts_with('"')) return close + 1;
    at = close + 2;
  }
}

}  // namespace

CsvReader::CsvReader(std::istream& in, std::string name) : in_(&in), name_(std::move(name)) {
  refill();
  if (buffer_.find('\0') != std::string::npos)
    throw gdl::InputError(name_, "the file is a workbook, or text in UTF-16; save it as CSV in UTF-8");
  if (buffer_.starts_with(gdl::byte_order_mark)) buffer_.erase(0, gdl::byte_order_mark.size());
}

void CsvReader::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + chunk_bytes);
  in_->read(&buffer_[kept], chunk_bytes);
  buffer_.resize(kept + in_->gcount());
  if (in_->bad()) throw gdl::InputError(name_, "cannot read the file");
  is_drained_ = in_->eof();
  if (is_drained_) buffer_ += "\n\n";  // So the last row ends as the others do.
}

std::string CsvReader::beginning() const { return buffer_.substr(0, buffer_.find_last_of("\r\n") + 1); }

std::optional<std::size_t> CsvReader::split(std::string_view text, char delimiter) {
  size_ = 0;
  lines_in_row_ = 1;
  for (std::size_t at = 0;; ++at) {
    if (size_ == cells_.size()) cells_.emplace_back();
    Cell& cell = cells_[size_++];
    cell.text.clear();
    at = cell.offset = std::min(text.find_first_not_of(' ', at), text.size());
    if (text.substr(at).starts_with('"')) {
      at = std::min(read_quoted(text, at, cell.text), text.size());
      lines_in_row_ += std::ranges::count(cell.text, '\n');
    }
    const std::size_t first = at;
    while (at < text.size() && text[at] != delimiter && text[at] != '\n' && text[at] != '\r') ++at;
    if (at + 1 >= text.size()) return std::nullopt;
    cell.text += text.substr(first, at - first);
    if (text[at] != delimiter) return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
  }
}

bool CsvReader::next(char delimiter) {
  const auto has_text = [](const Cell& cell) { return !without_blanks(cell.text).empty(); };
  do {
    start_ += std::exchange(length_, 0);
    ++row_;
    line_ += lines_in_row_;
    while ((length_ = split(std::string_view(buffer_).substr(start_), delimiter).value_or(0)) == 0) {
      if (is_drained_ && buffer_.size() - start_ <= 1) return false;
      if (is_drained_ || buffer_.size() - start_ > max_csv_row_bytes) {
        throw gdl::InputError(gdl::Diagnostic{
            .place = place(size_ - 1),
            .message =
                is_drained_
                    ? fmt::format("row {}: this quote is never closed", row_)
                    : fmt::format("row {} passes the limit of {} MiB, or a quote in it is never closed", row_,
                                  max_csv_row_bytes >> 20)});
      }
      refill();
    }
  } while (std::ranges::none_of(std::span(cells_).first(size_), has_text));
  return true;
}

std::string_view CsvReader::cell(std::size_t i) const {
  return i < size_ ? without_blanks(cells_[i].text) : std::string_view();
}

gdl::Place CsvReader::place(std::size_t cell) const {
  const gdl::Source text(name_, buffer_.substr(start_, length_ != 0 ? length_ : std::string::npos));
  const auto begin =
      static_cast<std::uint32_t>(cell < size_ ? cells_[cell].offset : text.line_text(1).size());
  gdl::Place result =
      gdl::place_of({&text, begin, static_cast<std::uint32_t>(begin + this->cell(cell).size())});
  result.line += line_ - 1;
  return result;
}

void append_text_cell(std::string_view text, std::string& out) {
  // Some spreadsheets split at a semicolon or a tab too, and what follows that could be a formula.
  const bool is_quoted = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (is_quoted) out += '"';
  if (text.find_first_of("=+-@\t\r\n") == 0) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (is_quoted) out += '"';
}

}  // namespace ruletick::sims
