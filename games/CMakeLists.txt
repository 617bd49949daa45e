ruletick_layer(games
  board/board_text.cpp
  board/coordinates.cpp
  board/layout.cpp
  board/reading.cpp
  match/engine.cpp
  match/live_match.cpp
  match/loading.cpp
  match/match.cpp
  match/narrator.cpp
  match/perft.cpp
  match/random_play.cpp
  match/record.cpp
  match/summary.cpp
  trace/rehearsal.cpp
  trace/replay.cpp
  trace/trace_browser.cpp
  trace/trace_reader.cpp
  trace/trace_writer.cpp)
target_link_libraries(ruletick_games
  PUBLIC ruletick::reasoner
  PRIVATE absl::strings Boost::headers TBB::tbb)
