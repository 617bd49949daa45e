#include "sims/fuzzy/probes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "reasoner/kernel/lanes.hpp"

namespace ruletick::sims {

std::vector<double> Columns::row(std::size_t at) const {
  std::vector<double> values(numbers.size());
  std::ranges::transform(numbers, values.begin(),
                         [&](const std::vector<double>& column) { return column[at]; });
  return values;
}

std::vector<double> landmarks(const fuzzy::Variable& variable) {
  std::set<double> knots{variable.high};
  for (const fuzzy::Term& term : variable.terms) {
    if (term.shape)
      std::ranges::copy(term.shape->knots(variable.low, variable.high), std::inserter(knots, knots.end()));
  }
  std::vector<double> places{variable.low};
  for (const double knot : knots) places.insert(places.end(), {std::midpoint(places.back(), knot), knot});
  return places;
}

std::size_t probe_count(const std::vector<std::vector<double>>& axes, std::size_t most) {
  std::size_t count = 1;
  for (const std::vector<double>& axis : axes) count = std::min(most, count * axis.size());
  return count;
}

Columns probes(const std::vector<std::vector<double>>& axes, std::size_t most) {
  const std::size_t rows = probe_count(axes, most);
  const bool are_all = probe_count(axes, most + 1) == rows;
  reasoner::RandomWords random(0, 0);
  Columns points(axes.size(), rows);
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t rest = row;
    for (std::size_t i = axes.size(); i-- > 0; rest /= axes[i].size())
      points.numbers[i][row] = axes[i][are_all ? rest % axes[i].size() : random.below(axes[i].size())];
  }
  return points;
}

}  // namespace ruletick::sims
