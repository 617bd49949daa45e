#include "sims/fuzzy/csv_evaluation.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "sims/fuzzy/csv_reader.hpp"
#include "sims/fuzzy/probes.hpp"
#include "sims/fuzzy/typed_number.hpp"

namespace ruletick::sims {
namespace {

constexpr std::size_t batch_rows = 1024;
constexpr std::size_t most_rows_to_header = 100;
constexpr std::size_t most_row_warnings = 20;
constexpr int csv_digits = 12;  // The rest is rounding.

/// What the beginning of a file shows about it.
struct CsvLayout {
  char delimiter = ',';
  std::size_t header_row = 0;
  std::vector<std::string> header;
  std::vector<std::optional<std::size_t>> inputs;  ///< That each column holds.
  std::set<char> decimal_marks;                    ///< Of the numbers that can be read in only one way.
  std::size_t width = 0;  ///< Without the columns at the end that are empty throughout.

  [[nodiscard]] auto score() const {
    std::set<std::optional<std::size_t>> named(inputs.begin(), inputs.end());
    named.erase(std::nullopt);
    return std::pair(named.size(), header.size());
  }
};

/// A quote that is still open ends the trial. If the whole file does not close it, that is reported later.
bool has_next_row(CsvReader& reader, char delimiter) {
  try {
    return reader.next(delimiter);
  } catch (const gdl::InputError&) {
    return false;
  }
}

void try_delimiter(const Controller& controller, const std::string& beginning, CsvLayout& layout) {
  std::istringstream text(beginning);
  CsvReader reader(text, {});
  for (std::size_t rows = 0; has_next_row(reader, layout.delimiter); ++rows) {
    CsvLayout row{.delimiter = layout.delimiter, .header_row = reader.row()};
    for (std::size_t i = 0; i < reader.size(); ++i) {
      if (rows < most_rows_to_header)
        row.inputs.push_back(controller.find_input(row.header.emplace_back(reader.cell(i))));
      if (!reader.cell(i).empty()) row.width = i + 1;
      if (i >= layout.inputs.size() || !layout.inputs[i]) continue;
      const bool has_point = typed_number(reader.cell(i), '.').has_value();
      if (has_point != typed_number(reader.cell(i), ',').has_value())
        layout.decimal_marks.insert(has_point ? '.' : ',');
    }
    layout.width = std::max(layout.width, std::min(row.width, layout.header.size()));
    if (rows == 0 || row.score().first > layout.score().first) layout = std::move(row);
  }
}

/// The header is the first row that names the most inputs, under any delimiter. A single column is read as
/// with tabs, so that it may have decimal commas.
CsvLayout find_layout(const Controller& controller, const std::string& beginning) {
  CsvLayout best;
  for (const char delimiter : {'\t', ',', ';', '|'}) {
    CsvLayout layout{.delimiter = delimiter};
    try_delimiter(controller, beginning, layout);
    if (layout.score() > best.score()) best = std::move(layout);
  }
  best.header.resize(best.width);
  best.inputs.resize(best.width);
  return best;
}

class CsvEvaluation {
 public:
  CsvEvaluation(Controller& controller, const CsvJob& job, std::istream& in, std::ostream& out)
      : controller_(&controller),
        job_(&job),
        out_(&out),
        reader_(in, job.name),
        layout_(find_layout(controller, reader_.beginning())),
        points_(job.given.size(), batch_rows),
        results_(controller.rules().outputs.size(), batch_rows) {
    if (job.decimal_mark) layout_.decimal_marks = {*job.decimal_mark};
    const char usual = layout_.delimiter == ';' ? ',' : '.';
    mark_ = layout_.decimal_marks.size() == 1 ? *layout_.decimal_marks.begin() : usual;
    for (std::size_t i = 0; i < job.given.size(); ++i)
      std::ranges::fill(points_.numbers[i], job.given[i].value_or(0));
  }

  void run() {
    read_header();
    try {
      while (out_->good() && reader_.next(layout_.delimiter)) {
        read_row();
        if (rows_.size() == batch_rows || copied_.size() > max_csv_row_bytes) write_batch();
      }
    } catch (const gdl::InputError&) {
      write_batch();
      throw;
    }
    write_batch();
    if (empty_cells_ <= most_row_warnings) return;
    job_->warn({.severity = gdl::Severity::warning,
                .place = {.file = job_->name},
                .message = fmt::format("{} more cells are empty, for want of a value",
                                       empty_cells_ - most_row_warnings)});
  }

 private:
  struct PendingRow {
    std::size_t number;
    std::size_t line;
    std::size_t end;  ///< Of its cells in `copied_`.
  };

  [[noreturn]] void reject(std::size_t cell, std::string message, std::string help = {}) const {
    throw gdl::InputError(gdl::Diagnostic{
        .place = reader_.place(cell), .message = std::move(message), .help = std::move(help)});
  }

  void read_header() {
    do {
      if (!reader_.next(layout_.delimiter)) throw gdl::InputError(job_->name, "the file has no header row");
    } while (reader_.row() < layout_.header_row);
    for (std::size_t input = 0; input < job_->given.size(); ++input) {
      const std::string& name = controller_->input(input).name;
      const auto column = std::ranges::find(layout_.inputs, input);
      const auto place = static_cast<std::size_t>(column - layout_.inputs.begin());
      if (column == layout_.inputs.end() && !job_->given[input])
        reject(0, fmt::format("row {}: the header has no column for the input `{}`", reader_.row(), name),
               fmt::format("name a column so, or give all rows one value with {}=VALUE", name));
      if (column != layout_.inputs.end() && job_->given[input])
        reject(place, fmt::format("`{}` has a column, and a value on the command line too", name));
      if (std::ranges::count(layout_.inputs, input) > 1)
        reject(place, fmt::format("`{}` has two columns", name));
    }
    std::string line;
    for (const std::string& name : layout_.header) append_text_cell(name, line += ',');
    for (std::size_t i = 0; i < results_.numbers.size(); ++i)
      append_text_cell(controller_->output(i).name, line += ',');
    *out_ << std::string_view(line).substr(1) << '\n';
  }

