#include "reasoner/simulation/grid_store.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "reasoner/simulation/providers.hpp"

namespace ruletick::reasoner {
namespace {

// A dense sheet is some four times as fast as a sparse one on a full grid, and never sleeps.
constexpr double always_dense_cells = 1 << 22;
constexpr double least_dense_share = 1.0 / 16;
constexpr double most_dense_width = 1 << 18;  // A whole row is one kernel, which has to be compiled.

bool suits_dense_sheet(const gdl::GridAxes& axes, const Snapshot& state) {
  const double cells = axes[0].size * axes[1].size;
  double tiles = 0;
  for (const auto& [layer, bitmap] : state.layers)
    tiles = std::max(tiles, static_cast<double>(bitmap.bytes()) / Bitmap::tile_bytes);
  return axes[0].size <= most_dense_width &&
         (cells <= always_dense_cells || tiles * Bitmap::side * Bitmap::side >= least_dense_share * cells);
}

/// While nothing but the grid changes, ticks are only counted. The sheet then takes many at a time.
class GridStore final : public Store {
 public:
  GridStore(const GridPlan& plan, std::vector<gdl::RelationId> painted, const Snapshot& state,
            gdl::Program& program, const Executor& executor)
      : plan_(&plan),
        program_(&program),
        axes_(program.declarations.axes()),
        sheet_((plan.is_dense ? make_dense_sheet : make_sparse_sheet)(plan.stencil, axes_, executor)),
        flag_painter_(plan.stencil, plan.stencil.flags, program, executor),
        computed_(plan.stencil, plan.stencil.computed, program, executor),
        painted_(std::move(painted)),
        painted_cells_(painted_.size()) {
    for (const Layer& layer : plan.stencil.layers)
      planes_.emplace(layer, static_cast<PlaneId>(planes_.size()));
    for (const auto& [layer, cells] : state.layers) {
      if (planes_.contains(layer)) sheet_->load(planes_[layer], cells);
    }
  }

  [[nodiscard]] std::map<FamilyId, Columns> families() const override {
    std::map<FamilyId, Columns> result;
    for (const FamilyId family : plan_->families) result[family] = {.key = 2, .counted = 2};
    return result;
  }

  void find(FamilyId family, std::span<const Term> key, Table& facts) override {
    catch_up();
    const std::optional<Cell> cell = key.empty() ? std::nullopt : point_of(key, axes_);
    for (const auto& [layer, plane] : planes_) {
      if (layer.family != family) continue;
      if (key.empty()) add_facts(layer, sheet_->cells(plane), facts);
      if (cell && sheet_->test(plane, *cell)) facts.append(row_of(layer, *cell));
    }
  }

  void count(FamilyId family, Table& facts) override {
    catch_up();
    for (const auto& [layer, plane] : planes_) {
      const std::uint64_t population = layer.family == family ? sheet_->population(plane) : 0;
      std::vector<Term> row = layer.rest;
      row.emplace_back(static_cast<double>(population));
      if (population > 0) facts.append(row);
    }
  }

  void save(Snapshot& snapshot) override {
    catch_up();
    for (const auto& [layer, plane] : planes_) {
      if (Bitmap cells = sheet_->cells(plane); !cells.empty()) snapshot.layers[layer] = std::move(cells);
    }
  }

  bool prepare(Evaluator& evaluator) override {
    for (std::size_t i = 0; i < painted_.size(); ++i) {
      const bool is_known = is_prepared_ && program_->relations[painted_[i]].level == gdl::Level::constant;
      if (!is_known && !repaint(i, evaluator.facts(painted_[i]))) return false;
    }
    if (!computed_.uniforms().refresh(evaluator)) return false;
    if (!is_prepared_ || !flag_painter_.is_constant()) {
      if (!flag_painter_.uniforms().refresh(evaluator)) return false;
      refresh_flags();
    }
    return is_prepared_ = true;
  }

  void commit(const NextRows& interpreted) override {
    ++owed_;
    if (!computed_.is_constant()) catch_up();
    for (const FamilyId family : plan_->families) {
      const Rows& rows = interpreted[family];
      for (std::size_t i = 0; i < rows.size; ++i) {
        catch_up();
        sheet_->assign(planes_.at({family, {rows[i].begin() + 2, rows[i].end()}}),
                       cell_of(rows[i]).value_or(Cell{}), true);
      }
    }
  }

  void catch_up() override {
    if (owed_ > 0) sheet_->advance(std::exchange(owed_, 0), flags_, computed_);
  }

