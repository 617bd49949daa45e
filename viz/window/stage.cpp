#include "viz/window/stage.hpp"

#include "viz/window/theme.hpp"

namespace ruletick::viz {
namespace {

constexpr double zoom_step = 1.25;
constexpr double farthest_zoom = 1e-6;  // Of the scale that fits.
constexpr double nearest_zoom = 50;
constexpr double nearest_scale = 100;  // However large a grid is, single cells can be seen.

void begin_stage(const Rect& area) {
  ImGui::SetNextWindowPos(vec(area.low));
  ImGui::SetNextWindowSize(vec(area.size()));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
  ImGui::Begin("stage", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
}

}  // namespace

std::vector<Binding> Stage::bindings() {
  return {{{"F"}, "Fit the picture to the window", [this] { fit(); }},
          {{"+", "="}, "Zoom in; so does the wheel", [this] { zoom(zoom_step); }},
          {{"-"}, "Zoom out", [this] { zoom(1 / zoom_step); }},
          {{"Right drag"}, "Pan"}};
}

void Stage::zoom(double factor, Point about) {
  const Point fixed = camera_.to_world(about);
  camera_.scale = std::clamp(camera_.scale * factor, farthest_zoom * fitted_scale_,
                             std::max(nearest_zoom * fitted_scale_, nearest_scale));
  camera_.origin = fixed - ((1 / camera_.scale) * about);
  is_fitted_ = false;
}

Stage::Pointer Stage::interact(const Rect& area, bool left_button_pans) {
  area_ = area;
  begin_stage(area);
  ImGui::InvisibleButton("stage", vec(area.size()),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  const ImGuiIO& io = ImGui::GetIO();
  const Point mouse = point(io.MousePos) - area.low;
  const bool is_left = !left_button_pans && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && !is_left && point(io.MouseDelta) != Point{}) {
    camera_.origin = camera_.origin - ((1 / camera_.scale) * point(io.MouseDelta));
    is_fitted_ = false;
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) zoom(std::pow(zoom_step, io.MouseWheel), mouse);
  Pointer pointer{.is_pressed = is_left && ImGui::IsItemActivated(),
                  .is_held = is_left && ImGui::IsItemActive(),
                  .is_released = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left)};
  if ((ImGui::IsItemHovered() || ImGui::IsItemActive()) && ImGui::IsMousePosValid())
    pointer.at = camera_.to_world(mouse);
  ImGui::End();
  return pointer;
}

void Stage::show(const Scene& scene, const Rect& bounds) {
  const Camera fitted = Camera::fit(bounds, {{}, area_.size()});
  fitted_scale_ = fitted.scale;
  if (is_fitted_) camera_ = fitted;
  is_newly_fitted_ = false;
  const double density = ImGui::GetIO().DisplayFramebufferScale.x;
  const Point size{std::max(1.0, std::round(density * area_.size().x)),
                   std::max(1.0, std::round(density * area_.size().y))};
  if (!image_ || image_->size() != size) {
    image_ = std::make_unique<Image>(static_cast<int>(size.x), static_cast<int>(size.y));
    texture_.reset(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                     image_->width(), image_->height()));
  }
  painter_.paint(*image_, scene, {camera_.origin, density * camera_.scale});
  SDL_UpdateTexture(texture_.get(), nullptr, image_->pixels().data(), 4 * image_->width());
  ImGui::GetBackgroundDrawList()->AddImage(std::bit_cast<ImTextureID>(texture_.get()), vec(area_.low),
                                           vec(area_.high));
}

}  // namespace ruletick::viz
