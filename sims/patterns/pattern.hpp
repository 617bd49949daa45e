#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/source.hpp"
#include "gdl/topology.hpp"
#include "reasoner/grid/bitmap.hpp"
#include "sims/patterns/rule_string.hpp"

namespace ruletick::sims {

/// The most that the tiles of one pattern may take.
inline constexpr std::uint64_t max_pattern_bytes = std::uint64_t{1} << 30;

/// The rule that a pattern file names. A rule file may override it, so an unknown one is no error yet.
struct RuleHeader {
  std::string text;  ///< As written, without the grid suffix.
  gdl::Place place;
  std::optional<Automaton> automaton;
  std::string refusal;  ///< Why there is no automaton.
};

struct Pattern {
  /// `states[k]` holds the cells in state k+1, up to the highest state in use. There is at least one.
  std::vector<reasoner::Bitmap> states = std::vector<reasoner::Bitmap>(1);
  std::optional<gdl::GridAxes> grid;
  std::optional<RuleHeader> rule;
  std::optional<std::uint64_t> generations;  ///< Only the classroom format has a count.
  gdl::Diagnostics warnings;                 ///< Where the file could be read in another way too.
};

/// Reads any of the formats in docs/patterns.md, told apart by content. Throws gdl::InputError.
Pattern read_pattern(const gdl::Source& source);

/// Whether the text starts as KIF does, which no pattern format does.
bool looks_like_rules(const gdl::Source& source);

}  // namespace ruletick::sims
