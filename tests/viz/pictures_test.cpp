#include <sstream>

#include <gif_lib.h>

#include "games/match/live_match.hpp"
#include "scratch.hpp"
#include "viz/paint/painter.hpp"
#include "viz/pictures/gif.hpp"
#include "viz/pictures/match_pictures.hpp"

namespace ruletick::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using viz::PictureFormat;

std::string picture_of(const games::Game& game, PictureFormat format) {
  games::LiveMatch match(game, games::PerRole<games::Player>(game.roles.size()), 1);
  while (match.advance()) {
  }
  viz::GameLook look(game, viz::ViewRules::open({}, *game.program));
  std::ostringstream out;
  write_match(out, look, match.record(), match.record().last(), {.format = format});
  return out.str();
}

games::Game game_of_markup() {
  return game_from(R"((role <b>&amp) (init (say </text><script/>)) (legal <b>&amp (go \endstream))
                      (<= (next done) (does ?r ?m)) (<= terminal (true done)) (goal <b>&amp 100))");
}

TEST(Pictures, SymbolsStayTextInSvg) {
  const std::string svg = picture_of(game_of_markup(), PictureFormat::svg);
  EXPECT_THAT(svg, HasSubstr(">(say &lt;/text&gt;&lt;script/&gt;)</text>"));
  EXPECT_THAT(svg, HasSubstr("&lt;b&gt;&amp;amp: 100"));
  EXPECT_THAT(svg, Not(HasSubstr("<script")));
  EXPECT_THAT(svg, ::testing::EndsWith("</g>\n</svg>\n"));
}

TEST(Pictures, SymbolsStayTextInPdf) {
  const Scratch scratch;
  const std::string text = output_of(
      "pdftotext " + scratch.file("m.pdf", picture_of(game_of_markup(), PictureFormat::pdf)) + " -");
  EXPECT_THAT(text, HasSubstr("(say </text><script/>)"));
  EXPECT_THAT(text, HasSubstr(R"(<b>&amp: (go \endstream))"));
}

TEST(Pictures, ThePdfCaptionsEveryStep) {
  const Scratch scratch;
  const games::Game game = bundled_game("hanoi");
  const std::string text =
      output_of("pdftotext " + scratch.file("m.pdf", picture_of(game, PictureFormat::pdf)) + " -");
  EXPECT_THAT(text, ::testing::StartsWith("The Tower of Hanoi"));
  for (int step = 1; step <= 31; ++step)
    EXPECT_THAT(text, HasSubstr(fmt::format("{}. player: (move ", step)));
  EXPECT_THAT(text, HasSubstr("page 3"));
}

TEST(Pictures, AFileNameNeedNotBeText) {
  EXPECT_EQ(viz::printable("caf\xE9\n"), "caf??");
  EXPECT_EQ(viz::printable("café"), "café");
  EXPECT_EQ(viz::shortened("éééééééééééé", 2.3), "éé…");
}

TEST(Pictures, AGifPlaysBackItsScenes) {
  const Scratch scratch;
  std::vector<viz::Scene> scenes(4);
  for (int i = 0; i < 4; ++i)
    scenes[i].disc({10.0 + (15 * std::min(i, 2)), 20}, 9, viz::colours::on_paper.at(std::min(i, 2)));
  {
    std::ofstream out(scratch.path("a.gif"));
    viz::Animation animation(out, {{}, {60, 40}}, {60, 40});
    for (const viz::Scene& scene : scenes) animation.add(scene, 1.0 / 30);
  }
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(
      DGifOpenFileName(scratch.path("a.gif").c_str(), nullptr), close);
  ASSERT_EQ(DGifSlurp(gif.get()), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 4);
  std::vector<GifColorType> shown(std::size_t{60} * 40);
  int hundredths = 0;
  for (int frame = 0; frame < 4; ++frame) {
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif.get(), frame, &control);
    hundredths += control.DelayTime;
    const GifImageDesc& place = gif->SavedImages[frame].ImageDesc;
    for (int i = 0; i < place.Width * place.Height; ++i) {
      if (const int number = gif->SavedImages[frame].RasterBits[i]; number != control.TransparentColor)
        shown[((place.Top + (i / place.Width)) * 60) + place.Left + (i % place.Width)] =
            place.ColorMap->Colors[number];
    }
    viz::Image image(60, 40);
    viz::Painter().paint(image, scenes[frame], {});
    EXPECT_TRUE(std::ranges::equal(shown, image.pixels(), [](GifColorType actual, std::uint32_t pixel) {
      const viz::Colour wanted = viz::rgb(pixel);
      return std::abs(actual.Red - wanted.red) + std::abs(actual.Green - wanted.green) +
                 std::abs(actual.Blue - wanted.blue) <
             13;
    })) << frame;
  }
  EXPECT_EQ(hundredths, 13);
}

}  // namespace
}  // namespace ruletick::testing
