#include "viz/window/window.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

#include "viz/window/widgets.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::viz {
namespace {

constexpr Point usual_size{1200, 760};
constexpr float usual_font = 16;
constexpr double poll_seconds = 0.2;
constexpr double shortest_frame = 1.0 / 120;  // For a display that does not make us wait.
constexpr int frames_to_settle = 3;           // ImGui lays some things out from the frame before.

[[noreturn]] void fail_with_sdl_error() {
  throw NoDisplay(fmt::format("the window cannot be opened: {}", SDL_GetError()));
}

bool is_button(const SDL_Event& event) {
  return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
}

/// Letters and signs go by the text that they type, so that `?` is the same on every keyboard.
std::string key_of(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) {
    const std::string text = absl::AsciiStrToUpper(static_cast<const char*>(event.text.text));
    return text == " " ? "Space" : text;
  }
  const SDL_Keysym key = event.key.keysym;
  if ((key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) return fmt::format("Ctrl+{}", SDL_GetKeyName(key.sym));
  const bool types = key.sym >= ' ' && key.sym != SDLK_DELETE && (key.sym & SDLK_SCANCODE_MASK) == 0;
  return types ? "" : SDL_GetKeyName(key.sym);
}

/// X11 gives a window's size in pixels however small they are, and other systems do not.
float display_scale() {
  float dots_per_inch = 0;
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11" ||
      SDL_GetDisplayDPI(0, &dots_per_inch, nullptr, nullptr) != 0)
    return 1;
  return std::clamp(std::floor(dots_per_inch / 48) / 2, 1.0F, 3.0F);
}

}  // namespace

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");  // Ctrl-C stops even a tick that takes long.
  // Left to itself, SDL would fall back on a window that nobody can see.
  const char* chosen = SDL_getenv("SDL_VIDEODRIVER");
  for (const auto& [variable, driver] :
       {std::pair("SDL_VIDEODRIVER", chosen), {"DISPLAY", "x11"}, {"WAYLAND_DISPLAY", "wayland"}}) {
    const char* value = SDL_getenv(variable);
    if (value != nullptr && *value != '\0' && SDL_VideoInit(driver) == 0) return;
  }
  SDL_Quit();
  throw NoDisplay("there is no display to open a window on");
}

Window::Window() {
  SDL_Rect screen{0, 0, static_cast<int>(usual_size.x), static_cast<int>(usual_size.y)};
  SDL_GetDisplayUsableBounds(0, &screen);
  // A screen of very many pixels has small ones, whatever it says of itself.
  const double scale = std::min({std::max<double>(display_scale(), 0.7 * screen.h / usual_size.y),
                                 0.95 * screen.w / usual_size.x, 0.95 * screen.h / usual_size.y});
  window_.reset(SDL_CreateWindow("ruletick", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 static_cast<int>(scale * usual_size.x),
                                 static_cast<int>(scale * usual_size.y),
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN));
  if (!window_) fail_with_sdl_error();
  SDL_SetWindowMinimumSize(window_.get(), 640, 420);
  renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC));
  if (!renderer_) fail_with_sdl_error();
  SDL_ShowWindow(window_.get());
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  ImGui_ImplSDL2_InitForOpenGL(window_.get(),
                               nullptr);  // Only the input side is used, which is the same for all.
}

Window::~Window() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

std::vector<Binding> Window::own_bindings() {
  const auto toggle_full_screen = [this] {
    const bool is_full = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window_.get(), is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
  };
  const auto zoom_text = [this](float factor) {
    return [=, this] { text_zoom_ = std::clamp(text_zoom_ * factor, 0.7F, 2.0F); };
  };
  return {{{"F11"}, "Full screen; Escape leaves it", toggle_full_screen},
          {{"Ctrl++", "Ctrl+="}, "Larger text", zoom_text(1.125F)},
          {{"Ctrl+-"}, "Smaller text", zoom_text(1 / 1.125F)},
          {{"?", "F1"}, "This list", [this] { shows_keys_ = !shows_keys_; }},
          {{"Ctrl+Q"}, "Quit", [this] { ++wishes_to_quit_; }}};
}

