// Stands in for this folder in a build without SDL2.

#include "viz/window/windows.hpp"

namespace ruletick::viz {

constexpr const char* no_windows = "this ruletick was built without windows (RULETICK_WINDOW is off)";

void show_match(MatchSetup /*setup*/) { throw NoDisplay(no_windows); }
void show_controller(ControllerSetup /*setup*/) { throw NoDisplay(no_windows); }
void show_run(RunSetup /*setup*/) { throw NoDisplay(no_windows); }

}  // namespace ruletick::viz
