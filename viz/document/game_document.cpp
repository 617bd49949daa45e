#include "viz/document/game_document.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "gdl/lint/lint.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

using games::description::Extent;
using games::description::Family;
using games::description::TermFamily;
using games::description::TerminalClass;
using games::description::TransitionClass;
using games::description::Variables;
using Words = std::vector<std::string>;

constexpr std::size_t most_classes = 16;

std::string number_text(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string count_of(std::uint64_t number, const char* noun, const char* plural_ending = "s") {
  return fmt::format("{} {}{}", number_text(number), noun, number == 1 ? "" : plural_ending);
}

std::string extent_text(Extent extent) {
  if (extent.least > extent.most) return "0";
  return extent.least == extent.most ? std::to_string(extent.least)
                                     : fmt::format("{} to {}", extent.least, extent.most);
}

std::string share_text(std::uint64_t part, std::uint64_t whole) {
  if (part == 0) return "none of the sample";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return fmt::format("{:.{}f}%", percent, std::max(1, 1 - static_cast<int>(std::floor(std::log10(percent)))));
}

std::string power_text(std::uint64_t base, std::uint64_t exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = number_text(base);
  for (const char digit : exponent == 1 ? "" : std::to_string(exponent)) text += raised.at(digit - '0');
  return text;
}

/// Exact while that is short, and then rounded up.
std::string bound_text(double logarithm) {
  if (logarithm < 9) return number_text(std::llround(std::pow(10, logarithm)));
  const double exponent = std::floor(logarithm);
  return fmt::format("{:.1f} × {}", std::ceil(10 * std::pow(10, logarithm - exponent)) / 10,
                     power_text(10, static_cast<std::uint64_t>(exponent)));
}

std::string listed(const Words& words) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  return fmt::format("{} and {}", fmt::join(std::span(words).first(words.size() - 1), ", "), words.back());
}

/// The whole rule that has this head.
std::string rule_text(gdl::Span head) {
  constexpr std::size_t longest = 160;
  gdl::Diagnostics none;
  const std::vector<gdl::Expression> sentences = gdl::parse(*head.source, none);
  const auto sentence =
      std::ranges::find_if(sentences, [&](const gdl::Expression& e) { return e.span.end > head.begin; });
  const std::string text = gdl::lint::one_line(sentence == sentences.end() ? head : sentence->span);
  return Document::code(text.size() <= longest ? text : text.substr(0, longest) + " …");
}

class Author {
 public:
  Author(GameLook& look, const games::description::Description& description)
      : look_(&look), game_(&look.game()), terms_(&game_->terms()), facts_(&description) {}

  Document write() && {
    const games::Record start{.steps = {{.state = games::as_set(game_->start)}}};
    const Scene first = look_->draw(start, 0);
    document_.title = first.title.empty() ? title_of(*game_->program) : first.title;
    introduce();
    write_states();
    say("The initial state s₀ is " + fluents_text(start.steps.front().state) + ".");
    document_.blocks.emplace_back(Document::Figure{{{"start", "The initial state", first}}});
    write_actions();
    write_transitions();
    write_terminals();
    write_matches();
    return std::move(document_);
  }

 private:
  void head(int level, std::string text) {
    document_.blocks.emplace_back(Document::Heading{level, std::move(text)});
  }
  void say(std::string text) { document_.blocks.emplace_back(Document::Paragraph{std::move(text)}); }
  [[nodiscard]] std::string term(gdl::Term value) const { return Document::code(terms_->text(value)); }
  [[nodiscard]] std::string role(games::RoleId id) const { return term(game_->roles[id]); }
  [[nodiscard]] std::string name(Family family) const {
    return Document::code(terms_->spelling(family.first));
  }

  [[nodiscard]] std::string rules_of(gdl::RelationId keyword) const {
    const gdl::Program& program = *game_->program;
    std::vector<gdl::Span> heads;
    for (const gdl::RuleId rule : program.relations[keyword].rules)
      heads.push_back(program.rules[rule].head.span);
    return fmt::format("the {} rules{}", Document::code(program.relations[keyword].name),
                       heads.empty() ? "" : " (" + gdl::lint::lines_text(heads) + ")");
  }

  [[nodiscard]] std::string fluents_text(const games::State& fluents) const {
    constexpr std::size_t most_listed = 24;
    if (fluents.empty()) return "empty";
    std::vector<gdl::Term> sorted = fluents;
    std::ranges::sort(sorted, [&](gdl::Term a, gdl::Term b) { return terms_->reads_before(a, b); });
    Words words;
    for (const gdl::Term fluent : sorted | std::views::take(most_listed)) words.push_back(term(fluent));
    if (sorted.size() > most_listed) words.push_back(fmt::format("{} more", sorted.size() - most_listed));
    return listed(words);
  }

