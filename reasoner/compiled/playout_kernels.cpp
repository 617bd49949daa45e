#include "reasoner/compiled/playout_kernels.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "reasoner/circuit/arithmetic.hpp"
#include "reasoner/circuit/choice.hpp"
#include "reasoner/compiled/move_rows.hpp"
#include "reasoner/compiled/timeline.hpp"

namespace ruletick::reasoner {
namespace {

// In gates: tallying the finished lanes, and resetting one slot.
constexpr std::size_t cost_of_a_tally = 1000;
constexpr std::size_t cost_of_a_reset = 4;

/// What all the kernels agree on.
struct Setting {
  const CompiledGame* game;
  Timeline timeline;
  std::uint32_t step_limit;
  std::size_t oldest;  ///< The greatest age.
  PlayoutKernels::Layout layout{};
  IdVector<FluentId, std::optional<Slot>> fluents;
  std::size_t slots = 0;

  Setting(const CompiledGame& compiled, std::uint32_t limit)
      : game(&compiled),
        timeline(find_timeline(compiled.ground, compiled.order)),
        step_limit(limit),
        oldest(std::min<std::size_t>(limit, timeline.horizon.value_or(limit))) {
    for (Slot* slot : {&layout.live, &layout.playing, &layout.starting, &layout.stuck, &layout.unscored})
      *slot = new_slot();
    layout.age = new_slots(std::bit_width(oldest));
    for (const auto& goals : compiled.ground.goals) {
      layout.goals.push_back(new_slots(std::bit_width(std::max<std::size_t>(goals.size(), 1) - 1)));
    }
    for (const FluentId fluent : compiled.ground.fluents.ids()) {
      const bool kept = std::ranges::any_of(std::views::iota(std::size_t{0}, timeline.phases.size()),
                                            [&](std::size_t phase) { return is_stored(fluent, phase); });
      fluents.push_back(kept ? std::optional(new_slot()) : std::nullopt);
    }
  }

  Slot new_slot() { return static_cast<Slot>(slots++); }
  std::vector<Slot> new_slots(std::size_t count) {
    std::vector<Slot> result(count);
    std::ranges::generate(result, [&] { return new_slot(); });
    return result;
  }
  [[nodiscard]] bool is_stored(FluentId fluent, std::size_t phase) const {
    return !timeline.clocked[fluent] &&
           timeline.phases[phase % timeline.phases.size()][fluent] == Known::either;
  }
  [[nodiscard]] Slot slot_of(FluentId fluent) const { return fluents[fluent].value_or(Slot{}); }
};

/// A circuit with its ports.
struct Draft {
  Circuit circuit;
  KernelPlan plan;

  Signal read(Slot slot) { return plan.read(circuit, slot); }
};

class PhaseBuilder : Draft {
 public:
  PhaseBuilder(const Setting& setting, std::size_t phase)
      : setting_(&setting),
        ground_(&setting.game->ground),
        phase_(phase),
        age_(read_age()),
        logic_(*ground_, setting.game->order, circuit, read_fluents()) {
    plan.reserved_slots = setting.slots;
    plan.stages.resize(PlayoutKernels::advance + 1);
    plan.stages[PlayoutKernels::score].optional = true;
  }

  PlayoutKernels::Phase build() {
    const PlayoutKernels::Layout& layout = setting_->layout;
    const Signal live = read(layout.live);
    const Signal terminal = logic_.signal(ground_->terminal);
    Signals conditions{~equals(circuit, age_, setting_->step_limit)};
    for (const RoleId role : ground_->goals.ids()) conditions.push_back(choose(role));
    plan.stages[PlayoutKernels::observe].early = conditions;

    const Signal going_on = circuit.both(live, ~terminal);
    const Signal playing = circuit.both(going_on, circuit.all_of(conditions));
    write(PlayoutKernels::observe, playing, layout.playing);
    accumulate(PlayoutKernels::observe, circuit.both(going_on, ~playing), layout.stuck);
    score(circuit.both(live, terminal));
    advance(playing);

    PerRole<PlayoutKernels::MoveCode> codes = write_codes();
    return {.kernel = Kernel(circuit, plan, setting_->game->executor),
            .draws = std::move(draws_),
            .codes = std::move(codes)};
  }

