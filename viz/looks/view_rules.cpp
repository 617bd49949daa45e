#include "viz/looks/view_rules.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/ranges.h>

#include "gdl/load.hpp"
#include "gdl/stratification.hpp"
#include "reasoner/simulation/facts.hpp"
#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

using gdl::Term;

constexpr std::string_view view_ending = ".view.kif";
/// More shapes of one rule are a crowd: they are not sorted, and discs are drawn as markers are.
constexpr std::size_t most_apart = 1000;

Shape shape_of(Form form, const Drawing& drawing) {
  const bool is_stroke = form == Form::line || form == Form::arrow;
  return {.kind = static_cast<Shape::Kind>(form),
          .points = drawing.points,
          .colour = drawing.colour,
          .size = is_stroke ? 0 : drawing.numbers[0],
          .width = drawing.numbers.at(is_stroke ? 0 : 1),
          .text = drawing.words};
}

/// A scene's y runs downwards, so a canvas whose corners say otherwise is mirrored.
Point mirror_of(const Drawing& canvas) {
  const Point span = canvas.points[1] - canvas.points[0];
  return {std::copysign(1.0, span.x), std::copysign(1.0, span.y)};
}

/// Those that `read_canvas` reads.
bool is_setting(Form form) { return form == Form::canvas || form == Form::background || form == Form::title; }

Point mirrored(Point point, Point mirror) { return {point.x * mirror.x, point.y * mirror.y}; }

/// A head with a point and a colour was meant for a shape, if no rule asks for it.
void refuse_unknown_shapes(const gdl::Observer& view) {
  const gdl::Program& program = *view.program;
  const std::vector<bool> is_used = gdl::suppliers_of(program, view.outputs);
  for (const gdl::Rule& rule : program.rules) {
    const gdl::Relation& relation = program.relations[rule.head.relation];
    const auto is_colour = [&](const gdl::Pattern& argument) {
      return argument.kind == gdl::Pattern::Kind::ground &&
             parse_colour(gdl::lower_case(program.terms->text(argument.term)));
    };
    if (!is_used[index(rule.head.relation)] && !relation.is_helper &&
        std::ranges::count(relation.dimensions, 2) > 0 &&
        std::ranges::any_of(rule.head.arguments, is_colour)) {
      throw gdl::InputError(gdl::error_at(
          rule.head.span, fmt::format("`{}` is no shape, and no shape depends on it", relation.name),
          fmt::format("a view can derive: {}", fmt::join(form_names, ", "))));
    }
  }
}

std::optional<gdl::FamilyId> grid_family(const gdl::Program& subject, const std::string& name) {
  for (const gdl::FamilyId id : subject.declarations.families.ids()) {
    const gdl::Family& family = subject.declarations.families[id];
    if (family.kind == gdl::Family::Kind::cells && absl::EqualsIgnoreCase(family.name, name)) return id;
  }
  return std::nullopt;
}

}  // namespace

std::filesystem::path view_file_of(const gdl::Program& subject) {
  return std::filesystem::path(subject.source().name()).replace_extension(view_ending);
}

std::filesystem::path subject_file_of(const std::filesystem::path& view) {
  if (!view.string().ends_with(view_ending)) return {};
  return (view.parent_path() / view.stem()).replace_extension(".kif");
}

std::string title_of(const gdl::Program& subject) {
  std::string title = printable(std::filesystem::path(subject.source().name()).stem().string());
  std::ranges::replace(title, '_', ' ');
  if (!title.empty()) title.front() = absl::ascii_toupper(title.front());
  return title;
}

std::unique_ptr<ViewRules> ViewRules::open(const std::filesystem::path& named, const gdl::Program& subject) {
  std::error_code unreadable;
  if (named.empty() && !exists(view_file_of(subject), unreadable)) return nullptr;
  return std::make_unique<ViewRules>(gdl::read_source(named.empty() ? view_file_of(subject) : named),
                                     subject);
}

