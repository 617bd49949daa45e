ruletick_layer(gdl
  checks.cpp
  clause.cpp
  clause_reader.cpp
  components.cpp
  diagnostic.cpp
  disjunctions.cpp
  extensions/builtins.cpp
  extensions/declaration_reader.cpp
  extensions/emitter.cpp
  extensions/extended_reader.cpp
  extensions/families.cpp
  extensions/types.cpp
  extensions/vector_arithmetic.cpp
  extensions/vectors.cpp
  function.cpp
  load.cpp
  observer.cpp
  parser.cpp
  printer.cpp
  program.cpp
  source.cpp
  stratification.cpp
  term.cpp
  translation.cpp)
target_link_libraries(ruletick_gdl
  PUBLIC absl::flat_hash_map absl::flat_hash_set fmt::fmt
  PRIVATE absl::cleanup absl::strings Boost::headers)

# Kernels round after each operation, and must give the same bits.
set_source_files_properties(function.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
