#include <algorithm>

#include <fmt/core.h>

#include "cli/checking_commands.hpp"
#include "cli/file_rows.hpp"
#include "cli/game_options.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/trace_path.hpp"
#include "games/checking/play_check.hpp"
#include "gdl/load.hpp"
#include "sims/fuzzy/controller.hpp"
#include "sims/fuzzy/coverage.hpp"
#include "viz/looks/view_rules.hpp"

namespace ruletick::cli {
namespace {

struct CheckedFile {
  std::string file;
  gdl::Diagnostics diagnostics;
  std::string coverage;  ///< Empty if nothing was played.
  std::string unseen_rules;
  Json play;

  [[nodiscard]] std::size_t errors() const {
    return std::ranges::count(diagnostics, gdl::Severity::error, &gdl::Diagnostic::severity);
  }
  [[nodiscard]] std::size_t warnings() const { return diagnostics.size() - errors(); }
  [[nodiscard]] std::string verdict() const {
    return diagnostics.empty()
               ? "ok"
               : fmt::format("{}, {}", counted(errors(), "error"), counted(warnings(), "warning"));
  }
};

void note_coverage(const games::checking::PlayReport& report, CheckedFile& checked) {
  const std::uint64_t matches = report.matches + report.bulk_matches;
  checked.coverage = report.is_exhaustive
                         ? "searched all " + counted(report.states, "state")
                         : fmt::format("searched {} deep, played {}", counted(report.depth, "move"),
                                       counted(matches, "random match", "es"));
  if (report.is_exhaustive && report.states == 1) checked.coverage = "searched its only state";
  if (!report.unseen_rules.empty()) checked.unseen_rules = gdl::lint::lines_text(report.unseen_rules);
  Json lines = Json::array();
  for (const gdl::Span head : report.unseen_rules) lines.push_back(gdl::place_of(head).line);
  checked.play = {{"exhaustive", report.is_exhaustive},
                  {"states", report.states},
                  {"depth", report.depth},
                  {"matches", matches},
                  {"unseen_rules", lines}};
}

void play_for_faults(const CheckCommand& command, const games::Game& game, const gdl::lint::Draft& draft,
                     const gdl::lint::Warnings& known, CheckedFile& checked) {
  const games::checking::PlayReport report =
      games::checking::check_by_playing(game, draft, known, {.seed = command.seed, .effort = command.effort});
  note_coverage(report, checked);
  const std::size_t first = checked.diagnostics.size();
  std::ranges::transform(report.findings, std::back_inserter(checked.diagnostics),
                         &games::checking::Finding::diagnostic);
  if (command.trace.empty()) return;
  save_file(command.trace, files_of(GameOptions(), game), [&](std::ostream& out) {
    out << games::checking::trace_of(game, report.findings, command.seed);
  });
  for (std::size_t i = 0, match = 0; i < report.findings.size(); ++i) {
    if (report.findings[i].moves)
      checked.diagnostics[first + i].notes.push_back(
          {fmt::format("this is match {} of {}", match++, command.trace)});
  }
}

void check_rules(const CheckCommand& command, CheckedFile& checked) {
  const gdl::Settings settings = settings_of(command.parameters);
  const bool is_kif = !sims::is_foreign_controller(checked.file);
  const std::shared_ptr<const gdl::Source> source = is_kif ? gdl::read_source(checked.file) : nullptr;
  gdl::LoadResult loaded =
      is_kif ? gdl::load_program(source, settings) : sims::load_rule_file(checked.file, settings);
  checked.diagnostics = std::move(loaded.diagnostics);
  if (loaded.program && loaded.program->declarations.rule_base)
    std::ranges::move(sims::check_coverage(*loaded.program), std::back_inserter(checked.diagnostics));
  if (!is_kif) return;

  const gdl::lint::Draft draft(source);
  gdl::lint::suggest_repairs(draft, checked.diagnostics);
  if (!loaded.program) return;
  const gdl::lint::Warnings warnings = gdl::lint::find_warnings(draft);
  std::ranges::move(warnings.list(), std::back_inserter(checked.diagnostics));
  if (!command.no_play && !loaded.program->declarations.is_simulation)
    play_for_faults(command, games::Game(loaded.program), draft, warnings, checked);
}

CheckedFile check_file(const CheckCommand& command, const std::string& file) {
  CheckedFile checked{file};
  try {
    if (const std::filesystem::path subject = viz::subject_file_of(file); subject.empty()) {
      check_rules(command, checked);
    } else {
      const std::shared_ptr<const gdl::Source> source = gdl::read_source(file);
      const std::shared_ptr<const gdl::Program> rules = gdl::require_program(gdl::read_source(subject));
      const viz::ViewRules view(source, *rules);
    }
  } catch (const gdl::InputError& error) {
    std::ranges::copy(error.diagnostics(), std::back_inserter(checked.diagnostics));
  }
  for (gdl::Diagnostic& diagnostic : checked.diagnostics) {
    if (command.strict) diagnostic.severity = gdl::Severity::error;
  }
  return checked;
}

Json to_json(const std::string& message, const std::optional<gdl::Place>& place) {
  Json result{{"message", message}};
  if (place && place->line != 0) result.update({{"line", place->line}, {"column", place->column}});
  return result;
}

Json to_json(const gdl::Diagnostic& diagnostic) {
  Json result{{"severity", gdl::name_of(diagnostic.severity)}};
  result.update(to_json(diagnostic.message, diagnostic.place));
  for (const gdl::Note& note : diagnostic.notes) result["notes"].push_back(to_json(note.message, note.place));
  if (!diagnostic.help.empty()) result["help"] = diagnostic.help;
  return result;
}

Json to_json(const CheckedFile& checked) {
  Json result{{"file", checked.file},
              {"errors", checked.errors()},
              {"warnings", checked.warnings()},
              {"diagnostics", Json::array()}};
  for (const gdl::Diagnostic& diagnostic : checked.diagnostics)
    result["diagnostics"].push_back(to_json(diagnostic));
  if (!checked.coverage.empty()) result["play"] = checked.play;
  return result;
}

std::string summary_of(const CheckedFile& checked) {
  std::string text = fmt::format("{}: {}{}{}\n", checked.file, checked.verdict(),
                                 checked.coverage.empty() ? "" : "; ", checked.coverage);
  if (!checked.unseen_rules.empty())
    text += fmt::format("rules that were not seen to fire: {}\n", checked.unseen_rules);
  return text;
}

}  // namespace

Status CheckCommand::run(const Console& console) const {
  refuse_rule_file_as_trace(trace);
  if (!trace.empty() && files.size() > 1)
    throw UsageError("--trace: a trace is of one game, so name one file");
  Status status = Status::success;
  Json reports = Json::array();
  std::vector<std::vector<std::string>> rows{{"File", "Errors", "Warnings", "Play"}};
  const auto take = [&](const CheckedFile& checked) {
    if (checked.errors() > 0) status = Status::bad_input;
    for (const gdl::Diagnostic& diagnostic : checked.diagnostics) *console.err << render(diagnostic);
    reports.push_back(to_json(checked));
    rows.push_back({checked.file, grouped(checked.errors()), grouped(checked.warnings()), checked.coverage});
    if (!json && files.size() == 1) *console.out << summary_of(checked);
  };
  for_each_file(files, [&](const std::string& file) { return check_file(*this, file); }, take);
  if (json) {
    print({{"files", reports}}, *console.out);
  } else if (files.size() > 1) {
    *console.out << left_aligned(rows);
  }
  return status;
}

}  // namespace ruletick::cli
