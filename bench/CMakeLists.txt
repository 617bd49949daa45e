add_executable(ruletick_bench batch.cpp frames.cpp fuzzy.cpp main.cpp peer.cpp simulations.cpp)
target_compile_definitions(ruletick_bench
  PRIVATE RULETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RULETICK_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(ruletick_bench PRIVATE ruletick::sims ruletick::viz absl::strings CLI11::CLI11 TBB::tbb)
target_sources(ruletick_bench PRIVATE chart.cpp game_jobs.cpp game_report.cpp)

# A peer to time, if it is installed. Nothing else uses it.
find_library(FUZZYLITE_LIBRARY fuzzylite)
find_path(FUZZYLITE_INCLUDE_DIR fl/Headers.h)
if(FUZZYLITE_LIBRARY AND FUZZYLITE_INCLUDE_DIR)
  target_compile_definitions(ruletick_bench PRIVATE RULETICK_FUZZYLITE)
  target_include_directories(ruletick_bench SYSTEM PRIVATE ${FUZZYLITE_INCLUDE_DIR})
  target_link_libraries(ruletick_bench PRIVATE ${FUZZYLITE_LIBRARY})
endif()

ruletick_strict(ruletick_bench)
set_target_properties(ruletick_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
