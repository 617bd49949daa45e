#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "gdl/observer.hpp"
#include "gdl/translation.hpp"
#include "reasoner/interpreter/evaluator.hpp"
#include "reasoner/simulation/snapshot.hpp"
#include "viz/looks/view_forms.hpp"

namespace ruletick::viz {

/// A way to make a move with the mouse: click these points in turn.
struct Gesture {
  gdl::Term move;
  std::vector<Point> points;
  double radius = 0;
};

/// `NAME.view.kif`, beside the rule file `NAME.kif`.
std::filesystem::path view_file_of(const gdl::Program& subject);
/// The rule file that a file of such a name is the view of; empty for any other name.
std::filesystem::path subject_file_of(const std::filesystem::path& view);
/// The rule file's name, for a scene that has no title of its own.
std::string title_of(const gdl::Program& subject);

/// The names of its sources.
std::vector<std::string> files_of(const gdl::Program& program);

/// A view file, whose rules derive a scene from a game's or a simulation's facts. Methods throw InputError.
class ViewRules {
 public:
  /// The file that the user has named, or else the one beside the rules; null if there is none.
  static std::unique_ptr<ViewRules> open(const std::filesystem::path& named, const gdl::Program& subject);
  ViewRules(std::shared_ptr<const gdl::Source> source, const gdl::Program& subject);

  [[nodiscard]] const gdl::Program& program() const { return *observer_.program; }
  /// All that it was read from.
  [[nodiscard]] std::vector<std::string> files() const { return files_of(program()); }

  /// Takes in a state. `facts_of` may return null for none.
  void observe(const std::function<const reasoner::Table*(const gdl::Observer::Import&)>& facts_of);
  /// Its bounds stay empty without a `canvas`. `grid` is a simulation's cells.
  void draw(Scene& scene, const std::shared_ptr<const reasoner::Snapshot>& grid = {});
  /// For some moves of one of the subject's roles.
  std::vector<Gesture> gestures(gdl::Term role, std::span<const gdl::Term> moves);
  /// The name of the relation that it suggests for the plot; may be empty.
  std::string plot();

 private:
  void check_names(const Output& output) const;
  Markers markers_of(Output& output);
  void read_canvas(Scene& scene);
  void add_cells(Scene& scene, const Drawing& drawing,
                 const std::shared_ptr<const reasoner::Snapshot>& grid) const;
  void for_each(Output& output, const std::function<void(const Drawing&)>& visit);

  const gdl::Program* subject_;
  gdl::Observer observer_;
  gdl::Translation translate_;
  reasoner::Evaluator evaluator_;
  std::vector<Output> outputs_;
  Point mirror_{1, 1};
  std::vector<bool> is_about_the_move_;  ///< For each relation.
};

/// The cells of one family. Those whose fluents have too many values for layers are gathered anew.
std::vector<std::pair<reasoner::Layer, std::shared_ptr<const reasoner::Bitmap>>> layers_of(
    const std::shared_ptr<const reasoner::Snapshot>& state, gdl::FamilyId family);

}  // namespace ruletick::viz
