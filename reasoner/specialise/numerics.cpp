#include "reasoner/specialise/numerics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

namespace ruletick::reasoner {
namespace {

using Op = Opcode::Kind;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The least number whose rounded square root is `limit` or more.
double least_square(double limit) {
  double square = limit * limit;
  while (square > 0 && std::sqrt(square) >= limit) square = std::nextafter(square, 0.0);
  while (std::sqrt(square) < limit) square = std::nextafter(square, infinity);
  return square;
}

bool is_operation(const Circuit::Node& node, Op kind) {
  return node.kind == Circuit::Kind::arithmetic && node.opcode.kind == kind;
}

/// Adds the signal, and all that a conjunction in it implies.
void assume(const Circuit& circuit, Signal signal, std::set<Signal>& facts) {
  const Circuit::Node& node = circuit.nodes()[signal.node()];
  if (!facts.insert(signal).second || signal.is_negated() || node.kind != Circuit::Kind::conjunction) return;
  assume(circuit, node.a, facts);
  assume(circuit, node.b, facts);
}

bool follows(const Circuit& circuit, Signal signal, const std::set<Signal>& facts, int depth) {
  const Circuit::Node& node = circuit.nodes()[signal.node()];
  if (facts.contains(signal)) return true;
  if (depth == 0 || node.kind != Circuit::Kind::conjunction) return false;
  if (signal.is_negated())
    return follows(circuit, ~node.a, facts, depth - 1) || follows(circuit, ~node.b, facts, depth - 1);
  return follows(circuit, node.a, facts, depth - 1) && follows(circuit, node.b, facts, depth - 1);
}

}  // namespace

Signal Numerics::add_input(Variation variation_of_it) {
  const Signal input = Circuit::add_input();
  variation(input);
  variations_[input.node()] = variation_of_it;
  return input;
}

Variation Numerics::variation(Signal signal) {
  while (variations_.size() < nodes().size()) {
    const Node& node = nodes()[variations_.next_id()];
    variations_.add(node.is_computed() ? variations_[node.a.node()] | variations_[node.b.node()] : 0);
  }
  return variations_[signal.node()];
}

Signal Numerics::word(std::uint64_t bits) {
  if (bits == 0 || bits == ~std::uint64_t{0}) return Signal::constant(bits != 0);
  const auto [entry, added] = words_.try_emplace(bits);
  if (added) constants_[(entry->second = add_input(0)).node()] = bits;
  return entry->second;
}

std::optional<double> Numerics::constant_of(Signal signal) const {
  if (signal == never) return 0.0;
  const auto entry = constants_.find(signal.node());
  if (entry == constants_.end() || signal.is_negated()) return std::nullopt;
  return std::bit_cast<double>(entry->second);
}

Signal Numerics::apply(gdl::Function function, Signal a, Signal b) {
  using F = gdl::Function;
  const auto commuted = [&](Op kind) { return compute({kind}, std::max(a, b), std::min(a, b)); };
  switch (function) {
    case F::add:
      return a == never || b == never ? std::max(a, b) : commuted(Op::add);
    case F::subtract:
      return b == never ? a : compute({Op::subtract}, a, b);
    case F::multiply:
      if (constant_of(a) == 1) return b;
      return constant_of(b) == 1 ? a : commuted(Op::multiply);
    case F::divide:
      return compute({Op::divide}, a, b);
    case F::minimum:
    case F::maximum:
      return compute({function == F::minimum ? Op::minimum : Op::maximum}, a, b);
    case F::absolute:
      return absolutes_.try_emplace(both(a, ~number(-0.0)), a).first->first;
    case F::floor:
    case F::root:
      return compute({function == F::floor ? Op::floor : Op::root}, a);
    case F::modulo: {
      const Signal times = compute({Op::floor}, apply(F::divide, a, b));
      const Signal rest = apply(F::subtract, a, apply(F::multiply, b, times));
      return both(rest, ~compute({Op::equal_words}, rest, b));
    }
    case F::nearest_image: {
      const double period = constant_of(b).value_or(1);
      const Signal times = compute({Op::round_to_even}, apply(F::multiply, a, number(1 / period)));
      return wrapped_.try_emplace(apply(F::subtract, a, apply(F::multiply, b, times)), a, period)
          .first->first;
    }
    case F::mix:
      return mix(a, normalised(b));
    case F::step:
      return both(less(a, b), number(1));
    case F::within:
      return either(a, less(b, never));  // All ones are a NaN.
    case F::less:
      return less(a, b);
    case F::less_or_equal:
      return ~less(b, a);
    default:
      return compute({Op::library, static_cast<std::uint8_t>(function)}, a, b);
  }
}

/// A distance is compared by its square, with the bound that gives the very same answers.
Signal Numerics::less(Signal a, Signal b) {
  const auto root_of = [&](Signal signal) {
    const Node& node = nodes()[signal.node()];
    return is_operation(node, Op::root) ? std::optional(node.a) : std::nullopt;
  };
  const double left = constant_of(a).value_or(-1);
  const double right = constant_of(b).value_or(-1);
  if (const std::optional<Signal> square = root_of(a); square && right > 0)
    return compute({Op::less}, *square, number(least_square(right)));
  if (const std::optional<Signal> square = root_of(b); square && left >= 0)
    return ~compute({Op::less}, *square, number(least_square(std::nextafter(left, infinity))));
  return compute({Op::less}, a, b);
}

Signal Numerics::mix(Signal a, Signal b) {
  const auto shifted = [&](Signal z, unsigned by) {
    return compute({Op::shift_right, static_cast<std::uint8_t>(by)}, z);
  };
  Signal z = differ(a, b);
  for (std::size_t i = 0; i < gdl::mix_shifts.size(); ++i) {
    z = differ(z, shifted(z, gdl::mix_shifts.at(i)));
    if (i < gdl::mix_factors.size()) z = compute({Op::multiply_words}, z, word(gdl::mix_factors.at(i)));
  }
  return compute({Op::subtract}, differ(shifted(z, gdl::non_mantissa_bits), number(1)), number(1));
}

Signal Numerics::equal(Signal a, Signal b) {
  if (a == b) return always;
  const Signal x = normalised(a);
  const Signal y = normalised(b);
  return compute({Op::equal_words}, std::max(x, y), std::min(x, y));
}

Signal Numerics::is_not_finite(Signal a) {
  return ~compute({Op::less}, apply(gdl::Function::absolute, a, a), number(infinity));
}

Signal Numerics::choose(Signal condition, Signal then, Signal otherwise) {
  if (condition.is_constant()) return condition == always ? then : otherwise;
  return differ(otherwise, both(condition, differ(then, otherwise)));
}

Signal Numerics::normalised(Signal a) {
  return nodes()[a.node()].is_computed() ? compute({Op::add}, a, never) : a;
}

std::optional<std::pair<Signal, double>> Numerics::before_wrapping(Signal signal) const {
  const auto entry = wrapped_.find(signal);
  return entry == wrapped_.end() ? std::nullopt : std::optional(entry->second);
}

std::optional<Signal> Numerics::before_absolute(Signal signal) const {
  const auto entry = absolutes_.find(signal);
  return entry == absolutes_.end() ? std::nullopt : std::optional(entry->second);
}

bool Numerics::are_exclusive(Signal a, Signal b) const {
  constexpr int depth = 8;
  std::set<Signal> facts;
  assume(*this, a, facts);
  assume(*this, b, facts);
  std::set<Signal> pinned;  // The words that equal some constant.
  return std::ranges::any_of(facts, [&](Signal fact) {
    const Node& node = nodes()[fact.node()];
    if (!fact.is_negated() && is_operation(node, Op::equal_words) &&
        (constant_of(node.a) || constant_of(node.b)))
      return !pinned.insert(constant_of(node.a) ? node.b : node.a).second;
    return follows(*this, ~fact, facts, depth);
  });
}

}  // namespace ruletick::reasoner
