#include "viz/paint/image.hpp"

#include <cstring>

#include "viz/paint/outlines.hpp"

namespace ruletick::viz {
namespace {

using reasoner::Bitmap;
using reasoner::Cell;

/// For each cell in sight along one axis and one more, the first pixel that it covers.
std::vector<int> edges_of(std::int64_t first, std::int64_t count, double origin, double scale) {
  std::vector<int> edges(count + 1);
  for (std::int64_t i = 0; i <= count; ++i)
    edges[i] = static_cast<int>(std::lround((static_cast<double>(first + i) - origin) * scale));
  return edges;
}

/// The box, widened to whole tiles.
reasoner::Box whole_tiles(const reasoner::Box& box) {
  const auto down = [](std::int64_t at) { return at & -Bitmap::side; };
  const Cell first{down(box.left), down(box.top)};
  return {first.x, first.y, down(box.left + box.width) + Bitmap::side - first.x,
          down(box.top + box.height) + Bitmap::side - first.y};
}

void paint_large_cells(Image& image, const Cells& cells, const Camera& camera) {
  const reasoner::Box sight = cells_in(camera.sight(image.size()));
  const reasoner::Box box = whole_tiles(sight);
  const std::vector<int> xs = edges_of(box.left, box.width, camera.origin.x, camera.scale);
  const std::vector<int> ys = edges_of(box.top, box.height, camera.origin.y, camera.scale);
  const auto gap = static_cast<int>(cell_gap(camera.scale));
  const std::uint32_t colour = pixel_of(cells.colour);
  const std::uint32_t weight = weight_of(cells.colour.alpha);
  const auto paint_word = [&](Cell at, std::uint64_t word) {
    const int* edges = &xs[at.x - box.left];
    const int bottom = std::min(ys[at.y - box.top + 1], image.height());
    for (int y = std::max(ys[at.y - box.top] + gap, 0); y < bottom; ++y) {
      std::uint32_t* row = image.row(y);
      for (std::uint64_t rest = word; rest != 0; rest &= rest - 1) {
        const int bit = std::countr_zero(rest);
        const int right = std::min(edges[bit + 1], image.width());
        for (int x = std::max(edges[bit] + gap, 0); x < right; ++x) row[x] = blend(row[x], colour, weight);
      }
    }
  };
  cells.cells->for_each_word(paint_word, sight);
}

/// Counts the cells in each pixel, for one row of pixels at a time. Words arrive from the top down.
class Shader {
 public:
  Shader(Image& image, const Cells& cells, const Camera& camera)
      : image_(&image),
        camera_(camera),
        colour_(pixel_of(cells.colour)),
        box_(whole_tiles(cells_in(camera.sight(image.size())))),
        counts_(image.width()),
        thinness_(image.width(), static_cast<float>(camera.scale)),
        opacity_(static_cast<float>(weight_of(cells.colour.alpha))) {
    if (camera.scale < 1 / most_cells_by_column) return;
    columns_.resize(box_.width + sizeof(std::uint64_t));
    for (int x = 0; x <= image.width(); ++x) {
      const double edge = camera.to_world({static_cast<double>(x), 0}).x - static_cast<double>(box_.left);
      edges_.push_back(static_cast<int>(std::clamp<std::int64_t>(std::llround(edge), 0, box_.width)));
      if (x > 0) thinness_[x - 1] = 1 / static_cast<float>(std::max(edges_[x] - edges_[x - 1], 1));
    }
  }

  void add(Cell at, std::uint64_t word) {
    if (at.y != cell_row_) {
      cell_row_ = at.y;
      const double y = std::floor(camera_.to_screen({0, static_cast<double>(at.y) + 0.5}).y);
      if (y != y_) finish_row();
      y_ = y;
    }
    if (y_ < 0 || y_ >= image_->height()) return;
    is_blank_ = false;
    if (columns_.empty()) {
      add_by_eights(at.x, word);
      return;
    }
    std::uint8_t* columns = &columns_[at.x - box_.left];
    for (int bit = 0; bit < Bitmap::side; bit += 8) {
      std::uint64_t sums = 0;
      std::memcpy(&sums, columns + bit, sizeof sums);
      sums += as_bytes(word >> bit);
      std::memcpy(columns + bit, &sums, sizeof sums);
    }
  }

