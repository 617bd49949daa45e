#pragma once

#include <string>

#include "reasoner/tally.hpp"

namespace ruletick::cli {

/// Each outcome's share with its confidence interval, and the matches' lengths.
std::string summary_table(const reasoner::Game& game, const reasoner::Tally& tally);

}  // namespace ruletick::cli