ViewRules::ViewRules(std::shared_ptr<const gdl::Source> source, const gdl::Program& subject)
    : subject_(&subject),
      observer_(gdl::load_observer(std::move(source), subject, form_names)),
      translate_(*subject.terms, *program().terms),
      evaluator_(program()) {
  refuse_unknown_shapes(observer_);
  outputs_.reserve(observer_.outputs.size());
  for (const gdl::RelationId relation : observer_.outputs)
    check_names(outputs_.emplace_back(program(), relation));
  if (std::ranges::none_of(outputs_, [](const Output& each) {
        return each.form() <= Form::cells || each.form() == Form::caption;
      })) {
    throw gdl::InputError(
        gdl::error_at({&program().source()}, "the view draws nothing",
                      "a rule with a head such as `(disc CENTRE RADIUS COLOUR)` draws a shape"));
  }
  std::vector<gdl::RelationId> of_the_move;
  for (const gdl::Observer::Import& import : observer_.imports) {
    if (import.is_former || subject.relations[import.theirs].level == gdl::Level::move)
      of_the_move.push_back(import.ours);
  }
  is_about_the_move_ = gdl::users_of(program(), of_the_move);
  reasoner::give_chance(program(), evaluator_, 0, 0);
  // A canvas that needs no state is checked now.
  const auto needs_state = [&](const Output& each) {
    return is_setting(each.form()) && program().relations[each.relation()].level != gdl::Level::constant;
  };
  if (Scene unseen; std::ranges::none_of(outputs_, needs_state)) read_canvas(unseen);
}

/// Some forms name a part of the subject.
void ViewRules::check_names(const Output& output) const {
  const Form form = output.form();
  if (form != Form::cells && form != Form::plot && form != Form::click) return;
  for (const gdl::RuleId rule : program().relations[output.relation()].rules) {
    const gdl::Pattern& named = program().rules[rule].head.arguments[form == Form::click ? 1 : 0];
    if (named.kind == gdl::Pattern::Kind::variable || (named.is_number() && form == Form::click)) continue;
    const std::string name = named.is_number() ? program().terms->text(named.term)
                                               : program().terms->spelling(named.term.functor());
    const auto is_it = [&](const gdl::Relation& relation) {
      return absl::EqualsIgnoreCase(relation.name, name);
    };
    const auto require = [&](bool exists, const char* what) {
      if (!exists) output.fail(fmt::format("`{}` is no {} of {}", name, what, subject_->source().name()));
    };
    if (form == Form::cells) require(grid_family(*subject_, name).has_value(), "fluent of the grid");
    if (form == Form::click) require(subject_->terms->find(name).has_value(), "move");
    if (form == Form::plot) require(std::ranges::any_of(subject_->relations, is_it), "relation or fluent");
  }
}

std::vector<std::string> files_of(const gdl::Program& program) {
  std::vector<std::string> names;
  names.reserve(program.sources.size());
  for (const auto& source : program.sources) names.push_back(source->name());
  return names;
}

void ViewRules::observe(const std::function<const reasoner::Table*(const gdl::Observer::Import&)>& facts_of) {
  std::vector<Term> row;
  for (const gdl::Observer::Import& import : observer_.imports) {
    reasoner::Table& ours = evaluator_.change(import.ours);
    ours.clear();
    const reasoner::Table* theirs = facts_of(import);
    row.resize(ours.arity());
    for (reasoner::Row i = 0; theirs != nullptr && i < theirs->size(); ++i) {
      std::ranges::transform(theirs->tuple(i), row.begin(),
                             [&](Term term) { return translate_(term).value_or(Term()); });
      ours.append(row);
    }
  }
}

void ViewRules::for_each(Output& output, const std::function<void(const Drawing&)>& visit) {
  const reasoner::Table& facts = evaluator_.facts(output.relation());
  if (facts.size() > most_apart) {
    for (reasoner::Row i = 0; i < facts.size(); ++i) visit(output.read(facts.tuple(i)));
    return;
  }
  auto rows = reasoner::Rows::of(facts);
  rows.sort();
  for (std::size_t i = 0; i < rows.size; ++i) visit(output.read(rows[i]));
}

void ViewRules::draw(Scene& scene, const std::shared_ptr<const reasoner::Snapshot>& grid) {
  read_canvas(scene);
  for (Output& output : outputs_) {
    const Form form = output.form();
    const std::size_t count = form <= Form::marker ? evaluator_.facts(output.relation()).size() : 0;
    if (form == Form::marker || (form == Form::disc && count > most_apart)) {
      scene.items.emplace_back(markers_of(output));
    } else if (form <= Form::text) {
      for_each(output, [&](const Drawing& each) {
        Shape& shape = scene.add(shape_of(form, each));
        for (Point& point : shape.points) point = mirrored(point, mirror_);
        shape.is_fleeting = is_about_the_move_[index(output.relation())];
      });
    } else if (form == Form::cells && grid) {
      for_each(output, [&](const Drawing& each) { add_cells(scene, each, grid); });
    } else if (form == Form::caption) {
      for_each(output, [&](const Drawing& each) {
        scene.caption += (scene.caption.empty() ? "" : "  ·  ") + each.words;
      });
    }
  }
}

