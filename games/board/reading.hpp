#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "games/board/coordinates.hpp"

namespace ruletick::games {

/// The fluents of one name and arity, in each state of a sample.
struct FluentKind {
  gdl::SymbolId name{};
  std::size_t arity = 0;
  std::vector<State> states;

  [[nodiscard]] bool has(Term fluent) const {
    return !fluent.is_number() && fluent.functor() == name && fluent.arguments().size() == arity;
  }
  [[nodiscard]] bool changes() const;
};

std::vector<FluentKind> kinds_in(const std::vector<State>& sample);

/// One way to take some of a term's arguments for a square.
struct Reading {
  enum class Form : std::uint8_t {
    pair,          ///< `(cell 1 2 x)`
    name,          ///< `(cell b2 x)`
    sheet_before,  ///< `(cell top 1 2 x)`: one of several boards.
    sheet_after,   ///< `(cell 1 2 top x)`
    nested,        ///< `(cell 1 1 2 3 x)`: a square of a small board within a large one.
    link,          ///< `(line 1 1 1 2)`: two squares side by side.
  };

  Form form = Form::pair;
  std::size_t first = 0;  ///< The first argument that it takes.
  std::array<Side, 2> sides;
  std::array<Side, 2> outer;  ///< Of a nested reading.
  std::vector<Term> sheets;

  std::size_t squares = 0;  ///< That the sample uses.
  bool is_full = false;     ///< Each state has a fluent for each of those.
  double shared = 0;        ///< The share of fluents that land on a square which another has.

  struct Position {
    int sheet = 0;
    std::array<int, 2> along{};

    friend auto operator<=>(const Position&, const Position&) = default;
  };

  /// How many arguments it takes.
  [[nodiscard]] std::size_t width() const;
  /// The square that the arguments start with. A link's is its first.
  [[nodiscard]] std::optional<Position> position(const Coordinates& coordinates,
                                                 std::span<const Term> arguments) const;
  /// The arguments that it does not take.
  [[nodiscard]] std::vector<Term> content(Term fluent) const;
};

/// All the readings that fit each fluent of the kind.
std::vector<Reading> readings_of(const Coordinates& coordinates, const FluentKind& kind);

}  // namespace ruletick::games
