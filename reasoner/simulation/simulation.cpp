#include "reasoner/simulation/simulation.hpp"

#include <fmt/core.h>

#include "gdl/diagnostic.hpp"
#include "reasoner/simulation/facts.hpp"
#include "reasoner/simulation/plan.hpp"

namespace ruletick::reasoner {
namespace {

constexpr std::uint64_t before_the_first_tick = ~std::uint64_t{0};

[[noreturn]] void refuse_grid(const gdl::Program& program) {
  throw gdl::InputError(gdl::error_at(program.declarations.families.front().span,
                                      fmt::format("the grid is too large: the limit is {} GiB when compiled, "
                                                  "and {} cells of one fluent on the interpreter",
                                                  max_grid_bytes >> 30U, max_facts)));
}

}  // namespace

Snapshot initial_snapshot(const gdl::Program& program, std::uint64_t seed, const std::set<FamilyId>& except) {
  const Snapshot empty(program);
  Evaluator evaluator(program, Demand::where_it_pays, snapshot_providers(program, empty));
  give_chance(program, evaluator, seed, before_the_first_tick);
  Snapshot state(program);
  for (const FamilyId family : state.rows.ids()) {
    if (!except.contains(family))
      state.set(program, family,
                derive(program, evaluator, family, program.declarations.families[family].init));
  }
  return state;
}

Simulation::Simulation(std::shared_ptr<const gdl::Program> program, const Snapshot& start, std::uint64_t seed,
                       const std::optional<Executor>& executor)
    : program_(std::move(program)), seed_(seed), executor_(executor) {
  restore(start);
}

Simulation::~Simulation() = default;

template <class Work>
decltype(auto) Simulation::at_this_tick(const Work& work) {
  try {
    try {
      return work();
    } catch (const GridTooLarge&) {
      refuse_grid(*program_);
    }
  } catch (const gdl::InputError& error) {
    gdl::Diagnostics diagnostics = error.diagnostics();
    diagnostics.front().message.insert(0, fmt::format("at tick {}: ", tick()));
    throw gdl::InputError(std::move(diagnostics));
  }
}

void Simulation::restore(const Snapshot& state) {
  try {
    plan_ = std::make_unique<Plan>(*program_, state, seed_, executor_, layers_);
  } catch (const GridTooLarge&) {
    refuse_grid(*program_);
  }
}

void Simulation::advance(std::uint64_t ticks) {
  at_this_tick([&] {
    for (; ticks > 0 && (!can_end() || plan_->facts(gdl::keyword::terminal).size() == 0); --ticks) {
      // A plan for this very state fails only where the kernels cannot hold some fact at all.
      for (int attempt = 0; !plan_->try_tick(layers_); ++attempt) {
        if (attempt > 0) executor_.reset();
        restore(plan_->snapshot());
      }
    }
    plan_->catch_up();
  });
}

const Table& Simulation::facts(gdl::RelationId relation) {
  return at_this_tick([&]() -> const Table& { return plan_->facts(relation); });
}

std::uint64_t Simulation::tick() const { return plan_->tick(); }
bool Simulation::is_terminal() { return facts(gdl::keyword::terminal).size() > 0; }
Snapshot Simulation::snapshot() { return plan_->snapshot(); }
bool Simulation::is_compiled() const { return plan_->is_compiled(); }
std::vector<RulePath> Simulation::paths() const { return plan_->paths(); }
std::vector<std::string> Simulation::kernels() const { return plan_->kernels(); }

}  // namespace ruletick::reasoner
