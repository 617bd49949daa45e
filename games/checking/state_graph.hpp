#pragma once

#include <functional>

#include "games/checking/walker.hpp"

namespace ruletick::games::checking {

enum class NodeId : std::uint32_t {};

/// The states near the start, found breadth first, so that the way to each is a shortest one. Of a small game
/// they are all.
class StateGraph {
 public:
  struct Node {
    State state;
    Appearance appearance;
    std::size_t depth = 0;
    NodeId parent{};
    JointMove arrival;
    std::vector<NodeId> children;  ///< By the number of the joint move. Empty until all are known.
  };

  struct Observer {
    /// The walker is in this new state.
    std::function<void(NodeId)> on_arrival;
    /// The walker is about to make these moves.
    std::function<void(const JointMove&)> on_move;
  };

  explicit StateGraph(Walker& walker, Observer observer = {})
      : walker_(&walker), observer_(std::move(observer)) {}

  /// Goes on until the graph is complete, or that much more work is done.
  void explore(std::uint64_t work);

  [[nodiscard]] const IdVector<NodeId, Node>& nodes() const { return nodes_; }
  [[nodiscard]] bool is_complete() const { return expanded_ == nodes_.size(); }
  /// It holds every sequence of up to so many moves.
  [[nodiscard]] std::size_t depth() const;
  [[nodiscard]] Moves moves_to(NodeId node) const;
  /// Moves whose last leads to a state that they have passed before.
  [[nodiscard]] std::optional<Moves> find_cycle() const;
  /// Moves the walker.
  [[nodiscard]] JointMove move_from(NodeId node, std::size_t number) const;

 private:
  NodeId reach(Node node);
  bool expand(NodeId id, std::uint64_t limit);

  Walker* walker_;
  Observer observer_;
  IdVector<NodeId, Node> nodes_;
  absl::flat_hash_map<std::uint64_t, NodeId> known_;  ///< By fingerprint.
  std::size_t expanded_ = 0;
};

}  // namespace ruletick::games::checking
