#include "reasoner/trace/trace_header.hpp"

#include <nlohmann/json.hpp>

#include "gdl/printer.hpp"

namespace ruletick::reasoner {
namespace {

/// A file's name need not be valid UTF-8.
std::string dump(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

TraceHeader TraceHeader::of(const gdl::Program& program, std::string engine, std::uint64_t seed) {
  return {.game = std::filesystem::path(program.source().name()).filename().string(),
          .hash = gdl::rules_hash(program),
          .settings = program.settings,
          .engine = std::move(engine),
          .seed = seed};
}

std::string TraceHeader::line() const {
  nlohmann::ordered_json json{
      {"format", trace_format}, {"version", trace_version}, {"game", game}, {"hash", hash}};
  for (const auto& [name, value] : settings.parameters) json["parameters"][gdl::lower_case(name)] = value;
  for (const gdl::Axis& axis : settings.grid ? std::span(*settings.grid) : std::span<const gdl::Axis>())
    json["grid"].push_back({{"kind", axis_kind_names.at(index(axis.kind))}, {"size", axis.cells()}});
  for (const auto& [role, player] : players) json["players"][role] = player;
  json["engine"] = engine;
  if (seed) json["seed"] = *seed;
  if (start) json["start"] = *start;
  return dump(json) + '\n';
}

std::string quoted(const std::string& text) { return dump(text); }

}  // namespace ruletick::reasoner
