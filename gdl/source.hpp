#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ruletick::gdl {

inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20;
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

class Source;

/// The bytes [begin, end) of a source.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const;
};

/// A named text. Spans point into it, so it outlives everything that was read from it.
class Source {
 public:
  Source(std::string name, std::string text);
  /// A translation, with the place in the original that each of its lines stands for.
  Source(std::shared_ptr<const Source> original, std::string text, std::vector<Span> origins);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  /// The line, counted from 1, that holds the byte at `offset`.
  [[nodiscard]] std::size_t line_of(std::size_t offset) const;
  [[nodiscard]] std::size_t line_start(std::size_t line) const { return line_starts_[line - 1]; }
  [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
  /// A line without its ending.
  [[nodiscard]] std::string_view line_text(std::size_t line) const;
  /// Where its author wrote a part of this text.
  [[nodiscard]] Span origin_of(Span part) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
  std::shared_ptr<const Source> original_;
  std::vector<Span> origins_;
};

inline std::string_view Span::text() const { return source->text().substr(begin, end - begin); }

/// Opens a file for reading, or throws an InputError that says why it cannot.
std::ifstream open_input(const std::filesystem::path& path);

/// Reads a whole file. Throws InputError.
std::shared_ptr<const Source> read_source(const std::filesystem::path& path);

}  // namespace ruletick::gdl
