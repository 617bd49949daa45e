// Each part of the fuzzy language, against values that can be worked out on paper.

#include <numbers>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/coverage.hpp"
#include "sims/fuzzy/search.hpp"
#include "support/controllers.hpp"
#include "support/simulations.hpp"

namespace ruletick::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsNan;

/// Each input is its own membership in `high`.
constexpr const char* two_degrees =
    "(input a 0 1 (term high (ramp 0 1))) (input b 0 1 (term high (ramp 0 1)))";
/// It comes out as the sum of its rules' strengths.
constexpr const char* degree_meter =
    "(output y 0 1 (defuzzifier weighted_sum) (default 0) (term one (value 1)))";

double degree_of(const std::string& condition, double a, double b, const std::string& operators = "") {
  return value_at(controller_from(fmt::format("{} {} (operators {}) (<= (is y one) {})", two_degrees,
                                              degree_meter, operators, condition)),
                  {a, b});
}

TEST(FuzzyShapes, HaveTheirTextbookValues) {
  const double e = std::numbers::e;
  const std::vector<std::tuple<const char*, double, double>> cases{
      {"(triangle 0 2 6)", 5, 0.25},
      {"(triangle 2 2 6)", 2, 1},
      {"(triangle 2 2 6)", 1.99, 0},
      {"(triangle 0 2 6) 0.5", 2, 0.5},
      {"(trapezoid 0 2 4 4)", 4, 1},
      {"(trapezoid 0 2 4 8)", 7, 0.25},
      {"(rectangle 1 2)", 2, 1},
      {"(rectangle 1 2)", 2.01, 0},
      {"(ramp 4 0)", 1, 0.75},
      {"(ramp 0 4)", 9, 1},
      {"(points 1 0.2 3 1 3 0.4)", 0, 0.2},
      {"(points 1 0.2 3 1 3 0.4)", 2, 0.6},
      {"(points 1 0.2 3 1 3 0.4)", 3, 1},
      {"(points 1 0.2 3 1 3 0.4)", 4, 0.4},
      {"(gaussian 1 2)", 3, 1 / std::sqrt(e)},
      {"(gaussian2 1 2 4 1)", 2, 1},
      {"(gaussian2 1 2 4 1)", 6, 1 / e / e},
      {"(bell 1 2 3)", 5, 1.0 / 65},
      {"(bell 0 0.001 500)", 9, 0},
      {"(sigmoid 1 2)", 1.5, e / (1 + e)},
      {"(sigmoid 9 5000)", -9, 0},
      {"(sigmoid_difference 0 1 2 1)", 1, (e - 1) / (e + 1)},
      {"(sigmoid_product 0 1 2 -1)", 1, e * e / (1 + e) / (1 + e)},
      {"(s_shape 0 4)", 1, 0.125},
      {"(s_shape 0 4)", 3, 0.875},
      {"(z_shape 0 4)", 1, 0.875},
      {"(pi_shape 0 0 4 8)", 0, 1},
      {"(pi_shape 0 2 4 8)", 7, 0.125},
      {"(cosine 0 6)", 1, 0.75},
      {"(cosine 0 6)", 4, 0},
      {"(spike 0 10)", -1, 1 / e},
      {"(concave 1 2)", 0, 1.0 / 3},
      {"(concave 2 1)", 0, 1}};
  for (const auto& [shape, x, expected] : cases) {
    sims::Controller controller = controller_from(
        fmt::format("(input x -9 9 (term t {})) {} (<= (is y one) (is x t))", shape, degree_meter));
    EXPECT_NEAR(value_at(controller, {x}), expected, 1e-15) << shape << " at " << x;
    EXPECT_EQ(controller.rules().membership({}, x), value_at(controller, {x})) << shape;
  }
}

