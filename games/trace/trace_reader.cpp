#include "games/trace/trace_reader.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "gdl/load.hpp"

namespace ruletick::games {

namespace dom = simdjson::dom;

namespace {

/// The whole line that starts so many bytes ahead, if it ends before about `limit`.
std::optional<std::string_view> coming_line(reasoner::TraceFile& file, std::size_t at, std::size_t limit) {
  for (std::size_t wanted = at + 1; wanted <= limit;) {
    const std::string_view text = file.peek(wanted);
    if (const std::size_t end = text.find('\n', at); end != std::string_view::npos)
      return text.substr(at, end - at);
    if (text.size() < wanted) break;
    wanted = (2 * text.size()) - at;
  }
  return std::nullopt;
}

}  // namespace

class TraceReader::Parser {
 public:
  Parser(reasoner::TraceFile& file, const Game& game) : file_(&file), game_(&game) {}

  Term term(std::string_view text, std::string_view key) {
    if (const auto known = terms_.find(absl::string_view(text.data(), text.size())); known != terms_.end())
      return known->second;
    std::vector<std::pair<Term, gdl::Span>> terms;
    try {
      terms = gdl::read_terms(gdl::Source({}, std::string(text)), game_->terms());
    } catch (const gdl::InputError& error) {
      file_->fail(fmt::format("in `{}`, {:?} is no term of this game: {}", key, text,
                              error.diagnostics().front().message),
                  key);
    }
    if (terms.size() != 1) file_->fail(fmt::format("in `{}`, {:?} is not one term", key, text), key);
    return terms_[std::string(text)] = terms.front().first;
  }

  std::vector<Term> term_list(dom::element element, std::string_view key) {
    const auto array = file_->as<dom::array>(element, key, "a list of terms");
    std::vector<Term> terms;
    terms.reserve(array.size());
    for (const dom::element item : array)
      terms.push_back(term(file_->as<std::string_view>(item, key, "terms as strings"), key));
    return terms;
  }

  template <class Read>
  auto by_role(dom::element element, std::string_view key, const Read& read) {
    PerRole<std::optional<decltype(read(element))>> values(game_->roles.size());
    for (const auto [name, value] : file_->as<dom::object>(element, key, "an entry for each role")) {
      const auto role = std::ranges::find(game_->roles, term(name, key));
      if (role == game_->roles.end()) file_->fail(fmt::format("in `{}`, {:?} is not a role", key, name), key);
      auto& entry = values[static_cast<RoleId>(role - game_->roles.begin())];
      if (entry) file_->fail(fmt::format("`{}` names {:?} twice", key, name), key);
      entry = read(value);
    }
    return values;
  }

  template <class Read>
  auto for_every_role(dom::element element, std::string_view key, const Read& read) {
    PerRole<decltype(read(element))> values;
    values.reserve(game_->roles.size());
    for (const auto& value : by_role(element, key, read)) {
      if (!value)
        file_->fail(fmt::format("`{}` has nothing for `{}`", key,
                                game_->terms().text(game_->roles[values.next_id()])),
                    key);
      values.push_back(*value);
    }
    return values;
  }

  JointMove joint_move(dom::element element) {
    constexpr std::string_view key = "moves";
    return for_every_role(element, key, [&](dom::element move) {
      return term(file_->as<std::string_view>(move, key, "terms as strings"), key);
    });
  }