  [[nodiscard]] std::string values_text(const std::vector<gdl::Term>& values) const {
    constexpr std::size_t most_listed = 14;
    const std::optional<int> first = terms_->integer(values.front());
    const std::optional<int> last = terms_->integer(values.back());
    if (first && last && values.size() > 3 && std::int64_t{*last} - *first + 1 == std::ssize(values))
      return fmt::format("{} to {}", *first, *last);
    Words words;
    for (const gdl::Term value : values | std::views::take(most_listed))
      words.push_back(terms_->integer(value) ? terms_->text(value) : term(value));
    if (values.size() > most_listed)
      words.push_back(fmt::format("… ({} in all)", number_text(values.size())));
    return fmt::format("{}", fmt::join(words, ", "));
  }

  static std::string letter(std::size_t position) {
    return position < 26 ? std::string(1, static_cast<char>('A' + position)) : fmt::format("A{}", position);
  }

  /// Like `(cell A B C)`.
  [[nodiscard]] std::string form_of(const TermFamily& family) const {
    if (family.members.size() == 1) return term(family.members.front());
    std::string text = terms_->spelling(family.members.front().functor());
    for (std::size_t i = 0; i < family.arguments.size(); ++i) text += ' ' + letter(i);
    return Document::code('(' + text + ')');
  }

