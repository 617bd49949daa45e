#include <algorithm>
#include <map>
#include <set>

#include "reasoner/compiled/compiled_machine.hpp"
#include "reasoner/compiled/mutexes.hpp"
#include "reasoner/kernel/lanes.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::size_t sampled_states = 1500;
constexpr std::size_t longest_sampled_match = 200;
constexpr std::size_t most_key_arguments = 5;
/// How often two fluents of a set would meet in a state if they were independent, before it means something
/// that they never did.
constexpr double telling_meetings = 0.05;

/// For each fluent, the states that have it.
IdVector<FluentId, BitWords> sample_play(const CompiledGame& game) {
  IdVector<FluentId, BitWords> sightings(game.ground.fluents.size(), bit_words(sampled_states));
  State start;
  for (const GroundGame::Fluent& fluent : game.ground.fluents) {
    if (fluent.initial) start.push_back(fluent.term);
  }
  const GameNetworks networks(game);
  CompiledMachine machine(networks, sampled_states);
  RandomWords random(0, 0);
  State state = start;
  for (std::size_t number = 0, step = 0; number < sampled_states; ++number) {
    for (const Term fluent : state) flip_bit(sightings[game.fluent_ids.at(fluent)], number);
    machine.load(state);
    JointMove moves;
    for (const RoleId role : game.ground.goals.ids()) {
      const std::span<const Term> legal = machine.legal(role);
      if (!legal.empty()) moves.push_back(legal[random.below(legal.size())]);
    }
    if (++step == longest_sampled_match || machine.terminal() || moves.size() < game.ground.goals.size())
      step = 0;
    state = step == 0 ? start : machine.next(moves);
  }
  return sightings;
}

/// Nothing if two of the fluents have met.
std::optional<double> expected_meetings(const Mutex& fluents, const IdVector<FluentId, BitWords>& sightings) {
  BitWords any = bit_words(sampled_states);
  double meetings = 0;
  double earlier = 0;
  for (const FluentId fluent : fluents) {
    double share = 0;
    for (std::size_t i = 0; i < any.size(); ++i) {
      if ((any[i] & sightings[fluent][i]) != 0) return std::nullopt;
      any[i] |= sightings[fluent][i];
      share += std::popcount(sightings[fluent][i]) / static_cast<double>(sampled_states);
    }
    meetings += share * std::exchange(earlier, earlier + share);
  }
  return meetings;
}

/// The key has a bit for each argument in which a set's fluents agree. If one such set fails, the others need
/// more than an absence of evidence.
void add_guesses(const GroundGame& game, const std::vector<FluentId>& kind, unsigned key,
                 const IdVector<FluentId, BitWords>& sightings, std::set<Mutex>& guesses) {
  absl::flat_hash_map<std::vector<Term>, Mutex> sets;
  for (const FluentId fluent : kind) {
    const std::span<const Term> arguments = game.fluents[fluent].term.arguments();
    std::vector<Term> shared;
    for (std::size_t i = 0; (key >> i) != 0; ++i) {
      if (((key >> i) & 1U) != 0) shared.push_back(arguments[i]);
    }
    sets[shared].push_back(fluent);
  }
  const bool all_hold = std::ranges::all_of(
      sets, [&](const auto& set) { return expected_meetings(set.second, sightings).has_value(); });
  for (const auto& [shared, fluents] : sets) {
    if (fluents.size() > 1 && (all_hold || expected_meetings(fluents, sightings) >= telling_meetings))
      guesses.insert(fluents);
  }
}

}  // namespace

std::vector<Mutex> guess_mutexes(const CompiledGame& game) {
  const IdVector<FluentId, BitWords> sightings = sample_play(game);
  std::map<std::pair<gdl::SymbolId, std::size_t>, std::vector<FluentId>> kinds;
  for (const FluentId fluent : game.ground.fluents.ids()) {
    const Term term = game.ground.fluents[fluent].term;
    kinds[{term.functor(), term.arguments().size()}].push_back(fluent);
  }
  std::set<Mutex> guesses;
  for (const auto& [kind, fluents] : kinds) {
    for (unsigned key = 0; key < 1U << std::min(kind.second, most_key_arguments); ++key)
      add_guesses(game.ground, fluents, key, sightings, guesses);
  }

  std::vector<Mutex> by_size(guesses.begin(), guesses.end());
  std::ranges::stable_sort(by_size, std::greater(), &Mutex::size);
  std::vector<Mutex> largest;
  IdVector<FluentId, std::vector<std::size_t>> containing(sightings.size());
  for (Mutex& guess : by_size) {
    const auto includes = [&](std::size_t other) { return std::ranges::includes(largest[other], guess); };
    if (std::ranges::any_of(containing[guess.front()], includes)) continue;
    for (const FluentId fluent : guess) containing[fluent].push_back(largest.size());
    largest.push_back(std::move(guess));
  }
  return largest;
}

}  // namespace ruletick::reasoner
