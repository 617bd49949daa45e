#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/topology.hpp"

namespace ruletick::sims {

/// What a rule string such as `B3/S23` names. The default is Conway's Life.
struct Automaton {
  /// With more than two states, `life_like` is the Generations family.
  enum class Family : std::uint8_t { life_like, life_history, wireworld };
  /// The hexagonal one is Moore's without the north-east and south-west cells.
  enum class Neighbourhood : std::uint8_t { moore, von_neumann, hexagonal };

  Family family = Family::life_like;
  std::vector<int> birth{3};        ///< Ascending. In WireWorld, the counts of heads that excite a wire.
  std::vector<int> survival{2, 3};  ///< Ascending.
  int states = 2;                   ///< The empty state included.
  Neighbourhood neighbourhood = Neighbourhood::moore;

  friend bool operator==(const Automaton&, const Automaton&) = default;
};

inline constexpr int max_states = 256;
inline constexpr std::int64_t max_grid_side = 2'000'000'000;  ///< As in Golly.

/// Reads a rule string that has no grid suffix. Where it gives nothing, `refusal_of` says why.
std::optional<Automaton> parse_rule(std::string_view text);
/// A message that names a rule which `parse_rule` does not take, and its kind.
std::string refusal_of(std::string_view text);
/// Golly's canonical spelling.
std::string to_string(const Automaton& automaton);

/// Reads a suffix such as `:T72,48`, with or without its colon. Throws std::invalid_argument.
gdl::GridAxes parse_grid(std::string_view suffix);
/// The suffix with its colon, or nothing for the unbounded plane. Throws std::invalid_argument if one axis is
/// bounded and the other wrapped, which no suffix expresses.
std::string grid_suffix(const gdl::GridAxes& grid);

}  // namespace ruletick::sims
