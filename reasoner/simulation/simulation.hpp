#pragma once

#include <memory>
#include <optional>
#include <set>

#include "reasoner/interpreter/table.hpp"
#include "reasoner/kernel/executor.hpp"
#include "reasoner/paths.hpp"
#include "reasoner/simulation/snapshot.hpp"

namespace ruletick::reasoner {

class Plan;

/// What `init` gives, for all families but those that the caller will fill. Throws InputError.
Snapshot initial_snapshot(const gdl::Program& program, std::uint64_t seed,
                          const std::set<FamilyId>& except = {});

/// Runs rules that have no roles. It serves one thread, and uses the threads of that one's TBB arena; no
/// result depends on their number. Methods throw InputError for a fault in the rules, which leaves the state
/// at the tick that the message names.
class Simulation {
 public:
  /// Without an executor every rule is interpreted.
  Simulation(std::shared_ptr<const gdl::Program> program, const Snapshot& start, std::uint64_t seed,
             const std::optional<Executor>& executor);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  [[nodiscard]] const gdl::Program& program() const { return *program_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::uint64_t tick() const;
  /// Whether any rule defines `terminal`.
  [[nodiscard]] bool can_end() const { return !program_->relations[gdl::keyword::terminal].rules.empty(); }
  bool is_terminal();
  /// Stops early in a terminal state. Many ticks at once are faster than one at a time.
  void advance(std::uint64_t ticks = 1);

  /// Of a family's present fluents, or of a relation that rules define. It lasts until the next tick.
  const Table& facts(gdl::RelationId relation);
  Snapshot snapshot();
  void restore(const Snapshot& state);

  /// Whether any rule is.
  [[nodiscard]] bool is_compiled() const;
  [[nodiscard]] const char* engine_name() const { return is_compiled() ? "compiled" : "interpreter"; }
  [[nodiscard]] std::vector<RulePath> paths() const;
  /// A line for people on each.
  [[nodiscard]] std::vector<std::string> kernels() const;

 private:
  template <class Work>
  decltype(auto) at_this_tick(const Work& work);

  std::shared_ptr<const gdl::Program> program_;
  std::uint64_t seed_;
  std::optional<Executor> executor_;
  std::set<Layer> layers_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace ruletick::reasoner
