#include "viz/looks/view_forms.hpp"

#include <fmt/ranges.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::viz {
namespace {

constexpr std::size_t many = ~std::size_t{0};

struct Signature {
  std::string_view usage;
  std::size_t terms = 0;
  std::array<std::size_t, 2> points{};  ///< The least and the most.
  std::array<std::size_t, 2> numbers{};
  bool has_colour = false;
  bool has_words = false;
};

constexpr std::array<Signature, form_names.size()> signatures{{
    {"CENTRE RADIUS COLOUR", 0, {1, 1}, {1, 1}, true},
    {"CENTRE RADIUS WIDTH COLOUR", 0, {1, 1}, {2, 2}, true},
    {"POINT POINT... WIDTH COLOUR", 0, {2, many}, {1, 1}, true},
    {"FROM TO WIDTH COLOUR", 0, {2, 2}, {1, 1}, true},
    {"CORNER CORNER [ROUNDING] COLOUR", 0, {2, 2}, {0, 1}, true},
    {"POINT POINT POINT... COLOUR", 0, {3, many}, {}, true},
    {"CENTRE SIZE COLOUR WORD...", 0, {1, 1}, {1, 1}, true, true},
    {"CENTRE HEADING LENGTH COLOUR", 0, {2, 2}, {1, 1}, true},
    {"FLUENT COLOUR", 1, {}, {}, true},
    {"TOP_LEFT BOTTOM_RIGHT", 0, {2, 2}},
    {"COLOUR", 0, {}, {}, true},
    {"WORD...", 0, {}, {}, false, true},
    {"WORD...", 0, {}, {}, false, true},
    {"ROLE MOVE POINT... RADIUS", 2, {1, many}, {1, 1}},
    {"RELATION", 1},
}};

}  // namespace

Output::Output(const gdl::Program& program, gdl::RelationId relation)
    : program_(&program),
      relation_(relation),
      form_(
          static_cast<Form>(std::ranges::find(form_names, gdl::lower_case(program.relations[relation].name)) -
                            form_names.begin())) {
  const Signature& signature = signatures.at(index(form_));
  std::span<const std::size_t> rest = program.relations[relation].dimensions;
  const auto take = [&](std::size_t most, std::size_t dimension) {
    std::size_t count = 0;
    for (; count < most && !rest.empty() && rest.front() == dimension; ++count) rest = rest.subspan(1);
    return count;
  };
  terms_ = take(signature.terms, 0);
  drawing_.points.resize(take(signature.points[1], 2));
  const std::size_t after_numbers = signature.has_colour && !rest.empty() ? 1 : 0;
  numbers_ = take(std::min(signature.numbers[1], rest.size() - after_numbers), 0);
  for (const std::size_t dimension : {0, 3, 4}) {
    if (signature.has_colour && colour_columns_ == 0)
      colour_columns_ = take(1, dimension) * std::max<std::size_t>(dimension, 1);
  }
  const bool has_words = take(many, 0) > 0;
  if (terms_ != signature.terms || drawing_.points.size() < signature.points[0] ||
      numbers_ < signature.numbers[0] || signature.has_colour != (colour_columns_ > 0) ||
      signature.has_words != has_words || !rest.empty()) {
    const std::string_view name = form_names.at(index(form_));
    fail(fmt::format("these arguments do not fit `{}`", name),
         fmt::format("write `({} {})`{}", name, signature.usage,
                     signature.points[0] > 0 ? "; a point is `(vec X Y)`" : ""));
  }
  for (const gdl::RuleId rule : program.relations[relation].rules)
    check_constants(program.rules[rule].head.arguments);
}

/// These faults are reported at once, although the rule may not fire for a long time.
void Output::check_constants(std::span<const gdl::Pattern> head) {
  head = head.subspan(terms_ + (2 * drawing_.points.size()));
  for (const gdl::Pattern& size : head.first(numbers_)) {
    if (size.kind == gdl::Pattern::Kind::ground && number(size.term) < 0) fail("a size cannot be negative");
  }
  std::vector<gdl::Term> parts;
  for (const gdl::Pattern& part : head.subspan(numbers_, colour_columns_)) {
    if (part.kind == gdl::Pattern::Kind::ground) parts.push_back(part.term);
  }
  if (!parts.empty() && parts.size() == colour_columns_) colour(parts);
}

void Output::fail(std::string message, std::string help) const {
  const std::vector<gdl::RuleId>& rules = program_->relations[relation_].rules;
  throw gdl::InputError(
      gdl::error_at(rules.empty() ? gdl::Span{&program_->source()} : program_->rules[rules.front()].head.span,
                    std::move(message), std::move(help)));
}

double Output::number(gdl::Term term) const {
  constexpr double farthest = 1e100;  // So that a painter's arithmetic stays finite.
  if (!term.is_number()) fail(fmt::format("`{}` is not a number", program_->terms->text(term)));
  return std::clamp(term.number(), -farthest, farthest);
}

Colour Output::colour(std::span<const gdl::Term> terms) {
  const auto part = [&](std::size_t i) {
    return static_cast<std::uint8_t>(i < terms.size() ? 255.999 * std::clamp(number(terms[i]), 0.0, 1.0)
                                                      : 255);
  };
  // A computed part may overshoot a little, but not as one that is meant to run up to 255 does.
  if (terms.size() > 1 && std::ranges::any_of(terms, [&](gdl::Term term) { return number(term) > 10; }))
    fail("the parts of a colour run from 0 to 1", "divide the vector by 255, or write `#rrggbb`");
  if (terms.size() > 1) return {part(0), part(1), part(2), part(3)};
  if (const auto known = colours_.find(terms.front()); known != colours_.end()) return known->second;
  const std::string text = program_->terms->text(terms.front());
  const std::optional<Colour> parsed = parse_colour(gdl::lower_case(text));
  if (!parsed) {
    fail(fmt::format("`{}` is not a colour", text),
         fmt::format("write `#rrggbb`, `#rrggbbaa`, `(vec RED GREEN BLUE)` from 0 to 1, or one of: {}",
                     fmt::join(named_colours | std::views::transform(&NamedColour::name), ", ")));
  }
  return colours_[terms.front()] = *parsed;
}

void Output::read_words(std::span<const gdl::Term> terms) {
  std::string& words = drawing_.words;
  words.clear();
  for (const gdl::Term term : terms) {
    if (!words.empty()) words += ' ';
    const bool is_fraction = term.is_number() && term.number() != std::floor(term.number());
    const char* format = is_fraction && std::abs(term.number()) < 1000 ? "{:.4g}" : "{:.0f}";
    words += is_fraction ? fmt::format(fmt::runtime(format), term.number()) : program_->terms->text(term);
  }
  std::ranges::replace(words, '_', ' ');
  if (words.size() > 2 && words.starts_with('"') && words.ends_with('"'))
    words = words.substr(1, words.size() - 2);
}

const Drawing& Output::read(std::span<const gdl::Term> fact) {
  const auto take = [&](std::size_t count) { return std::exchange(fact, fact.subspan(count)).first(count); };
  std::ranges::copy(take(terms_), drawing_.terms.begin());
  for (Point& point : drawing_.points) point = {number(take(1).front()), number(take(1).front())};
  for (double& value : std::span(drawing_.numbers).first(numbers_))
    value = std::max(0.0, number(take(1).front()));
  if (colour_columns_ > 0) drawing_.colour = colour(take(colour_columns_));
  if (!fact.empty()) read_words(fact);
  return drawing_;
}

}  // namespace ruletick::viz
