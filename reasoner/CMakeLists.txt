ruletick_layer(reasoner
  game.cpp
  interpreter/evaluator.cpp
  interpreter/interpreter.cpp
  interpreter/join.cpp
  interpreter/join_builder.cpp
  interpreter/planner.cpp
  interpreter/table.cpp)
target_link_libraries(ruletick_reasoner PUBLIC ruletick::gdl PRIVATE absl::cleanup)
