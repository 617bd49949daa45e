#include "reasoner/circuit/resubstitution.hpp"

#include <algorithm>
#include <set>

namespace ruletick::reasoner {
namespace {

constexpr std::size_t most_leaves = 12;
constexpr std::size_t most_gates = 200;
constexpr int rounds_without_gain = 2;
// In words compared and gates visited, so that the result repeats. It takes some ten milliseconds.
constexpr std::size_t most_work = 2'000'000;

constexpr std::size_t table_word_bits = 64;
using Bits = std::vector<std::uint64_t>;

/// The deepest set of nodes, few enough, that cuts the roots off from all below.
std::set<NodeId> find_leaves(const Circuit& circuit, const Signals& roots) {
  std::set<NodeId> frontier;
  for (const Signal root : roots) frontier.insert(root.node());
  frontier.erase(NodeId{});
  std::set<NodeId> best;
  for (std::size_t gates = 0; gates < most_gates; ++gates) {
    if (frontier.size() <= most_leaves) best = frontier;
    const auto descending = frontier | std::views::reverse;
    const auto last =
        std::ranges::find_if(descending, [&](NodeId id) { return circuit.nodes()[id].is_gate(); });
    if (last == descending.end()) break;
    const Circuit::Node& node = circuit.nodes()[*last];
    frontier.erase(NodeId(*last));
    frontier.insert({node.a.node(), node.b.node()});
  }
  return best;
}

class Resubstitution {
 public:
  Resubstitution(Circuit& circuit, Signals roots, std::set<NodeId> leaves,
                 const std::function<bool(NodeId)>& is_free)
      : circuit_(&circuit), roots_(std::move(roots)), leaves_(std::move(leaves)) {
    // The patterns are shuffled, so that a table's first word already tells most signals apart.
    const std::size_t patterns = std::max(std::size_t{1} << leaves_.size(), table_word_bits);
    words_ = patterns / table_word_bits;
    tables_[NodeId{}].resize(words_);
    for (std::size_t bit = 0; const NodeId leaf : leaves_) {
      Bits& table = tables_[leaf] = Bits(words_);
      for (std::size_t at = 0; at < patterns; ++at)
        table[at / table_word_bits] |= (((at * 0x9E3779B1U) >> bit) & 1U) << (at % table_word_bits);
      ++bit;
    }
    for (const NodeId gate : gates_of(roots_)) {
      if (is_free(gate)) free_.insert(gate);
    }
  }

  /// A change that gains nothing may open the way for one that does.
  Signals run() && {
    for (int idle = 0; idle < rounds_without_gain; ++idle) {
      const std::size_t before = cost(roots_);
      std::vector<NodeId> gates = gates_of(roots_);
      for (std::size_t from_top = 1; from_top <= gates.size() && work_ < most_work; ++from_top) {
        const NodeId gate = gates[gates.size() - from_top];
        if (free_.contains(gate)) continue;
        improve(gate, gates);
        gates = gates_of(roots_);
      }
      if (cost(roots_) < before) idle = -1;
    }
    return roots_;
  }

 private:
  struct Divisor {
    Signal signal;
    const std::uint64_t* words;

    std::uint64_t operator[](std::size_t i) const { return signal.is_negated() ? ~words[i] : words[i]; }
    Divisor operator~() const { return {~signal, words}; }
  };
  /// The patterns in which a signal must be 1, and those in which it must be 0.
  struct Wanted {
    Bits ones;
    Bits zeros;
  };

  [[nodiscard]] const Circuit::Node& node(NodeId id) const { return circuit_->nodes()[id]; }

  /// Ascending, so each comes after its inputs.
  std::vector<NodeId> gates_of(const Signals& roots) {
    std::vector<NodeId> gates;
    std::vector<bool> is_seen(circuit_->nodes().size());
    const auto visit = [&](Signal signal) {
      if (signal.is_constant() || is_seen[index(signal.node())]) return;
      is_seen[index(signal.node())] = true;
      if (!leaves_.contains(signal.node())) gates.push_back(signal.node());
    };
    std::ranges::for_each(roots, visit);
    for (std::size_t done = 0; done < gates.size();) {
      const Circuit::Node& gate = node(gates[done++]);
      visit(gate.a);
      visit(gate.b);
    }
    work_ += gates.size();
    std::ranges::sort(gates);
    return gates;
  }

  std::size_t cost(const Signals& roots) {
    return std::ranges::count_if(gates_of(roots), [&](NodeId gate) { return !free_.contains(gate); });
  }

  [[nodiscard]] Bits combine(const Circuit::Node& gate, Divisor a, Divisor b) const {
    Bits result(words_);
    for (std::size_t i = 0; i < words_; ++i)
      result[i] = gate.kind == Circuit::Kind::parity ? a[i] ^ b[i] : a[i] & b[i];
    return result;
  }

  Divisor divisor(Signal signal) {
    const Circuit::Node& gate = node(signal.node());
    if (!tables_.contains(signal.node()))
      tables_.emplace(signal.node(), combine(gate, divisor(gate.a), divisor(gate.b)));
    return {signal, tables_[signal.node()].data()};
  }

  /// `flipped` gets the gate and all that depend on it.
  Wanted wanted_of(NodeId target, const std::vector<NodeId>& gates, std::map<NodeId, Bits>& flipped) {
    const Divisor own = divisor(Signal(target));
    flipped[target] = combine({}, ~own, ~own);
    const auto value = [&](Signal signal) {
      return flipped.contains(signal.node()) ? Divisor{signal, flipped[signal.node()].data()}
                                             : divisor(signal);
    };
    for (const NodeId id : gates) {
      const Circuit::Node& gate = node(id);
      if (flipped.contains(gate.a.node()) || flipped.contains(gate.b.node()))
        flipped.emplace(id, combine(gate, value(gate.a), value(gate.b)));
    }
    Wanted wanted{Bits(words_), Bits(words_)};
    for (const Signal root : roots_) {
      const Divisor now = divisor(root);
      const Divisor then = value(root);
      for (std::size_t i = 0; i < words_; ++i) {
        wanted.ones[i] |= (now[i] ^ then[i]) & own[i];
        wanted.zeros[i] |= (now[i] ^ then[i]) & ~own[i];
      }
    }
    return wanted;
  }

