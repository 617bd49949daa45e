#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gdl/ids.hpp"
#include "gdl/source.hpp"
#include "gdl/term.hpp"
#include "gdl/topology.hpp"

namespace ruletick::fuzzy {
struct RuleBase;
}

namespace ruletick::gdl {

enum class RelationId : std::uint32_t {};
enum class FamilyId : std::uint32_t {};

struct Parameter {
  std::string name;
  Term value;
  std::optional<std::pair<double, double>> range;
  std::vector<Term> choices;  ///< Empty if it is not limited to a list.
};

/// A simulation's fluents of one name. `(true (boid ?id ?at))` is read as an atom of a relation of their
/// own, so that a state is rows of unboxed values and no fluent is ever interned.
struct Family {
  enum class Kind : std::uint8_t {
    plain,
    cells,   ///< The first two columns are a point of the grid.
    agents,  ///< The first column tells the rows apart.
  };

  std::string name;
  Kind kind = Kind::plain;
  RelationId init{};
  RelationId now{};
  RelationId next{};
  Span span;  ///< Where it is first named.
};

/// What a file that uses the extensions says besides its rules.
struct Declarations {
  bool is_simulation = false;  ///< It has no roles.
  std::vector<Parameter> parameters;
  std::optional<GridAxes> grid;
  std::vector<Axis> space;
  std::filesystem::path pattern;  ///< To start from, unless the user gives another. May be empty.
  std::optional<double> ticks_per_second;
  IdVector<FamilyId, Family> families;               ///< First those that `grid` lists, in its order.
  std::optional<RelationId> cell;                    ///< The grid's points.
  std::optional<RelationId> chance;                  ///< One number, which the seed and the tick decide.
  std::shared_ptr<const fuzzy::RuleBase> rule_base;  ///< If it says `(use fuzzy)`.

  /// Of the grid; unbounded if there is none.
  [[nodiscard]] GridAxes axes() const { return grid.value_or(GridAxes{}); }
  [[nodiscard]] bool has_finite_grid() const { return axes()[0].is_finite() && axes()[1].is_finite(); }
};

/// What a user may change without editing the file.
struct Settings {
  std::vector<std::pair<std::string, std::string>> parameters;  ///< Names, and values as text.
  std::optional<GridAxes> grid;
  std::optional<std::size_t> resolution;  ///< Sample fuzzy sets at so many points, instead of being exact.

  friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace ruletick::gdl
