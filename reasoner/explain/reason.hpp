#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "reasoner/explain/misses.hpp"

namespace ruletick::reasoner {

/// A node of an explanation. Literals and rules alternate: under a literal is the rule that derives its fact,
/// or else each rule's nearest miss, and under a rule are the literals of its body.
struct Reason {
  bool is_rule = false;
  Truth truth = Truth::unknown;
  std::string text;     ///< A literal with its values, or a rule's head as written.
  std::string written;  ///< A literal as it stands in its rule.
  std::string remark;   ///< May be empty.
  gdl::Place place;     ///< Of a rule, or of a literal in one. Its line is 0 if there is none.
  std::vector<std::pair<std::string, std::string>> bindings;  ///< A rule's variables and their values.
  bool is_vital = false;  ///< The answer is not understood without opening it.

  std::vector<Reason> reasons;
  /// Fills in `reasons`. It is empty if that has been done, or if there is nothing to add. The explainer must
  /// still exist. Throws InputError.
  std::function<void(Reason&)> find_reasons;

  void open();
};

/// How far to open an explanation.
struct Opening {
  std::size_t depth = 30;   ///< In rules.
  std::size_t lines = 300;  ///< Nothing more is opened once there are so many.
  bool everything = false;  ///< Or only what is vital.
};

inline constexpr std::string_view explained_above = "as above";

/// Opens each fact once, however often it occurs.
void open_up(Reason& root, const Opening& opening = {});

/// The literal at the end of the chain of nearest misses, as far as that is open. Null if there is no miss.
const Reason* root_cause(const Reason& root);

/// A node in words.
struct ReasonLine {
  std::string statement;
  std::string comment;  ///< May be empty.
};

/// `file` stands for the place's.
ReasonLine describe(const Reason& reason, std::string_view file);
std::string join(const ReasonLine& line);
/// `yes`, `no` or `?`.
const char* verdict(Truth truth);

}  // namespace ruletick::reasoner
