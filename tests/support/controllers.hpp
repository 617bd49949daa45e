#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "fixtures.hpp"
#include "sims/fuzzy/controller.hpp"

namespace ruletick::testing {

/// `(use fuzzy)` is added.
inline std::shared_ptr<const gdl::Program> fuzzy_program(const std::string& rules,
                                                         const gdl::Settings& settings = {}) {
  return gdl::require_program(std::make_shared<gdl::Source>("test.kif", rules + "\n(use fuzzy)"), settings);
}

inline sims::Controller controller_from(const std::string& rules, const gdl::Settings& settings = {}) {
  return sims::Controller(fuzzy_program(rules, settings));
}

inline sims::Controller bundled_controller(const std::string& name, const gdl::Settings& settings = {}) {
  return sims::Controller::load(source_path("sims/" + name + ".kif"), settings);
}

/// Of the last output.
inline double value_at(sims::Controller& controller, const std::vector<double>& point) {
  std::vector<double> results(controller.rules().outputs.size());
  controller.evaluate(point, results);
  return results.back();
}
inline double value_at(sims::Controller&& controller, const std::vector<double>& point) {
  return value_at(controller, point);
}

/// The files in sims/ that are controllers, or those that are not.
inline std::vector<std::string> bundled_names(bool of_controllers) {
  std::vector<std::string> names = files_in("sims", ".kif");
  std::erase_if(names, [&](const std::string& name) {
    const gdl::LoadResult loaded = sims::load_rule_file(source_path("sims/" + name + ".kif"));
    return (loaded.program && sims::is_controller(*loaded.program)) != of_controllers;
  });
  return names;
}

}  // namespace ruletick::testing
