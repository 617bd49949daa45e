#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "games/match/loading.hpp"
#include "gdl/load.hpp"

namespace ruletick::testing {

inline std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(RULETICK_SOURCE_DIR) / relative;
}

/// The names, without extension, of a source folder's files that have this one.
inline std::vector<std::string> files_in(const std::string& folder, const std::string& extension) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
    if (entry.path().extension() == extension && !entry.path().stem().has_extension())
      names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

inline games::Game bundled_game(const std::string& name) {
  return games::load_game(gdl::read_source(source_path("games/" + name + ".kif")));
}

inline games::Game game_from(std::string text) {
  return games::load_game(std::make_shared<gdl::Source>("test.kif", std::move(text)));
}

inline gdl::Term term(const games::Game& game, std::string text) {
  return gdl::read_terms(gdl::Source("term", std::move(text)), game.terms()).at(0).first;
}

}  // namespace ruletick::testing
