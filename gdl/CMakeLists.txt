ruletick_layer(gdl
  checks.cpp
  clause.cpp
  components.cpp
  diagnostic.cpp
  disjunctions.cpp
  load.cpp
  parser.cpp
  program.cpp
  source.cpp
  stratification.cpp
  term.cpp)
target_link_libraries(ruletick_gdl
  PUBLIC absl::flat_hash_map absl::flat_hash_set fmt::fmt
  PRIVATE absl::strings Boost::headers)
