#include "viz/looks/fact_list.hpp"

#include <fmt/core.h>

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr double list_font = 0.52;
constexpr double sign_room = 0.85;
constexpr double list_padding = sign_room + 0.5;
constexpr double column_gap = 0.2;

}  // namespace

FactList::FactList(std::size_t count, double width, std::size_t rows)
    : width_((list_font * std::clamp(width, 6.0, rows == 0 ? 30.0 : 15.0)) + list_padding), rows_(rows) {
  constexpr double screen_shape = 1.5;
  const double across = rows == 0 ? 40 : 14;
  if (rows == 0) {
    const double square = std::ceil(std::sqrt(static_cast<double>(count) * width_ / screen_shape));
    rows_ =
        std::clamp<std::size_t>(static_cast<std::size_t>(square), std::clamp<std::size_t>(count, 1, 8), 26);
  }
  columns_ = std::min((count + rows_ - 1) / rows_,
                      std::max<std::size_t>(1, static_cast<std::size_t>(across / width_)));
}

Point FactList::size() const {
  return {std::max(0.0, (static_cast<double>(columns_) * (width_ + column_gap)) - column_gap),
          static_cast<double>(rows_)};
}

void FactList::draw(Scene& scene, std::vector<ListedFact> facts, Point corner, double line_height) const {
  using Change = ListedFact::Change;
  const std::size_t room = rows_ * std::max<std::size_t>(columns_, 1);
  if (facts.size() > room) {
    std::ranges::stable_partition(facts, [](const ListedFact& fact) { return fact.change != Change::none; });
    facts[room - 1] = {fmt::format("and {} more", facts.size() + 1 - room)};
    facts.resize(room);
  }
  const std::size_t first_item = scene.items.size();
  const Colour ink = scene.background.ink();
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const std::size_t column = i / rows_;
    const auto at = [&](double x, double y) {
      return corner + (line_height * Point{(static_cast<double>(column) * (width_ + column_gap)) + x,
                                           static_cast<double>(i % rows_) + y});
    };
    const auto [text, change] = facts[i];
    const double font = list_font * line_height;
    if (change != Change::gone)
      scene.box({at(0, 0), at(width_, 0.88)}, 0.2 * line_height,
                change == Change::come ? colours::orange.faded(0.3) : ink.faded(0.06));
    const Colour colour = change == Change::gone ? ink.faded(0.45) : ink;
    if (change != Change::none) scene.text(at(0.45, 0.42), font, colour, change == Change::come ? "+" : "−");
    scene.text(at(sign_room, 0.44), font, colour,
               shortened(text, ((width_ - list_padding) / list_font) + 0.5), Shape::Align::left);
  }
  for (Scene::Item& item : std::span(scene.items).subspan(first_item))
    std::get<Shape>(item).is_fleeting = true;
}

}  // namespace ruletick::viz
