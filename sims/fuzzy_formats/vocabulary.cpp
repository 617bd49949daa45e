#include "sims/fuzzy_formats/vocabulary.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include "sims/fuzzy_formats/tokens.hpp"

namespace ruletick::sims {
namespace {

using Kind = fuzzy::Shape::Kind;

// The names of each value of an enumeration, that of a `.fis` file first.
constexpr auto t_norm_words = std::to_array<const char*>(
    {"min minimum", "prod algebraic_product algebraicproduct", "bounded_difference boundeddifference bdif",
     "einstein_product einsteinproduct eprod", "hamacher_product hamacherproduct hprod hamacher",
     "drastic_product drasticproduct dprod dmin", "nilpotent_minimum nilpotentminimum nmin nipmin"});
constexpr auto s_norm_words =
    std::to_array<const char*>({"max maximum", "probor algebraic_sum algebraicsum asum",
                                "bounded_sum boundedsum bsum normalized_sum normalizedsum nsum",
                                "einstein_sum einsteinsum esum einstein", "hamacher_sum hamachersum hsum",
                                "drastic_sum drasticsum dsum dmax",
                                "nilpotent_maximum nilpotentmaximum nmax nipmax", "sum unboundedsum"});
constexpr auto defuzzifier_words = std::to_array<const char*>(
    {"centroid cog", "bisector coa", "mom meanofmaximum mm", "som smallestofmaximum lm",
     "lom largestofmaximum rm", "wtaver weightedaverage cogs cogf", "wtsum weightedsum cogss"});

struct ShapeWords {
  const char* names;
  Kind kind;
  std::array<std::size_t, 4> order{0, 1, 2, 3};  ///< Their place for each of our parameters.
};

constexpr std::size_t matlab_shapes = 11;  // The first so many.
constexpr auto shape_words = std::to_array<ShapeWords>({
    {"trimf triangle trian", Kind::triangle},
    {"trapmf trapezoid trape", Kind::trapezoid},
    {"gaussmf", Kind::gaussian, {1, 0}},
    {"gauss2mf", Kind::gaussian2, {1, 0, 3, 2}},
    {"gbellmf gbell", Kind::bell, {2, 0, 1}},
    {"sigmf sigm", Kind::sigmoid, {1, 0}},
    {"dsigmf dsigm", Kind::sigmoid_difference, {1, 0, 3, 2}},
    {"psigmf", Kind::sigmoid_product, {1, 0, 3, 2}},
    {"smf sshape", Kind::s_shape},
    {"zmf zshape", Kind::z_shape},
    {"pimf pishape", Kind::pi_shape},
    {"linsmf rampmf ramp", Kind::ramp},
    {"linzmf", Kind::ramp, {1, 0}},
    {"binary binarymf", Kind::ramp},
    {"rectangle rectmf", Kind::rectangle},
    {"discrete discretemf", Kind::points},
    {"gaussian gauss", Kind::gaussian},
    {"gaussianproduct gauss2", Kind::gaussian2},
    {"bell", Kind::bell},
    {"sigmoid", Kind::sigmoid},
    {"sigmoiddifference", Kind::sigmoid_difference, {0, 1, 3, 2}},
    {"sigmoidproduct", Kind::sigmoid_product, {0, 1, 3, 2}},
    {"cosine cosinemf", Kind::cosine},
    {"spike spikemf", Kind::spike},
    {"concave concavemf", Kind::concave},
});

std::string_view first_of(std::string_view names) { return names.substr(0, names.find(' ')); }

template <class Table>
std::size_t row_named(const Table& rows, std::string_view name, const char* what, gdl::Span place) {
  for (std::size_t row = 0; const char* names : rows) {
    const std::vector<std::string> spellings = absl::StrSplit(names, ' ');
    if (std::ranges::count(spellings, gdl::lower_case(name)) > 0) return row;
    ++row;
  }
  reject_at(place, fmt::format("`{}` is not a known {}", name, what),
            fmt::format("these are, under any of their usual names: {}",
                        fmt::join(rows | std::views::transform(first_of), ", ")));
}

fuzzy::Shape through(const std::vector<fuzzy::Point>& points) {
  fuzzy::Shape shape{.kind = Kind::points};
  for (const auto [x, y] : points) {
    if (!std::isinf(x)) shape.parameters.insert(shape.parameters.end(), {x, y});
  }
  return shape;
}

fuzzy::Shape shape_named(std::string_view name, std::vector<double> given, gdl::Span place) {
  const ShapeWords& row = shape_words.at(
      row_named(shape_words | std::views::transform(&ShapeWords::names), name, "shape", place));
  const std::size_t fixed = fuzzy::shape_forms()[index(row.kind)].count;
  const std::size_t count = fixed != 0 ? fixed : std::max<std::size_t>(2, given.size() / 2 * 2);
  const bool has_heights = is_spelt_by_fuzzylite(name);
  while (!has_heights && given.size() > count && given.back() == 0) given.pop_back();
  if (given.size() < count || given.size() > count + (has_heights ? 1 : 0))
    reject_at(place, fmt::format("`{}` takes {} numbers, not {}", name, count, given.size()));
  fuzzy::Shape shape{.kind = row.kind, .height = given.size() > count ? given.back() : 1};
  for (std::size_t i = 0; i < count; ++i) shape.parameters.push_back(given[fixed == 0 ? i : row.order.at(i)]);
  const std::string_view kind = first_of(row.names);
  if (kind == "binary" || (kind == "linzmf" && given[0] == given[1])) {
    const bool rises = given[1] > given[0];
    return through({{given[0], rises ? 0 : shape.height}, {given[0], rises ? shape.height : 0}});
  }
  // A foot at infinity makes a shoulder.
  const bool has_shoulder =
      shape.is_piecewise_linear() && std::ranges::any_of(given, [](double x) { return std::isinf(x); });
  const fuzzy::Shape shouldered = has_shoulder ? through(shape.corners()) : shape;
  return shouldered.parameters.empty() ? through({{0, shape.height}}) : shouldered;
}

std::string linear_value(const Translation& translation, std::string_view kind, std::vector<double> numbers,
                         gdl::Span place) {
  const std::size_t inputs =
      std::ranges::count(translation.variables, false, &Translation::Variable::is_output);
  while (numbers.size() > inputs + 1 && numbers.back() == 0) numbers.pop_back();
  if (numbers.size() == inputs && is_spelt_by_fuzzylite(kind)) numbers.push_back(0);
  if (numbers.size() != inputs + 1) {
    reject_at(place,
              fmt::format("a linear term has a number for each input and then a constant, so {}, not {}",
                          inputs + 1, numbers.size()));
  }
  std::vector<std::string> parts;
  for (std::size_t i = 0; const Translation::Variable& variable : translation.variables) {
    if (!variable.is_output && numbers[i++] != 0)
      parts.push_back(fmt::format("(* {} {})", numbers[i - 1], variable.name));
  }
  if (numbers.back() != 0 || parts.empty()) parts.push_back(fmt::to_string(numbers.back()));
  return parts.size() == 1 ? parts.front() : fmt::format("(+ {})", fmt::join(parts, " "));
}

}  // namespace

fuzzy::TNorm t_norm_named(std::string_view name, gdl::Span place) {
  return static_cast<fuzzy::TNorm>(row_named(t_norm_words, name, "t-norm", place));
}

fuzzy::SNorm s_norm_named(std::string_view name, gdl::Span place) {
  return static_cast<fuzzy::SNorm>(row_named(s_norm_words, name, "s-norm", place));
}

fuzzy::Defuzzifier defuzzifier_named(std::string_view name, gdl::Span place) {
  return static_cast<fuzzy::Defuzzifier>(row_named(defuzzifier_words, name, "defuzzifier", place));
}

bool is_spelt_by_fuzzylite(std::string_view kind) {
  return !kind.empty() && absl::ascii_isupper(kind.front()) && std::ranges::any_of(kind, absl::ascii_islower);
}

Translation::Term term_named(const Translation& translation, std::string_view kind,
                             std::vector<double> parameters, gdl::Span place) {
  const std::string word = gdl::lower_case(kind);
  if (word == "linear")
    return {.span = place, .value = linear_value(translation, kind, std::move(parameters), place)};
  if (word != "constant") return {.span = place, .shape = shape_named(kind, std::move(parameters), place)};
  while (parameters.size() > 1 && parameters.back() == 0) parameters.pop_back();
  if (parameters.size() != 1)
    reject_at(place, fmt::format("a constant is one number, not {}", parameters.size()));
  return {.span = place, .value = fmt::to_string(parameters.front())};
}

std::string_view fis_name(fuzzy::TNorm norm) { return first_of(t_norm_words.at(index(norm))); }
std::string_view fis_name(fuzzy::SNorm norm) { return first_of(s_norm_words.at(index(norm))); }
std::string_view fis_name(fuzzy::Defuzzifier method) { return first_of(defuzzifier_words.at(index(method))); }

std::optional<std::pair<std::string_view, std::vector<double>>> fis_shape(const fuzzy::Shape& shape) {
  const auto known = std::span(shape_words).first(matlab_shapes);
  const auto row = std::ranges::find(known, shape.kind, &ShapeWords::kind);
  if (row == known.end() || shape.height != 1) return std::nullopt;
  std::vector<double> parameters(shape.parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) parameters[row->order.at(i)] = shape.parameters[i];
  return std::pair(first_of(row->names), parameters);
}

}  // namespace ruletick::sims
