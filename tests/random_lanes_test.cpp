#include "reasoner/kernel/random_lanes.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "support/statistics.hpp"

namespace ruletick::reasoner {
namespace {

using Numbers = std::vector<std::uint64_t>;

Numbers draw_below(RandomLanes& random, const Numbers& bounds, const Lanes& lanes) {
  std::vector<Lanes> bits(std::bit_width(std::ranges::max(bounds)));
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    for (std::size_t i = 0; i < bits.size(); ++i) {
      if (((bounds[lane] >> i) & 1U) != 0) bits[i].set(lane);
    }
  }
  std::vector<Lanes> out(bits.size(), ~Lanes{});
  random.below(bits, lanes, out);
  Numbers numbers(lane_count);
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i].for_each([&](std::size_t lane) { numbers[lane] |= 1U << i; });
  return numbers;
}

TEST(RandomLanes, EachWordFollowsSfc64) {
  RandomWords seeds(5, 6);
  std::array<std::uint64_t, 4> s{};
  for (std::uint64_t& word : s) {
    for (int i = 0; i < 8; ++i) word = seeds.next();  // The last of the eight generators.
  }
  Memory memory(20);
  RandomLanes(5, 6).fill(memory);
  for (const Lanes& lanes : memory) {
    const std::uint64_t sum = s[0] + s[1] + s[3];
    EXPECT_EQ(lanes.words.back(), sum);
    s = {s[1] ^ (s[1] >> 11U), 9 * s[2], std::rotl(s[2], 24) + sum, s[3] + 1};
  }
}

TEST(RandomLanes, DrawsStayBelowEachLanesBoundAndAgreeOnEveryInstructionSet) {
  for (const std::uint64_t most : {3, 15, 16, 255, 256, 40'000, 65'535, 300'000}) {
    RandomWords random(most, 0);
    Numbers bounds(lane_count);
    std::ranges::generate(bounds, [&] { return random.below(most + 1); });
    const Lanes lanes = ~Lanes::first(7);
    std::vector<Numbers> results;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      RandomLanes source(1, 2);
      draw_below(source, bounds, lanes);
      results.push_back(draw_below(source, bounds, lanes));
    }
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_EQ(std::ranges::count(results, results.front()), results.size());
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      EXPECT_LT(results.front()[lane], lanes.test(lane) ? std::max<std::uint64_t>(bounds[lane], 1) : 1);
  }
}

// Without the repeated draws, half the numbers below 43,691 would come twice as often as the others.
TEST(RandomLanes, DrawsAreUniformWhereSixteenBitsAloneAreNot) {
  for (const std::uint64_t bound : {3, 13, 200, 43'691, 70'000}) {
    RandomLanes source(bound, 0);
    Numbers counts(bound);
    for (int round = 0; round < 1000; ++round) {
      for (const std::uint64_t number : draw_below(source, Numbers(lane_count, bound), ~Lanes{}))
        ++counts.at(number);
    }
    testing::expect_uniform(counts, bound);
  }
}

}  // namespace
}  // namespace ruletick::reasoner
