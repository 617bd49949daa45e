#include "cli/query.hpp"

#include <fmt/core.h>

#include "cli/game_options.hpp"
#include "cli/query_output.hpp"
#include "cli/simulation_options.hpp"
#include "gdl/load.hpp"
#include "reasoner/interpreter/answers.hpp"
#include "reasoner/simulation/facts.hpp"
#include "sims/trace/replay.hpp"

namespace ruletick::cli {
namespace {

/// A state is found with the rules alone. With the pattern they are another program, which has its own terms.
class TermTranslator {
 public:
  TermTranslator(const gdl::Program& from, const gdl::Program& to) : from_(from.terms), to_(to.terms) {}

  void translate(std::span<gdl::Term> terms) {
    for (gdl::Term& term : terms) {
      if (term.is_number()) continue;
      const auto [entry, added] = known_.try_emplace(term);
      if (added) entry->second = gdl::read_terms(gdl::Source({}, from_->text(term)), *to_).front().first;
      term = entry->second;
    }
  }

  void translate(reasoner::Snapshot& state) {
    for (reasoner::Rows& rows : state.rows) translate(rows.cells);
    for (auto& [layer, cells] : std::exchange(state.layers, {})) {
      reasoner::Layer ours = layer;
      translate(ours.rest);
      state.layers.emplace(std::move(ours), std::move(cells));
    }
  }

 private:
  std::shared_ptr<const gdl::TermPool> from_;
  std::shared_ptr<const gdl::TermPool> to_;
  absl::flat_hash_map<gdl::Term, gdl::Term> known_;
};

class Asking {
 public:
  Asking(const QueryCommand& command, const Console& console)
      : command_(&command),
        where_(&command.situation),
        console_(&console),
        query_(gdl::load_query(gdl::read_source(command.game.file),
                               std::make_shared<gdl::Source>("pattern", command.pattern),
                               settings_of(command.game.parameters))) {}

  void run() {
    const bool is_simulation = !query_.program->declarations.families.empty();
    const std::string& file = command_->game.file;
    if (!is_simulation && command_->ticks != 0)
      throw UsageError(fmt::format("--ticks: {} is not a simulation", file));
    if (!query_.is_of_game && makes_moves())
      throw UsageError(fmt::format("{} has no roles, so there are no moves to make", file));
    if (query_.is_of_game) {
      ask_game();
    } else if (is_simulation) {
      ask_simulation();
    } else {
      ask_facts();
    }
  }

 private:
  [[nodiscard]] bool makes_moves() const { return !where_->moves.empty() || !where_->after.empty(); }

  /// A trace or a pattern file may have changed the rules' settings.
  TermTranslator follow(const gdl::Program& rules) {
    if (rules.settings != query_.program->settings)
      query_ = gdl::load_query(query_.program->sources.front(), query_.pattern, rules.settings);
    return {rules, *query_.program};
  }

  /// Only a game that is played has to be complete.
  void ask_game() {
    const bool needs_moves = query_.program->relations[query_.relation].level == gdl::Level::move;
    reasoner::Situation situation;
    if (needs_moves || makes_moves() || !where_->trace.empty()) {
      const Moment moment = open_moment(command_->game, *where_);
      situation = moment.now;
      TermTranslator translator = follow(*moment.game.program);
      translator.translate(situation.state);
      translator.translate(situation.moves);
    } else {
      situation.state = open_game(command_->game, query_.program).start;
    }
    if (needs_moves && situation.moves.empty()) {
      throw UsageError(
          "the answer depends on the moves that are made: give `--moves`, or a `--step` of a trace before "
          "its last");
    }
    reasoner::Evaluator evaluator(*query_.program);
    situation.load_into(evaluator, games::Game(query_.program));
    print(reasoner::answer(evaluator, query_));
  }

  void ask_facts() const {
    if (!where_->trace.empty() || !command_->game.state.empty())
      throw UsageError(
          fmt::format("{} is neither a game nor a simulation, so it has no states", command_->game.file));
    reasoner::Evaluator evaluator(*query_.program);
    reasoner::give_chance(*query_.program, evaluator, command_->seed, 0);
    print(reasoner::answer(evaluator, query_));
  }

  void ask_simulation() {
    std::uint64_t seed = command_->seed;
    sims::World world = where_->trace.empty() ? world_after_ticks() : world_in_trace(seed);
    follow(*world.program).translate(world.start);
    reasoner::Simulation simulation(query_.program, world.start, seed, std::nullopt);
    print(simulation.facts(query_.relation));
  }

  [[nodiscard]] sims::World world_after_ticks() const {
    const GameOptions& options = command_->game;
    sims::World world =
        open_world({.file = options.file, .parameters = options.parameters, .state = options.state},
                   command_->seed, *console_);
    if (command_->ticks == 0) return world;
    reasoner::Simulation simulation(world.program, world.start, command_->seed, reasoner::default_executor());
    simulation.advance(command_->ticks);
    if (simulation.tick() < command_->ticks)
      throw UsageError(fmt::format("--ticks: the run ends at tick {}", simulation.tick()));
    world.start = simulation.snapshot();
    return world;
  }

  [[nodiscard]] sims::World world_in_trace(std::uint64_t& seed) const {
    struct Found : std::exception {};
    if (!command_->game.state.empty())
      throw UsageError("--state: a simulation's trace has its own first state");
    std::ifstream stream = gdl::open_input(where_->trace);
    reasoner::TraceFile file(stream, where_->trace);
    gdl::Settings settings = file.header().settings;
    std::ranges::copy(query_.program->settings.parameters, std::back_inserter(settings.parameters));
    const auto program = gdl::require_program(query_.program->sources.front(), settings);
    sims::World world{.program = program, .start = reasoner::Snapshot(*program)};

    const bool wants_last = where_->step.empty() || where_->step == "last";
    const std::uint64_t step = wants_last ? ~std::uint64_t{0} : std::stoull(where_->step);
    const auto look = [&](reasoner::Simulation& simulation, const sims::ReplayedState& each) {
      if (each.run != where_->match.value_or(each.run) || (each.state->tick != step && !each.is_last)) return;
      if (!wants_last && each.state->tick != step)
        throw UsageError(fmt::format("--step: the run ends at step {}", each.state->tick));
      world.start = *each.state;
      seed = simulation.seed();
      throw Found();
    };
    try {
      sims::replay(program, reasoner::default_executor(), file, look);
    } catch (const Found&) {
      return world;
    }
    throw gdl::InputError(where_->trace, fmt::format("the trace has no match {}", where_->match.value_or(0)));
  }

  void print(const reasoner::Table& answers) const {
    std::ostream& out = *console_->out;
    if (command_->count) {
      out << fmt::format(fmt::runtime(command_->game.json ? "{{\"count\":{}}}\n" : "{}\n"), answers.size());
    } else if (command_->game.json) {
      print_answers_as_json(query_, answers, out);
    } else {
      print_answers(query_, answers, out);
    }
    if (answers.size() != 0) return;
    for (const gdl::Diagnostic& warning : gdl::unknown_symbols(query_)) *console_->err << render(warning);
    if (!command_->count && !command_->game.json) *console_->err << "no answers\n";
  }

  const QueryCommand* command_;
  const SituationOptions* where_;
  const Console* console_;
  gdl::Query query_;
};

}  // namespace

Status QueryCommand::run(const Console& console) const {
  Asking(*this, console).run();
  return Status::success;
}

}  // namespace ruletick::cli
