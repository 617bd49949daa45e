#include "games/checking/imitation.hpp"

#include <algorithm>
#include <map>

namespace ruletick::games::checking {

Imitator::Result Imitator::imitate(const Moves& moves, std::uint64_t work) {
  constexpr std::size_t longest = 1000;  // The search recurses.
  const Moves start(moves.begin(), moves.begin() + std::min<std::ptrdiff_t>(std::ssize(moves), longest));
  moves_ = &start;
  limit_ = model_->spent() + follower_->spent() + work;
  steps_.clear();
  attempt_.clear();
  furthest_.reset();
  tried_.clear();
  model_->restart();
  for (std::size_t i = 0; i <= start.size(); ++i) {
    Step& step = steps_.emplace_back(Step{model_->state(), model_->appearance().hash()});
    for (const RoleId role : model_->appearance().choices.ids())
      step.legal.add({model_->legal(role).begin(), model_->legal(role).end()});
    if (i < start.size()) model_->make(start[i]);
  }
  const bool is_imitated = search(follower_->game().start);
  if (is_imitated) learn();
  moves_ = nullptr;
  return {is_imitated, is_imitated || is_spent() ? std::nullopt : furthest_};
}

std::optional<JointMove> Imitator::translate(const JointMove& moves) const {
  JointMove theirs(moves.size());
  for (const RoleId role : moves.ids()) {
    const std::optional<Term> word = words_[role].translate(moves[role]);
    if (!word) return std::nullopt;
    theirs[role] = *word;
  }
  return theirs;
}

/// The state already looks like the model's at this step.
bool Imitator::search(const State& state) {
  const std::size_t step = attempt_.size();
  if (step == moves_->size()) return true;
  if (is_spent() || !tried_.emplace(step, fingerprint(state)).second) return false;
  const Step& wanted = steps_[step + 1];

  follower_->enter(state);
  if (const std::optional<JointMove> usual = translate((*moves_)[step]); usual && follower_->allows(*usual)) {
    if (follower_->make(*usual).hash() == wanted.look && try_branch(*usual, State(follower_->state())))
      return true;
  }
  std::vector<Branch>& theirs = steps_[step].branches;
  if (theirs.empty()) theirs = branches_of(*model_, steps_[step].state, nullptr);
  std::vector<Branch> mine = branches_of(*follower_, state, &wanted);
  if (is_spent() || !have_same_looks(theirs, mine)) return false;
  // Among equals, the move in the same place of the list comes first.
  std::ranges::rotate(
      mine, mine.begin() + (std::ranges::find(theirs, (*moves_)[step], &Branch::moves) - theirs.begin()));
  std::erase_if(mine, [&](const Branch& branch) { return branch.look != wanted.look; });
  std::ranges::stable_sort(mine, std::greater(), &Branch::merit);
  return std::ranges::any_of(mine,
                             [&](const Branch& branch) { return try_branch(branch.moves, branch.state); });
}

bool Imitator::try_branch(const JointMove& moves, const State& state) {
  attempt_.push_back(moves);
  if (search(state)) return true;
  attempt_.pop_back();
  return false;
}

/// A branch's merit is how many of the `wanted` step's legal moves it is known to have. That keeps all
/// matches to one of a board's symmetries.
std::vector<Imitator::Branch> Imitator::branches_of(Walker& walker, const State& state, const Step* wanted) {
  std::vector<Branch> branches;
  walker.enter(state);
  for (std::size_t number = 0; number < walker.joint_move_count() && !is_spent(); ++number) {
    const JointMove moves = walker.joint_move(number);
    branches.push_back({moves, walker.next(moves)});
  }
  for (Branch& branch : branches) {
    if (is_spent()) break;
    branch.look = walker.enter(branch.state).hash();
    if (wanted == nullptr || branch.look != wanted->look) continue;
    for (const RoleId role : wanted->legal.ids()) {
      branch.merit += std::ranges::count_if(wanted->legal[role], [&](Term move) {
        const std::optional<Term> word = words_[role].translate(move);
        return word && std::ranges::binary_search(walker.legal(role), *word);
      });
    }
  }
  return branches;
}

bool Imitator::have_same_looks(const std::vector<Branch>& theirs, const std::vector<Branch>& mine) {
  std::map<std::uint64_t, int> surplus;
  for (const Branch& branch : theirs) ++surplus[branch.look];
  for (const Branch& branch : mine) --surplus[branch.look];
  const auto first =
      std::ranges::find_if(theirs, [&](const Branch& branch) { return surplus[branch.look] > 0; });
  if (first == theirs.end()) return true;
  if (!furthest_ || attempt_.size() >= furthest_->front().size()) {
    Parting& parting =
        furthest_.emplace(Parting{Moves(moves_->begin(), moves_->begin() + std::ssize(attempt_)), attempt_});
    const auto stands_out = [&](const Branch& branch) { return surplus[branch.look] < 0; };
    const Branch& opposite = mine[first - theirs.begin()];
    parting[0].push_back(first->moves);
    parting[1].push_back((stands_out(opposite) ? opposite : *std::ranges::find_if(mine, stands_out)).moves);
  }
  return false;
}

void Imitator::learn() {
  follower_->restart();
  for (std::size_t step = 0; step < attempt_.size(); follower_->make(attempt_[step++])) {
    for (const RoleId role : words_.ids())
      words_[role].learn(steps_[step].legal[role], (*moves_)[step][role], follower_->legal(role),
                         attempt_[step][role]);
  }
  for (Dictionary& words : words_) words.settle();
}

}  // namespace ruletick::games::checking
