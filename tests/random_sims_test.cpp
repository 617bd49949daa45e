// Seeded random simulations, on which the fast paths must agree with the interpreter. A failure prints the
// rules.

#include <gtest/gtest.h>

#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

using reasoner::Path;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : words_(seed, 0) {}

  int between(int least, int most) { return least + static_cast<int>(words_.below(most - least + 1)); }
  std::string one_of(const Texts& choices) { return choices[words_.below(choices.size())]; }

  /// Each `{a|b|c}` becomes one of its parts, and each `[1,5]` a number in that range.
  std::string fill(std::string text) {
    for (std::size_t end = text.find('}'); end != std::string::npos; end = text.find('}')) {
      const std::size_t begin = text.rfind('{', end);
      Texts parts(1);
      for (const char letter : text.substr(begin + 1, end - begin - 1)) {
        if (letter == '|') {
          parts.emplace_back();
        } else {
          parts.back() += letter;
        }
      }
      text.replace(begin, end + 1 - begin, one_of(parts));
    }
    for (std::size_t begin = text.find('['); begin != std::string::npos; begin = text.find('[')) {
      const int number =
          between(std::stoi(text.substr(begin + 1)), std::stoi(text.substr(text.find(',', begin) + 1)));
      text.replace(begin, text.find(']') + 1 - begin, std::to_string(number));
    }
    return text;
  }

 private:
  reasoner::RandomWords words_;
};

std::string random_stencil(std::uint64_t seed) {
  Dice dice(seed);
  const std::string axis = "{unbounded|(bounded [1,9])|(wrapped [1,9])|(bounded [10,80])|(wrapped [10,80])}";
  const std::string point = "{?x ?y|(+ ?x [-2,2]) (+ ?y [-2,2])|(- ?x [-1,1]) ?y|?x (+ ?y [-10,10])}";
  const std::string fluent = "{(true (a " + point + "))|(true (b " + point + " {red|blue}))}";
  const std::string test =
      "{" + fluent + "|(not " + fluent +
      ")|(near ?x ?y [0,3])|(near ?x ?y ?n) (> ?n [0,2])|(weight ?x ?y ?w) (< ?w [-2,3])|" + "(moved " +
      point + ")|(not (moved ?x ?y))|(not (marker " + point +
      "))|(true (clock ?t)) (< (mod ?t 5) 3)|(< (random ?x ?y) 0.7)|(distinct (mod (+ ?x ?y) 3) 0)|" +
      "(not (cell (+ ?x 1) ?y))|(cell (- ?x 1) (+ ?y 2))|(count ?all (true (a ?i ?j))) (< (mod ?all 3) 2)}";
  std::string rules = "(grid " + axis + " " + axis + R"( a b)
      (<= (init (a ?x ?y)) (range ?x 0 [0,14]) (range ?y 0 [0,14]) (< (random ?x ?y) 0.4))
      (<= (init (b ?x ?y ?c)) (range ?x 0 9) (range ?y 0 9) (member ?c (list red blue)) (< (random ?x ?y ?c) 0.2))
      (init (clock 0)) (<= (next (clock (+ ?t 1))) (true (clock ?t)))
      (<= (marker {(mod ?t 4) 1|2 3}) (true (clock ?t)))
      (<= (moved (+ ?x [-2,2]) (- ?y [0,1])) (true (a ?x ?y)))
      (<= (step ?dx ?dy) (range ?dx [-2,0] [0,1]) (range ?dy [-1,0] [0,2]))
      (<= (near ?x ?y ?n) (cell ?x ?y) (count ?n (step ?dx ?dy) (true {(a (+ ?x ?dx) (+ ?y ?dy))|(b (+ ?x ?dx) (+ ?y ?dy) ?c)})))
      (<= (weight ?x ?y ?w) (cell ?x ?y) ({sum|max} ?w (- ?dx ?dy) (step ?dx ?dy) (true (a (+ ?x ?dx) (+ ?y ?dy)))))
      {|||(<= (next (b (mod (* ?t 3) 7) 0 {red|green})) (true (clock ?t)))}
      {|(<= (next (b (+ ?x [-1,1]) (+ ?y [-1,1]) ?c)) (true (b ?x ?y ?c)))}
  )";
  const std::string rule = "(<= (next {(a ?x ?y)|(a ?x ?y)|(b ?x ?y {red|blue})}) (cell ?x ?y) {" + fluent +
                           "|(near ?x ?y [1,3])} {|" + test + "} {|" + test + "})\n";
  for (int count = dice.between(2, 4); count > 0; --count) {
    rules += rule;
  }
  return dice.fill(rules);
}

