#include "games/checking/bulk_play.hpp"

#include <algorithm>

#include "games/match/random_play.hpp"
#include "reasoner/compiled/playouts.hpp"

namespace ruletick::games::checking {
namespace {

bool is_in_range(const Outcome& outcome) { return std::ranges::all_of(outcome, is_goal_value); }

bool has_flaw(Walker& walker, const Moves& match) {
  walker.restart();
  for (const JointMove& moves : match) walker.make(moves);
  return walker.appearance().flaw != Flaw::none;
}

}  // namespace

BulkPlay play_in_bulk(const Game& game, double mean_length, std::uint64_t work, std::uint64_t seed) {
  // With AVX2, the kernels take a match through this many ground literals in the time of one join step.
  constexpr double literals_per_work = 5000;
  constexpr double least_size = 2000;
  // A faulty match is found by recording its block, which is slow, so blocks are short.
  constexpr std::uint64_t longest_block = 32 * reasoner::lane_count;

  const Engine engine = Engine::for_work(game, static_cast<double>(work), reasoner::default_executor());
  const reasoner::CompiledGame* compiled = engine.compiled_game();
  if (compiled == nullptr) return {};
  const reasoner::GroundGame& ground = compiled->ground;
  const double size = least_size + static_cast<double>(ground.literals.size() + (8 * ground.moves.size()));
  const auto matches =
      static_cast<std::uint64_t>(static_cast<double>(work) * literals_per_work / (size * (mean_length + 1)));
  if (matches < 2 * reasoner::lane_count) return {};

  const reasoner::PlayoutKernels kernels(*compiled, default_step_limit);
  const std::uint64_t length = std::min(matches, longest_block);
  BulkPlay result;
  for (std::uint64_t block = 0; block < matches / length && !result.faulty; ++block) {
    const std::optional<reasoner::Tally> tally = reasoner::Playouts(kernels, seed, block, length).tally();
    if (tally && std::ranges::all_of(tally->outcomes | std::views::keys, is_in_range)) {
      result.tally.add(*tally);
      continue;
    }
    // The kernels take any whole number for a goal, so one out of range is sought on the interpreter.
    Walker walker(game);
    for (reasoner::Playouts again(kernels, seed, block, length); !result.faulty;) {
      reasoner::Playouts::Match match = again.next_match();
      if (tally ? has_flaw(walker, match.moves) : match.faulty) result.faulty = std::move(match.moves);
    }
  }
  return result;
}

}  // namespace ruletick::games::checking
