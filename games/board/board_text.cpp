#include "games/board/board_text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ruletick::games {
namespace {

using Labels = std::map<Square, std::string>;

std::string label_of(const gdl::TermPool& terms, const Piece& piece) {
  if (piece.is_blank) return ".";
  std::string text;
  for (const Term part : piece.content) text.append(text.empty() ? "" : "-").append(terms.text(part));
  return text.empty() ? "#" : text;
}

std::string lines_of(BoardId id, const Board& board, Labels& labels, const std::string& indent) {
  std::size_t width = std::ranges::max(board.columns, {}, &std::string::size).size();
  for (const auto& [square, label] : labels) width = std::max(width, label.size());
  const std::size_t margin = std::ranges::max(board.rows, {}, &std::string::size).size();

  std::string text;
  const auto add_line = [&](const std::string& heading, const auto& cell) {
    text += fmt::format("{}{:>{}} ", indent, heading, margin);
    for (int column = 0; column < std::ssize(board.columns); ++column)
      text += fmt::format(" {:^{}}", cell(column), width);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  for (auto row = static_cast<int>(board.rows.size()); row-- > 0;) {
    add_line(board.rows[row], [&](int column) {
      const Square square{id, column, row};
      return labels.try_emplace(square, board.gaps.contains(square) ? " " : ".").first->second;
    });
  }
  add_line("", [&](int column) { return board.columns[column]; });
  return text;
}

}  // namespace

bool is_in_board_text(const Layout& layout, Term fluent) {
  const std::optional<Placement> placement = layout.place(fluent);
  return placement && !placement->link && !layout.pieces()[placement->piece].is_overlay;
}

std::string board_text(const Game& game, const Layout& layout, const State& state,
                       const std::string& indent) {
  Labels labels;
  for (const Term fluent : state) {
    const std::optional<Placement> placement = layout.place(fluent);
    if (!placement || !is_in_board_text(layout, fluent)) continue;
    std::string& text = labels[placement->square];
    text.append(text.empty() ? "" : "+").append(label_of(game.terms(), layout.pieces()[placement->piece]));
  }
  std::string text;
  for (const BoardId id : layout.boards().ids()) {
    const Board& board = layout.boards()[id];
    if (board.has_links) continue;
    text += layout.boards().size() == 1 ? "\n" : fmt::format("\n{}{}\n", indent, board.title);
    text += lines_of(id, board, labels, indent);
  }
  return text;
}

}  // namespace ruletick::games
