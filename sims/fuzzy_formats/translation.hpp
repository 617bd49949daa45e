#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gdl/diagnostic.hpp"
#include "gdl/fuzzy/rule_base.hpp"

namespace ruletick::sims {

/// Another program's controller, on its way to KIF. Its readers see to the syntax only. What it means is
/// checked when the KIF is loaded, and each line of that points to its place in the original.
struct Translation {
  struct Term {
    gdl::Span span;
    std::string name;
    std::optional<fuzzy::Shape> shape;
    std::string value;  ///< In KIF, if it has no shape.
  };
  struct Variable {
    gdl::Span span;
    std::string name;
    bool is_output = false;
    std::optional<std::pair<double, double>> range;  ///< Without one, it spans its terms.
    bool is_clamped = false;
    fuzzy::Defuzzifier defuzzifier = fuzzy::Defuzzifier::centroid;
    std::optional<fuzzy::SNorm> aggregation;
    std::optional<double> fallback;
    std::vector<Term> terms;

    /// An infinite range is none.
    void set_range(double low, double high);
    /// NaN is none.
    void set_default(double value);
  };
  struct Conclusion {
    std::string variable;
    std::string term;
    /// As in fuzzylite 6, they change the rule's strength, for this conclusion and for those after it.
    std::vector<std::string> hedges;
  };
  struct Rule {
    gdl::Span span;
    std::vector<std::string> conditions;  ///< In KIF. All must hold.
    double weight = 1;
    std::vector<Conclusion> conclusions;
    fuzzy::Operators operators;
  };

  std::shared_ptr<const gdl::Source> original;
  std::vector<Variable> variables;
  std::vector<Rule> rules;
  gdl::Diagnostics warnings;

  Variable& add_variable(gdl::Span span, std::string name, bool is_output);
  [[nodiscard]] Variable* find_variable(std::string_view name);
  /// Each message is given once.
  void warn(gdl::Span span, std::string message, std::string help = {});
  /// Throws InputError.
  [[nodiscard]] std::shared_ptr<const gdl::Source> to_kif() const;
};

/// The readers of MATLAB's, IEC 61131-7's and fuzzylite's formats. They throw InputError.
void read_fis(Translation& translation);
void read_fcl(Translation& translation);
void read_fll(Translation& translation);

/// Null unless the extension is one of those formats'.
auto reader_for(const std::filesystem::path& path) -> void (*)(Translation&);

/// Reads a text with one of the readers. Throws InputError.
Translation translate(const gdl::Source& original, void (*read)(Translation&));

}  // namespace ruletick::sims
