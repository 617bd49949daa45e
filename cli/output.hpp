#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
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
  std::string path_;
  std::ofstream file_;
};

/// A file that appears whole or not at all: it is written beside its place, and then renamed. Every method
/// throws InputError with the system's reason.
class WholeFile {
 public:
  /// Refuses to be one of the command's `inputs`.
  WholeFile(std::string path, const std::vector<std::string>& inputs);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  /// With links followed.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  std::ostream& stream() { return file_; }
  void check() const;
  void close();
  /// After `close`.
  void commit();

 private:
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty for a device or a pipe, which is written directly.
  std::ofstream file_;
};

/// Writes a WholeFile in one go.
void save_file(const std::string& path, const std::vector<std::string>& inputs,
               const std::function<void(std::ostream&)>& write);

}  // namespace ruletick::cli
