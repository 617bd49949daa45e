// Other programs' controllers, each against the same one in KIF.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sims/fuzzy/probes.hpp"
#include "sims/fuzzy_formats/fis_writer.hpp"
#include "sims/fuzzy_formats/translation.hpp"
#include "support/controllers.hpp"

namespace ruletick::testing {
namespace {

using ::testing::HasSubstr;

sims::Controller imported(const std::string& name, const std::string& text) {
  return sims::Controller(
      gdl::require_program(sims::translate({name, text}, sims::reader_for(name)).to_kif()));
}

void expect_same_outputs(sims::Controller theirs, sims::Controller ours) {
  std::vector<std::vector<double>> axes(ours.rules().inputs.size());
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = sims::landmarks(ours.input(i));
  const sims::Columns points = sims::probes(axes, 100);
  sims::Columns got(ours.rules().outputs.size(), sims::probe_count(axes, 100));
  sims::Columns expected = got;
  theirs.evaluate_columns(points.to_read(), got.to_write());
  ours.evaluate_columns(points.to_read(), expected.to_write());
  for (std::size_t i = 0; i < got.numbers.size(); ++i)
    EXPECT_THAT(got.numbers[i],
                ::testing::Pointwise(::testing::NanSensitiveDoubleNear(1e-11), expected.numbers[i]));
}

constexpr const char* fan_fis = R"(% A fan.
[System]
Name='fan'
Type='mamdani'
NumInputs=2
NumOutputs=1
NumRules=3
AndMethod='prod'
OrMethod='probor'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='air (°C)'
Range=[0 40]
NumMFs=2
MF1='it''s cool':'trimf',[0 0 30 0]
MF2='hot':'gaussmf',[8 40 0 0]

[Input2]
Name='damp'
Range=[0 1]
NumMFs=2
MF1='mf':'gbellmf',[0.3 2 0.1]
MF2='mf':'sigmf',[9 0.6]

[Output1]
Name='speed'
Range=[0 10]
NumMFs=2
MF1='slow':'trapmf',[-1 0 2 6]
MF2='fast':'linsmf',[3 9]

[Rules]
1 1, 1 (1) : 1
2 -1, 2 (0.5) : 2
0 2, -1 (0.25) : 1
)";

constexpr const char* fan_kif = R"(
  (input air 0 40 (term cool (triangle 0 0 30)) (term hot (gaussian 40 8)))
  (input damp 0 1 (term dry (bell 0.1 0.3 2)) (term wet (sigmoid 0.6 9)))
  (output speed 0 10 (term slow (trapezoid -1 0 2 6)) (term fast (ramp 3 9)))
  (operators (and product) (or algebraic_sum))
  (<= (is speed slow) (is air cool) (is damp dry))
  (<= (is speed fast) (or (is air hot) (not (is damp dry))) (weight 0.5))
  (<= (is speed not slow) (is damp wet) (weight 0.25)))";

std::string changed(const std::string& text, const char* from, const char* to) {
  EXPECT_THAT(text, HasSubstr(from));
  return absl::StrReplaceAll(text, {{from, to}});
}

/// The error, or else the warnings.
std::string messages_of(const std::string& name, const std::string& text) {
  try {
    imported(name, text);
  } catch (const gdl::InputError& error) {
    return error.what();
  }
  std::string messages;
  for (const gdl::Diagnostic& warning : sims::translate({name, text}, sims::reader_for(name)).warnings)
    messages += gdl::render(warning);
  return messages;
}

TEST(ControllerFiles, FisAsItIsSaved) {
  for (const char* ending : {"\n", "\r\n", "\r", "  \n\n", "\n\u00A0"})
    expect_same_outputs(imported("fan.fis", absl::StrReplaceAll(fan_fis, {{"\n", ending}})),
                        controller_from(fan_kif));
  expect_same_outputs(imported("FAN.FIS", std::string(gdl::byte_order_mark) + fan_fis),
                      controller_from(fan_kif));
}

TEST(ControllerFiles, NamesKeepTheirLetters) {
  const sims::Controller fan = imported("fan.fis", fan_fis);
  EXPECT_EQ(fan.input(0).name, "air__°C_");
  EXPECT_EQ(fan.find_input("Air (°C)"), 0);
}

