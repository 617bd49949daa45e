ruletick_layer(reasoner
  agents/agent_rules.cpp
  agents/agent_specialiser.cpp
  agents/cell_list.cpp
  agents/distance_bounds.cpp
  agents/herd.cpp
  agents/pass.cpp
  batch/batch_machine.cpp
  batch/bit_rows.cpp
  batch/expander.cpp
  batch/move_counts.cpp
  batch/move_sweep.cpp
  batch/packing.cpp
  circuit/arithmetic.cpp
  circuit/choice.cpp
  circuit/circuit.cpp
  circuit/exclusion.cpp
  circuit/factoring.cpp
  circuit/mapping.cpp
  circuit/network.cpp
  circuit/prover.cpp
  circuit/resubstitution.cpp
  compiled/batch.cpp
  compiled/compiled_machine.cpp
  compiled/game_circuit.cpp
  compiled/game_networks.cpp
  compiled/move_choice.cpp
  compiled/move_logic.cpp
  compiled/move_rows.cpp
  compiled/mutex_guesses.cpp
  compiled/mutex_proofs.cpp
  compiled/partial_machine.cpp
  compiled/phase_draft.cpp
  compiled/playout_kernels.cpp
  compiled/playout_plan.cpp
  compiled/playouts.cpp
  compiled/stale_endings.cpp
  compiled/timeline.cpp
  game.cpp
  grid/bitmap.cpp
  grid/dense_sheet.cpp
  grid/halo.cpp
  grid/painter.cpp
  grid/sparse_sheet.cpp
  grid/stencil.cpp
  grid/stencil_specialiser.cpp
  grid/strip.cpp
  grid/tiling.cpp
  ground/atom_builder.cpp
  ground/decomposition.cpp
  ground/grounder.cpp
  ground/instances.cpp
  ground/reachability.cpp
  ground/rigid_fluents.cpp
  interpreter/evaluator.cpp
  interpreter/interpreter.cpp
  interpreter/join.cpp
  interpreter/join_builder.cpp
  interpreter/planner.cpp
  interpreter/table.cpp
  interpreter/term_sorter.cpp
  kernel/allocation.cpp
  kernel/executor.cpp
  kernel/kernel.cpp
  kernel/lanes.cpp
  kernel/portable.cpp
  kernel/random_lanes.cpp
  kernel/schedule.cpp
  paths.cpp
  samples/sample_kernel.cpp
  samples/sampler.cpp
  simulation/agent_store.cpp
  simulation/census.cpp
  simulation/facts.cpp
  simulation/grid_store.cpp
  simulation/plan.cpp
  simulation/providers.cpp
  simulation/simulation.cpp
  simulation/snapshot.cpp
  specialise/algebra.cpp
  specialise/inputs.cpp
  specialise/numerics.cpp
  specialise/specialiser.cpp
  trace/trace_file.cpp
  trace/trace_header.cpp)
target_link_libraries(ruletick_reasoner
  PUBLIC ruletick::gdl simdjson::simdjson
  PRIVATE absl::cleanup absl::node_hash_map Boost::headers CaDiCaL::cadical hwy::hwy nlohmann_json::nlohmann_json TBB::tbb)
# Highway includes these in themselves, once for each instruction set.
set_source_files_properties(batch/bit_rows.cpp grid/halo.cpp kernel/lanes.cpp kernel/portable.cpp kernel/random_lanes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(RULETICK_X86)
  target_sources(ruletick_reasoner PRIVATE kernel/x86.cpp)
  target_compile_definitions(ruletick_reasoner PRIVATE RULETICK_X86)
  target_include_directories(ruletick_reasoner SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
endif()