  /// Those with the same values are named together.
  [[nodiscard]] std::string arguments_text(const TermFamily& family) const {
    Words parts;
    for (std::size_t i = 0; i < family.arguments.size() && family.members.size() > 1; ++i) {
      if (std::ranges::find(family.arguments, family.arguments[i]) - family.arguments.begin() <
          static_cast<std::ptrdiff_t>(i))
        continue;
      Words letters;
      for (std::size_t j = i; j < family.arguments.size(); ++j) {
        if (family.arguments[j] == family.arguments[i]) letters.push_back(letter(j));
      }
      parts.push_back(fmt::format("{}: {}", fmt::join(letters, ", "), values_text(family.arguments[i])));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }

  void introduce() {
    Words roles;
    for (const games::RoleId id : game_->roles.ids()) roles.push_back(role(id));
    say(
        fmt::format("The game is a tuple (R, S, s₀, A, L, δ, T, u): roles, states, an initial state, "
                    "actions, legal actions, a "
                    "transition function, terminal states and utilities. R is {}.",
                    listed(roles)));
    const std::string matches = fmt::format("{} between random players, with seed {}",
                                            count_of(facts_->tally.matches, "match", "es"), facts_->seed);
    say(facts_->exact_states
            ? fmt::format("Every reachable state was searched. The shares are from {}.", matches)
            : fmt::format("The game was not searched whole. The classes, shares and ranges are from {}, so "
                          "rare cases may be missing.",
                          matches));
    if (facts_->ill_formed > 0)
      say("Some states lack a legal move or a proper goal, and are left out; " +
          Document::code("ruletick check") + " explains them.");
  }

  [[nodiscard]] static std::string reading_of(const Variables& variables) {
    std::array<Words, 2> letters;
    for (std::size_t i = 0; i < variables.is_value.size(); ++i)
      letters.at(variables.is_value[i] ? 1 : 0).push_back(letter(i));
    if (letters[1].empty()) return variables.may_be_empty ? "true or false" : "always true";
    const auto tuple = [](const Words& words) {
      return words.size() == 1 ? words.front() : fmt::format("({})", fmt::join(words, ", "));
    };
    return fmt::format("one {}{}{}", tuple(letters[1]), variables.may_be_empty ? " or none" : "",
                       letters[0].empty() ? "" : " for each " + tuple(letters[0]));
  }

  void write_states() {
    head(2, "States");
    say("A state is a set of fluents. Those of one name make up one or more state variables.");
    Document::Table table{{"Fluents", "Arguments", "Variables", "Values", "True at once", "Combinations"}};
    double logarithm = 0;
    std::size_t fluents = 0;
    for (const Variables& variables : facts_->variables) {
      Words factors;
      std::size_t count = 0;
      for (const auto& [values, number] : variables.by_values) {
        if (values > 1) factors.push_back(power_text(values, number));
        count += number;
      }
      table.push_back({form_of(variables.fluents), arguments_text(variables.fluents), number_text(count),
                       reading_of(variables), extent_text(variables.at_once),
                       factors.empty() ? "1" : fmt::format("{}", fmt::join(factors, " × "))});
      logarithm += variables.logarithm();
      fluents += variables.fluents.members.size();
    }
    document_.blocks.emplace_back(std::move(table));
    if (const std::optional<std::size_t> exact = facts_->exact_states) {
      say(fmt::format("The product bounds the number of states by {}. Exactly {} reachable.",
                      bound_text(logarithm), number_text(*exact) + (exact == 1U ? " is" : " are")));
    } else if (facts_->lists_all_terms) {
      say(
          fmt::format("The product bounds the number of states by {}. That takes the column Values for "
                      "granted, which held in all {} that were "
                      "seen. From the rules alone there are at most {}, and so {} states.",
                      bound_text(logarithm), count_of(facts_->states_seen, "state"),
                      count_of(fluents, "fluent"), power_text(2, fluents)));
    } else {
      say(
          fmt::format("The product is {}. The rules are too large to list every fluent, so it bounds only "
                      "the states over those that were seen.",
                      bound_text(logarithm)));
    }
  }

  void write_actions() {
    head(2, "Actions");
    say(
        fmt::format("In each step every role r picks one action of A(r). It must be in L(r, s), which {} "
                    "derive from the state s.",
                    rules_of(gdl::keyword::legal)));
    Document::Table table{{"Role", "Kind", "Arguments", "Actions", "Share of its moves"}};
    Words choices;
    for (const games::RoleId id : game_->roles.ids()) {
      const games::description::Actions& actions = facts_->actions[id];
      for (const TermFamily& kind : actions.kinds) {
        const auto made = actions.made.find(games::checking::family_of(kind.members.front()));
        table.push_back({role(id), form_of(kind), arguments_text(kind), number_text(kind.members.size()),
                         share_text(made == actions.made.end() ? 0 : made->second, facts_->steps)});
      }
      choices.push_back(fmt::format("{} for {}", extent_text(actions.choices), role(id)));
    }
    document_.blocks.emplace_back(std::move(table));
    say(fmt::format(
        "{}The number of legal actions in a state is {}.",
        facts_->lists_all_terms ? "" : "The table has only the actions that were seen to be legal. ",
        listed(choices)));
  }

  [[nodiscard]] std::string kinds_text(const TransitionClass& transition) const {
    Words words;
    for (const games::RoleId id : transition.moves.ids())
      words.push_back(role(id) + ": " + name(transition.moves[id]));
    return fmt::format("{}", fmt::join(words, ", "));
  }

  [[nodiscard]] std::string changes_text(const TransitionClass& transition) const {
    Words words;
    for (const auto& [family, change] : transition.changes) {
      Words parts;
      if (change.lost.most > 0) parts.push_back("loses " + extent_text(change.lost));
      if (change.gained.most > 0) parts.push_back("gains " + extent_text(change.gained));
      words.push_back(name(family) + ' ' + listed(parts));
    }
    return words.empty() ? "none" : fmt::format("{}", fmt::join(words, "; "));
  }

  [[nodiscard]] std::string moves_of(const games::Record& record, std::size_t step) const {
    return Document::code(moves_text(*game_, record, step));
  }

  template <class Class>
  std::span<const Class> commonest(const std::vector<Class>& classes, Document::Table& table,
                                   std::uint64_t whole) {
    if (classes.size() <= most_classes) return classes;
    std::uint64_t count = 0;
    for (const Class& rare : classes | std::views::drop(most_classes)) count += rare.count;
    Words& row = table.emplace_back(table.front().size());
    row.front() = fmt::format("{} more", classes.size() - most_classes);
    row.back() = share_text(count, whole);
    return std::span(classes).first(most_classes);
  }

  void write_transitions() {
    head(2, "Transitions");
    Words timed;
    for (const Family& family : facts_->timed) timed.push_back(name(family));
    say(fmt::format(
        "δ(s, a) is the set of fluents that {} derive from the state s and the joint action a. Its steps "
        "fall into classes, by the kinds "
        "of action and by how many fluents of each name go and come.{}",
        rules_of(gdl::keyword::next),
        timed.empty() ? ""
                      : fmt::format(" The table leaves out {}, which the number of steps alone decides.",
                                    listed(timed))));
    Document::Table table{{"Class", "Actions", "Changes", "Share of steps"}};
    for (const TransitionClass& transition : facts_->transitions | std::views::take(most_classes))
      table.push_back({std::to_string(table.size()), kinds_text(transition), changes_text(transition),
                       share_text(transition.count, facts_->steps)});
    const std::span<const TransitionClass> shown = commonest(facts_->transitions, table, facts_->steps);
    document_.blocks.emplace_back(std::move(table));
    for (std::size_t number = 1; const TransitionClass& transition : shown) {
      const games::Record& example = transition.example;
      const games::State lost = games::without(example.steps[0].state, example.steps[1].state);
      const games::State gained = games::without(example.steps[1].state, example.steps[0].state);
      head(3, fmt::format("Transition {}", number));
      say(fmt::format("For example, {} removes {}. It adds {}.", moves_of(example, 1),
                      lost.empty() ? "nothing" : fluents_text(lost),
                      gained.empty() ? "nothing" : fluents_text(gained)));
      document_.blocks.emplace_back(
          Document::Figure{{{fmt::format("transition-{}-before", number), "Before", look_->draw(example, 0)},
                            {fmt::format("transition-{}-after", number), "After", look_->draw(example, 1)}}});
      ++number;
    }
  }

  void write_unseen_endings() {
    constexpr std::size_t most_listed = 5;
    std::set<std::uint32_t> known;
    for (const TerminalClass& terminal : facts_->terminals) {
      for (const gdl::Span rule : terminal.rules) known.insert(rule.begin);
    }
    Words unseen;
    for (const gdl::RuleId id : game_->program->relations[gdl::keyword::terminal].rules) {
      const gdl::Span rule = game_->program->rules[id].head.span;
      if (known.insert(rule.begin).second && unseen.size() < most_listed) unseen.push_back(rule_text(rule));
    }
    if (!unseen.empty()) say(fmt::format("No match was seen to end by {}.", listed(unseen)));
  }

  void write_terminals() {
    constexpr std::size_t across = 3;
    head(2, "Terminal states and utilities");
    say(fmt::format("A state s is in T if one of {} fires. Then {} give each role r its utility u(r, s).",
                    rules_of(gdl::keyword::terminal), rules_of(gdl::keyword::goal)));
    if (facts_->terminals.empty()) {
      say("No match was seen to end well.");
      return;
    }
    Document::Table table{{"Class", "Rules that fire", "Utilities", "Share of matches"}};
    for (const TerminalClass& terminal : facts_->terminals | std::views::take(most_classes)) {
      Words rules(terminal.rules.size());
      std::ranges::transform(terminal.rules, rules.begin(), rule_text);
      Words goals;
      for (const games::RoleId id : terminal.goals.ids())
        goals.push_back(role(id) + ": " + extent_text(terminal.goals[id]));
      table.push_back({std::to_string(table.size()), listed(rules), fmt::format("{}", fmt::join(goals, ", ")),
                       share_text(terminal.count, facts_->tally.matches)});
    }
    const std::span<const TerminalClass> shown = commonest(facts_->terminals, table, facts_->tally.matches);
    document_.blocks.emplace_back(std::move(table));
    write_unseen_endings();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      if (i % across == 0) document_.blocks.emplace_back(Document::Figure{});
      std::get<Document::Figure>(document_.blocks.back())
          .panels.push_back({fmt::format("terminal-{}", i + 1), fmt::format("Class {}", i + 1),
                             look_->draw(shown[i].example, shown[i].example.last())});
    }
  }

