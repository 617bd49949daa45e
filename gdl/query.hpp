#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/stratification.hpp"

namespace ruletick::gdl {

/// The name of a query's relation. No file can spell it.
inline constexpr std::string_view query_relation_name = ";query";

/// A rule file with one more rule, whose body is a pattern and whose head holds the pattern's variables.
struct Query {
  std::shared_ptr<const Source> pattern;
  std::vector<Expression> literals;  ///< Of the pattern.
  std::shared_ptr<const Program> program;
  RelationId relation{};
  /// For each of its arguments. They are the variables that have a value in every answer, in the order
  /// written, but for those that start with `?_`.
  std::vector<std::string> variables;
  bool is_of_game = false;
};

/// Loads any rule file: a game, even an unfinished one, a simulation, or plain Datalog. Throws InputError.
Query load_query(std::shared_ptr<const Source> source, std::shared_ptr<const Source> pattern,
                 const Settings& settings = {});

/// A warning for each of the pattern's constants that the rules never mention.
Diagnostics unknown_symbols(const Query& query);

// The steps of `load_query` that a plain load does not have.

/// Parses the pattern, and returns the rule as a sentence. Throws InputError.
Expression query_sentence(Query& query);
/// Gives that rule its head's arguments, and reports a relation in its body that nothing defines.
void link_query(Query& query, Description& description, bool has_extensions, Diagnostics& diagnostics);
/// For each strong component, whether it is free of GDL's recursion restriction: that is so when a query
/// asks a file without roles, and no rule of the component makes a new term or number.
std::vector<bool> plain_datalog_cycles(const Description& description, const Dependencies& graph);

}  // namespace ruletick::gdl
