#pragma once

#include "gdl/lint/domains.hpp"
#include "gdl/lint/warnings.hpp"

namespace ruletick::gdl::lint {

// In the order in which they run: the more telling a diagnosis, the sooner it gets to blame a rule.

/// A constant that lacks its `?`.
void find_forgotten_marks(const Draft& draft, const Domains& domains, Warnings& warnings);
/// Relations, fluents and moves that are asked for and never made, or made under a misspelt name.
void find_wrong_names(const Draft& draft, const Domains& domains, Warnings& warnings);
/// Literals that never hold or always do, and rules that can never fire.
void find_dead_rules(const Draft& draft, const Domains& domains, Warnings& warnings);
/// Variables that are used once and look as if they should be another. This one takes the extensions too.
void find_misspelt_variables(const Draft& draft, Warnings& warnings);
/// Variables that are used once where that makes a literal idle, or leaves two literals unjoined.
void find_unjoined_variables(const Draft& draft, const Domains& domains, Warnings& warnings);
/// `base` and `input` rules that rest on the state or the moves.
void find_changing_declarations(const Draft& draft, Warnings& warnings);
/// Valid rules that GameController gets wrong, and notation that other programs refuse.
void find_unportable_rules(const Draft& draft, const Domains& domains, Warnings& warnings);

}  // namespace ruletick::gdl::lint
