#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "gdl/lint/passes.hpp"
#include "gdl/lint/spelling.hpp"

namespace ruletick::gdl::lint {
namespace {

/// Relations, fluents and moves each have names of their own.
enum class Space : std::uint8_t { relation, fluent, move };

struct Name {
  Space space;
  std::string lower;
  std::size_t arity = 0;

  friend auto operator<=>(const Name&, const Name&) = default;
};

struct Mention {
  const Clause* clause;
  Span span;
};

struct Mentions {
  std::string_view spelling;
  bool is_made = false;  ///< Perhaps through a variable, and so without a mention.
  std::vector<Mention> heads;
  std::vector<Mention> bodies;
};

const char* noun_of(Space space) { return std::array{"relation", "fluent", "move"}.at(index(space)); }

std::string count_text(std::size_t arguments) {
  return fmt::format("{} argument{}", arguments, arguments == 1 ? "" : "s");
}

class NameCheck {
 public:
  NameCheck(const Draft& draft, const Domains& domains, Warnings& warnings)
      : draft_(&draft), warnings_(&warnings) {
    for (const RelationId keyword : first_ids<RelationId>(keyword::count)) relation(keyword).is_made = true;
    for (const Functor fluent : domains.of(Slot::fluents())) term(Space::fluent, fluent).is_made = true;
    for (const Functor move : domains.of(Slot::moves())) term(Space::move, move).is_made = true;
    for (const Clause& clause : draft.description.clauses) {
      relation(clause.head.relation).is_made = true;
      note(clause, clause.head, &Mentions::heads);
    }
    for (const Clause* clause : draft.used) {
      for_each_literal(clause->body, [&](const Literal& literal) {
        if (literal.has_relation()) note(*clause, literal.atom, &Mentions::bodies);
      });
    }
  }

  void run() {
    for (const auto& [name, mentions] : names_) {
      if (!mentions.is_made && !mentions.bodies.empty()) report_missing(name, mentions);
    }
    for (const auto& [name, mentions] : names_) {
      if (!mentions.heads.empty() && !is_wanted(name, mentions) && !suggested_.contains(&mentions) &&
          !report_bare_fluent(name, mentions))
        report_unwanted(name, mentions);
    }
  }

 private:
  Mentions& entry(Space space, std::string_view spelling, std::size_t arity) {
    Mentions& mentions = names_[{space, lower_case(spelling), arity}];
    mentions.spelling = spelling;
    return mentions;
  }
  Mentions& relation(RelationId id) {
    return entry(Space::relation, draft_->name(id), draft_->description.relations[id].arity);
  }
  Mentions& term(Space space, Functor functor) {
    return entry(space, draft_->terms.spelling(functor.name), functor.arity);
  }

  void note(const Clause& clause, const Atom& atom, std::vector<Mention> Mentions::* list) {
    (relation(atom.relation).*list).push_back({&clause, atom.span});
    if (atom.arguments.empty() || atom.arguments.back().kind == Pattern::Kind::variable) return;
    const Pattern& last = atom.arguments.back();
    const Slot slot = Slot::of(atom.relation, atom.arguments.size() - 1);
    if (slot != Slot::fluents() && slot != Slot::moves()) return;
    (term(slot == Slot::moves() ? Space::move : Space::fluent, Functor::of(last)).*list)
        .push_back({&clause, last.span});
  }

  static bool is_wanted(const Name& name, const Mentions& mentions) {
    constexpr std::array outputs{"role",     "init", "next",  "legal", "goal",
                                 "terminal", "base", "input", "sees"};
    return !mentions.bodies.empty() ||
           (name.space == Space::relation && std::ranges::count(outputs, name.lower) > 0);
  }

  [[nodiscard]] const Mentions* made(Space space, const Name& like) const {
    const auto found = names_.find({space, like.lower, like.arity});
    return found != names_.end() && found->second.is_made ? &found->second : nullptr;
  }

  Diagnostic& warn(const std::vector<Mention>& mentions, std::string message, std::string help) {
    Diagnostic& warning =
        warnings_->add(Warnings::Kind::name, mentions.front().span, std::move(message), std::move(help));
    std::vector<Span> others;
    for (const Mention& mention : mentions) {
      warnings_->blame(*mention.clause);
      if (&mention != &mentions.front()) others.push_back(mention.span);
    }
    if (!others.empty()) warning.notes.push_back({"it is also on " + lines_text(others)});
    return warning;
  }

  void point_to(Diagnostic& warning, const Mentions& meant, const std::string& message) {
    suggested_.insert(&meant);
    if (!meant.heads.empty()) warning.notes.push_back({message, place_of(meant.heads.front().span)});
  }

