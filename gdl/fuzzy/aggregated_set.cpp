#include "gdl/fuzzy/aggregated_set.hpp"

#include <absl/container/inlined_vector.h>

#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

constexpr int most_corners = 40;      // In a row, within one cell.
constexpr double same_height = 1e-9;  // Relative.
constexpr double rounding = 1e-13;    // Relative.

/// The mean of some intervals, or if they are only points, of those.
double middle_of(const std::vector<Segment>& intervals) {
  const bool has_width = std::ranges::any_of(intervals, [](const Segment& each) { return each.width() > 0; });
  double total = 0;
  double sum = 0;
  for (const Segment& each : intervals) {
    const double weight = has_width ? each.width() : 1;
    total += weight;
    sum += weight * (each.from.x + each.to.x) / 2;
  }
  return sum / total;
}

/// The aggregated height at one point, where a vertical side counts with its top.
double height_at(const OutputSets& sets, std::span<const double> strengths, double x) {
  double height = 0;
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    if (strengths[i] <= 0) continue;
    const OutputSets::Set& set = sets.sets[sets.activations[i].set];
    const auto degree = hedged<double>(set.hedges, set.shape.at(x));
    height =
        combine(sets.aggregation, height, combine(sets.activations[i].implication, strengths[i], degree));
  }
  return height;
}

/// The sets that meet the range in a single point, as `(triangle 5 5 5)` does. No piece holds them.
void add_singletons(const OutputSets& sets, std::span<const double> strengths,
                    std::vector<Segment>& candidates) {
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    const Shape& shape = sets.sets[sets.activations[i].set].shape;
    if (strengths[i] <= 0 || shape.kind > Shape::Kind::rectangle) continue;
    const double x = std::max(shape.parameters.front(), sets.low);
    if (x != std::min(shape.parameters.back(), sets.high) || shape.at(x) == 0) continue;
    const Point top{x, height_at(sets, strengths, x)};
    const auto place =
        std::ranges::lower_bound(candidates, x, {}, [](const Segment& each) { return each.to.x; });
    // Inside a level stretch, one that is no higher adds nothing.
    if (place == candidates.end() || place->from.x > x || top.y * (1 - same_height) > place->from.y)
      candidates.insert(place, {top, top});
  }
}

}  // namespace

std::pair<double, double> AggregatedSet::Piece::ends(double left, double right) const {
  const double margin = jumps ? 1e-11 * (right - left) : 0;
  return {left + margin, right - margin};
}

AggregatedSet::AggregatedSet(const OutputSets& sets, std::span<const double> strengths)
    : sets_(&sets), strengths_(strengths) {
  members_.reserve(2 * sets.cells.size());
  pieces_.reserve(2 * sets.cells.size());
  for (const OutputSets::Cell& cell : sets.cells) add_cell(cell);
  for (const Piece& piece : pieces_)
    rough_area_ += piece.chord.width() * (piece.chord.from.y + piece.chord.to.y) / 2;
}

double AggregatedSet::implied(const Piece& piece, std::size_t member, double x) const {
  const OutputSets::Activation& activation = sets_->activations[members_[member]];
  return combine(activation.implication, strengths_[members_[member]],
                 sets_->at(activation.set, *piece.cell, x));
}

double AggregatedSet::at(const Piece& piece, double x) const {
  double height = implied(piece, piece.first, x);
  for (std::size_t i = piece.first + 1; i < piece.last; ++i)
    height = combine(sets_->aggregation, height, implied(piece, i, x));
  return height;
}

/// The activations that show in the cell. Under `max`, one that is lower throughout than another does not.
void AggregatedSet::add_members(const OutputSets::Cell& cell) {
  const auto part = [&](std::size_t i) -> const OutputSets::Part& {
    return cell.parts[sets_->activations[i].set];
  };
  const auto hides = [&](std::size_t a, std::size_t b) {
    const TNorm norm = sets_->activations[a].implication;
    if (!sets_->is_ordered || norm != sets_->activations[b].implication) return false;
    return (strengths_[a] >= strengths_[b] && part(a).middle > part(b).middle) ||
           combine(norm, strengths_[a], std::min(part(a).first, part(a).last)) >=
               combine(norm, strengths_[b], std::max(part(b).first, part(b).last));
  };
  const auto start = std::ssize(members_);
  for (std::size_t i = 0; i < strengths_.size(); ++i) {
    if (strengths_[i] <= 0 || (part(i).first == 0 && part(i).last == 0) ||
        std::any_of(members_.begin() + start, members_.end(),
                    [&](std::size_t other) { return hides(other, i); }))
      continue;
    members_.erase(std::remove_if(members_.begin() + start, members_.end(),
                                  [&](std::size_t other) { return hides(i, other); }),
                   members_.end());
    members_.push_back(i);
  }
}

