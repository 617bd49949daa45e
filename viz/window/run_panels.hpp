#pragma once

#include "viz/live/live_run.hpp"

namespace ruletick::viz {

/// How many of each fluent hold, or the one that does.
void show_fluent_counts(LiveRun& run);

/// The plot, with the choice of its relation.
void show_plot(LiveRun& run);

/// A slider for each parameter with a range, a list for each with choices, and a text field for the rest.
class ParameterPanel {
 public:
  void show(LiveRun& run);

 private:
  void show_slider(LiveRun& run, const gdl::Parameter& parameter, double least, double most);

  std::optional<std::pair<std::string, std::string>>
      change_;                                          ///< It waits until the panel has been laid out.
  std::optional<std::pair<std::string, double>> held_;  ///< A slider's value that is not in force yet.
  std::map<std::string, double> first_values_;
  Seconds loading_{};  ///< What the last change took.
};

}  // namespace ruletick::viz
