#include "viz/looks/marks.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "viz/scene/fonts.hpp"

namespace ruletick::viz {
namespace {

using Style = Mark::Style;

constexpr Colour stone = rgb(0x6E6A63);
constexpr std::size_t longest_code = 3;

struct Direction {
  std::string_view name;
  Point side;
};
constexpr auto compass = std::to_array<Direction>(
    {{"north", {0, -0.5}}, {"south", {0, 0.5}}, {"east", {0.5, 0}}, {"west", {-0.5, 0}}});

struct Owner {
  std::string name;
  Colour colour;
};

/// A piece's words, taken apart: `whiteking` is white's, and a king.
struct Meaning {
  std::optional<Owner> owner;
  std::string kind;
};

std::optional<Colour> colour_in(std::string_view word) {
  if (word.starts_with("dark")) return colours::ink;
  if (word.starts_with("light")) return colours::white;
  const auto* named =
      std::ranges::find_if(named_colours, [&](const NamedColour& c) { return word.starts_with(c.name); });
  return named == named_colours.end() ? std::nullopt : std::optional(named->colour);
}

std::vector<std::string> words_of(const games::Game& game, const games::Piece& piece) {
  std::vector<std::string> words;
  if (piece.content.empty()) words.push_back(game.terms().spelling(piece.name));
  for (const gdl::Term term : piece.content) words.push_back(game.terms().text(term));
  for (std::string& word : words) absl::AsciiStrToLower(&word);
  return words;
}

/// Roles first, then colours.
std::vector<Owner> possible_owners(const games::Game& game) {
  std::vector<Owner> owners;
  owners.reserve(game.roles.size());
  for (const games::RoleId role : game.roles.ids())
    owners.push_back({gdl::lower_case(game.terms().text(game.roles[role])), colour_of(game, role)});
  owners.push_back({"white", colours::white});
  for (const auto& [name, colour] : named_colours) owners.push_back({std::string(name), colour});
  owners.insert(owners.end(), {{"dark", colours::ink}, {"light", colours::white}});
  return owners;
}

/// With `by_initial`, a short code such as `wk` starts with its owner.
Meaning meaning_of(const std::vector<std::string>& words, const std::vector<Owner>& owners, bool by_initial) {
  Meaning meaning;
  for (std::string word : words) {
    auto owner = std::ranges::find(owners, word, &Owner::name);
    if (owner == owners.end())
      owner = std::ranges::find_if(
          owners, [&](const Owner& o) { return o.name.size() > 2 && word.starts_with(o.name); });
    std::size_t taken = owner == owners.end() ? 0 : owner->name.size();
    if (owner == owners.end() && by_initial && word.size() <= longest_code) {
      owner = std::ranges::find(owners, word.front(), [](const Owner& o) { return o.name.front(); });
      taken = 1;
    }
    if (owner != owners.end() && !meaning.owner) {
      meaning.owner = *owner;
      word.erase(0, word.find_first_not_of("_-", taken));
    }
    if (!word.empty()) meaning.kind += (meaning.kind.empty() ? "" : " ") + word;
  }
  return meaning;
}

/// Short codes name their owners if two of them differ in just that, like `wp` and `bp`.
bool has_initials(const std::vector<std::vector<std::string>>& pieces, const std::vector<Owner>& owners) {
  std::map<std::string, std::set<std::string>> owners_of_kinds;
  for (const std::vector<std::string>& words : pieces) {
    const Meaning meaning = meaning_of(words, owners, true);
    if (meaning.owner && !meaning_of(words, owners, false).owner)
      owners_of_kinds[meaning.kind].insert(meaning.owner->name);
  }
  return std::ranges::any_of(owners_of_kinds, [](const auto& entry) { return entry.second.size() > 1; });
}

bool is_number(const std::string& text) {
  return !text.empty() && text.find_first_not_of("-.0123456789") == std::string::npos;
}

/// Ever longer ways to abbreviate a name.
std::vector<std::string> abbreviations(const std::string& name) {
  const auto ends = [&](std::size_t start, std::size_t end) {
    return name.size() <= start + end ? name : name.substr(0, start) + name.substr(name.size() - end);
  };
  std::string initials;
  for (const absl::string_view word : absl::StrSplit(name, absl::ByAnyChar(" _-"), absl::SkipEmpty()))
    initials += absl::ascii_toupper(word.front());
  const bool is_numbered = !name.empty() && absl::ascii_isdigit(name.back());
  return {ends(1, 0), initials, is_numbered ? ends(1, 1) : ends(2, 0), ends(1, 1), ends(1, 2), ends(3, 0),
          ends(1, 4), name};
}

/// The first that no other of the names has.
std::string abbreviation(const std::string& name, const std::set<std::string>& names) {
  if (is_number(name) || name.empty()) return name;
  const std::vector<std::string> ways = abbreviations(name);
  std::size_t way = 0;
  const auto clashes = [&](const std::string& other) {
    return other != name && abbreviations(other)[way] == ways[way];
  };
  while (ways[way].empty() || std::ranges::any_of(names, clashes)) ++way;
  return absl::ascii_toupper(ways[way].front()) + ways[way].substr(1);
}

std::optional<Mark> mark_by_sign(const games::Game& game, const games::Piece& piece,
                                 const std::vector<std::string>& words) {
  if (piece.is_blank) return Mark{};
  const auto* direction =
      std::ranges::find_if(compass, [&](const Direction& d) { return words.back().ends_with(d.name); });
  if (piece.is_overlay && direction != compass.end() &&
      std::ranges::find_first_of(piece.content, game.roles) == piece.content.end())
    return Mark{.style = Style::wall, .colour = colours::ink, .side = direction->side};
  if (words.size() > 1 || piece.is_overlay) return std::nullopt;
  if (words[0] == "x" || words[0] == "xplayer") return Mark{Style::cross, colours::blue};
  if (words[0] == "o" || words[0] == "oplayer") return Mark{Style::nought, colours::red};
  if (is_number(words[0])) return Mark{Style::number, colours::ink, words[0]};
  return std::nullopt;
}

/// Gives out colours and labels so that all of some pieces can be told apart.
class Palette {
 public:
  explicit Palette(const std::vector<Meaning>& meanings) : is_alone_(meanings.size() == 1) {
    for (const auto& [owner, kind] : meanings) {
      kinds_.insert(kind);
      if (!owner) continue;
      std::erase(spare_, owner->colour);
      if (owner->colour != colours::ink && owner->colour != colours::white) hued_owners_.insert(owner->name);
    }
    spare_.push_back(stone);
  }

