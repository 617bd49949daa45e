#include <random>

#include <gmock/gmock.h>

#include "viz/paint/outlines.hpp"
#include "viz/paint/painter.hpp"

namespace ruletick::testing {
namespace {

using viz::Camera;
using viz::Image;
using viz::Point;
using viz::Scene;
using viz::Shape;

constexpr viz::Colour pitch = viz::rgb(0);

int level_at(const Image& image, int x, int y) { return static_cast<int>(image.row(y)[x] & 0xFFU); }

Image with_paths(const Scene& scene, const Camera& camera, int side) {
  Image image(side, side);
  viz::draw_scene(image.cairo(), scene, camera, image.size());
  cairo_surface_flush(cairo_get_target(image.cairo()));
  return image;
}

Image with_painter(const Scene& scene, const Camera& camera, int side) {
  Image image(side, side);
  viz::Painter().paint(image, scene, camera);
  return image;
}

Scene random_cells(std::mt19937& random, int count, int spread, std::int64_t offset) {
  auto cells = std::make_shared<reasoner::Bitmap>();
  std::uniform_int_distribution<std::int64_t> along(offset - spread, offset + spread);
  for (int i = 0; i < count; ++i) cells->set({along(random), along(random)});
  return {.background = pitch, .items = {viz::Cells{cells, viz::colours::white}}};
}

TEST(Painter, PaintsLargeCellsAsCairoDoes) {
  std::mt19937 random(1);
  for (const std::int64_t offset : {std::int64_t{0}, std::int64_t{1} << 39}) {
    for (const double scale : {1, 2, 4, 7, 30}) {
      const Scene scene = random_cells(random, 9000, 100, offset);
      const Camera camera{{static_cast<double>(offset) - 70, static_cast<double>(offset) - 3}, scale};
      const Image expected = with_paths(scene, camera, 128);
      const Image actual = with_painter(scene, camera, 128);
      const auto colour = [](std::uint32_t pixel) { return pixel & 0xFFFFFFU; };
      EXPECT_TRUE(std::ranges::equal(actual.pixels(), expected.pixels(), {}, colour, colour)) << scale;
    }
  }
}

TEST(Painter, ShowsEveryCellHoweverSmall) {
  std::mt19937 random(2);
  for (const double scale : {0.9, 0.37, 0.05, 0.01, 0.0001}) {
    const Scene scene = random_cells(random, 60, static_cast<int>(80 / scale), 0);
    const Camera camera{(-64.3 / scale) * Point{1, 1}, scale};
    const Image image = with_painter(scene, camera, 128);
    std::ptrdiff_t in_sight = 0;
    std::get<viz::Cells>(scene.items[0]).cells->for_each([&](reasoner::Cell cell) {
      const Point at =
          camera.to_screen({static_cast<double>(cell.x) + 0.5, static_cast<double>(cell.y) + 0.5});
      in_sight += at.x > -1 && at.x < 129 && at.y >= 0 && at.y < 128 ? 1 : 0;
      if (at.x < 1 || at.x >= 127 || at.y < 0 || at.y >= 128) return;
      const auto level = [&](int beside) {
        return level_at(image, static_cast<int>(at.x) + beside, static_cast<int>(at.y));
      };
      EXPECT_GT(std::max({level(-1), level(0), level(1)}), 90) << scale;
    });
    EXPECT_LE(std::ranges::count_if(image.pixels(), [](std::uint32_t pixel) { return (pixel & 0xFFU) != 0; }),
              in_sight);
  }
}

TEST(Painter, StampsMarkersWhereCairoDrawsThem) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> any(-1, 1);
  for (int i = 0; i < 200; ++i) {
    const Point heading = i % 10 == 0 ? Point{} : Point{any(random), any(random)};
    const viz::Marker marker{Point{24, 24} + (26 * Point{any(random), any(random)}), heading,
                             21 + (18 * any(random)), viz::colours::white};
    const Scene scene{.background = pitch, .items = {viz::Markers{marker}}};
    const Image expected = with_paths(scene, {}, 48);
    const Image actual = with_painter(scene, {}, 48);
    double difference = 0;
    for (int at = 0; at < 48 * 48; ++at)
      difference += std::abs(level_at(actual, at, 0) - level_at(expected, at, 0)) / 255.0;
    // Less than a third of a pixel along the outline.
    EXPECT_LT(difference, marker.size) << i;
  }
}

TEST(Painter, SurvivesShapesFarBeyondTheScreen) {
  Scene scene{.background = pitch};
  scene.box({{-1e100, -1e100}, {1e100, 8}}, 0, viz::colours::white);
  scene.text({4, 4}, 1e9, pitch, "vast");
  scene.arrow({12, 12}, {12, 12}, 3, viz::colours::white);
  scene.disc({1e30, 0}, 5, pitch);
  const Image image = with_painter(scene, {}, 16);
  EXPECT_EQ(cairo_status(image.cairo()), CAIRO_STATUS_SUCCESS);
  EXPECT_EQ(level_at(image, 3, 7), 255);
  EXPECT_EQ(level_at(image, 12, 12), 0);
}

std::vector<std::pair<double, int>> places_and_alphas(const Scene& scene) {
  std::vector<std::pair<double, int>> visible;
  for (const Scene::Item& item : scene.items) {
    const auto& shape = std::get<Shape>(item);
    if (shape.colour.alpha > 0) visible.emplace_back(shape.points.front().x, shape.colour.alpha);
  }
  return visible;
}

TEST(Tween, SlidesWhatMovedAndFadesTheRest) {
  Scene from;
  Scene to;
  for (Scene* scene : {&from, &to}) scene->disc({9, 9}, 1, pitch);
  from.disc({0, 0}, 1, pitch);
  to.disc({4, 0}, 1, pitch);
  from.disc({5, 0}, 1, viz::colours::white);
  from.ring({6, 0}, 1, 1, pitch).is_fleeting = true;
  to.ring({7, 0}, 1, 1, pitch).is_fleeting = true;
  using ::testing::Pair;
  EXPECT_THAT(places_and_alphas(tween(from, to, 0.5)),
              ::testing::ElementsAre(Pair(9, 255), Pair(5, 128), Pair(6, 128), Pair(7, 128), Pair(2, 255)));
  EXPECT_THAT(places_and_alphas(tween(from, to, 1)),
              ::testing::UnorderedElementsAreArray(places_and_alphas(to)));
}

}  // namespace
}  // namespace ruletick::testing
