#include <fmt/format.h>

#include "viz/live/match_player.hpp"
#include "viz/window/transport.hpp"
#include "viz/window/why_pane.hpp"
#include "viz/window/widgets.hpp"
#include "viz/window/windows.hpp"

namespace ruletick::viz {
namespace {

using games::RoleId;
using gdl::Term;

// These two are about the row of a list that is drawn next.

bool is_row_right_clicked() {
  const Point corner = point(ImGui::GetCursorScreenPos()) - Point{0, ImGui::GetStyle().ItemSpacing.y / 2};
  const Point size{ImGui::GetWindowWidth(), ImGui::GetTextLineHeightWithSpacing()};
  return ImGui::IsMouseClicked(ImGuiMouseButton_Right) && ImGui::IsWindowHovered() &&
         ImGui::IsMouseHoveringRect(vec(corner), vec(corner + size));
}

/// With either button.
bool is_row_clicked(std::size_t id) {
  const bool is_right = is_row_right_clicked();
  const bool is_left = selectable(id, "");
  ImGui::SameLine(0, 0);
  return is_left || is_right;
}

class MatchScreen final : public Screen {
 public:
  MatchScreen(Window& window, MatchSetup setup)
      : player_(std::move(setup)),
        stage_(window),
        transport_(window, stage_,
                   {.toggle = [this] { player_.toggle(); },
                    .rewind = [this] { player_.go_to(0); },
                    .back = [this] { player_.go_to(std::max<std::size_t>(player_.step(), 1) - 1); },
                    .forward = [this] { player_.step_forward(); },
                    .finish = [this] { player_.finish(); },
                    .seek = [this](std::uint64_t step) { player_.go_to(step); }},
                   -2, 5) {}

  [[nodiscard]] std::string title() const override {
    const std::string verdict = why_.verdict();
    return fmt::format("{} · match {} · step {} · {}{}{}", player_.title(), record().number, player_.step(),
                       status(), verdict.empty() ? "" : " · ", verdict);
  }

  std::vector<Binding> bindings() override {
    std::vector<Binding> all = transport_.bindings();
    all.push_back({{"N", "PageDown"}, player_.live() != nullptr ? "A new match" : "The next match", [this] {
                     player_.next_match();
                   }});
    if (player_.live() == nullptr) {
      all.push_back({{"P", "PageUp"}, "The match before", [this] { player_.previous_match(); }});
    } else {
      all.push_back({{"Click"}, "Move: the piece, then its goal"});
      all.push_back({{"Escape"}, "Let go of the piece", [this] { player_.picker().cancel(); }});
      all.push_back({{"Ctrl+Z", "U"}, "Undo", [this] { player_.undo(); }});
    }
    all.push_back({{"Right click"}, "Explain a listed fluent or move"});
    all.push_back({{"W"}, "Ask why a fact holds, or why not", [this] { why_.open(); }});
    all.push_back({{"Escape"}, "Close the explanation", [this] { why_.close(); }});
    all.push_back({{"Ctrl+S"}, "Save", [this] { ask_to_save(); }});
    return all;
  }

  [[nodiscard]] bool has_unsaved_work() const override { return player_.has_unsaved_moves(); }
  bool poll() override { return player_.reload_if_saved(); }

  std::optional<double> frame(double seconds) override {
    player_.pass(seconds * transport_.speed());
    Regions regions(transport_.shows_panel());
    if (banner(regions.stage, player_.problem())) player_.dismiss_problem();
    why_.show(regions.stage, player_);
    const Stage::Pointer pointer = stage_.interact(regions.stage, !player_.awaited());
    if (pointer.at &&
        (pointer.is_pressed || (pointer.is_released && player_.picker().continues_at(*pointer.at))))
      click(*pointer.at);
    offer_moves();
    region("panel", regions.panel, [&] { show_panel(); });
    const bool is_open = player_.live() != nullptr && !player_.live()->is_over();
    transport_.show(regions.bar, {0, player_.step(), record().last(), player_.is_playing(),
                                  fmt::format("step {}{}", player_.step(),
                                              is_open ? "" : fmt::format(" of {}", record().last()))});
    dialog_.show(player_.live() != nullptr
                     ? "The trace as .jsonl, this step as .png or .svg, or the match as .pdf or .gif"
                     : "This step as .png or .svg, or the match as .pdf or .gif",
                 [&](const std::string& path) { player_.save(path); });

    const std::optional<double> pause = player_.pass(0);
    Scene scene = player_.scene();
    if (!pause) player_.picker().draw_hints(scene, pointer.at);
    stage_.show(scene, scene.bounds);
    return pause ? std::optional(*pause / transport_.speed()) : std::nullopt;
  }

