#pragma once

#include <span>
#include <vector>

#include "gdl/fuzzy/rule_base.hpp"

namespace ruletick::sims {

/// Some columns of numbers, all of one length.
struct Columns {
  std::vector<std::vector<double>> numbers;

  Columns(std::size_t count, std::size_t rows) : numbers(count, std::vector<double>(rows)) {}

  [[nodiscard]] std::vector<std::span<const double>> to_read() const {
    return {numbers.begin(), numbers.end()};
  }
  [[nodiscard]] std::vector<std::span<double>> to_write() { return {numbers.begin(), numbers.end()}; }
  [[nodiscard]] std::vector<double> row(std::size_t at) const;
};

/// The ends of the range and the places where a term changes its course, with the middles between them at the
/// odd places. Between two of the former, each term is 0 throughout or nowhere, and likewise 1.
std::vector<double> landmarks(const fuzzy::Variable& variable);

/// How many rows `probes` gives.
std::size_t probe_count(const std::vector<std::vector<double>>& axes, std::size_t most);
/// Each way to take one value from each axis. If those are more than `most`, so many of them, at random but
/// always the same.
Columns probes(const std::vector<std::vector<double>>& axes, std::size_t most);

}  // namespace ruletick::sims