void Window::press(const std::string& key) {
  if (key == "Escape" && (std::exchange(shows_keys_, false) || std::exchange(wishes_to_quit_, 0) > 0)) return;
  if (key == "Escape") SDL_SetWindowFullscreen(window_.get(), 0);
  if (ImGui::GetIO().WantTextInput && key != "Ctrl+Q") return;
  for (const Binding& binding : bindings_) {
    if (binding.action && std::ranges::count(binding.keys, key) > 0) binding.action();
  }
}

/// Returns whether the event needs a frame to itself: ImGui would miss a press and a release within one.
bool Window::handle(const SDL_Event& event, Screen& screen) {
  ImGui_ImplSDL2_ProcessEvent(&event);
  if (event.type == SDL_MOUSEMOTION) mouse_ = {event.motion.x, event.motion.y};
  if (is_button(event)) {
    mouse_ = {event.button.x, event.button.y};
    buttons_[event.button.button] = event.button.state == SDL_PRESSED;
  }
  if (event.type == SDL_QUIT) ++wishes_to_quit_;
  if (event.type == SDL_KEYDOWN) has_control_ = (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0;
  if (event.type == SDL_KEYDOWN || (event.type == SDL_TEXTINPUT && !has_control_)) press(key_of(event));
  if (event.type == SDL_DROPFILE)
    screen.drop(std::unique_ptr<char, Destroyer<SDL_free>>(event.drop.file).get());
  // A shortcut may open a dialog, and what is typed next has to wait until that has the focus.
  if (event.type == SDL_KEYDOWN && has_control_ && event.key.repeat == 0) deaf_frames_ = frames_to_settle;
  return is_button(event) || deaf_frames_ > 0 ||
         (event.type == SDL_KEYDOWN && event.key.repeat == 0 && ImGui::GetIO().WantTextInput);
}

/// However slow the frames are, one shows where the mouse went before its button changed, so a drag keeps its
/// end.
bool Window::wait_for_events(Screen& screen, double seconds) {
  if (deaf_frames_ > 0) {
    --deaf_frames_;
    return true;
  }
  const std::optional<SDL_Event> deferred = std::exchange(deferred_, {});
  SDL_Event event = deferred.value_or(SDL_Event{});
  if (!deferred &&
      SDL_WaitEventTimeout(&event, static_cast<int>(std::ceil(1000 * std::max(seconds, 0.0)))) == 0)
    return false;
  for (bool has_moved = false; !handle(event, screen);) {
    has_moved |= event.type == SDL_MOUSEMOTION;
    if (SDL_PollEvent(&event) == 0) break;
    if (has_moved && is_button(event)) {
      deferred_ = event;
      break;
    }
  }
  return true;
}

/// Text grows with the window, for a projector.
void Window::scale_text() {
  std::array<int, 2> units{};
  int pixels = 0;
  SDL_GetWindowSize(window_.get(), units.data(), &units[1]);
  SDL_GetRendererOutputSize(renderer(), &pixels, nullptr);
  const auto room = static_cast<float>(std::min(units[0] / usual_size.x, units[1] / usual_size.y));
  const float size = std::min(text_zoom_ * std::max(0.9F * display_scale(), room), 1.6F * room);
  const std::pair font(std::round(usual_font * size),
                       static_cast<float>(pixels) / static_cast<float>(units[0]));
  if (std::exchange(font_, font) == font) return;
  apply_theme(font.first, font.second);
  unsigned char* bytes = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&bytes, &width, &height);
  glyphs_.reset(
      SDL_CreateTexture(renderer(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height));
  SDL_UpdateTexture(glyphs_.get(), nullptr, bytes, 4 * width);
  SDL_SetTextureBlendMode(glyphs_.get(), SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(glyphs_.get(), SDL_ScaleModeLinear);
  ImGui::GetIO().Fonts->SetTexID(std::bit_cast<ImTextureID>(glyphs_.get()));
}

void Window::begin_frame() {
  scale_text();
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplayFramebufferScale = {font_.second, font_.second};
#if IMGUI_VERSION_NUM < 18700
  // This version asks where the mouse is now, which after a slow frame is not where it was clicked.
  if (SDL_GetMouseFocus() != nullptr)
    io.MousePos = {static_cast<float>(mouse_.x), static_cast<float>(mouse_.y)};
  io.MouseDown[ImGuiMouseButton_Left] = buttons_[SDL_BUTTON_LEFT];
  io.MouseDown[ImGuiMouseButton_Right] = buttons_[SDL_BUTTON_RIGHT];
  io.MouseDown[ImGuiMouseButton_Middle] = buttons_[SDL_BUTTON_MIDDLE];
#endif
  ImGui::NewFrame();
}

/// Debian 12's ImGui comes without its back end for SDL's renderer.
void Window::render() const {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  SDL_RenderSetScale(renderer(), font_.second, font_.second);
  SDL_RenderSetClipRect(renderer(), nullptr);
  SDL_SetRenderDrawColor(renderer(), theme::panel.red, theme::panel.green, theme::panel.blue,
                         SDL_ALPHA_OPAQUE);
  SDL_RenderClear(renderer());
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 corners = command.ClipRect;
      const SDL_Rect clip{static_cast<int>(corners.x), static_cast<int>(corners.y),
                          static_cast<int>(corners.z - corners.x), static_cast<int>(corners.w - corners.y)};
      if (command.ElemCount == 0 || SDL_RectEmpty(&clip) == SDL_TRUE) continue;
      SDL_RenderSetClipRect(renderer(), &clip);
      const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
      SDL_RenderGeometryRaw(renderer(), std::bit_cast<SDL_Texture*>(command.GetTexID()), &first.pos.x,
                            sizeof first, std::bit_cast<const SDL_Color*>(&first.col), sizeof first,
                            &first.uv.x, sizeof first,
                            list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                            &list.IdxBuffer[static_cast<int>(command.IdxOffset)],
                            static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderPresent(renderer());
}

void Window::run(Screen& screen) {
  bindings_ = screen.bindings();
  std::ranges::move(own_bindings(), std::back_inserter(bindings_));
  const auto now = [] { return Seconds(Clock::now().time_since_epoch()).count(); };
  double last_frame = now();
  double next_frame = last_frame;
  double next_poll = last_frame;
  bool is_moving = false;
  for (int frames_owed = frames_to_settle; wishes_to_quit_ <= (screen.has_unsaved_work() ? 1 : 0);) {
    if (frames_owed > 0) next_frame = last_frame;
    if (wait_for_events(screen, std::min(next_frame, next_poll) - now())) frames_owed = frames_to_settle;
    if (now() >= next_poll) {
      if (screen.poll()) frames_owed = frames_to_settle;
      next_poll = now() + poll_seconds;
    }
    if (frames_owed == 0 && now() < next_frame) continue;

    SDL_Delay(static_cast<Uint32>(1000 * std::max(0.0, last_frame + shortest_frame - now())));
    const double start = now();
    begin_frame();
    // Time stands still while nothing moves, so that nothing has to catch up.
    const std::optional<double> pause = screen.frame(is_moving ? start - last_frame : 0);
    shows_keys_ = shows_keys_ && list_keys(bindings_);
    if (const auto answer = wishes_to_quit_ > 0 && screen.has_unsaved_work() ? confirm_quit() : std::nullopt)
      wishes_to_quit_ = *answer ? 2 : 0;
    render();
    if (const std::string title = screen.title(); title != SDL_GetWindowTitle(window_.get()))
      SDL_SetWindowTitle(window_.get(), title.c_str());
    is_moving = pause.has_value();
    last_frame = start;
    next_frame = start + pause.value_or(Rect::far);
    frames_owed = std::max(frames_owed - 1, 0);
  }
}

}  // namespace ruletick::viz
