#include "chart.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

namespace ruletick::bench {
namespace {

// In pixels.
constexpr double row_height = 22;
constexpr double bar_height = 14;
constexpr double top_margin = 56;
constexpr double axis_height = 30;
constexpr double scale_width = 190;
constexpr double panel_width = scale_width + 64;  // With room for the longest bar's figure.
constexpr double letter_width = 7.5;

constexpr const char* mean_label = "geometric mean";

std::string svg_text(double x, double y, std::string words, const char* attributes) {
  std::ranges::replace_if(words, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     absl::StrReplaceAll(words, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

/// The means stand half a row apart.
double row_top(std::size_t row, std::size_t games) {
  return top_margin + (row_height * (static_cast<double>(row) + (row >= games ? 0.5 : 0)));
}
double text_line(std::size_t row, std::size_t games) { return row_top(row, games) + (row_height / 2) + 4; }

std::string draw_panel(const Panel& panel, const std::vector<std::string>& labels, double left) {
  const auto [least, most] = std::ranges::minmax(panel.bars, {}, &Bar::value);
  const int first_power = std::min(0, static_cast<int>(std::floor(std::log10(least.value))));
  const int last_power = std::max(1, static_cast<int>(std::ceil(std::log10(most.value))));
  const auto x_of = [&](double value) {
    return left + (scale_width * (std::log10(value) - first_power) / (last_power - first_power));
  };
  const std::size_t games = labels.size();
  const double bottom = row_top(games + 1, games);

  std::string svg = svg_text(left, 22, panel.title, R"(font-size="14" font-weight="bold")") +
                    svg_text(left, 40, panel.subtitle, R"(fill="#57606a")");
  for (int power = first_power; power <= last_power; ++power) {
    const double tick = std::pow(10, power);
    svg += fmt::format("<path d=\"M{:.1f} {}V{}\" stroke=\"{}\"/>\n", x_of(tick), top_margin - 4, bottom,
                       power == 0 ? "#57606a" : "#e1e4e8");
    svg += svg_text(x_of(tick), bottom + 15, tick < 100 ? fmt::format("{:g}", tick) : ratio_text(tick),
                    R"(text-anchor="middle" font-size="10" fill="#57606a")");
  }
  const auto draw_bar = [&](std::size_t row, double value) {
    const bool is_mean = row == games;
    const auto [from, to] = std::minmax({x_of(1), x_of(value)});
    const char* faster = is_mean ? "#123f73" : "#3b82c4";
    svg += fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\"/>\n", from,
                       row_top(row, games) + ((row_height - bar_height) / 2), to - from, bar_height,
                       value < 1 ? "#d9822b" : faster);
    svg += svg_text(to + 5, text_line(row, games), ratio_text(value), is_mean ? R"(font-weight="bold")" : "");
  };
  for (const Bar& bar : panel.bars)
    draw_bar(std::ranges::find(labels, bar.label) - labels.begin(), bar.value);
  draw_bar(games, geometric_mean(panel.bars));
  return svg;
}

}  // namespace

double geometric_mean(std::span<const Bar> bars) {
  double sum = 0;
  for (const Bar& bar : bars) sum += std::log(bar.value);
  return std::exp(sum / static_cast<double>(bars.size()));
}

std::string ratio_text(double ratio) {
  if (ratio >= 99.95) return fmt::format("{}", fmt::group_digits(std::llround(ratio)));
  return ratio >= 9.995 ? fmt::format("{:.1f}", ratio) : fmt::format("{:.{}f}", ratio, ratio < 0.1 ? 3 : 2);
}

std::string bar_chart(std::span<const Panel> panels) {
  std::vector<std::string> labels;
  std::size_t longest = std::string_view(mean_label).size();
  for (const Panel& panel : panels) {
    std::vector<Bar> bars = panel.bars;
    std::ranges::stable_sort(bars, std::greater(), &Bar::value);
    for (const Bar& bar : bars) {
      if (std::ranges::count(labels, bar.label) == 0) labels.push_back(bar.label);
      longest = std::max(longest, bar.label.size());
    }
  }
  const std::size_t games = labels.size();
  const double left = std::ceil(24 + (letter_width * static_cast<double>(longest)));
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"Inter, Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#1f2328\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      left + (panel_width * static_cast<double>(panels.size())), row_top(games + 1, games) + axis_height);
  for (std::size_t row = 0; row < games; ++row)
    svg += svg_text(left - 12, text_line(row, games), labels[row], R"(text-anchor="end")");
  svg += svg_text(left - 12, text_line(games, games), mean_label, R"(text-anchor="end" font-weight="bold")");
  for (std::size_t i = 0; i < panels.size(); ++i)
    svg += draw_panel(panels[i], labels, left + (panel_width * static_cast<double>(i)));
  return svg + "</svg>\n";
}

}  // namespace ruletick::bench
