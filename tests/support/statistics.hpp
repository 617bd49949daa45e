#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

namespace ruletick::testing {

/// Fails about once in a million for a fair draw (the Wilson-Hilferty approximation).
inline void expect_uniform(const std::vector<std::uint64_t>& counts, std::size_t cells) {
  ASSERT_EQ(counts.size(), cells);
  double total = 0;
  for (const std::uint64_t count : counts) total += static_cast<double>(count);
  const double expected = total / static_cast<double>(cells);
  double chi_square = 0;
  for (const std::uint64_t count : counts)
    chi_square += std::pow(static_cast<double>(count) - expected, 2) / expected;
  const auto freedom = static_cast<double>(cells - 1);
  EXPECT_LT(chi_square,
            freedom * std::pow(1 - (2 / (9 * freedom)) + (4.75 * std::sqrt(2 / (9 * freedom))), 3));
}

}  // namespace ruletick::testing
