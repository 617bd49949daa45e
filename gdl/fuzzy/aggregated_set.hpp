#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gdl/fuzzy/output_sets.hpp"

namespace ruletick::fuzzy {

/// A Mamdani output's set for given strengths, with any shapes and norms.
///
/// It is cut into pieces wherever a strength starts to bite or another conclusion takes over. A straight
/// piece is integrated in closed form, and a curved one by adaptive Gauss-Kronrod quadrature.
class AggregatedSet {
 public:
  /// A strength for each activation. Both arguments must outlive it.
  AggregatedSet(const OutputSets& sets, std::span<const double> strengths);

  [[nodiscard]] Moments<double> moments() const;
  /// Nothing if the set is empty.
  [[nodiscard]] std::optional<double> defuzzify(Defuzzifier method) const;
  /// Over the whole range, and fine enough to draw.
  [[nodiscard]] std::vector<Point> outline() const;

 private:
  struct Piece {
    const OutputSets::Cell* cell;
    std::size_t first;  ///< Its activations are `members_[first]` up to `members_[last]`.
    std::size_t last;
    bool is_straight;
    bool jumps;  ///< A norm is not continuous.
    Segment chord;

    /// Where its limits can be taken.
    [[nodiscard]] std::pair<double, double> ends(double left, double right) const;
  };

  [[nodiscard]] double implied(const Piece& piece, std::size_t member, double x) const;
  [[nodiscard]] double at(const Piece& piece, double x) const;
  void add_members(const OutputSets::Cell& cell);
  void add_cell(const OutputSets::Cell& cell);
  void add_envelope(const Piece& piece, double left, double right, int depth);
  void add_saturating(const Piece& piece, double left, double right);
  [[nodiscard]] Moments<double> integrate(const Piece& piece, double right) const;
  [[nodiscard]] std::optional<double> bisector() const;
  [[nodiscard]] std::vector<Segment> maxima() const;

  const OutputSets* sets_;
  std::span<const double> strengths_;
  std::vector<std::size_t> members_;
  std::vector<Piece> pieces_;  ///< From left to right. There are none where the set is 0.
  double rough_area_ = 0;
};

/// As MATLAB does it: from the set's heights at so many points, evenly spread from end to end.
std::optional<double> defuzzify_samples(const OutputSets& sets, std::span<const double> strengths,
                                        Defuzzifier method, std::size_t points);

}  // namespace ruletick::fuzzy
