#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sims/run/csv.hpp"
#include "sims/run/set_up.hpp"
#include "sims/run/state_writer.hpp"
#include "viz/pictures/run_pictures.hpp"

namespace ruletick::cli {

/// All that `run` writes besides its summary: `--output`, `--csv` and `--trace`.
class Recorders {
 public:
  /// Opens every file, so that one that cannot be written stops the run before it starts.
  Recorders(const RunCommand& command, const sims::World& world, reasoner::Simulation& simulation,
            const Console& console);

  [[nodiscard]] bool watch_every_tick() const {
    return trace_ || !tables_.empty() || format_ == sims::StateFormat::generations ||
           (pictures_ && pictures_->watches_every_tick());
  }
  [[nodiscard]] bool use_standard_output() const { return uses_standard_output_; }
  void record_tick(bool is_last);
  /// Only now do the files, other than the trace, take their places.
  void finish(const reasoner::Snapshot& state);

 private:
  std::ostream& open(const std::string& path);
  void write_output(const reasoner::Snapshot& state);

  reasoner::Simulation* simulation_;
  const Console* console_;
  std::vector<std::string> inputs_;
  std::vector<std::filesystem::path> outputs_;
  std::deque<WholeFile> files_;
  bool uses_standard_output_ = false;

  std::optional<sims::StateFormat> format_;
  std::unique_ptr<viz::RunPictures> pictures_;
  std::string output_name_;
  std::ostream* output_ = nullptr;
  std::vector<std::pair<sims::CsvTable, std::ostream*>> tables_;
  std::unique_ptr<StreamedFile> trace_;
};

}  // namespace ruletick::cli
