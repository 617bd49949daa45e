#include "gdl/fuzzy/output_sets.hpp"

#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

constexpr std::size_t most_ordered_sets = 24;  // Their crossings grow with the square.

/// The side of a piecewise-linear shape that spans the cell.
Segment side_over(const std::vector<Point>& corners, const OutputSets::Cell& cell) {
  const auto next = std::ranges::upper_bound(corners, cell.left, {}, &Point::x);
  if (next != corners.begin() && next != corners.end()) return {next[-1], *next};
  const double level = next == corners.begin() ? corners.front().y : corners.back().y;
  return {{cell.left, level}, {cell.right, level}};
}

}  // namespace

double Segment::at(double x) const { return std::lerp(from.y, to.y, (x - from.x) / width()); }

OutputSets::OutputSets(const RuleBase& base, const Variable& output)
    : low(output.low), high(output.high), aggregation(output.aggregation) {
  std::map<std::pair<TermId, std::vector<Hedge>>, std::size_t> known_sets;
  std::map<std::pair<std::size_t, TNorm>, std::size_t> known_activations;
  for (std::size_t i = 0; i < output.conclusions.size(); ++i) {
    const Rule& rule = base.rules[output.conclusions[i].first];
    const Proposition& conclusion = rule.conclusions[output.conclusions[i].second];
    const auto [set, is_new] = known_sets.try_emplace({conclusion.term, conclusion.hedges}, sets.size());
    if (is_new) {
      const Shape shape = base.term(conclusion).shape.value_or(Shape());
      const auto is_linear = [](Hedge hedge) { return hedge.kind == Hedge::Kind::complement; };
      sets.push_back({shape, conclusion.hedges,
                      shape.is_piecewise_linear() && std::ranges::all_of(conclusion.hedges, is_linear)});
    }
    if (aggregation != SNorm::maximum) known_activations.clear();
    const auto [activation, is_first] =
        known_activations.try_emplace({set->second, rule.operators.implication}, activations.size());
    if (is_first) activations.push_back({.set = set->second, .implication = rule.operators.implication});
    activations[activation->second].conclusions.push_back(i);
  }
  std::set<double> knots{high};
  for (const Set& set : sets)
    std::ranges::copy(set.shape.knots(low, high), std::inserter(knots, knots.end()));
  cut_at(knots);
  is_ordered = aggregation == SNorm::maximum && sets.size() <= most_ordered_sets;
  if (is_ordered) {
    add_crossings(knots);
    cut_at(knots);
  }
}

void OutputSets::cut_at(const std::set<double>& knots) {
  cells.clear();
  for (double left = low; const double right : knots) cells.push_back({std::exchange(left, right), right});
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const Shape& shape = sets[set].shape;
    const std::vector<Point> corners = shape.is_piecewise_linear() ? shape.corners() : std::vector<Point>();
    for (Cell& cell : cells) {
      Part& part = cell.parts.emplace_back(Part{corners.empty() ? Segment() : side_over(corners, cell)});
      // A curve may have a step at a knot.
      part.first = inside(set, part, corners.empty() ? std::nextafter(cell.left, cell.right) : cell.left);
      part.last = inside(set, part, corners.empty() ? std::nextafter(cell.right, cell.left) : cell.right);
      part.middle = inside(set, part, (cell.left + cell.right) / 2);
      if (!sets[set].is_straight && (part.first > 0 || part.last > 0))
        part.moments =
            quadrature([&](double x) { return at(set, cell, x); }, cell.left, cell.right, middle(), 0);
    }
  }
}

void OutputSets::add_crossings(std::set<double>& knots) const {
  const auto add_pair = [&](const Cell& cell, std::size_t a, std::size_t b) {
    const auto [low_a, high_a] = std::minmax(cell.parts[a].first, cell.parts[a].last);
    const auto [low_b, high_b] = std::minmax(cell.parts[b].first, cell.parts[b].last);
    if (high_a <= low_b || high_b <= low_a) return;
    const auto lead = [&](double x) { return at(a, cell, x) - at(b, cell, x); };
    for (const double x :
         crossings(lead, cell.left, cell.right, sets[a].is_straight && sets[b].is_straight)) {
      if (x > low) knots.insert(x);
    }
  };
  for (const Cell& cell : cells) {
    for (std::size_t a = 0; a < sets.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) add_pair(cell, a, b);
    }
  }
}

double OutputSets::inside(std::size_t set, const Part& part, double x) const {
  const Shape& shape = sets[set].shape;
  return hedged<double>(sets[set].hedges, shape.is_piecewise_linear() ? part.side.at(x) : shape.at(x));
}

double OutputSets::at(std::size_t set, const Cell& cell, double x) const {
  const Part& part = cell.parts[set];
  if (x <= cell.left) return part.first;
  return x >= cell.right ? part.last : inside(set, part, x);
}

}  // namespace ruletick::fuzzy