 private:
  [[nodiscard]] const games::Game& game() const { return player_.game(); }
  [[nodiscard]] const games::Record& record() const { return player_.record(); }
  [[nodiscard]] std::string text_of(Term term) const { return game().terms().text(term); }
  [[nodiscard]] bool is_at_outcome() const { return record().outcome && player_.step() == record().last(); }

  [[nodiscard]] std::string status() const {
    if (const std::optional<RoleId> role = player_.awaited())
      return text_of(game().roles[*role]) + " to move";
    if (const auto& outcome = record().outcome; outcome && is_at_outcome())
      return games::describe(game(), *outcome);
    return player_.is_playing() ? "playing" : "paused";
  }

  /// Pauses there, unless the match is waiting for a person anyway.
  void explain(std::string fact, std::size_t step) {
    if (step != player_.step() || !player_.awaited()) player_.go_to(step);
    why_.ask(std::move(fact));
  }

  void explain_move(RoleId role, Term move, std::size_t step) {
    explain(fmt::format("(legal {} {})", text_of(game().roles[role]), text_of(move)), step);
  }

  /// The move that led to the step, of the role that had the most choice.
  void explain_arrival(std::size_t step) {
    const games::Record::Step& before = record().steps[step - 1];
    const RoleId role =
        std::ranges::max(before.legal.ids(), {}, [&](RoleId each) { return before.legal[each].size(); });
    explain_move(role, record().steps[step].arrival[role], step - 1);
  }

  void ask_to_save() {
    const std::string name = std::filesystem::path(game().program->source().name()).stem().string();
    dialog_.open(name + (player_.live() != nullptr ? ".jsonl" : ".pdf"));
  }

  void click(Point at) {
    offered_ = player_.picker().click(at);
    if (offered_.size() == 1) player_.choose(offered_.front());
    if (offered_.size() > 1) ImGui::OpenPopup("moves");
  }

  void offer_moves() {
    ImGui::SetNextWindowSizeConstraints({}, {em(30), em(20)});
    if (!ImGui::BeginPopup("moves")) return;
    const std::optional<RoleId> role = player_.awaited();
    std::erase_if(offered_, [&](Term move) {
      return !role || std::ranges::count(record().steps.back().legal[*role], move) == 0;
    });
    if (offered_.empty()) ImGui::CloseCurrentPopup();
    for (std::size_t i = 0; i < offered_.size(); ++i) {
      if (selectable(i, text_of(offered_[i]))) player_.choose(offered_[i]);
    }
    ImGui::EndPopup();
  }

  void show_panel() {
    label(player_.title(), theme::text, Font::heading);
    show_roles();
    ImGui::Spacing();
    if (const games::TraceBrowser* trace = player_.trace()) {
      if (trace->has_several()) show_match_number(*trace);
    } else {
      if (button("Undo", "Take a move back (Ctrl+Z)")) player_.undo();
      ImGui::SameLine();
      if (button("New match", "N")) player_.next_match();
      ImGui::SameLine();
    }
    if (button("Save…", "Ctrl+S")) ask_to_save();
    if (!dialog_.receipt().empty()) label(dialog_.receipt(), theme::muted, Font::small);
    section("Moves");
    show_moves(0.48F * ImGui::GetContentRegionAvail().y);
    ImGui::Spacing();
    if (button("Legal moves", "", true, !shows_fluents_)) shows_fluents_ = false;
    ImGui::SameLine();
    if (button("State", "", true, shows_fluents_)) shows_fluents_ = true;
    ImGui::SameLine();
    if (button("Why…", "Explain any fact (W)")) why_.open();
    if (shows_fluents_) show_fluents();
    if (!shows_fluents_) show_legal_moves();
  }

  void show_roles() const {
    const auto& outcome = record().outcome;
    const games::Record::Step& now = record().steps[player_.step()];
    for (const RoleId role : game().roles.ids()) {
      label(text_of(game().roles[role]));
      if (const games::LiveMatch* live = player_.live()) {
        ImGui::SameLine();
        label(games::player_names.at(index(live->players()[role])), theme::muted);
      }
      if (outcome && is_at_outcome()) {
        label_at_right(fmt::format("goal {}", (*outcome)[role]),
                       (*outcome)[role] == std::ranges::max(*outcome) ? theme::accent : theme::text);
      } else if (player_.awaited() == role) {
        label_at_right("your move", theme::accent);
      } else if (!now.legal.empty() && now.legal[role].size() > 1) {
        label_at_right("to move", theme::muted);
      }
    }
  }