  /// The gates before mapping, of the stages that always run or of all.
  [[nodiscard]] std::size_t gates(bool with_score) const {
    KernelPlan counted = plan;
    if (!with_score) counted.stages[PlayoutKernels::score] = {};
    return std::ranges::count(circuit.cone(counted.roots()), true);
  }

 private:
  void write(std::size_t stage, Signal signal, Slot slot) {
    plan.stages[stage].outputs.push_back({signal, slot});
  }
  void accumulate(std::size_t stage, Signal signal, Slot slot) {
    write(stage, circuit.either(read(slot), signal), slot);
  }

  Number read_age() {
    Number age{.most = setting_->oldest};
    for (const Slot slot : setting_->layout.age) age.bits.push_back(read(slot));
    return age;
  }

  IdVector<FluentId, Signal> read_fluents() {
    const Timeline& timeline = setting_->timeline;
    IdVector<FluentId, Signal> signals;
    for (const FluentId fluent : ground_->fluents.ids()) {
      const Known known = timeline.phases[phase_][fluent];
      if (known != Known::either) {
        signals.push_back(Signal::constant(known == Known::yes));
      } else if (const auto& clocked = timeline.clocked[fluent]) {
        Signal exception = never;
        for (const std::size_t step : clocked->exceptions)
          exception = circuit.either(exception, equals(circuit, age_, step));
        signals.push_back(exception.negated_if(clocked->usual));
      } else {
        signals.push_back(read(setting_->slot_of(fluent)));
      }
    }
    return signals;
  }

  /// Returns whether the role has a move.
  Signal choose(RoleId role) {
    const std::vector<MoveId>& moves = logic_.moves().possible()[role];
    std::vector<Cube> cubes;
    std::vector<Term> terms;
    for (const MoveId move : moves) {
      cubes.push_back(logic_.conjuncts(ground_->moves[move].legal));
      terms.push_back(ground_->moves[move].term);
    }
    const Choice& choice =
        choices_.emplace_back(choose_uniformly(circuit, cubes, arrange_in_rows(terms, cubes),
                                               [&](const Number& total) { return rank_below(total); }));
    for (std::size_t i = 0; i < moves.size(); ++i) options_[moves[i]] = choice.options[i];
    return choice.any;
  }

  void score(Signal finished) {
    Signal scored = always;
    for (const RoleId role : ground_->goals.ids()) {
      const std::vector<Slot>& slots = setting_->layout.goals[role];
      Signals position(slots.size(), never);
      Signal some = never;
      Signal wrong = never;
      for (std::size_t i = 0; i < ground_->goals[role].size(); ++i) {
        const GroundGame::Goal& goal = ground_->goals[role][i];
        const Signal holds = logic_.signal(goal.atom);
        wrong = circuit.either(wrong, circuit.both(holds, goal.number ? some : always));
        some = circuit.either(some, holds);
        for (std::size_t bit = 0; bit < slots.size(); ++bit) {
          if (((i >> bit) & 1U) != 0) position[bit] = circuit.either(position[bit], holds);
        }
      }
      scored = circuit.both(scored, circuit.both(some, ~wrong));
      for (std::size_t bit = 0; bit < slots.size(); ++bit) {
        write(PlayoutKernels::score, circuit.select(finished, position[bit], read(slots[bit])), slots[bit]);
      }
    }
    accumulate(PlayoutKernels::score, circuit.both(finished, ~scored), setting_->layout.unscored);
  }

  void advance(Signal playing) {
    Signals next;
    std::vector<Slot> slots;
    for (const FluentId fluent : ground_->fluents.ids()) {
      if (!setting_->is_stored(fluent, phase_ + 1)) continue;
      next.push_back(logic_.signal(ground_->fluents[fluent].next));
      slots.push_back(setting_->slot_of(fluent));
    }
    next = logic_.moves().realise(next, [&](MoveId move) {
      const Choice::Option& option = options_.at(move);
      return logic_.moves().conjoin({option.row, option.column}).value_or(Cube{never});
    });
    for (std::size_t i = 0; i < next.size(); ++i) write(PlayoutKernels::advance, next[i], slots[i]);
    const Number older = add(circuit, age_, {.bits = {playing}, .most = 1});
    for (std::size_t i = 0; i < age_.bits.size(); ++i)
      write(PlayoutKernels::advance, older.bit(i), setting_->layout.age[i]);
    write(PlayoutKernels::advance, playing, setting_->layout.live);
  }

