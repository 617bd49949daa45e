#include <map>
#include <ranges>

#include "viz/scene/scene.hpp"

namespace ruletick::viz {
namespace {

/// The same for all shapes that differ only in their place.
Shape at_origin(Shape shape) {
  constexpr double grain = 1e-6;
  const Point first = shape.points.front();
  for (Point& p : shape.points)
    p = {std::round((p.x - first.x) / grain), std::round((p.y - first.y) / grain)};
  return shape;
}

/// Shapes that look alike, and are in only one of the two scenes.
struct Changes {
  std::vector<std::pair<const Shape*, std::size_t>> gone;  ///< With the item of the new scene to go under.
  std::vector<std::size_t> come;
};

std::map<Shape, Changes> changes_between(const Scene& from, const Scene& to) {
  std::multimap<Shape, std::size_t> unmatched;
  for (std::size_t i = 0; i < to.items.size(); ++i) {
    if (const auto* shape = std::get_if<Shape>(&to.items[i])) unmatched.emplace(*shape, i);
  }
  std::map<Shape, Changes> changes;
  std::size_t depth = 0;
  for (const Scene::Item& item : from.items) {
    const auto* shape = std::get_if<Shape>(&item);
    if (shape == nullptr) continue;
    if (const auto same = unmatched.find(*shape); same != unmatched.end()) {
      depth = std::max(depth, same->second + 1);
      unmatched.erase(same);
    } else {
      changes[at_origin(*shape)].gone.emplace_back(shape, depth);
    }
  }
  for (const auto& [shape, i] : unmatched) changes[at_origin(shape)].come.push_back(i);
  return changes;
}

}  // namespace

Scene tween(const Scene& from, const Scene& to, double progress) {
  const double eased = progress * progress * (3 - (2 * progress));
  Scene result = to;
  std::multimap<std::size_t, Shape> fading;
  std::map<std::size_t, Shape> sliding;
  for (auto& [look, changes] : changes_between(from, to)) {
    auto& [gone, come] = changes;
    // Two texts on top of each other cannot be read.
    const double arrived = look.kind == Shape::Kind::text ? std::round(eased) : eased;
    std::ranges::sort(gone, {}, [](const auto& entry) { return entry.first->points.front(); });
    // Both lists are in the order of their places, so the parts of a piece that moves as one pair up.
    const bool is_one_for_one = gone.size() == come.size();
    for (const std::size_t i : come) {
      auto& shape = std::get<Shape>(result.items[i]);
      const auto distance = [&](const auto& entry) {
        return (entry.first->points.front() - shape.points.front()).length();
      };
      const auto source = is_one_for_one ? gone.begin() : std::ranges::min_element(gone, {}, distance);
      if (source == gone.end() || look.is_fleeting) {
        shape.colour = shape.colour.faded(arrived);
        continue;
      }
      const Point rest = (1 - eased) * (source->first->points.front() - shape.points.front());
      for (Point& point : (sliding[i] = shape).points) point = point + rest;
      shape.colour.alpha = 0;
      gone.erase(source);
    }
    for (const auto& [shape, depth] : gone)
      fading.emplace(depth, *shape)->second.colour = shape->colour.faded(1 - arrived);
  }
  for (auto& [depth, shape] : fading | std::views::reverse)
    result.items.emplace(result.items.begin() + static_cast<std::ptrdiff_t>(depth), std::move(shape));
  for (auto& [i, shape] : sliding) result.add(std::move(shape));
  return result;
}

}  // namespace ruletick::viz
