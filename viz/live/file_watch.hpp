#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "gdl/diagnostic.hpp"

namespace ruletick::viz {

/// Notices when files are saved. It goes by their names, because many editors save by replacing the file.
class FileWatch {
 public:
  void add(const std::filesystem::path& file);
  /// A file that could not be loaded is watched too.
  void add(const gdl::InputError& error);

  /// Whether a file has changed, and has stayed the same since the call before. So a file is not read while
  /// it is half written.
  bool has_changed();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool is_settling_ = false;
};

}  // namespace ruletick::viz
