#include "reasoner/circuit/mapping.hpp"

#include <algorithm>
#include <optional>

#include <boost/container/static_vector.hpp>

namespace ruletick::reasoner {
namespace {

constexpr std::size_t cuts_per_node = 5;
constexpr int flow_rounds = 3;

using Cuts = boost::container::static_vector<Cut, cuts_per_node>;

/// The cut's function over the leaves of a cut that has all of its own.
TruthTable widen(const Cut& cut, const Cut& wider) {
  std::array<TruthTable, 3> inputs{};
  for (std::size_t i = 0; i < cut.size; ++i) {
    inputs.at(i) = input_tables.at(std::ranges::find(wider.nodes, cut.nodes.at(i)) - wider.nodes.begin());
  }
  return apply(cut.table, inputs[0], inputs[1], inputs[2]);
}

class Mapper {
 public:
  Mapper(const Circuit& circuit, std::span<const Signal> roots, std::size_t width)
      : nodes_(&circuit.nodes()),
        width_(width),
        roots_(roots.begin(), roots.end()),
        position_(nodes_->size()),
        best_(nodes_->size()),
        flow_(nodes_->size()),
        users_(nodes_->size()) {
    const IdVector<NodeId, bool> cone = circuit.cone(roots);
    for (const NodeId id : nodes_->ids()) {
      const Circuit::Node& node = (*nodes_)[id];
      if (!cone[id]) continue;
      if (node.kind == Circuit::Kind::latch) roots_.push_back(node.a);
      if (node.kind == Circuit::Kind::arithmetic) add_arithmetic(id, node);
      if (!node.is_gate()) continue;
      position_[id] = static_cast<std::uint32_t>(gates_.size());
      gates_.push_back(id);
      users_[node.a.node()] += 1;
      users_[node.b.node()] += 1;
    }
    for (const Signal root : roots_) users_[root.node()] += 1;
    cuts_.resize(gates_.size());
  }

  IdVector<NodeId, Cut> run() && {
    for (const NodeId id : gates_) {
      enumerate(id);
      select(id);
    }
    for (int round = 0; round < flow_rounds; ++round) {
      recount_users();
      for (const NodeId id : gates_) select(id);
    }
    return std::move(best_);
  }

 private:
  /// No gate can absorb it, or be absorbed by it.
  void add_arithmetic(NodeId id, const Circuit::Node& node) {
    Cut& cut = best_[id];
    for (const Signal operand : {node.a, node.b}) {
      if (operand.is_constant()) continue;
      roots_.push_back(operand);
      if (std::ranges::count(cut.leaves(), operand.node()) == 0) cut.nodes.at(cut.size++) = operand.node();
    }
  }

  /// The gates that a cut needs, counting a shared leaf's cone in part.
  [[nodiscard]] double area_flow(const Cut& cut) const {
    double flow = 1;
    for (const NodeId leaf : cut.leaves()) flow += flow_[leaf];
    return flow;
  }

  [[nodiscard]] auto cuts_through(NodeId id) const {
    boost::container::static_vector<Cut, cuts_per_node + 1> result{
        {.nodes = {id}, .size = 1, .table = input_tables[0]}};
    if ((*nodes_)[id].is_gate())
      result.insert(result.end(), cuts_[position_[id]].begin(), cuts_[position_[id]].end());
    return result;
  }

  [[nodiscard]] std::optional<Cut> merge(const Circuit::Node& node, const Cut& a, const Cut& b) const {
    std::array<NodeId, 6> leaves{};
    const std::size_t size =
        std::ranges::set_union(a.leaves(), b.leaves(), leaves.begin()).out - leaves.begin();
    if (size > width_) return std::nullopt;
    Cut cut{.nodes = {leaves[0], leaves[1], leaves[2]}, .size = static_cast<std::uint8_t>(size)};
    const unsigned left = widen(a, cut) ^ (node.a.is_negated() ? 0xFFU : 0U);
    const unsigned right = widen(b, cut) ^ (node.b.is_negated() ? 0xFFU : 0U);
    cut.table = static_cast<TruthTable>(node.kind == Circuit::Kind::parity ? left ^ right : left & right);
    return cut;
  }

  void enumerate(NodeId id) {
    const Circuit::Node& node = (*nodes_)[id];
    const auto right_cuts = cuts_through(node.b.node());
    found_.clear();
    for (const Cut& a : cuts_through(node.a.node())) {
      for (const Cut& b : right_cuts) {
        const std::optional<Cut> cut = merge(node, a, b);
        if (cut && std::ranges::count(found_, cut->nodes, &Cut::nodes) == 0) found_.push_back(*cut);
      }
    }
    // Narrow cuts first, since only they can grow into a later gate's.
    if (found_.size() > cuts_per_node) {
      std::ranges::stable_sort(found_, {},
                               [&](const Cut& cut) { return std::pair(cut.size, area_flow(cut)); });
      found_.resize(cuts_per_node);
    }
    cuts_[position_[id]].assign(found_.begin(), found_.end());
  }

  void select(NodeId id) {
    best_[id] = std::ranges::min(cuts_[position_[id]], {},
                                 [&](const Cut& cut) { return std::pair(area_flow(cut), cut.size); });
    flow_[id] = area_flow(best_[id]) / std::max(1.0, users_[id]);
  }

  /// Moves each estimate of a node's users towards their number in the present mapping.
  void recount_users() {
    IdVector<NodeId, std::uint32_t> actual(nodes_->size());
    for (const Signal root : roots_) ++actual[root.node()];
    for (const NodeId id : gates_ | std::views::reverse) {
      users_[id] = (users_[id] + (2.0 * actual[id])) / 3;
      if (actual[id] == 0) continue;
      for (const NodeId leaf : best_[id].leaves()) ++actual[leaf];
    }
  }

  const IdVector<NodeId, Circuit::Node>* nodes_;
  std::size_t width_;
  Signals roots_;
  std::vector<NodeId> gates_;
  IdVector<NodeId, std::uint32_t> position_;  ///< In `gates_` and `cuts_`.
  std::vector<Cuts> cuts_;
  std::vector<Cut> found_;
  IdVector<NodeId, Cut> best_;
  IdVector<NodeId, double> flow_;  ///< Each user's share.
  IdVector<NodeId, double> users_;
};

}  // namespace

IdVector<NodeId, Cut> map_to_cuts(const Circuit& circuit, std::span<const Signal> roots, std::size_t width) {
  return Mapper(circuit, roots, width).run();
}

}  // namespace ruletick::reasoner
