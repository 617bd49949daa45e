#include "sims/fuzzy/controller.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "reasoner/samples/sampler.hpp"
#include "sims/fuzzy_formats/translation.hpp"

namespace ruletick::sims {
namespace {

/// `Dirt type`, `DirtType` and `dirt_type` are one name.
std::string plain_name(std::string_view name) {
  std::string plain = gdl::lower_case(name);
  std::erase_if(plain, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c); });
  return plain;
}

std::optional<std::size_t> place_of_name(const fuzzy::RuleBase& base,
                                         const std::vector<fuzzy::VariableId>& ids, std::string_view name) {
  for (const auto spelling : {gdl::lower_case, plain_name}) {
    const std::string wanted = spelling(name);
    const auto fits = [&](fuzzy::VariableId id) { return spelling(base.variables[id].name) == wanted; };
    if (!wanted.empty() && std::ranges::count_if(ids, fits) == 1)
      return std::ranges::find_if(ids, fits) - ids.begin();
  }
  return std::nullopt;
}

}  // namespace

bool is_foreign_controller(const std::filesystem::path& path) { return reader_for(path) != nullptr; }

gdl::LoadResult load_rule_file(const std::filesystem::path& path, const gdl::Settings& settings) {
  try {
    if (!is_foreign_controller(path)) return gdl::load_program(gdl::read_source(path), settings);
    const Translation translation = translate(*gdl::read_source(path), reader_for(path));
    gdl::LoadResult result = gdl::load_program(translation.to_kif(), settings);
    std::ranges::copy(translation.warnings, std::back_inserter(result.diagnostics));
    return result;
  } catch (const gdl::InputError& error) {
    return {.diagnostics = error.diagnostics()};
  }
}

bool is_controller(const gdl::Program& program) {
  const gdl::Declarations& declared = program.declarations;
  return declared.rule_base && !declared.rule_base->outputs.empty() && declared.is_simulation &&
         declared.families.empty();
}

std::string refusal(const fuzzy::Variable& input, double x) {
  if (!(std::abs(x) <= fuzzy::max_magnitude))
    return fmt::format("`{}` is {}, which is not a number within {} of 0", input.name, x,
                       fuzzy::max_magnitude);
  return fmt::format("`{}` is {}, outside its range of {} to {}", input.name, x, input.low, input.high);
}

Controller::Controller(std::shared_ptr<const gdl::Program> program,
                       const std::optional<reasoner::Executor>& executor)
    : program_(std::move(program)), rules_(program_->declarations.rule_base.get()) {
  if (rules_ == nullptr || rules_->outputs.empty()) {
    throw gdl::InputError(gdl::Diagnostic{
        .place = {.file = program_->source().name()},
        .message = "the file has no fuzzy output",
        .help = "a controller says `(use fuzzy)`, and declares `(output NAME LOW HIGH ...)`"});
  }
  std::vector<gdl::RelationId> values;
  values.reserve(rules_->outputs.size());
  for (const fuzzy::VariableId id : rules_->outputs) values.push_back(rules_->variables[id].value);
  sampler_ = std::make_unique<reasoner::Sampler>(*program_, std::move(values), executor);
}

Controller Controller::load(const std::filesystem::path& path, const gdl::Settings& settings) {
  gdl::LoadResult loaded = load_rule_file(path, settings);
  if (!loaded.program) throw gdl::InputError(std::move(loaded.diagnostics));
  return Controller(std::move(loaded.program));
}

Controller::Controller(Controller&&) noexcept = default;
Controller& Controller::operator=(Controller&&) noexcept = default;
Controller::~Controller() = default;

std::optional<std::size_t> Controller::find_input(std::string_view name) const {
  return place_of_name(*rules_, rules_->inputs, name);
}

std::optional<std::size_t> Controller::find_output(std::string_view name) const {
  return place_of_name(*rules_, rules_->outputs, name);
}

void Controller::require_admitted(std::span<const double> point) const {
  if (point.size() != rules_->inputs.size())
    throw std::invalid_argument("a point has a number for each input");
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (!input(i).admits(point[i]))
      throw gdl::InputError(program_->source().name(), refusal(input(i), point[i]));
  }
}

void Controller::evaluate(std::span<const double> point, std::span<double> result) {
  require_admitted(point);
  if (result.size() != rules_->outputs.size())
    throw std::invalid_argument("a result has a number for each output");
  sampler_->run(point, result);
}

void Controller::evaluate_columns(std::span<const std::span<const double>> inputs,
                                  std::span<const std::span<double>> outputs) {
  const auto fits = [&](const auto& column) { return column.size() == outputs.front().size(); };
  if (inputs.size() != rules_->inputs.size() || outputs.size() != rules_->outputs.size() ||
      !std::ranges::all_of(inputs, fits) || !std::ranges::all_of(outputs, fits))
    throw std::invalid_argument("there must be a column for each input and each output, all of one length");
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto bad =
        std::ranges::find_if_not(inputs[i], [&variable = input(i)](double x) { return variable.admits(x); });
    if (bad == inputs[i].end()) continue;
    throw gdl::InputError(program_->source().name(),
                          fmt::format("row {}: {}", bad - inputs[i].begin() + 1, refusal(input(i), *bad)));
  }
  sampler_->run(inputs, outputs);
}

}  // namespace ruletick::sims
