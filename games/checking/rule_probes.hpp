#pragma once

#include "games/checking/walker.hpp"

namespace ruletick::games::checking {

/// Tells which rules fire. Each rule's body is copied under a head of its own, and only the rules that have
/// not fired yet are asked, so watching costs less and less.
class RuleProbes {
 public:
  /// Watching stops after `budget` units of work.
  RuleProbes(const Game& game, std::uint64_t budget);

  void watch_state(std::span<const Term> state);
  /// Made in that state, which has been watched before.
  void watch_moves(std::span<const Term> state, const JointMove& moves);
  [[nodiscard]] bool has_seen_all() const { return !has_skipped_; }

  /// The heads of the rules that play rests on and that have not fired. A rule that waits for another such is
  /// left out.
  [[nodiscard]] std::vector<gdl::Span> silent_rules() const;
  /// Those of them that cannot fire even if fluents never cease and all legal moves are made at once.
  [[nodiscard]] std::vector<gdl::Span> impossible_rules(std::uint64_t budget) const;

  /// The heads of the rules for `terminal` that fire in a state, or of one for each goal of `role`.
  std::vector<gdl::Span> fired_in(std::span<const Term> state, gdl::RelationId keyword, Term role = {});

 private:
  /// A rule as it was written, which its `or`s may have made into several.
  struct Probe {
    enum class Status : std::uint8_t { silent, fired, too_costly };

    gdl::Span head;
    gdl::RelationId relation{};
    gdl::Level level = gdl::Level::constant;
    std::vector<gdl::RuleId> rules;
    Status status = Status::silent;
  };

  static std::shared_ptr<const gdl::Program> with_probes(const gdl::Program& original,
                                                         std::vector<Probe>& probes);
  void load(std::span<const Term> state);
  /// Nothing if it takes too long, or fails.
  std::optional<bool> fires(const Probe& probe);
  void ask(std::vector<Probe*>& waiting);
  [[nodiscard]] bool may_watch(const std::vector<Probe*>& waiting);
  [[nodiscard]] std::vector<gdl::Span> root_causes(absl::FunctionRef<bool(const Probe&)> is_dead) const;

  const Game* game_;
  std::vector<Probe> probes_;
  std::shared_ptr<const gdl::Program> program_;
  reasoner::Evaluator evaluator_;
  std::uint64_t budget_;
  std::vector<Probe*> waiting_for_state_;
  std::vector<Probe*> waiting_for_moves_;
  State loaded_;
  bool has_skipped_ = false;
};

}  // namespace ruletick::games::checking
