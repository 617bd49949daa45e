#pragma once

#include "viz/live/inquiry.hpp"
#include "viz/live/match_player.hpp"
#include "viz/scene/geometry.hpp"

namespace ruletick::viz {

/// The pane under a match's picture that explains a fact.
class WhyPane {
 public:
  void ask(std::string question);
  /// With the keyboard in its field.
  void open();
  void close() { is_open_ = false; }

  /// Takes its place from the bottom of the stage. While the match plays on, the answer stays at its step.
  void show(Rect& stage, const MatchPlayer& player);
  /// For the window's title; empty if there is no answer in sight.
  [[nodiscard]] std::string verdict() const;

 private:
  void show_header();
  void show_rows();

  Inquiry inquiry_;
  std::string typed_;
  bool is_open_ = false;
  bool wants_focus_ = false;
  bool is_new_ = false;
};

}  // namespace ruletick::viz
