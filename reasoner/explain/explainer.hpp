#pragma once

#include <deque>
#include <memory>

#include "reasoner/explain/proofs.hpp"
#include "reasoner/explain/reason.hpp"
#include "reasoner/explain/wording.hpp"

namespace ruletick::reasoner {

/// The question depends on moves, and none are made.
struct NeedsMoves : gdl::InputError {
  using InputError::InputError;
};

/// Says why facts hold in a situation, and why others do not, in the words of the rule file.
class Explainer {
 public:
  /// `before` is the situation that led to this one, which explains its fluents.
  Explainer(const Game& game, const Situation& now, const std::optional<Situation>& before = {});

  /// The question is a fact or a pattern in KIF; `name` stands for it in messages. The answer is not opened
  /// yet. Throws InputError.
  Reason explain(const std::string& name, const std::string& question);

 private:
  /// What is vital below a node.
  struct Focus {
    std::size_t misses = 1;  ///< The nearest so many.
    bool constants = true;   ///< Why a constant fact fails. Under a negation, that is seldom the point.
  };

  /// The node of a literal that has a relation.
  Reason about(const gdl::Literal& literal, const Instance& instance, Truth truth, std::string text,
               Focus focus);
  /// The node of a question.
  Reason answer(const Instance& instance, Truth truth, std::string text);
  void add_proof(Reason& reason, const Goal& fact, Focus focus);
  void add_misses(Reason& reason, const Goal& goal, Focus focus);
  Reason about_rule(const Instance& instance, std::span<const Truth> truths, Focus focus);
  Reason about_phrase(const Phrase& phrase, const Instance& instance, std::span<const std::size_t> literals,
                      std::span<const Truth> truths, Focus focus);
  std::string instead_of(const Goal& goal);

  Oracle oracle_;
  Proofs proofs_{oracle_};
  MissFinder misses_{oracle_};
  Wording wording_{oracle_.program()};
  bool has_moves_;
  bool is_initial_;
  std::unique_ptr<Explainer> before_;
  std::deque<gdl::Source> sources_;
  std::deque<gdl::Rule> questions_;
};

}  // namespace ruletick::reasoner