Markers ViewRules::markers_of(Output& output) {
  const bool are_dots = output.form() == Form::disc;
  Markers markers;
  markers.reserve(evaluator_.facts(output.relation()).size());
  for_each(output, [&](const Drawing& each) {
    markers.push_back({mirrored(each.points[0], mirror_),
                       are_dots ? Point{} : mirrored(each.points[1], mirror_),
                       each.numbers[0] * (are_dots ? 2 : 1), each.colour});
  });
  return markers;
}

void ViewRules::read_canvas(Scene& scene) {
  for (Output& output : outputs_) {
    if (output.form() == Form::background)
      for_each(output, [&](const Drawing& each) { scene.background = each.colour; });
    if (output.form() == Form::title)
      for_each(output, [&](const Drawing& each) { scene.title = each.words; });
    if (output.form() != Form::canvas) continue;
    for_each(output, [&](const Drawing& each) {
      // A grid's y always runs downwards.
      mirror_ = subject_->declarations.grid ? Point{1, 1} : mirror_of(each);
      scene.bounds = Rect::between(mirrored(each.points[0], mirror_), mirrored(each.points[1], mirror_));
      if (std::min(scene.bounds.size().x, scene.bounds.size().y) < 1e-100)
        output.fail("the canvas has no area");
    });
  }
}

/// `alive` stands for all of a family's cells, and `(dying 2)` for those with these further arguments.
void ViewRules::add_cells(Scene& scene, const Drawing& drawing,
                          const std::shared_ptr<const reasoner::Snapshot>& grid) const {
  const Term fluent = drawing.terms[0];
  const auto family =
      fluent.is_number() ? std::nullopt : grid_family(*subject_, program().terms->spelling(fluent.functor()));
  if (!family) return;
  for (const auto& [layer, cells] : layers_of(grid, *family)) {
    if (!fluent.is_compound() ||
        std::ranges::equal(layer.rest, fluent.arguments(), {}, std::cref(translate_)))
      scene.items.emplace_back(Cells{cells, drawing.colour});
  }
}

std::vector<Gesture> ViewRules::gestures(Term role, std::span<const Term> moves) {
  absl::flat_hash_map<Term, Term> originals;
  for (const Term move : moves) originals[translate_(move).value_or(Term())] = move;
  std::vector<Gesture> result;
  for (Output& output : outputs_) {
    if (output.form() != Form::click) continue;
    for_each(output, [&](const Drawing& each) {
      if (each.terms[0] != translate_(role) || !originals.contains(each.terms[1])) return;
      for (Point& point :
           result.emplace_back(Gesture{originals[each.terms[1]], each.points, each.numbers[0]}).points)
        point = mirrored(point, mirror_);
    });
  }
  return result;
}

std::string ViewRules::plot() {
  std::string name;
  for (Output& output : outputs_) {
    if (output.form() == Form::plot)
      for_each(output, [&](const Drawing& each) { name = program().terms->text(each.terms[0]); });
  }
  return name;
}

std::vector<std::pair<reasoner::Layer, std::shared_ptr<const reasoner::Bitmap>>> layers_of(
    const std::shared_ptr<const reasoner::Snapshot>& state, gdl::FamilyId family) {
  std::vector<std::pair<reasoner::Layer, std::shared_ptr<const reasoner::Bitmap>>> result;
  for (const auto& [layer, cells] : state->layers) {
    if (layer.family == family)
      result.emplace_back(layer, std::shared_ptr<const reasoner::Bitmap>(state, &cells));
  }
  const reasoner::Rows& rows = state->rows[family];
  if (rows.size == 0) return result;
  auto all = std::make_shared<reasoner::Bitmap>();
  for (std::size_t i = 0; i < rows.size; ++i) all->set(reasoner::cell_of(rows[i]).value_or(reasoner::Cell{}));
  result.emplace_back(reasoner::Layer{.family = family}, std::move(all));
  return result;
}

}  // namespace ruletick::viz