  template <class Word>
  bool is_zero(const Word& word) {
    std::size_t i = 0;
    while (i < words_ && word(i) == 0) ++i;
    work_ += i + 1;
    return i == words_;
  }

  /// Calls `found` with each signal that is as wanted, and takes exactly so many new gates.
  void search(const Wanted& wanted, int gates, const std::function<void(Signal)>& found) {
    if (work_ >= most_work) return;
    for (const bool negated : {false, true}) {
      const Bits& ones = negated ? wanted.zeros : wanted.ones;
      const Bits& zeros = negated ? wanted.ones : wanted.zeros;
      for (const Divisor first : divisors_) {
        if (!is_zero([&](std::size_t i) { return ones[i] & ~first[i]; })) continue;
        const bool is_enough = is_zero([&](std::size_t i) { return zeros[i] & first[i]; });
        if (gates == 0 && is_enough) found(first.signal);
        if (gates == 0 || is_enough || is_zero([&](std::size_t i) { return zeros[i] & ~first[i]; })) continue;
        Wanted rest{ones, zeros};
        for (std::size_t i = 0; i < words_; ++i) rest.zeros[i] &= first[i];
        search(rest, gates - 1,
               [&](Signal second) { found(circuit_->both(first.signal, second).negated_if(negated)); });
      }
      if (gates == 0) return;
    }
    if (gates == 1) search_parities(wanted, found);
  }

  void search_parities(const Wanted& wanted, const std::function<void(Signal)>& found) {
    for (std::size_t first = 2; first < divisors_.size(); first += 2) {
      const Divisor a = divisors_[first];
      for (const Divisor b : std::span(divisors_).subspan(first + 2)) {
        if (is_zero([&](std::size_t i) {
              return (a[i] ^ b[i] ^ wanted.ones[i]) & (wanted.ones[i] | wanted.zeros[i]);
            }))
          found(circuit_->differ(a.signal, b.signal));
      }
    }
  }

  Signals replaced(NodeId target, Signal replacement, const std::map<NodeId, Bits>& above) {
    std::map<NodeId, Signal> images{{target, replacement}};
    const auto image = [&](Signal signal) {
      const auto known = images.find(signal.node());
      return known == images.end() ? signal : known->second.negated_if(signal.is_negated());
    };
    for (const auto& [id, table] : above) {
      const Circuit::Node gate = node(id);
      if (id == target) continue;
      images[id] = gate.kind == Circuit::Kind::parity ? circuit_->differ(image(gate.a), image(gate.b))
                                                      : circuit_->both(image(gate.a), image(gate.b));
    }
    Signals roots;
    std::ranges::transform(roots_, std::back_inserter(roots), image);
    return roots;
  }

  void improve(NodeId target, const std::vector<NodeId>& gates) {
    std::map<NodeId, Bits> above;
    const Wanted wanted = wanted_of(target, gates, above);
    std::set<NodeId> usable = free_;
    usable.insert(NodeId{});
    usable.insert(leaves_.begin(), leaves_.end());
    usable.insert(gates.begin(), gates.end());
    divisors_.clear();
    for (const NodeId id : usable) {
      if (!above.contains(id)) divisors_.insert(divisors_.end(), {divisor(Signal(id)), ~divisor(Signal(id))});
    }

    const std::size_t now = cost(roots_);
    const std::size_t at_stake = now - cost_without(target, gates);
    std::set<Signal> tried;
    std::pair<std::size_t, Signals> best{now + 1, roots_};
    for (int added = 0; added <= 2 && static_cast<std::size_t>(added) <= at_stake && best.first >= now;
         ++added) {
      search(wanted, added, [&](Signal replacement) {
        if (above.contains(replacement.node()) || !tried.insert(replacement).second) return;
        Signals roots = replaced(target, replacement, above);
        if (const std::size_t gates_then = cost(roots); gates_then < best.first)
          best = {gates_then, std::move(roots)};
      });
    }
    roots_ = std::move(best.second);
  }

  /// If the gate took nothing to make.
  [[nodiscard]] std::size_t cost_without(NodeId target, const std::vector<NodeId>& gates) const {
    std::set<NodeId> needed;
    for (const Signal root : roots_) needed.insert(root.node());
    std::size_t total = 0;
    for (const NodeId id : gates | std::views::reverse) {
      if (id == target || !needed.contains(id) || free_.contains(id)) continue;
      needed.insert({node(id).a.node(), node(id).b.node()});
      ++total;
    }
    return total;
  }

  Circuit* circuit_;
  Signals roots_;
  std::set<NodeId> leaves_;
  std::set<NodeId> free_;
  std::size_t words_ = 0;
  std::size_t work_ = 0;
  std::map<NodeId, Bits> tables_;
  std::vector<Divisor> divisors_;  ///< Each signal, then its negation. The constants come first.
};

}  // namespace

Signals resubstitute(Circuit& circuit, Signals roots, const std::function<bool(NodeId)>& is_free) {
  std::set<NodeId> leaves = find_leaves(circuit, roots);
  return leaves.empty() ? roots : Resubstitution(circuit, std::move(roots), std::move(leaves), is_free).run();
}

}  // namespace ruletick::reasoner
