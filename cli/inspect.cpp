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
#include "gdl/stratification.hpp"

namespace ruletick::cli {
namespace {

using reasoner::Path;
using reasoner::RulePath;

constexpr std::size_t longest_head = 44;

struct Report {
  std::vector<std::string> kernels;
  std::vector<RulePath> rules;
};

/// A game is compiled whole or not at all.
Report inspect_game(const std::shared_ptr<const gdl::Program>& program) {
  namespace keyword = gdl::keyword;
  const games::Game game(program);
  Report report;
  RulePath changing{.path = Path::circuit};
  try {
    const games::Engine engine = games::Engine::compiled(game, reasoner::default_executor());
    const reasoner::GroundGame& ground = engine.compiled_game()->ground;
    report.kernels.push_back(fmt::format("circuit: {}, {} and {}", counted(ground.fluents.size(), "fluent"),
                                         counted(ground.moves.size(), "move"),
                                         counted(ground.bodies.size(), "ground rule")));
  } catch (const games::NotCompilable& error) {
    changing = {.path = Path::interpreter, .reason = error.diagnostics().front().message};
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
  return {{"rules", rules}, {"kernels", report.kernels}};
}

}  // namespace

Status InspectCommand::run(const Console& console) const {
  const gdl::Settings settings = settings_of(simulation.parameters);
  std::shared_ptr<const gdl::Program> program =
      sims::is_foreign_controller(simulation.file)
          ? nullptr
          : sims::load_rules(simulation.file, settings, console.library / "sims");
  Report report;
  if (!program || sims::is_controller(*program)) {
    report.kernels = describe_paths(open_controller(simulation.file, settings, {}, console));
    if (!json) *console.out << absl::StrJoin(report.kernels, "\n") << '\n';
    if (!json) return Status::success;
  } else if (program->declarations.is_simulation) {
    const sims::World world = open_world(simulation, 0, console);
    program = world.program;
    const reasoner::Simulation running(program, world.start, 0, reasoner::default_executor());
    report = {running.kernels(), running.paths()};
  } else {
    report = inspect_game(program);
  }
  if (json) {
    print(report_json(report), *console.out);
  } else {
    *console.out << report_text(report, *program);
  }
  return Status::success;
}

}  // namespace ruletick::cli