  [[nodiscard]] Document::Table moves_table(const games::Record& record) const {
    constexpr std::size_t most_moves = 200;
    constexpr std::size_t longest_of_four = 26;
    const std::size_t last = std::min(record.last(), most_moves);
    const bool are_short = std::ranges::all_of(
        std::views::iota(std::size_t{1}, last + 1),
        [&](std::size_t step) { return moves_of(record, step).size() <= longest_of_four; });
    const std::size_t across = std::min<std::size_t>(last, are_short ? 4 : 2);
    Document::Table table{{"Steps", "Actions"}};
    for (std::size_t step = 1; step <= last; ++step) {
      if ((step - 1) % across == 0)
        table.push_back({extent_text({static_cast<std::int64_t>(step),
                                      static_cast<std::int64_t>(std::min(last, step + across - 1))})});
      table.back().push_back(moves_of(record, step));
    }
    if (record.last() > last) table.push_back({"…"});
    for (Words& row : table) row.resize(across + 1);
    return table;
  }

  void write_matches() {
    if (facts_->matches.empty()) return;
    head(2, "Random matches");
    say(fmt::format("A match lasts {:.1f} steps on average; the shortest had {} and the longest {}.",
                    facts_->tally.mean_length(), number_text(facts_->tally.shortest),
                    number_text(facts_->tally.longest)));
    for (std::size_t number = 1; const games::Record& record : facts_->matches) {
      head(3, fmt::format("Match {}", number));
      const auto& outcome = record.outcome;
      say(fmt::format(
          "After {} it {}.", count_of(record.last(), "step"),
          outcome ? "ends with " + Document::code(games::describe(*game_, *outcome)) : "has no proper end"));
      Document::Figure figure;
      for (const std::size_t step : std::set{record.last() / 3, 2 * record.last() / 3, record.last()})
        figure.panels.push_back({fmt::format("match-{}-step-{}", number, step), fmt::format("Step {}", step),
                                 look_->draw(record, step)});
      document_.blocks.emplace_back(std::move(figure));
      if (record.last() > 0) document_.blocks.emplace_back(moves_table(record));
      ++number;
    }
  }

  GameLook* look_;
  const games::Game* game_;
  const gdl::TermPool* terms_;
  const games::description::Description* facts_;
  Document document_;
};

}  // namespace

Document game_document(GameLook& look, const games::description::Description& description) {
  return Author(look, description).write();
}

}  // namespace ruletick::viz