TEST(FuzzyNorms, HaveTheirTextbookValuesAndObeyDeMorgan) {
  const std::array<double, 7> conjunctions{0.5, 0.375, 0.25, 1.0 / 3, 3.0 / 7, 0, 0.5};
  for (std::size_t i = 0; i < conjunctions.size(); ++i) {
    const std::string operators =
        fmt::format("(and {}) (or {})", fuzzy::t_norm_names.at(i), fuzzy::s_norm_names.at(i));
    EXPECT_NEAR(degree_of("(is a high) (is b high)", 0.5, 0.75, operators), conjunctions.at(i), 1e-15)
        << operators;
    for (const auto& [a, b] :
         {std::pair(0.5, 0.75), {0.25, 0.5}, {0.0, 0.0}, {1.0, 1.0}, {0.0, 0.25}, {1.0, 0.25}}) {
      EXPECT_NEAR(degree_of("(or (is a high) (is b high))", a, b, operators),
                  1 - degree_of("(not (is a high)) (is b not high)", a, b, operators), 1e-15)
          << operators;
    }
  }
}

TEST(FuzzyRules, HedgesAndWeights) {
  EXPECT_EQ(degree_of("(is a very high)", 0.25, 0), 0.0625);
  EXPECT_EQ(degree_of("(is a somewhat high)", 0.25, 0), 0.5);
  EXPECT_EQ(degree_of("(is a extremely high)", 0.5, 0), 0.125);
  EXPECT_EQ(degree_of("(is a indeed high)", 0.75, 0), 0.875);
  EXPECT_EQ(degree_of("(is a seldom high)", 0.875, 0), 0.75);
  EXPECT_EQ(degree_of("(is a (power 4) high)", 0.5, 0), 0.0625);
  EXPECT_EQ(degree_of("(is a not very high)", 0.5, 0), 0.75);
  EXPECT_EQ(degree_of("(very (not (is a high)))", 0.5, 0), 0.25);
  EXPECT_EQ(degree_of("(is a high) (weight 0.5)", 0.5, 0), 0.25);
  EXPECT_EQ(degree_of("(or (weight 0.5 (is a high)) (is b high))", 1, 0.25), 0.5);
  EXPECT_EQ(degree_of("", 0, 0), 1);
}

TEST(FuzzyRules, OperatorsLastUntilTheNextChoice) {
  const std::string rule = "(<= (is y one) (is a high) (is b high))";
  EXPECT_EQ(value_at(controller_from(fmt::format("{0} {1} {2} (operators (and product)) {2}", two_degrees,
                                                 degree_meter, rule)),
                     {0.5, 0.5}),
            0.75);
}

TEST(FuzzyRules, SugenoWeighsRulesOrTerms) {
  const auto sugeno = [](const char* options) {
    return value_at(
        controller_from(fmt::format(
            "{} (output y 0 1 {} (term flat (value 10)) (term plane (value (+ (* 4 a) (* 8 b) 1))))"
            "(<= (is y flat) (is a high)) (<= (is y flat) (is b high)) (<= (is y plane) (is a not high))",
            two_degrees, options)),
        {0.5, 0.25});
  };
  EXPECT_DOUBLE_EQ(sugeno(""), 10 / 1.25);
  EXPECT_DOUBLE_EQ(sugeno("(defuzzifier weighted_sum)"), 10);
  EXPECT_DOUBLE_EQ(sugeno("(aggregation max)"), 7.5);
  EXPECT_DOUBLE_EQ(sugeno("clamped"), 1);
}

TEST(FuzzyRules, TsukamotoInvertsEachMonotoneShape) {
  for (const char* shape :
       {"(ramp 2 6)", "(ramp 6 2)", "(triangle -20 -20 3)", "(points 0 0 1 0.5 7 1)", "(sigmoid 1 2)",
        "(sigmoid 1 -2)", "(s_shape 0 4)", "(z_shape 0 4)", "(concave 1 2)", "(concave 2 1)"}) {
    sims::Controller controller = controller_from(fmt::format(
        "{} (output y -20 20 (defuzzifier weighted_average) (term t {})) (<= (is y t) (is a high))",
        two_degrees, shape));
    for (const double strength : {0.1, 0.5, 0.95, 1.0})
      EXPECT_NEAR(controller.rules().membership({fuzzy::VariableId{2}}, value_at(controller, {strength, 0})),
                  strength, 1e-12)
          << shape;
  }
}

