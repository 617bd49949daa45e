#include "games/trace/trace_writer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "reasoner/trace/trace_header.hpp"

namespace ruletick::games {

std::string trace_header(const Engine& engine, std::uint64_t seed, const PerRole<std::string>& players) {
  const Game& game = engine.game();
  auto header = reasoner::TraceHeader::of(*game.program, engine.name(), seed);
  for (const RoleId role : game.roles.ids())
    header.players.emplace_back(game.terms().text(game.roles[role]), players[role]);
  if (game.start != Game(game.program).start) {
    std::vector<std::string>& start = header.start.emplace();
    for (const Term fluent : game.start) start.push_back(game.terms().text(fluent));
  }
  return header.line();
}

void TraceWriter::write_term(std::string& out, Term term) {
  const auto [entry, added] = quoted_.try_emplace(term);
  if (added) entry->second = reasoner::quoted(game_->terms().text(term));
  out += entry->second;
}

void TraceWriter::write_list(std::string& out, std::span<const Term> terms) {
  out += '[';
  for (const Term term : terms) {
    write_term(out, term);
    out += ',';
  }
  if (!terms.empty()) out.pop_back();
  out += ']';
}

template <class Write>
void TraceWriter::write_by_role(std::string& out, std::string_view key, const Write& write) {
  out.append(",\"").append(key).append("\":{");
  for (const RoleId role : game_->roles.ids()) {
    write_term(out, game_->roles[role]);
    out += ':';
    write(role);
    out += ',';
  }
  out.back() = '}';
}

void TraceWriter::write_state(std::string& out, std::uint64_t number, const Match& match,
                              const JointMove* moves) {
  out.append("{\"match\":").append(fmt::format_int(number).c_str());
  out.append(",\"step\":").append(fmt::format_int(match.step()).c_str()).append(",\"state\":");
  sorted_ = match.state();
  if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
  write_list(out, sorted_);
  out += match.is_terminal() ? ",\"terminal\":true" : ",\"terminal\":false";
  if (!match.is_terminal())
    write_by_role(out, "legal", [&](RoleId role) { write_list(out, match.legal(role)); });
  if (moves != nullptr) write_by_role(out, "moves", [&](RoleId role) { write_term(out, (*moves)[role]); });
  if (const std::optional<Outcome>& outcome = match.outcome()) {
    write_by_role(out, "goals", [&](RoleId role) { out += fmt::format_int((*outcome)[role]).c_str(); });
  }
  out += "}\n";
}

}  // namespace ruletick::games