TEST(ControllerFiles, AFisThatIsCutShortIsRefused) {
  const std::string whole = fan_fis;
  for (std::size_t size = 0; size + 1 < whole.size(); ++size)
    EXPECT_THROW(imported("fan.fis", whole.substr(0, size)), gdl::InputError) << size;
}

TEST(ControllerFiles, FisRoundTrips) {
  const std::string shapes = R"(
    (input a 0 9 (term p (gaussian2 2 1 4 2)) (term q (sigmoid_difference 2 3 6 4)) (term r (sigmoid_product 2 3 6 -4))
                 (term s (points 1 1 5 0)))
    (input b 0 9 (term p (s_shape 1 5)) (term q (z_shape 2 6)) (term r (pi_shape 1 3 4 8)) (term s (rectangle 2 7)))
    (output y 0 9 (term c (value (/ 3 4))) (term l (value (- (* 2 (+ b 1)) (/ a 4)))))
    (output z 0 9 (term c (value -1)) (term l (value (- a))))
    (<= (and (is y c) (is z l)) (is a p) (is b p)) (<= (is y l) (is a q) (is b q))
    (<= (is z c) (or (is a r) (is b r))) (<= (is y l) (is a s) (is b not s)))";
  for (const std::string& rules :
       {std::string(fan_kif), shapes,
        fmt::format("(include {})", source_path("sims/washing_machine_temperature.kif").string())}) {
    gdl::Diagnostics warnings;
    expect_same_outputs(imported("back.fis", sims::to_fis(controller_from(rules).rules(), "back", warnings)),
                        controller_from(rules));
    EXPECT_TRUE(warnings.empty());
  }
}

constexpr const char* valve_fcl = R"((* A valve. *)
function_block valve
VAR_INPUT heat, load : REAL; END_VAR
VAR_OUTPUT flow : REAL; vent : REAL; END_VAR
FUZZIFY heat TERM low := (3, 1) (27, 0); TERM high := (3, 0), (2.7e+1, 1); END_FUZZIFY
FUZZIFY load
  RANGE := (0..100); // Per cent.
  TERM light := GBELL 30 2 10;
  TERM heavy := TRIAN 20 100 100;
END_FUZZIFY
DEFUZZIFY flow TERM drain := -100; TERM fill := 100; METHOD : CoGS; DEFAULT := 0; END_DEFUZZIFY
DEFUZZIFY vent TERM shut := (0, 1) (6, 0); TERM open := (2, 0) (8, 1); METHOD : COA; END_DEFUZZIFY
RULEBLOCK first
  AND : PROD; ACCU : MAX;
  RULE 1 : IF heat IS low AND load IS light OR NOT (heat IS NOT high) THEN flow IS fill, vent IS shut WITH 0.8;
  RULE 2 : IF load IS heavy
           THEN flow IS drain, vent IS open;
  RULE 3 : IF heat IS high THEN flow IS drain;
END_RULEBLOCK
END_FUNCTION_BLOCK)";

TEST(ControllerFiles, FclFollowsTheStandard) {
  expect_same_outputs(imported("valve.fcl", valve_fcl), controller_from(R"(
    (input heat -10 50 (term low (ramp 27 3)) (term high (ramp 3 27)))
    (input load 0 100 (term light (bell 10 30 2)) (term heavy (ramp 20 100)))
    (output flow -100 100 (aggregation max) (default 0) (term drain (value -100)) (term fill (value 100)))
    (output vent 0 8 (defuzzifier bisector) (term shut (ramp 6 0)) (term open (ramp 2 8)))
    (operators (and product) (or algebraic_sum))
    (<= (and (is flow fill) (is vent shut)) (or (and (is heat low) (is load light)) (is heat high)) (weight 0.8))
    (<= (and (is flow drain) (is vent open)) (is load heavy))
    (<= (is flow drain) (is heat high)))"));
}

constexpr const char* mixer_fll = R"(Engine: mixer
description: it's a test: of most things
InputVariable: a
  range: 0.000 1.000
  lock-range: true
  term: low Trapezoid -inf -inf 0.2 0.8  # A shoulder.
  term: very Discrete 0 0 1 1 0.5
  term: step Binary 0.3 inf
OutputVariable: y
  range: 0 1
  aggregation: Maximum
  defuzzifier: WeightedAverage TakagiSugeno
  default: nan
  term: line Linear 2 -1
  term: curve Function 1 - a - 2 * a ^ 2 / 4 / 2 + fabs(~x)
OutputVariable: z
  range: 0 1
  aggregation: BoundedSum
  defuzzifier: Centroid 10
  default: 0.5
  term: bump SigmoidDifference 0.2 10 30 0.6
  term: edge Ramp 0.5 1
RuleBlock: on
  conjunction: none
  implication: AlgebraicProduct
  activation: General
  rule: if a is extremely low then y is line and z is very bump with 0.5
  rule: if a is very very or a is step then y is line and z is edge
  rule: if a is any then y is curve with 0.25
RuleBlock: off
  enabled: false
  rule: if a is low then z is edge
)";

