#include "reasoner/ground/grounder.hpp"

#include <algorithm>

#include "gdl/diagnostic.hpp"
#include "reasoner/ground/atom_builder.hpp"
#include "reasoner/ground/instances.hpp"
#include "reasoner/ground/reachability.hpp"
#include "reasoner/ground/rigid_fluents.hpp"

namespace ruletick::reasoner {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::RelationId;

// What the later stages spend on a literal that is kept, in the budget's unit.
constexpr std::uint64_t cost_of_a_literal = 60;
constexpr std::size_t literals_per_move = 24;  // For choosing and making it.
// A relaxed game that takes longer is a counter without end, or has more moves than could be grounded.
constexpr std::uint64_t max_relaxation_budget = 200'000'000;
// In a relation with more instances, what one rule contributes tends to recur, and gets an atom of its own.
constexpr std::size_t most_instances_with_flat_rules = 4096;

/// Walks the instances depth first, so that each is simplified before its users see it.
class Grounder {
 public:
  Grounder(const Game& game, std::uint64_t budget)
      : game_(&game),
        program_(with_rigid_fluents_constant(game)),
        relaxation_(game, program_, std::min(budget, max_relaxation_budget)),
        instances_(program_, relaxation_.evaluator()),
        result_(find_inputs()),
        builder_(result_),
        most_literals_(budget / cost_of_a_literal) {
    relaxation_.evaluator().context().work_limit = budget;
  }

  GroundGame run() && {
    for (const GroundGame::Fluent& fluent : result_.fluents) add_input(keyword::truth, {fluent.term});
    for (const GroundGame::Move& move : result_.moves)
      add_input(keyword::does, {game_->roles[move.role], move.term});
    for (GroundGame::Fluent& fluent : result_.fluents) fluent.next = atom(keyword::next, {fluent.term});
    for (GroundGame::Move& move : result_.moves)
      move.legal = atom(keyword::legal, {game_->roles[move.role], move.term});
    result_.terminal = atom(keyword::terminal, {});
    for (const RoleId role : game_->roles.ids()) {
      auto& goals = result_.goals.emplace_back();
      for (const Term value : values_of(keyword::goal, role))
        goals.push_back(
            {value, game_->terms().integer(value), atom(keyword::goal, {game_->roles[role], value})});
    }
    return std::move(result_);
  }

 private:
  using Entry = InstanceBodies::Entry;

  struct Meaning {
    enum class Stage : std::uint8_t { unseen, open, reserved, known };
    GroundLiteral literal{};
    Stage stage = Stage::unseen;
  };
  /// An open instance. Its bodies are the entries from `first` on.
  struct Frame {
    InstanceId instance;
    std::size_t first;
    std::size_t next;
  };

  std::vector<Term> values_of(RelationId relation, RoleId role) {
    const Table& facts = relaxation_.evaluator().facts(relation);
    std::vector<Term> values;
    for (Row row = 0; row < facts.size(); ++row) {
      if (facts.row(row)[0] == game_->roles[role]) values.push_back(facts.row(row)[1]);
    }
    std::ranges::sort(values);
    return values;
  }

  GroundGame find_inputs() {
    GroundGame inputs;
    const std::span<const Term> reached = relaxation_.evaluator().facts(keyword::truth).cells();
    std::vector<Term> fluents(reached.begin(), reached.end());
    std::ranges::sort(fluents);
    const absl::flat_hash_set<Term> start(game_->start.begin(), game_->start.end());
    for (const Term fluent : fluents)
      inputs.fluents.push_back({.term = fluent, .initial = start.contains(fluent)});
    for (const RoleId role : game_->roles.ids()) {
      for (const Term move : values_of(keyword::does, role))
        inputs.moves.push_back({.role = role, .term = move});
    }
    return inputs;
  }

  /// A fluent or a move that is not added is unreachable, and no rule makes it hold.
  void add_input(RelationId relation, const std::vector<Term>& arguments) {
    const InstanceId id = instances_.find(relation, arguments);
    meanings_.push_back({{static_cast<AtomId>(id)}, Meaning::Stage::known});
  }

