#include "games/trace/trace_writer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "reasoner/trace/trace_header.hpp"

namespace ruletick::games {
namespace {

// Terms are copied in blocks of a fixed size, which needs no call. Both buffers leave a block spare.
constexpr std::size_t copied_at_once = 32;

}  // namespace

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

const TraceWriter::Quoted& TraceWriter::add_quoted(Term term) {
  const std::string text = reasoner::quoted(game_->terms().text(term)) + ',';
  const std::size_t offset = texts_.size() - std::min(texts_.size(), copied_at_once);
  texts_.resize(offset);
  texts_.append(text).append(copied_at_once, ' ');
  return quoted_[term] = {.prefix = sorter_.prefix(term), .offset = offset, .length = text.size()};
}

inline const TraceWriter::Quoted& TraceWriter::quoted(Term term) {
  const auto known = quoted_.find(term);
  return known != quoted_.end() ? known->second : add_quoted(term);
}

inline char* TraceWriter::make_room(std::size_t bytes) {
  if (length_ + bytes + copied_at_once > line_.size()) line_.resize(2 * (length_ + bytes + copied_at_once));
  return line_.data() + std::exchange(length_, length_ + bytes);
}

inline void TraceWriter::write(std::string_view text) {
  std::memcpy(make_room(text.size()), text.data(), text.size());
}

inline void TraceWriter::write(const Quoted& term) {
  const std::size_t length = term.length;
  const char* text = texts_.data() + term.offset;
  char* out = make_room(length);
  for (std::size_t at = 0; at < length; at += copied_at_once)
    std::memcpy(out + at, text + at, copied_at_once);
}

/// Returns whether the terms were in order.
bool TraceWriter::write_list(std::span<const Term> terms) {
  write("[");
  bool is_sorted = true;
  std::uint64_t former = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Quoted& term = quoted(terms[i]);
    if (term.prefix <= former && i > 0)
      is_sorted = is_sorted && term.prefix == former && terms[i - 1] < terms[i];
    former = term.prefix;
    write(term);
  }
  if (!terms.empty()) --length_;
  write("]");
  return is_sorted;
}

/// Each value comes with a comma.
template <class Write>
void TraceWriter::write_by_role(std::string_view opening, const Write& write_value) {
  write(opening);
  for (const RoleId role : game_->roles.ids()) {
    write(quoted(game_->roles[role]));
    line_[length_ - 1] = ':';
    write_value(role);
  }
  line_[length_ - 1] = '}';
}

std::string_view TraceWriter::line(std::uint64_t number, const Match& match, const JointMove* moves) {
  const auto write_number = [this](const fmt::format_int& digits) { write({digits.data(), digits.size()}); };
  length_ = 0;
  write(R"({"match":)");
  write_number(fmt::format_int(number));
  write(R"(,"step":)");
  write_number(fmt::format_int(match.step()));
  write(R"(,"state":)");
  if (const std::size_t before = length_; !write_list(match.state())) {
    sorted_ = match.state();
    sorter_.sort(sorted_);
    length_ = before;
    write_list(sorted_);
  }
  if (match.is_terminal()) {
    write(R"(,"terminal":true)");
  } else {
    write_by_role(R"(,"terminal":false,"legal":{)", [&](RoleId role) {
      write_list(match.legal(role));
      write(",");
    });
  }
  if (moves != nullptr) write_by_role(R"(,"moves":{)", [&](RoleId role) { write(quoted((*moves)[role])); });
  if (const std::optional<Outcome>& outcome = match.outcome()) {
    write_by_role(R"(,"goals":{)", [&](RoleId role) {
      write_number(fmt::format_int((*outcome)[role]));
      write(",");
    });
  }
  write("}\n");
  return {line_.data(), length_};
}

}  // namespace ruletick::games
