#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gdl/fuzzy/rule_base.hpp"
#include "gdl/load.hpp"
#include "reasoner/kernel/executor.hpp"

namespace ruletick::reasoner {
class Sampler;
}

namespace ruletick::sims {

/// Whether the extension is that of another program's controller: `.fis`, `.fcl` or `.fll`.
bool is_foreign_controller(const std::filesystem::path& path);

/// As gdl::load_program, but such a file is first translated into KIF. Messages point into the original.
gdl::LoadResult load_rule_file(const std::filesystem::path& path, const gdl::Settings& settings = {});

/// Whether the program has fuzzy rules, and is neither a game nor a simulation that uses them.
bool is_controller(const gdl::Program& program);

/// Why an input refuses a number, like "`speed` is 120, outside its range of 0 to 100".
std::string refusal(const fuzzy::Variable& input, double x);

/// How a rule base comes to its answers at one point.
struct Explanation {
  struct Variable {
    std::optional<double> value;
    bool is_default = false;  ///< No rule fires, and the value is the declared default.
    std::string why_none;     ///< If there is no value.
    /// For each term: an input's membership, or the degree to which the rules conclude it of an output.
    IdVector<fuzzy::TermId, double> degrees;
    std::vector<fuzzy::Point> set;  ///< A Mamdani output's aggregated set, over its whole range.
    double area = 0;                ///< Of that set.
  };
  struct Conclusion {
    std::vector<fuzzy::Point> set;  ///< Mamdani: the term's set, cut down to the rule's strength.
    std::optional<double> value;    ///< Sugeno and Tsukamoto: the number that it proposes.
  };
  struct Rule {
    double strength = 0;  ///< With its weight.
    std::vector<Conclusion> conclusions;
  };

  IdVector<fuzzy::VariableId, Variable> variables;
  IdVector<fuzzy::RuleId, Rule> rules;
};

/// Evaluates a rule base. It serves one thread.
///
/// A point has a number for each of `rules().inputs`, and a result has one for each of `rules().outputs`,
/// which is NaN where the output has no value. Methods throw InputError for a number that its input does not
/// admit.
class Controller {
 public:
  /// Without an executor the rules are interpreted. Throws InputError if the program has no fuzzy output.
  explicit Controller(std::shared_ptr<const gdl::Program> program,
                      const std::optional<reasoner::Executor>& executor = reasoner::default_executor());
  /// From a `.kif`, `.fis`, `.fcl` or `.fll` file. Throws InputError.
  static Controller load(const std::filesystem::path& path, const gdl::Settings& settings = {});
  Controller(Controller&&) noexcept;
  Controller& operator=(Controller&&) noexcept;
  ~Controller();

  /// The names of its `sources` are the files that it was read from.
  [[nodiscard]] const gdl::Program& program() const { return *program_; }
  [[nodiscard]] const fuzzy::RuleBase& rules() const { return *rules_; }
  [[nodiscard]] const fuzzy::Variable& input(std::size_t i) const {
    return rules_->variables[rules_->inputs[i]];
  }
  [[nodiscard]] const fuzzy::Variable& output(std::size_t i) const {
    return rules_->variables[rules_->outputs[i]];
  }
  /// The place among the inputs, or the outputs, of the one that a user means by this name. Letter case and
  /// the marks between words do not matter.
  [[nodiscard]] std::optional<std::size_t> find_input(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> find_output(std::string_view name) const;
  [[nodiscard]] const reasoner::Sampler& sampler() const { return *sampler_; }

  /// Throws std::invalid_argument unless the point has a number for each input, and InputError.
  void require_admitted(std::span<const double> point) const;
  /// One point.
  void evaluate(std::span<const double> point, std::span<double> result);
  /// Many points: a column for each input and each output, all of one length.
  void evaluate_columns(std::span<const std::span<const double>> inputs,
                        std::span<const std::span<double>> outputs);
  [[nodiscard]] Explanation explain(std::span<const double> point) const;

 private:
  std::shared_ptr<const gdl::Program> program_;
  const fuzzy::RuleBase* rules_;
  std::unique_ptr<reasoner::Sampler> sampler_;
};

}  // namespace ruletick::sims