TEST(ControllerFiles, FllFollowsFuzzylite) {
  expect_same_outputs(imported("mixer.fll", mixer_fll), controller_from(R"(
    (input a -1 2 (term low (ramp 0.8 0.2)) (term high (ramp 0 1) 0.5) (term step (rectangle 0.3 2)))
    (define (held ?x) (clamp ?x 0 1))
    (output y 0 1 (term line (value (- (* 2 (held a)) 1))) (term curve (value (- 1.25 (held a) (/ (* (held a) (held a)) 4)))))
    (output z 0 1 (aggregation bounded_sum) (default 0.5) (term bump (sigmoid_difference 0.2 10 0.6 30)) (term edge (ramp 0.5 1)))
    (operators (implication product))
    (<= (is y line) (is a indeed low) (weight 0.5))
    (<= (is z bump) (very (is a indeed low)) (weight 0.25))
    (<= (and (is y line) (is z edge)) (or (is a very high) (is a step)))
    (<= (is y curve) (weight 0.25)))"));
}

TEST(ControllerFiles, OnlyFuzzyliteHasHeightsAndOptionalConstants) {
  EXPECT_THAT(messages_of("a.fis", changed(fan_fis, "[0 0 30 0]", "[0 0.2 0.4 0.6]")),
              HasSubstr("`trimf` takes 3 numbers, not 4"));
  EXPECT_THAT(messages_of("a.fis", changed(fan_fis, "'linsmf',[3 9]", "'linear',[3 9]")),
              HasSubstr("so 3, not 2"));
  EXPECT_THAT(messages_of("a.fll", changed(mixer_fll, "Ramp 0.5 1", "Ramp 0.5 1 0")),
              HasSubstr("height is above 0"));
  expect_same_outputs(imported("a.fll", changed(mixer_fll, "Linear 2 -1", "Linear 2")),
                      imported("a.fll", changed(mixer_fll, "Linear 2 -1", "Linear 2 0")));
}

TEST(ControllerFiles, FisKeysAreNotIgnoredUnseen) {
  EXPECT_EQ(messages_of("a.fis", fan_fis), "");
  EXPECT_THAT(messages_of("a.fis", changed(fan_fis, "DefuzzMethod", "DefuzMethod")),
              HasSubstr("warning: `DefuzMethod` is not a key of [System]"));
  EXPECT_THAT(messages_of("a.fis", changed(fan_fis, "DefuzzMethod", "TypeReductionMethod")),
              HasSubstr("type-1"));
  EXPECT_THAT(messages_of("a.fis", changed(fan_fis, "MF2=", "MF1L=")), HasSubstr("type-1"));
}

/// Of one term for `a`, one for `y`, and one rule.
std::string plain_fcl(std::string_view input, std::string_view output,
                      std::string_view condition = "a IS t") {
  return fmt::format(R"(FUNCTION_BLOCK VAR_INPUT a : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR
    FUZZIFY a TERM t := {}; END_FUZZIFY DEFUZZIFY y TERM u := {}; END_DEFUZZIFY
    RULEBLOCK RULE 1 : IF {} THEN y IS u; END_RULEBLOCK END_FUNCTION_BLOCK)",
                     input, output, condition);
}

TEST(ControllerFiles, FclTellsJFuzzyLogicFromFuzzylite) {
  const auto at = [](double a, const char* input, const char* output = "1; METHOD : COGSS") {
    return value_at(imported("a.fcl", plain_fcl(input, output)), {a});
  };
  EXPECT_NEAR(at(6, "COSINE 2 5"), 0.5, 1e-12);
  EXPECT_NEAR(at(6, "Cosine 5 4"), 0.5, 1e-12);
  EXPECT_NEAR(at(2, "DSIGM 1 1 1 3"), std::tanh(0.5), 1e-12);
  EXPECT_NEAR(at(100, "(0, 1)", "FUNCTION LOG(a)"), 2, 1e-12);
  EXPECT_NEAR(at(100, "(0, 1)", "Function log(a)"), std::log(100), 1e-12);
  EXPECT_EQ(messages_of("a.fcl", plain_fcl("DSIGM 1 1 1 3", "1")), "");
  EXPECT_THAT(messages_of("a.fcl", plain_fcl("DSIGM 1 1 2 3", "1")), HasSubstr("jFuzzyLogic takes 0"));
}

