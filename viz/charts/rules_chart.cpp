#include <fmt/core.h>

#include "viz/charts/charts.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr std::size_t most_rules_shown = 25;
constexpr double gap = 22;
constexpr double strength_room = 96;
constexpr Colour condition_colour = colours::orange;
constexpr Colour conclusion_colour = colours::blue;

/// A hedge of one proposition moves into it, so that `(not (is x small))` is drawn as the set that it means.
fuzzy::Condition with_hedges_inside(fuzzy::Condition condition) {
  using Kind = fuzzy::Condition::Kind;
  for (fuzzy::Condition& part : condition.parts) part = with_hedges_inside(std::move(part));
  if (condition.kind != Kind::hedged || condition.parts.front().kind != Kind::is) return condition;
  fuzzy::Condition inner = std::move(condition.parts.front());
  inner.proposition.hedges.insert(inner.proposition.hedges.begin(), condition.hedge);
  return inner;
}

class RulesChart {
 public:
  RulesChart(const fuzzy::RuleBase& base, const sims::Explanation& told) : base_(&base), told_(&told) {
    for (const fuzzy::RuleId id : base.rules.ids()) rules_.push_back(id);
    std::ranges::stable_sort(rules_, std::greater(),
                             [&](fuzzy::RuleId id) { return told.rules[id].strength; });
    rules_.resize(std::min(rules_.size(), most_rules_shown));
    std::ranges::sort(rules_);
    cell_ = {std::max(170.0, (900 / static_cast<double>(base.variables.size())) - gap),
             rules_.size() > 12 ? 36.0 : 50.0};
    lefts_.resize(base.variables.size());
    double left = 0;
    for (const bool is_output : {false, true}) {
      if (is_output) strength_left_ = std::exchange(left, left + strength_room);
      for (const fuzzy::VariableId id : base.variables.ids()) {
        if (is_output == (base.variables[id].kind == fuzzy::Variable::Kind::output))
          lefts_[id] = std::exchange(left, left + cell_.x + gap);
      }
    }
    chart_.scene.bounds = {{-70, -62}, {left + 8, top_of(rules_.size()) + cell_.y + 70}};
  }

  Chart draw() && {
    for (std::size_t row = 0; row < rules_.size(); ++row) draw_rule(row);
    chart_.scene.text({strength_left_ + ((strength_room - gap) / 2), -24}, label_font, colours::faint_ink,
                      "strength");
    for (const fuzzy::VariableId id : base_->variables.ids()) draw_column(id);
    if (rules_.size() < base_->rules.size()) {
      chart_.scene.text({0, top_of(rules_.size()) + 40}, label_font, colours::faint_ink,
                        fmt::format("The {} strongest of {} rules", rules_.size(), base_->rules.size()),
                        Shape::Align::left);
    }
    return std::move(chart_);
  }

 private:
  [[nodiscard]] double top_of(std::size_t row) const { return static_cast<double>(row) * (cell_.y + 9); }
  [[nodiscard]] Axes axes_of(fuzzy::VariableId id, double top) const {
    const Point corner{lefts_[id], top};
    return {{corner, corner + cell_}, Range::of(base_->variables[id]), {0, 1.06}};
  }

  /// The hedges and the term, in the corner that the curve leaves emptier.
  void name_term(const Axes& axes, const fuzzy::Proposition& proposition, double line, bool is_active) {
    const std::string whole = base_->text(proposition);
    const std::string words = printable(
        whole.substr(base_->variables[proposition.variable].name.size() + std::string_view(" is ").size()));
    const auto weight = [&](double from) {
      const auto at = [&](double share) { return base_->membership(proposition, axes.x.at(from + share)); };
      return base_->term(proposition).shape ? at(0.05) + at(0.2) + at(0.35) : 0;
    };
    const bool is_left = weight(0) <= weight(0.6);
    chart_.scene.text(
        {is_left ? axes.area.low.x + 5 : axes.area.high.x - 5, axes.area.low.y + 10 + (13 * line)}, 12,
        is_active ? colours::ink : colours::faint_ink, shortened(words, (cell_.x - 10) / 12),
        is_left ? Shape::Align::left : Shape::Align::right);
  }

  [[nodiscard]] double degree_of(const fuzzy::Proposition& proposition) const {
    const sims::Explanation::Variable& told = told_->variables[proposition.variable];
    if (base_->variables[proposition.variable].kind == fuzzy::Variable::Kind::output)
      return proposition.hedges.empty() ? told.degrees[proposition.term] : 0;
    return told.value ? base_->membership(proposition, *told.value) : 0;
  }

