#pragma once

#include <functional>
#include <string>

#include "gdl/parser.hpp"
#include "sims/run/states.hpp"

namespace ruletick::sims {

/// Gathers fluents written in KIF into a state. No fluent is interned. Methods throw InputError.
class FluentReader {
 public:
  explicit FluentReader(const gdl::Program& program) : program_(&program), state_(program) {}

  /// It may stand inside `init` or `true`.
  void add(const gdl::Expression& fluent);
  /// A fluent of the grid with variables for x and y, as `layer_text` writes it, at each of the cells.
  void add(const gdl::Expression& layer, Bitmap&& cells);
  /// `name` is the file that errors name.
  Snapshot finish(const std::string& name) &&;

 private:
  [[nodiscard]] std::pair<gdl::FamilyId, std::vector<gdl::Term>> read(const gdl::Expression& fluent,
                                                                      bool is_layer) const;

  const gdl::Program* program_;
  Snapshot state_;
};

/// Throws InputError.
Snapshot read_state(const gdl::Source& source, const gdl::Program& program);

/// Like `(dying ?x ?y 2)`.
std::string layer_text(const gdl::Program& program, const Layer& layer);

/// Calls `visit` with the text of each fluent: those in rows, then, unless it is told not to, those in
/// layers.
void for_each_fluent(const gdl::Program& program, const Snapshot& state,
                     const std::function<void(const std::string&)>& visit, bool with_layers = true);

/// Says how the recorded state differs from the true one; nothing if no two numbers differ by more than
/// `tolerance` times the larger of 1 and their size.
std::optional<std::string> difference(const gdl::Program& program, const Snapshot& recorded,
                                      const Snapshot& truth, double tolerance);

}  // namespace ruletick::sims
