#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/checking_commands.hpp"
#include "cli/file_rows.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "games/checking/comparison.hpp"

namespace ruletick::cli {
namespace {

using games::checking::Comparison;

struct ComparedFile {
  std::string file;
  Comparison comparison;
  std::string errors;  ///< If it could not be played.

  [[nodiscard]] const char* verdict() const {
    constexpr std::array words{"same", "no difference found", "probably different", "different"};
    return errors.empty() ? words.at(index(comparison.verdict)) : "invalid";
  }
};

ComparedFile compare_file(const CompareCommand& command, const games::Game& reference,
                          const std::string& file) {
  try {
    const games::Game game = games::load_game(gdl::read_source(file));
    return {file, games::checking::compare_games(reference, game,
                                                 {.seed = command.seed, .effort = command.effort})};
  } catch (const gdl::InputError& error) {
    return {file,
            {.verdict = Comparison::Verdict::different, .reason = error.diagnostics().front().message},
            error.what()};
  }
}

/// Empty if they are equal.
std::string limits_of(const Comparison& comparison) {
  const auto text = [](std::optional<std::size_t> steps) { return steps ? grouped(*steps) : "none"; };
  const auto& [mine, theirs] = comparison.step_limits;
  return mine == theirs
             ? ""
             : fmt::format("step limit: {}, against {} in the reference", text(theirs), text(mine));
}

std::string coverage_of(const Comparison& comparison) {
  if (comparison.verdict == Comparison::Verdict::same) return "every sequence of moves";
  if (comparison.is_accepted() &&
      std::ranges::count(comparison.step_limits, std::optional(comparison.depth + 1)) > 0)
    return "every sequence of moves before the step limit";
  std::string text = "every sequence of up to " + counted(comparison.depth, "move");
  if (comparison.matches == 0)
    return text + (comparison.is_accepted() ? "; no whole match could be paired" : "");
  const std::uint64_t tried = comparison.matches + comparison.unpaired_matches;
  return fmt::format("{}, and {}{} of up to {}", text,
                     tried == comparison.matches ? "" : grouped(comparison.matches) + " of ",
                     counted(tried, "random match", "es"), counted(comparison.longest_match, "move"));
}

std::string report_on(const ComparedFile& compared, const std::string& reference) {
  const Comparison& comparison = compared.comparison;
  std::string text = fmt::format("{}: {}{}{}\n", compared.file, compared.verdict(),
                                 comparison.reason.empty() ? "" : ": ", comparison.reason);
  if (comparison.parting) {
    std::vector<std::vector<std::string>> rows{{"", "", reference, compared.file}};
    for (std::size_t i = 0; i < comparison.moves[0].size(); ++i)
      rows.push_back({"", fmt::format("{:3}.", i + 1), comparison.moves[0][i], comparison.moves[1][i]});
    rows.push_back({"", "", comparison.endings[0], comparison.endings[1]});
    text += left_aligned(rows);
  }
  if (comparison.states[0] == 0) return text;
  if (comparison.is_accepted() || comparison.depth > 0)
    text += fmt::format("  alike in {} ({} and {} searched)\n", coverage_of(comparison),
                        grouped(comparison.states[0]), counted(comparison.states[1], "state"));
  if (const std::string limits = limits_of(comparison); !limits.empty()) text += "  " + limits + '\n';
  return text;
}

std::string evidence_of(const Comparison& comparison) {
  const std::string evidence = comparison.is_accepted() ? coverage_of(comparison) : comparison.reason;
  const std::string limits = limits_of(comparison);
  return limits.empty() ? evidence : evidence + "; " + limits;
}

Json to_json(const ComparedFile& compared) {
  const Comparison& comparison = compared.comparison;
  Json result{{"file", compared.file},         {"verdict", compared.verdict()},
              {"depth", comparison.depth},     {"states", comparison.states},
              {"matches", comparison.matches}, {"unpaired_matches", comparison.unpaired_matches}};
  for (const std::optional<std::size_t>& limit : comparison.step_limits)
    result["step_limits"].push_back(limit ? Json(*limit) : Json());
  if (!comparison.reason.empty()) result["reason"] = comparison.reason;
  if (comparison.parting) result.update({{"moves", comparison.moves}, {"endings", comparison.endings}});
  return result;
}

}  // namespace

Status CompareCommand::run(const Console& console) const {
  const games::Game model = games::load_game(gdl::read_source(reference));
  Status status = Status::success;
  Json reports = Json::array();
  std::vector<std::vector<std::string>> rows{{"File", "Verdict", "Evidence"}};
  const auto take = [&](const ComparedFile& compared) {
    const Comparison& comparison = compared.comparison;
    if (!comparison.is_accepted()) status = Status::bad_input;
    *console.err << compared.errors;
    reports.push_back(to_json(compared));
    rows.push_back({compared.file, compared.verdict(), evidence_of(comparison)});
    if (!json) *console.out << report_on(compared, reference) << (files.size() > 1 ? "\n" : "") << std::flush;
  };
  for_each_file(files, [&](const std::string& file) { return compare_file(*this, model, file); }, take);
  if (json) {
    print({{"reference", reference}, {"files", reports}}, *console.out);
  } else if (files.size() > 1) {
    *console.out << left_aligned(rows);
  }
  return status;
}

}  // namespace ruletick::cli
