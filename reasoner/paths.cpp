#include "reasoner/paths.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace ruletick::reasoner {

const char* name_of(Path path) {
  return std::array{"on request", "at the start", "constant", "circuit", "stencil", "agents", "interpreter"}
      .at(index(path));
}

std::vector<RulePath> rule_paths(const gdl::Program& program,
                                 const std::function<RulePath(gdl::RuleId)>& path_of) {
  std::map<std::pair<std::ptrdiff_t, std::uint32_t>, RulePath> written;
  for (const gdl::RuleId id : program.rules.ids()) {
    const gdl::Atom& head = program.rules[id].head;
    if (program.relations[head.relation].is_helper || head.span.source == nullptr) continue;
    const auto file =
        std::ranges::find(program.sources, head.span.source, [](const auto& source) { return source.get(); });
    RulePath part = path_of(id);
    part.head = head.span;
    RulePath& whole =
        written.try_emplace({file - program.sources.begin(), head.span.begin}, part).first->second;
    if (part.path > whole.path) whole = part;
  }
  std::vector<RulePath> paths;
  paths.reserve(written.size());
  for (const auto& [place, path] : written) paths.push_back(path);
  return paths;
}

}  // namespace ruletick::reasoner
