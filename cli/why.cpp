#include "cli/why.hpp"

#include <fmt/ranges.h>

#include "cli/json.hpp"
#include "games/match/match.hpp"
#include "reasoner/explain/explainer.hpp"

namespace ruletick::cli {
namespace {

using reasoner::Reason;
using reasoner::Truth;

constexpr std::size_t lines_when_asked_for_more = 20'000;

Json reason_json(const Reason& reason) {
  Json json{{reason.is_rule ? "rule" : "literal", reason.text},
            {"holds", reason.truth == Truth::unknown ? Json() : Json(reason.truth == Truth::holds)}};
  if (!reason.written.empty()) json["written"] = reason.written;
  if (reason.place.line != 0)
    json.update({{"file", reason.place.file}, {"line", reason.place.line}, {"column", reason.place.column}});
  if (reason.is_rule) json["bindings"] = Json::object();
  for (const auto& [variable, value] : reason.bindings) json["bindings"][variable] = value;
  if (!reason.remark.empty()) json["remark"] = reason.remark;
  if (reason.find_reasons) json["folded"] = true;
  for (const Reason& below : reason.reasons) json["reasons"].push_back(reason_json(below));
  return json;
}

/// Returns whether something vital is left folded.
bool print_tree(const Reason& reason, const std::string& indent, std::ostream& out) {
  out << fmt::format("{:<5}{}{}\n", reason.is_rule ? "" : verdict(reason.truth), indent,
                     join(describe(reason, reason.place.file)));
  bool is_cut = reason.is_vital && reason.find_reasons && reason.remark != reasoner::explained_above;
  for (const Reason& below : reason.reasons)
    is_cut |= print_tree(below, indent + (reason.is_rule ? "  " : "| "), out);
  return is_cut;
}

void print_answer(const Moment& moment, const Reason& answer, std::ostream& out) {
  const auto with = [&](const reasoner::Situation& situation) {
    return games::describe(moment.game, situation.moves);
  };
  out << fmt::format("{} {} at step {}", answer.text,
                     answer.truth == Truth::holds ? "holds" : "does not hold", moment.step);
  if (moment.before) out << fmt::format(", after {}", with(*moment.before));
  if (!moment.now.moves.empty()) out << fmt::format(", with the moves {}", with(moment.now));
  out << '\n';
  if (const Reason* cause = answer.truth == Truth::fails ? root_cause(answer) : nullptr)
    out << fmt::format("{}:{}:{}: the nearest miss fails at {}\n", cause->place.file, cause->place.line,
                       cause->place.column, cause->text);
  out << '\n';
  if (print_tree(answer, "", out)) out << "\nThe explanation goes on; a greater `--depth` shows more.\n";
}

}  // namespace

Status WhyCommand::run(const Console& console) const {
  const Moment moment = open_moment(game, situation);
  reasoner::Explainer explainer(moment.game, moment.now, moment.before);
  Reason answer;
  try {
    answer = explainer.explain("FACT", fmt::format("{}", fmt::join(fact, " ")));
  } catch (const reasoner::NeedsMoves& error) {
    gdl::Diagnostic diagnostic = error.diagnostics().front();
    diagnostic.help = "give them with `--moves`, or ask at a `--step` of a trace that has some";
    throw gdl::InputError(std::move(diagnostic));
  }
  reasoner::Opening opening{.everything = all};
  if (all || depth) opening = {depth.value_or(max_why_depth), lines_when_asked_for_more, all};
  open_up(answer, opening);

  if (game.json) {
    Json json{{"step", moment.step}};
    json.update(reason_json(answer));
    print(json, *console.out);
  } else {
    print_answer(moment, answer, *console.out);
  }
  return Status::success;
}

}  // namespace ruletick::cli