TEST(FuzzyRules, ChainByDegreeAndByValue) {
  const std::string first = fmt::format(
      "{} (output m 0 4 (term low (triangle 0 1 2)) (term top (triangle 2 3 4))) (<= (is m low) (is a high)) "
      "(<= (is m top) (is b high)) {}",
      two_degrees, degree_meter);
  EXPECT_EQ(value_at(controller_from(first + "(<= (is y one) (is m top))"), {1, 0.25}), 0.25);
  sims::Controller by_value =
      controller_from(first + "(input n 0 8 (from (* 2 m)) (term t (ramp 0 8))) (<= (is y one) (is n t))");
  EXPECT_DOUBLE_EQ(value_at(by_value, {0, 1}), 0.75);
  EXPECT_THAT(value_at(by_value, {0, 0}), IsNan());
}

TEST(FuzzyDefuzzifiers, TakeTheMiddleOfATie) {
  const auto of_two_peaks = [](const char* method, double a, double b) {
    return value_at(
        controller_from(fmt::format(
            "{} (output y 0 20 (defuzzifier {}) (term p (triangle 0 1 2)) (term q (triangle 10 11 12)))"
            "(<= (is y p) (is a high)) (<= (is y q) (is b high))",
            two_degrees, method)),
        {a, b});
  };
  EXPECT_DOUBLE_EQ(of_two_peaks("bisector", 0.3, 0.3), 6);
  EXPECT_DOUBLE_EQ(of_two_peaks("bisector", 1, 0), 1);
  EXPECT_DOUBLE_EQ(of_two_peaks("mean_of_maximum", 1, 1), 6);
  EXPECT_DOUBLE_EQ(of_two_peaks("mean_of_maximum", 0.5, 0.5), 6);
  EXPECT_DOUBLE_EQ(of_two_peaks("mean_of_maximum", 0.5, 0.6), 11);
  EXPECT_DOUBLE_EQ(of_two_peaks("smallest_of_maximum", 0.5, 0.5), 0.5);
  EXPECT_DOUBLE_EQ(of_two_peaks("largest_of_maximum", 0.5, 0.5), 11.5);
  EXPECT_THAT(of_two_peaks("largest_of_maximum", 0, 0), IsNan());
}

/// At -4, -3, ... 4 the set is 0, 2, 2, 2, 2, 2, 2, 1 and 0 sevenths.
TEST(FuzzyDefuzzifiers, SampleAsMatlabDoes) {
  const auto sampled = [](const char* method) {
    return value_at(
        controller_from(
            fmt::format(
                "{} (output y -4 4 (defuzzifier {}) (term t (triangle -4 -3 4))) (<= (is y t) (is a high))",
                two_degrees, method),
            {.resolution = 9}),
        {2.0 / 7, 0});
  };
  EXPECT_DOUBLE_EQ(sampled("centroid"), -3.0 / 13);
  EXPECT_EQ(sampled("bisector"), 0);
  EXPECT_DOUBLE_EQ(sampled("mean_of_maximum"), -0.5);
  EXPECT_EQ(sampled("smallest_of_maximum"), 0);
  EXPECT_EQ(sampled("largest_of_maximum"), -3);
}

TEST(FuzzyDefuzzifiers, FindANarrowOrAFaintSet) {
  const auto centroid = [](const char* shape, double strength) {
    return value_at(controller_from(fmt::format("{} (output y 0 1000 (term t {})) (<= (is y t) (is a high))",
                                                two_degrees, shape)),
                    {strength, 0});
  };
  EXPECT_NEAR(centroid("(gaussian 123 0.001)", 0.7), 123, 1e-9);
  EXPECT_NEAR(centroid("(gaussian 123 2)", 1e-100), 123, 1e-9);
  EXPECT_NEAR(centroid("(triangle 100 101 130)", 1e-200), 115, 1e-9);
  EXPECT_NEAR(centroid("(gaussian 0 10)", 1), 10 * std::sqrt(2 / std::numbers::pi), 1e-9);
}

