#pragma once

#include "viz/paint/painter.hpp"
#include "viz/window/window.hpp"

namespace ruletick::viz {

/// The part of the window that shows a scene, with a camera that the user can pan and zoom.
class Stage {
 public:
  /// What the left button did in this frame, in the scene's coordinates.
  struct Pointer {
    std::optional<Point> at;  ///< If the mouse is over the stage, or is being dragged from it.
    bool is_pressed = false;
    bool is_held = false;
    bool is_released = false;
  };

  explicit Stage(Window& window) : renderer_(window.renderer()) {}

  /// Takes the mouse's input. The other buttons always pan.
  Pointer interact(const Rect& area, bool left_button_pans);
  /// After `interact`. Until the user moves the camera, it shows all of `bounds`.
  void show(const Scene& scene, const Rect& bounds);

  void fit() { is_fitted_ = is_newly_fitted_ = true; }
  /// Whether `fit` was called since the last `show`.
  [[nodiscard]] bool was_just_fitted() const { return is_newly_fitted_; }
  /// About the middle.
  void zoom(double factor) { zoom(factor, 0.5 * area_.size()); }
  std::vector<Binding> bindings();

 private:
  void zoom(double factor, Point about);

  SDL_Renderer* renderer_;
  Rect area_;
  Camera camera_;  ///< In the window's units, which may be several pixels.
  double fitted_scale_ = 1;
  bool is_fitted_ = true;
  bool is_newly_fitted_ = true;
  Painter painter_;
  std::unique_ptr<Image> image_;
  Texture texture_;
};

}  // namespace ruletick::viz
