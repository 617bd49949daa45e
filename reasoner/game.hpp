#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gdl/program.hpp"

namespace ruletick::reasoner {

using gdl::Term;

enum class RoleId : std::uint32_t {};

template <class T>
using PerRole = IdVector<RoleId, T>;

/// The fluents that hold, each once, in no particular order.
using State = std::vector<Term>;
using JointMove = PerRole<Term>;

/// What stays fixed during play. Threads may share one.
struct Game {
  /// Derives the roles and the initial state. Throws InputError.
  explicit Game(std::shared_ptr<const gdl::Program> rules);

  [[nodiscard]] const gdl::TermPool& terms() const { return *program->terms; }

  std::shared_ptr<const gdl::Program> program;
  PerRole<Term> roles;  ///< In the file's order.
  State start;          ///< What `init` says, unless the caller has set up another position.
};

}  // namespace ruletick::reasoner
