#pragma once

#include <optional>
#include <string_view>

namespace ruletick::sims {

/// Without blanks at its ends, those that do not break included.
std::string_view without_blanks(std::string_view text);

/// A finite number with this decimal mark, a point or a comma. Thousands may be set off by the other of the
/// two, by spaces or by apostrophes.
std::optional<double> typed_number(std::string_view text, char decimal_mark);

}  // namespace ruletick::sims
