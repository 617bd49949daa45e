#include "reasoner/simulation/providers.hpp"

#include <algorithm>

namespace ruletick::reasoner {
namespace {

/// The key is a point, or empty for all.
void find_in(const Layer& layer, const Bitmap& cells, std::span<const Term> key, Table& facts) {
  if (key.empty()) {
    add_facts(layer, cells, facts);
  } else if (const std::optional<Cell> cell = cell_of(key); cell && cells.test(*cell)) {
    facts.append(row_of(layer, *cell));
  }
}

}  // namespace

std::optional<Cell> point_of(std::span<const Term> row, const gdl::GridAxes& axes) {
  const std::optional<Cell> cell = cell_of(row);
  return cell && on_axis(cell->x, axes[0]) == cell->x && on_axis(cell->y, axes[1]) == cell->y ? cell
                                                                                              : std::nullopt;
}

void add_facts(const Layer& layer, const Bitmap& cells, Table& facts) {
  if (facts.size() + cells.population() > max_facts) throw Exhausted();
  std::vector<Term> row = row_of(layer, {});
  cells.for_each([&](Cell cell) {
    row[0] = Term(static_cast<double>(cell.x));
    row[1] = Term(static_cast<double>(cell.y));
    facts.append(row);
  });
}

Provider all_points(const gdl::GridAxes& axes) {
  return {2, [axes](std::span<const Term> key, Table& facts) {
            if (!key.empty()) {
              if (point_of(key, axes)) facts.append(key);
              return;
            }
            if (axes[0].size * axes[1].size > max_facts) throw Exhausted();
            for (std::int64_t y = 0; y < axes[1].cells(); ++y) {
              for (std::int64_t x = 0; x < axes[0].cells(); ++x)
                facts.append(std::array{Term(static_cast<double>(x)), Term(static_cast<double>(y))});
            }
          }};
}

Providers snapshot_providers(const gdl::Program& program, const Snapshot& snapshot) {
  const gdl::Declarations& declared = program.declarations;
  Providers providers;
  if (declared.cell && declared.has_finite_grid()) providers[*declared.cell] = all_points(declared.axes());
  for (const FamilyId family : declared.families.ids()) {
    const Rows& rows = snapshot.rows[family];
    if (declared.families[family].kind == gdl::Family::Kind::plain) continue;
    const bool is_layered = declared.families[family].kind == gdl::Family::Kind::cells && rows.size == 0;
    providers[declared.families[family].now] = {
        is_layered ? 2U : 0U, [&snapshot, &rows, family](std::span<const Term> key, Table& facts) {
          for (std::size_t i = 0; i < rows.size; ++i) facts.append(rows[i]);
          for (const auto& [layer, cells] : snapshot.layers) {
            if (layer.family == family) find_in(layer, cells, key, facts);
          }
        }};
  }
  return providers;
}

void Surroundings::find(Evaluator& evaluator, std::span<const Term> key, Table& facts) {
  if (!cells_) {
    Bitmap occupied;
    for (const gdl::RelationId source : sources_) {
      const Table& points = evaluator.facts(source);
      for (Row row = 0; row < points.size(); ++row) {
        if (const std::optional<Cell> cell = cell_of(points.tuple(row))) occupied.set(*cell);
      }
    }
    cells_ = widened(widened(occupied, 0), 1);
  }
  find_in({}, *cells_, key, facts);
}

Bitmap Surroundings::widened(const Bitmap& cells, std::size_t axis) const {
  Bitmap result;
  cells.for_each([&](Cell cell) {
    for (std::int64_t step = -reach_.at(axis); step <= reach_.at(axis); ++step) {
      if (const std::optional<std::int64_t> at =
              on_axis((axis == 0 ? cell.x : cell.y) + step, axes_.at(axis)))
        result.set(axis == 0 ? Cell{*at, cell.y} : Cell{cell.x, *at});
    }
  });
  return result;
}

}  // namespace ruletick::reasoner
