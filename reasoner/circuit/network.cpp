#include "reasoner/circuit/network.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

namespace ruletick::reasoner {

class Network::Builder {
 public:
  Builder(const Circuit& circuit, std::span<const Signal> roots, Network& network)
      : nodes_(&circuit.nodes()), network_(&network), users_(nodes_->size()), cells_(nodes_->size()) {
    const IdVector<NodeId, bool> cone = circuit.cone(roots);
    for (const Signal root : roots) ++users_[root.node()];
    for (const NodeId id : cone.ids()) {
      if (!cone[id]) continue;
      ++users_[(*nodes_)[id].a.node()];
      ++users_[(*nodes_)[id].b.node()];
    }
  }

  /// Cells without operands, which only a caller sets.
  CellId add_cells(std::size_t count) {
    const CellId first = network_->missing_.next_id();
    network_->missing_.resize(index(first) + count, 1);
    return first;
  }
  void bind(NodeId id, CellId cell) { cells_[id] = cell; }

  /// Makes the cell hold when the node does.
  void define(CellId cell, NodeId id) {
    if (id == never.node()) return;
    if (!cells_[id] && (*nodes_)[id].is_gate()) {
      cells_[id] = cell;
      undefined_.push_back(id);
    } else {
      copies_.emplace_back(cell, id);
    }
  }

  void finish() {
    for (const auto& [cell, id] : copies_) add_use(Signal(id), cell);
    while (!undefined_.empty()) {
      const NodeId id = undefined_.back();
      undefined_.pop_back();
      add_operands(id);
    }
    std::ranges::stable_sort(network_->latches_, {}, &Latch::loop);
    IdVector<CellId, std::uint32_t>& first_use = network_->first_use_;
    first_use.resize(network_->missing_.size() + 1);
    for (const auto& [cell, use] : uses_) ++first_use[cell];
    std::partial_sum(first_use.begin(), first_use.end(), first_use.begin());
    network_->uses_.resize(uses_.size());
    for (const auto& [cell, use] : uses_) network_->uses_[--first_use[cell]] = use;
  }

 private:
  CellId cell_of(NodeId id) {
    if (const std::optional<CellId> known = cells_[id]) return *known;
    const CellId cell = cells_[id].emplace(add_cells(1));
    if (id != never.node()) undefined_.push_back(id);
    return cell;
  }

  void add_use(Signal operand, CellId user) {
    uses_.emplace_back(cell_of(operand.node()), (2 * index(user)) + (operand.is_negated() ? 1 : 0));
  }

  void add_operands(NodeId id) {
    const Circuit::Node& node = (*nodes_)[id];
    const CellId cell = cell_of(id);
    if (node.kind == Circuit::Kind::latch)
      network_->latches_.push_back({node.loop, cell, cell_of(node.a.node()), node.a.is_negated()});
    if (!node.is_gate()) return;
    std::int32_t missing = 0;
    for (Signals stack{node.a, node.b}; !stack.empty();) {
      const Signal operand = stack.back();
      stack.pop_back();
      const Circuit::Node& inner = (*nodes_)[operand.node()];
      if (inner.is_gate() && !operand.is_negated() && users_[operand.node()] == 1) {
        stack.insert(stack.end(), {inner.a, inner.b});
      } else {
        add_use(operand, cell);
        missing += operand.is_negated() ? 0 : 1;
      }
    }
    network_->missing_[cell] = missing;
  }

  const IdVector<NodeId, Circuit::Node>* nodes_;
  Network* network_;
  IdVector<NodeId, std::uint32_t> users_;
  IdVector<NodeId, std::optional<CellId>> cells_;
  std::vector<NodeId> undefined_;
  std::vector<std::pair<CellId, NodeId>> copies_;
  std::vector<std::pair<CellId, std::uint32_t>> uses_;
};

Network::Network(const Circuit& circuit, std::span<const Signal> inputs, std::span<const Signal> outputs)
    : first_output_word_(bit_words(inputs.size()).size()), negated_outputs_(bit_words(outputs.size())) {
  Builder builder(circuit, outputs, *this);
  builder.add_cells(first_output_word_ * word_bits);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].is_constant()) builder.bind(inputs[i].node(), static_cast<CellId>(i));
  }
  const CellId first_output = builder.add_cells(negated_outputs_.size() * word_bits);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    builder.define(static_cast<CellId>(index(first_output) + i), outputs[i].node());
    if (outputs[i].is_negated()) flip_bit(negated_outputs_, i);
  }
  builder.finish();
}

Propagator::Propagator(const Network& network)
    : network_(&network),
      missing_(network.missing_),
      values_(bit_words(missing_.size())),
      queue_(missing_.size()),
      queued_(queue_.size()) {
  std::iota(queue_.begin(), queue_.end(), 0);
  settle();
}

void Propagator::set(std::size_t input, bool value) {
  missing_[input] = value ? 0 : 1;
  if (queued_ == queue_.size()) queue_.resize(2 * queued_);
  queue_[queued_++] = static_cast<std::uint32_t>(input);
}

void Propagator::set_first(std::size_t count, std::span<const std::uint64_t> values) {
  for (std::size_t word = 0; word < values.size(); ++word) {
    for (std::uint64_t changed = values[word] ^ values_[word]; changed != 0; changed &= changed - 1) {
      const std::size_t input = (word * word_bits) + std::countr_zero(changed);
      if (input < count) set(input, test_bit(values, input));
    }
  }
}

void Propagator::settle() {
  if (queued_ == 0) return;
  // A cycle that has lost its support would hold itself up.
  for (const Network::Latch& latch : network_->latches_) {
    if (test_bit(values_, index(latch.cell))) set(index(latch.cell), false);
  }
  propagate();
  solve_loops();
}

/// Breadth first, so that changes which cancel mostly do so before they spread. Whether a user changes is
/// unpredictable, so it is queued without a branch.
void Propagator::propagate() {
  const std::uint32_t* first_use = network_->first_use_.data();
  const std::uint32_t* uses = network_->uses_.data();
  std::int32_t* missing = missing_.data();
  std::size_t end = std::exchange(queued_, 0);
  for (std::size_t at = 0; at < end; ++at) {
    const std::uint32_t cell = queue_[at];
    const std::uint32_t value = missing[cell] == 0 ? 1 : 0;
    if ((value != 0) == test_bit(values_, cell)) continue;
    flip_bit(values_, cell);
    const std::span<const std::uint32_t> own(uses + first_use[cell], uses + first_use[cell + 1]);
    if (end + own.size() > queue_.size()) queue_.resize(2 * (end + own.size()));
    std::uint32_t* queue = queue_.data();
    for (const std::uint32_t use : own) {
      const auto gained = static_cast<std::int32_t>((use ^ value) & 1U);
      const std::int32_t before = missing[use / 2];
      missing[use / 2] = before + 1 - (2 * gained);
      queue[end] = use / 2;
      end += before == gained ? 1 : 0;
    }
  }
}

void Propagator::solve_loops() {
  const std::vector<Network::Latch>& latches = network_->latches_;
  for (auto first = latches.begin(); first != latches.end();) {
    auto latch = first;
    for (; latch != latches.end() && latch->loop == first->loop; ++latch) {
      if (!test_bit(values_, index(latch->cell)) &&
          test_bit(values_, index(latch->definition)) != latch->negated)
        set(index(latch->cell), true);
    }
    if (queued_ == 0) first = latch;
    propagate();
  }
}

}  // namespace ruletick::reasoner