TEST(FuzzyRules, InventNoNumber) {
  const std::string rules =
      "(input x 0 9 {} (term t (triangle 0 1 2))) (output y 0 3 {} (term u (triangle 0 1 2))) (<= (is y u) "
      "(is x t))";
  const auto with = [&](const char* input, const char* output) {
    return controller_from(fmt::format(fmt::runtime(rules), input, output));
  };
  EXPECT_THAT(value_at(with("", ""), {5}), IsNan());
  EXPECT_EQ(value_at(with("", "(default 7)"), {5}), 7);
  EXPECT_EQ(value_at(with("", "(default 7) (defuzzifier bisector)"), {5}), 7);
  EXPECT_THROW(value_at(with("", ""), {-1}), gdl::InputError);
  EXPECT_THROW(value_at(with("clamped", ""), {NAN}), gdl::InputError);
  EXPECT_THAT(value_at(with("clamped", ""), {-1}), IsNan());
  EXPECT_EQ(with("", "").explain(std::array{5.0}).variables.back().why_none, "no rule fires");
}

TEST(FuzzyRules, AFaultInAFormulaTakesOnlyItsOutput) {
  const auto program = fuzzy_program(
      fmt::format("{} (output z 0 1 (term t (value (/ 1 a)))) (is z t) {} (<= (is y one) (is b high))",
                  two_degrees, degree_meter));
  for (const auto& executor :
       {std::optional(reasoner::default_executor()), std::optional<reasoner::Executor>()}) {
    sims::Controller controller(program, executor);
    std::array<double, 2> results{};
    controller.evaluate(std::array{0.0, 0.5}, results);
    EXPECT_THAT(results, ::testing::ElementsAre(IsNan(), 0.5));
    EXPECT_THAT(controller.explain(std::array{0.0, 0.5}).variables[fuzzy::VariableId{2}].why_none,
                HasSubstr("division by zero"));
  }
}

TEST(FuzzyRules, NothingIsIgnoredUnseen) {
  const auto messages = [](const char* sentences) {
    const std::string rules =
        fmt::format("(use fuzzy) {} {} (is y one) {}", two_degrees, degree_meter, sentences);
    std::string text;
    for (const gdl::Diagnostic& each :
         gdl::load_program(std::make_shared<gdl::Source>("test.kif", rules)).diagnostics)
      text += gdl::render(each);
    return text;
  };
  EXPECT_THAT(messages("(=> (is a high) (is y one))"), HasSubstr("error: this holds to a degree"));
  EXPECT_THAT(messages("(defuzzifier bisector)"), HasSubstr("error: `defuzzifier` has no effect here"));
  EXPECT_THAT(messages("(weight 0.5)"), HasSubstr("it belongs inside a rule"));
  EXPECT_THAT(messages("clamped"), HasSubstr("`clamped` has no effect here"));
  EXPECT_THAT(messages("(operators (and product))"), HasSubstr("warning: these operators hold for no rule"));
  EXPECT_THAT(messages("(operators (and product)) (operators (or max)) (is y one)"),
              HasSubstr("hold for no rule"));
  EXPECT_EQ(messages("(operators (and product)) (is y one) (weight 2) (<= (heavy ?w) (weight ?w))"), "");
}

TEST(FuzzyDefuzzifiers, ASetWithoutWidthCanBeTheMaximum) {
  const auto with = [](const char* method) {
    return controller_from(
        fmt::format("{} (output y 0 10 (defuzzifier {}) (term p (triangle 5 5 5)) (term q (triangle 10 10 "
                    "12)) (term r (triangle 0 1 2)))"
                    "(<= (is y p) (is a high)) (<= (is y q) (is b high)) (<= (is y r) (weight 0.5))",
                    two_degrees, method));
  };
  EXPECT_EQ(value_at(with("mean_of_maximum"), {0.9, 0.2}), 5);
  EXPECT_EQ(value_at(with("mean_of_maximum"), {0.9, 0.9}), 7.5);
  EXPECT_EQ(value_at(with("smallest_of_maximum"), {0.6, 0.9}), 10);
  EXPECT_EQ(value_at(with("largest_of_maximum"), {0.5, 0.2}), 5);
  EXPECT_DOUBLE_EQ(value_at(with("largest_of_maximum"), {0.2, 0.2}), 1.5);
  EXPECT_DOUBLE_EQ(value_at(with("centroid"), {1, 1}), 1);
}

