#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ruletick::gdl {

/// `first` depends on `second`.
using Edge = std::pair<std::uint32_t, std::uint32_t>;

/// Numbers the strongly connected components of a graph so that a vertex depends on none with a higher
/// number, and returns each vertex's number.
std::vector<std::uint32_t> strong_components(std::size_t vertices, const std::vector<Edge>& edges);

/// The positions in `edges` of a shortest path from one vertex to another that it can reach.
std::vector<std::size_t> shortest_path(std::size_t vertices, const std::vector<Edge>& edges,
                                       std::uint32_t from, std::uint32_t to);

/// Whether each vertex can be reached from one of `roots`.
std::vector<bool> reachable(std::size_t vertices, const std::vector<Edge>& edges,
                            const std::vector<std::uint32_t>& roots);

}  // namespace ruletick::gdl
