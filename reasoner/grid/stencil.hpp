#pragma once

#include <compare>
#include <map>
#include <vector>

#include "reasoner/grid/layer.hpp"
#include "reasoner/specialise/specialiser.hpp"

namespace ruletick::reasoner {

/// A bit for each cell. The layers come first, then the painted planes, the computed ones, and `inside`.
enum class PlaneId : std::uint32_t {};

/// The next state of one cell, as a circuit over the bits at fixed offsets from it.
struct Stencil {
  enum class Source : std::uint8_t {
    layer,
    painted,   ///< The interpreter finds its cells.
    computed,  ///< A test on the cell's coordinates, such as a random draw.
    inside,    ///< Of a grid with a bound.
    flag,      ///< A test that is the same for all cells, and so needs no plane.
  };
  struct Read {
    Source source = Source::layer;
    std::size_t number = 0;
    std::array<std::int64_t, 2> offset{};

    friend auto operator<=>(const Read&, const Read&) = default;
  };

  Numerics circuit;
  std::map<NodeId, Read> reads;  ///< The inputs that `next` depends on.
  Signals next;                  ///< Of each layer.

  std::vector<Layer> layers;
  std::vector<Query> painted;  ///< Their outputs are x and y.
  Signals computed;
  Signals flags;
  std::array<Signal, 2> position;  ///< The inputs of `computed`, besides the uniform ones.
  std::vector<UniformTable> uniforms;

  std::array<std::int64_t, 2> reach{};  ///< The largest offset along each axis.
  std::int64_t cell_reach = 0;          ///< The largest at which `cell` is asked.
  bool fills_empty_space = false;
  Coverage coverage;

  [[nodiscard]] PlaneId plane(Source source, std::size_t number = 0) const {
    const std::array<std::size_t, 4> first{0, layers.size(), layers.size() + painted.size(),
                                           layers.size() + painted.size() + computed.size()};
    return static_cast<PlaneId>(first.at(index(source)) + number);
  }
};

/// Compiles those `next` rules of the `families` that read the grid only at fixed offsets. `layers` are the
/// ones that exist so far. A count adds up the cells of each line across `strip_axis` first, so that the
/// cells of a strip along that axis share those sums.
///
/// A family that turns out to have too many layers is left out. Throws InputError for a rule that cannot run
/// on an unbounded grid.
Stencil make_stencil(const gdl::Program& program, Evaluator& evaluator, std::set<FamilyId>& families,
                     std::set<Layer> layers, std::size_t strip_axis);

}  // namespace ruletick::reasoner
