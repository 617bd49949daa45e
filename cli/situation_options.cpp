#include "cli/situation_options.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "cli/game_options.hpp"
#include "games/trace/replay.hpp"
#include "gdl/load.hpp"
#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::cli {
namespace {

using reasoner::Situation;

constexpr std::size_t most_moves_named = 12;

/// Reads a joint move. A move belongs to the role that `(does ROLE MOVE)` names, or to the role in its place
/// if all are given, or else to the first for which it is legal. A role without a choice needs none.
class JointMoveReader {
 public:
  JointMoveReader(const games::Game& game, reasoner::Machine& machine, const char* option, std::string text)
      : game_(&game), machine_(&machine), source_(option, std::move(text)), chosen_(game.roles.size()) {}

  games::JointMove read() {
    if (machine_->terminal()) fail(whole(), "the game is over here, so no move can be made");
    const std::vector<std::pair<gdl::Term, gdl::Span>> terms = gdl::read_terms(source_, game_->terms());
    for (const games::RoleId place : first_ids<games::RoleId>(terms.size())) {
      const auto [term, span] = terms[index(place)];
      if (const std::optional<games::RoleId> role = doer(term)) {
        choose(*role, term.arguments().back(), span);
      } else {
        choose(terms.size() == chosen_.size() ? place : role_for(term, span), term, span);
      }
    }
    games::JointMove moves;
    moves.reserve(chosen_.size());
    for (const games::RoleId role : chosen_.ids()) {
      const std::optional<gdl::Term> move = chosen_[role];
      if (!move && machine_->legal(role).size() != 1)
        fail(whole(), fmt::format("`{}` needs a move too", name(role)), role);
      moves.push_back(move ? *move : machine_->legal(role).front());
    }
    return moves;
  }

 private:
  [[nodiscard]] gdl::Span whole() const {
    return {&source_, 0, static_cast<std::uint32_t>(source_.text().size())};
  }
  [[nodiscard]] std::string name(games::RoleId role) const { return game_->terms().text(game_->roles[role]); }
  [[nodiscard]] bool is_legal(games::RoleId role, gdl::Term move) const {
    return std::ranges::count(machine_->legal(role), move) != 0;
  }

  [[nodiscard]] std::optional<games::RoleId> doer(gdl::Term term) const {
    if (term.arguments().size() != 2 ||
        !absl::EqualsIgnoreCase(game_->terms().spelling(term.functor()), "does"))
      return std::nullopt;
    const auto role = std::ranges::find(game_->roles, term.arguments().front());
    if (role == game_->roles.end()) return std::nullopt;
    return static_cast<games::RoleId>(role - game_->roles.begin());
  }

  [[nodiscard]] games::RoleId role_for(gdl::Term move, gdl::Span span) const {
    std::vector<games::RoleId> free;
    std::ranges::copy_if(chosen_.ids(), std::back_inserter(free), [&](auto role) { return !chosen_[role]; });
    if (free.empty()) fail(span, "each role has a move already");
    return std::ranges::max(free, {}, [&](games::RoleId role) {
      return std::pair(is_legal(role, move), machine_->legal(role).size() > 1);
    });
  }

  void choose(games::RoleId role, gdl::Term move, gdl::Span span) {
    if (chosen_[role]) fail(span, fmt::format("`{}` has a move already", name(role)));
    if (!is_legal(role, move))
      fail(span, fmt::format("`{}` is not legal for `{}` here", game_->terms().text(move), name(role)), role);
    chosen_[role] = move;
  }

  [[noreturn]] void fail(gdl::Span span, std::string message, std::optional<games::RoleId> role = {}) const {
    std::string help;
    if (role) {
      const std::span<const gdl::Term> legal = machine_->legal(*role);
      const std::span<const gdl::Term> named = legal.first(std::min(legal.size(), most_moves_named));
      help = legal.empty()
                 ? "it has no legal move"
                 : "its legal moves are " + games::describe(game_->terms(), {named.begin(), named.end()});
      if (named.size() < legal.size()) help += fmt::format(" and {} more", legal.size() - named.size());
    }
    throw gdl::InputError(gdl::error_at(span, std::move(message), std::move(help)));
  }

  const games::Game* game_;
  reasoner::Machine* machine_;
  gdl::Source source_;
  games::PerRole<std::optional<gdl::Term>> chosen_;
};

/// Only the steps up to the wanted one have to agree with the rules, which may have been edited since.
Moment moment_in_trace(const GameOptions& game, const SituationOptions& options) {
  std::ifstream stream = gdl::open_input(options.trace);
  reasoner::TraceFile file(stream, options.trace);
  gdl::Settings settings = file.header().settings;
  std::ranges::move(settings_of(game.parameters).parameters, std::back_inserter(settings.parameters));
  Moment moment{open_game(game, games::load_game(gdl::read_source(game.file), settings).program)};
  games::TraceReader reader(file, moment.game);
  if (const std::optional<games::State>& start = reader.start(); start && game.state.empty())
    moment.game.start = *start;
  const games::TraceLine* first = reader.next();
  while (first != nullptr && first->match != options.match.value_or(first->match)) first = reader.next();
  if (first == nullptr) {
    throw gdl::InputError(options.trace, options.match
                                             ? fmt::format("the trace has no match {}", *options.match)
                                             : "the trace has no match");
  }

  const bool wants_last = options.step.empty() || options.step == "last";
  const std::uint64_t wanted = wants_last ? ~std::uint64_t{0} : std::stoull(options.step);
  reasoner::Interpreter machine(moment.game);
  games::Match match(moment.game, machine);
  try {
    games::replay_match(reader, first, first->match, match, [&](const games::TraceLine& line) {
      if (match.step() > wanted) return;
      if (match.step() > 0) moment.before = std::move(moment.now);
      moment.step = match.step();
      moment.now = {match.state(), line.moves.value_or(games::JointMove())};
    });
  } catch (const gdl::InputError&) {
    if (match.step() < wanted) throw;
    if (match.step() > wanted) return moment;
    // The line that disagrees is the very one to ask about.
    if (wanted > 0) moment.before = std::move(moment.now);
    moment.step = wanted;
    moment.now = {match.state()};
  }
  if (!wants_last && moment.step < wanted)
    throw UsageError(fmt::format("--step: the match ends at step {}", moment.step));
  return moment;
}

}  // namespace

Moment open_moment(const GameOptions& game, const SituationOptions& options) {
  Moment moment = options.trace.empty() ? Moment{open_game(game)} : moment_in_trace(game, options);
  if (options.trace.empty()) moment.now.state = moment.game.start;
  reasoner::Interpreter machine(moment.game);
  machine.load(moment.now.state);
  for (const std::string& text : options.after) {
    moment.now.moves = JointMoveReader(moment.game, machine, "--after", text).read();
    Situation next{machine.next(moment.now.moves)};
    moment.before = std::exchange(moment.now, std::move(next));
    machine.load(moment.now.state);
    ++moment.step;
  }
  const auto is_forced = [&] {
    return !machine.terminal() && std::ranges::all_of(moment.game.roles.ids(), [&](games::RoleId role) {
      return machine.legal(role).size() == 1;
    });
  };
  if (!options.moves.empty() || (moment.now.moves.empty() && is_forced()))
    moment.now.moves = JointMoveReader(moment.game, machine, "--moves", options.moves).read();
  return moment;
}

}  // namespace ruletick::cli
