#include <random>

#include <gtest/gtest.h>

#include "gdl/layout.hpp"
#include "support/fixtures.hpp"

namespace ruletick::testing {
namespace {

std::string laid_out(std::string text) { return gdl::lay_out(gdl::Source("test.kif", std::move(text))); }

/// The parentheses, words and comments, in their order.
std::vector<std::string> tokens_in(std::string_view text) {
  std::vector<std::string> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::size_t end = text[at] == ';' ? text.find_first_of("\r\n", at)
                                            : std::max(at + 1, text.find_first_of("(); \t\r\n", at));
    std::string& token = tokens.emplace_back(text.substr(at, end - at));
    at += token.size();
    token.erase(token.find_last_not_of(" \t") + 1);
  }
  return tokens;
}

std::vector<std::string> bundled_texts() {
  std::vector<std::string> texts;
  for (const char* folder : {"games", "sims"}) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
      if (entry.path().extension() == ".kif") texts.emplace_back(gdl::read_source(entry.path())->text());
    }
  }
  return texts;
}

void expect_round_trip(const std::string& text) {
  const std::string once = laid_out(text);
  EXPECT_EQ(tokens_in(once), tokens_in(text));
  EXPECT_EQ(laid_out(once), once);
}

TEST(Fmt, KeepsEveryWordAndCommentOfTheBundledFiles) {
  for (const std::string& text : bundled_texts()) expect_round_trip(text);
}

TEST(Fmt, KeepsACommentWhereverItStands) {
  constexpr std::array gaps{
      " ", " ", " ", " ", " ", "\t", "\n", "\n\n\n", " ; (a\n", "\n; b) \n", "\n\n;\xE9\r\n\r\n", ";\r"};
  std::mt19937 random(1);
  for (const std::string& text : bundled_texts()) {
    std::string strewn;
    for (const std::string& token : tokens_in(text))
      strewn += token + (token.front() == ';' ? "\n" : gaps.at(random() % gaps.size()));
    expect_round_trip(strewn);
  }
}

TEST(Fmt, ForgetsTheOldSpacing) {
  for (const std::string& text : bundled_texts()) {
    std::string wide;
    std::string tall;
    for (const std::string& token : tokens_in(text)) {
      if (token.front() == ';') continue;
      wide += token + " \t";
      tall += token + '\n';
    }
    EXPECT_EQ(laid_out(wide), laid_out(tall));
  }
}

TEST(Fmt, KeepsTheLineEndings) {
  EXPECT_EQ(laid_out("; a\r\n(role  x)(role o)"), "; a\r\n(role x)\r\n(role o)\r\n");
  EXPECT_EQ(laid_out("; a\r(role  x)(role o)"), "; a\r(role x)\r(role o)\r");
  EXPECT_EQ(laid_out(" \n\n"), "");
}

}  // namespace
}  // namespace ruletick::testing
