#pragma once

#include <span>

#include "reasoner/game.hpp"

namespace ruletick::reasoner {

/// The tick interface: load a state, ask about it, and derive the next one. A machine serves one thread.
///
/// Lists come in the order of their terms, whichever machine made them, and last until the next `load`.
class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  virtual void load(std::span<const Term> state) = 0;
  virtual bool terminal() = 0;
  virtual std::span<const Term> legal(RoleId role) = 0;
  /// A well-formed game gives exactly one value in a terminal state.
  virtual std::span<const Term> goals(RoleId role) = 0;
  /// The loaded state's successor under legal moves. The loaded state stays.
  virtual State next(const JointMove& moves) = 0;
};

}  // namespace ruletick::reasoner
