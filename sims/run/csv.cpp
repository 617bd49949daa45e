#include "sims/run/csv.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "gdl/diagnostic.hpp"
#include "gdl/parser.hpp"
#include "sims/fuzzy/csv_reader.hpp"

namespace ruletick::sims {
namespace {

/// Lowering renames variables, so the names come from the source.
void name_arguments(const gdl::Atom& atom, bool is_fluent, std::vector<std::string>& names) {
  if (atom.span.source == nullptr) return;
  const gdl::Source text({}, std::string(atom.span.text()));
  gdl::Diagnostics none;
  const std::vector<gdl::Expression> parsed = gdl::parse(text, none);
  if (parsed.size() != 1 || (is_fluent && parsed[0].items.size() != 2)) return;
  const std::vector<gdl::Expression>& items = is_fluent ? parsed[0].items[1].items : parsed[0].items;
  for (std::size_t i = 0; i < names.size() && items.size() == names.size() + 1; ++i) {
    const std::string name(items[i + 1].span.text().substr(1));
    if (names[i].empty() && items[i + 1].is_variable() && name != "tick" &&
        std::ranges::count(names, name) == 0)
      names[i] = name;
  }
}

}  // namespace

CsvTable::CsvTable(const gdl::Program& program, const std::string& name) : program_(&program) {
  std::set<gdl::RelationId> parts_of_fluents;
  for (const gdl::Family& family : program.declarations.families)
    parts_of_fluents.insert({family.init, family.next});
  std::multimap<std::string, gdl::RelationId> known;
  for (const gdl::RelationId id : program.relations.ids()) {
    const gdl::Relation& relation = program.relations[id];
    if (!relation.is_helper && !relation.rules.empty() && !parts_of_fluents.contains(id))
      known.emplace(gdl::lower_case(relation.name), id);
  }
  for (const gdl::Family& family : program.declarations.families) {
    if (!known.contains(gdl::lower_case(family.name)))
      known.emplace(gdl::lower_case(family.name), family.now);
  }
  const std::size_t matches = known.count(gdl::lower_case(name));
  if (matches != 1) {
    throw gdl::InputError(gdl::Diagnostic{
        .place = {.file = program.source().name()},
        .message = matches == 0
                       ? fmt::format("there is no relation or fluent `{}`", name)
                       : fmt::format("`{}` names relations with different numbers of arguments", name),
        .help = fmt::format("the names are: {}", fmt::join(known | std::views::keys, ", "))});
  }
  relation_ = known.find(gdl::lower_case(name))->second;
}

std::string CsvTable::header() const {
  const gdl::Relation& relation = program_->relations[relation_];
  std::vector<std::string> names(relation.dimensions.size());
  for (const gdl::RuleId id : relation.rules) name_arguments(program_->rules[id].head, false, names);
  for (const gdl::Rule& rule : program_->rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.is_positive() && literal.atom.relation == relation_)
        name_arguments(literal.atom, relation.is_given, names);
    }
  }
  std::string text = "tick";
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names.size() == 1) names[i] = relation.name;
    if (names[i].empty()) names[i] = fmt::format("{}_{}", relation.name, i + 1);
    const std::size_t dimension = relation.dimensions[i];
    for (std::size_t k = 0; k < std::max<std::size_t>(dimension, 1); ++k) {
      const std::string component =
          dimension > 3 ? fmt::format("_{}", k + 1) : std::array{"_x", "_y", "_z"}.at(k);
      append_text_cell(names[i] + (dimension == 0 ? "" : component), text.append(","));
    }
  }
  return text + '\n';
}

std::string CsvTable::lines(reasoner::Simulation& simulation) const {
  auto rows = reasoner::Rows::of(simulation.facts(relation_));
  rows.sort();
  std::string text;
  for (std::size_t i = 0; i < rows.size; ++i) {
    text += fmt::format_int(simulation.tick()).c_str();
    for (const gdl::Term term : rows[i]) {
      const std::string value = program_->terms->text(term);
      text += ',';
      if (term.is_number()) text += value;
      if (!term.is_number()) append_text_cell(value, text);
    }
    text += '\n';
  }
  return text;
}

}  // namespace ruletick::sims
