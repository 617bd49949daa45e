#include "cli/output.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include <fmt/format.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::cli {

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
  for (const std::string& input : inputs) {
    std::error_code one_is_missing;
    if (std::filesystem::equivalent(path_, input, one_is_missing)) {
      throw gdl::InputError(path_, "the command reads this file, so it will not write over it");
    }
  }
  file_.open(path_, std::ios::binary);
  check();
}

void StreamedFile::write(std::string_view text) {
  file_ << text << std::flush;
  check();
}

void StreamedFile::check() const {
  if (!file_)
    throw gdl::InputError(path_, "cannot write the file: " + std::generic_category().message(errno));
}

}  // namespace ruletick::cli
