#include "reasoner/explain/misses.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

// What it takes to mend a failed literal.
constexpr unsigned for_an_obstacle =
    2;  // A negation or a comparison: all is there, and something is in the way.
constexpr unsigned for_a_fluent = 3;
constexpr unsigned for_a_guess = 5;  // A derived literal beyond the lookahead.
constexpr unsigned for_a_move = 12;
constexpr unsigned for_a_constant = 40;
constexpr unsigned for_no_rule = 60;

constexpr std::size_t most_looked_up = 3;  // A constant relation that lacks more values may have very many.
constexpr unsigned most_lookahead = 12;
// A step asks the interpreter about one literal, and takes a few microseconds.
constexpr std::uint64_t work_in_a_step = 100;
constexpr std::uint64_t steps_for_a_rule = 20'000;
constexpr std::uint64_t steps_for_lookahead = 100'000;
constexpr std::uint64_t steps_for_all_lookahead = 2'000'000;

}  // namespace

class MissFinder::Search {
 public:
  Search(MissFinder& finder, const Goal& goal, unsigned lookahead)
      : finder_(&finder), goal_(&goal), lookahead_(lookahead), last_step_(finder.steps_ + steps_for_a_rule) {}

  std::optional<Miss> run(const Instance& instance) && {
    body_ = instance.rule->body;
    truths_.assign(body_.size(), Truth::unknown);
    extend(instance, 0);
    return std::move(best_);
  }

 private:
  /// Each literal either holds, with each of its answers in turn, or is put off as failing. Others may then
  /// give its variables their values, unless it is constant: no values would mend that.
  void extend(const Instance& instance, unsigned least) {
    if (is_hopeless(least)) return;
    const gdl::Literal* literal = next_literal(instance);
    if (literal == nullptr) {
      finish(instance);
      return;
    }
    Truth& truth = truths_[literal - body_.data()];
    const std::vector<Instance> answers = ask(*literal, instance).value_or(std::vector<Instance>());
    if (answers.empty() && finder_->oracle_->is_costly(*literal, instance)) {
      extend(instance, least);  // It waits for more values.
      return;
    }
    truth = Truth::holds;
    for (const Instance& answer : answers) extend(answer, least);
    const bool has_other_values = literal->is_positive() && literal->input_count == 0 &&
                                  !is_constant(*literal) &&
                                  !gdl::all_bound(literal->atom.arguments, instance.bound);
    truth = Truth::fails;
    if (answers.empty() || has_other_values) extend(instance, least + finder_->least_distance(*literal));
    truth = Truth::unknown;
  }

  [[nodiscard]] bool is_constant(const gdl::Literal& literal) const {
    return finder_->least_distance(literal) == for_a_constant;
  }

  [[nodiscard]] bool is_hopeless(unsigned least) const {
    if (best_) return least >= best_->distance || finder_->steps_ > last_step_;
    return finder_->steps_ > last_step_ + (4 * steps_for_a_rule);
  }

  std::optional<std::vector<Instance>> ask(const gdl::Literal& literal, const Instance& instance) {
    const std::uint64_t before = finder_->oracle_->work();
    std::optional<std::vector<Instance>> answers = finder_->oracle_->try_to_solve(literal, instance);
    finder_->steps_ += 1 + ((finder_->oracle_->work() - before) / work_in_a_step);
    if (finder_->steps_ > finder_->step_limit_) throw OutOfSteps();
    return answers;
  }

