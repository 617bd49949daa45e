#pragma once

#include "viz/charts/charts.hpp"

namespace ruletick::viz {

enum class ChartKind : std::uint8_t { surface, heat, rules, sets };
/// As `--chart` names them.
inline constexpr std::array chart_names{"surface", "heat", "rules", "sets"};

/// What the user has chosen to see of a controller.
struct ChartChoice {
  /// The first output over the first two inputs, with all inputs in the middle of their ranges.
  explicit ChartChoice(const sims::Controller& controller);

  ChartKind kind = ChartKind::surface;
  Slice slice;
  Viewpoint viewpoint;
  bool marks_point = false;
  bool is_rough = false;  ///< Fewer samples, for speed.

  friend bool operator==(const ChartChoice&, const ChartChoice&) = default;
};

/// Draws a controller's charts. With only one input to vary, a surface and a heat map are both a curve.
class ControllerLook {
 public:
  explicit ControllerLook(sims::Controller controller) : controller_(std::move(controller)) {}

  [[nodiscard]] sims::Controller& controller() { return controller_; }
  [[nodiscard]] const sims::Controller& controller() const { return controller_; }
  /// That the controller was read from.
  [[nodiscard]] std::vector<std::string> files() const;
  /// Throws InputError.
  Chart draw(const ChartChoice& choice);

 private:
  const Samples& samples(Slice slice, int side);
  Chart draw_slice(const ChartChoice& choice);

  sims::Controller controller_;
  Slice sampled_;
  std::optional<Samples> samples_;
};

}  // namespace ruletick::viz
