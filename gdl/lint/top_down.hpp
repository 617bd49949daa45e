#pragma once

#include <map>
#include <optional>

#include "gdl/lint/draft.hpp"

namespace ruletick::gdl::lint {

/// Proves a game's keywords as GameController does: from the top down, from left to right, and remembering
/// only finished calls. Such a prover never returns from a call that it makes again while proving it, as it
/// does in a left recursion and in a walk over cyclic data.
class TopDownProver {
 public:
  /// `budget` counts the facts and heads that it may try, over all states.
  TopDownProver(const Draft& draft, std::uint64_t budget);

  /// False if the rules have no recursion, or the budget is spent.
  [[nodiscard]] bool may_find_more() const { return budget_ > 0; }
  /// A warning at the literal that repeats a call. `moves` has one for each role, or is empty.
  std::optional<Diagnostic> find_loop(std::span<const Term> state, std::span<const Term> roles,
                                      std::span<const Term> moves);

 private:
  /// With the arguments that are known.
  using Call = std::pair<RelationId, std::vector<std::optional<Term>>>;
  using Facts = std::vector<std::vector<Term>>;
  struct Frame {
    Bindings values;
    VariableSet bound;
    bool wants_one = false;  ///< It stands under a `not`, where the first proof is enough.
  };
  using Frames = std::vector<Frame>;

  const Facts& prove(const Call& call, Span asker, bool wants_one = false);
  void apply(const Clause& clause, const Call& call, bool wants_one, Facts& facts);
  Frames solve(const Formula& formula, Frames frames);
  void solve(const Literal& literal, const Frame& frame, Frames& solutions);
  [[nodiscard]] std::vector<std::optional<Term>> known(std::span<const Pattern> patterns,
                                                       const Frame& frame) const;
  [[nodiscard]] std::string text(const Call& call) const;
  void spend();

  const Draft* draft_;
  std::uint64_t budget_ = 0;
  Facts truths_;
  Facts moves_;
  std::map<Call, Facts> finished_;
  std::vector<Call> open_;
};

}  // namespace ruletick::gdl::lint
