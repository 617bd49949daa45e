add_executable(ruletick_viz_tests
  charts_test.cpp
  document_test.cpp
  layout_test.cpp
  live_match_test.cpp
  live_run_test.cpp
  paint_test.cpp
  pictures_test.cpp
  view_rules_test.cpp)
target_include_directories(ruletick_viz_tests PRIVATE ..)
target_compile_definitions(ruletick_viz_tests
  PRIVATE RULETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RULETICK_PROGRAM="$<TARGET_FILE:ruletick>")
target_link_libraries(ruletick_viz_tests PRIVATE ruletick::viz absl::strings GIF::GIF GTest::gmock GTest::gtest_main)
add_dependencies(ruletick_viz_tests ruletick)
ruletick_strict(ruletick_viz_tests)

# These drive the real window, on an X server of their own.
if(RULETICK_WINDOW)
  find_package(X11 REQUIRED)
  target_sources(ruletick_viz_tests PRIVATE window_test.cpp desktop.cpp)
  # Xlib's macros have everyday names, so a unity build joins these files after the others.
  set_source_files_properties(window_test.cpp desktop.cpp PROPERTIES UNITY_GROUP ruletick_viz_tests_)
  target_link_libraries(ruletick_viz_tests PRIVATE X11::X11)
endif()
gtest_discover_tests(ruletick_viz_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
