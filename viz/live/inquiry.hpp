#pragma once

#include <set>

#include "games/match/record.hpp"
#include "reasoner/explain/explainer.hpp"

namespace ruletick::viz {

/// A question about a match, and its explanation as a tree that folds. The question stays while the step or
/// the rules change.
class Inquiry {
 public:
  struct Row {
    enum class Fold : std::uint8_t { none, open, closed };

    reasoner::Reason* reason;
    std::size_t depth;
    Fold fold;
  };

  /// A fact in KIF. It is answered by the next `answer_at`.
  void ask(std::string question);
  /// Does nothing if the answer is about that situation already. The moves are those that were made from it.
  void answer_at(const games::Game& game, const games::Record& record, std::size_t step);
  void toggle(std::size_t row);

  [[nodiscard]] const std::string& question() const { return question_; }
  [[nodiscard]] bool is_answered() const { return is_answered_; }
  [[nodiscard]] std::size_t step() const { return step_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  /// Rendered diagnostics, if the question has no answer.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void list(reasoner::Reason& reason, std::size_t depth);

  std::string question_;
  bool is_answered_ = false;
  std::shared_ptr<const gdl::Program> program_;
  std::size_t step_ = 0;
  reasoner::Situation now_;
  std::optional<reasoner::Situation> before_;

  std::unique_ptr<reasoner::Explainer> explainer_;
  reasoner::Reason answer_;
  std::set<const reasoner::Reason*> closed_;  ///< By the user, although their reasons are known.
  std::vector<Row> rows_;
  std::string problem_;
};

}  // namespace ruletick::viz
