#pragma once

#include <string>
#include <vector>

#include "viz/scene/scene.hpp"

namespace ruletick::viz {

struct ListedFact {
  enum class Change : std::uint8_t { none, come, gone };

  std::string text;
  Change change = Change::none;
};

/// Facts in columns. Its size is fixed, so that a picture does not jump from step to step.
class FactList {
 public:
  /// For at most `count` facts of at most this `text_width`, in lines that are 1 high. It has `rows` rows, or
  /// if that is 0 about the shape of a screen.
  FactList(std::size_t count, double width, std::size_t rows = 0);

  [[nodiscard]] Point size() const;
  /// If there is no room for all, it keeps those that have changed, and says how many are left out.
  void draw(Scene& scene, std::vector<ListedFact> facts, Point corner, double line_height) const;

 private:
  double width_;
  std::size_t rows_;
  std::size_t columns_ = 0;
};

}  // namespace ruletick::viz
