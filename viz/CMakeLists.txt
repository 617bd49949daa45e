set(window_sources window/no_windows.cpp)
if(RULETICK_WINDOW)
  set(window_sources
    window/controller_screen.cpp
    window/grid_tools.cpp
    window/match_screen.cpp
    window/run_panels.cpp
    window/run_screen.cpp
    window/stage.cpp
    window/theme.cpp
    window/transport.cpp
    window/why_pane.cpp
    window/widgets.cpp
    window/window.cpp)
endif()

ruletick_layer(viz
  charts/axes.cpp
  charts/controller_look.cpp
  charts/rules_chart.cpp
  charts/sets_chart.cpp
  charts/slice_charts.cpp
  charts/surface_chart.cpp
  live/editing.cpp
  live/file_watch.cpp
  live/history.cpp
  live/inquiry.cpp
  live/live_run.cpp
  live/match_player.cpp
  live/move_picker.cpp
  live/plot.cpp
  looks/board_look.cpp
  looks/fact_list.cpp
  looks/game_look.cpp
  looks/marks.cpp
  looks/view_forms.cpp
  looks/view_rules.cpp
  looks/world_look.cpp
  paint/image.cpp
  paint/outlines.cpp
  paint/painter.cpp
  pictures/chart_pictures.cpp
  pictures/gif.cpp
  pictures/match_pictures.cpp
  pictures/picture.cpp
  pictures/run_pictures.cpp
  scene/colour.cpp
  scene/fonts.cpp
  scene/scene.cpp
  scene/tween.cpp
  ${window_sources})
target_link_libraries(ruletick_viz
  PUBLIC ruletick::games ruletick::sims PkgConfig::cairo
  PRIVATE absl::strings GIF::GIF)
if(RULETICK_WINDOW)
  target_link_libraries(ruletick_viz PRIVATE Fontconfig::Fontconfig PkgConfig::imgui SDL2::SDL2)
endif()
