#include <ctime>
#include <random>
#include <sstream>

#include <fmt/core.h>

#include "benchmark.hpp"
#include "sims/fuzzy/csv_evaluation.hpp"
#include "sims/fuzzy/probes.hpp"
#include "sims/fuzzy_formats/fis_writer.hpp"

#ifdef RULETICK_FUZZYLITE
#include <fl/Headers.h>
#endif

namespace ruletick::bench {
namespace {

constexpr std::size_t peer_points = 50'000;

/// The washing machine with each output set as a Gaussian, which has no closed form.
constexpr const char* curved_sets = R"(
  (term very_short (gaussian 8 2)) (term short (gaussian 12 3)) (term medium (gaussian 20 6))
  (term long (gaussian 40 8)) (term very_long (gaussian 60 8)))
)";

sims::Controller washing_machine(bool is_curved) {
  std::string text(gdl::read_source(RULETICK_SOURCE_DIR "/sims/washing_machine.kif")->text());
  const std::size_t terms = text.find("(term very_short");
  if (is_curved) text.replace(terms, text.find("(operators") - terms, curved_sets);
  return sims::Controller(gdl::require_program(std::make_shared<gdl::Source>("washing_machine.kif", text)));
}

/// More points start with the same ones.
sims::Columns random_points(std::size_t count) {
  std::mt19937_64 random(1);
  sims::Columns points(2, count);
  for (std::size_t row = 0; row < count; ++row) {
    for (std::vector<double>& column : points.numbers)
      column[row] = static_cast<double>(random() % 1'000'001) / 10'000;
  }
  return points;
}

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

std::string mean_of(const std::vector<double>& values) {
  return fmt::format("mean {:.10f}",
                     std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
}

Measurement time_points(bool is_curved, std::size_t count, bool one_by_one) {
  sims::Controller controller = washing_machine(is_curved);
  const sims::Columns points = random_points(count);
  sims::Columns results(1, count);
  const double seconds = processor_seconds([&] {
    if (!one_by_one) controller.evaluate_columns(points.to_read(), results.to_write());
    for (std::size_t row = 0; one_by_one && row < count; ++row)
      controller.evaluate(std::array{points.numbers[0][row], points.numbers[1][row]},
                          {&results.numbers[0][row], 1});
  });
  return {seconds, mean_of(results.numbers[0])};
}

Measurement time_csv(std::size_t count) {
  sims::Controller controller = washing_machine(false);
  const sims::Columns points = random_points(count);
  std::stringstream in;
  in << "dirtiness,dirt_type\n";
  for (std::size_t row = 0; row < count; ++row)
    in << fmt::format("{},{}\n", points.numbers[0][row], points.numbers[1][row]);
  std::ostringstream out;
  const double seconds =
      processor_seconds([&] { sims::evaluate_csv(controller, {.given = {{}, {}}}, in, out); });
  return {seconds, fmt::format("{} bytes", out.view().size())};
}

/// With its default of 100 samples. The signature is its worst error.
std::optional<LinkedPeer> fuzzylite([[maybe_unused]] bool is_curved) {
#ifdef RULETICK_FUZZYLITE
  const auto run = [=] {
    sims::Controller controller = washing_machine(is_curved);
    gdl::Diagnostics none;
    const std::unique_ptr<fl::Engine> engine(
        fl::FisImporter().fromString(sims::to_fis(controller.rules(), "washer", none)));
    const sims::Columns points = random_points(peer_points);
    std::vector<double> theirs(peer_points);
    const double seconds = processor_seconds([&] {
      for (std::size_t row = 0; row < peer_points; ++row) {
        for (std::size_t i = 0; i < points.numbers.size(); ++i)
          engine->getInputVariable(i)->setValue(points.numbers[i][row]);
        engine->process();
        theirs[row] = engine->getOutputVariable(0)->getValue();
      }
    });
    sims::Columns ours(1, peer_points);
    controller.evaluate_columns(points.to_read(), ours.to_write());
    double error = 0;
    for (std::size_t row = 0; row < peer_points; ++row)
      error = std::max(error, std::abs(theirs[row] - ours.numbers[0][row]));
    return Measurement{seconds, fmt::format("off by up to {:.2g}", error)};
  };
  return LinkedPeer{"fuzzylite", peer_points, run};
#else
  return std::nullopt;
#endif
}

}  // namespace

std::vector<Benchmark> fuzzy_benchmarks() {
  const auto of_points = [](const char* name, bool is_curved, std::size_t count, bool one_by_one) {
    return Benchmark{.name = name,
                     .work = static_cast<double>(count),
                     .unit = "points",
                     .run = [=] { return time_points(is_curved, count, one_by_one); },
                     .linked_peer = fuzzylite(is_curved)};
  };
  constexpr std::size_t million = 1'000'000;
  return {of_points("fuzzy washing machine, batch", false, million, false),
          of_points("fuzzy washing machine, one call", false, million, true),
          {.name = "fuzzy washing machine, CSV",
           .work = million,
           .unit = "rows",
           .run = [] { return time_csv(million); }},
          of_points("fuzzy Gaussian sets, batch", true, peer_points, false)};
}

}  // namespace ruletick::bench
