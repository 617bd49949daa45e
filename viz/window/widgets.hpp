#pragma once

#include <functional>
#include <string>

#include "viz/window/theme.hpp"
#include "viz/window/window.hpp"

namespace ruletick::viz {

/// The stage, with the bar of controls under it and the panel at its side.
struct Regions {
  explicit Regions(bool has_panel);

  Rect stage;
  Rect bar;
  Rect panel;
};

/// A fixed part of the window.
void region(const char* name, const Rect& area, const std::function<void()>& contents);
/// A sunken list that scrolls, and lays out only the rows in sight.
void list_box(const char* name, float height, std::size_t rows, const std::function<void(std::size_t)>& row,
              std::optional<std::size_t> scroll_to = {});

// Users' words pass through these, and never through a label or a format, which ImGui would interpret.
void label(const std::string& text, Colour colour = theme::text, Font font = Font::body);
/// At the right end of the present line.
void label_at_right(const std::string& text, Colour colour = theme::text);
bool selectable(std::size_t id, const std::string& text, bool is_selected = false);
/// Returns the option that was picked in this frame.
std::optional<std::size_t> choice(const char* id, const std::string& shown,
                                  const std::vector<std::string>& options);
/// Returns whether Enter was pressed in it.
bool text_field(const char* id, std::string& text);
void section(const std::string& title);
void tooltip(const std::string& text);

enum class Icon : std::uint8_t { play, pause, back, forward, first, last, minus, plus, fit };
bool icon_button(Icon icon, const char* tip, bool is_enabled = true);
bool button(const char* text, const char* tip, bool is_enabled = true, bool is_lit = false, float width = 0);

/// A thin track with a knob. `share` runs from 0 to 1. Without a width it fills a slim line of its own.
/// Returns whether the user is holding it.
bool slider(const char* id, double& share, float width = 0);

/// Rendered diagnostics, in a strip that it takes from the top of the stage. Returns whether they were
/// dismissed.
bool banner(Rect& stage, const std::string& text);

/// Returns whether the list stays open.
bool list_keys(const std::vector<Binding>& bindings);

/// Asks whether to quit without saving. Returns the answer once there is one.
std::optional<bool> confirm_quit();

/// Asks for a file's name, and before it replaces a file.
class SaveDialog {
 public:
  void open(std::string suggestion);
  /// `save` may throw InputError and std::invalid_argument, whose message it shows.
  void show(const char* formats, const std::function<void(const std::string&)>& save);
  /// Says which file was saved last; may be empty.
  [[nodiscard]] const std::string& receipt() const { return receipt_; }

 private:
  bool is_opening_ = false;
  bool wants_focus_ = false;
  std::string path_;
  std::string confirmed_;
  std::string message_;
  std::string receipt_;
};

}  // namespace ruletick::viz
