#include <algorithm>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "sims/fuzzy/controller.hpp"
#include "sims/fuzzy/coverage.hpp"
#include "viz/looks/view_rules.hpp"

namespace ruletick::cli {
namespace {

gdl::Diagnostics check_rules(const std::string& file) {
  gdl::LoadResult loaded = sims::load_rule_file(file);
  if (loaded.program && loaded.program->declarations.rule_base)
    std::ranges::move(sims::check_coverage(*loaded.program), std::back_inserter(loaded.diagnostics));
  return std::move(loaded.diagnostics);
}

gdl::Diagnostics check_file(const std::string& file) {
  try {
    const std::filesystem::path subject = viz::subject_file_of(file);
    if (subject.empty()) return check_rules(file);
    const std::shared_ptr<const gdl::Source> source = gdl::read_source(file);
    const std::shared_ptr<const gdl::Program> rules = gdl::require_program(gdl::read_source(subject));
    const viz::ViewRules view(source, *rules);
    return {};
  } catch (const gdl::InputError& error) {
    return error.diagnostics();
  }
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

}  // namespace

Status CheckCommand::run(const Console& console) const {
  Status status = Status::success;
  Json reports = Json::array();
  for (const std::string& file : files) {
    const gdl::Diagnostics diagnostics = check_file(file);
    const std::size_t errors =
        std::ranges::count(diagnostics, gdl::Severity::error, &gdl::Diagnostic::severity);
    const std::size_t warnings = diagnostics.size() - errors;
    if (errors > 0) status = Status::bad_input;
    Json findings = Json::array();
    for (const gdl::Diagnostic& diagnostic : diagnostics) {
      *console.err << render(diagnostic);
      findings.push_back(to_json(diagnostic));
    }
    reports.push_back(
        {{"file", file}, {"errors", errors}, {"warnings", warnings}, {"diagnostics", findings}});
    if (json) continue;
    const std::string verdict =
        diagnostics.empty() ? "ok"
                            : fmt::format("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    *console.out << fmt::format("{}: {}\n", file, verdict) << std::flush;
  }
  if (json) print({{"files", reports}}, *console.out);
  return status;
}

}  // namespace ruletick::cli