void AggregatedSet::add_cell(const OutputSets::Cell& cell) {
  Piece piece{.cell = &cell, .first = members_.size()};
  add_members(cell);
  piece.last = members_.size();
  if (piece.last == piece.first) return;
  const SNorm join = piece.last == piece.first + 1 ? SNorm::maximum : sets_->aggregation;
  piece.is_straight = join == SNorm::maximum || join == SNorm::bounded || join == SNorm::sum;
  piece.jumps = join == SNorm::drastic || join == SNorm::nilpotent;
  absl::InlinedVector<double, 8> cuts;
  for (const std::size_t i : std::span(members_).subspan(piece.first)) {
    const std::size_t set = sets_->activations[i].set;
    const TNorm norm = sets_->activations[i].implication;
    const bool is_straight = sets_->sets[set].is_straight;
    piece.is_straight = piece.is_straight && is_straight && norm <= TNorm::bounded;
    piece.jumps = piece.jumps || norm >= TNorm::drastic;
    const auto cut_at = [&](double level) {
      if ((cell.parts[set].first < level) == (cell.parts[set].last < level)) return;
      const auto excess = [&](double x) { return sets_->at(set, cell, x) - level; };
      if (const auto x = crossing(excess, cell.left, cell.right, is_straight)) cuts.push_back(*x);
    };
    if (norm == TNorm::minimum || norm == TNorm::nilpotent) cut_at(strengths_[i]);
    if (norm == TNorm::bounded || norm == TNorm::nilpotent) cut_at(1 - strengths_[i]);
  }
  std::ranges::sort(cuts);
  double left = cell.left;
  for (const double cut : cuts) add_envelope(piece, std::exchange(left, cut), cut, 0);
  add_envelope(piece, left, cell.right, 0);
}

/// If the highest conclusion at one end is not the highest at the other, there is a corner where they meet.
void AggregatedSet::add_envelope(const Piece& piece, double left, double right, int depth) {
  if (left >= right) return;
  const bool takes_highest = sets_->aggregation == SNorm::maximum || sets_->aggregation == SNorm::nilpotent;
  if (!takes_highest || piece.last == piece.first + 1 || depth == most_corners) {
    add_saturating(piece, left, right);
    return;
  }
  const auto [a, b] = piece.ends(left, right);
  const auto members = std::views::iota(piece.first, piece.last);
  const auto highest = [&](double x) {
    return std::ranges::max(members, {}, [&](std::size_t i) { return implied(piece, i, x); });
  };
  const std::size_t first = highest(a);
  const std::size_t second = highest(b);
  const auto lead = [&](double x) { return implied(piece, first, x) - implied(piece, second, x); };
  const bool differ =
      first != second && lead(a) > rounding * at(piece, a) && -lead(b) > rounding * at(piece, b);
  if (const auto corner = differ ? crossing(lead, a, b, piece.is_straight) : std::nullopt) {
    add_envelope(piece, left, *corner, depth + 1);
    add_envelope(piece, *corner, right, depth + 1);
    return;
  }
  // Levels, and curves that keep their order, meet at most once. So one of them is highest throughout.
  Piece simplest = piece;
  const auto is_cut_off = [&](std::size_t i) {
    return sets_->activations[members_[i]].implication == TNorm::minimum;
  };
  if (sets_->is_ordered && std::ranges::all_of(members, is_cut_off)) {
    simplest.first = highest((a + b) / 2);
    simplest.last = simplest.first + 1;
  }
  add_saturating(simplest, left, right);
}