  void draw_rule(std::size_t row) {
    Scene& scene = chart_.scene;
    fuzzy::Rule rule = base_->rules[rules_[row]];
    rule.condition = with_hedges_inside(std::move(rule.condition));
    const sims::Explanation::Rule& told = told_->rules[rules_[row]];
    const bool fires = told.strength > 0;
    const double top = top_of(row);
    const double middle = top + (cell_.y / 2);
    scene.text({-16, middle}, label_font, fires ? colours::ink : colours::faint_ink,
               std::to_string(index(rules_[row]) + 1), Shape::Align::right);
    IdVector<fuzzy::VariableId, double> lines(base_->variables.size());
    const auto draw_term = [&](const fuzzy::Proposition& proposition,
                               const std::function<void(const Axes&, std::vector<fuzzy::Point>)>& fill) {
      const Axes axes = axes_of(proposition.variable, top);
      if (lines[proposition.variable] == 0)
        scene.box(axes.area, 3, fires ? colours::white : colours::white.faded(0.5));
      const std::vector<fuzzy::Point> curve = membership_curve(*base_, proposition);
      fill(axes, curve);
      axes.stroke(scene, curve, 1.4, fires ? colours::ink : rgb(0xB4B2AC));
      name_term(axes, proposition, lines[proposition.variable]++, fires);
    };
    for (const fuzzy::Proposition& proposition : rule.condition.propositions()) {
      draw_term(proposition, [&](const Axes& axes, const std::vector<fuzzy::Point>& curve) {
        axes.fill(scene, cut(curve, degree_of(proposition)), condition_colour.faded(fires ? 0.75 : 0.25));
      });
    }
    for (std::size_t i = 0; i < rule.conclusions.size(); ++i) {
      draw_term(rule.conclusions[i],
                [&](const Axes& axes, const std::vector<fuzzy::Point>&) { draw_conclusion(axes, told, i); });
    }
    const double centre = strength_left_ + ((strength_room - gap) / 2);
    const std::string note = notes_on(rule);
    scene.text({centre, middle - (note.empty() ? 0 : 8)}, fires ? 16 : label_font,
               fires ? colours::ink : colours::faint_ink, short_number(told.strength, 3));
    scene.text({centre, middle + 9}, 11, colours::faint_ink, note);
  }

  /// What the cells do not show of a rule's form.
  static std::string notes_on(const fuzzy::Rule& rule) {
    std::string note;
    const std::function<void(const fuzzy::Condition&)> visit = [&](const fuzzy::Condition& part) {
      using Kind = fuzzy::Condition::Kind;
      const char* word = part.kind == Kind::any ? "or " : "hedged ";
      if ((part.kind == Kind::any || part.kind == Kind::hedged) && note.find(word) == std::string::npos)
        note += word;
      std::ranges::for_each(part.parts, visit);
    };
    visit(rule.condition);
    return rule.weight == 1 ? note : note + "× " + short_number(rule.weight, 3);
  }

  static std::vector<fuzzy::Point> cut(const std::vector<fuzzy::Point>& curve, double height) {
    std::vector<fuzzy::Point> result;
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const fuzzy::Point before = curve[std::max<std::size_t>(i, 1) - 1];
      if ((before.y < height) != (curve[i].y < height))
        result.push_back(
            {std::lerp(before.x, curve[i].x, (height - before.y) / (curve[i].y - before.y)), height});
      result.push_back({curve[i].x, std::min(curve[i].y, height)});
    }
    return result;
  }

  void draw_conclusion(const Axes& axes, const sims::Explanation::Rule& told, std::size_t place) {
    const auto& [set, value] = told.conclusions[place];
    axes.fill(chart_.scene, set, conclusion_colour.faded(0.75));
    if (!value) return;
    chart_.scene.line({axes.at(*value, 0), axes.at(*value, 1)}, 1.4, rgb(0xB4B2AC));
    if (told.strength > 0)
      chart_.scene.line({axes.at(*value, 0), axes.at(*value, told.strength)}, 4, conclusion_colour);
  }

  void draw_column(fuzzy::VariableId id) {
    Scene& scene = chart_.scene;
    const fuzzy::Variable& variable = base_->variables[id];
    const sims::Explanation::Variable& told = told_->variables[id];
    const std::string heading = name_of(variable) +
                                (told.value ? " = " + short_number(*told.value, 6) : " has no value") +
                                (told.is_default ? " by default" : "");
    scene.text({lefts_[id] + (cell_.x / 2), -24}, std::min(heading_font, cell_.x / text_width(heading)),
               colours::ink, heading);
    const bool is_output = variable.kind == fuzzy::Variable::Kind::output;
    Axes axes = axes_of(id, top_of(rules_.size()) + 14);
    if (is_output) {
      scene.box(axes.area, 3, colours::white);
      for (const fuzzy::Point point : told.set) axes.y.high = std::max(axes.y.high, 1.06 * point.y);
      axes.fill(scene, told.set, conclusion_colour);
      for (const auto& [rule, place] : variable.conclusions) {
        if (told.set.empty() && told_->rules[rule].strength > 0)
          draw_conclusion(axes, told_->rules[rule], place);
      }
    } else {
      axes.area = {{lefts_[id], -6}, {lefts_[id] + cell_.x, top_of(rules_.size()) - 4}};
      chart_.add_handle(*base_, id, axes);
    }
    if (told.value)
      scene.line({axes.at(*told.value, 0), axes.at(*told.value, axes.y.high)}, is_output ? 4 : 2,
                 colours::red);
    scene.text({axes.area.low.x, axes.area.high.y + 13}, 12, colours::faint_ink, short_number(variable.low),
               Shape::Align::left);
    scene.text({axes.area.high.x, axes.area.high.y + 13}, 12, colours::faint_ink, short_number(variable.high),
               Shape::Align::right);
  }

  const fuzzy::RuleBase* base_;
  const sims::Explanation* told_;
  std::vector<fuzzy::RuleId> rules_;  ///< A row for each.
  Point cell_;
  IdVector<fuzzy::VariableId, double> lefts_;
  double strength_left_ = 0;
  Chart chart_;
};

}  // namespace

Chart rules_chart(const fuzzy::RuleBase& base, const sims::Explanation& told) {
  return RulesChart(base, told).draw();
}

}  // namespace ruletick::viz