  /// Tests first, then what narrows the values down most surely.
  [[nodiscard]] const gdl::Literal* next_literal(const Instance& instance) const {
    gdl::VariableSet lost(instance.bound.size());
    for (std::size_t i = 0; i < body_.size(); ++i) {
      if (truths_[i] == Truth::fails && is_constant(body_[i]))
        gdl::add_variables(body_[i].atom.arguments, lost);
    }
    std::vector<const gdl::Literal*> open;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      bool is_open = truths_[i] == Truth::unknown && !finder_->oracle_->is_costly(body_[i], instance);
      gdl::for_each_variable(body_[i].atom.arguments, [&](const gdl::Pattern& use) {
        is_open &= instance.bound[use.variable] || !lost[use.variable];
      });
      if (is_open) open.push_back(&body_[i]);
    }
    const std::vector<const gdl::Literal*> ready = gdl::ready_literals(open, instance.bound);
    if (ready.empty()) return nullptr;
    return std::ranges::min(ready, {}, [&](const gdl::Literal* literal) {
      std::size_t known = 0;
      std::size_t free = 0;
      gdl::for_each_variable(literal->atom.arguments, [&](const gdl::Pattern& use) {
        ++(instance.bound[use.variable] ? known : free);
      });
      const bool is_test =
          free == 0 || !literal->is_positive() || literal->atom.relation == gdl::keyword::does;
      const bool is_lookup = is_constant(*literal) && known > 0 && free <= most_looked_up;
      const bool is_fluent = literal->atom.relation == gdl::keyword::truth;
      return std::tuple(!is_test, !is_lookup, !is_fluent, known == 0, free);
    });
  }

  void finish(const Instance& instance) {
    Miss miss{instance, truths_};
    for (std::size_t i = 0; i < body_.size(); ++i) {
      if (truths_[i] != Truth::fails) continue;
      const std::optional<std::vector<Instance>> answers = ask(body_[i], instance);
      if (answers && !answers->empty()) return;
      if (!answers) miss.literals[i] = Truth::unknown;
    }
    miss.distance = std::ranges::count(miss.literals, Truth::unknown);
    if (std::ranges::count(miss.literals, Truth::fails) == 0) {
      const auto fact = Goal::of(instance.rule->head, instance, finder_->oracle_->terms()).fact();
      if (miss.distance > 0 || !fact || goal_->fits(*fact)) return;
      miss.distance = for_a_constant;
    }
    for (std::size_t i = 0; i < body_.size() && (!best_ || miss.distance < best_->distance); ++i) {
      if (miss.literals[i] != Truth::fails) continue;
      const std::uint64_t before = finder_->steps_;
      miss.distance += finder_->distance(body_[i], instance, lookahead_);
      last_step_ += finder_->steps_ - before;
    }
    if (!best_ || miss.distance < best_->distance) best_ = std::move(miss);
  }

  MissFinder* finder_;
  const Goal* goal_;
  unsigned lookahead_;
  std::uint64_t last_step_;
  std::span<const gdl::Literal> body_;
  std::vector<Truth> truths_;
  std::optional<Miss> best_;
};

unsigned MissFinder::least_distance(const gdl::Literal& literal) const {
  using Kind = gdl::Literal::Kind;
  if (literal.kind == Kind::distinct || literal.kind == Kind::same) return for_a_constant;
  if (literal.kind > Kind::negative) return for_an_obstacle;
  if (oracle_->program().relations[literal.atom.relation].level == gdl::Level::constant)
    return for_a_constant;
  if (literal.atom.relation == gdl::keyword::does) return for_a_move;
  return literal.is_positive() && literal.atom.relation == gdl::keyword::truth ? for_a_fluent
                                                                               : for_an_obstacle;
}

unsigned MissFinder::distance(const gdl::Literal& literal, const Instance& instance, unsigned lookahead) {
  const unsigned least = least_distance(literal);
  if (!literal.is_positive() || least != for_an_obstacle) return least;
  if (lookahead == 0) {
    has_guessed_ = true;
    return for_a_guess;
  }
  const Goal goal = Goal::of(literal.atom, instance, oracle_->terms());
  auto entry = estimates_.find({goal.key(), lookahead});
  if (entry == estimates_.end()) {
    const bool had_guessed = std::exchange(has_guessed_, false);
    const std::vector<Miss> below = misses(goal, lookahead - 1);
    const Estimate estimate{below.empty() ? for_no_rule : below.front().distance, !has_guessed_};
    entry = estimates_.try_emplace({goal.key(), lookahead}, estimate).first;
    has_guessed_ = had_guessed;
  }
  has_guessed_ |= !entry->second.is_exact;
  return std::max(least, entry->second.distance);
}

std::vector<Miss> MissFinder::misses(const Goal& goal, unsigned lookahead) {
  std::vector<Miss> result;
  const std::vector<const gdl::Rule*>& rules = oracle_->rules_of(goal.relation);
  steps_ += rules.size() / 16;
  for (const gdl::Rule* rule : rules) {
    const std::optional<Instance> entered = goal.enter(*rule);
    if (std::optional<Miss> miss = entered ? Search(*this, goal, lookahead).run(*entered) : std::nullopt)
      result.push_back(std::move(*miss));
  }
  std::ranges::stable_sort(result, {}, &Miss::distance);
  return result;
}

std::vector<Miss> MissFinder::misses(const Goal& goal) {
  step_limit_ = ~std::uint64_t{0};
  has_guessed_ = false;
  std::vector<Miss> result = misses(goal, 0);
  step_limit_ = std::min(steps_ + steps_for_lookahead, steps_for_all_lookahead);
  try {
    for (unsigned lookahead = 1; lookahead <= most_lookahead && std::exchange(has_guessed_, false);
         ++lookahead)
      result = misses(goal, lookahead);
  } catch (const OutOfSteps&) {
    return result;
  }
  return result;
}

}  // namespace ruletick::reasoner
