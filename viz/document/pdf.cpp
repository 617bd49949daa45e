#include <algorithm>
#include <numeric>

#include <absl/strings/str_split.h>
#include <cairo-pdf.h>
#include <fmt/core.h>

#include "viz/document/document.hpp"
#include "viz/paint/outlines.hpp"
#include "viz/paint/painter.hpp"
#include "viz/pictures/picture.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

constexpr Point a4_page{595.28, 841.89};
constexpr double page_margin = 56;
constexpr double column_width = a4_page.x - (2 * page_margin);
constexpr double leading = 1.5;

/// Words placed from the top left corner of their box.
struct Passage {
  std::vector<Shape> words;
  Point size;
};

Passage set_text(const std::string& text, double font, double width, Colour colour = colours::ink) {
  const double space = font * text_width(" ");
  Passage passage;
  Point pen{0, font * leading / 2};
  bool is_code = false;
  for (const std::string& run : std::vector<std::string>(absl::StrSplit(text, Document::code_mark))) {
    const Colour ink = std::exchange(is_code, !is_code) ? colours::blue : colour;
    // A short term stays whole, and punctuation stays with what it follows.
    const bool stays_whole = !is_code && font * text_width(run) < width / 2;
    const std::vector<std::string> words = absl::StrSplit(run, stays_whole ? '\n' : ' ');
    for (const std::string& word : words) {
      if (&word != &words.front()) pen.x += space;
      if (word.empty()) continue;
      const std::string shown = shortened(word, (width / font) + 0.01);
      const double length = font * text_width(shown);
      if (pen.x + length > width + 0.1 && word.find_first_not_of(",;.:") != std::string::npos)
        pen = {0, pen.y + (font * leading)};
      passage.words.push_back({Shape::Kind::text, {pen}, ink, font, 0, shown, Shape::Align::left});
      pen.x += length;
      passage.size.x = std::max(passage.size.x, pen.x);
    }
  }
  passage.size.y = pen.y + (font * leading / 2);
  return passage;
}

class Pages {
 public:
  Pages(std::ostream& out, const std::string& title)
      : cairo_(draw_on(cairo_pdf_surface_create_for_stream(write_bytes, &out, a4_page.x, a4_page.y))),
        title_(title) {
    cairo_pdf_surface_set_metadata(cairo_get_target(cairo_.get()), CAIRO_PDF_METADATA_TITLE, title.c_str());
    flow(set_text(title, 22, column_width));
  }

  void add(const Document::Heading& heading) {
    // A minor heading stays with the picture under it.
    make_room(heading.level > 2 ? figure_height + 75 : 110);
    if (y_ > page_margin) y_ += heading.level > 2 ? 4 : 10;
    flow(set_text(heading.text, heading.level > 2 ? 11 : 15, column_width));
  }

  void add(const Document::Paragraph& paragraph) { flow(set_text(paragraph.text, body_font, column_width)); }

  void add(const Document::Table& table) {
    constexpr double font = 8.5;
    constexpr double gutter = 12;
    constexpr double padding = 3;
    std::vector<double> widths(table.front().size());
    for (const auto& row : table) {
      for (std::size_t i = 0; i < row.size(); ++i)
        widths[i] = std::max(widths[i], set_text(row[i], font, column_width).size.x + gutter);
    }
    // The widest columns give way first.
    for (double cap = column_width; std::reduce(widths.begin(), widths.end()) > column_width + gutter;
         cap *= 0.98) {
      for (double& width : widths) width = std::min(width, cap);
    }
    for (const auto& row : table) {
      std::vector<Passage> cells;
      double height = 0;
      for (std::size_t i = 0; i < row.size(); ++i) {
        cells.push_back(set_text(row[i], font, std::max(widths[i] - gutter, font),
                                 &row == &table.front() ? colours::faint_ink : colours::ink));
        height = std::max(height, cells.back().size.y + (2 * padding));
      }
      make_room(&row == &table.front() ? 3 * height : height);
      double x = page_margin;
      for (std::size_t i = 0; i < cells.size(); x += widths[i++]) put(cells[i], {x, y_ + padding});
      y_ += height;
      draw(cairo_.get(),
           Shape{Shape::Kind::line,
                 {{page_margin, y_}, {page_margin + column_width, y_}},
                 colours::faint_ink.faded(0.5),
                 0,
                 0.4},
           {}, a4_page);
    }
    y_ += 2 * gap;
  }

  void add(const Document::Figure& figure) {
    constexpr double gutter = 12;
    const auto across = static_cast<double>(std::max<std::size_t>(figure.panels.size(), 2));
    const double most_width = (column_width - (gutter * (across - 1))) / across;
    const auto size_of = [&](const Scene& scene) {
      const Point size = scene.bounds.size();
      return std::min(most_width / size.x, figure_height / size.y) * size;
    };
    double height = 0;
    for (const auto& panel : figure.panels) height = std::max(height, size_of(panel.scene).y);
    make_room(height + 16);
    double x = page_margin;
    for (const auto& panel : figure.panels) {
      const Point size = size_of(panel.scene);
      cairo_save(cairo_.get());
      cairo_translate(cairo_.get(), x, y_);
      cairo_rectangle(cairo_.get(), 0, 0, size.x, size.y);
      cairo_clip(cairo_.get());
      draw_scene(cairo_.get(), panel.scene, Camera::fit(panel.scene.bounds, {{}, size}), size);
      cairo_restore(cairo_.get());
      put(set_text(panel.caption, 8, most_width, colours::faint_ink), {x, y_ + height + 2});
      x += most_width + gutter;
    }
    y_ += height + 16 + gap;
  }

  void finish_page() {
    put(set_text(fmt::format("{}  ·  page {}", title_, ++number_), 8, column_width, colours::faint_ink),
        {page_margin, a4_page.y - page_margin + 12});
    cairo_show_page(cairo_.get());
    y_ = page_margin;
  }

 private:
  static constexpr double body_font = 9.5;
  static constexpr double gap = 5;
  static constexpr double figure_height = 150;

  void make_room(double height) {
    if (y_ > page_margin && y_ + height > a4_page.y - page_margin) finish_page();
  }

  void put(const Passage& passage, Point corner) {
    for (const Shape& word : passage.words) draw(cairo_.get(), word, {.origin = Point{} - corner}, a4_page);
  }

  /// Line by line, so that a long passage goes on over the page.
  void flow(const Passage& passage) {
    std::optional<double> line;
    double top = 0;
    for (const Shape& word : passage.words) {
      if (const double middle = word.points.front().y; line != middle) {
        line = middle;
        make_room(word.size * leading);
        top = y_ + (word.size * leading / 2) - middle;
        y_ += word.size * leading;
      }
      put({{word}}, {page_margin, top});
    }
    y_ += gap;
  }

  Cairo cairo_;
  std::string title_;
  double y_ = page_margin;
  int number_ = 0;
};

}  // namespace

void write_pdf(std::ostream& out, const Document& document) {
  Pages pages(out, document.title);
  for (const auto& block : document.blocks) std::visit([&](const auto& each) { pages.add(each); }, block);
  pages.finish_page();
}

}  // namespace ruletick::viz
