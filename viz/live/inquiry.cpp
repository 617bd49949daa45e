#include "viz/live/inquiry.hpp"

namespace ruletick::viz {
namespace {

reasoner::Situation situation_at(const games::Record& record, std::size_t step) {
  return {record.steps[step].state,
          step < record.last() ? record.steps[step + 1].arrival : games::JointMove()};
}

}  // namespace

void Inquiry::ask(std::string question) {
  question_ = std::move(question);
  is_answered_ = false;
}

void Inquiry::answer_at(const games::Game& game, const games::Record& record, std::size_t step) {
  const reasoner::Situation now = situation_at(record, step);
  const auto before = step == 0 ? std::nullopt : std::optional(situation_at(record, step - 1));
  if (is_answered_ && program_ == game.program && step_ == step && now_ == now && before_ == before) return;
  is_answered_ = true;
  std::tie(program_, step_, now_, before_) = std::tie(game.program, step, now, before);
  rows_.clear();
  closed_.clear();
  problem_.clear();
  if (question_.empty()) return;
  try {
    explainer_ = std::make_unique<reasoner::Explainer>(game, now, before);
    answer_ = explainer_->explain("question", question_);
    open_up(answer_);
    list(answer_, 0);
  } catch (const gdl::InputError& error) {
    problem_ = error.what();
  }
}

void Inquiry::toggle(std::size_t row) {
  reasoner::Reason& reason = *rows_.at(row).reason;
  try {
    if (reason.find_reasons) {
      reason.is_vital = true;
      open_up(reason);
    } else if (closed_.erase(&reason) == 0) {
      closed_.insert(&reason);
    }
  } catch (const gdl::InputError& error) {
    reason.remark = error.diagnostics().front().message;
  }
  rows_.clear();
  list(answer_, 0);
}

void Inquiry::list(reasoner::Reason& reason, std::size_t depth) {
  Row::Fold fold = reason.reasons.empty() ? Row::Fold::none : Row::Fold::open;
  if (reason.find_reasons || (fold == Row::Fold::open && closed_.contains(&reason))) fold = Row::Fold::closed;
  rows_.push_back({&reason, depth, fold});
  if (fold != Row::Fold::open) return;
  for (reasoner::Reason& below : reason.reasons) list(below, depth + 1);
}

}  // namespace ruletick::viz
