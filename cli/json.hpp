#pragma once

#include <ostream>

#include <nlohmann/json.hpp>

namespace ruletick::cli {

using Json = nlohmann::ordered_json;

/// On one line. A file's name need not be valid UTF-8.
inline void print(const Json& json, std::ostream& out) {
  out << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace ruletick::cli