TEST(ControllerFiles, FclRulesMeanWhatTheySay) {
  const std::string any = plain_fcl("1; TERM any := (0, 0) (4, 1)", "1; METHOD : COGSS", "a IS any");
  EXPECT_EQ(value_at(imported("a.fcl", any), {1}), 0.25);
  EXPECT_THAT(messages_of("a.fcl", plain_fcl("1", "1", "b IS any")), HasSubstr("`b` is not an input"));
  EXPECT_THAT(messages_of("a.fcl", plain_fcl("1", "1", "a IS t OR a IS t AND a IS t")),
              HasSubstr("from left to right"));
  EXPECT_EQ(messages_of("a.fcl", plain_fcl("1", "1", "a IS t AND a IS t OR a IS t")), "");

  const std::string valve = valve_fcl;
  const std::size_t outputs = valve.find("DEFUZZIFY");
  const std::size_t rules = valve.find("RULEBLOCK");
  const std::size_t end = valve.find("END_FUNCTION_BLOCK");
  expect_same_outputs(imported("a.fcl", valve.substr(0, outputs) + valve.substr(rules, end - rules) +
                                            valve.substr(outputs, rules - outputs) + valve.substr(end)),
                      imported("a.fcl", valve));
}

TEST(ControllerFiles, FllKeepsFuzzylitesHabits) {
  const auto at = [](double a, const char* term) {
    return value_at(
        imported(
            "a.fll",
            fmt::format("InputVariable: a\nrange: 0 1\nterm: t Ramp 0 1\nOutputVariable: y\nrange: 0 1\n"
                        "defuzzifier: WeightedAverage\nterm: u {}\nRuleBlock:\nrule: if a is t then y is u",
                        term)),
        {a});
  };
  EXPECT_NEAR(at(0.25, "Ramp -1 2"), -0.25, 1e-12);
  EXPECT_NEAR(at(0.25, "Ramp 0 1 0.5"), 0.25, 1e-12);
  EXPECT_NEAR(at(0.9999999, "Sigmoid 0.5 10"), 0.5 + (std::log(9'999'999) / 10), 1e-8);
  EXPECT_NEAR(at(0.5, "Constant 3\nterm: u Constant 4"), 3, 1e-12);
  EXPECT_THAT(messages_of("a.fcl", plain_fcl("1", "Linear 1 2; TERM u := Linear 3 4")),
              HasSubstr("warning: `y` has two terms"));
  EXPECT_THAT(messages_of("a.fcl", plain_fcl("1", "2; TERM u := 4")), HasSubstr("error: `y` has two terms"));
}

TEST(ControllerFiles, FclAccumulatesSingletonsUnlessFuzzyliteWroteIt) {
  const auto with = [](const char* output) {
    return value_at(
        imported("a.fcl", plain_fcl("(0, 0) (1, 1)", output, "a IS t THEN y IS u; RULE 2 : IF a IS t")),
        {0.25});
  };
  EXPECT_EQ(with("1; METHOD : COGSS; ACCU : MAX"), 0.25);
  EXPECT_EQ(with("1; METHOD : COGSS; ACCU : MAX; RANGE := (0 .. 1)"), 0.5);
}

/// Each either loads or is refused with a message.
TEST(ControllerFiles, SurviveTheLossOfAnyWord) {
  std::size_t refused = 0;
  for (const auto& [name, whole] :
       {std::pair<std::string, std::string>("a.fis", fan_fis), {"a.fcl", valve_fcl}, {"a.fll", mixer_fll}}) {
    for (std::size_t at = 0; at < whole.size(); at = whole.find_first_of(" \n,=", at + 1)) {
      try {
        imported(name, std::string(whole).erase(at, whole.find_first_of(" \n,=", at + 1) - at));
      } catch (const gdl::InputError& error) {
        ++refused;
        EXPECT_EQ(error.diagnostics().front().place.file, name);
      }
    }
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace ruletick::testing
