#pragma once

#include <optional>
#include <string>
#include <vector>

#include "games/match/loading.hpp"

namespace ruletick::games {

/// A kind of fluent that reads as a grid: two arguments name a square, and the others say what is on it.
class Board {
 public:
  /// The board that these states show best, if any. It goes by their shape, never by names.
  static std::optional<Board> find(const Game& game, const std::vector<State>& states);

  [[nodiscard]] bool shows(Term fluent) const;
  /// Columns are the first coordinate and rows the second, rising upwards. Each line starts with `indent`.
  [[nodiscard]] std::string draw(const State& state, const std::string& indent) const;

 private:
  Board(const Game& game, const std::vector<State>& states, Term sample, std::size_t axis);

  [[nodiscard]] std::vector<Term> content(Term fluent) const;
  [[nodiscard]] std::string label(Term fluent) const;

  const gdl::TermPool* terms_;
  Term sample_;
  std::size_t axis_;  ///< The position of the first coordinate.
  std::vector<Term> columns_;
  std::vector<Term> rows_;
  std::optional<std::vector<Term>> blank_;  ///< The content that stands for an empty square.
  double merit_ = 0;                        ///< The squares that are used; 0 if this is no board.
};

}  // namespace ruletick::games
