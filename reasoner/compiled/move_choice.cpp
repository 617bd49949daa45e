#include "reasoner/compiled/move_choice.hpp"

#include <algorithm>
#include <set>

#include "reasoner/compiled/move_rows.hpp"

namespace ruletick::reasoner {
namespace {

std::vector<std::size_t> number_targets(const GroundGame& game, const std::vector<MoveId>& moves) {
  absl::flat_hash_map<std::vector<Term>, std::size_t> numbers;
  std::vector<std::size_t> targets;
  targets.reserve(moves.size());
  for (const MoveId move : moves) {
    const std::span<const Term> arguments = game.moves[move].term.arguments();
    const std::span<const Term> target = arguments.last(arguments.size() / 2);
    targets.push_back(numbers.try_emplace({target.begin(), target.end()}, numbers.size()).first->second);
  }
  return targets;
}

}  // namespace

MoveChoice::MoveChoice(const GroundGame& game, const GameCircuit& logic, RoleId role, Circuit& circuit,
                       Kinship kinship, const Bundler& bundle,
                       const std::function<Number(const Number&)>& rank_below)
    : circuit_(&circuit) {
  const std::vector<MoveId>& moves = logic.moves().possible()[role];
  if (moves.empty()) return;
  std::vector<Cube> legal;
  legal.reserve(moves.size());
  for (const MoveId move : moves) legal.push_back(logic.conjuncts(game.moves[move].legal));
  const Signal has_turn = circuit.all_of(take_common(legal));
  Bundles bundles = bundle(
      legal, kinship == Kinship::any ? std::vector<std::size_t>(moves.size()) : number_targets(game, moves));
  if (bundles.empty()) {
    for (std::size_t i = 0; i < moves.size(); ++i) bundles.push_back({{i}});
  }

  std::vector<Cube> options;
  std::vector<Term> terms;
  for (const std::vector<CubeGroup>& members : bundles) {
    std::vector<Cube> open;
    std::size_t count = 0;
    for (const CubeGroup& cubes : members) {
      Group& group =
          groups_.emplace_back(Group{.first_in_option = std::exchange(count, count + cubes.size())});
      for (const std::size_t i : cubes) {
        group_of_[group.moves.emplace_back(moves[i])] = groups_.size() - 1;
        group.conditions.push_back(legal[i]);
      }
      Signals common = take_common(group.conditions);
      common.push_back(sum_of_products(circuit, group.conditions));
      open.push_back(as_cube(std::move(common)).value_or(Cube{never}));
      if (members.size() > 1) open.back() = group.chosen = {circuit.all_of(open.back())};
    }
    const auto all = open | std::views::join;
    options.push_back(open.size() == 1 ? open.front()
                                       : Cube{circuit.any_of(Signals(all.begin(), all.end()))});
    terms.push_back(game.moves[moves[members.front().front()]].term);
  }

  const Choice choice = choose_uniformly(circuit, options, arrange_in_rows(terms, options), rank_below);
  any_ = circuit.both(has_turn, choice.any);
  option_code_ = choice.code;
  auto group = groups_.begin();
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    const Choice::Option& option = choice.options[i];
    for (std::size_t left = bundles[i].size(); left > 0; --left, ++group) {
      group->option_code = option.code;
      group->chosen.insert(group->chosen.end(), {option.row, option.column});
      // A row's moves mostly share an effect, but a group is needed whole.
      if (bundles[i].size() > 1 || group->moves.size() > 1) {
        std::ranges::reverse(group->chosen);
        group->chosen = {circuit.all_of(group->chosen)};
      }
    }
  }
}

std::vector<Cube> MoveChoice::cover(const MoveSet& set, std::span<const MoveId> moves) const {
  std::set<std::size_t> touched;
  for (const MoveId move : moves) touched.insert(group_of_.at(move));
  std::vector<Cube> cubes;
  const auto add = [&](Signals signals, const Cube& more) {
    signals.insert(signals.end(), more.begin(), more.end());
    if (std::optional<Cube> cube = as_cube(std::move(signals))) cubes.push_back(std::move(*cube));
  };
  for (const std::size_t number : touched) {
    const Group& group = groups_[number];
    if (std::ranges::all_of(group.moves,
                            [&](MoveId m) { return std::ranges::binary_search(set.moves, m); })) {
      add(group.chosen, {});
      continue;
    }
    for (std::size_t i = 0; i < group.moves.size(); ++i) {
      if (std::ranges::binary_search(moves, group.moves[i])) add(group.chosen, group.conditions[i]);
    }
  }
  return cubes;
}

Signals MoveChoice::encode(absl::flat_hash_map<std::uint64_t, MoveId>& moves) const {
  Signals at_position;
  for (const Group& group : groups_) {
    for (std::size_t i = 0; i < group.moves.size(); ++i) {
      const std::size_t position = group.first_in_option + i;
      moves[(position << option_code_.size()) | group.option_code] = group.moves[i];
      if (position == 0) continue;
      at_position.resize(std::max(at_position.size(), position + 1), never);
      const Signal made =
          circuit_->both(circuit_->all_of(group.chosen), circuit_->all_of(group.conditions[i]));
      at_position[position] = circuit_->either(at_position[position], made);
    }
  }
  Signals code = option_code_;
  std::ranges::copy(position_of(*circuit_, at_position).bits, std::back_inserter(code));
  return code;
}

}  // namespace ruletick::reasoner
