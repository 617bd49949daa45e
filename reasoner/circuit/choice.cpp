#include "reasoner/circuit/choice.hpp"

#include <algorithm>
#include <bit>

#include "reasoner/circuit/arithmetic.hpp"

namespace ruletick::reasoner {
namespace {

/// The levels of a tree of sums, from the weights up to their total.
using SumTree = std::vector<std::vector<Number>>;

SumTree sum_up(Circuit& circuit, std::vector<Number> weights) {
  SumTree tree{std::move(weights)};
  while (tree.back().size() > 1) {
    const std::vector<Number>& below = tree.back();
    std::vector<Number> level;
    for (std::size_t i = 0; i < below.size(); i += 2) {
      level.push_back(i + 1 < below.size() ? add(circuit, below[i], below[i + 1]) : below[i]);
    }
    tree.push_back(std::move(level));
  }
  return tree;
}

/// Where a rank falls among some weights.
struct Descent {
  Signals hot;   ///< One for each weight.
  Signals code;  ///< The same position, in binary.
  Number rank;   ///< What is left of the rank there.
};

/// Gathers the left sum of the node that each lane is at, so that a level needs one subtraction in all.
Descent descend(Circuit& circuit, const SumTree& tree, Number rank) {
  Descent at{.hot = {always}, .rank = std::move(rank)};
  for (const std::vector<Number>& level : tree | std::views::reverse | std::views::drop(1)) {
    const std::uint64_t most = std::ranges::max(level, {}, &Number::most).most;
    Number left{.bits = Signals(std::bit_width(most), never), .most = most};
    for (std::size_t i = 0; i < at.hot.size(); ++i) {
      for (std::size_t bit = 0; bit < left.bits.size(); ++bit) {
        left.bits[bit] = circuit.either(left.bits[bit], circuit.both(at.hot[i], level[2 * i].bit(bit)));
      }
    }
    const Signal right = split_rank(circuit, at.rank, left);
    at.rank = at.rank.at_most(most - 1);
    at.code.insert(at.code.begin(), right);
    Signals hot;
    for (std::size_t i = 0; i < level.size(); ++i) {
      const bool only_child = i % 2 == 0 && i + 1 == level.size();
      hot.push_back(only_child ? at.hot[i / 2] : circuit.both(at.hot[i / 2], right.negated_if(i % 2 == 0)));
    }
    at.hot = std::move(hot);
  }
  return at;
}

/// Some options side by side. Each is available where both the guard and its own signal hold.
struct Row {
  Signal guard = always;
  Signals options;
};

Row make_row(Circuit& circuit, std::vector<Cube> cubes) {
  Row row{.guard = circuit.all_of(take_common(cubes))};
  for (const Cube& cube : cubes) row.options.push_back(circuit.all_of(cube));
  return row;
}

Choice pick(Circuit& circuit, const std::vector<Row>& rows,
            const std::function<Number(const Number&)>& rank_below) {
  std::vector<Number> counts;
  counts.reserve(rows.size());
  for (const Row& row : rows) counts.push_back(only_if(circuit, row.guard, count(circuit, row.options)));
  const SumTree tree = sum_up(circuit, std::move(counts));
  const Number& total = tree.back().front();
  Choice choice{.any = circuit.any_of(total.bits)};
  const Descent descent = descend(circuit, tree, rank_below(total));

  Signals gathered;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    gathered.resize(std::max(gathered.size(), rows[i].options.size()), never);
    for (std::size_t j = 0; j < rows[i].options.size(); ++j) {
      gathered[j] = circuit.either(gathered[j], circuit.both(descent.hot[i], rows[i].options[j]));
    }
  }
  Choice columns{.options = {{.row = always, .column = always}}};
  if (gathered.size() > 1) {
    const std::size_t length = best_row_length(gathered.size());
    std::vector<Row> inner((gathered.size() + length - 1) / length);
    for (std::size_t j = 0; j < gathered.size(); ++j) inner[j / length].options.push_back(gathered[j]);
    columns = pick(circuit, inner, [&](const Number& /*total*/) { return descent.rank; });
  }

  choice.code = columns.code;
  choice.code.insert(choice.code.end(), descent.code.begin(), descent.code.end());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Choice::Option& column : std::span(columns.options).first(rows[i].options.size())) {
      choice.options.push_back({.row = descent.hot[i],
                                .column = circuit.both(column.row, column.column),
                                .code = (i << columns.code.size()) | column.code});
    }
  }
  return choice;
}

}  // namespace

std::size_t best_row_length(std::size_t options) {
  // A row costs about 17 gates in the tree and a column about 6, and 2^k - 1 signals count without waste.
  std::size_t length = 1;
  while (((2 * length) + 1) * ((2 * length) + 1) <= 3 * options && (2 * length) + 1 < options)
    length = (2 * length) + 1;
  return length;
}

Choice choose_uniformly(Circuit& circuit, const std::vector<Cube>& options,
                        const std::vector<std::size_t>& rows,
                        const std::function<Number(const Number&)>& rank_below) {
  if (options.empty()) return {.any = never};
  std::vector<Row> laid_out;
  auto first = options.begin();
  for (const std::size_t length : rows) {
    const auto last = first + static_cast<std::ptrdiff_t>(length);
    laid_out.push_back(make_row(circuit, {std::exchange(first, last), last}));
  }
  return pick(circuit, laid_out, rank_below);
}

}  // namespace ruletick::reasoner
