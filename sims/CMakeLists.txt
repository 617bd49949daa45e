ruletick_layer(sims
  patterns/canvas.cpp
  patterns/classroom.cpp
  patterns/lines.cpp
  patterns/macrocell.cpp
  patterns/pattern.cpp
  patterns/pictures.cpp
  patterns/rle.cpp
  patterns/rule_string.cpp
  patterns/runs.cpp
  patterns/writers.cpp)
target_link_libraries(ruletick_sims PUBLIC ruletick::reasoner PRIVATE absl::strings)
