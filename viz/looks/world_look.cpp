#include "viz/looks/world_look.hpp"

#include "gdl/printer.hpp"
#include "viz/looks/fact_list.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

using Grid = std::shared_ptr<const reasoner::Snapshot>;

constexpr Point least_grid{64, 40};
constexpr std::size_t most_listed = 200;

/// The part of the plane that the grid or the space declares; unbounded sides are infinite.
Rect world_of(const gdl::Declarations& declared) {
  std::vector<gdl::Axis> axes = declared.space;
  if (const auto& grid = declared.grid) axes.assign(grid->begin(), grid->end());
  axes.resize(2);
  const auto low = [&](std::size_t i) { return axes[i].is_finite() ? 0 : -Rect::far; };
  const auto high = [&](std::size_t i) { return axes[i].is_finite() ? axes[i].size : Rect::far; };
  return {{low(0), low(1)}, {high(0), high(1)}};
}

/// The columns at which a fluent's position and its heading start.
std::vector<std::size_t> point_columns(const gdl::Family& family, const gdl::Relation& fluent) {
  std::vector<std::size_t> columns;
  std::size_t column = 0;
  for (const std::size_t dimension : fluent.dimensions) {
    if (dimension >= 2) columns.push_back(column);
    column += std::max<std::size_t>(dimension, 1);
  }
  if (columns.empty() && family.kind == gdl::Family::Kind::agents && fluent.arity >= 3) columns.push_back(1);
  std::erase_if(columns, [&](std::size_t at) { return !fluent.numeric[at] || !fluent.numeric[at + 1]; });
  return columns;
}

Markers markers_of(const reasoner::Table& facts, const std::vector<std::size_t>& columns, Colour colour) {
  Markers markers;
  markers.reserve(facts.size());
  for (reasoner::Row row = 0; row < facts.size(); ++row) {
    const auto point = [&](std::size_t i) {
      const gdl::Term* at = i < columns.size() ? facts.row(row) + columns[i] : nullptr;
      return at != nullptr && at[0].is_number() && at[1].is_number() ? Point{at[0].number(), at[1].number()}
                                                                     : Point{};
    };
    markers.push_back({point(0), point(1), 0, colour});
  }
  return markers;
}

/// A state with nothing to place is listed.
void list_facts(Scene& scene, reasoner::Simulation& simulation) {
  const gdl::Program& program = simulation.program();
  std::vector<ListedFact> facts;
  double widest = 0;
  for (const gdl::Family& family : program.declarations.families) {
    auto rows = reasoner::Rows::of(simulation.facts(family.now));
    rows.sort();
    for (std::size_t i = 0; i < rows.size; ++i) {
      facts.push_back({facts.size() < most_listed ? gdl::fact_text(program, family.now, rows[i]) : ""});
      widest = std::max(widest, text_width(facts.back().text));
    }
  }
  const FactList list(facts.size(), std::max(widest, 20.0));
  list.draw(scene, std::move(facts), {}, 1);
  scene.bounds = Rect{{}, list.size()}.with({{}, {14, 8}}).grown(1);
}

void draw_plainly(Scene& scene, reasoner::Simulation& simulation, const Grid& grid) {
  const gdl::Program& program = simulation.program();
  std::size_t used = 0;
  const auto next_colour = [&] { return colours::on_night.at(used++ % colours::on_night.size()); };
  for (const gdl::FamilyId id : program.declarations.families.ids()) {
    const gdl::Family& family = program.declarations.families[id];
    if (family.kind == gdl::Family::Kind::cells) {
      const Colour colour = next_colour();
      const auto layers = layers_of(grid, id);
      for (std::size_t i = 0; i < layers.size(); ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(layers.size());
        scene.items.emplace_back(Cells{layers[i].second, colour.towards(colours::night, 0.75 * share)});
      }
    } else if (const auto columns = point_columns(family, program.relations[family.now]); !columns.empty()) {
      scene.items.emplace_back(markers_of(simulation.facts(family.now), columns, next_colour()));
    }
  }
  if (used == 0) list_facts(scene, simulation);
}

/// Markers keep their size at any zoom, and get it from the room that each has.
double marker_share(const Scene& scene) {
  double count = 0;
  for (const Scene::Item& item : scene.items) {
    if (const auto* markers = std::get_if<Markers>(&item)) count += static_cast<double>(markers->size());
  }
  return 1 / std::max(40.0, 3.3 * std::sqrt(count));
}

/// All of a finite axis, and along another all that is there.
Rect bounds_of(const Scene& scene, const Rect& world, bool is_grid) {
  const bool is_finite = std::isfinite(world.size().x + world.size().y);
  if (is_finite) return world.grown(0.015 * std::max(world.size().x, world.size().y));
  Rect bounds = scene.extent().with_margin();
  const Point half = 0.5 * (is_grid ? least_grid : Point{1, 1});
  bounds = bounds.with({bounds.centre() - half, bounds.centre() + half});
  if (std::isfinite(world.size().x)) bounds = {{world.low.x, bounds.low.y}, {world.high.x, bounds.high.y}};
  if (std::isfinite(world.size().y)) bounds = {{bounds.low.x, world.low.y}, {bounds.high.x, world.high.y}};
  return bounds;
}

}  // namespace

Scene WorldLook::draw(reasoner::Simulation& simulation, const Grid& grid) {
  Scene scene{.background = colours::night, .title = title_of(simulation.program())};
  if (view_) {
    view_->observe([&](const gdl::Observer::Import& import) { return &simulation.facts(import.theirs); });
    view_->draw(scene, grid);
  } else {
    draw_plainly(scene, simulation, grid);
  }
  const Rect world = world_of(simulation.program().declarations);
  const bool has_canvas = !scene.bounds.is_empty();
  if (!has_canvas) scene.bounds = bounds_of(scene, world, grid != nullptr);
  scene.has_fixed_bounds = has_canvas || std::isfinite(world.size().x + world.size().y);
  if (!view_) scene.least_marker = marker_share(scene);

  std::vector<Scene::Item> ground;
  if (!has_canvas && (std::isfinite(world.size().x) || std::isfinite(world.size().y))) {
    ground.emplace_back(Shape{Shape::Kind::box, {world.low, world.high}, scene.background});
    scene.background =
        scene.background.towards(rgb(0), scene.background.ink() == colours::white ? 0.45 : 0.1);
  }
  if (grid) ground.emplace_back(Mesh{world, scene.background.towards(scene.background.ink(), 0.08)});
  scene.items.insert(scene.items.begin(), ground.begin(), ground.end());
  return scene;
}

Grid grid_of(reasoner::Simulation& simulation) {
  return simulation.program().declarations.grid ? std::make_shared<reasoner::Snapshot>(simulation.snapshot())
                                                : nullptr;
}

}  // namespace ruletick::viz