  void show_match_number(const games::TraceBrowser& trace) {
    section(fmt::format("Match, from 0 to {}", fmt::group_digits(trace.last_number())));
    if (icon_button(Icon::back, "The match before (P)")) player_.previous_match();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(4.6F));
    ImGui::InputScalar("##match", ImGuiDataType_U64, &typed_match_);
    tooltip("Click, and type the number of a match");
    if (ImGui::IsItemDeactivatedAfterEdit()) player_.open_match(typed_match_);
    if (!ImGui::IsItemActive()) typed_match_ = record().number;
    ImGui::SameLine();
    if (icon_button(Icon::forward, "The next match (N)")) player_.next_match();
    ImGui::SameLine();
  }

  void show_moves(float height) {
    const std::size_t now = player_.step();
    std::optional<std::size_t> picked;
    const float indent =
        em(0.62F * static_cast<float>(std::max<std::size_t>(std::to_string(record().last()).size(), 2))) +
        em(1);
    std::optional<std::size_t> questioned;
    const auto row = [&](std::size_t step) {
      if (step > 0 && is_row_right_clicked()) questioned = step;
      label(step == 0 ? "" : std::to_string(step), theme::muted);
      ImGui::SameLine(indent);
      if (selectable(step, step == 0 ? "start" : moves_text(game(), record(), step), step == now))
        picked = step;
    };
    // A new row can be scrolled to only once it has been laid out.
    const bool has_moved = std::exchange(listed_steps_[1], std::exchange(listed_steps_[0], now)) != now;
    list_box("moves", height, record().steps.size(), row, has_moved ? std::optional(now) : std::nullopt);
    if (picked) player_.go_to(*picked);
    if (questioned) explain_arrival(*questioned);
  }

  void show_legal_moves() {
    const std::optional<RoleId> awaited = player_.awaited();
    const games::Record::Step& now = record().steps[player_.step()];
    std::vector<std::pair<RoleId, Term>> moves;
    for (const RoleId role : now.legal.ids()) {
      for (const Term move : now.legal[role]) {
        if (awaited.value_or(role) == role) moves.emplace_back(role, move);
      }
    }
    std::optional<Term> picked;
    std::optional<std::size_t> questioned;
    list_box("legal", 0, moves.size(), [&](std::size_t i) {
      const auto [role, move] = moves[i];
      if (awaited ? is_row_right_clicked() : is_row_clicked(i)) questioned = i;
      if (awaited && selectable(i, text_of(move))) picked = move;
      if (awaited) return;
      const bool is_made =
          player_.step() < record().last() && record().steps[player_.step() + 1].arrival[role] == move;
      label(text_of(game().roles[role]), theme::muted);
      ImGui::SameLine();
      label(text_of(move), is_made ? theme::accent : theme::text);
    });
    if (picked) player_.choose(*picked);
    if (questioned) explain_move(moves[*questioned].first, moves[*questioned].second, player_.step());
  }

  void show_fluents() {
    const std::vector<ListedFact> facts =
        list_fluents(game(), record(), player_.step(), [](Term) { return true; });
    list_box("fluents", 0, facts.size(), [&](std::size_t i) {
      constexpr std::array signs{"", "+", "−"};
      constexpr std::array shades{theme::text, theme::accent, theme::muted};
      if (is_row_clicked(i)) explain(fmt::format("(true {})", facts[i].text), player_.step());
      label(signs.at(index(facts[i].change)), shades.at(index(facts[i].change)));
      ImGui::SameLine(em(1.6F));
      label(facts[i].text, shades.at(index(facts[i].change)));
    });
  }

  MatchPlayer player_;
  Stage stage_;
  Transport transport_;
  SaveDialog dialog_;
  WhyPane why_;
  std::vector<Term> offered_;
  std::uint64_t typed_match_ = 0;
  std::array<std::size_t, 2> listed_steps_{};  ///< In the last two frames.
  bool shows_fluents_ = false;
};

}  // namespace

void show_match(MatchSetup setup) {
  Window window;
  MatchScreen screen(window, std::move(setup));
  window.run(screen);
}

}  // namespace ruletick::viz
