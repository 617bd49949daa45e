#include "viz/pictures/gif.hpp"

#include <ranges>

#include <gif_lib.h>

namespace ruletick::viz {
namespace {

constexpr std::uint32_t colour_bits = 0xFFFFFF;
constexpr std::uint32_t nothing_yet = ~std::uint32_t{0};
constexpr GifPixelType unchanged = 0;

int send(GifFileType* file, const GifByteType* bytes, int count) {
  return static_cast<std::ostream*>(file->UserData)->write(std::bit_cast<const char*>(bytes), count) ? count
                                                                                                     : 0;
}

int squared_distance(GifColorType a, GifColorType b) {
  const auto square = [](int difference) { return difference * difference; };
  return square(a.Red - b.Red) + square(a.Green - b.Green) + square(a.Blue - b.Blue);
}

/// Scenes are flat colours with soft edges. The commonest colours are kept exactly, unless a near one is, and
/// the rest take the nearest. Replaces each count by the colour's number.
std::vector<GifColorType> choose_palette(absl::flat_hash_map<std::uint32_t, std::size_t>& counts) {
  constexpr std::size_t flat_area = 400;
  constexpr int near = 48;
  std::vector<std::pair<std::size_t, std::uint32_t>> commonest;
  commonest.reserve(counts.size());
  for (const auto& [pixel, count] : counts) commonest.emplace_back(count, pixel);
  std::ranges::sort(commonest, std::greater());
  std::vector<GifColorType> palette(unchanged + 1);
  for (const auto& [count, pixel] : commonest) {
    const Colour parts = rgb(pixel);
    const GifColorType colour{parts.red, parts.green, parts.blue};
    const auto nearest =
        std::ranges::min_element(palette.begin() + 1, palette.end(), {},
                                 [&](GifColorType other) { return squared_distance(colour, other); });
    const bool is_served =
        nearest != palette.end() && count < flat_area && squared_distance(colour, *nearest) < near;
    const bool is_added = !is_served && palette.size() < 256;
    counts[pixel] = is_added ? palette.size() : nearest - palette.begin();
    if (is_added) palette.push_back(colour);
  }
  palette.resize(std::bit_ceil(std::max<std::size_t>(palette.size(), 2)));
  return palette;
}

}  // namespace

Animation::Animation(std::ostream& out, const Rect& bounds, Point size)
    : out_(&out),
      camera_(Camera::fit(bounds, {{}, size})),
      image_(static_cast<int>(size.x), static_cast<int>(size.y)),
      shown_(image_.pixels().size(), nothing_yet),
      file_(EGifOpen(&out, send, nullptr)) {
  if (file_ == nullptr) throw std::bad_alloc();
  EGifSetGifVersion(file_, true);
  check(EGifPutScreenDesc(file_, image_.width(), image_.height(), 8, 0, nullptr));
  constexpr std::string_view looping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
  check(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_, looping.size(), looping.begin()));
  check(EGifPutExtensionBlock(file_, for_ever.size(), for_ever.data()));
  check(EGifPutExtensionTrailer(file_));
}

Animation::~Animation() { check(EGifCloseFile(file_, nullptr)); }

void Animation::check(int status) {
  if (status != GIF_OK) out_->setstate(std::ios::badbit);
}

void Animation::add(const Scene& scene, double seconds) {
  painter_.paint(image_, scene, camera_);
  const std::span<std::uint32_t> pixels = image_.pixels();
  const int width = image_.width();
  absl::flat_hash_map<std::uint32_t, std::size_t> colours;
  std::array<int, 2> low{width - 1, image_.height() - 1};
  std::array<int, 2> high{};
  for (int i = 0; i < std::ssize(pixels); ++i) {
    if ((pixels[i] & colour_bits) == shown_[i]) continue;
    ++colours[pixels[i] & colour_bits];
    low = {std::min(low[0], i % width), std::min(low[1], i / width)};
    high = {std::max(high[0], i % width), i / width};
  }
  if (colours.empty()) low = high;
  std::vector<GifColorType> palette = choose_palette(colours);

  owed_ += 100 * seconds;
  const int delay =
      static_cast<int>(std::clamp(std::round(owed_), 2.0, 65535.0));  // Browsers stretch a shorter one.
  owed_ -= delay;
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay, unchanged};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  check(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
  const int count = static_cast<int>(palette.size());
  const ColorMapObject map{count, GifBitSize(count), false, palette.data()};
  std::vector<GifPixelType> line(high[0] + 1 - low[0]);
  check(EGifPutImageDesc(file_, low[0], low[1], high[0] + 1 - low[0], high[1] + 1 - low[1], false, &map));
  for (int y = low[1]; y <= high[1]; ++y) {
    for (std::size_t x = 0, i = (static_cast<std::size_t>(y) * width) + low[0]; x < line.size(); ++x, ++i) {
      const std::uint32_t pixel = pixels[i] & colour_bits;
      line[x] =
          std::exchange(shown_[i], pixel) == pixel ? unchanged : static_cast<GifPixelType>(colours[pixel]);
    }
    check(EGifPutLine(file_, line.data(), static_cast<int>(line.size())));
  }
}

}  // namespace ruletick::viz
