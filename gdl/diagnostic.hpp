#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "gdl/source.hpp"

namespace ruletick::gdl {

/// Where a message points. It owns its text, so it may outlive the source.
struct Place {
  std::string file;
  std::size_t line = 0;    ///< From 1; 0 stands for the whole file.
  std::size_t column = 0;  ///< From 1, in characters.
  std::string quote;       ///< The line, or the part of a long line around the column. May be empty.
  std::string caret;       ///< Goes under the quote.
};

Place place_of(Span span);

enum class Severity : std::uint8_t { error, warning };

struct Note {
  std::string message;
  std::optional<Place> place;
};

struct Diagnostic {
  Severity severity = Severity::error;
  Place place;
  std::string message;  ///< Stands alone, without the notes.
  std::vector<Note> notes;
  std::string help;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic error_at(Span span, std::string message, std::string help = {});
bool has_errors(const Diagnostics& diagnostics);
const char* name_of(Severity severity);

/// The lines for a terminal, the first being `FILE:LINE:COLUMN: error: MESSAGE`.
std::string render(const Diagnostic& diagnostic);

/// A fault in something that the user supplied. `what()` renders its diagnostics.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostics diagnostics);
  explicit InputError(Diagnostic diagnostic) : InputError(Diagnostics{std::move(diagnostic)}) {}
  InputError(std::string file, std::string message)
      : InputError(Diagnostic{.place = {.file = std::move(file)}, .message = std::move(message)}) {}

  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Diagnostics diagnostics_;
};

}  // namespace ruletick::gdl
