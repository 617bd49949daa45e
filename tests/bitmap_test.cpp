#include "reasoner/grid/bitmap.hpp"

#include <random>
#include <set>

#include <gtest/gtest.h>

namespace ruletick::reasoner {
namespace {

/// Pairs (y, x), so that its order is the reading order.
using Model = std::set<std::pair<std::int64_t, std::int64_t>>;

void expect_equal(const Bitmap& bitmap, const Model& model) {
  std::vector<Model::value_type> visited;
  bitmap.for_each([&](Cell cell) { visited.emplace_back(cell.y, cell.x); });
  EXPECT_EQ(visited, std::vector(model.begin(), model.end()));
  EXPECT_EQ(bitmap.population(), model.size());
}

TEST(Bitmap, StartsEmpty) {
  Bitmap bitmap;
  bitmap.add_word({3, 4}, 0);
  bitmap.add_run({3, 4}, 0);
  EXPECT_TRUE(bitmap.empty());
  EXPECT_EQ(bitmap.bounds(), Box{});
  EXPECT_EQ(bitmap, Bitmap{});
}

TEST(Bitmap, MeasuresCellsOnBothSidesOfTheOrigin) {
  Bitmap bitmap;
  bitmap.set({-65, 63});
  bitmap.set({64, -1});
  EXPECT_EQ(bitmap.bounds(), (Box{.left = -65, .top = -1, .width = 130, .height = 65}));
  EXPECT_EQ(bitmap.bytes(), 2 * Bitmap::tile_bytes);
}

TEST(Bitmap, EqualityIgnoresTheOrderOfWriting) {
  Bitmap a;
  Bitmap b;
  for (const Cell cell : {Cell{0, 0}, Cell{500, 0}}) a.set(cell);
  for (const Cell cell : {Cell{500, 0}, Cell{0, 0}}) b.set(cell);
  EXPECT_EQ(a, b);
  b.set({1, 0});
  EXPECT_NE(a, b);
}

TEST(Bitmap, AgreesWithASetOfCells) {
  std::mt19937_64 random(1);
  const auto coordinate = [&] { return static_cast<std::int64_t>(random() % 300) - 150; };
  Bitmap bitmap;
  Model model;
  for (int i = 0; i < 100; ++i) {
    const Cell at{coordinate(), coordinate()};
    const std::int64_t length = coordinate() + 150;
    bitmap.add_run(at, length);
    for (std::int64_t x = 0; x < length; ++x) model.emplace(at.y, at.x + x);
  }
  expect_equal(bitmap, model);

  for (const Cell offset : {Cell{64, -128}, Cell{-7, 13}}) {
    bitmap.add(bitmap, offset);
    for (const auto& [y, x] : Model(model)) model.emplace(y + offset.y, x + offset.x);
    expect_equal(bitmap, model);
  }
  for (int i = 0; i < 200; ++i) {
    const Cell at{coordinate(), coordinate()};
    std::uint64_t word = 0;
    for (std::int64_t x = 0; x < Bitmap::side; ++x) word |= model.count({at.y, at.x + x}) << x;
    EXPECT_EQ(bitmap.word(at), word);
    EXPECT_EQ(bitmap.test(at), model.contains({at.y, at.x}));
  }
}

}  // namespace
}  // namespace ruletick::reasoner
