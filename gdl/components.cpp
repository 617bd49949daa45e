#include "gdl/components.hpp"

#include <algorithm>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/iterator/counting_iterator.hpp>

namespace ruletick::gdl {
namespace {

/// Each edge carries its position in the caller's list.
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, std::size_t,
                                                 boost::no_property, std::uint32_t>;

Graph make_graph(std::size_t vertices, const std::vector<Edge>& edges) {
  return {boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
          boost::counting_iterator<std::size_t>(0), static_cast<std::uint32_t>(vertices)};
}

template <class T>
auto by_vertex(std::vector<T>& values) {
  return boost::make_iterator_property_map(values.begin(),
                                           boost::typed_identity_property_map<std::uint32_t>());
}

struct SearchTree {
  std::vector<boost::default_color_type> colours;
  std::vector<Graph::edge_descriptor> arrivals;

  SearchTree(const Graph& graph, const std::vector<std::uint32_t>& roots)
      : colours(num_vertices(graph)), arrivals(num_vertices(graph)) {
    boost::queue<std::uint32_t> queue;
    boost::breadth_first_search(
        graph, roots.begin(), roots.end(), queue,
        boost::make_bfs_visitor(boost::record_edge_predecessors(by_vertex(arrivals), boost::on_tree_edge())),
        by_vertex(colours));
  }
};

}  // namespace

std::vector<std::uint32_t> strong_components(std::size_t vertices, const std::vector<Edge>& edges) {
  // Tarjan's algorithm completes a component after all that it can reach, which is the order promised.
  std::vector<std::uint32_t> components(vertices);
  std::vector<boost::default_color_type> colours(vertices);
  boost::strong_components(make_graph(vertices, edges), by_vertex(components),
                           boost::color_map(by_vertex(colours)));
  return components;
}

std::vector<std::size_t> shortest_path(std::size_t vertices, const std::vector<Edge>& edges,
                                       std::uint32_t from, std::uint32_t to) {
  const Graph graph = make_graph(vertices, edges);
  const SearchTree tree(graph, {from});
  std::vector<std::size_t> path;
  for (; to != from; to = edges[path.back()].first) path.push_back(graph[tree.arrivals[to]]);
  std::ranges::reverse(path);
  return path;
}

std::vector<bool> reachable(std::size_t vertices, const std::vector<Edge>& edges,
                            const std::vector<std::uint32_t>& roots) {
  const SearchTree tree(make_graph(vertices, edges), roots);
  std::vector<bool> reached(vertices);
  for (std::size_t i = 0; i < vertices; ++i) reached[i] = tree.colours[i] != boost::white_color;
  return reached;
}

}  // namespace ruletick::gdl
