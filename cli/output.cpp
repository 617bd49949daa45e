#include "cli/output.hpp"

#include <algorithm>
#include <cerrno>
#include <random>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "cli/trace_path.hpp"
#include "gdl/diagnostic.hpp"

namespace ruletick::cli {
namespace {

namespace fs = std::filesystem;

void refuse_input(const std::string& path, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code one_is_missing;
    if (fs::equivalent(path, input, one_is_missing))
      throw gdl::InputError(path, "the command reads this file, so it will not write over it");
  }
}

void check_written(const std::ostream& file, const std::string& path) {
  if (!file) throw gdl::InputError(path, "cannot write the file: " + std::generic_category().message(errno));
}

}  // namespace

void refuse_rule_file_as_trace(const std::string& path) {
  const std::string extension = absl::AsciiStrToLower(fs::path(path).extension().string());
  std::error_code is_missing;
  if ((extension == ".kif" || extension == ".gdl") && fs::exists(path, is_missing))
    throw gdl::InputError(
        path, "a trace will not replace this rule file; is the file name after `--trace` missing?");
}

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural_ending) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural_ending);
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:>{}}", row[i], widths[i] + 2);
    text += '\n';
  }
  return text;
}

StreamedFile::StreamedFile(std::string path, const std::vector<std::string>& inputs)
    : path_(std::move(path)) {
  refuse_input(path_, inputs);
  refuse_rule_file_as_trace(path_);  // Only traces are streamed.
  file_.open(path_, std::ios::binary);
  check_written(file_, path_);
}

void StreamedFile::write(std::string_view text) { check_written(file_ << text << std::flush, path_); }

WholeFile::WholeFile(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
  refuse_input(path_, inputs);
  std::error_code left_to_open;
  const fs::file_status status = fs::status(path_, left_to_open);
  target_ = fs::weakly_canonical(fs::absolute(path_, left_to_open), left_to_open);
  if (!exists(status) || is_regular_file(status)) {
    // Renaming would replace even a file that is protected from writing.
    if (exists(status)) check_written(std::ofstream(path_, std::ios::app), path_);
    draft_ = target_.parent_path() / fmt::format(".ruletick-{:08x}.part", std::random_device()());
  }
  file_.open(draft_.empty() ? fs::path(path_) : draft_, std::ios::binary);
  check();
  if (is_regular_file(status)) fs::permissions(draft_, status.permissions(), left_to_open);
}

WholeFile::~WholeFile() {
  std::error_code is_gone;
  fs::remove(draft_, is_gone);
}

void WholeFile::check() const { check_written(file_, path_); }

void WholeFile::close() {
  file_.close();
  check();
}

void WholeFile::commit() {
  std::error_code error;
  if (!draft_.empty()) fs::rename(draft_, target_, error);
  if (error) throw gdl::InputError(path_, "cannot write the file: " + error.message());
}

void save_file(const std::string& path, const std::vector<std::string>& inputs,
               const std::function<void(std::ostream&)>& write) {
  WholeFile file(path, inputs);
  write(file.stream());
  file.close();
  file.commit();
}

}  // namespace ruletick::cli
