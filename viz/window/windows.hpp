#pragma once

#include "viz/charts/controller_look.hpp"
#include "viz/live/live_run.hpp"
#include "viz/live/match_player.hpp"
#include "viz/window/no_display.hpp"

namespace ruletick::viz {

// Each of these opens a window, and returns when it is closed. They throw NoDisplay.

void show_match(MatchSetup setup);

struct RunSetup {
  LiveRun* run = nullptr;
  std::optional<std::uint64_t> pause_at;  ///< A tick.
  std::vector<std::string> inputs;        ///< Besides the run's.
  SaveFile save;
};
void show_run(RunSetup setup);

struct ControllerSetup {
  ControllerLook look;
  ChartChoice choice;
  SaveFile save;
};
void show_controller(ControllerSetup setup);

}  // namespace ruletick::viz
