#include "sims/fuzzy/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/probes.hpp"

namespace ruletick::sims {
namespace {

constexpr std::size_t most_search_probes = 250'000;
constexpr std::size_t most_slow_probes = 20'000;  // Unless all is arithmetic in a kernel.
constexpr std::size_t climbers = 8;
constexpr std::size_t tries_per_step = 32;
constexpr int most_climbing_steps = 300;
constexpr double least_step = 1e-10;  // Of the range.
constexpr double least_gain = 1e-12;  // Of the value; less is rounding, and would spoil a round place.

class Search {
 public:
  Search(Controller& controller, std::span<const std::optional<double>> given, std::size_t output, Goal goal)
      : controller_(&controller), given_(given), output_(output), sign_(goal == Goal::minimum ? 1 : -1) {}

  std::optional<std::vector<double>> run() {
    const reasoner::SampleKernel* kernel = controller_->sampler().kernel();
    const std::size_t budget =
        kernel != nullptr && kernel->calls().empty() ? most_search_probes : most_slow_probes;
    const auto free = static_cast<double>(std::ranges::count_if(given_, std::logical_not()));
    const int steps = std::clamp(static_cast<int>(std::pow(budget, 1 / std::max(free, 1.0)) / 2), 2, 1000);
    const std::vector<std::vector<double>> grid = axes(steps);
    const Columns points = probes(grid, budget);
    const std::vector<double> costs = costs_of(points, probe_count(grid, budget));
    std::vector<std::size_t> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return costs[row]; });
    if (std::isinf(costs[order.front()])) return std::nullopt;

    const auto first =
        std::ranges::find_if(costs, [&](double cost) { return !beats(costs[order.front()], cost); });
    Candidate best{points.row(first - costs.begin()), *first};
    for (const std::size_t row : std::span(order).first(std::min(climbers, order.size()))) {
      const Candidate climbed = climb({points.row(row), costs[row]}, 1.0 / steps);
      if (beats(climbed.cost, best.cost)) best = climbed;
    }
    return best.point;
  }

 private:
  struct Candidate {
    std::vector<double> point;
    double cost;
  };

  static bool beats(double cost, double other) { return cost + (least_gain * std::abs(cost)) < other; }

  [[nodiscard]] std::vector<std::vector<double>> axes(int steps) const {
    std::vector<std::vector<double>> result;
    for (const std::optional<double>& value : given_) {
      const fuzzy::Variable& input = controller_->input(result.size());
      const std::vector<double> marks = landmarks(input);
      std::set<double> places(marks.begin(), marks.end());
      for (int i = 1; i < steps; ++i) places.insert(input.low + ((input.high - input.low) * i / steps));
      result.push_back(value ? std::vector{*value} : std::vector(places.begin(), places.end()));
    }
    return result;
  }

  /// Infinite where the output has no value.
  std::vector<double> costs_of(const Columns& points, std::size_t rows) {
    Columns results(controller_->rules().outputs.size(), rows);
    controller_->evaluate_columns(points.to_read(), results.to_write());
    for (double& value : results.numbers[output_]) value = std::isnan(value) ? INFINITY : sign_ * value;
    return std::move(results.numbers[output_]);
  }

  /// Random steps follow a slanting ridge too. Each input stays put in a third of them, to follow an edge.
  Candidate climb(Candidate at, double step) {
    Columns tries(given_.size(), tries_per_step);
    for (int round = 0; round < most_climbing_steps && step > least_step; ++round) {
      for (std::size_t i = 0; i < given_.size(); ++i) {
        const fuzzy::Variable& input = controller_->input(i);
        std::ranges::generate(tries.numbers[i], [&] {
          if (given_[i] || random_.below(3) == 0) return at.point[i];
          const double share = (static_cast<double>(random_.below(2001)) / 1000) - 1;
          return std::clamp(at.point[i] + (share * step * (input.high - input.low)), input.low, input.high);
        });
      }
      const std::vector<double> costs = costs_of(tries, tries_per_step);
      const auto least = std::ranges::min_element(costs);
      const bool gains = beats(*least, at.cost);
      if (gains) at = {tries.row(least - costs.begin()), *least};
      step *= gains ? 1.5 : 0.5;
    }
    return at;
  }

  Controller* controller_;
  std::span<const std::optional<double>> given_;
  std::size_t output_;
  double sign_;
  reasoner::RandomWords random_{0, 0};
};

}  // namespace

std::optional<std::vector<double>> find_extremum(Controller& controller,
                                                 std::span<const std::optional<double>> given,
                                                 std::size_t output, Goal goal) {
  return Search(controller, given, output, goal).run();
}

}  // namespace ruletick::sims
