#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/controller_options.hpp"
#include "cli/controller_report.hpp"
#include "cli/game_options.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/simulation_options.hpp"
#include "games/match/random_play.hpp"
#include "gdl/stratification.hpp"
#include "reasoner/compiled/playout_kernels.hpp"
#include "reasoner/stage.hpp"

namespace ruletick::cli {
namespace {

using reasoner::Path;
using reasoner::RulePath;

constexpr std::size_t longest_head = 44;

struct Report {
  std::vector<std::string> kernels;
  std::vector<RulePath> rules;
  std::vector<reasoner::Stage> stages;
};

/// From the ground game to the code that plays random matches.
std::vector<reasoner::Stage> compile_stages(const reasoner::CompiledGame& game, double grounding_seconds) {
  using reasoner::PlayoutKernels;
  const PlayoutKernels kernels(game, games::PlayOptions().step_limit);
  const PlayoutKernels::Statistics& figures = kernels.statistics;
  const std::size_t phases = kernels.phases.size();
  std::size_t instructions = 0;
  for (const PlayoutKernels::Phase& phase : kernels.phases) {
    for (const std::size_t stage : {PlayoutKernels::observe, PlayoutKernels::advance})
      instructions += phase.kernel.size().instructions[stage];
  }
  return {{"grounding",
           fmt::format("{}, {} and {}", counted(game.ground.fluents.size(), "fluent"),
                       counted(game.ground.moves.size(), "move"),
                       counted(game.ground.bodies.size(), "ground rule")),
           grounding_seconds},
          {"timeline",
           fmt::format("{}; {} known from the step alone", counted(phases, "phase"),
                       counted(figures.clocked_fluents, "fluent")),
           figures.timeline_seconds},
          {"circuit",
           fmt::format("{} a step, for {} as {}; {} proved", counted(figures.gates / phases, "gate"),
                       counted(figures.moves / phases, "move"), counted(figures.options / phases, "option"),
                       counted(figures.mutexes, "invariant")),
           figures.circuit_seconds},
          {"kernels",
           fmt::format("{} ({}) a step, on {} KiB", counted(instructions / phases, "instruction"),
                       game.executor.name, 1 + (kernels.slots * sizeof(reasoner::Lanes) / 1024)),
           figures.code_seconds}};
}

/// A game is compiled whole or not at all.
Report inspect_game(const std::shared_ptr<const gdl::Program>& program) {
  namespace keyword = gdl::keyword;
  reasoner::Stopwatch watch;
  const games::Game game(program);
  Report report;
  RulePath changing{.path = Path::circuit};
  try {
    const games::Engine engine = games::Engine::compiled(game, reasoner::default_executor());
    report.stages = compile_stages(*engine.compiled_game(), watch.lap());
  } catch (const games::NotCompilable& error) {
    changing = {.path = Path::interpreter, .reason = error.diagnostics().front().message};
    report.stages = {{"grounding", "given up", watch.lap()}};
  }
  const std::vector<bool> is_used =
      gdl::suppliers_of(*program, {keyword::next, keyword::legal, keyword::goal, keyword::terminal});
  const std::vector<bool> starts = gdl::suppliers_of(*program, {keyword::init, keyword::role});
  report.rules = reasoner::rule_paths(*program, [&](gdl::RuleId rule) -> RulePath {
    const gdl::RelationId head = program->rules[rule].head.relation;
    if (!is_used[index(head)]) return {.path = starts[index(head)] ? Path::start : Path::on_request};
    return program->relations[head].level == gdl::Level::constant ? RulePath{.path = Path::constant}
                                                                  : changing;
  });
  return report;
}

std::string on_one_line(gdl::Span span) {
  return absl::StrJoin(
      absl::StrSplit(std::string(span.text()), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()), " ");
}

/// Facts and other rules that run once share a line, if their heads start alike.
bool are_one_table(const RulePath& a, const RulePath& b) {
  const auto name = [](const RulePath& rule) {
    return rule.head.text().substr(0, rule.head.text().find(' '));
  };
  return a.path == b.path && (a.path == Path::start || a.path == Path::constant) && name(a) == name(b);
}

/// Just the line, in the main file.
std::string where(gdl::Span span, const gdl::Program& program) {
  const std::size_t line = span.source->line_of(span.begin);
  if (span.source == &program.source()) return std::to_string(line);
  return fmt::format("{}:{}", std::filesystem::path(span.source->name()).filename().string(), line);
}

std::string report_text(const Report& report, const gdl::Program& program) {
  std::size_t width = 4;
  for (const RulePath& rule : report.rules) width = std::max(width, where(rule.head, program).size());
  std::string text = fmt::format("{:>{}}  {:<12}  rule\n", "line", width, "path");
  for (auto next = report.rules.begin(); next != report.rules.end();) {
    const RulePath& rule = *next;
    next = std::find_if_not(next + 1, report.rules.end(),
                            [&](const RulePath& later) { return are_one_table(rule, later); });
    const std::ptrdiff_t others = std::to_address(next) - &rule - 1;
    const std::string head = on_one_line(rule.head);
    text += fmt::format("{:>{}}  {:<12}  {:.{}}{}{}\n", where(rule.head, program), width, name_of(rule.path),
                        head, longest_head, head.size() > longest_head ? "..." : "",
                        others > 0 ? fmt::format(" and {} more", others) : "");
    if (rule.reason.empty()) continue;
    const std::string cause = rule.cause.source == nullptr
                                  ? ""
                                  : fmt::format("line {}, `{:.{}}`: ", where(rule.cause, program),
                                                on_one_line(rule.cause), longest_head);
    text += fmt::format("{:>{}}  {:<12}    {}{}\n", "", width, "", cause, rule.reason);
  }
  if (!report.kernels.empty()) text += '\n';
  for (const std::string& kernel : report.kernels) text += kernel + '\n';
  text += fmt::format("\n{:<10} {:>12}  size\n", "stage", "time");
  for (const reasoner::Stage& stage : report.stages)
    text += fmt::format("{:<10} {:>9.1f} ms  {}\n", stage.name, 1000 * stage.seconds, stage.size);
  return text;
}

Json report_json(const Report& report) {
  Json rules = Json::array();
  for (const RulePath& rule : report.rules) {
    const gdl::Place place = gdl::place_of(rule.head);
    rules.push_back({{"file", place.file},
                     {"line", place.line},
                     {"head", on_one_line(rule.head)},
                     {"path", name_of(rule.path)}});
    if (!rule.reason.empty()) rules.back()["reason"] = rule.reason;
  }
  Json stages = Json::array();
  for (const reasoner::Stage& stage : report.stages)
    stages.push_back({{"name", stage.name}, {"seconds", stage.seconds}, {"size", stage.size}});
  return {{"rules", rules}, {"kernels", report.kernels}, {"stages", stages}};
}

}  // namespace

Status InspectCommand::run(const Console& console) const {
  const gdl::Settings settings = settings_of(simulation.parameters);
  reasoner::Stopwatch watch;
  std::shared_ptr<const gdl::Program> program =
      sims::is_foreign_controller(simulation.file)
          ? nullptr
          : sims::load_rules(simulation.file, settings, console.library / "sims");
  const double reading_seconds = watch.lap();
  Report report;
  if (!program || sims::is_controller(*program)) {
    report.kernels = describe_paths(open_controller(simulation.file, settings, {}, console));
    if (!json) *console.out << absl::StrJoin(report.kernels, "\n") << '\n';
    if (!json) return Status::success;
  } else if (program->declarations.is_simulation) {
    const sims::World world = open_world(simulation, 0, console);
    program = world.program;
    const double starting_seconds = watch.lap();
    const reasoner::Simulation running(program, world.start, 0, reasoner::default_executor());
    report = {running.kernels(), running.paths()};
    report.stages = {{"start", "the first state", starting_seconds},
                     {"kernels", counted(report.kernels.size(), "kernel"), watch.lap()}};
  } else {
    report = inspect_game(program);
  }
  if (program) {
    report.stages.insert(report.stages.begin(),
                         {"reading",
                          fmt::format("{} of {}", counted(program->rules.size(), "rule"),
                                      counted(program->relations.size(), "relation")),
                          reading_seconds});
  }
  if (json) {
    print(report_json(report), *console.out);
  } else {
    *console.out << report_text(report, *program);
  }
  return Status::success;
}

}  // namespace ruletick::cli
