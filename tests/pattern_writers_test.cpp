#include <random>
#include <sstream>

#include <gtest/gtest.h>

#include "sims/patterns/writers.hpp"

namespace ruletick::sims {
namespace {

using reasoner::Bitmap;
using reasoner::Cell;

Pattern pattern_in(std::string text) { return read_pattern(gdl::Source("p", std::move(text))); }

std::string written(void (*write)(std::ostream&, const Pattern&), const Pattern& pattern) {
  std::ostringstream out;
  write(out, pattern);
  return out.str();
}

std::string generation(const Bitmap& cells, const char* suffix) {
  std::ostringstream out;
  write_generation(out, 7, cells, parse_grid(suffix));
  return out.str();
}

/// Runs of every length up to two words, in a box of 201 by 70 cells.
Pattern soup(std::size_t states, Cell corner) {
  std::mt19937_64 random(states);
  Pattern pattern{.states = std::vector<Bitmap>(states)};
  for (std::int64_t y = 0; y < 70; ++y) {
    for (std::int64_t x = 0, length = 0; x < 201; x += length) {
      length = std::min(201 - x, 1 + static_cast<std::int64_t>(random() % (y % 4 == 0 ? 130 : 3)));
      if (random() % 2 == 0) pattern.states[random() % states].add_run({corner.x + x, corner.y + y}, length);
    }
  }
  return pattern;
}

TEST(PatternWriters, Rle) {
  EXPECT_EQ(written(write_rle, pattern_in("x = 3, y = 4, rule = 23/3:t9\nbob$bbo$$ooo!")),
            "#CXRLE Pos=-1,-2\nx = 3, y = 4, rule = B3/S23:T9,9\nbo$2bo2$3o!\n");
  EXPECT_EQ(written(write_rle, pattern_in("x = 0, y = 0, rule = Codd\n.A2pB$yO!")),
            "#CXRLE Pos=0,0\nx = 4, y = 2, rule = Codd\n.A2pB$yO!\n");
  EXPECT_EQ(written(write_rle, pattern_in("5\n000\n011\n")),
            "#CXRLE Pos=0,0\nx = 2, y = 1, rule = B3/S23:P3,2\n2o!\n");
  EXPECT_EQ(written(write_rle, pattern_in("#Life 1.05\n#R Mine #2:P9\n*")),
            "#CXRLE Pos=0,0\nx = 1, y = 1, rule = Unnamed:P9,9\no!\n");
  EXPECT_EQ(written(write_rle, {}), "#CXRLE Pos=0,0\nx = 0, y = 0\n!\n");
}

TEST(PatternWriters, RleRoundTripsInShortLines) {
  for (const std::size_t states : {1, 3, 60}) {
    for (const std::string suffix : {"", ":P301,90", ":T210,0"}) {
      Pattern pattern = soup(states, suffix.empty() ? Cell{-77, -5} : Cell{9, 3});
      if (!suffix.empty()) pattern.grid = parse_grid(suffix);
      const gdl::Source text("p", written(write_rle, pattern));
      const Pattern again = read_pattern(text);
      EXPECT_EQ(again.states, pattern.states) << states << suffix;
      EXPECT_EQ(again.grid, pattern.grid);
      for (std::size_t line = 1; line <= text.line_count(); ++line)
        EXPECT_LE(text.line_text(line).size(), 70);
    }
  }
}

TEST(PatternWriters, Plaintext) {
  EXPECT_EQ(written(write_plaintext, pattern_in("$2bo2$b2o!")), "!Population: 3\n.O\n..\nOO\n");
  EXPECT_EQ(pattern_in(written(write_plaintext, soup(1, {-77, -5}))).states, soup(1, {}).states);
  EXPECT_THROW(written(write_plaintext, pattern_in("AB!")), std::invalid_argument);
  EXPECT_THROW(written(write_plaintext, pattern_in("o99999999999$99999999999bo!")), std::invalid_argument);
}

TEST(PatternWriters, Generation) {
  const Bitmap cells = decode_cells("1,1 o$bo!");
  EXPECT_EQ(generation(cells, ":P4,3"), "Generation 7\n0000\n0100\n0010\n");
  EXPECT_EQ(generation(cells, ":T0,3"), "Generation 7\n00\n10\n01\n");
  EXPECT_EQ(generation(cells, ""), "Generation 7\n10\n01\n");
  EXPECT_EQ(generation({}, ":T0,3"), "Generation 7\n");
  EXPECT_THROW(generation(cells, ":T2000000000"), std::invalid_argument);
  const Pattern pattern = soup(1, {});
  EXPECT_EQ(pattern_in(generation(pattern.states[0], ":P201,70").substr(11)).states, pattern.states);
}

TEST(PatternWriters, CellsOnOneLine) {
  EXPECT_EQ(encode_cells(pattern_in("#CXRLE Pos=-1,4\nbo$2bo$3o!").states[0]), "-1,4 bo$2bo$3o!");
  for (const Bitmap& cells : {Bitmap{}, soup(1, {-gdl::max_coordinate, 5}).states[0]}) {
    EXPECT_EQ(encode_cells(cells).find('\n'), std::string::npos);
    EXPECT_EQ(decode_cells(encode_cells(cells)), cells);
  }
  for (const char* text : {"", "o!", "0,0 o", "0,0 o!o!", "0,0 B!", "0,0 z!", "0,0 99999999999o!"})
    EXPECT_THROW(decode_cells(text), std::invalid_argument) << text;
}

}  // namespace
}  // namespace ruletick::sims
