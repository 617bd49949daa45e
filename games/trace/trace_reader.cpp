#include "games/trace/trace_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "gdl/load.hpp"

namespace ruletick::games {

namespace dom = simdjson::dom;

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
    for (const auto& value : by_role(element, key, read)) {
      if (!value)
        file_->fail(fmt::format("`{}` has nothing for `{}`", key,
                                game_->terms().text(game_->roles[values.next_id()])),
                    key);
      values.push_back(*value);
    }
    return values;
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
      if (key == "moves") {
        state_.moves = for_every_role(value, key, [&](dom::element move) {
          return term(file_->as<std::string_view>(move, key, "terms as strings"), key);
        });
      }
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

const TraceLine* TraceReader::next() {
  const dom::object* object = file_->next();
  return object == nullptr ? nullptr : &parser_->read_state(*object);
}

}  // namespace ruletick::games
