#pragma once

#include <deque>
#include <string>
#include <vector>

#include "reasoner/simulation/simulation.hpp"

namespace ruletick::viz {

/// A relation or a fluent over the recent ticks: its numbers if it is one fact of numbers, and else how many
/// facts it has.
class Plot {
 public:
  struct Sample {
    std::uint64_t tick;
    std::vector<double> values;
  };

  /// First the measures, which no rule uses; then the fluents; then the other relations that change. Those
  /// about each cell or agent are left out, as the interpreter would take too long over them.
  static std::vector<std::string> choices(const gdl::Program& program);

  Plot(const gdl::Program& program, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// One for each value of a sample.
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::deque<Sample>& samples() const { return samples_; }

  /// It replaces the samples of this tick and after. `grid` is the simulation's, if it has one. Throws
  /// InputError.
  void sample(reasoner::Simulation& simulation, const reasoner::Snapshot* grid);

 private:
  std::string name_;
  std::vector<std::string> columns_;
  std::vector<std::string> labels_;
  std::deque<Sample> samples_;
};

/// How many of a family's fluents hold.
std::uint64_t count_of(reasoner::Simulation& simulation, const reasoner::Snapshot* grid,
                       gdl::FamilyId family);

}  // namespace ruletick::viz
