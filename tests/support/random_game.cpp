#include "random_game.hpp"

#include <algorithm>
#include <ranges>

namespace ruletick::testing {
namespace {

std::vector<std::string> constants() { return {"a", "b", "c"}; }
std::vector<std::string> all_variables() { return {"?x", "?y", "?z"}; }

}  // namespace

RandomGame::RandomGame(std::uint64_t seed) : random_(seed, 0) {
  const Tree any{"_"};
  const auto apply = [](const char* word, std::vector<Tree> parts) { return Tree{word, std::move(parts)}; };
  const auto wrap = [&](const char* word, const std::vector<Tree>& inner, const char* role = nullptr) {
    std::vector<Tree> result;
    result.reserve(inner.size());
    for (const Tree& tree : inner)
      result.push_back(role != nullptr ? apply(word, {{role}, tree}) : apply(word, {tree}));
    return result;
  };
  const std::vector<Tree> fluents{
      apply("on", {any, any}), apply("mark", {any}), apply("box", {apply("lid", {any}), any}), {"flag"}};
  const std::vector<Tree> moves{apply("put", {any, any}), apply("take", {any})};
  std::vector<Template> known{apply("edge", {any, any}), apply("some", {any})};
  const auto learn = [&](const std::vector<Tree>& more) {
    known.insert(known.end(), more.begin(), more.end());
  };
  const auto define = [&](const std::vector<Tree>& heads, bool recursive) {
    add_stratum(heads, known, recursive);
    learn(heads);
  };

  // The roles are constants too, so a variable may stand for one.
  std::vector<Rule>& facts = strata_.emplace_back();
  facts = {{apply("role", {{"a"}})}, {apply("role", {{"b"}})}, {apply("init", {apply("tick", {{"a"}})})}};
  for (const std::string& constant : constants()) facts.push_back({apply("thing", {{constant}})});
  for (int i = 0; i < 7; ++i) facts.push_back({fill(any_of(known), {})});
  for (int i = 0; i < 6; ++i) facts.push_back({fill(any_of(wrap("init", fluents)), {})});
  if (chance(80))
    facts.insert(facts.end(), {{apply("legal", {{"a"}, {"wait"}})}, {apply("legal", {{"b"}, {"wait"}})}});
  define({apply("link", {any, any}), apply("far", {apply("pair", {any, any})})}, true);

  for (int twice = 0; twice < 2; ++twice) learn(wrap("true", fluents));
  learn({apply("true", {apply("tick", {any})})});
  define({apply("reach", {any, any}), apply("near", {any})}, true);
  define({apply("held", {any, apply("in", {any})}), {"quiet"}}, false);
  // One role's moves may rest on the other's, even negated: that is stratified by argument, not by name.
  define(wrap("legal", moves, "a"), false);
  add_stratum(wrap("legal", moves, "b"), known, false);

  const Tree last_tick = apply("true", {apply("tick", {{"c"}})});
  const Tree won = fill(any_of(known), {});
  strata_.push_back(
      {{{"terminal"}, {last_tick, fill(any_of(known), {})}},
       {apply("goal", {{"a"}, {"100"}}), {won}},
       {apply("goal", {{"a"}, {"0"}}), {chance(90) ? apply("not", {won}) : fill(any_of(known), {})}},
       {apply("goal", {{"b"}, {"50"}})}});
  if (chance(50)) strata_.back().push_back({{"terminal"}, {apply("true", {{"late"}})}});

  for (const char* role : {"a", "b", "_"}) learn(wrap("does", moves, role));
  define({apply("hit", {any, any}), apply("swept", {any})}, true);
  add_stratum(wrap("next", fluents), known, false);
  const auto after = [&](Tree fluent, const char* tick) {
    strata_.back().push_back(
        {apply("next", {std::move(fluent)}), {apply("true", {apply("tick", {{tick}})})}});
  };
  after(apply("tick", {{"b"}}), "a");
  after(apply("tick", {{"c"}}), "b");
  after(chance(50) ? apply("tick", {{any_of(constants())}}) : Tree{"late"}, "c");
}

RandomGame::Tree RandomGame::fill(Template tree, const std::vector<std::string>& variables) {
  if (tree.word == "_") return {variables.empty() || chance(20) ? any_of(constants()) : any_of(variables)};
  for (Tree& part : tree.parts) part = fill(part, variables);
  return tree;
}

RandomGame::Tree RandomGame::test(const std::vector<Template>& settled,
                                  const std::vector<std::string>& variables, int depth) {
  if (depth > 0 && chance(35)) return {"not", {test(settled, variables, depth - 1)}};
  if (depth > 0 && chance(35))
    return {"or", {test(settled, variables, depth - 1), test(settled, variables, depth - 1)}};
  return fill(chance(30) ? Tree{"distinct", {{"_"}, {"_"}}} : any_of(settled), variables);
}

RandomGame::Rule RandomGame::rule(const Template& head, const std::vector<Template>& settled,
                                  const std::vector<Template>& recursive) {
  Rule result;
  std::vector<std::string> bound;
  for (std::size_t i = 1 + random_.below(2); i > 0; --i) {
    collect_variables(result.body.emplace_back(fill(any_of(settled), all_variables())), bound);
  }
  for (std::size_t i = recursive.empty() ? 0 : random_.below(3); i > 0; --i) {
    std::vector<std::string> used;
    collect_variables(result.body.emplace_back(fill(any_of(recursive), all_variables())), used);
    // The recursion restriction wants these bound from outside the cycle too.
    for (const std::string& variable : used)
      result.body.push_back({"thing", {{bound.emplace_back(variable)}}});
  }
  if (chance(20)) {
    bound.emplace_back("?z");
    result.body.push_back({"or", {{"some", {{"?z"}}}, fill({"edge", {{"?z"}, {"_"}}}, all_variables())}});
  }
  // Now and then there are so many `or`s that they become helper relations.
  const bool many = chance(8);
  for (std::size_t i = many ? 6 : random_.below(3); i > 0; --i) {
    result.body.push_back(many ? Tree{"or", {test(settled, bound, 1), {"not", {test(settled, bound, 0)}}}}
                               : test(settled, bound, 2));
  }
  result.head = fill(head, bound);
  for (std::size_t i = result.body.size(); i > 1; --i)
    std::swap(result.body[i - 1], result.body[random_.below(i)]);
  return result;
}

void RandomGame::add_stratum(const std::vector<Template>& heads, const std::vector<Template>& settled,
                             bool recursive) {
  std::vector<Rule>& rules = strata_.emplace_back();
  for (const Template& head : heads) {
    rules.push_back(rule(head, settled, {}));
    for (int i = 0; i < 2; ++i)
      rules.push_back(rule(head, settled, recursive ? heads : std::vector<Template>()));
  }
}

void RandomGame::collect_variables(const Tree& tree, std::vector<std::string>& variables) {
  if (tree.word.starts_with('?')) variables.push_back(tree.word);
  for (const Tree& part : tree.parts) collect_variables(part, variables);
}

std::string RandomGame::print(const Tree& tree, const Values& values) {
  if (tree.word.starts_with('?')) return values.at(tree.word[1] - 'x');
  if (tree.parts.empty()) return tree.word;
  std::string text = '(' + tree.word;
  for (const Tree& part : tree.parts) text += ' ' + print(part, values);
  return text + ')';
}

std::string RandomGame::text() const {
  const Values names{"?x", "?y", "?z"};
  std::string result;
  for (const Rule& each : strata_ | std::views::join) {
    Tree sentence{"<=", each.body};
    sentence.parts.insert(sentence.parts.begin(), each.head);
    result += print(sentence, names) + '\n';
  }
  return result;
}

bool RandomGame::holds(const Tree& formula, const Values& values, const Facts& facts) {
  if (formula.word == "not") return !holds(formula.parts[0], values, facts);
  if (formula.word == "or")
    return holds(formula.parts[0], values, facts) || holds(formula.parts[1], values, facts);
  if (formula.word == "distinct") return print(formula.parts[0], values) != print(formula.parts[1], values);
  return facts.contains(print(formula, values));
}

RandomGame::Facts RandomGame::derive(Facts facts) const {
  std::vector<Values> assignments;
  for (const std::string& x : constants()) {
    for (const std::string& y : constants()) {
      for (const std::string& z : constants()) assignments.push_back({x, y, z});
    }
  }
  for (const std::vector<Rule>& stratum : strata_) {
    for (std::size_t before = 0; before != facts.size();) {
      before = facts.size();
      for (const Rule& each : stratum) {
        for (const Values& values : assignments) {
          if (std::ranges::all_of(each.body,
                                  [&](const Tree& literal) { return holds(literal, values, facts); })) {
            facts.insert(print(each.head, values));
          }
        }
      }
    }
  }
  return facts;
}

}  // namespace ruletick::testing
