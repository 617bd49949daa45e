// Seeded random controllers: the exact defuzzifiers against fine sampling, and kernels against the
// interpreter.

#include <random>
#include <set>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "gdl/fuzzy/aggregated_set.hpp"
#include "gdl/fuzzy/formulas.hpp"
#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy/probes.hpp"
#include "support/controllers.hpp"
#include "support/executors.hpp"

namespace ruletick::testing {
namespace {

constexpr double random_range = 10;

/// Every variable runs from 0 to 10. Places are often whole numbers, so that corners coincide.
class RandomController {
 public:
  explicit RandomController(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  double place() { return static_cast<double>(below(2) == 0 ? below(11) * 1000 : below(10'001)) / 1000; }

  std::string shape(bool may_curve) {
    std::array<double, 4> p{};
    std::ranges::generate(p, [&] { return (place() * 1.25) - 1.25; });
    std::ranges::sort(p);
    const double width = 0.2 + (place() / 4);
    const double slope = 1 + place();
    const auto kind = below(may_curve ? fuzzy::shape_forms().size() : 5);
    const std::vector<std::vector<double>> parameters{
        {p[0], p[1], p[3]},
        {p[0], p[1], p[2], p[3]},
        {p[0], p[3]},
        {p[below(2)], p[below(2) * 3] + 0.5},
        {p[0], place() / 10, p[1], place() / 10, p[2], place() / 10, p[3], 0},
        {p[1], width},
        {p[below(4)], width, p[2], 1},
        {p[1], width, slope / 2},
        {p[1], slope - 5.5001},
        {p[0], slope, p[2], 3},
        {p[0], slope, p[2], -3},
        {p[0], p[3]},
        {p[0], p[3]},
        {p[0], p[2], p[1], p[3]},
        {p[1], 3 * width},
        {p[1], 5 * width},
        {p[1], p[1] + width - 1.0001}};
    return fmt::format("({} {}) {}", fuzzy::shape_forms()[kind].name, fmt::join(parameters[kind], " "),
                       below(6) == 0 ? "0.7" : "");
  }

  std::string variable(const std::string& head, bool may_curve) {
    std::string text = fmt::format("({}", head);
    for (int term = 0; term < 4; ++term) text += fmt::format("\n  (term t{} {})", term, shape(may_curve));
    return text + ")\n";
  }

  std::string proposition(const char* variable, bool may_curve) {
    const std::size_t hedge = below(may_curve ? 20 : 5);
    const bool is_hedged = hedge < (may_curve ? fuzzy::named_hedges.size() : 1);
    return fmt::format("(is {} {} t{})", variable, is_hedged ? fuzzy::named_hedges.at(hedge).first : "",
                       below(4));
  }

  /// Half take the usual norms.
  std::string text(std::string_view method, bool may_curve) {
    const bool is_usual = below(2) == 0;
    const std::string_view implication = fuzzy::t_norm_names.at(below(is_usual ? 2 : 7));
    const std::string_view aggregation = fuzzy::s_norm_names.at(is_usual ? below(3) / 2 * 7 : below(8));
    std::string rules = variable("input a 0 10", may_curve);
    rules += variable("input b 0 10", may_curve);
    rules += variable(fmt::format("output y 0 10 (defuzzifier {}) (aggregation {})", method, aggregation),
                      may_curve);
    rules +=
        fmt::format("(operators (implication {}) (or {}))\n", implication, fuzzy::s_norm_names.at(below(7)));
    for (int rule = 0; rule < 5; ++rule) {
      const std::array parts{proposition("y", may_curve), proposition("a", true), proposition("b", true)};
      const char* connective = below(3) == 0 ? "and" : "or";
      rules += fmt::format("(<= {} ({} {} {}) (weight {}))\n", parts[0], connective, parts[1], parts[2],
                           below(3) == 0 ? 0.61 : 1);
    }
    return rules;
  }

 private:
  std::mt19937_64 random_;
};

/// The aggregated set by its definition.
double height_at(const fuzzy::RuleBase& base, const sims::Explanation& told, double x) {
  double height = 0;
  for (const fuzzy::RuleId id : base.rules.ids()) {
    const fuzzy::Rule& rule = base.rules[id];
    height = combine(base.variables.back().aggregation, height,
                     combine(rule.operators.implication, told.rules[id].strength,
                             base.membership(rule.conclusions[0], x)));
  }
  return height;
}

/// Simpson's rule on a fine grid, which is halved where that changes anything, to follow jumps and corners.
struct FineIntegral {
  std::function<double(double)> f;
  double area = 0;
  double moment = 0;

  FineIntegral(std::function<double(double)> curve, const fuzzy::Variable& output, double end)
      : f(std::move(curve)) {
    constexpr int steps = 1999;
    std::set<double> grid;
    for (int i = 1; i <= steps; ++i) grid.insert(end * i / steps);
    // A bounded difference may leave only the very tip of a set.
    for (const double x : sims::landmarks(output)) grid.insert(std::min(x, end));
    for (double left = 0; const double right : grid) add(std::exchange(left, right), right, 0);
  }

  void add(double a, double b, int depth) {
    const std::array y{f(a), f((3 * a + b) / 4), f((a + b) / 2), f((a + 3 * b) / 4), f(b)};
    if (depth < 36 && std::abs(y[0] - (4 * y[1]) + (6 * y[2]) - (4 * y[3]) + y[4]) * (b - a) > 1e-14) {
      add(a, (a + b) / 2, depth + 1);
      add((a + b) / 2, b, depth + 1);
      return;
    }
    for (int i = 0; const double weight : {1, 4, 2, 4, 1}) {
      const double part = weight * y.at(i) * (b - a) / 12;
      area += part;
      moment += part * std::lerp(a, b, i++ / 4.0);
    }
  }
};

void expect_true_to_definition(const fuzzy::RuleBase& base, const sims::Explanation& told, double value,
                               bool is_straight) {
  const auto height = [&](double x) { return height_at(base, told, x); };
  const FineIntegral whole(height, base.variables.back(), random_range);
  if (whole.area < 1e-2) return;  // Too faint for the grid's own tolerance.
  const fuzzy::Defuzzifier method = base.variables.back().defuzzifier;
  // The bound is not claimed here: the drastic norms ask for exactly 0 or 1, where rounding takes a curve
  // early.
  const bool is_drastic = base.rules.front().operators.implication == fuzzy::TNorm::drastic ||
                          base.variables.back().aggregation == fuzzy::SNorm::drastic;
  if (is_drastic && !is_straight) return;
  constexpr double bound = 1e-8;
  if (method == fuzzy::Defuzzifier::centroid) {
    EXPECT_NEAR(value, whole.moment / whole.area, bound * random_range);
  } else if (method == fuzzy::Defuzzifier::bisector) {
    EXPECT_NEAR(FineIntegral(height, base.variables.back(), value).area / whole.area, 0.5, bound);
  } else {
    double top = 0;
    for (int i = 0; i < 2000; ++i) top = std::max(top, height((i + 0.37) / 200));
    // The set is highest there, and lower further out. A curve may be level to the last bit far from its
    // peak.
    const double reached = std::max({height(value), height(value - 1e-9), height(value + 1e-9)});
    EXPECT_GE(reached, top * (1 - 1e-8));
    const double outward = method == fuzzy::Defuzzifier::smallest_of_maximum ? -1 : 1;
    for (int step = 1; is_straight && step < 1000; ++step) {
      const double x = value + (outward * step * 0.013713);
      if (x > 0 && x < random_range) {
        ASSERT_LT(height(x), reached * (1 - 1e-12)) << x;
      }
    }
  }
}

TEST(RandomControllers, ExactValuesAgreeWithFineIntegration) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    RandomController random(seed);
    constexpr std::array methods{
        "centroid", "centroid", "centroid", "bisector", "smallest_of_maximum", "largest_of_maximum"};
    const std::string text = random.text(methods.at(seed / 2 % methods.size()), seed % 2 == 1);
    sims::Controller controller = controller_from(text);
    const std::vector point{random.place(), random.place()};
    SCOPED_TRACE(fmt::format("seed {}, at {}:\n{}", seed, point, text));
    expect_true_to_definition(controller.rules(), controller.explain(point), value_at(controller, point),
                              seed % 2 == 0);
  }
}

TEST(RandomControllers, ClosedFormsAgreeWithTheGeneralMethod) {
  std::size_t closed = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    RandomController random(seed);
    const std::string text = random.text("centroid", false);
    sims::Controller controller = controller_from(text);
    if (!controller.sampler().kernel()->calls().empty()) continue;
    ++closed;
    const fuzzy::OutputSets sets(controller.rules(), controller.output(0));
    for (int i = 0; i < 5; ++i) {
      const std::vector point{random.place(), random.place()};
      const sims::Explanation told = controller.explain(point);
      std::vector<double> strengths;
      for (const fuzzy::OutputSets::Activation& activation : sets.activations) {
        double& strength = strengths.emplace_back();
        for (const std::size_t rule : activation.conclusions)
          strength = std::max(strength, told.rules.at(rule).strength);
      }
      const std::optional<double> expected =
          fuzzy::AggregatedSet(sets, strengths).defuzzify(fuzzy::Defuzzifier::centroid);
      const double value = value_at(controller, point);
      EXPECT_TRUE(expected ? std::abs(value - *expected) < 1e-11 : std::isnan(value))
          << fmt::format("{} at {}:\n{}", value, point, text);
    }
  }
  EXPECT_GT(closed, 150);
}

TEST(RandomControllers, EveryExecutorGivesTheInterpretersBits) {
  constexpr std::size_t rows = 19;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    RandomController random(seed);
    std::string text = random.text(fuzzy::defuzzifier_names.at(seed % 2 == 0 ? 0 : seed % 5), seed % 3 == 0);
    text += random.variable("input c 0 10 clamped (from (+ y (sin a)))", true);
    text +=
        "(output z 0 1 (term p (value (if (< a 5) (/ b a) (* y ?strength)))) (term q (value (sqrt (- b 1)))))"
        "(<= (is z p) (is y t0)) (<= (is z q) (or (is c t1) (is y not t2)))";
    const auto program = fuzzy_program(text);
    sims::Columns points(2, rows);
    for (std::vector<double>& column : points.numbers)
      std::ranges::generate(column, [&] { return random.place(); });
    const auto bits_of = [&](const std::optional<reasoner::Executor>& executor) {
      sims::Controller controller(program, executor);
      EXPECT_EQ(controller.sampler().kernel() != nullptr, executor.has_value());
      sims::Columns results(2, rows);
      controller.evaluate_columns(points.to_read(), results.to_write());
      EXPECT_EQ(fmt::to_string(value_at(controller, points.row(0))), fmt::to_string(results.numbers[1][0]));
      return fmt::format("{}", results.numbers);
    };
    const std::string expected = bits_of(std::nullopt);
    for (const reasoner::Executor& executor : tested_executors())
      EXPECT_EQ(bits_of(executor), expected) << executor.name << text;
  }
}

}  // namespace
}  // namespace ruletick::testing
