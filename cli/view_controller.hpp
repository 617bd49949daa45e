#pragma once

#include "cli/commands.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::cli {

Status view_controller(const ViewCommand& command, sims::Controller controller, const Console& console);

}  // namespace ruletick::cli
