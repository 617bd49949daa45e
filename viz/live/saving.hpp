#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace ruletick::viz {

/// Writes a file whole or not at all, unless it is one of the `inputs`. Throws InputError.
using SaveFile = std::function<void(const std::string& path, const std::vector<std::string>& inputs,
                                    const std::function<void(std::ostream&)>& write)>;

}  // namespace ruletick::viz
