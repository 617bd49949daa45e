#pragma once

#include <string>

#include "gdl/source.hpp"

namespace ruletick::gdl {

inline constexpr std::size_t layout_width = 100;

/// A KIF text in the canonical layout. Only white space changes, and of the old there remain just the blank
/// lines between sentences, whether each comment has a line to itself, and the kind of line ending. Throws
/// InputError for a syntax error.
std::string lay_out(const Source& source);

}  // namespace ruletick::gdl
