#pragma once

#include <string>

namespace ruletick::cli {

/// Throws InputError if a trace would replace a rule file, as it would after `--trace a.kif b.kif`.
void refuse_rule_file_as_trace(const std::string& path);

}  // namespace ruletick::cli
