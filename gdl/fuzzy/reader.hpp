#pragma once

#include <map>
#include <span>

#include "gdl/extensions/extended_reader.hpp"
#include "gdl/fuzzy/rule_base.hpp"

namespace ruletick::fuzzy {

/// Whether the sentence is a variable, a choice of operators or a rule about a variable.
bool is_fuzzy(const gdl::Expression& sentence);

/// A rule base with the expressions in it, which last as long as its sentences do.
struct Draft {
  RuleBase base;
  std::map<std::string, VariableId> variables;                             ///< By name, in lower case.
  std::map<VariableId, const gdl::Expression*> links;                      ///< What each is `from`.
  std::map<std::pair<VariableId, TermId>, const gdl::Expression*> values;  ///< Sugeno terms.
};

/// Reads the fuzzy ones among a file's sentences, and reports their faults. `constants` has the parameters.
Draft read_rule_base(std::span<const gdl::Expression> sentences, gdl::ExtendedReader& constants,
                     const gdl::TermPool& terms, gdl::Diagnostics& diagnostics);

}  // namespace ruletick::fuzzy
