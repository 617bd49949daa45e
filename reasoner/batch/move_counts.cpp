#include "reasoner/batch/move_counts.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

/// Sums the products of the roles' numbers. The lanes are split into classes by the numbers of all roles but
/// one, whose own are summed by counting bits. When roles take turns, that leaves one class.
class ProductSum {
 public:
  ProductSum(const PerRole<std::vector<Lanes>>& digits, RoleId summed) : digits_(&digits), summed_(summed) {}

  /// `product` is that of the earlier roles, or nothing if it is too large. `number` has this role's digits
  /// below `place`.
  void add(const Lanes& lanes, std::size_t role, std::size_t place, std::uint64_t number,
           std::optional<std::uint64_t> product) {
    if (!lanes.any()) return;
    if (role == index(summed_)) ++role;
    if (role == digits_->size()) {
      finish(lanes, product);
      return;
    }
    const std::vector<Lanes>& digits = (*digits_)[static_cast<RoleId>(role)];
    if (place < digits.size()) {
      add(lanes & ~digits[place], role, place + 1, number, product);
      add(lanes & digits[place], role, place + 1, number | (std::uint64_t{1} << place), product);
    } else if (number != 0) {
      add(lanes, role + 1, 0, 0, times(product, number));
    }
  }

  std::optional<std::uint64_t> total = 0;

 private:
  static std::optional<std::uint64_t> times(std::optional<std::uint64_t> a, std::uint64_t b) {
    return a && !__builtin_mul_overflow(*a, b, &b) ? std::optional(b) : std::nullopt;
  }

  void finish(const Lanes& lanes, std::optional<std::uint64_t> product) {
    const std::vector<Lanes>& digits = (*digits_)[summed_];
    std::uint64_t sum = 0;
    for (std::size_t place = 0; place < digits.size(); ++place) sum += count(lanes & digits[place]) << place;
    if (sum == 0) return;
    product = times(product, sum);
    if (!product || !total || __builtin_add_overflow(*total, *product, &*total)) total.reset();
  }

  const PerRole<std::vector<Lanes>>* digits_;
  RoleId summed_;
};

}  // namespace

MoveCounts::MoveCounts(const GroundGame& ground) : ranges_(move_ranges(ground)) {
  digits_.reserve(ranges_.size());
  for (const MoveRange& range : ranges_) digits_.emplace_back(std::bit_width(range.size | 1U));
}

void MoveCounts::count(Batch& batch) {
  for (const RoleId role : ranges_.ids()) count_in_lanes(ranges_[role].of(batch.legal()), digits_[role]);
}

Lanes MoveCounts::has_choice(RoleId role) const {
  Lanes several;
  for (const Lanes& digit : digits(role).subspan(1)) several = several | digit;
  return several;
}

std::optional<std::uint64_t> MoveCounts::joint_moves(const Lanes& lanes) const {
  const auto choosers = [&](RoleId role) { return reasoner::count(has_choice(role) & lanes); };
  ProductSum sum(digits_, std::ranges::max(digits_.ids(), {}, choosers));
  sum.add(lanes, 0, 0, 0, 1);
  return sum.total;
}

}  // namespace ruletick::reasoner