/// Two of the norms stop at 1 when a sum gets there: of all conclusions, or of the two highest.
void AggregatedSet::add_saturating(const Piece& piece, double left, double right) {
  const auto add = [&](double from, double to) {
    if (from >= to) return;
    const auto [a, b] = piece.ends(from, to);
    pieces_.emplace_back(piece).chord = {{from, at(piece, a)}, {to, at(piece, b)}};
  };
  const auto excess = [&](double x) {
    double highest = 0;
    double sum = 0;
    for (std::size_t i = piece.first; i < piece.last; ++i) {
      const double height = implied(piece, i, x);
      sum = sets_->aggregation == SNorm::bounded ? sum + height : std::max(sum, highest + height);
      highest = std::max(highest, height);
    }
    return sum - 1;
  };
  const bool saturates = sets_->aggregation == SNorm::bounded || sets_->aggregation == SNorm::nilpotent;
  if (saturates && piece.last > piece.first + 1) {
    const auto [a, b] = piece.ends(left, right);
    for (const double corner : crossings(excess, a, b, piece.is_straight))
      add(std::exchange(left, corner), corner);
  }
  add(left, right);
}

/// From the piece's left end.
Moments<double> AggregatedSet::integrate(const Piece& piece, double right) const {
  const auto [left, first] = piece.chord.from;
  const bool is_single = piece.last == piece.first + 1;
  if (piece.is_straight || (is_single && std::abs(piece.chord.to.y - first) <= rounding * first)) {
    const double half = (right - left) / 2;
    const double last = piece.chord.at(right);
    return {half * (first + last),
            half * (((left + half - sets_->middle()) * (first + last)) + (half * (last - first) / 3))};
  }
  const OutputSets::Activation& only = sets_->activations[members_[piece.first]];
  const bool is_whole_part = is_single && left == piece.cell->left && right == piece.cell->right &&
                             !sets_->sets[only.set].is_straight && only.implication <= TNorm::product;
  const OutputSets::Part& part = piece.cell->parts[only.set];
  const double strength = strengths_[members_[piece.first]];
  if (is_whole_part && only.implication == TNorm::product)
    return {strength * part.moments.area, strength * part.moments.moment};
  if (is_whole_part && strength >= std::max(part.first, part.last)) return part.moments;
  return quadrature([&](double x) { return at(piece, x); }, left, right, sets_->middle(), rough_area_);
}

Moments<double> AggregatedSet::moments() const {
  Moments<double> total;
  for (const Piece& piece : pieces_) {
    const Moments<double> part = integrate(piece, piece.chord.to.x);
    total = {total.area + part.area, total.moment + part.moment};
  }
  return total;
}

/// Where the two halves have a gap between them, any point of it would do, and the middle is taken.
std::optional<double> AggregatedSet::bisector() const {
  std::vector<double> before{0};
  for (const Piece& piece : pieces_)
    before.push_back(before.back() + integrate(piece, piece.chord.to.x).area);
  if (before.back() <= 0) return std::nullopt;
  const double half = before.back() / 2;
  const double slack = 10 * rounding * half;
  const auto first = std::ranges::lower_bound(before, half - slack) - before.begin();
  const auto last = std::ranges::upper_bound(before, half + slack) - before.begin();
  const Piece& piece = pieces_[first - 1];
  const Segment& chord = piece.chord;
  if (first != last) return (chord.to.x + pieces_[last - 1].chord.from.x) / 2;
  const double rest = half - before[first - 1];
  if (!piece.is_straight) {
    const auto excess = [&](double x) { return integrate(piece, x).area - rest; };
    return crossing(excess, chord.from.x, chord.to.x).value_or(chord.to.x);
  }
  // In units of the piece's height, so that a faint set's squares do not underflow.
  const double unit = std::max(chord.from.y, chord.to.y);
  const double start = chord.from.y / unit;
  const double rise = (chord.to.y - chord.from.y) / unit / chord.width();
  const double root = std::sqrt(std::max(0.0, (start * start) + (2 * rise * rest / unit)));
  return chord.from.x + (2 * rest / unit / (start + root));
}