  void finish_row() {
    if (std::exchange(is_blank_, true)) return;
    if (!columns_.empty()) add_up_columns();
    const auto edge = [&](double y) { return std::round(camera_.to_world({0, y}).y); };
    shade(image_->row(static_cast<std::int64_t>(y_)),
          static_cast<float>(1 / std::max(1.0, edge(y_ + 1) - edge(y_))), colour_, opacity_);
    std::ranges::fill(counts_, 0);
  }

 private:
  static constexpr std::uint64_t ones = 0x0101010101010101U;
  /// With more cells across a pixel, eight neighbours are counted together.
  static constexpr double most_cells_by_column = 24;

  /// A byte for each of the low eight bits.
  static std::uint64_t as_bytes(std::uint64_t bits) {
    return (((((bits & 0xFFU) * ones) & 0x8040201008040201U) + (0x7FU * ones)) >> 7U) & ones;
  }

  void add_by_eights(std::int64_t x, std::uint64_t word) {
    for (; word != 0; x += 8, word >>= 8U) {
      const double pixel = camera_.to_screen({static_cast<double>(x + 4), 0}).x;
      if (pixel >= 0 && pixel < image_->width())
        counts_[static_cast<std::size_t>(pixel)] += static_cast<float>((as_bytes(word) * ones) >> 56U);
    }
  }

  /// A multiplication adds up eight columns.
  void add_up_columns() {
    for (std::size_t x = 0; x < counts_.size(); ++x) {
      int count = 0;
      for (int first = edges_[x], end = edges_[x + 1]; first < end; first += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, &columns_[first], sizeof bytes);
        count += static_cast<int>(((bytes << (8 * std::max(first + 8 - end, 0))) * ones) >> 56U);
      }
      counts_[x] = static_cast<float>(count);
    }
    std::ranges::fill(columns_, 0);
  }

  /// Without a branch, so that it is vectorised.
  void shade(std::uint32_t* row, float flatness, std::uint32_t colour, float opacity) {
    constexpr float faintest = 0.4F;  // A lone cell stays visible, however far away it is.
    const auto full = static_cast<int>(opacity);
    for (std::size_t x = 0; x < counts_.size(); ++x) {
      const int cover = static_cast<int>(opacity * (faintest + (counts_[x] * thinness_[x] * flatness)));
      const int most = counts_[x] != 0 ? full : 0;
      row[x] = blend(row[x], colour, std::min(cover, most));
    }
  }

  Image* image_;
  Camera camera_;
  std::uint32_t colour_;
  reasoner::Box box_;
  std::vector<float> counts_;    ///< For each pixel.
  std::vector<float> thinness_;  ///< For each pixel, one over its columns.
  float opacity_;
  std::vector<std::uint8_t> columns_;  ///< For each column of cells.
  std::vector<int> edges_;             ///< Each pixel's first column.
  std::int64_t cell_row_ = INT64_MIN;
  double y_ = -1;
  bool is_blank_ = true;
};

}  // namespace

Image::Image(int width, int height)
    : width_(width),
      height_(height),
      cairo_(draw_on(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height))) {
  if (cairo_status(cairo()) != CAIRO_STATUS_SUCCESS) throw std::bad_alloc();
  pixels_ = {std::bit_cast<std::uint32_t*>(cairo_image_surface_get_data(cairo_get_target(cairo()))),
             static_cast<std::size_t>(width) * height};
}

void paint_cells(Image& image, const Cells& cells, const Camera& camera) {
  if (camera.scale >= 1) {
    paint_large_cells(image, cells, camera);
    return;
  }
  Shader shader(image, cells, camera);
  cells.cells->for_each_word([&](Cell at, std::uint64_t word) { shader.add(at, word); },
                             cells_in(camera.sight(image.size())));
  shader.finish_row();
}

}  // namespace ruletick::viz
