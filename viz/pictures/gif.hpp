#pragma once

#include <ostream>

#include "viz/paint/painter.hpp"

struct GifFileType;

namespace ruletick::viz {

/// Writes a GIF that plays in a loop. A frame holds only the pixels that have changed, in a palette of its
/// own. A failure shows in the stream's state.
class Animation {
 public:
  Animation(std::ostream& out, const Rect& bounds, Point size);
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  ~Animation();

  void add(const Scene& scene, double seconds);

 private:
  void check(int status);

  std::ostream* out_;
  Camera camera_;
  Painter painter_;
  Image image_;
  std::vector<std::uint32_t> shown_;
  GifFileType* file_;
  double owed_ = 0;  ///< A GIF counts in hundredths of a second, so rounding is made up in later frames.
};

}  // namespace ruletick::viz
