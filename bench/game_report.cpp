#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "benchmark.hpp"
#include "chart.hpp"
#include "games.hpp"

namespace ruletick::bench {
namespace {

using Baseline = GameJob::Baseline;

std::vector<std::filesystem::path> bundled_games() {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(RULETICK_SOURCE_DIR "/games")) {
    if (entry.path().extension() == ".kif" && !entry.path().stem().has_extension())
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// The positive numbers of all words `KEY=NUMBER`.
std::vector<double> values_in(const std::string& output, const std::string& key) {
  std::vector<double> values;
  for (const absl::string_view word : absl::StrSplit(output, absl::ByAnyChar(" \t\r\n,;"))) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(word, '=');
    double value = 0;
    if (parts.first == key && absl::SimpleAtod(parts.second, &value) && value > 0 && std::isfinite(value))
      values.push_back(value);
  }
  return values;
}

/// If it prints several figures, its best count.
struct PeerFigures {
  PeerFigures(const std::string& command, const std::filesystem::path& game, double seconds) {
    const std::string output = output_of("sh", {"-c", command + R"( "$@")", "sh", game.string(),
                                                fmt::format("{}", std::ceil(seconds))})
                                   .value_or("");
    const std::vector<double> rates = values_in(output, "states_per_s");
    if (rates.empty())
      throw std::runtime_error(fmt::format("the peer `{}` did not print states_per_s=N", command));
    states_per_second = std::ranges::max(rates);
    if (const std::vector<double> times = values_in(output, "setup_s"); !times.empty())
      set_up_seconds = std::ranges::min(times);
  }

  double states_per_second = 0;
  std::optional<double> set_up_seconds;
};

/// One job's figures on all the games.
struct Series {
  std::string job;
  std::string unit;
  std::string baseline;
  bool is_charted = false;
  std::vector<Bar> rates;
  std::vector<Bar> ratios;
};

std::string figure(double per_second, const std::string& unit) {
  return unit.empty() ? fmt::format("{:>8.3g} {:<10}", 1 / per_second, "s")
                      : fmt::format("{:>8} {:<10}", with_prefix(per_second), unit + "/s");
}

class GameReport {
 public:
  explicit GameReport(const GameOptions& options) : options_(&options) {}

  void add(const std::filesystem::path& file) {
    const std::string game = file.stem().string();
    std::vector<GameJob> jobs = game_jobs(file, options_->seconds);
    std::erase_if(jobs, [&](const GameJob& job) {
      return fmt::format("games {} {}", game, job.name).find(options_->filter) == std::string::npos;
    });
    if (jobs.empty()) return;
    std::cout << game << '\n' << std::flush;
    peer_.reset();
    rates_.clear();
    const auto needs_peer = [](const GameJob& job) {
      return job.baseline == Baseline::peer_rate || job.baseline == Baseline::peer_set_up;
    };
    if (!options_->peer.empty() && std::ranges::any_of(jobs, needs_peer)) {
      const PeerFigures& peer = peer_.emplace(options_->peer, file, options_->seconds);
      if (peer.set_up_seconds) add(game, {.name = "peer, set-up"}, {1 / *peer.set_up_seconds});
      add(game, {.name = "peer", .unit = "states"}, {peer.states_per_second});
    }
    for (const GameJob& job : jobs) add(game, job, job.run());
  }

  void print_means() const {
    if (!all_.empty()) std::cout << "geometric mean, and the weakest game\n";
    for (const Series& series : all_) {
      const std::vector<Bar>& judged = series.ratios.empty() ? series.rates : series.ratios;
      const Bar& weakest = *std::ranges::min_element(judged, {}, &Bar::value);
      std::cout << fmt::format("  {:<32}{} {:<26}  ", series.job,
                               figure(geometric_mean(series.rates), series.unit),
                               fmt::format("of {}", series.rates.size()));
      if (series.ratios.empty()) {
        std::cout << (series.unit.empty() ? fmt::format("{:.3g} s", 1 / weakest.value)
                                          : with_prefix(weakest.value));
      } else {
        std::cout << fmt::format("{} x {}; {} x", ratio_text(geometric_mean(judged)), series.baseline,
                                 ratio_text(weakest.value));
      }
      std::cout << " on " << weakest.label << '\n';
    }
  }

  [[nodiscard]] std::vector<Panel> panels() const {
    std::vector<Panel> result;
    for (const Series& series : all_) {
      if (!series.is_charted || series.ratios.empty()) continue;
      result.insert(series.job == fastest_matches_job ? result.begin() : result.end(),
                    {series.job, "times as fast as " + series.baseline, series.ratios});
    }
    return result;
  }

 private:
  /// Its name and rate, if it was measured.
  [[nodiscard]] std::optional<Bar> baseline_of(const GameJob& job) const {
    const auto ours = [&](const char* name, const std::string& label) -> std::optional<Bar> {
      const auto known = std::ranges::find(rates_, name, &Bar::label);
      return known == rates_.end() ? std::nullopt : std::optional(Bar{label, known->value});
    };
    switch (job.baseline) {
      case Baseline::peer_rate:
        return peer_ ? Bar{"the peer", peer_->states_per_second} : ours(interpreter_job, "the interpreter");
      case Baseline::peer_set_up:
        if (!peer_ || !peer_->set_up_seconds) return std::nullopt;
        return Bar{"the peer's set-up", 1 / *peer_->set_up_seconds};
      case Baseline::fastest_matches:
        return ours(fastest_matches_job, fastest_matches_job);
      default:
        return std::nullopt;
    }
  }

  void add(const std::string& game, const GameJob& job, const Rate& rate) {
    const auto known = std::ranges::find(all_, job.name, &Series::job);
    Series& series =
        known != all_.end() ? *known : all_.emplace_back(Series{.job = job.name, .unit = job.unit});
    series.rates.push_back({game, rate.per_second});
    std::cout << fmt::format("  {:<32}{} {:<26}", job.name, figure(rate.per_second, job.unit),
                             rate.signature);
    if (const std::optional<Bar> baseline = baseline_of(job)) {
      series.baseline = baseline->label;
      series.is_charted = job.baseline != Baseline::fastest_matches && job.name != interpreter_job;
      series.ratios.push_back({game, rate.per_second / baseline->value});
      std::cout << fmt::format("  {} x {}", ratio_text(series.ratios.back().value), baseline->label);
    }
    std::cout << '\n' << std::flush;
    rates_.push_back({job.name, rate.per_second});
  }

  const GameOptions* options_;
  std::vector<Series> all_;
  // Of the present game.
  std::optional<PeerFigures> peer_;
  std::vector<Bar> rates_;
};

}  // namespace

bool report_games(const GameOptions& options) {
  GameReport report(options);
  bool is_complete = true;
  for (const std::filesystem::path& file : options.files.empty() ? bundled_games() : options.files) {
    try {
      report.add(file);
    } catch (const std::exception& error) {
      std::cerr << fmt::format("{} could not be timed in full:\n{}\n", file.string(), error.what());
      is_complete = false;
    }
  }
  report.print_means();
  if (options.chart.empty()) return is_complete;
  const std::vector<Panel> panels = report.panels();
  if (panels.empty()) throw std::runtime_error("--chart: no game's ratio was measured");
  if (!(std::ofstream(options.chart) << bar_chart(panels) << std::flush))
    throw std::runtime_error("cannot write " + options.chart.string());
  return is_complete;
}

}  // namespace ruletick::bench
