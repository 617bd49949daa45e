#pragma once

#include <span>
#include <string>

#include "gdl/program.hpp"

namespace ruletick::gdl {

/// The program stratum by stratum. Plain GDL comes out as KIF that can be read again.
std::string to_kif(const Program& program);
/// Only the rules of these relations, and of those on which they rest.
std::string to_kif(const Program& program, const std::vector<RelationId>& relations);

/// A fact as KIF, with its vectors put together again.
std::string fact_text(const Program& program, RelationId relation, std::span<const Term> columns);

/// Identifies the rules, whatever their comments, layout and letter case.
std::string rules_hash(const Program& program);

}  // namespace ruletick::gdl