  void report_missing(const Name& name, const Mentions& mentions) {
    const std::string_view word = mentions.spelling;
    const std::string written = one_line(mentions.bodies.front().span);
    const auto misplaced = [&](Space asked, Space real, const char* form) {
      const Mentions* meant = name.space == asked ? made(real, name) : nullptr;
      if (meant == nullptr) return false;
      suggested_.insert(meant);
      warn(mentions.bodies,
           fmt::format("`{}` is a {}, but is asked as a {}, so this never holds", word, noun_of(real),
                       noun_of(asked)),
           fmt::format(fmt::runtime(form), written));
      return true;
    };
    if (misplaced(Space::relation, Space::fluent, "write `(true {})`") ||
        misplaced(Space::relation, Space::move, "write `(does ROLE {})`") ||
        misplaced(Space::fluent, Space::relation, "write `{}` without `true`") ||
        report_arity(name, mentions))
      return;

    constexpr std::array forms{"`{}` is never defined, so it is always false",
                               "no `init` or `next` rule makes the fluent `{}`, so it is never true",
                               "no `legal` rule allows the move `{}`, so it is never made"};
    const std::string_view nearest = warnings_->has_room(Warnings::Kind::name) ? nearest_made(name) : "";
    Diagnostic& warning = warn(mentions.bodies, fmt::format(fmt::runtime(forms.at(index(name.space))), word),
                               nearest.empty() ? "" : fmt::format("did you mean `{}`?", nearest));
    if (const Mentions* meant = made(name.space, {name.space, lower_case(nearest), name.arity}))
      point_to(warning, *meant, fmt::format("`{}` is here", nearest));
  }

  /// Names of the same arity come first.
  [[nodiscard]] std::string_view nearest_made(const Name& name) const {
    std::vector<std::string_view> candidates;
    for (const bool same_arity : {true, false}) {
      for (const auto& [other, mentions] : names_) {
        if (other.space == name.space && mentions.is_made && (other.arity == name.arity) == same_arity)
          candidates.push_back(mentions.spelling);
      }
    }
    return nearest_name(name.lower, candidates);
  }

  [[nodiscard]] auto namesakes(const Name& name) const {
    return std::ranges::subrange(names_.lower_bound({name.space, name.lower, 0}),
                                 names_.upper_bound({name.space, name.lower, ~std::size_t{0}}));
  }

  bool report_arity(const Name& name, const Mentions& mentions) {
    const auto others = namesakes(name);
    const auto meant = std::ranges::find_if(others, [](const auto& other) { return other.second.is_made; });
    if (meant == others.end()) return false;
    point_to(warn(mentions.bodies,
                  fmt::format("the {} `{}` has {}, not {}, so this never holds", noun_of(name.space),
                              mentions.spelling, count_text(meant->first.arity), name.arity),
                  {}),
             meant->second, "as it has here");
    return true;
  }

  /// Of a head that nothing asks for. Returns whether it is a fluent that lacks its `init` or `next`.
  bool report_bare_fluent(const Name& name, const Mentions& mentions) {
    const auto fluent = names_.find({Space::fluent, name.lower, name.arity});
    if (name.space != Space::relation || fluent == names_.end() || fluent->second.bodies.empty())
      return false;
    const Mention& first = mentions.heads.front();
    bool is_fact = true;
    for_each_literal(first.clause->body, [&](const Literal& /*literal*/) { is_fact = false; });
    warn(mentions.heads,
         fmt::format("`{}` is a fluent, but here it is a relation that no rule asks for", mentions.spelling),
         fmt::format("did you mean `({} {})`?", is_fact ? "init" : "next", one_line(first.span)));
    return true;
  }

  /// What nothing asks for is harmless in itself, and common. It is a fault if it just misses a wanted name.
  void report_unwanted(const Name& name, const Mentions& mentions) {
    constexpr std::size_t most_compared = 5000;
    const std::string subject =
        fmt::format("no rule asks for the {} `{}`", noun_of(name.space), mentions.spelling);
    for (const auto& [other, meant] : namesakes(name)) {
      if (meant.bodies.empty() || !meant.is_made) continue;
      warn(mentions.heads, fmt::format("{} with {}", subject, count_text(name.arity)), {})
          .notes.push_back({fmt::format("here it has {}", other.arity), place_of(meant.bodies.front().span)});
      return;
    }
    // Nobody misspells a name in the same way through a whole table.
    if (names_.size() > most_compared || mentions.heads.size() > 3) return;
    for (const auto& [other, meant] : names_) {
      if (other.space != name.space || other.arity != name.arity || !is_wanted(other, meant) ||
          !is_slip_for(name.lower, other.lower))
        continue;
      warn(mentions.heads, subject, fmt::format("did you mean `{}`?", meant.spelling));
      return;
    }
  }

  const Draft* draft_;
  Warnings* warnings_;
  std::map<Name, Mentions> names_;
  std::set<const Mentions*> suggested_;
};

}  // namespace

void find_wrong_names(const Draft& draft, const Domains& domains, Warnings& warnings) {
  NameCheck(draft, domains, warnings).run();
}

}  // namespace ruletick::gdl::lint
