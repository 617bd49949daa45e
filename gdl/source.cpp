#include "gdl/source.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::gdl {

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  for (std::uint32_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
}

Source::Source(std::shared_ptr<const Source> original, std::string text, std::vector<Span> origins)
    : Source(original->name(), std::move(text)) {
  original_ = std::move(original);
  origins_ = std::move(origins);
}

Span Source::origin_of(Span part) const {
  return origins_.empty() ? part : origins_[std::min(line_of(part.begin), origins_.size()) - 1];
}

std::size_t Source::line_of(std::size_t offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
}

std::string_view Source::line_text(std::size_t line) const {
  const std::size_t end = line < line_count() ? line_start(line + 1) : text_.size();
  std::string_view result = text().substr(line_start(line), end - line_start(line));
  while (result.ends_with('\n') || result.ends_with('\r')) result.remove_suffix(1);
  return result;
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, and fails only when it is read.
  if (!file.is_open() || file.bad()) {
    throw InputError(path.string(), "cannot read the file: " + std::generic_category().message(errno));
  }
  return file;
}

std::shared_ptr<const Source> read_source(const std::filesystem::path& path) {
  std::ifstream file = open_input(path);
  std::string text;
  for (std::array<char, 1 << 14> chunk{}; file.read(chunk.data(), chunk.size()) || file.gcount() > 0;) {
    text.append(chunk.data(), file.gcount());
    if (text.size() > max_source_bytes) {
      throw InputError(path.string(),
                       fmt::format("the file is larger than the limit of {} MiB", max_source_bytes >> 20));
    }
  }
  return std::make_shared<const Source>(path.string(), std::move(text));
}

}  // namespace ruletick::gdl