  /// Parses a line only from its `moves` on, which as a rule are last. Nothing if they cannot be read.
  std::optional<JointMove> glance_at_moves(std::string_view line) {
    constexpr std::string_view key = R"("moves")";
    std::size_t at = line.rfind(key);
    const auto opens_object = [&] {
      const std::size_t value = line.find_first_not_of(": ", at + key.size());
      return value != std::string_view::npos && line[value] == '{';
    };
    while (at != std::string_view::npos && !opens_object()) at = line.substr(0, at).rfind(key);
    if (at == std::string_view::npos) return std::nullopt;
    tail_.assign(1, '{').append(line.substr(at)).append(simdjson::SIMDJSON_PADDING, ' ');
    dom::element moves;
    if (json_.parse(tail_.data(), tail_.size() - simdjson::SIMDJSON_PADDING, false)["moves"].get(moves) !=
        simdjson::SUCCESS)
      return std::nullopt;
    try {
      return joint_move(moves);
    } catch (const gdl::InputError&) {
      return std::nullopt;  // It is reported when the line's turn comes.
    }
  }

  const TraceLine& read_state(const dom::object& object) {
    state_ = {};
    std::optional<std::uint64_t> match;
    std::optional<std::uint64_t> step;
    for (const auto field : object) {
      const std::string_view key = field.key;
      const dom::element value = field.value;
      if (value.is_null()) continue;
      if (key == "match") match = file_->as<std::uint64_t>(value, key, "a whole number");
      if (key == "step") step = file_->as<std::uint64_t>(value, key, "a whole number");
      if (key == "state") state_.state = term_list(value, key);
      if (key == "terminal") state_.terminal = file_->as<bool>(value, key, "true or false");
      if (key == "legal")
        state_.legal = by_role(value, key, [&](dom::element moves) { return term_list(moves, key); });
      if (key == "moves") state_.moves = joint_move(value);
      if (key == "goals")
        state_.goals = for_every_role(value, key, [&](dom::element goal) { return goal_value(goal); });
    }
    if (!match || !step) file_->fail(fmt::format("this line has no `{}`", match ? "step" : "match"));
    state_.match = *match;
    state_.step = *step;
    return state_;
  }

  [[nodiscard]] int goal_value(dom::element goal) const {
    const auto value = file_->as<std::int64_t>(goal, "goals", "whole numbers");
    if (!std::in_range<int>(value))
      file_->fail(fmt::format("{} is too large for a goal value", value), "goals");
    return static_cast<int>(value);
  }

 private:
  reasoner::TraceFile* file_;
  const Game* game_;
  absl::flat_hash_map<std::string, Term> terms_;
  TraceLine state_;
  std::string tail_;
  dom::parser json_;
};

TraceReader::TraceReader(reasoner::TraceFile& file, const Game& game)
    : file_(&file), parser_(std::make_unique<Parser>(file, game)) {
  file.expect_rules(*game.program);
  if (const std::optional<std::vector<std::string>>& fluents = file.header().start) {
    State state;
    for (const std::string& fluent : *fluents) state.push_back(parser_->term(fluent, "start"));
    start_ = as_set(std::move(state));
  }
}

TraceReader::~TraceReader() = default;

Preview TraceReader::preview() {
  constexpr std::string_view opening = R"({"match":)";
  constexpr std::size_t enough = Rehearsal::most_trace_bytes;
  Preview result;
  bool is_within_match = false;
  // The last match is seen to its end, unless it is very long.
  for (std::size_t at = 0;
       is_within_match || (result.scripts.size() < Rehearsal::most_matches && at < enough);) {
    const std::optional<std::string_view> line = coming_line(*file_, at, 2 * enough);
    if (!line) break;
    at += line->size() + 1;
    if (!is_within_match) {
      if (line->find(R"("step")") == std::string_view::npos) continue;
      std::uint64_t& number = result.numbers.emplace_back();
      if (line->starts_with(opening)) std::from_chars(line->begin() + opening.size(), line->end(), number);
      result.scripts.emplace_back();
    }
    std::optional<JointMove> moves = parser_->glance_at_moves(*line);
    is_within_match = moves.has_value();
    if (moves) result.scripts.back().push_back(std::move(*moves));
  }
  return result;
}

const TraceLine* TraceReader::next() {
  const dom::object* object = file_->next();
  return object == nullptr ? nullptr : &parser_->read_state(*object);
}

}  // namespace ruletick::games