  Mark mark_for(const games::Piece& piece, const Meaning& meaning) {
    const auto& [owner, kind] = meaning;
    // `(black 1 2)` is a piece, and `(check black 1 2)` a remark on one.
    const bool is_badge = piece.is_overlay && (!owner || !piece.content.empty());
    Mark mark{is_badge ? Style::badge : Style::disc, stone, abbreviation(kind, kinds_)};
    if (owner) {
      mark.colour = owner->colour;
      if (hued_owners_.size() > 1 && hued_owners_.contains(owner->name))
        mark.label.insert(0, abbreviation(owner->name, hued_owners_) + (kind.empty() ? "" : "·"));
    } else if (piece.is_fixed && !piece.is_overlay) {
      mark.style = Style::block;
    } else {
      mark.colour = unowned_.try_emplace(kind, spare_[unowned_.size() % spare_.size()]).first->second;
      if (is_alone_) mark.label.clear();
    }
    return mark;
  }

 private:
  bool is_alone_;
  std::set<std::string> kinds_;
  std::set<std::string> hued_owners_;
  std::vector<Colour> spare_{colours::on_paper.begin(), colours::on_paper.end()};
  std::map<std::string, Colour> unowned_;
};

}  // namespace

Colour colour_of(const games::Game& game, games::RoleId role) {
  const std::string name = gdl::lower_case(game.terms().text(game.roles[role]));
  if (name == "o" || name == "oplayer") return colours::red;
  return colour_in(name).value_or(colours::on_paper.at(index(role) % colours::on_paper.size()));
}

IdVector<games::PieceId, Mark> choose_marks(const games::Game& game, const games::Layout& layout) {
  const std::vector<Owner> owners = possible_owners(game);
  IdVector<games::PieceId, Mark> marks;
  std::vector<games::PieceId> open;
  std::vector<std::vector<std::string>> words;
  for (const games::PieceId id : layout.pieces().ids()) {
    std::vector<std::string> own = words_of(game, layout.pieces()[id]);
    const std::optional<Mark> plain = mark_by_sign(game, layout.pieces()[id], own);
    marks.add(plain.value_or(Mark{.name = absl::StrJoin(own, " ")}));
    if (plain) continue;
    open.push_back(id);
    words.push_back(std::move(own));
  }

  const bool by_initial = has_initials(words, owners);
  std::vector<Meaning> meanings;
  meanings.reserve(words.size());
  for (const std::vector<std::string>& each : words) meanings.push_back(meaning_of(each, owners, by_initial));
  Palette palette(meanings);
  for (std::size_t i = 0; i < open.size(); ++i) {
    const games::Piece& piece = layout.pieces()[open[i]];
    const bool needs_name = piece.is_overlay && !piece.content.empty();
    const std::string name =
        (needs_name ? game.terms().spelling(piece.name) + ' ' : "") + marks[open[i]].name;
    (marks[open[i]] = palette.mark_for(piece, meanings[i])).name = name;
  }
  return marks;
}

void Mark::draw(Scene& scene, Point centre, double size) const {
  const auto write = [&](Point at, double font, double room, Colour ink) {
    if (!label.empty()) scene.text(at, size * std::min(font, room / text_width(label)), ink, label);
  };
  const auto at = [&](double x, double y) { return centre + (size * Point{x, y}); };
  switch (style) {
    case Style::none:
      break;
    case Style::disc:
      scene.disc(centre, 0.39 * size, colour.towards(rgb(0), colour == colours::white ? 0.6 : 0.3));
      scene.disc(centre, 0.36 * size, colour);
      write(centre, 0.38, 0.58, colour.ink());
      break;
    case Style::cross:
      scene.line({at(-0.24, -0.24), at(0.24, 0.24)}, 0.11 * size, colour);
      scene.line({at(-0.24, 0.24), at(0.24, -0.24)}, 0.11 * size, colour);
      break;
    case Style::nought:
      scene.ring(centre, 0.26 * size, 0.1 * size, colour);
      break;
    case Style::number:
      write(centre, 0.56, 0.8, colour);
      break;
    case Style::block:
      scene.box({at(-0.46, -0.46), at(0.46, 0.46)}, 0.08 * size, colour);
      write(centre, 0.32, 0.7, colour.ink().faded(0.5));
      break;
    case Style::badge:
      scene.box({at(-0.2, -0.2), at(0.2, 0.2)}, 0.07 * size, colour);
      write(centre, 0.26, 0.34, colour.ink());
      break;
    case Style::wall:
      scene.line({at(side.x - side.y, side.y - side.x), at(side.x + side.y, side.y + side.x)}, 0.1 * size,
                 colour);
      break;
  }
}

}  // namespace ruletick::viz
