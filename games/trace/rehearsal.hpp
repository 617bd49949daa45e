#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "games/match/engine.hpp"

namespace ruletick::games {

/// The joint moves of one match, from the game's start.
using Script = std::vector<JointMove>;

/// A machine that can be told the moves of many matches beforehand. It runs those side by side in the lanes
/// of a compiled game, and then answers from its notes.
///
/// Scripts only make it faster. Whatever they did not foresee, it asks the engine's own machine.
class Rehearsal final : public reasoner::Machine {
 public:
  /// More matches share each step of the kernels, but their notes and lines leave the cache.
  static constexpr std::size_t most_matches = 128;
  static constexpr std::size_t most_trace_bytes = std::size_t{16} << 20;

  explicit Rehearsal(const Engine& engine) : engine_(&engine) {}

  /// Forgets the former scripts. A script may be wrong: it counts up to its first illegal move.
  void rehearse(std::span<const Script> scripts);
  /// Says which of them the next match follows.
  void cue(std::size_t script);

  void load(std::span<const Term> state) override;
  bool terminal() override;
  std::span<const Term> legal(RoleId role) override;
  std::span<const Term> goals(RoleId role) override;
  State next(const JointMove& moves) override;

 private:
  /// Lists of terms, end to end. Each step has its state, each role's legal moves, and then the joint move;
  /// the last has each role's goals instead of that.
  struct Notes {
    std::vector<Term> terms;
    std::vector<std::size_t> ends;
    std::size_t last_step = 0;
    bool ends_terminal = false;

    void close_list() { ends.push_back(terms.size()); }
    [[nodiscard]] std::span<const Term> list(std::size_t number) const {
      return std::span(terms).first(ends[number]).subspan(number == 0 ? 0 : ends[number - 1]);
    }
  };

  void note_states(const reasoner::Lanes& lanes);
  reasoner::Lanes note_moves(const reasoner::Lanes& lanes, std::span<const Script> scripts, std::size_t step);
  void note_goals(const reasoner::Lanes& lanes);
  void note(const reasoner::Lanes& holds, const reasoner::Lanes& lanes, Term term);
  void close_lists(const reasoner::Lanes& lanes);
  [[nodiscard]] std::size_t roles() const { return engine_->game().roles.size(); }
  [[nodiscard]] std::size_t first_list(std::size_t step) const { return step * (roles() + 2); }
  /// The engine's machine, in the loaded state.
  Machine& understudy();

  const Engine* engine_;
  std::unique_ptr<reasoner::Batch> batch_;
  std::vector<Notes> notes_;  ///< By lane. Their storage is used again.
  std::size_t rehearsed_ = 0;

  const Notes* cued_ = nullptr;  ///< Null once the match has left its script.
  std::size_t step_ = 0;         ///< Of the loaded state.
  std::size_t expected_step_ = 0;
  std::unique_ptr<Machine> understudy_;
};

}  // namespace ruletick::games
