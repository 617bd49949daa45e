#include "games/checking/refinement.hpp"

#include <algorithm>
#include <map>

namespace ruletick::games::checking {
namespace {

using Colours = IdVector<NodeId, std::uint64_t>;

// Every round is kept, to trace a difference back. This many colours take 160 MB.
constexpr std::size_t most_colours = 20'000'000;

Colours recolour(const StateGraph& graph, const Colours* old) {
  Colours colours(graph.nodes().size());
  std::vector<std::uint64_t> by_move;
  for (const NodeId id : colours.ids()) {
    const StateGraph::Node& node = graph.nodes()[id];
    std::uint64_t colour = node.appearance.hash();
    std::size_t stride = 1;
    for (const std::size_t choices : node.appearance.choices) {
      if (old == nullptr || node.children.empty()) break;
      by_move.assign(choices, 0);
      for (std::size_t i = 0; i < node.children.size(); ++i)
        by_move[i / stride % choices] += (*old)[node.children[i]];
      for (const std::uint64_t sum : by_move) colour += gdl::scramble(sum);
      colour = gdl::scramble(colour);
      stride *= choices;
    }
    colours[id] = colour;
  }
  return colours;
}

/// The numbers of two joint moves whose results first differ in `round`. Each leads to a colour of which the
/// other game has too few. Nothing if the same results only come of other combinations of the roles' moves.
std::optional<Both<std::size_t>> differing_moves(const Both<std::span<const NodeId>>& children,
                                                 const std::vector<Both<Colours>>& rounds,
                                                 std::size_t round) {
  const auto colour = [&](std::size_t side, std::size_t move, std::size_t when) {
    return rounds[when][side][children[side][move]];
  };
  const auto were_alike = [&](std::size_t a, std::size_t b) {
    return round == 0 || colour(0, a, round - 1) == colour(1, b, round - 1);
  };
  const std::size_t count = children[0].size();
  std::map<std::uint64_t, int> surplus;
  for (std::size_t move = 0; move < count; ++move) {
    ++surplus[colour(0, move, round)];
    --surplus[colour(1, move, round)];
  }
  const auto stands_out = [&](std::size_t a, std::size_t b) {
    return surplus[colour(0, a, round)] > 0 && surplus[colour(1, b, round)] < 0 && were_alike(a, b);
  };
  // Between two versions of one file, moves in the same place are the same move, which is the easiest to
  // follow.
  for (std::size_t move = 0; move < count; ++move) {
    if (stands_out(move, move)) return Both<std::size_t>{move, move};
  }
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count && surplus[colour(0, a, round)] > 0; ++b) {
      if (stands_out(a, b)) return Both<std::size_t>{a, b};
    }
  }
  return std::nullopt;
}

Parting trace_back(const Both<const StateGraph*>& graphs, const std::vector<Both<Colours>>& rounds) {
  Parting parting;
  Both<NodeId> at{};
  for (std::size_t round = rounds.size() - 1; round-- > 0;) {
    const Both<std::span<const NodeId>> children{graphs[0]->nodes()[at[0]].children,
                                                 graphs[1]->nodes()[at[1]].children};
    const std::optional<Both<std::size_t>> moves = differing_moves(children, rounds, round);
    if (!moves) break;
    for (const std::size_t side : {0, 1}) {
      parting[side].push_back(graphs[side]->move_from(at[side], (*moves)[side]));
      at[side] = children[side][(*moves)[side]];
    }
  }
  return parting;
}

}  // namespace

Refinement refine(const Both<const StateGraph*>& graphs, std::size_t most_rounds) {
  most_rounds = std::min(most_rounds, most_colours / (graphs[0]->nodes().size() + graphs[1]->nodes().size()));
  for (const StateGraph* graph : graphs) {
    if (!graph->is_complete()) most_rounds = std::min(most_rounds, graph->depth());
  }
  std::vector<Both<Colours>> rounds{{recolour(*graphs[0], nullptr), recolour(*graphs[1], nullptr)}};
  for (std::size_t classes = 0;;) {
    const Both<Colours>& last = rounds.back();
    const std::size_t depth = rounds.size() - 1;
    if (last[0].front() != last[1].front())
      return {.parting = trace_back(graphs, rounds), .depth = std::max<std::size_t>(depth, 1) - 1};
    if (graphs[0]->is_complete() && graphs[1]->is_complete()) {
      absl::flat_hash_set<std::uint64_t> distinct(last[0].begin(), last[0].end());
      distinct.insert(last[1].begin(), last[1].end());
      if (std::exchange(classes, distinct.size()) == distinct.size())
        return {.depth = depth, .is_final = true};
    }
    if (depth == most_rounds) return {.depth = depth};
    rounds.push_back({recolour(*graphs[0], &last.front()), recolour(*graphs[1], &last.back())});
  }
}

}  // namespace ruletick::games::checking
