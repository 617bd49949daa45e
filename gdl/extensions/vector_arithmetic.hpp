#pragma once

#include <string>
#include <vector>

#include "gdl/extensions/emitter.hpp"

namespace ruletick::gdl {

/// A vector's components, or the one pattern of any other value.
struct Value {
  std::vector<Pattern> components;
  bool is_vector = false;

  [[nodiscard]] std::size_t dimension() const { return is_vector ? components.size() : 0; }
};

/// Like "a vector of 2 numbers".
std::string describe_dimension(std::size_t dimension);

// These spell a literal that has no relation in single numbers. They throw InputError if the dimensions of
// its operands do not fit.

Value compute_components(const Emitter& emit, const Literal& literal, const std::vector<Value>& operands,
                         const std::vector<Axis>& space);
/// For a literal that computes nothing: a comparison, or a range.
void test_components(const Emitter& emit, const Literal& literal, const std::vector<Value>& operands);

}  // namespace ruletick::gdl