  [[nodiscard]] std::vector<std::string> describe() const override {
    const Stencil& stencil = plan_->stencil;
    std::string text = fmt::format(
        "stencil: {:.1f} operations for 512 cells, {} bit{} a cell, reach {} by {}, {}",
        sheet_->gates_per_cell(), planes_.size(), planes_.size() == 1 ? "" : "s", stencil.reach[0],
        stencil.reach[1], plan_->is_dense ? "on the whole grid" : "on the tiles that change");
    if (!computed_.is_empty()) text += ", with arithmetic for 8 cells at a time";
    return {text};
  }

 private:
  /// Fails for a point beyond a bound that a cell could see, because no plane has room for it.
  bool repaint(std::size_t number, const Table& points) {
    std::vector<Cell> cells;
    for (Row row = 0; row < points.size(); ++row) {
      if (const std::optional<Cell> cell = point_of(points.tuple(row), axes_)) {
        cells.push_back(*cell);
      } else if (const std::optional<Cell> outside = cell_of(points.tuple(row));
                 outside && is_seen(number, *outside)) {
        return false;
      }
    }
    if (cells == painted_cells_[number]) return true;
    catch_up();
    const PlaneId plane = plan_->stencil.plane(Stencil::Source::painted, number);
    for (const Cell cell : painted_cells_[number]) sheet_->assign(plane, cell, false);
    for (const Cell cell : cells) sheet_->assign(plane, cell, true);
    painted_cells_[number] = std::move(cells);
    return true;
  }

  [[nodiscard]] bool is_seen(std::size_t number, Cell outside) const {
    return std::ranges::any_of(plan_->stencil.reads, [&](const auto& entry) {
      const Stencil::Read& read = entry.second;
      const auto sees = [&](std::size_t axis, std::int64_t at) {
        const std::int64_t from =
            axes_.at(axis).kind == gdl::Axis::Kind::bounded ? at - read.offset.at(axis) : at;
        return on_axis(from, axes_.at(axis)) == from;
      };
      return read.source == Stencil::Source::painted && read.number == number && sees(0, outside.x) &&
             sees(1, outside.y);
    });
  }

  void refresh_flags() {
    if (flag_painter_.is_empty()) return;
    Painter::Columns anywhere;
    anywhere.fill({.bit = ~std::uint64_t{0}});
    Memory memory = flag_painter_.make_memory();
    const std::span<const Lanes> flags = flag_painter_.paint(memory, anywhere, {});
    if (std::ranges::equal(flags, flags_)) return;
    catch_up();
    flags_.assign(flags.begin(), flags.end());
  }

  const GridPlan* plan_;
  const gdl::Program* program_;
  gdl::GridAxes axes_;
  std::unique_ptr<Sheet> sheet_;
  Painter flag_painter_;
  Painter computed_;
  std::map<Layer, PlaneId> planes_;
  std::vector<gdl::RelationId> painted_;
  std::vector<std::vector<Cell>> painted_cells_;
  std::vector<Lanes> flags_;
  bool is_prepared_ = false;
  std::uint64_t owed_ = 0;
};

}  // namespace

GridPlan::GridPlan(const gdl::Program& program, Evaluator& evaluator, const Snapshot& state,
                   std::set<Layer> layers) {
  const gdl::Declarations& declared = program.declarations;
  for (const FamilyId family : declared.families.ids()) {
    if (declared.families[family].kind != gdl::Family::Kind::cells || state.rows[family].size != 0) continue;
    families.insert(family);
    if (state.rows[family].arity == 2) layers.insert({.family = family});
  }
  for (const auto& [layer, cells] : state.layers) layers.insert(layer);

  const bool is_finite = declared.has_finite_grid();
  is_dense = is_finite && suits_dense_sheet(declared.axes(), state);
  stencil = make_stencil(program, evaluator, families, layers, is_dense ? 0 : 1);
  const bool reaches_far = std::ranges::max(stencil.reach) > max_sparse_reach;
  if (!is_dense && is_finite && (stencil.fills_empty_space || reaches_far)) {
    is_dense = true;
    stencil = make_stencil(program, evaluator, families, layers, 0);
  }
  if (!is_dense && reaches_far)
    refusal =
        fmt::format("on an unbounded grid a stencil reaches no further than {} cells", max_sparse_reach);
}

std::unique_ptr<Store> make_grid_store(const GridPlan& plan, std::vector<gdl::RelationId> painted,
                                       const Snapshot& state, gdl::Program& program,
                                       const Executor& executor) {
  return std::make_unique<GridStore>(plan, std::move(painted), state, program, executor);
}

}  // namespace ruletick::reasoner
