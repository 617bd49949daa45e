#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace ruletick::cli {

/// Like `1,347,616`.
std::string grouped(std::uint64_t number);
/// Like `1 error` and `2 errors`.
std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural_ending = "s");
/// Rows of cells in right-aligned columns.
std::string table(const std::vector<std::vector<std::string>>& rows);

/// A file that is written as results come. Every method throws InputError with the system's reason.
class StreamedFile {
 public:
  /// Refuses to be one of the command's `inputs`.
  StreamedFile(std::string path, const std::vector<std::string>& inputs);

  /// The text reaches the file before this returns, so an interrupted run leaves whole lines.
  void write(std::string_view text);

 private:
  void check() const;

  std::string path_;
  std::ofstream file_;
};

}  // namespace ruletick::cli
