add_executable(ruletick_bench main.cpp peer.cpp simulations.cpp)
target_compile_definitions(ruletick_bench
  PRIVATE RULETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RULETICK_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(ruletick_bench PRIVATE ruletick::sims absl::strings CLI11::CLI11 TBB::tbb)
ruletick_strict(ruletick_bench)
set_target_properties(ruletick_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
