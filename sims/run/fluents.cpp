#include "sims/run/fluents.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "gdl/clause_reader.hpp"
#include "gdl/printer.hpp"
#include "reasoner/simulation/providers.hpp"

namespace ruletick::sims {
namespace {

using gdl::Term;

bool is_on_grid(reasoner::Box box, const gdl::GridAxes& axes) {
  const auto fits = [](std::int64_t first, std::int64_t size, const gdl::Axis& axis) {
    return !axis.is_finite() || (first >= 0 && first + size <= axis.cells());
  };
  return fits(box.left, box.width, axes[0]) && fits(box.top, box.height, axes[1]);
}

std::span<const gdl::Expression> components_of(const gdl::Expression& argument, std::size_t dimension) {
  if (dimension == 0) return {&argument, 1};
  if (argument.items.size() != dimension + 1 || gdl::Application(argument).lower_name() != "vec")
    throw gdl::InputError(
        gdl::error_at(argument.span, fmt::format("a `(vec ...)` of {} numbers belongs here", dimension)));
  return std::span(argument.items).subspan(1);
}

std::string row_text(const gdl::Program& program, gdl::FamilyId family, std::span<const Term> row) {
  return gdl::fact_text(program, program.declarations.families[family].now, row);
}

/// The first fluent of a's layers that b lacks.
std::optional<std::string> extra_cell(const gdl::Program& program, const Snapshot& a, const Snapshot& b) {
  std::optional<std::string> found;
  for (const auto& entry : a.layers) {
    const auto other = b.layers.find(entry.first);
    entry.second.for_each([&](reasoner::Cell cell) {
      if (!found && (other == b.layers.end() || !other->second.test(cell)))
        found = row_text(program, entry.first.family, row_of(entry.first, cell));
    });
  }
  return found;
}

}  // namespace

std::pair<gdl::FamilyId, std::vector<Term>> FluentReader::read(const gdl::Expression& fluent,
                                                               bool is_layer) const {
  const gdl::Application application(fluent);
  const std::string name = application.lower_name();
  if ((name == "init" || name == "true") && application.arguments.size() == 1)
    return read(application.arguments[0], is_layer);
  const auto& families = program_->declarations.families;
  const auto family = std::ranges::find_if(
      families, [&](const gdl::Family& each) { return absl::EqualsIgnoreCase(each.name, name); });
  if (family == families.end() ||
      program_->relations[family->now].dimensions.size() != application.arguments.size() ||
      (is_layer && family->kind != gdl::Family::Kind::cells)) {
    throw gdl::InputError(gdl::error_at(
        fluent.span,
        fmt::format("the {} has no fluent `{}` with {} arguments", is_layer ? "grid" : "simulation",
                    application.name.text(), application.arguments.size())));
  }
  const gdl::Relation& relation = program_->relations[family->now];
  std::vector<Term> row;
  const std::size_t first = is_layer ? 2 : 0;
  for (std::size_t i = first; i < application.arguments.size(); ++i) {
    for (const gdl::Expression& part : components_of(application.arguments[i], relation.dimensions[i])) {
      const bool is_numeric = relation.dimensions[i] != 0 || relation.numeric[row.size() + first];
      if (is_numeric && !gdl::read_number(part))
        throw gdl::InputError(gdl::error_at(part.span, "a number belongs here"));
      row.push_back(gdl::read_term(part, *program_->terms));
    }
  }
  return {static_cast<gdl::FamilyId>(family - families.begin()), std::move(row)};
}

void FluentReader::add(const gdl::Expression& fluent) {
  const auto [family, row] = read(fluent, false);
  if (const gdl::Declarations& declared = program_->declarations;
      declared.families[family].kind == gdl::Family::Kind::cells) {
    if (!reasoner::point_of(row, declared.axes()))
      throw gdl::InputError(gdl::error_at(fluent.span, "this is not at a point of the grid"));
  }
  state_.rows[family].add(row);
}

void FluentReader::add(const gdl::Expression& layer, Bitmap&& cells) {
  auto [family, rest] = read(layer, true);
  if (cells.empty()) return;
  if (!is_on_grid(cells.bounds(), program_->declarations.axes()))
    throw gdl::InputError(gdl::error_at(layer.span, "some of these cells are not on the grid"));
  if (!state_.layers.try_emplace({family, std::move(rest)}, std::move(cells)).second ||
      state_.layers.size() > reasoner::max_layers * state_.rows.size())
    throw gdl::InputError(gdl::error_at(layer.span, "this layer is given twice, or is one too many"));
}

Snapshot FluentReader::finish(const std::string& name) && {
  for (const gdl::FamilyId family : state_.rows.ids()) {
    reasoner::Rows rows = std::exchange(state_.rows[family], {.arity = state_.rows[family].arity});
    if (rows.size == 0) continue;
    // A family is either in layers or in rows, so one that came as both is put together first.
    for (auto layer = state_.layers.lower_bound({.family = family});
         layer != state_.layers.end() && layer->first.family == family; layer = state_.layers.erase(layer))
      layer->second.for_each([&](reasoner::Cell cell) { rows.add(row_of(layer->first, cell)); });
    rows.sort();
    reasoner::admit(*program_, family, rows, [&](std::span<const Term> row, const std::string& reason) {
      throw gdl::InputError(name, fmt::format("{}: `{}`", reason, row_text(*program_, family, row)));
    });
    state_.set(*program_, family, std::move(rows));
  }
  return std::move(state_);
}

Snapshot read_state(const gdl::Source& source, const gdl::Program& program) {
  gdl::Diagnostics errors;
  const std::vector<gdl::Expression> fluents = gdl::parse(source, errors);
  if (!errors.empty()) throw gdl::InputError(std::move(errors));
  FluentReader reader(program);
  for (const gdl::Expression& fluent : fluents) reader.add(fluent);
  return std::move(reader).finish(source.name());
}

std::string layer_text(const gdl::Program& program, const Layer& layer) {
  constexpr std::string_view origin = " 0 0";
  std::string text = row_text(program, layer.family, row_of(layer, {}));
  return text.replace(text.find(origin), origin.size(), " ?x ?y");
}

void for_each_fluent(const gdl::Program& program, const Snapshot& state,
                     const std::function<void(const std::string&)>& visit, bool with_layers) {
  for (const gdl::FamilyId family : state.rows.ids()) {
    for (std::size_t i = 0; i < state.rows[family].size; ++i)
      visit(row_text(program, family, state.rows[family][i]));
  }
  if (!with_layers) return;
  for (const auto& entry : state.layers)
    entry.second.for_each([&](reasoner::Cell cell) {
      visit(row_text(program, entry.first.family, row_of(entry.first, cell)));
    });
}

std::optional<std::string> difference(const gdl::Program& program, const Snapshot& recorded,
                                      const Snapshot& truth, double tolerance) {
  if (recorded.layers != truth.layers) {
    if (const auto extra = extra_cell(program, recorded, truth))
      return fmt::format("it has `{}`, which does not hold", *extra);
    return fmt::format("it lacks `{}`", extra_cell(program, truth, recorded).value_or(""));
  }
  const auto is_close = [&](Term a, Term b) {
    return a == b || (a.is_number() && b.is_number() &&
                      std::abs(a.number() - b.number()) <= tolerance * std::max(1.0, std::abs(b.number())));
  };
  for (const gdl::FamilyId family : truth.rows.ids()) {
    const reasoner::Rows& got = recorded.rows[family];
    const reasoner::Rows& wanted = truth.rows[family];
    std::size_t i = 0;
    while (i < std::min(got.size, wanted.size) && std::ranges::equal(got[i], wanted[i], is_close)) ++i;
    if (got.size == wanted.size && i == got.size) continue;
    if (got.size == wanted.size)
      return fmt::format("it has `{}` where the rules give `{}`", row_text(program, family, got[i]),
                         row_text(program, family, wanted[i]));
    return got.size > wanted.size
               ? fmt::format("it has `{}`, which does not hold", row_text(program, family, got[i]))
               : fmt::format("it lacks `{}`", row_text(program, family, wanted[i]));
  }
  return std::nullopt;
}

}  // namespace ruletick::sims
