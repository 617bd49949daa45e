#include "reasoner/kernel/lanes.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reasoner/kernel/lanes.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ruletick::reasoner::HWY_NAMESPACE {
namespace {

std::size_t count_bits(const Lanes& lanes) {
  std::size_t total = 0;
  for (const std::uint64_t word : lanes.words) total += hwy::PopCount(word);
  return total;
}

}  // namespace
}  // namespace ruletick::reasoner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruletick::reasoner {

HWY_EXPORT(count_bits);

std::size_t count(const Lanes& lanes) { return HWY_DYNAMIC_DISPATCH(count_bits)(lanes); }

}  // namespace ruletick::reasoner
#endif
