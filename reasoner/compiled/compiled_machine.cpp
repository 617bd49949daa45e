#include "reasoner/compiled/compiled_machine.hpp"

namespace ruletick::reasoner {

CompiledMachine::CompiledMachine(const StepKernels& kernels)
    : kernels_(&kernels), batch_(kernels), legal_(kernels.ground().goals.size()), goals_(legal_.size()) {}

void CompiledMachine::load(std::span<const Term> state) {
  const std::span<Lanes> planes = batch_.state();
  for (const FluentId fluent : loaded_) planes[index(fluent)].words[0] = 0;
  loaded_.clear();
  for (const Term term : state) planes[index(loaded_.emplace_back(kernels_->fluent(term)))].set(0);
  observed_ = scored_ = false;
}

void CompiledMachine::observe() {
  if (std::exchange(observed_, true)) return;
  batch_.observe();
  for (std::vector<Term>& moves : legal_) moves.clear();
  const std::span<const Lanes> legal = batch_.legal();
  const auto& moves = kernels_->ground().moves;
  for (const MoveId move : moves.ids()) {
    if (legal[index(move)].test(0)) legal_[moves[move].role].push_back(moves[move].term);
  }
}

bool CompiledMachine::terminal() {
  observe();
  return batch_.terminal().test(0);
}

std::span<const Term> CompiledMachine::legal(RoleId role) {
  observe();
  return legal_[role];
}

std::span<const Term> CompiledMachine::goals(RoleId role) {
  if (!std::exchange(scored_, true)) {
    batch_.score();
    for (const RoleId each : goals_.ids()) {
      goals_[each].clear();
      const std::vector<GroundGame::Goal>& goals = kernels_->ground().goals[each];
      for (std::size_t i = 0; i < goals.size(); ++i) {
        if (batch_.goals(each)[i].test(0)) goals_[each].push_back(goals[i].value);
      }
    }
  }
  return goals_[role];
}

State CompiledMachine::next(const JointMove& moves) {
  const auto mark = [&](std::uint64_t word) {
    for (const RoleId role : moves.ids())
      batch_.moves()[index(kernels_->move(role, moves[role]))].words[0] = word;
  };
  mark(1);
  batch_.advance();
  mark(0);
  State state;
  state.reserve(loaded_.size() + moves.size());
  const std::span<const Lanes> next = batch_.next();
  const auto& fluents = kernels_->ground().fluents;
  for (const FluentId fluent : fluents.ids()) {
    if (next[index(fluent)].test(0)) state.push_back(fluents[fluent].term);
  }
  return state;
}

}  // namespace ruletick::reasoner