  AtomId atom(RelationId relation, const std::vector<Term>& arguments) {
    const InstanceId root = instances_.find(relation, arguments);
    meanings_.resize(instances_.size());
    if (meanings_[root].stage == Meaning::Stage::unseen) open(root);
    while (!frames_.empty()) {
      if (const std::optional<InstanceId> needed = next_unseen(frames_.back())) {
        open(*needed);
      } else {
        close(frames_.back());
        frames_.pop_back();
      }
    }
    return builder_.as_atom(meanings_[root].literal);
  }

  void open(InstanceId id) {
    meanings_[id].stage = Meaning::Stage::open;
    frames_.push_back({id, bodies_.entries.size(), bodies_.entries.size()});
    instances_.expand(id, bodies_);
    meanings_.resize(instances_.size());
  }

  static bool is_literal(Entry entry) { return entry.kind <= Entry::Kind::negative; }
  [[nodiscard]] GroundLiteral literal_of(Entry entry) const {
    const GroundLiteral literal = meanings_[entry.instance].literal;
    return {literal.atom, literal.negated != (entry.kind == Entry::Kind::negative)};
  }
  [[nodiscard]] bool is_false(Entry entry) const { return literal_of(entry) == builder_.constant(false); }

  /// What follows a false literal in its body is not needed.
  std::optional<InstanceId> next_unseen(Frame& frame) {
    const std::vector<Entry>& entries = bodies_.entries;
    for (; frame.next < entries.size(); ++frame.next) {
      if (!is_literal(entries[frame.next])) continue;
      Meaning& meaning = meanings_[entries[frame.next].instance];
      if (meaning.stage == Meaning::Stage::unseen) return entries[frame.next].instance;
      if (meaning.stage == Meaning::Stage::open) meaning = {{builder_.reserve()}, Meaning::Stage::reserved};
      if (!is_false(entries[frame.next])) continue;
      while (is_literal(entries[frame.next])) ++frame.next;
    }
    return std::nullopt;
  }

  void close(const Frame& frame) {
    Meaning& meaning = meanings_[frame.instance];
    const bool by_rule = instances_.siblings(frame.instance) > most_instances_with_flat_rules;
    rules_.clear();
    for (auto body = bodies_.entries.begin() + static_cast<std::ptrdiff_t>(frame.first);
         body != bodies_.entries.end();) {
      const auto end = std::find_if_not(body, bodies_.entries.end(), is_literal);
      if (end->kind == Entry::Kind::end_of_rule) {
        if (by_rule) rules_.push_back(builder_.finish());
      } else if (std::none_of(body, end, [&](Entry entry) { return is_false(entry); })) {
        std::for_each(body, end, [&](Entry entry) { builder_.add_literal(literal_of(entry)); });
        builder_.end_body();
      }
      body = end + 1;
    }
    std::erase(rules_, builder_.constant(false));
    for (const GroundLiteral rule : rules_) {
      builder_.add_literal(rule);
      builder_.end_body();
    }
    if (meaning.stage == Meaning::Stage::reserved) {
      builder_.finish(meaning.literal.atom);
    } else {
      meaning.literal = builder_.finish();
    }
    meaning.stage = Meaning::Stage::known;
    bodies_.entries.resize(frame.first);
    if (result_.literals.size() + (literals_per_move * result_.moves.size()) > most_literals_)
      throw Exhausted();
  }

  const Game* game_;
  gdl::Program program_;
  Relaxation relaxation_;
  Instances instances_;
  GroundGame result_;
  AtomBuilder builder_;
  std::size_t most_literals_;
  IdVector<InstanceId, Meaning> meanings_;
  std::vector<Frame> frames_;
  InstanceBodies bodies_;
  std::vector<GroundLiteral> rules_;
};

}  // namespace

const gdl::Literal* find_changing_aggregate(const gdl::Program& program) {
  for (const gdl::Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (literal.kind == Literal::Kind::fold &&
          program.relations[literal.atom.relation].level != gdl::Level::constant)
        return &literal;
    }
  }
  return nullptr;
}

std::optional<GroundGame> ground(const Game& game, std::uint64_t budget) {
  if (find_changing_aggregate(*game.program) != nullptr) return std::nullopt;
  try {
    return Grounder(game, budget).run();
  } catch (const Exhausted&) {
    return std::nullopt;
  } catch (const gdl::InputError&) {
    return std::nullopt;  // The relaxed state is no real one: it passed a limit, or escaped a guard.
  }
}

}  // namespace ruletick::reasoner
