#include "reasoner/simulation/agent_store.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "reasoner/agents/cell_list.hpp"

namespace ruletick::reasoner {
namespace {

class AgentStore final : public Store {
 public:
  AgentStore(const AgentRules& rules, const Snapshot& state, gdl::Program& program, const Executor& executor)
      : program_(&program),
        passes_(compile(rules, program, executor)),
        sizes_(sizes_of(rules, state)),
        cell_list_(passes_, sizes_) {
    for (const auto& [family, columns] : rules.columns) {
      Herd& herd = herds_.try_emplace(family, columns.size(), cell_list_.position(family)).first->second;
      herd.add(state.rows[family].size, [&, id = family](std::size_t i, double* row) {
        std::ranges::transform(state.rows[id][i], row, &Term::as_double);
      });
    }
    commit({});
  }

  [[nodiscard]] std::map<FamilyId, Columns> families() const override {
    std::map<FamilyId, Columns> result;
    for (const auto& [family, size] : sizes_) result[family] = {.key = 1, .counted = size.columns};
    return result;
  }

  void find(FamilyId family, std::span<const Term> key, Table& facts) override {
    const Herd& herd = herds_.at(family);
    if (key.empty()) {
      for (std::size_t at = 0; at < herd.size(); ++at) facts.append(terms_of(family, herd.row(at)));
      return;
    }
    absl::flat_hash_map<Term, std::size_t>& places = places_[family];
    for (std::size_t at = places.size(); at < herd.size(); ++at)
      places.emplace(Term::from_double(*herd.row(at)), at);
    if (const auto place = places.find(key.front()); place != places.end())
      facts.append(terms_of(family, herd.row(place->second)));
  }

  void count(FamilyId family, Table& facts) override {
    if (const std::size_t size = herds_.at(family).size(); size > 0)
      facts.append(std::array{Term(static_cast<double>(size))});
  }

  void save(Snapshot& snapshot) override {
    for (const auto& [family, herd] : herds_) {
      snapshot.rows[family].cells.reserve(herd.size() * sizes_.at(family).columns);
      for (std::size_t at = 0; at < herd.size(); ++at)
        snapshot.rows[family].add(terms_of(family, herd.row(at)));
      snapshot.rows[family].sort();
    }
  }

  bool prepare(Evaluator& evaluator) override {
    return std::ranges::all_of(passes_,
                               [&](CompiledPass& pass) { return pass.uniforms().refresh(evaluator); });
  }

  void compute(const NextRows& interpreted, const std::function<Reject(FamilyId)>& reject) override {
    for (auto& [family, herd] : herds_) herd.begin_next();
    for (const CompiledPass& pass : passes_) pass.run(herds_);
    for (auto& [family, herd] : herds_) {
      const Rows& rows = interpreted[family];
      herd.add(rows.size,
               [&](std::size_t i, double* row) { std::ranges::transform(rows[i], row, &Term::as_double); });
      if (herd.next_size() > herd.size()) check_newcomers(family, herd, reject(family));
    }
  }

  void commit(const NextRows& /*interpreted*/) override {
    std::size_t most = 0;
    for (const auto& [family, herd] : herds_) most = std::max(most, herd.next_size());
    const std::array<CellAxis, 2> axes = cell_list_.axes(most);
    for (auto& [family, herd] : herds_) herd.finish_next(axes);
    places_.clear();
  }

  [[nodiscard]] std::vector<std::string> describe() const override {
    const auto name = [&](FamilyId family) { return program_->declarations.families[family].name; };
    std::vector<std::string> lines;
    for (const CompiledPass& pass : passes_) {
      std::string& text = lines.emplace_back(
          fmt::format("agents: {} operations for 8 of `{}`", pass.operations(), name(pass.family())));
      for (const auto& [over, accumulators, bounds, radius] : pass.loops()) {
        text += radius[0] || radius[1]
                    ? fmt::format("; a loop over each `{}` within {:g}", name(over),
                                  std::max(radius[0], radius[1]).value_or(0))
                    : fmt::format("; a loop over every `{}`, as no constant bounds the distance", name(over));
      }
    }
    return lines;
  }

 private:
  static std::vector<CompiledPass> compile(const AgentRules& rules, gdl::Program& program,
                                           const Executor& executor) {
    std::vector<CompiledPass> passes;
    passes.reserve(rules.passes.size());
    for (const AgentRules::Pass& pass : rules.passes) passes.emplace_back(rules, pass, program, executor);
    return passes;
  }

  static std::map<FamilyId, CellList::Size> sizes_of(const AgentRules& rules, const Snapshot& state) {
    std::map<FamilyId, CellList::Size> sizes;
    for (const auto& [family, columns] : rules.columns)
      sizes[family] = {state.rows[family].arity, state.rows[family].size};
    return sizes;
  }

  /// Until the next call.
  std::span<const Term> terms_of(FamilyId family, const double* row) {
    terms_.resize(sizes_.at(family).columns);
    std::transform(row, row + terms_.size(), terms_.begin(), Term::from_double);
    return terms_;
  }

  /// Survivors keep their identities, so only a newcomer can repeat one. A state is a set, so a repeat of a
  /// whole row just goes.
  void check_newcomers(FamilyId family, Herd& herd, const Reject& reject) {
    const std::size_t columns = sizes_.at(family).columns;
    absl::flat_hash_map<Term, std::size_t> newcomers;
    std::size_t agents = 0;
    for (std::size_t at = herd.next_size(); at-- > 0;) {
      const double* row = herd.next_row(at);
      if (row == nullptr) continue;
      const Term identity = Term::from_double(*row);
      const auto other =
          at < herd.size() ? newcomers.find(identity) : newcomers.try_emplace(identity, at).first;
      if (other == newcomers.end() || other->second == at) {
        if (++agents > max_facts)
          reject(terms_of(family, row), fmt::format("the limit is {} agents of one kind", max_facts));
      } else if (std::ranges::equal(terms_of(family, row), std::span(herd.next_row(other->second), columns),
                                    {}, {}, Term::from_double)) {
        herd.drop(at);
      } else {
        reject(terms_of(family, herd.next_row(other->second)), "two agents would have the same identity");
      }
    }
  }

  const gdl::Program* program_;
  std::vector<CompiledPass> passes_;
  std::map<FamilyId, CellList::Size> sizes_;
  CellList cell_list_;
  Herds herds_;
  std::map<FamilyId, absl::flat_hash_map<Term, std::size_t>> places_;  ///< Of identities; made on demand.
  std::vector<Term> terms_;
};

}  // namespace

std::unique_ptr<Store> make_agent_store(const AgentRules& rules, const Snapshot& state, gdl::Program& program,
                                        const Executor& executor) {
  return std::make_unique<AgentStore>(rules, state, program, executor);
}

}  // namespace ruletick::reasoner