std::string random_agents(std::uint64_t seed) {
  const std::string axis = "{unbounded|(bounded 30)|(wrapped 30)|(wrapped 11)}";
  const std::string other =
      "{(true (a ?o ?q ?u ?k)) {|(distinct ?o ?id)|(distinct ?k ?kind)|(rich ?o)}|(true (b ?o ?q ?u))}";
  const std::string close =
      "{(< (distance ?p ?q) [1,9])|(>= [1,20] (length (- ?q ?p)))|(< (abs (- (x_of ?p) (x_of ?q))) [1,4])|"
      "(< (dot (offset ?p ?q) (offset ?p ?q)) 30)|(> (distance ?p ?q) 5)|(< (distance ?p ?q) (min 6 (abs "
      "?e)))|}";
  const std::string neighbour = other + " " + close;
  const std::string number = "{(count ?n " + neighbour +
                             ")|({sum|mean|min|max} ?n {?u|(distance ?p ?q)|(sin ?u)} " + neighbour +
                             ")|(true (clock ?n))|" + "(mean ?n ?u (true (b ?o ?q ?u)))}";
  const std::string way = "{({sum|mean} ?way (offset ?p ?q) " + neighbour +
                          ")|({argmin|argmax} ?way (offset ?p ?q) (+ ?u (x_of ?q)) " + neighbour +
                          ")|(= ?way (vec (random ?id 1) (- (random ?id 2))))}";
  return Dice(seed).fill("(space " + axis + " " + axis + R"( a b)
      (<= (init (a ?id (* 30 (vec (random ?id 1) (random ?id 2))) (* 9 (random ?id 3)) (if (< (random ?id 4) 0.5) red blue))) (range ?id 1 [0,45]))
      (<= (init (b ?id (* 30 (vec (random ?id 5) (random ?id 6))) (random ?id 7))) (range ?id 1 [0,20]))
      (init (clock 0)) (<= (next (clock (+ ?t 1))) (true (clock ?t)))
      (<= (rich ?id) (true (a ?id ?p ?e ?kind)) (count ?n (true (b ?o ?q ?u)) (< (distance ?p ?q) 7)) (> (+ ?n ?e) 4))
      (<= (meets ?id) (true (a ?id ?p ?e ?kind)) )" +
                         neighbour + R"()
      (<= (next (a ?id (confine (+ ?p (limit ?way 2))) (+ (* 0.5 ?e) (tanh ?n)) {?kind|(if (meets ?id) red blue)}))
          (true (a ?id ?p ?e ?kind)) )" +
                         number + " " + way + R"( {||(not (meets ?id))|(< (random ?id) 0.9)})
      {|(<= (next (a (fresh ?id) (+ ?p (vec 0.37 ?e)) ?e green)) (true (b ?id ?p ?e)) (< (random ?id birth) 0.2))}
      {|(<= (next (b (- -1 ?t) (vec (random 1) (random 2)) 1)) (true (clock ?t)))}
      (<= (next (b ?id {?p|(confine (+ ?p (vec 1 -2)))} (* ?e 1.1))) (true (b ?id ?p ?e))))");
}

/// Returns whether every `next` rule but the clock's and the fixed ones took the path.
bool agrees(const std::string& rules, Path path, std::uint64_t ticks) {
  SCOPED_TRACE(rules);
  const sims::World world = world_from(rules);
  expect_paths_agree(world, ticks);
  const reasoner::Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  return std::ranges::all_of(simulation.paths(), [&](const reasoner::RulePath& rule) {
    return !rule.head.text().starts_with("(next (a ") || rule.path == path;
  });
}

class RandomSims : public ::testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomSims, StencilsAgree) {
  int compiled = 0;
  for (std::uint64_t i = 0; i < 40 && !HasFailure(); ++i)
    compiled += agrees(random_stencil((GetParam() * 40) + i), Path::stencil, 11) ? 1 : 0;
  EXPECT_GE(compiled, 35);
}

TEST_P(RandomSims, AgentsAgree) {
  int compiled = 0;
  for (std::uint64_t i = 0; i < 40 && !HasFailure(); ++i)
    compiled += agrees(random_agents((GetParam() * 40) + i), Path::agents, 5) ? 1 : 0;
  EXPECT_GE(compiled, 35);
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomSims, ::testing::Range<std::uint64_t>(0, 4));

