#include "reasoner/circuit/circuit.hpp"

#include <algorithm>
#include <optional>

namespace ruletick::reasoner {

Signal Circuit::gate(Kind kind, Signal a, Signal b) {
  const auto [entry, added] =
      gates_.try_emplace(kind == Kind::parity ? std::pair(b, a) : std::pair(a, b), nodes_.next_id());
  if (added)
    nodes_.add(
        {.kind = kind, .a = a, .b = b, .loop = std::max(nodes_[a.node()].loop, nodes_[b.node()].loop)});
  return Signal(entry->second);
}

Signal Circuit::both(Signal a, Signal b) {
  if (b < a) std::swap(a, b);
  if (a == never || a == ~b) return never;
  if (a == always || a == b) return b;
  // One level down: x & (x & y) is x & y, ~x & (x & y) is false, and ~x & ~(x & y) is ~x.
  if (const Node& inner = nodes_[b.node()]; inner.kind == Kind::conjunction) {
    if (inner.a == ~a || inner.b == ~a) return b.is_negated() ? a : never;
    if (!b.is_negated() && (inner.a == a || inner.b == a)) return b;
  }
  return gate(Kind::conjunction, a, b);
}

Signal Circuit::differ(Signal a, Signal b) {
  if (b < a) std::swap(a, b);
  if (a.is_constant()) return b.negated_if(a.is_negated());
  const bool negated = a.is_negated() != b.is_negated();
  if (a.node() == b.node()) return Signal::constant(negated);
  return gate(Kind::parity, Signal(a.node()), Signal(b.node())).negated_if(negated);
}

Signal Circuit::compute(Opcode opcode, Signal a, Signal b) {
  const auto [entry, added] = operations_.try_emplace({opcode, a, b}, nodes_.next_id());
  if (added) nodes_.add({.kind = Kind::arithmetic, .opcode = opcode, .a = a, .b = b});
  return Signal(entry->second);
}

Signal Circuit::select(Signal condition, Signal then, Signal otherwise) {
  if (then == otherwise) return then;
  const Signal taken = both(condition, then);
  return either(taken, both(~condition, otherwise));
}

Signal Circuit::all_of(std::span<const Signal> signals) {
  Signal result = always;
  for (const Signal signal : signals) result = both(result, signal);
  return result;
}

Signal Circuit::any_of(std::span<const Signal> signals) {
  Signal result = never;
  for (const Signal signal : signals) result = either(result, signal);
  return result;
}

Signals Circuit::add_copy(const Circuit& other, std::span<const Signal> roots,
                          const std::function<Signal(NodeId)>& input) {
  const IdVector<NodeId, bool> inside = other.cone(roots);
  IdVector<NodeId, Signal> images(inside.size());
  const auto image = [&](Signal signal) { return images[signal.node()].negated_if(signal.is_negated()); };
  for (const NodeId id : inside.ids()) {
    const Node& node = other.nodes_[id];
    if (!inside[id]) continue;
    if (node.kind == Kind::input) images[id] = input(id);
    if (node.kind == Kind::conjunction) images[id] = both(image(node.a), image(node.b));
    if (node.kind == Kind::parity) images[id] = differ(image(node.a), image(node.b));
    if (node.kind == Kind::arithmetic) images[id] = compute(node.opcode, image(node.a), image(node.b));
  }
  Signals result;
  for (const Signal root : roots) result.push_back(image(root));
  return result;
}

IdVector<NodeId, bool> Circuit::cone(std::span<const Signal> roots) const {
  IdVector<NodeId, bool> inside(nodes_.size());
  for (Signals stack(roots.begin(), roots.end()); !stack.empty();) {
    const NodeId id = stack.back().node();
    stack.pop_back();
    if (inside[id]) continue;
    inside[id] = true;
    stack.insert(stack.end(), {nodes_[id].a, nodes_[id].b});
  }
  return inside;
}

Signals Circuit::substitute(std::span<const Signal> roots,
                            const absl::flat_hash_map<NodeId, Signal>& definitions) {
  IdVector<NodeId, std::optional<Signal>> images(nodes_.size());
  const auto image = [&](Signal signal) {
    return images[signal.node()].value_or(never).negated_if(signal.is_negated());
  };
  std::vector<NodeId> latches;
  const auto rewire = [&](Signal root) {
    for (std::vector<NodeId> stack{root.node()}; !stack.empty();) {
      const NodeId id = stack.back();
      Node node = nodes_[id];
      const auto definition = definitions.find(id);
      if (definition != definitions.end())
        node = {.kind = Kind::conjunction, .a = definition->second, .b = definition->second};
      if (images[id]) {
        stack.pop_back();
      } else if (!node.is_gate()) {
        images[id] = Signal(id);
        if (node.kind == Kind::latch) latches.push_back(id);
      } else if (!images[node.a.node()] || !images[node.b.node()]) {
        stack.insert(stack.end(), {node.b.node(), node.a.node()});
      } else {
        images[id] = node.kind == Kind::parity ? differ(image(node.a), image(node.b))
                                               : both(image(node.a), image(node.b));
      }
    }
    return image(root);
  };
  Signals result;
  for (const Signal root : roots) result.push_back(rewire(root));
  while (!latches.empty()) {
    const NodeId latch = latches.back();
    latches.pop_back();
    define_latch(Signal(latch), rewire(nodes_[latch].a));
  }
  return result;
}

}  // namespace ruletick::reasoner
