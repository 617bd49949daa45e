#pragma once

#include <optional>
#include <string>

#include "games/match/loading.hpp"

namespace ruletick::games {

inline constexpr const char* letters = "a";  ///< Their scale.

/// A term as a position along a side: `3` is ("", 3), `c` is ("a", 3), and `row03` is ("row#", 3).
struct Coordinate {
  std::string scale;
  int number = 0;
};

/// The coordinates of one scale from the first to the last.
struct Side {
  std::string scale;
  int first = 0;
  int last = 0;

  [[nodiscard]] int size() const { return last - first + 1; }
  /// From 0.
  [[nodiscard]] std::optional<int> position(const std::optional<Coordinate>& coordinate) const;
  [[nodiscard]] std::string label(int position) const;
  /// The shortest side that holds both.
  [[nodiscard]] Side with(const Side& other) const;
};

/// Reads a game's terms as coordinates. A word that is none by its spelling is one if the rules put it in a
/// row with others, as `(next_file alpha beta) (next_file beta gamma)` does.
class Coordinates {
 public:
  explicit Coordinates(const Game& game);

  [[nodiscard]] const gdl::TermPool& terms() const { return game_->terms(); }
  [[nodiscard]] std::optional<Coordinate> of(Term term) const;

 private:
  const Game* game_;
  absl::flat_hash_map<Term, Coordinate> in_rows_;
};

}  // namespace ruletick::games