TEST(FuzzyRules, MoreConclusionsThanAnAdornmentHasBits) {
  std::string rules = fmt::format(
      "{} (output y 0 4 (aggregation algebraic_sum) (term t (triangle 0 1 2)) (term u (triangle 2 3 4)))",
      two_degrees);
  for (int i = 0; i < 70; ++i) rules += "(<= (is y t) (is a high) (weight 0.01))";
  const auto program = fuzzy_program(rules + "(<= (is y u) (is b high))");
  sims::Controller interpreted(program, std::nullopt);
  EXPECT_NEAR(value_at(interpreted, {0, 1}), 3, 1e-12);
  EXPECT_EQ(value_at(interpreted, {1, 0.5}), value_at(sims::Controller(program), {1, 0.5}));
}

TEST(FuzzyTools, CoverageFindsAGapThatIsOnePointWide) {
  const auto warnings = [](const char* second) {
    return sims::check_coverage(*fuzzy_program(fmt::format(
        "(input x 0 1000 (term p (ramp 3.7 0)) (term q {})) {} (<= (is y one) (or (is x p) (is x q)))",
        second, degree_meter)));
  };
  EXPECT_TRUE(warnings("(ramp 3.6 9)").empty());
  EXPECT_THAT(warnings("(ramp 3.7 9)").at(0).message, HasSubstr("x=3.7"));
  EXPECT_THAT(warnings("(ramp 4.3 9)").at(0).message, HasSubstr("x=4"));
}

TEST(FuzzyTools, SearchClimbsBetweenTheGridsPoints) {
  sims::Controller bowl = controller_from(fmt::format(
      "{} (output y 0 1 (term t (value (+ (pow (- a 0.31234) 2) (pow (- (+ a b) 0.98765) 2))))) (is y t)",
      two_degrees));
  const std::vector<std::optional<double>> free(2);
  EXPECT_THAT(
      sims::find_extremum(bowl, free, 0, sims::Goal::minimum).value_or(std::vector<double>()),
      ::testing::ElementsAre(::testing::DoubleNear(0.31234, 1e-7), ::testing::DoubleNear(0.67531, 1e-7)));
}

std::string thermostats(const char* method, const char* start) {
  return fmt::format(R"((use fuzzy) (space unbounded room)
    (input heat 0 40 (term cold (ramp 40 0)) (term hot (ramp 0 40)))
    (output change -2 2 (defuzzifier {}) (term down (triangle -2 -1 1)) (term up (triangle -1 1 2)))
    (<= (is change up) (is heat cold)) (<= (is change down) (is heat hot))
    (<= (init (room ?r (+ ?r {}))) (range ?r 1 11))
    (<= (next (room ?r (+ ?t (change ?t)))) (true (room ?r ?t))))",
                     method, start);
}

TEST(FuzzySimulations, EveryAgentAsksTheRuleBase) {
  for (const auto& [method, path] :
       {std::pair("centroid", reasoner::Path::agents), {"bisector", reasoner::Path::interpreter}}) {
    const sims::World world = world_from(thermostats(method, "0"));
    reasoner::Simulation simulation(world.program, world.start, 1, reasoner::default_executor());
    EXPECT_THAT(next_paths(simulation), ::testing::ElementsAre(path));
    if (path == reasoner::Path::agents) expect_paths_agree(world, 10);
    simulation.advance(1000);
    const reasoner::Table& rooms = simulation.facts(world.program->declarations.families.front().now);
    ASSERT_EQ(rooms.size(), 11);
    for (reasoner::Row row = 0; row < rooms.size(); ++row) EXPECT_NEAR(rooms.row(row)[1].number(), 20, 1e-3);
  }
}

TEST(FuzzySimulations, AValueOutsideAnInputsRangeStopsTheRun) {
  const sims::World world = world_from(thermostats("centroid", "30"));
  for (const auto& executor :
       {std::optional(reasoner::default_executor()), std::optional<reasoner::Executor>()}) {
    reasoner::Simulation simulation(world.program, world.start, 1, executor);
    EXPECT_THAT([&] { simulation.advance(); },
                ::testing::ThrowsMessage<gdl::InputError>(HasSubstr("outside its range")));
  }
}

}  // namespace
}  // namespace ruletick::testing
