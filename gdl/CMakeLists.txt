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
  fuzzy/aggregated_set.cpp
  fuzzy/calculus.cpp
  fuzzy/closed_form.cpp
  fuzzy/inverse.cpp
  fuzzy/linear_form.cpp
  fuzzy/number.cpp
  fuzzy/output_sets.cpp
  fuzzy/reader.cpp
  fuzzy/rewriter.cpp
  fuzzy/rule_base.cpp
  fuzzy/shape.cpp
  layout.cpp
  lint/dead_rules.cpp
  lint/domains.cpp
  lint/draft.cpp
  lint/lint.cpp
  lint/names.cpp
  lint/portability.cpp
  lint/spelling.cpp
  lint/top_down.cpp
  lint/variables.cpp
  lint/warnings.cpp
  load.cpp
  observer.cpp
  parser.cpp
  printer.cpp
  program.cpp
  query.cpp
  source.cpp
  stratification.cpp
  term.cpp
  translation.cpp)
target_link_libraries(ruletick_gdl
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::function_ref fmt::fmt
  PRIVATE absl::cleanup absl::inlined_vector absl::strings Boost::headers)

# Kernels round after each operation, and must give the same bits.
target_compile_options(ruletick_gdl PRIVATE -ffp-contract=off)
