#pragma once

#include "sims/fuzzy/controller.hpp"
#include "viz/charts/axes.hpp"

namespace ruletick::viz {

/// A part of a chart in which the mouse sets inputs, given by their places among the inputs.
struct Handle {
  Axes axes;
  std::size_t across = 0;
  std::optional<std::size_t> up;
};

struct Chart {
  Scene scene;
  std::vector<Handle> handles;

  /// Lets the mouse set the variable along the axes' x, if it is an input.
  void add_handle(const fuzzy::RuleBase& base, fuzzy::VariableId variable, const Axes& axes);
};

/// Each variable's terms. With an explanation, the variables' values are marked.
Chart sets_chart(const fuzzy::RuleBase& base, const sims::Explanation* told);

/// A row for each rule and a column for each variable, and under them what the outputs come to.
Chart rules_chart(const fuzzy::RuleBase& base, const sims::Explanation& told);

/// One output over one or two inputs, with the others as the point has them.
struct Slice {
  std::vector<double> point;
  std::size_t across = 0;
  std::size_t up = 1;  ///< The same as `across` for a curve.
  std::size_t output = 0;

  friend bool operator==(const Slice&, const Slice&) = default;
};

/// A slice's values on a square grid, row after row. NaN stands for none.
struct Samples {
  Samples(sims::Controller& controller, const Slice& slice, int points);

  [[nodiscard]] double at(int column, int row) const {
    return values[(static_cast<std::size_t>(row) * side) + column];
  }

  int side;
  std::vector<double> values;
  Range range;  ///< Of the values; never empty.
};

/// Where a surface is seen from, in radians.
struct Viewpoint {
  double turn = 0.62;
  double tilt = 0.5;

  friend bool operator==(Viewpoint, Viewpoint) = default;
};

/// `mark` is the output's value at the slice's point, if that is to be shown.
Chart curve_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                  std::optional<double> mark);
Chart heat_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                 std::optional<double> mark);
Chart surface_chart(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                    std::optional<double> mark, Viewpoint viewpoint);

/// The bounds of those three, with the output's name and the fixed inputs as their heading.
Scene slice_scene(const sims::Controller& controller, const Slice& slice, const Samples& samples,
                  std::optional<double> mark);

}  // namespace ruletick::viz
