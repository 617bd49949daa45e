#include "games/checking/state_graph.hpp"

#include <algorithm>

#include "gdl/components.hpp"

namespace ruletick::games::checking {

void StateGraph::explore(std::uint64_t work) {
  const std::uint64_t limit = walker_->spent() + work;
  if (nodes_.empty()) reach({.state = walker_->game().start});
  while (!is_complete() && expand(static_cast<NodeId>(expanded_), limit)) ++expanded_;
}

NodeId StateGraph::reach(Node node) {
  const auto [entry, is_new] = known_.try_emplace(fingerprint(node.state), nodes_.next_id());
  const NodeId id = entry->second;
  if (!is_new) return id;
  node.appearance = walker_->enter(node.state);
  nodes_.add(std::move(node));
  if (observer_.on_arrival) observer_.on_arrival(id);
  return id;
}

bool StateGraph::expand(NodeId id, std::uint64_t limit) {
  if (nodes_[id].appearance.is_over()) return true;
  walker_->enter(nodes_[id].state);
  std::vector<Node> successors;
  for (std::size_t number = 0; number < walker_->joint_move_count(); ++number) {
    if (walker_->spent() > limit) return false;
    JointMove moves = walker_->joint_move(number);
    if (observer_.on_move) observer_.on_move(moves);
    successors.push_back({.state = walker_->next(moves),
                          .depth = nodes_[id].depth + 1,
                          .parent = id,
                          .arrival = std::move(moves)});
  }
  std::vector<NodeId> children;
  for (Node& successor : successors) {
    if (walker_->spent() > limit) return false;
    children.push_back(reach(std::move(successor)));
  }
  nodes_[id].children = std::move(children);
  return true;
}

std::size_t StateGraph::depth() const {
  return (is_complete() ? nodes_.back() : nodes_[static_cast<NodeId>(expanded_)]).depth;
}

Moves StateGraph::moves_to(NodeId node) const {
  Moves moves(nodes_[node].depth);
  for (JointMove& move : moves | std::views::reverse) {
    move = nodes_[node].arrival;
    node = nodes_[node].parent;
  }
  return moves;
}

JointMove StateGraph::move_from(NodeId node, std::size_t number) const {
  walker_->enter(nodes_[node].state);
  return walker_->joint_move(number);
}

std::optional<Moves> StateGraph::find_cycle() const {
  std::vector<gdl::Edge> edges;
  bool leads_back = false;
  for (const NodeId id : nodes_.ids()) {
    for (const NodeId child : nodes_[id].children) {
      edges.emplace_back(index(id), index(child));
      leads_back |= nodes_[child].depth <= nodes_[id].depth;
    }
  }
  if (!leads_back) return std::nullopt;
  const std::vector<std::uint32_t> components = gdl::strong_components(nodes_.size(), edges);
  std::erase_if(edges, [&](gdl::Edge edge) { return components[edge.first] != components[edge.second]; });
  if (edges.empty()) return std::nullopt;

  // The first state on any cycle gets a twin, which the edges into it lead to instead.
  const std::uint32_t first = edges.front().first;
  const auto twin = static_cast<std::uint32_t>(nodes_.size());
  std::ranges::replace(edges | std::views::values, first, twin);
  Moves moves = moves_to(NodeId{first});
  for (const std::size_t step : gdl::shortest_path(nodes_.size() + 1, edges, first, twin)) {
    const auto [from, to] = edges[step];
    const std::vector<NodeId>& children = nodes_[NodeId{from}].children;
    moves.push_back(move_from(
        NodeId{from}, std::ranges::find(children, NodeId{to == twin ? first : to}) - children.begin()));
  }
  return moves;
}

}  // namespace ruletick::games::checking
