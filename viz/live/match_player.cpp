#include "viz/live/match_player.hpp"

#include <fmt/core.h>

#include "viz/pictures/match_pictures.hpp"

namespace ruletick::viz {
namespace {

constexpr double move_seconds = 0.32;
constexpr double step_seconds = 0.9;

}  // namespace

MatchPlayer::MatchPlayer(MatchSetup setup) : setup_(std::move(setup)) {
  watch_files();
  begin_match();
  if (setup_.step > 0) go_to(setup_.step);
  problem_.insert(0, setup_.warning);
}

void MatchPlayer::watch_files() {
  watch_.add(view_file_of(*game().program));
  for (const std::string& file : setup_.look->files()) watch_.add(file);
  for (const std::string& file : files_of(*game().program)) watch_.add(file);
}

std::optional<games::RoleId> MatchPlayer::awaited() const {
  return live() != nullptr && step_ == record().last() ? live()->awaited() : std::nullopt;
}

void MatchPlayer::begin_match() {
  problem_.clear();
  is_playing_ = live() != nullptr;
  step_ = 0;
  show(0);
  if (const auto& fault = record().fault) problem_ = render(*fault);
}

void MatchPlayer::show(std::size_t step) {
  is_animated_ = std::max(step, step_) - std::min(step, step_) == 1;
  step_ = step;
  age_ = 0;
  before_ = scene_;
  picker_ = MovePicker();
  try {
    scene_ = setup_.look->draw(record(), step);
    if (const std::optional<games::RoleId> role = awaited())
      picker_ = MovePicker(setup_.look->gestures(*role, record().steps[step].legal[*role]));
  } catch (const gdl::InputError& error) {
    problem_ = error.what();
  }
}

Scene MatchPlayer::scene() const {
  return is_animated_ ? tween(before_, scene_, age_ / move_seconds) : scene_;
}

bool MatchPlayer::advance() {
  const bool was_sound = !record().fault;
  const bool can = step_ < record().last() || (live() != nullptr && setup_.live->advance());
  if (can) show(step_ + 1);
  if (const auto& fault = record().fault; fault && was_sound) problem_ = render(*fault);
  return can;
}

std::optional<double> MatchPlayer::pass(double seconds) {
  age_ += seconds;
  const double pause = has_person() ? 2 * move_seconds : step_seconds;
  const auto is_waiting = [&] { return !is_playing_ || awaited(); };
  while (!is_waiting() && age_ >= pause) {
    const double rest = std::min(age_ - pause, 4 * pause);
    is_playing_ = advance();
    if (is_playing_) age_ = rest;
  }
  is_animated_ &= age_ < move_seconds;
  if (is_animated_) return 0;
  return is_waiting() ? std::nullopt : std::optional(pause - age_);
}

void MatchPlayer::toggle() {
  is_playing_ = !is_playing_;
  const bool is_at_end = step_ == record().last() && (live() == nullptr || live()->is_over());
  if (is_playing_ && is_at_end) show(0);
  if (is_playing_ && !is_at_end) advance();
}

void MatchPlayer::go_to(std::size_t step) {
  is_playing_ = false;
  if (step = std::min(step, record().last()); step != step_) show(step);
}

void MatchPlayer::step_forward() {
  is_playing_ = false;
  advance();
}

void MatchPlayer::finish() {
  while (live() != nullptr && setup_.live->advance()) {
  }
  go_to(record().last());
  if (const auto& fault = record().fault) problem_ = render(*fault);
}

void MatchPlayer::choose(gdl::Term move) {
  if (!awaited()) return;
  setup_.live->choose(move);
  has_unsaved_moves_ = true;
  is_playing_ = true;
  if (!advance()) show(step_);
}

void MatchPlayer::undo() {
  if (live() == nullptr || !setup_.live->undo()) return;
  problem_.clear();
  is_playing_ = has_person();
  show(record().last());
}

void MatchPlayer::next_match() {
  if (live() != nullptr) setup_.live->restart();
  if (live() != nullptr || setup_.trace->next()) begin_match();
}

void MatchPlayer::previous_match() {
  if (trace() != nullptr && setup_.trace->previous()) begin_match();
}

void MatchPlayer::open_match(std::uint64_t number) {
  if (trace() == nullptr || number == record().number) return;
  if (setup_.trace->go_to(number)) {
    begin_match();
  } else {
    problem_ = "the trace has no match " + std::to_string(number);
  }
}

/// Nothing changes until all has loaded. A trace stays with the rules that it was checked against.
void MatchPlayer::reload() {
  const gdl::Program& old = *game().program;
  std::unique_ptr<games::Game> edited;
  std::unique_ptr<games::LiveMatch> match;
  if (live() != nullptr && std::filesystem::is_regular_file(old.source().name())) {
    edited =
        std::make_unique<games::Game>(games::load_game(gdl::read_source(old.source().name()), old.settings));
    if (game().start != games::Game(game().program).start)
      edited->start =
          games::read_state(gdl::Source("--state", games::describe(game().terms(), game().start)), *edited);
    match = live()->under(*edited);
  }
  const games::Game& rules = edited ? *edited : game();
  const games::Record& steps = match ? match->record() : record();
  auto look = std::make_unique<GameLook>(rules, ViewRules::open(setup_.view, *rules.program));
  look->draw(steps, std::min(step_, steps.last()));

  problem_.clear();
  if (steps.last() < record().last())
    problem_ =
        fmt::format("the new rules do not allow step {}, so the match stops before it", steps.last() + 1);
  if (const auto& fault = steps.fault) problem_ = render(*fault);
  setup_.look = std::move(look);
  if (match) {
    setup_.live = std::move(match);
    setup_.game = std::move(edited);
  }
  watch_files();
  show(step_ = std::min(step_, record().last()));
}

bool MatchPlayer::reload_if_saved() {
  return watch_.reload_if_changed([this] { reload(); }, problem_);
}

void MatchPlayer::save(const std::string& path) {
  const std::optional<PictureFormat> format = picture_format_of(path, "");
  if (!format && live() == nullptr)
    throw std::invalid_argument("the extension is none of .png, .svg, .pdf and .gif");
  std::vector<std::string> inputs = setup_.inputs;
  std::ranges::move(setup_.look->files(), std::back_inserter(inputs));
  setup_.save(path, inputs, [&](std::ostream& out) {
    const bool is_whole = format == PictureFormat::pdf || format == PictureFormat::gif;
    if (format)
      write_match(out, *setup_.look, record(), is_whole ? record().last() : step_, {.format = *format});
    if (!format) out << live()->trace();
  });
  has_unsaved_moves_ &= format.has_value();
  show(step_);
}

}  // namespace ruletick::viz