  /// `1,234` is read by the file's decimal mark, unless nothing shows that its comma is not that.
  double read_number(std::size_t column, const fuzzy::Variable& input) {
    const std::string_view text = reader_.cell(column);
    const char other = mark_ == '.' ? ',' : '.';
    std::optional<double> value = typed_number(text, mark_);
    const std::optional<double> rival = job_->decimal_mark || text.find(other) == std::string_view::npos
                                            ? std::nullopt
                                            : typed_number(text, other);
    if (value && rival && layout_.decimal_marks.size() != 1) {
      reject(column,
             fmt::format("row {}: `{}` is {:?}, which may be {} or {}", reader_.row(), input.name, text,
                         *rival, *value),
             "say which with `--decimal point` or `--decimal comma`");
    }
    if (!value && rival) layout_.decimal_marks.insert(other);
    if (!value) value = rival;
    if (text.empty()) reject(column, fmt::format("row {}: `{}` is missing", reader_.row(), input.name));
    if (!value)
      reject(column, fmt::format("row {}: `{}` is {:?}, which is not a number", reader_.row(), input.name,
                                 text.substr(0, 80)));
    if (!input.admits(*value))
      reject(column, fmt::format("row {}: {}", reader_.row(), refusal(input, *value)));
    return *value;
  }

  void copy_number(std::string_view text, double value) {
    const auto is_plain = [&](char c) {
      return (c >= '0' && c <= '9') || c == '-' || (c == '.' && mark_ == '.');
    };
    if (std::ranges::all_of(text, is_plain))
      copied_ += text;
    else
      fmt::format_to(std::back_inserter(copied_), "{}", value);
  }

  /// A number in a column that is no input stays a number, so it needs the result's decimal point.
  void copy_other(std::string_view text) {
    const bool is_numeric = text.find_first_not_of("0123456789.,eE+-") == std::string_view::npos;
    if (is_numeric && mark_ == ',' && text.find(',') != std::string_view::npos && typed_number(text, ',') &&
        (layout_.decimal_marks.size() == 1 || !typed_number(text, '.'))) {
      copied_ += absl::StrReplaceAll(std::string(text.substr(text.starts_with('+') ? 1 : 0)),
                                     {{".", ""}, {",", "."}});
    } else if (is_numeric && text.starts_with('-') && text.find(',') == std::string_view::npos &&
               typed_number(text, '.')) {
      copied_ += text;
    } else {
      append_text_cell(text, copied_);
    }
  }

  void read_row() {
    for (std::size_t column = layout_.inputs.size(); column < reader_.size(); ++column) {
      if (reader_.cell(column).empty()) continue;
      reject(column,
             fmt::format("row {} has more cells than the header's {}", reader_.row(), layout_.inputs.size()),
             layout_.delimiter == ','
                 ? "a decimal comma needs quotes around its number, or semicolons between the cells"
                 : "");
    }
    for (std::size_t column = 0; const std::optional<std::size_t> input : layout_.inputs) {
      const std::string_view text = reader_.cell(column);
      if (input) {
        copy_number(text,
                    points_.numbers[*input][rows_.size()] = read_number(column, controller_->input(*input)));
      } else {
        copy_other(text);
      }
      copied_ += ',';
      ++column;
    }
    rows_.push_back({reader_.row(), reader_.line(), copied_.size()});
  }

  void write_batch() {
    std::vector<std::span<const double>> inputs = points_.to_read();
    std::vector<std::span<double>> outputs = results_.to_write();
    for (auto& column : inputs) column = column.first(rows_.size());
    for (auto& column : outputs) column = column.first(rows_.size());
    controller_->evaluate_columns(inputs, outputs);
    text_.clear();
    for (std::size_t row = 0, begin = 0; row < rows_.size(); begin = rows_[row++].end) {
      text_.append(copied_, begin, rows_[row].end - begin);
      for (std::size_t output = 0; output < outputs.size(); ++output) {
        write_result(row, output);
        text_ += output + 1 == outputs.size() ? '\n' : ',';
      }
    }
    *out_ << text_;
    rows_.clear();
    copied_.clear();
  }

  void write_result(std::size_t row, std::size_t output) {
    if (const double value = results_.numbers[output][row]; !std::isnan(value)) {
      std::array<char, 32> digits{};
      text_.append(
          digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, csv_digits).ptr);
    } else if (++empty_cells_ <= most_row_warnings) {
      const Explanation told = controller_->explain(points_.row(row));
      job_->warn({.severity = gdl::Severity::warning,
                  .place = {.file = job_->name, .line = rows_[row].line, .column = 1},
                  .message = fmt::format("row {}: `{}` has no value: {}", rows_[row].number,
                                         controller_->output(output).name,
                                         told.variables[controller_->rules().outputs[output]].why_none)});
    }
  }

  Controller* controller_;
  const CsvJob* job_;
  std::ostream* out_;
  CsvReader reader_;
  CsvLayout layout_;
  char mark_;
  Columns points_;
  Columns results_;
  std::vector<PendingRow> rows_;
  std::string copied_;
  std::string text_;
  std::size_t empty_cells_ = 0;
};

}  // namespace

void evaluate_csv(Controller& controller, const CsvJob& job, std::istream& in, std::ostream& out) {
  CsvEvaluation(controller, job, in, out).run();
}

}  // namespace ruletick::sims
