#pragma once

#include <span>
#include <string>
#include <vector>

namespace ruletick::bench {

struct Bar {
  std::string label;
  double value = 0;  ///< Above 0.
};

struct Panel {
  std::string title;
  std::string subtitle;
  std::vector<Bar> bars;  ///< At least one.
};

double geometric_mean(std::span<const Bar> bars);
/// Like `0.42`, `17.5` and `1,280`.
std::string ratio_text(double ratio);

/// An SVG picture of ratios, as bars from 1 on logarithmic scales. The panels stand side by side, with a row
/// for each label in the first one's order of size, and a row for the geometric means.
std::string bar_chart(std::span<const Panel> panels);

}  // namespace ruletick::bench
