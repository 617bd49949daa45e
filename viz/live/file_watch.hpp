#pragma once

#include <filesystem>
#include <functional>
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

  /// Calls `reload` if so, and says whether it did. An InputError becomes the problem.
  bool reload_if_changed(const std::function<void()>& reload, std::string& problem);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool is_settling_ = false;
};

}  // namespace ruletick::viz
