#include "reasoner/compiled/phase_draft.hpp"

#include <algorithm>
#include <bit>

namespace ruletick::reasoner {
namespace {

// Bundling is tried on so many moves or more, and must leave no more than this share of options.
constexpr std::size_t least_bundled_moves = 12;
constexpr double worthwhile_bundles = 0.85;

}  // namespace

PhaseDraft::PhaseDraft(const PlayoutPlan& plan, std::size_t phase, const std::vector<bool>& stale_endings,
                       std::optional<Bundling> bundling)
    : plan_(&plan),
      ground_(&plan.game->ground),
      phase_(phase),
      bundling_(bundling),
      age_(read_age()),
      fluents_(read_fluents()),
      logic_(*ground_, plan.game->order, circuit, fluents_, stale_endings) {
  ports.reserved_slots = plan.slots;
  ports.stages.resize(PlayoutKernels::advance + 1);
  ports.stages[PlayoutKernels::score].optional = ports.stages[PlayoutKernels::record].optional = true;
  Signals& have_moves = ports.stages[PlayoutKernels::observe].early;
  for (const RoleId role : ground_->goals.ids()) {
    choices_.emplace_back(
        *ground_, logic_, role, circuit, bundling ? bundling->kinship : MoveChoice::Kinship::any,
        std::bind_front(&PhaseDraft::bundle, this), std::bind_front(&PhaseDraft::rank_below, this));
    have_moves.push_back(choices_.back().any());
  }

  goals_ = read_ending();
  const Signal terminal = goals_.back();
  goals_.pop_back();
  const Signal live = read(plan.layout.live);
  const Signal going_on = circuit.both(live, ~terminal);
  const Signal playing = circuit.both(going_on, circuit.all_of(have_moves));
  finished_ = circuit.both(live, terminal);
  write(PlayoutKernels::observe, playing, plan.layout.playing);
  const Signal stuck = circuit.both(going_on, ~playing);
  write(PlayoutKernels::score, circuit.either(read(plan.layout.stuck), stuck), plan.layout.stuck);
  add_advance();
}

Number PhaseDraft::read_age() {
  Number age{.most = plan_->oldest};
  for (const Slot slot : plan_->age) age.bits.push_back(read(slot));
  return age;
}

IdVector<FluentId, Signal> PhaseDraft::read_fluents() {
  const Timeline& timeline = plan_->timeline;
  IdVector<FluentId, Signal> signals;
  for (const FluentId fluent : ground_->fluents.ids()) {
    const Known value = timeline.phases[phase_][fluent];
    if (value != Known::either) {
      signals.push_back(Signal::constant(value == Known::yes));
    } else if (const auto& clocked = timeline.clocked[fluent]) {
      Signal exception = never;
      for (const std::size_t step : clocked->exceptions)
        exception = circuit.either(exception, equals(circuit, age_, step));
      signals.push_back(exception.negated_if(clocked->usual));
    } else {
      signals.push_back(read(plan_->slot_of(fluent)));
    }
  }
  return signals;
}

/// Proofs take time, so they are made only if the guesses promise something.
MoveChoice::Bundles PhaseDraft::bundle(const std::vector<Cube>& legal, const std::vector<std::size_t>& kin) {
  if (!bundling_ || legal.size() < least_bundled_moves || legal.size() > most_compared_cubes) return {};
  LazyMutexes& source = *bundling_->mutexes;
  const auto with = [&](const std::vector<Mutex>& mutexes) {
    std::vector<Signals> signals;
    for (const Mutex& mutex : mutexes) {
      Signals& members = signals.emplace_back();
      for (const FluentId fluent : mutex) {
        if (plan_->is_stored(fluent, phase_)) members.push_back(fluents_[fluent]);
      }
    }
    MoveChoice::Bundles bundles = bundle_exclusive(circuit, legal, kin, signals);
    if (static_cast<double>(bundles.size()) > worthwhile_bundles * static_cast<double>(legal.size()))
      bundles.clear();
    return bundles;
  };
  if (!source.has_proved() && with(source.guessed()).empty()) return {};
  MoveChoice::Bundles bundles = with(source.proved());
  has_bundles_ |= !bundles.empty();
  return bundles;
}

Number PhaseDraft::rank_below(const Number& total) {
  Number rank{.most = total.most - 1};
  if (rank.most == 0) return rank;
  PlayoutKernels::Draw& draw = draws_.emplace_back();
  const bool is_power = std::has_single_bit(total.most) && total.bits == Number::of(total.most).bits;
  if (!is_power && total.most > 2) {
    draw.total = {static_cast<Slot>(ports.reserved_slots), total.bits.size()};
    for (const Signal bit : total.bits) write(PlayoutKernels::observe, bit, ports.add_slot());
  }
  draw.rank = {static_cast<Slot>(ports.reserved_slots), static_cast<std::size_t>(std::bit_width(rank.most))};
  while (rank.bits.size() < draw.rank.count) rank.bits.push_back(read(ports.add_slot()));
  return total.most == 2 ? only_if(circuit, total.bit(1), rank) : rank;
}

/// Each role's goals, then `terminal`. Rules often ask whether a role has a move, which counting has told.
Signals PhaseDraft::read_ending() {
  Signals ending;
  for (const GroundGame::Goal& goal : ground_->goals | std::views::join)
    ending.push_back(logic_.signal(goal.atom));
  ending.push_back(logic_.signal(ground_->terminal));
  absl::flat_hash_map<NodeId, Signal> counted;
  for (const RoleId role : choices_.ids()) {
    Signals legal;
    for (const MoveId move : logic_.moves().possible()[role])
      legal.push_back(logic_.signal(ground_->moves[move].legal));
    if (const std::optional<Signal> any = find_disjunction(circuit, ending.back(), legal))
      counted[any->node()] = choices_[role].any().negated_if(any->is_negated());
  }
  return counted.empty() ? ending : circuit.substitute(ending, counted);
}

void PhaseDraft::add_advance() {
  Signals next;
  std::vector<Slot> slots;
  for (const FluentId fluent : ground_->fluents.ids()) {
    if (!plan_->is_stored(fluent, phase_ + 1)) continue;
    next.push_back(logic_.signal(ground_->fluents[fluent].next));
    slots.push_back(plan_->slot_of(fluent));
  }
  next = logic_.moves().realise(next, [&](const MoveSet& set, std::span<const MoveId> moves) {
    return choices_[set.role].cover(set, moves);
  });
  for (std::size_t i = 0; i < next.size(); ++i) write(PlayoutKernels::advance, next[i], slots[i]);
  const Signal ages = plan_->timeline.horizon == age_.most ? always : ~equals(circuit, age_, age_.most);
  const Number older = add(circuit, age_, {.bits = {ages}, .most = 1});
  for (std::size_t i = 0; i < age_.bits.size(); ++i)
    write(PlayoutKernels::advance, older.bit(i), plan_->age[i]);
}

std::size_t PhaseDraft::goal_gates() const {
  Signals roots = ports.roots();
  roots.insert(roots.end(), goals_.begin(), goals_.end());
  return std::ranges::count(circuit.cone(roots), true) - gates(true);
}

void PhaseDraft::add_scoring() {
  if (!plan_->defers_scoring) {
    write_goals(PlayoutKernels::score, *plan_, finished_, goals_);
    return;
  }
  for (const auto& [fluent, slot] : plan_->final_fluents)
    write_where(PlayoutKernels::score, finished_, fluents_[fluent], slot);
}

PlayoutKernels::Phase PhaseDraft::compile() {
  PerRole<PlayoutKernels::MoveCode> codes(choices_.size());
  for (const RoleId role : choices_.ids()) {
    for (const Signal bit : choices_[role].encode(codes[role].moves))
      write(PlayoutKernels::record, bit, codes[role].bits.emplace_back(ports.add_slot()));
  }
  return {.kernel = Kernel(circuit, ports, plan_->game->executor),
          .draws = std::move(draws_),
          .codes = std::move(codes)};
}

}  // namespace ruletick::reasoner
