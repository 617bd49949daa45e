#include "viz/live/plot.hpp"

#include <absl/strings/str_split.h>

#include "gdl/stratification.hpp"
#include "sims/run/csv.hpp"

namespace ruletick::viz {
namespace {

constexpr std::size_t most_samples = 900;
constexpr std::size_t most_curves = 6;

}  // namespace

std::vector<std::string> Plot::choices(const gdl::Program& program) {
  std::vector<gdl::RelationId> bulk;
  std::multiset<std::string> names;
  IdVector<gdl::RelationId, bool> is_used(program.relations.size());
  IdVector<gdl::RelationId, bool> is_offered;
  for (const gdl::Relation& relation : program.relations)
    is_offered.push_back(!relation.is_helper && !relation.rules.empty() &&
                         relation.level != gdl::Level::constant);
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.has_relation()) is_used[literal.atom.relation] = true;
    }
  }
  for (const gdl::Family& family : program.declarations.families) {
    if (family.kind != gdl::Family::Kind::plain) bulk.push_back(family.now);
    is_offered[family.init] = is_offered[family.next] = false;
  }
  for (const gdl::RelationId id : is_offered.ids()) {
    if (is_offered[id]) names.insert(gdl::lower_case(program.relations[id].name));
  }
  const std::vector<bool> reads_bulk = gdl::users_of(program, bulk);
  std::vector<std::string> result;
  const auto offer = [&](const auto& is_wanted) {
    for (const gdl::RelationId id : is_offered.ids()) {
      const std::string& name = program.relations[id].name;
      if (is_offered[id] && index(id) >= gdl::keyword::count && names.count(gdl::lower_case(name)) == 1 &&
          is_wanted(id))
        result.push_back(name);
    }
  };
  offer([&](gdl::RelationId id) { return !is_used[id]; });
  for (const gdl::Family& family : program.declarations.families) {
    if (!names.contains(gdl::lower_case(family.name))) result.push_back(family.name);
  }
  offer([&](gdl::RelationId id) { return is_used[id] && !reads_bulk[index(id)]; });
  return result;
}

Plot::Plot(const gdl::Program& program, std::string name)
    : name_(std::move(name)),
      columns_(absl::StrSplit(sims::CsvTable(program, name_).header(), absl::ByAnyChar(",\n"),
                              absl::SkipEmpty())) {
  columns_.erase(columns_.begin());
}

void Plot::sample(reasoner::Simulation& simulation, const reasoner::Snapshot* grid) {
  const gdl::Program& program = simulation.program();
  const gdl::RelationId relation = sims::CsvTable(program, name_).relation();
  const auto& families = program.declarations.families;
  const auto family = std::ranges::find(families, relation, &gdl::Family::now);
  const bool is_bulk = family != families.end() && family->kind != gdl::Family::Kind::plain;
  Sample now{.tick = simulation.tick()};
  std::vector<std::string> labels{"facts"};
  if (is_bulk) {
    now.values = {static_cast<double>(
        count_of(simulation, grid, static_cast<gdl::FamilyId>(family - families.begin())))};
  } else if (const reasoner::Table& facts = simulation.facts(relation);
             facts.size() == 1 && facts.arity() > 0 && facts.arity() <= most_curves &&
             std::ranges::all_of(facts.cells(), &gdl::Term::is_number)) {
    std::ranges::transform(facts.cells(), std::back_inserter(now.values), &gdl::Term::number);
    labels = columns_;
  } else if (facts.size() == 0 && labels_ == columns_) {
    return;  // A mean of nothing leaves a gap.
  } else {
    now.values = {static_cast<double>(facts.size())};
  }
  labels.resize(now.values.size());
  if (std::exchange(labels_, labels) != labels) samples_.clear();
  while (!samples_.empty() && samples_.back().tick >= now.tick) samples_.pop_back();
  samples_.push_back(std::move(now));
  if (samples_.size() > most_samples) samples_.pop_front();
}

std::uint64_t count_of(reasoner::Simulation& simulation, const reasoner::Snapshot* grid,
                       gdl::FamilyId family) {
  if (grid == nullptr) return simulation.facts(simulation.program().declarations.families[family].now).size();
  std::uint64_t count = grid->rows[family].size;
  for (const auto& [layer, cells] : grid->layers) count += layer.family == family ? cells.population() : 0;
  return count;
}

}  // namespace ruletick::viz
