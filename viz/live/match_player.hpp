#pragma once

#include "games/match/live_match.hpp"
#include "games/trace/trace_browser.hpp"
#include "viz/live/file_watch.hpp"
#include "viz/live/move_picker.hpp"
#include "viz/live/saving.hpp"
#include "viz/looks/game_look.hpp"

namespace ruletick::viz {

struct MatchSetup {
  std::unique_ptr<games::Game> game;
  std::unique_ptr<GameLook> look;
  std::filesystem::path view;  ///< As the user named it; may be empty.
  // One of these two.
  std::unique_ptr<games::LiveMatch> live;
  games::TraceBrowser* trace = nullptr;
  std::size_t step = 0;
  std::string warning;
  std::vector<std::string> inputs;
  SaveFile save;
};

/// What a match's window shows and does, apart from its widgets.
class MatchPlayer {
 public:
  explicit MatchPlayer(MatchSetup setup);

  [[nodiscard]] const games::Game& game() const { return *setup_.game; }
  [[nodiscard]] const games::LiveMatch* live() const { return setup_.live.get(); }
  [[nodiscard]] const games::TraceBrowser* trace() const { return setup_.trace; }
  [[nodiscard]] const games::Record& record() const {
    return live() != nullptr ? live()->record() : trace()->record();
  }
  [[nodiscard]] std::size_t step() const { return step_; }
  [[nodiscard]] bool is_playing() const { return is_playing_; }
  /// The person's role whose move it is, if the step in sight is the latest.
  [[nodiscard]] std::optional<games::RoleId> awaited() const;
  [[nodiscard]] const std::string& problem() const { return problem_; }
  void dismiss_problem() { problem_.clear(); }
  [[nodiscard]] const std::string& title() const { return scene_.title; }
  /// A person has moved since the trace was last saved.
  [[nodiscard]] bool has_unsaved_moves() const { return has_unsaved_moves_; }
  MovePicker& picker() { return picker_; }

  /// As far as a move's animation has come.
  [[nodiscard]] Scene scene() const;
  /// Lets time pass. Returns the seconds until it has something new to show, if it will.
  std::optional<double> pass(double seconds);

  void toggle();
  /// These pause.
  void go_to(std::size_t step);
  void step_forward();
  void finish();
  /// Gives the awaited role its move.
  void choose(gdl::Term move);
  void undo();
  void next_match();
  void previous_match();
  void open_match(std::uint64_t number);

  /// Reloads the view, and a live match's rules, if a file was saved. Says whether one was.
  bool reload_if_saved();
  /// A live match's trace, or a picture, as the extension says. Throws InputError and std::invalid_argument.
  void save(const std::string& path);

 private:
  bool advance();
  void show(std::size_t step);
  void begin_match();
  void reload();
  void watch_files();
  [[nodiscard]] bool has_person() const { return live() != nullptr && live()->has_person(); }

  MatchSetup setup_;
  FileWatch watch_;
  std::string problem_;
  std::size_t step_ = 0;
  bool is_playing_ = false;
  Scene before_;
  Scene scene_{.bounds = Rect().with_margin()};
  double age_ = 0;  ///< Of the step in sight, in seconds.
  bool is_animated_ = false;
  bool has_unsaved_moves_ = false;
  MovePicker picker_;
};

}  // namespace ruletick::viz
