#pragma once

#include "games/checking/dictionary.hpp"
#include "games/checking/refinement.hpp"

namespace ruletick::games::checking {

/// Searches one game for a match that looks like a given match of another: at each step the same appearance,
/// and the same appearances one move on. If there is none, the games differ however their moves are paired.
/// Each success teaches it which move stands for which.
class Imitator {
 public:
  struct Result {
    bool is_imitated = false;
    std::optional<Parting> refutation;  ///< Where the best attempt fails, the model's moves first.
  };

  Imitator(Walker& model, Walker& follower)
      : model_(&model), follower_(&follower), words_(model.game().roles.size()) {}

  /// It gives up, with neither answer, after that much work.
  Result imitate(const Moves& moves, std::uint64_t work);
  /// The follower's moves that most likely stand for these.
  [[nodiscard]] std::optional<JointMove> translate(const JointMove& moves) const;

 private:
  struct Branch {
    JointMove moves;
    State state;
    std::uint64_t look = 0;  ///< The appearance's hash.
    std::size_t merit = 0;
  };
  struct Step {
    State state;
    std::uint64_t look = 0;
    PerRole<std::vector<Term>> legal;
    std::vector<Branch> branches;  ///< Empty until they are needed.
  };

  [[nodiscard]] bool is_spent() const { return model_->spent() + follower_->spent() > limit_; }
  bool search(const State& state);
  bool try_branch(const JointMove& moves, const State& state);
  std::vector<Branch> branches_of(Walker& walker, const State& state, const Step* wanted);
  bool have_same_looks(const std::vector<Branch>& theirs, const std::vector<Branch>& mine);
  void learn();

  Walker* model_;
  Walker* follower_;
  PerRole<Dictionary> words_;

  const Moves* moves_ = nullptr;
  std::vector<Step> steps_;  ///< The model's.
  Moves attempt_;
  std::optional<Parting> furthest_;
  absl::flat_hash_set<std::pair<std::size_t, std::uint64_t>> tried_;
  std::uint64_t limit_ = 0;
};

}  // namespace ruletick::games::checking
