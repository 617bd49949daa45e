// A set cut off at height h has the area of its horizontal slices from 0 to h. Between the heights of two
// corners, a slice's ends move linearly, so the area is quadratic in h and the moment is cubic.
//
// Under `max`, sets overlap. Where they stand in one order m1 >= m2 >= ..., with strengths w1, w2, ...,
//
//     max of min(wk, mk)  =  sum of  min(wk, mk) - min(min(wk, max(w1 ... wk-1)), mk)
//
// because a height is counted for the first set whose strength reaches it. Each term is one set cut off at
// one height again, and the order changes only where two sets cross, whatever the strengths are.

#include "gdl/fuzzy/closed_form.hpp"

#include <numeric>
#include <set>

#include "gdl/fuzzy/formulas.hpp"

namespace ruletick::fuzzy {
namespace {

constexpr std::size_t most_sides = 2000;  // Beyond this, the general method is faster.
constexpr double equal_heights = 1e-14;

/// What lies under some segments, from left to right.
struct Region {
  std::vector<Segment> sides;

  void add(const Segment& side) {
    const auto continues = [&](const Segment& last) {
      const double expected = Segment{last.from, side.to}.at(side.from.x);
      return last.to.x == side.from.x && std::abs(last.to.y - expected) < equal_heights &&
             std::abs(side.from.y - expected) < equal_heights;
    };
    if (!sides.empty() && continues(sides.back())) {
      sides.back().to = side.to;
    } else {
      sides.push_back(side);
    }
  }
};

/// The area and moment of the slices from `floor` up to `floor + t`, as coefficients of t, t^2 and t^3.
struct Band {
  std::array<double, 2> area{};
  std::array<double, 3> moment{};

  Band(const Region& region, double floor, double ceiling, double middle) {
    const double halfway = (floor + ceiling) / 2;
    for (const auto& [from, to] : region.sides) {
      if (std::max(from.y, to.y) < halfway) continue;
      const double run = from.y == to.y ? 0 : (to.x - from.x) / (to.y - from.y);
      for (const auto& [end, sign] : {std::pair(from, -1.0), std::pair(to, 1.0)}) {
        const double speed = end.y < halfway ? run : 0;
        const double start = end.x + (speed * (floor - end.y)) - middle;
        area = {area[0] + (sign * start), area[1] + (sign * speed / 2)};
        moment = {moment[0] + (sign * start * start / 2), moment[1] + (sign * start * speed / 2),
                  moment[2] + (sign * speed * speed / 6)};
      }
    }
  }
};

Moments<Number> cut_off(const Region& region, const Number& height, double middle) {
  std::set<double> ceilings;
  for (const Segment& side : region.sides) ceilings.insert({side.from.y, side.to.y});
  Moments<Number> total;
  for (double floor = 0; const double ceiling : ceilings) {
    if (ceiling - floor < equal_heights) continue;
    const Band band(region, floor, ceiling, middle);
    const Number capped = ceiling < 1 ? least(height, ceiling) : height;
    const Number t = floor == 0 ? capped : most(capped - floor, 0);
    total.area = total.area + (t * (band.area[0] + (t * band.area[1])));
    total.moment = total.moment + (t * (band.moment[0] + (t * (band.moment[1] + (t * band.moment[2])))));
    floor = ceiling;
  }
  return total;
}

/// An activation, and those that are above it.
using Cover = std::pair<std::size_t, std::set<std::size_t>>;

/// The sets that are not 0 in a cell, each whole and under those above it.
void add_regions(const OutputSets& sets, const OutputSets::Cell& cell, std::map<Cover, Region>& regions) {
  const auto part = [&](std::size_t activation) { return cell.parts[sets.activations[activation].set]; };
  std::vector<std::size_t> order(sets.activations.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return part(i).middle == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return part(i).middle; });
  std::set<std::size_t> above;
  for (const std::size_t i : order) {
    const Segment side{{cell.left, part(i).first}, {cell.right, part(i).last}};
    regions[{i, {}}].add(side);
    // With one set above, the height is the lesser of two strengths, whichever set that is.
    const bool is_mirrored = above.size() == 1 && *above.begin() < i;
    if (!above.empty()) regions[is_mirrored ? Cover(*above.begin(), {i}) : Cover(i, above)].add(side);
    if (sets.aggregation == SNorm::maximum) above.insert(i);
  }
}

std::optional<Moments<Number>> clipped_moments(const OutputSets& sets, std::span<const Number> strengths) {
  std::map<Cover, Region> regions;
  for (const OutputSets::Cell& cell : sets.cells) add_regions(sets, cell, regions);
  std::size_t sides = 0;
  for (const auto& [cover, region] : regions) sides += region.sides.size();
  if (sides > most_sides) return std::nullopt;

  Moments<Number> total;
  for (const auto& [cover, region] : regions) {
    const auto& [own, above] = cover;
    Number hidden = above.empty() ? strengths[own] : strengths[*above.begin()];
    for (const std::size_t other : above) hidden = most(hidden, strengths[other]);
    const auto [area, moment] = cut_off(region, least(strengths[own], hidden), sets.middle());
    total = above.empty() ? Moments<Number>{total.area + area, total.moment + moment}
                          : Moments<Number>{total.area - area, total.moment - moment};
  }
  return total;
}

Moments<Number> scaled_moments(const OutputSets& sets, std::span<const Number> strengths) {
  std::map<std::size_t, std::pair<std::size_t, Number>>
      sums;  // For each set: one activation, and all strengths.
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    Number& sum = sums.try_emplace(sets.activations[i].set, i, 0).first->second.second;
    sum = sum + strengths[i];
  }
  Moments<Number> total;
  for (const auto& [activation, sum] : sums | std::views::values) {
    std::vector<double> alone(strengths.size());
    alone[activation] = 1;
    const auto [area, moment] = AggregatedSet(sets, alone).moments();
    total = {total.area + (sum * area), total.moment + (sum * moment)};
  }
  return total;
}

}  // namespace

std::optional<Moments<Number>> closed_moments(const OutputSets& sets, std::span<const Number> strengths) {
  const auto all_imply_by = [&](TNorm norm) {
    return std::ranges::all_of(sets.activations, [&](const auto& each) { return each.implication == norm; });
  };
  if (sets.aggregation == SNorm::sum && all_imply_by(TNorm::product)) return scaled_moments(sets, strengths);
  if ((sets.aggregation == SNorm::sum || sets.is_ordered) && all_imply_by(TNorm::minimum) &&
      std::ranges::all_of(sets.sets, &OutputSets::Set::is_straight))
    return clipped_moments(sets, strengths);
  return std::nullopt;
}

}  // namespace ruletick::fuzzy
