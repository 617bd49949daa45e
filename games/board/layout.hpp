#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "games/board/reading.hpp"

namespace ruletick::games {

enum class BoardId : std::uint32_t {};
enum class PieceId : std::uint32_t {};

/// Columns run to the right and rows upwards, both from 0.
struct Square {
  BoardId board{};
  int column = 0;
  int row = 0;

  friend auto operator<=>(const Square&, const Square&) = default;
};

struct Board {
  std::string title;
  std::vector<std::string> columns;  ///< Their labels.
  std::vector<std::string> rows;
  std::array<int, 2> block{};  ///< The size of the small boards within it, if it is nested.
  std::set<Square> gaps;       ///< What the game has no square for.
  bool is_staggered = false;  ///< Its rows differ in length, and are centred, as a hexagon's or a star's are.
  bool has_links = false;     ///< Its squares are points, which pieces join.
};

/// What a fluent says is on its square.
struct Piece {
  gdl::SymbolId name{};       ///< The fluent's.
  std::vector<Term> content;  ///< Its other arguments.
  bool is_blank = false;
  bool is_fixed = false;    ///< It never comes, goes or moves.
  bool is_overlay = false;  ///< It is of another kind than the fluents that make the board.
};

struct Placement {
  Square square;
  PieceId piece{};
  std::optional<Square> link;  ///< The square to which it leads.
};

/// The boards that a game's fluents show. They are found from the fluents' shape in a sample of states.
class Layout {
 public:
  /// Each state is sorted, and the first is the start.
  Layout(const Game& game, const std::vector<State>& sample);

  [[nodiscard]] const IdVector<BoardId, Board>& boards() const { return boards_; }
  [[nodiscard]] const IdVector<PieceId, Piece>& pieces() const { return pieces_; }
  /// Nothing for a fluent that is on no board.
  [[nodiscard]] std::optional<Placement> place(Term fluent) const;
  /// Whether a sample with this state in it would add nothing.
  [[nodiscard]] bool covers(const State& state) const;
  /// The ways to point at a move: the squares that it names, in order, or each square of the one column that
  /// it names.
  [[nodiscard]] std::vector<std::vector<Square>> squares_of(Term move) const;

 private:
  /// A kind of fluent that is on a board.
  struct Layer {
    FluentKind kind;  ///< Without its states.
    Reading reading;
    BoardId board{};  ///< The first of its sheets.
    bool is_overlay = false;
    bool is_transposed = false;
    std::map<std::vector<Term>, PieceId> pieces;

    [[nodiscard]] std::optional<Square> square(const Coordinates& coordinates,
                                               std::span<const Term> arguments) const;
  };

  void add_boards(Layer& layer, const FluentKind& kind);
  void find_gaps(const Layer& layer, const FluentKind& kind);
  void add_pieces(Layer& layer, const FluentKind& kind);
  [[nodiscard]] std::optional<std::vector<Term>> blank_of(const Layer& layer, const FluentKind& kind) const;

  const Game* game_;
  Coordinates coordinates_;
  std::vector<Layer> layers_;
  IdVector<BoardId, Board> boards_;
  IdVector<PieceId, Piece> pieces_;
};

}  // namespace ruletick::games
