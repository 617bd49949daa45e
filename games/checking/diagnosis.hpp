#pragma once

#include "games/checking/rule_probes.hpp"
#include "games/checking/symptoms.hpp"

namespace ruletick::games::checking {

/// Puts what play has shown into words: at the rules concerned, and with the moves that lead there.
class Diagnosis {
 public:
  Diagnosis(const gdl::lint::Draft& draft, const Watch& watch, Walker& walker, RuleProbes& probes)
      : game_(&walker.game()), draft_(&draft), watch_(&watch), walker_(&walker), probes_(&probes) {}

  gdl::Diagnostic explain(const Symptom& symptom, const Moves& moves);
  /// Plays the moves, and leaves the walker after them.
  gdl::Note route(const Moves& moves);
  /// The heads of the rules for a keyword, without those that name another role.
  [[nodiscard]] std::vector<gdl::Span> heads_of(gdl::RelationId keyword,
                                                std::optional<RoleId> role = {}) const;
  /// The first of those, or else any of the keyword's.
  [[nodiscard]] gdl::Span place_for(gdl::RelationId keyword, std::optional<RoleId> role = {}) const;

 private:
  gdl::Diagnostic explain_stuck_role(RoleId role, const Moves& moves);
  gdl::Diagnostic explain_goals(RoleId role, const Moves& moves);
  gdl::Diagnostic explain_endless_play(const Symptom& symptom, const Moves& moves);
  [[nodiscard]] gdl::Diagnostic explain_counter(Term last) const;
  [[nodiscard]] gdl::Note state_note() const;
  void add_lost_fluents(gdl::Diagnostic& error, const std::vector<gdl::RelationId>& askers,
                        const Moves& moves);
  [[nodiscard]] std::string name_of(RoleId role) const { return game_->terms().text(game_->roles[role]); }

  const Game* game_;
  const gdl::lint::Draft* draft_;
  const Watch* watch_;
  Walker* walker_;
  RuleProbes* probes_;
};

}  // namespace ruletick::games::checking
