#pragma once

#include <set>
#include <vector>

#include "gdl/fuzzy/calculus.hpp"
#include "gdl/fuzzy/rule_base.hpp"

namespace ruletick::fuzzy {

/// A straight line over an interval.
struct Segment {
  Point from;
  Point to;

  [[nodiscard]] double width() const { return to.x - from.x; }
  [[nodiscard]] double at(double x) const;
};

/// The sets that rules conclude about one Mamdani output, and its range cut into cells. Within a cell each
/// set is smooth and monotone, and a piecewise-linear shape is straight.
class OutputSets {
 public:
  struct Set {
    Shape shape;
    std::vector<Hedge> hedges;
    bool is_straight = false;  ///< In every cell.
  };
  /// A set that a strength cuts down. Under `max`, all conclusions that are alike share one.
  struct Activation {
    std::size_t set = 0;
    TNorm implication = TNorm::minimum;
    std::vector<std::size_t> conclusions;  ///< By their places among the output's.
  };
  /// A set within a cell. At the cell's ends it has its limits from inside.
  struct Part {
    Segment side;  ///< Of a piecewise-linear shape, before the hedges.
    double first = 0;
    double middle = 0;
    double last = 0;
    Moments<double> moments;  ///< Of a curved set.
  };
  struct Cell {
    double left = 0;
    double right = 0;
    std::vector<Part> parts;
  };

  OutputSets(const RuleBase& base, const Variable& output);

  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] double at(std::size_t set, const Cell& cell, double x) const;

  double low;
  double high;
  SNorm aggregation;
  bool is_ordered = false;  ///< No two sets cross within a cell.
  std::vector<Set> sets;
  std::vector<Activation> activations;
  std::vector<Cell> cells;

 private:
  void cut_at(const std::set<double>& knots);
  void add_crossings(std::set<double>& knots) const;
  [[nodiscard]] double inside(std::size_t set, const Part& part, double x) const;
};

}  // namespace ruletick::fuzzy
