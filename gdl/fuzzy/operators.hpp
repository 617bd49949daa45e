#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ruletick::fuzzy {

/// Ways to take `and`, and to cut a conclusion's set down to its rule's strength.
enum class TNorm : std::uint8_t { minimum, product, bounded, einstein, hamacher, drastic, nilpotent };
inline constexpr auto t_norm_names =
    std::to_array<std::string_view>({"min", "product", "bounded_difference", "einstein_product",
                                     "hamacher_product", "drastic_product", "nilpotent_min"});

/// Ways to take `or`, and to aggregate conclusions. Each is the dual of the TNorm in its place; the plain
/// sum has none, and may pass 1.
enum class SNorm : std::uint8_t { maximum, algebraic, bounded, einstein, hamacher, drastic, nilpotent, sum };
inline constexpr auto s_norm_names =
    std::to_array<std::string_view>({"max", "algebraic_sum", "bounded_sum", "einstein_sum", "hamacher_sum",
                                     "drastic_sum", "nilpotent_max", "sum"});

enum class Defuzzifier : std::uint8_t {
  // Of the aggregated set (Mamdani).
  centroid,
  bisector,
  mean_of_maximum,
  smallest_of_maximum,
  largest_of_maximum,
  // Of one number for each rule (Sugeno, Tsukamoto).
  weighted_average,
  weighted_sum,
};
inline constexpr auto defuzzifier_names =
    std::to_array<std::string_view>({"centroid", "bisector", "mean_of_maximum", "smallest_of_maximum",
                                     "largest_of_maximum", "weighted_average", "weighted_sum"});

constexpr bool is_weighted(Defuzzifier method) { return method >= Defuzzifier::weighted_average; }

/// A function of one degree.
struct Hedge {
  enum class Kind : std::uint8_t { complement, power, indeed, seldom, weight };

  Kind kind = Kind::complement;
  double amount = 1;  ///< The exponent, or the weight.

  friend auto operator<=>(const Hedge&, const Hedge&) = default;
};

inline constexpr auto named_hedges = std::to_array<std::pair<std::string_view, Hedge>>({
    {"not", {Hedge::Kind::complement}},
    {"very", {Hedge::Kind::power, 2}},
    {"extremely", {Hedge::Kind::power, 3}},
    {"somewhat", {Hedge::Kind::power, 0.5}},
    {"indeed", {Hedge::Kind::indeed}},
    {"seldom", {Hedge::Kind::seldom}},
});

struct Operators {
  TNorm conjunction = TNorm::minimum;
  SNorm disjunction = SNorm::maximum;
  TNorm implication = TNorm::minimum;

  friend bool operator==(const Operators&, const Operators&) = default;
};

}  // namespace ruletick::fuzzy
