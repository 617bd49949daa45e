#pragma once

#include <bitset>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <SDL.h>

namespace ruletick::viz {

/// A line of the list of keys. One without an action describes the mouse.
struct Binding {
  std::vector<std::string> keys;  ///< Like `Space`, `R`, `?` and `Ctrl+Z`.
  std::string description;
  std::function<void()> action;
};

/// What a window shows.
class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  [[nodiscard]] virtual std::string title() const = 0;
  virtual std::vector<Binding> bindings() = 0;
  /// Lays out a frame, so many seconds after the last. Returns the seconds until it wants the next, if it
  /// wants one before the user acts.
  virtual std::optional<double> frame(double seconds) = 0;
  /// Called a few times a second. Returns whether there is something new to show.
  virtual bool poll() = 0;
  [[nodiscard]] virtual bool has_unsaved_work() const { return false; }
  virtual void drop(const std::filesystem::path& /*file*/) {}
};

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
using Texture = std::unique_ptr<SDL_Texture, Destroyer<SDL_DestroyTexture>>;

/// An SDL window with Dear ImGui in it. It draws only when something has happened.
class Window {
 public:
  /// Throws NoDisplay.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }
  void show_keys() { shows_keys_ = true; }
  /// Until the user closes it.
  void run(Screen& screen);

 private:
  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_Quit(); }
  };

  std::vector<Binding> own_bindings();
  bool wait_for_events(Screen& screen, double seconds);
  bool handle(const SDL_Event& event, Screen& screen);
  void press(const std::string& key);
  void scale_text();
  void begin_frame();
  void render() const;

  Video video_;
  std::unique_ptr<SDL_Window, Destroyer<SDL_DestroyWindow>> window_;
  std::unique_ptr<SDL_Renderer, Destroyer<SDL_DestroyRenderer>> renderer_;
  Texture glyphs_;
  std::vector<Binding> bindings_;
  std::pair<float, float> font_;  ///< Its size, and the pixels in a unit.
  SDL_Point mouse_{};             ///< As of the last event.
  std::bitset<256> buttons_;
  std::optional<SDL_Event> deferred_;
  int deaf_frames_ = 0;
  float text_zoom_ = 1;
  bool shows_keys_ = false;
  bool has_control_ = false;  ///< Ctrl was held with the last key.
  int wishes_to_quit_ = 0;    ///< With unsaved work it takes two.
};

}  // namespace ruletick::viz
