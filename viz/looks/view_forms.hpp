#pragma once

#include <span>

#include "gdl/program.hpp"
#include "viz/scene/scene.hpp"

namespace ruletick::viz {

/// What a view file can derive. The first are a scene's shapes, in their order.
enum class Form : std::uint8_t {
  disc,
  ring,
  line,
  arrow,
  box,
  polygon,
  text,
  marker,
  cells,
  canvas,
  background,
  caption,
  title,
  click,
  plot
};

inline constexpr auto form_names =
    std::to_array<std::string_view>({"disc", "ring", "line", "arrow", "box", "polygon", "text", "marker",
                                     "cells", "canvas", "background", "caption", "title", "click", "plot"});

/// The arguments of one fact. Every form has some of these, in this order.
struct Drawing {
  std::array<gdl::Term, 2> terms;
  std::vector<Point> points;
  std::array<double, 2> numbers{};
  Colour colour;
  std::string words;
};

/// One rule of a view file that derives a form. Its methods throw InputError at that rule.
class Output {
 public:
  Output(const gdl::Program& program, gdl::RelationId relation);

  [[nodiscard]] gdl::RelationId relation() const { return relation_; }
  [[nodiscard]] Form form() const { return form_; }
  /// It lasts until the next call.
  const Drawing& read(std::span<const gdl::Term> fact);
  [[noreturn]] void fail(std::string message, std::string help = {}) const;

 private:
  void check_constants(std::span<const gdl::Pattern> head);
  [[nodiscard]] double number(gdl::Term term) const;
  Colour colour(std::span<const gdl::Term> terms);
  void read_words(std::span<const gdl::Term> terms);

  const gdl::Program* program_;
  gdl::RelationId relation_;
  Form form_;
  std::size_t terms_ = 0;  ///< How many columns each part takes.
  std::size_t numbers_ = 0;
  std::size_t colour_columns_ = 0;
  absl::flat_hash_map<gdl::Term, Colour> colours_;
  Drawing drawing_;
};

}  // namespace ruletick::viz
