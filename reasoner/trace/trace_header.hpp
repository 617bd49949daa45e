#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

inline constexpr const char* trace_format = "ruletick-trace";
inline constexpr int trace_version = 1;
inline constexpr std::size_t max_trace_line_bytes = std::size_t{1} << 30;
inline constexpr std::array axis_kind_names{"unbounded", "bounded", "wrapped"};

/// The first line of a trace. It has all that a replay needs besides the rule file.
struct TraceHeader {
  /// Of these rules, as they were loaded.
  static TraceHeader of(const gdl::Program& program, std::string engine, std::uint64_t seed);
  [[nodiscard]] std::string line() const;

  std::string game;
  std::string hash;
  gdl::Settings settings;
  std::vector<std::pair<std::string, std::string>> players;  ///< Of each role. Not read back.
  std::string engine;                                        ///< Not read back.
  std::optional<std::uint64_t> seed;
  std::optional<std::vector<std::string>> start;  ///< A game's first state, if that is not `init`.
};

/// As a JSON string.
std::string quoted(const std::string& text);

}  // namespace ruletick::reasoner
