#pragma once

#include <span>
#include <string_view>

namespace ruletick::gdl::lint {

/// The name that `word` most likely misspells, given that it is wrong. Empty if none comes close.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names);

/// Whether `word` looks like a slip of the finger for `name`, although nothing else says that it is wrong.
/// Authors tell names apart on purpose by a digit, by an ending or by one letter (`?x1` and `?x2`, `?row` and
/// `?rows`, `?xpos` and `?ypos`), so those are not slips.
bool is_slip_for(std::string_view word, std::string_view name);

}  // namespace ruletick::gdl::lint
