#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "reasoner/compiled/lane_ages.hpp"
#include "reasoner/compiled/playout_kernels.hpp"
#include "reasoner/kernel/random_lanes.hpp"
#include "reasoner/tally.hpp"

namespace ruletick::reasoner {

/// One block of random matches, 512 at a time. A lane whose match is over takes the next, and every match
/// that starts is played out, so short ones are not favoured. The seed and the block's number decide all.
///
/// Use it for either `tally` or `next_match`; both play the same matches.
class Playouts {
 public:
  struct Match {
    std::vector<JointMove> moves;
    bool faulty = false;
  };

  Playouts(const PlayoutKernels& kernels, std::uint64_t seed, std::uint64_t block, std::uint64_t matches);

  /// Plays them all. Returns nothing if a match is faulty.
  std::optional<Tally> tally();
  /// The matches one by one, in the order of their starts. Throws std::out_of_range after the last.
  Match next_match();

 private:
  struct Recording {
    Match match;
    bool over = false;
  };

  void play_cycle();
  void stop_overlong();
  void restart();
  void complete_scoring(const Lanes& finished);
  void count_finished(const Lanes& finished);
  void count_outcomes(const Lanes& lanes, std::size_t node, std::size_t bit);
  void collect_outcomes(std::size_t node, std::vector<bool>& path);
  void record_moves(const PlayoutKernels::Phase& phase);
  void record_endings();

  const PlayoutKernels* kernels_;
  const PlayoutKernels::Layout* layout_;
  Memory memory_;
  RandomLanes random_;
  std::uint64_t unstarted_;
  std::size_t live_ = 0;
  std::size_t idle_steps_ = 0;  ///< Lane steps wasted since the last restart.
  LaneAges ages_;
  Lanes started_;  ///< Live, or over and not yet counted.

  /// The finished matches, in a trie over the bits of all roles' goals.
  struct OutcomeNode {
    std::array<std::size_t, 2> children{};
    std::uint64_t matches = 0;
  };
  std::vector<Slot> goal_bits_;
  std::vector<OutcomeNode> outcomes_{1};
  Tally tally_;
  bool faulty_ = false;

  bool recording_ = false;
  std::deque<Recording> recordings_;
  std::vector<Recording*> recording_of_lane_;
};

}  // namespace ruletick::reasoner
