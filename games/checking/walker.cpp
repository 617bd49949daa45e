#include "games/checking/walker.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ruletick::games::checking {
namespace {

// What a question costs besides its joins, in their units.
constexpr std::uint64_t work_per_question = 40;
constexpr std::uint64_t work_per_fluent = 2;
constexpr std::uint64_t work_per_legal_move = 5;

}  // namespace

std::uint64_t Appearance::hash() const {
  std::uint64_t hash = gdl::scramble((2 * index(flaw)) + (terminal ? 2 : 1));
  for (const std::size_t count : choices) hash = gdl::scramble(hash + count);
  for (const int goal : goals) hash = gdl::scramble(hash + goal);
  return hash;
}

std::uint64_t fingerprint(std::span<const Term> state) {
  std::uint64_t sum = 0;
  for (const Term fluent : state) sum += gdl::scramble(fluent.bits());
  return sum;
}

const Appearance& Walker::enter(State state) {
  state_ = std::move(state);
  overhead_ += work_per_question + (work_per_fluent * state_.size());
  machine_.load(state_);
  appearance_.terminal = machine_.terminal();
  appearance_.flaw = Flaw::none;
  appearance_.culprit = {};
  appearance_.choices.clear();
  appearance_.goals.clear();
  for (const RoleId role : game_->roles.ids()) {
    if (appearance_.terminal) {
      score(role);
    } else if (appearance_.choices.emplace_back(legal(role).size()) == 0) {
      note(Flaw::no_move, role);
    }
  }
  for (const std::size_t choices : appearance_.choices) overhead_ += work_per_legal_move * choices;
  if (appearance_.goals.size() != game_->roles.size()) appearance_.goals.clear();
  return appearance_;
}

void Walker::note(Flaw flaw, RoleId role) {
  if (appearance_.flaw != Flaw::none) return;
  appearance_.flaw = flaw;
  appearance_.culprit = role;
}

void Walker::score(RoleId role) {
  const std::span<const Term> values = goals(role);
  if (values.size() != 1) {
    note(values.empty() ? Flaw::no_goal : Flaw::several_goals, role);
    return;
  }
  const std::optional<int> value = game_->terms().integer(values.front());
  if (value) appearance_.goals.push_back(*value);
  if (!value || !is_goal_value(*value)) note(Flaw::bad_goal, role);
}

State Walker::next(const JointMove& moves) {
  overhead_ += work_per_question + (work_per_fluent * state_.size());
  return machine_.next(moves);
}

bool Walker::allows(const JointMove& moves) {
  return !appearance_.is_over() && std::ranges::all_of(moves.ids(), [&](RoleId role) {
    return std::ranges::count(legal(role), moves[role]) > 0;
  });
}

std::size_t Walker::joint_move_count() const {
  constexpr std::size_t most = std::size_t{1} << 32U;
  std::size_t count = appearance_.is_over() ? 0 : 1;
  for (const std::size_t choices : appearance_.choices) count = std::min(most, count * choices);
  return count;
}

JointMove Walker::joint_move(std::size_t number) {
  JointMove moves(game_->roles.size());
  for (const RoleId role : moves.ids()) {
    moves[role] = legal(role)[number % appearance_.choices[role]];
    number /= appearance_.choices[role];
  }
  return moves;
}

JointMove Walker::random_move(reasoner::RandomWords& random) {
  JointMove moves(game_->roles.size());
  for (const RoleId role : moves.ids()) moves[role] = legal(role)[random.below(appearance_.choices[role])];
  return moves;
}

JointMove Walker::stalling_move(reasoner::RandomWords& random) {
  constexpr int most_tries = 8;
  const State here = state_;
  for (int tries = 1;; ++tries) {
    JointMove moves = random_move(random);
    const bool ends = make(moves).terminal;
    enter(here);
    if (!ends || tries == most_tries) return moves;
  }
}

Moves shorten(Moves moves, absl::FunctionRef<std::optional<std::size_t>(const Moves&)> shows,
              absl::FunctionRef<bool()> may_go_on) {
  // Players take turns, so the runs that can go are whole rounds, of any small length.
  constexpr std::ptrdiff_t longest_round = 8;
  for (std::size_t before = 0; std::exchange(before, moves.size()) != moves.size();) {
    for (std::ptrdiff_t run = std::ssize(moves) - 1; run > 0;
         run = run > longest_round ? (run + 3) / 4 * 2 : run - 1) {
      for (std::ptrdiff_t first = 0; first + run <= std::ssize(moves) && may_go_on();) {
        Moves fewer = moves;
        fewer.erase(fewer.begin() + first, fewer.begin() + first + run);
        if (const std::optional<std::size_t> needed = shows(fewer)) {
          fewer.resize(*needed);
          moves = std::move(fewer);
        } else {
          first += run > longest_round ? run / 2 : 1;
        }
      }
    }
  }
  return moves;
}

std::string active_moves_text(Walker& walker, const JointMove& moves) {
  const Game& game = walker.game();
  std::string text;
  for (const RoleId role : moves.ids()) {
    if (walker.legal(role).size() == 1 && !moves[role].is_compound()) continue;
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", game.terms().text(game.roles[role]),
                        game.terms().text(moves[role]));
  }
  return text.empty() ? describe(game, moves) : text;
}

}  // namespace ruletick::games::checking