  Number rank_below(const Number& total) {
    Number rank{.most = total.most - 1};
    if (rank.most == 0) return rank;
    PlayoutKernels::Draw& draw = draws_.emplace_back();
    const bool is_power = std::has_single_bit(total.most) && total.bits == Number::of(total.most).bits;
    if (!is_power && total.most > 2) {
      draw.total = {static_cast<Slot>(plan.reserved_slots), total.bits.size()};
      for (const Signal bit : total.bits) write(PlayoutKernels::observe, bit, plan.add_slot());
    }
    draw.rank = {static_cast<Slot>(plan.reserved_slots), static_cast<std::size_t>(std::bit_width(rank.most))};
    while (rank.bits.size() < draw.rank.count) rank.bits.push_back(read(plan.add_slot()));
    return total.most == 2 ? only_if(circuit, total.bit(1), rank) : rank;
  }

  PerRole<PlayoutKernels::MoveCode> write_codes() {
    PerRole<PlayoutKernels::MoveCode> codes(choices_.size());
    for (const RoleId role : choices_.ids()) {
      for (const Signal bit : choices_[role].code) {
        write(PlayoutKernels::advance, bit,
              codes[role].bits.emplace_back(static_cast<Slot>(plan.reserved_slots++)));
      }
      for (const MoveId move : logic_.moves().possible()[role])
        codes[role].moves[options_.at(move).code] = move;
    }
    return codes;
  }

  const Setting* setting_;
  const GroundGame* ground_;
  std::size_t phase_;
  Number age_;
  GameCircuit logic_;
  std::vector<PlayoutKernels::Draw> draws_;
  PerRole<Choice> choices_;
  absl::flat_hash_map<MoveId, Choice::Option> options_;
};

Draft draft_restart(const Setting& setting) {
  Draft draft;
  draft.plan.reserved_slots = setting.slots;
  std::vector<Port>& outputs = draft.plan.stages.emplace_back().outputs;
  const Signal starting = draft.read(setting.layout.starting);
  const auto reset = [&](Slot slot, bool value) {
    const Signal old = draft.read(slot);
    outputs.push_back(
        {value ? draft.circuit.either(old, starting) : draft.circuit.both(old, ~starting), slot});
  };
  reset(setting.layout.live, true);
  for (const Slot slot : {setting.layout.stuck, setting.layout.unscored}) reset(slot, false);
  for (const Slot slot : setting.layout.age) reset(slot, false);
  for (const FluentId fluent : setting.fluents.ids()) {
    if (setting.is_stored(fluent, 0))
      reset(setting.slot_of(fluent), setting.game->ground.fluents[fluent].initial);
  }
  return draft;
}

}  // namespace

PlayoutKernels::PlayoutKernels(const CompiledGame& game, std::uint32_t step_limit) : ground(&game.ground) {
  const Setting setting(game, step_limit);
  layout = setting.layout;
  std::size_t step_gates = 1;
  std::size_t all_gates = 1;
  for (std::size_t phase = 0; phase < setting.timeline.phases.size(); ++phase) {
    PhaseBuilder builder(setting, phase);
    slots = std::max(slots, phases.emplace_back(builder.build()).kernel.size().slots);
    step_gates += builder.gates(false);
    all_gates += builder.gates(true);
  }
  const Draft draft = draft_restart(setting);
  restart = std::make_unique<Kernel>(draft.circuit, draft.plan, game.executor);
  slots = std::max(slots, restart->size().slots);
  const std::size_t gates =
      cost_of_a_tally + (cost_of_a_reset * draft.plan.inputs.size()) + all_gates - step_gates;
  restart_cost = lane_count * phases.size() * gates / step_gates;
}

}  // namespace ruletick::reasoner
