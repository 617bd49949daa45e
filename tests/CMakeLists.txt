find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_executable(ruletick_tests
  batch_test.cpp
  bitmap_test.cpp
  boids_test.cpp
  bundled_games_test.cpp
  bundled_sims_test.cpp
  checking_test.cpp
  choice_test.cpp
  command_line_test.cpp
  extensions_test.cpp
  fmt_test.cpp
  fuzzy_csv_test.cpp
  fuzzy_examples_test.cpp
  fuzzy_formats_test.cpp
  fuzzy_inference_test.cpp
  fuzzy_random_test.cpp
  game_compiler_test.cpp
  kernel_test.cpp
  numerics_test.cpp
  pattern_test.cpp
  pattern_writers_test.cpp
  query_test.cpp
  random_games_test.cpp
  random_lanes_test.cpp
  random_sims_test.cpp
  rule_string_test.cpp
  rules_test.cpp
  solve_test.cpp
  support/agreement.cpp
  support/executors.cpp
  support/random_game.cpp
  support/simulations.cpp
  table_test.cpp
  trace_test.cpp
  tiger_dogs_test.cpp
  why_test.cpp)
target_compile_definitions(ruletick_tests PRIVATE RULETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(ruletick_tests
  PRIVATE ruletick::cli ruletick::games ruletick::sims absl::strings GTest::gmock GTest::gtest_main hwy::hwy TBB::tbb)
ruletick_strict(ruletick_tests)
gtest_discover_tests(ruletick_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

add_subdirectory(viz)
