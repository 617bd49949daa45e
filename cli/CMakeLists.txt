ruletick_layer(cli
  check.cpp
  cli.cpp
  compare.cpp
  controller_options.cpp
  controller_report.cpp
  convert.cpp
  describe.cpp
  eval.cpp
  fmt.cpp
  game_options.cpp
  inspect.cpp
  output.cpp
  perft.cpp
  play.cpp
  progress_bar.cpp
  query.cpp
  query_output.cpp
  recorders.cpp
  replay.cpp
  run.cpp
  simulation_options.cpp
  situation_options.cpp
  solve.cpp
  summary_table.cpp
  view.cpp
  view_controller.cpp
  view_options.cpp
  why.cpp)
target_compile_definitions(ruletick_cli PRIVATE RULETICK_VERSION="${PROJECT_VERSION}")
target_link_libraries(ruletick_cli PRIVATE ruletick::games ruletick::sims ruletick::viz absl::strings CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

add_executable(ruletick main.cpp)
target_link_libraries(ruletick PRIVATE ruletick::cli)
ruletick_strict(ruletick)
set_target_properties(ruletick PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program finds the bundled files beside itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ruletick)
foreach(folder games sims)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/ruletick/${folder} SYMBOLIC)
endforeach()