TEST(Simulations, AVeryLongBodyIsInterpreted) {
  std::string rules = "(grid (wrapped 3) (wrapped 3) a) (init (a 1 1)) (<= (next (a ?x ?y))";
  for (int i = 0; i < 600; ++i) rules += " (true (a ?x ?y))";
  const sims::World world = world_from(rules + ")");
  reasoner::Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
  simulation.advance();
  EXPECT_EQ(next_paths(simulation), std::set{Path::interpreter});
  EXPECT_EQ(fluents_of(simulation), Texts{"(a 1 1)"});
}

struct Corner {
  const char* name;
  const char* rules;
};

class Corners : public ::testing::TestWithParam<Corner> {};

TEST_P(Corners, Agree) { expect_paths_agree(world_from(GetParam().rules), 40); }

constexpr std::array corners{
    Corner{"FactBeyondTheBound", R"((grid (bounded 5) (bounded 5) a) (init (a 2 2)) (wall -1 3) (wall 2 0)
        (<= (next (a (+ ?x 1) ?y)) (true (a ?x ?y))) (<= (next (a ?x ?y)) (cell ?x ?y) (wall (- ?x 1) ?y)))"},
    Corner{"EverNewLayers",
           R"((grid unbounded unbounded a) (init (t 0)) (<= (next (t (+ ?t 1))) (true (t ?t)))
        (<= (next (a ?t 0 ?t)) (true (t ?t))) (<= (next (a ?x (+ ?y 1) ?t)) (true (a ?x ?y ?t))))"},
    Corner{"NumbersInCells",
           R"((grid (wrapped 20) (bounded 20) heat) (<= (init (heat ?x ?y (random ?x ?y))) (cell ?x ?y))
        (<= (next (heat ?x ?y (/ (+ ?h ?k) 2))) (true (heat ?x ?y ?h)) (true (heat (+ ?x 1) ?y ?k))))"},
    Corner{"BirthInEmptySpace", R"((grid (bounded 70) (wrapped 13) a) (init (a 2 2))
        (<= (next (a ?x ?y)) (cell ?x ?y) (not (true (a (+ ?x 1) ?y))) (not (true (a ?x (- ?y 1))))))"},
    Corner{"SparseTorus", R"((grid (wrapped 5003) (wrapped 4001) a) (init (a 2 2)) (init (a 5002 1))
        (<= (next (a (- ?x 1) (- ?y 1))) (true (a ?x ?y))) (<= (next (a ?x ?y)) (true (a ?x ?y)) (< (mod ?x 4) 1)))"},
    Corner{"ACoordinateThatIsNoPoint", R"((grid (wrapped 5) (bounded 1) a) (<= (h (+ ?x 2) k ?y) (cell ?x ?y))
        (<= (next (a (- ?x 1) ?y)) (cell ?x ?y) (h (+ ?x 1) k ?y)))"},
    Corner{"TooFarForTiles",
           R"((grid unbounded unbounded a) (init (a 0 0)) (<= (next (a (+ ?x 17) ?y)) (true (a ?x ?y))))"},
    Corner{"EverMorePredators", R"((space unbounded a) (<= (init (a ?i ?i)) (range ?i 1 20)) (init (hawk 0))
        (<= (next (hawk ?x)) (true (hawk ?x))) (<= (next (hawk (+ ?x 1))) (true (hawk ?x)))
        (<= (next (a ?i (+ ?x ?n))) (true (a ?i ?x)) (count ?n (true (hawk ?h)) (< (distance ?h ?x) 3))))"},
    Corner{"ARepeatedAgentIsOne", R"((space unbounded a) (<= (init (a ?i 0)) (range ?i 1 20))
        (<= (next (a (floor (/ ?i 2)) 0)) (true (a ?i ?x))) (<= (next (a ?i ?x)) (true (a ?i ?x)) (< ?i 5)))"},
    Corner{"AgentsOnAGrid",
           R"((grid (wrapped 9) (wrapped 9) mark) (space (wrapped 9) a) (<= (init (a ?i ?i)) (range ?i 1 3))
        (<= (next (mark ?x ?i)) (true (a ?i ?x))) (<= (next (mark ?x (+ ?y 2))) (true (mark ?x ?y)) (not (true (mark (+ ?x 1) ?y))))
        (<= (next (a ?i (confine (+ ?x (if (true (mark ?x 0)) 2 1))))) (true (a ?i ?x)))
        (<= terminal (count ?n (true (mark ?x ?y))) (count 3 (true (a ?i ?p))) (> ?n 30)))"},
};

INSTANTIATE_TEST_SUITE_P(Simulations, Corners, ::testing::ValuesIn(corners),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace ruletick::testing
