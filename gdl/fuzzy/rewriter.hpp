#pragma once

#include <memory>

#include "gdl/fuzzy/reader.hpp"

namespace ruletick::fuzzy {

/// Rewrites a rule base into numeric rules, in which a degree is a column:
///
///     (<= (strengths ?dirt ?grease ?w1 ?w2 ...) memberships, hedges and norms)
///     (<= (wash_time ?dirt ?grease ?time) (strengths ?dirt ?grease ?w1 ?w2 ...) the defuzzifier)
///
/// From then on, `reader` takes `(wash_time DIRT GREASE)` for a function. Throws InputError.
std::shared_ptr<const RuleBase> rewrite(Draft draft, gdl::ExtendedReader& reader,
                                        gdl::Description& description);

}  // namespace ruletick::fuzzy
