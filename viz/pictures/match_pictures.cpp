#include "viz/pictures/match_pictures.hpp"

#include <cairo-pdf.h>
#include <fmt/core.h>

#include "viz/paint/outlines.hpp"
#include "viz/pictures/gif.hpp"

namespace ruletick::viz {
namespace {

/// The moves that led to a step, or the goals if it is the last.
std::vector<std::string> captions_of(const games::Game& game, const games::Record& record, std::size_t step) {
  std::vector lines{step == 0 ? "Start" : fmt::format("{}.  {}", step, moves_text(game, record, step))};
  if (const auto& outcome = record.outcome; outcome && step == record.last())
    lines.push_back("Goals  " + games::describe(game, *outcome));
  return lines;
}

/// There is room for two lines whether they are used or not, so all of a match's scenes have one size.
Scene captioned(GameLook& look, const games::Record& record, std::size_t step) {
  Scene scene = look.draw(record, step);
  const Rect bounds = scene.bounds;
  const double font = std::max(bounds.size().x, bounds.size().y) / 38;
  const std::vector<std::string> lines = captions_of(look.game(), record, step);
  double y = bounds.high.y + (lines.size() == 1 ? 0.9 * font : 0.2 * font);
  for (const std::string& line : lines) {
    scene
        .text({bounds.centre().x, y}, font, scene.background.ink().faded(0.85),
              shortened(line, (bounds.size().x / font) - 1))
        .is_fleeting = true;
    y += 1.45 * font;
  }
  scene.bounds.high.y += 2.8 * font;
  return scene;
}

void write_animation(std::ostream& out, GameLook& look, const games::Record& record, std::size_t last,
                     const PictureOptions& options) {
  constexpr int frames_in_a_move = 6;
  constexpr double frame_seconds = 0.04;
  Rect bounds;
  for (std::size_t step = 0; step <= last; ++step) bounds = bounds.with(captioned(look, record, step).bounds);
  Animation animation(out, bounds, options.size_for(bounds));
  Scene before;
  for (std::size_t step = 0; step <= last; ++step) {
    Scene scene = captioned(look, record, step);
    for (int frame = 1; frame < frames_in_a_move && step > 0; ++frame)
      animation.add(tween(before, scene, static_cast<double>(frame) / frames_in_a_move), frame_seconds);
    animation.add(scene, step == last ? 3 : 0.6);
    before = std::move(scene);
  }
}

/// A4 pages, with a heading on the first.
class Handout {
 public:
  Handout(std::ostream& out, const std::string& title)
      : cairo_(draw_on(cairo_pdf_surface_create_for_stream(write_bytes, &out, page.x, page.y))),
        title_(title) {
    cairo_pdf_surface_set_metadata(cairo_get_target(cairo_.get()), CAIRO_PDF_METADATA_TITLE, title.c_str());
    write({margin, margin + 8}, 20, colours::ink, title, text_span);
    y_ = margin + 34;
  }

  void add_line(const std::string& text) {
    write({margin, y_}, 10, colours::faint_ink, text, text_span);
    y_ += 15;
  }

  void add_board(const Scene& scene, const std::vector<std::string>& captions) {
    if (columns_ == 0) {
      const double ratio = scene.bounds.size().y / scene.bounds.size().x;
      columns_ = ratio < 0.75 ? 2 : 3;
      size_.x = (text_span - (gutter * (columns_ - 1))) / columns_;
      // Boards shrink a little if that makes room for another row.
      const double room = page.y - margin - y_ - 1;
      const double height = size_.x * std::clamp(ratio, 0.3, 2.0);
      size_.y = std::min(height, (room / std::floor((room / (height + caption_room)) + 0.35)) - caption_room);
      size_.x *= size_.y / height;
    }
    if (y_ + size_.y + caption_room > page.y - margin) finish_page();
    const Point corner{margin + (column_ * (text_span - size_.x) / (columns_ - 1)), y_};
    cairo_save(cairo_.get());
    cairo_translate(cairo_.get(), corner.x, corner.y);
    cairo_rectangle(cairo_.get(), 0, 0, size_.x, size_.y);
    cairo_clip(cairo_.get());
    draw_scene(cairo_.get(), scene, Camera::fit(scene.bounds, {{}, size_}), size_);
    cairo_restore(cairo_.get());
    for (double below = size_.y + 9; const std::string& caption : captions) {
      // A long joint move shrinks rather than lose its end.
      const double font = std::clamp(size_.x / (text_width(caption) + 0.1), 3.0, 8.5);
      write(corner + Point{0, below}, font, colours::ink, caption, size_.x);
      below += 11;
    }
    if (++column_ < columns_) return;
    column_ = 0;
    y_ += size_.y + caption_room;
  }

  void finish_page() {
    write({margin, page.y - margin + 14}, 8, colours::faint_ink,
          fmt::format("{}  ·  page {}", title_, ++pages_), text_span);
    cairo_show_page(cairo_.get());
    y_ = margin;
  }

 private:
  static constexpr Point page{595.28, 841.89};
  static constexpr double margin = 48;
  static constexpr double text_span = page.x - (2 * margin);
  static constexpr double gutter = 12;
  static constexpr double caption_room = 26;

  void write(Point at, double font, Colour colour, const std::string& text, double room) {
    draw(cairo_.get(),
         Shape{Shape::Kind::text, {at}, colour, font, 0, shortened(text, room / font), Shape::Align::left},
         {}, page);
  }

  Cairo cairo_;
  std::string title_;
  int columns_ = 0;
  Point size_;  ///< Of a board.
  int column_ = 0;
  double y_ = 0;
  int pages_ = 0;
};

void write_handout(std::ostream& out, GameLook& look, const games::Record& record, std::size_t last) {
  const games::Game& game = look.game();
  Handout handout(out, look.draw(record, 0).title);
  std::string summary =
      fmt::format("Match {}  ·  {} step{}  ·  ", record.number, record.last(), record.last() == 1 ? "" : "s");
  const auto& outcome = record.outcome;
  summary += outcome ? "goals  " + games::describe(game, *outcome) : "unfinished";
  if (const auto seed = record.seed) summary += fmt::format("  ·  random players, seed {}", *seed);
  handout.add_line(summary);
  if (const auto& fault = record.fault) handout.add_line(printable(fault->message));
  for (std::size_t step = 0; step <= last; ++step)
    handout.add_board(look.draw(record, step), captions_of(game, record, step));
  handout.finish_page();
}

}  // namespace

void write_match(std::ostream& out, GameLook& look, const games::Record& record, std::size_t step,
                 const PictureOptions& options) {
  if (options.format == PictureFormat::pdf) {
    write_handout(out, look, record, step);
  } else if (options.format == PictureFormat::gif) {
    write_animation(out, look, record, step, options);
  } else {
    write_picture(out, captioned(look, record, step), options);
  }
}

}  // namespace ruletick::viz
