#include "reasoner/simulation/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gdl/stratification.hpp"
#include "reasoner/simulation/agent_store.hpp"
#include "reasoner/simulation/census.hpp"
#include "reasoner/simulation/facts.hpp"

namespace ruletick::reasoner {

Plan::Plan(const gdl::Program& program, const Snapshot& state, std::uint64_t seed,
           const std::optional<Executor>& executor, const std::set<Layer>& layers)
    : program_(&program),
      residual_(program),
      seed_(seed),
      tick_(state.tick),
      may_compile_(executor.has_value()),
      is_stored_(state.rows.size()),
      next_(state.rows.size()) {
  specialise(state, layers);
  Providers providers;
  if (program.declarations.grid) add_grid(state, executor, providers);
  if (executor && agents_ && !agents_->coverage.taken.empty())
    add_store(make_agent_store(*agents_, state, residual_, *executor), Path::agents, agents_->coverage,
              providers);
  remove_compiled_rules();
  for (const auto& store : stores_) {
    for (const auto& [family, columns] : store->families()) {
      providers[add_census(residual_, program.declarations.families[family].now, columns.counted)] = {
          0, [&counter = *store, id = family](std::span<const Term>, Table& facts) {
            counter.count(id, facts);
          }};
    }
  }
  gdl::stratify(residual_);
  evaluator_ = std::make_unique<Evaluator>(residual_, Demand::where_it_pays, std::move(providers));

  for (const FamilyId family : is_stored_.ids()) {
    if (!is_stored_[family]) next_[family] = state.rows[family];
  }
  for (const auto& [layer, cells] : state.layers) {
    if (is_stored_[layer.family]) continue;
    if (cells.population() > max_facts) throw GridTooLarge();
    cells.for_each([&, &of = layer](Cell cell) { next_[of.family].add(row_of(of, cell)); });
  }
  publish(next_);
}

/// The interpreter needs the stencil too, where it has to know how far the points of `cell` go.
void Plan::specialise(const Snapshot& state, const std::set<Layer>& layers) {
  const gdl::Declarations& declared = program_->declarations;
  Evaluator evaluator(*program_, Demand::where_it_pays, snapshot_providers(*program_, state));
  for (const FamilyId family : declared.families.ids()) {
    if (declared.families[family].kind == gdl::Family::Kind::plain)
      give(evaluator, declared.families[family].now, state.rows[family]);
  }
  give_chance(*program_, evaluator, seed_, tick_);
  if (declared.grid && (may_compile_ || (declared.cell && !declared.has_finite_grid())))
    grid_.emplace(*program_, evaluator, state, layers);
  if (may_compile_) agents_ = make_agent_rules(*program_, evaluator);
}

void Plan::add_grid(const Snapshot& state, const std::optional<Executor>& executor, Providers& providers) {
  const gdl::Declarations& declared = program_->declarations;
  const bool is_unbounded = declared.cell && !declared.has_finite_grid();
  if (declared.cell && !is_unbounded) providers[*declared.cell] = all_points(declared.axes());
  if (!grid_) return;
  const Stencil& stencil = grid_->stencil;
  std::vector<gdl::RelationId> painted;
  painted.reserve(stencil.painted.size());
  for (const Query& query : stencil.painted) painted.push_back(query.add_to(residual_));
  if (is_unbounded)
    providers[*declared.cell] =
        surroundings({stencil.reach[0] + stencil.cell_reach, stencil.reach[1] + stencil.cell_reach}, painted);

  if (executor && grid_->refusal.empty() && !stencil.coverage.taken.empty() && !stencil.layers.empty()) {
    add_store(make_grid_store(*grid_, painted, state, residual_, *executor), Path::stencil, stencil.coverage,
              providers);
  } else if (is_unbounded) {
    // The edge of `cell` is no edge of the grid, so no rule may make a cell of being near it.
    const gdl::RelationId near = residual_.relations.add({.name = "cell", .arity = 2, .is_given = true});
    providers[near] = surroundings(stencil.reach, painted);
    for (const gdl::RuleId id : stencil.coverage.taken) {
      const gdl::Atom& head = residual_.rules[id].head;
      residual_.rules[id].body.push_back({.atom = {near, {head.arguments[0], head.arguments[1]}, head.span}});
    }
  }
}

Provider Plan::surroundings(std::array<std::int64_t, 2> reach, const std::vector<gdl::RelationId>& painted) {
  std::vector<gdl::RelationId> sources = painted;
  for (const gdl::Family& family : program_->declarations.families) {
    if (family.kind == gdl::Family::Kind::cells) sources.push_back(family.now);
  }
  Surroundings& points = surroundings_.emplace_back(program_->declarations.axes(), reach, std::move(sources));
  return {2,
          [this, &points](std::span<const Term> key, Table& facts) { points.find(*evaluator_, key, facts); }};
}

void Plan::add_store(std::unique_ptr<Store> store, Path path, const Coverage& coverage,
                     Providers& providers) {
  for (const auto& [family, columns] : store->families()) {
    is_stored_[family] = true;
    providers[program_->declarations.families[family].now] = {
        columns.key, std::bind_front(&Store::find, store.get(), family)};
  }
  taken_.insert(coverage.taken.begin(), coverage.taken.end());
  for (const gdl::RuleId id : coverage.inlined) compiled_[id] = path;
  stores_.push_back(std::move(store));
}

void Plan::remove_compiled_rules() {
  IdVector<gdl::RuleId, gdl::Rule> rest;
  for (const gdl::RuleId id : residual_.rules.ids()) {
    if (!taken_.contains(id)) rest.add(std::move(residual_.rules[id]));
  }
  residual_.rules = std::move(rest);
}

void Plan::publish(const NextRows& rows) {
  for (const FamilyId family : rows.ids())
    give(*evaluator_, program_->declarations.families[family].now,
         is_stored_[family] ? Rows() : rows[family]);
  give_chance(*program_, *evaluator_, seed_, tick_);
  for (Surroundings& points : surroundings_) points.forget();
}

bool Plan::has_new_layers(std::set<Layer>& layers) const {
  if (!grid_) return false;
  bool found = false;
  for (const FamilyId family : grid_->families) {
    Layer layer{.family = family};
    std::size_t added = 0;
    for (std::size_t i = 0; i < next_[family].size && added <= max_layers; ++i) {
      layer.rest.assign(next_[family][i].begin() + 2, next_[family][i].end());
      if (std::ranges::binary_search(grid_->stencil.layers, layer)) continue;
      added += layers.insert(layer).second ? 1 : 0;
      found = true;
    }
  }
  if (found) layers.insert(grid_->stencil.layers.begin(), grid_->stencil.layers.end());
  return found;
}

bool Plan::try_tick(std::set<Layer>& layers) {
  const auto& families = program_->declarations.families;
  for (const FamilyId family : families.ids())
    next_[family] = derive(residual_, *evaluator_, family, families[family].next);
  if (has_new_layers(layers) ||
      !std::ranges::all_of(stores_, [&](const auto& store) { return store->prepare(*evaluator_); }))
    return false;
  // A compiled rule is blamed by deriving the row again from the whole program.
  const auto reject = [this](FamilyId family) -> Reject {
    return [this, family](std::span<const Term> row, const std::string& reason) {
      Plan whole(*program_, snapshot(), seed_, std::nullopt, {});
      blaming(whole.residual_, *whole.evaluator_, program_->declarations.families[family].next)(row, reason);
    };
  };
  for (const auto& store : stores_) store->compute(next_, reject);
  for (const auto& store : stores_) store->commit(next_);
  ++tick_;
  publish(next_);
  return true;
}

void Plan::catch_up() {
  for (const auto& store : stores_) store->catch_up();
}

Snapshot Plan::snapshot() {
  Snapshot state(*program_);
  state.tick = tick_;
  for (const auto& store : stores_) store->save(state);
  for (const FamilyId family : is_stored_.ids()) {
    if (!is_stored_[family])
      state.set(*program_, family, Rows::of(facts(program_->declarations.families[family].now)));
  }
  return state;
}

std::vector<RulePath> Plan::paths() const {
  std::vector<gdl::RelationId> starts;
  std::vector<gdl::RelationId> bulk;
  std::vector<gdl::RelationId> roots{gdl::keyword::terminal};
  for (const gdl::Family& family : program_->declarations.families) {
    starts.push_back(family.init);
    roots.push_back(family.next);
    if (family.kind != gdl::Family::Kind::plain) bulk.push_back(family.now);
  }
  const std::vector<bool> reads_store = gdl::users_of(*program_, bulk);
  std::vector<gdl::RelationId> queries;
  for (const gdl::RelationId id : residual_.relations.ids() | std::views::drop(program_->relations.size()))
    queries.push_back(id);
  const std::vector<bool> starts_run = gdl::suppliers_of(*program_, starts);
  const std::vector<bool> is_interpreted = gdl::suppliers_of(residual_, roots);
  const std::vector<bool> feeds_kernel = gdl::suppliers_of(residual_, queries);
  const std::vector<bool> is_used = gdl::suppliers_of(*program_, roots);
  return rule_paths(*program_, [&](gdl::RuleId id) -> RulePath {
    const gdl::RelationId head = program_->rules[id].head.relation;
    if (taken_.contains(id)) return how_compiled(id, reads_store);
    if (!is_used[index(head)]) return {.path = starts_run[index(head)] ? Path::start : Path::on_request};
    if (program_->relations[head].level == gdl::Level::constant) return {.path = Path::constant};
    if (is_interpreted[index(head)] || feeds_kernel[index(head)])
      return why_interpreted(id, !is_interpreted[index(head)]);
    return compiled_.contains(id) ? how_compiled(id, reads_store) : RulePath{.path = Path::on_request};
  });
}

/// A query may cost more than the kernel that reads it, unless it is about neither cells nor agents.
RulePath Plan::how_compiled(gdl::RuleId id, const std::vector<bool>& reads_store) const {
  for (const gdl::Literal& literal : program_->rules[id].body) {
    const auto asks_it = [&](const gdl::Rule& query) {
      return index(query.head.relation) >= program_->relations.size() &&
             query.head.span.source == literal.atom.span.source &&
             query.head.span.begin == literal.atom.span.begin;
    };
    if (literal.has_relation() && reads_store[index(literal.atom.relation)] &&
        std::ranges::any_of(residual_.rules, asks_it))
      return {.path = compiled_.at(id),
              .reason = "the interpreter answers this for the kernel, once a tick",
              .cause = literal.atom.span};
  }
  return {.path = compiled_.at(id)};
}

RulePath Plan::why_interpreted(gdl::RuleId id, bool feeds_kernel) const {
  const auto because = [](std::string reason, gdl::Span cause = {}) {
    return RulePath{.path = Path::interpreter, .reason = std::move(reason), .cause = cause};
  };
  if (!may_compile_) return because("nothing is compiled");
  for (const Coverage* coverage :
       {grid_ ? &grid_->stencil.coverage : nullptr, agents_ ? &agents_->coverage : nullptr}) {
    if (coverage != nullptr && coverage->refused.contains(id))
      return because(coverage->refused.at(id).what(), coverage->refused.at(id).span);
  }
  const gdl::RelationId head = program_->rules[id].head.relation;
  const auto family = std::ranges::find(program_->declarations.families, head, &gdl::Family::next);
  if (family != program_->declarations.families.end()) {
    if (family->kind == gdl::Family::Kind::cells && grid_)
      return because(grid_->refusal.empty() ? "it never holds" : grid_->refusal);
    return because(fmt::format("`{}` is a fluent of neither the grid nor the space", family->name));
  }
  if (feeds_kernel) return because("a kernel reads its facts, which are derived once a tick");
  if (head == gdl::keyword::terminal) return because("it is one question a tick");
  return because(compiled_.contains(id) ? "it is compiled too, but an interpreted rule needs it"
                                        : "an interpreted rule needs it");
}

std::vector<std::string> Plan::kernels() const {
  std::vector<std::string> lines;
  for (const auto& store : stores_) std::ranges::move(store->describe(), std::back_inserter(lines));
  return lines;
}

}  // namespace ruletick::reasoner
