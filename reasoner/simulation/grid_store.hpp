#pragma once

#include <memory>

#include "reasoner/grid/sheet.hpp"
#include "reasoner/simulation/store.hpp"

namespace ruletick::reasoner {

/// A stencil, and the kind of sheet that it is made for.
struct GridPlan {
  /// `layers` may have some that the state lacks.
  GridPlan(const gdl::Program& program, Evaluator& evaluator, const Snapshot& state, std::set<Layer> layers);

  std::set<FamilyId> families;  ///< Those in layers.
  Stencil stencil;
  bool is_dense = false;
  std::string refusal;  ///< Why no sheet can run it, if so.
};

/// `painted` are the relations of the stencil's queries. Adds more queries to the program.
std::unique_ptr<Store> make_grid_store(const GridPlan& plan, std::vector<gdl::RelationId> painted,
                                       const Snapshot& state, gdl::Program& program,
                                       const Executor& executor);

}  // namespace ruletick::reasoner
