#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

/// How a rule runs. Of the parts into which an `or` splits a rule, the last in this order speaks for all.
enum class Path : std::uint8_t { on_request, start, constant, circuit, stencil, agents, interpreter };

const char* name_of(Path path);

struct RulePath {
  gdl::Span head;
  Path path = Path::on_request;
  std::string reason;  ///< Why not a faster one.
  gdl::Span cause;     ///< The part of the rules that the reason is about, if it has a source.
};

/// One for each rule as it was written, in the file's order.
std::vector<RulePath> rule_paths(const gdl::Program& program,
                                 const std::function<RulePath(gdl::RuleId)>& path_of);

}  // namespace ruletick::reasoner