/// The level stretches and single points at which the set is highest, from left to right.
std::vector<Segment> AggregatedSet::maxima() const {
  std::vector<Segment> candidates;
  for (const Piece& piece : pieces_) {
    const auto [from, to] = piece.chord;
    Point peak = from.y > to.y ? from : to;
    double floor = std::min(from.y, to.y);
    // Only a blend of a rising and a falling curve can peak inside a piece.
    if (!piece.is_straight && sets_->aggregation != SNorm::maximum) {
      const auto [a, b] = piece.ends(from.x, to.x);
      for (const double x :
           turning_points([&](double place) { return at(piece, place); }, std::array{a, b})) {
        if (at(piece, x) > peak.y) peak = {x, at(piece, x)};
        floor = std::min(floor, at(piece, x));
      }
    }
    const bool is_level = floor >= peak.y * (1 - same_height);
    if (from.y >= peak.y * (1 - same_height) && !is_level) candidates.push_back({from, from});
    candidates.push_back(is_level ? piece.chord : Segment{peak, peak});
  }
  add_singletons(*sets_, strengths_, candidates);
  double top = 0;
  for (const Segment& each : candidates) top = std::max(top, each.from.y);
  std::erase_if(candidates, [&](const Segment& each) { return each.from.y <= top * (1 - same_height); });
  // A peak is the end of one piece and the start of the next.
  const auto is_repeat = [](const Segment& a, const Segment& b) { return a.from.x == b.to.x; };
  candidates.erase(std::ranges::unique(candidates, is_repeat).begin(), candidates.end());
  return candidates;
}

std::optional<double> AggregatedSet::defuzzify(Defuzzifier method) const {
  if (method == Defuzzifier::bisector) return bisector();
  if (method == Defuzzifier::centroid) {
    const auto [area, moment] = moments();
    return area > 0 ? std::optional(sets_->middle() + (moment / area)) : std::nullopt;
  }
  const std::vector<Segment> tops = maxima();
  if (tops.empty()) return std::nullopt;
  if (method == Defuzzifier::mean_of_maximum) return middle_of(tops);
  return method == Defuzzifier::smallest_of_maximum ? tops.front().from.x : tops.back().to.x;
}

std::vector<Point> AggregatedSet::outline() const {
  constexpr double steps_in_range = 200;
  constexpr int least_steps = 4;
  std::vector<Point> points;
  const auto add = [&](Point point) {
    if (points.empty() || points.back() != point) points.push_back(point);
  };
  const auto add_gap_until = [&](double x) {
    const double from = points.empty() ? sets_->low : points.back().x;
    if (from < x) std::ranges::for_each(std::array{Point{from, 0}, Point{x, 0}}, add);
  };
  for (const Piece& piece : pieces_) {
    add_gap_until(piece.chord.from.x);
    add(piece.chord.from);
    const int steps =
        least_steps + static_cast<int>(steps_in_range * piece.chord.width() / (sets_->high - sets_->low));
    for (int i = 1; i < steps && !piece.is_straight; ++i) {
      const double x = piece.chord.from.x + (piece.chord.width() * i / steps);
      add({x, at(piece, x)});
    }
    add(piece.chord.to);
  }
  add_gap_until(sets_->high);
  return points;
}

std::optional<double> defuzzify_samples(const OutputSets& sets, std::span<const double> strengths,
                                        Defuzzifier method, std::size_t points) {
  std::vector<Point> samples(points);
  for (std::size_t i = 0; i < points; ++i) {
    const double offset = static_cast<double>(i) * (sets.high - sets.low) / static_cast<double>(points - 1);
    samples[i].x = i + 1 == points ? sets.high : sets.low + offset;
    samples[i].y = height_at(sets, strengths, samples[i].x);
  }
  const double top = std::ranges::max(samples, {}, &Point::y).y;
  if (top <= 0) return std::nullopt;
  if (method >= Defuzzifier::mean_of_maximum) std::erase_if(samples, [&](Point p) { return p.y < top; });
  Moments<double> sums;
  for (const auto [x, y] : samples) sums = {sums.area + y, sums.moment + (x * y)};
  // MATLAB's "smallest" and "largest" are by magnitude.
  const auto magnitude = [](Point sample) { return std::abs(sample.x); };
  if (method == Defuzzifier::smallest_of_maximum) return std::ranges::min(samples, {}, magnitude).x;
  if (method == Defuzzifier::largest_of_maximum) return std::ranges::max(samples, {}, magnitude).x;
  if (method != Defuzzifier::bisector) return sums.moment / sums.area;
  double so_far = 0;
  return std::ranges::find_if(samples, [&](Point p) { return (so_far += p.y) >= sums.area / 2; })->x;
}

}  // namespace ruletick::fuzzy
