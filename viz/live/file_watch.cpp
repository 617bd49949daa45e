#include "viz/live/file_watch.hpp"

#include <utility>

namespace ruletick::viz {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
  std::error_code is_missing;
  return {last_write_time(file, is_missing), file_size(file, is_missing)};
}

void FileWatch::add(const std::filesystem::path& file) {
  std::error_code is_missing;
  // A pipe cannot be read again.
  if (!exists(file, is_missing) || is_regular_file(file, is_missing))
    stamps_.try_emplace(file, stamp_of(file));
}

void FileWatch::add(const gdl::InputError& error) {
  for (const gdl::Diagnostic& diagnostic : error.diagnostics()) add(diagnostic.place.file);
}

bool FileWatch::has_changed() {
  bool is_changing = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    is_changing |= std::exchange(stamp, now) != now;
  }
  return std::exchange(is_settling_, is_changing) && !is_changing;
}

bool FileWatch::reload_if_changed(const std::function<void()>& reload, std::string& problem) {
  if (!has_changed()) return false;
  try {
    reload();
  } catch (const gdl::InputError& error) {
    problem = error.what();
    add(error);
  }
  return true;
}

}  // namespace ruletick::viz
