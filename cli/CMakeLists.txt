ruletick_layer(cli
  check.cpp
  cli.cpp
  game_options.cpp
  output.cpp
  perft.cpp
  play.cpp
  progress_bar.cpp
  replay.cpp
  summary_table.cpp)
target_compile_definitions(ruletick_cli PRIVATE RULETICK_VERSION="${PROJECT_VERSION}")
target_link_libraries(ruletick_cli PRIVATE ruletick::games CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

add_executable(ruletick main.cpp)
target_link_libraries(ruletick PRIVATE ruletick::cli)
ruletick_strict(ruletick)
set_target_properties(ruletick PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
