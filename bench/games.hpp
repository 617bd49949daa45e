#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ruletick::bench {

struct Rate {
  double per_second = 0;
  std::string signature;  ///< Of a job of fixed size, whatever the size of the one that was timed.
};

/// One thing to time on one game.
struct GameJob {
  /// What the rate is set against. Without a peer, the interpreter stands in for its rate.
  enum class Baseline : std::uint8_t { none, peer_rate, peer_set_up, fastest_matches };

  std::string name;
  std::string unit;  ///< Empty if the job is done once, and its seconds are shown.
  Baseline baseline = Baseline::none;
  std::function<Rate()> run;
};

inline constexpr const char* interpreter_job = "interpreter";
inline constexpr const char* fastest_matches_job = "random matches";

/// A job comes after those that it is set against. Each takes about so many seconds, and may throw
/// InputError.
std::vector<GameJob> game_jobs(const std::filesystem::path& file, double seconds);

struct GameOptions {
  std::vector<std::filesystem::path> files;  ///< Empty for the bundled games.
  std::string filter;
  std::string peer;  ///< A shell command, or empty.
  double seconds = 1;
  std::filesystem::path chart;
};

/// Prints each game's figures, and then their means. Returns whether every game could be timed.
bool report_games(const GameOptions& options);

}  // namespace ruletick::bench
