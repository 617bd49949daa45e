#include "cli/controller_report.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "reasoner/samples/sampler.hpp"

namespace ruletick::cli {
namespace {

using fuzzy::Variable;
using sims::Explanation;

constexpr std::size_t most_corners_shown = 16;

/// Rounding leaves a trace where the exact value is 0.
double tidied(const Variable& variable, double value) {
  const bool is_trace = std::abs(value) < 1e-14 * (variable.high - variable.low);
  return is_trace && variable.kind != Variable::Kind::input && !is_weighted(variable.defuzzifier) ? 0 : value;
}

/// A faint degree is not shown as none.
std::string degree_text(double degree) {
  if (degree == 0) return "0";
  return degree < 1e-4 ? fmt::format("{:.0e}", degree) : fmt::format("{:.4f}", degree);
}

std::string degrees_text(const Variable& variable, const Explanation::Variable& told) {
  std::string text;
  for (const fuzzy::TermId term : variable.terms.ids())
    text += fmt::format("    {:<6}  {}\n", degree_text(told.degrees[term]), variable.terms[term].name);
  return text;
}

std::vector<fuzzy::Point> corners_of(const std::vector<fuzzy::Point>& outline) {
  std::vector<fuzzy::Point> corners;
  for (const fuzzy::Point c : outline) {
    if (corners.size() >= 2) {
      const fuzzy::Point a = corners.end()[-2];
      const fuzzy::Point b = corners.back();
      if (std::abs(((b.y - a.y) * (c.x - a.x)) - ((c.y - a.y) * (b.x - a.x))) <= 1e-12 * (c.x - a.x))
        corners.pop_back();
    }
    corners.push_back(c);
  }
  return corners;
}

std::string set_text(const Variable& output, const Explanation::Variable& told) {
  std::string text = degrees_text(output, told);
  if (told.area == 0) return text;
  const std::vector<fuzzy::Point> corners = corners_of(told.set);
  const auto corner = [](fuzzy::Point p) { return fmt::format("({:.6g}, {:.4g})", p.x, p.y); };
  if (corners.size() <= most_corners_shown)
    text += fmt::format("  the aggregated set has the corners {}\n",
                        fmt::join(corners | std::views::transform(corner), " "));
  return text + fmt::format("  its area is {:.6g}, and its height {:.4g}\n", told.area,
                            std::ranges::max(told.set, {}, &fuzzy::Point::y).y);
}

std::string proposals_text(const Variable& output, const Explanation& told) {
  std::string text;
  for (const auto& [rule, place] : output.conclusions) {
    const Explanation::Rule& fired = told.rules[rule];
    if (const std::optional<double> value = fired.conclusions[place].value; value && fired.strength > 0)
      text += fmt::format("    {:<6}  rule {} proposes {:.6g}\n", degree_text(fired.strength),
                          index(rule) + 1, *value);
  }
  return text;
}

std::string method_text(const fuzzy::RuleBase& base, const Variable& output) {
  const std::string method =
      absl::StrReplaceAll(std::string(fuzzy::defuzzifier_names.at(index(output.defuzzifier))), {{"_", " "}});
  const std::string_view norm = fuzzy::s_norm_names.at(index(output.aggregation));
  if (is_weighted(output.defuzzifier)) {
    return fmt::format("the {} of the rules' numbers{}", method,
                       output.aggregation == fuzzy::SNorm::sum
                           ? ""
                           : fmt::format(", each term weighted by its rules' {}", norm));
  }
  return fmt::format("the {} of the conclusions' {}{}", method, norm,
                     base.resolution ? fmt::format(", at {} points", *base.resolution) : "");
}

}  // namespace

std::string value_line(const Variable& variable, std::optional<double> value) {
  if (!value) return fmt::format("{} has no value\n", variable.name);
  if (variable.kind == Variable::Kind::input) return fmt::format("{} = {:.8g}\n", variable.name, *value);
  return fmt::format("{} = {:#.6g}\n", variable.name, tidied(variable, *value));
}

std::string explanation_text(const fuzzy::RuleBase& base, const Explanation& told) {
  std::string text = "Memberships\n";
  for (const fuzzy::VariableId id : base.variables.ids()) {
    if (base.variables[id].kind == Variable::Kind::output) continue;
    text += fmt::format("  {}{}", value_line(base.variables[id], told.variables[id].value),
                        degrees_text(base.variables[id], told.variables[id]));
  }
  text += "\nStrengths of the rules\n";
  for (const fuzzy::RuleId id : base.rules.ids())
    text += fmt::format("{:>4}  {:<6}  {}\n", index(id) + 1, degree_text(told.rules[id].strength),
                        base.text(base.rules[id]));
  text += "\nDefuzzification\n";
  for (const fuzzy::VariableId id : base.outputs) {
    const Variable& output = base.variables[id];
    text += fmt::format("  {} is {}\n{}", output.name, method_text(base, output),
                        is_weighted(output.defuzzifier) ? proposals_text(output, told)
                                                        : set_text(output, told.variables[id]));
    if (told.variables[id].is_default) text += "  no rule gives it a value, so it takes its default\n";
  }
  return text + '\n';
}

Json explanation_json(const fuzzy::RuleBase& base, const Explanation& told) {
  Json result{{"variables", Json::object()}, {"rules", Json::array()}};
  for (const fuzzy::VariableId id : base.variables.ids()) {
    const Explanation::Variable& variable = told.variables[id];
    Json& entry = result["variables"][base.variables[id].name];
    entry["value"] = variable.value.value_or(NAN);
    if (variable.is_default) entry["default"] = true;
    for (const fuzzy::TermId term : variable.degrees.ids())
      entry["degrees"][base.variables[id].terms[term].name] = variable.degrees[term];
    for (const auto [x, y] : corners_of(variable.set)) entry["set"].push_back({x, y});
    if (!variable.set.empty()) entry["area"] = variable.area;
  }
  for (const fuzzy::RuleId id : base.rules.ids()) {
    Json& entry = result["rules"].emplace_back(Json{{"line", gdl::place_of(base.rules[id].span).line},
                                                    {"text", base.text(base.rules[id])},
                                                    {"strength", told.rules[id].strength}});
    for (std::size_t i = 0; const Explanation::Conclusion& conclusion : told.rules[id].conclusions) {
      const Variable& output = base.variables[base.rules[id].conclusions[i++].variable];
      if (conclusion.value) entry["proposes"][output.name] = *conclusion.value;
    }
  }
  return result;
}

std::vector<std::string> describe_paths(const sims::Controller& controller) {
  const fuzzy::RuleBase& base = controller.rules();
  std::vector<std::string> lines{fmt::format("rule base: {}, {} and {}", counted(base.inputs.size(), "input"),
                                             counted(base.outputs.size(), "output"),
                                             counted(base.rules.size(), "rule"))};
  if (const reasoner::SampleKernel* kernel = controller.sampler().kernel()) {
    lines.push_back(
        fmt::format("kernel: {} for 8 points at a time", counted(kernel->operations(), "operation")));
    for (const reasoner::SampleKernel::RoutineCall& call : kernel->calls())
      lines.push_back(fmt::format("one point at a time: the {}", call.relation->name));
  } else if (const std::optional<reasoner::Unsupported>& reason = controller.sampler().refusal()) {
    lines.push_back(
        fmt::format("interpreter: line {}: {}", gdl::place_of(reason->span).line, reason->what()));
  }
  return lines;
}

}  // namespace ruletick::cli
