#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "gdl/clause.hpp"

namespace ruletick::gdl {

/// Rules that read the states of another program, the subject, and derive something of their own, as a view
/// derives shapes. They use the extensions even if the subject does not, and have their own names and terms.
/// Whatever they ask for and do not define is the subject's.
struct Observer {
  /// A given relation of ours, which holds the facts of one of the subject's.
  struct Import {
    RelationId ours{};
    RelationId theirs{};
    bool is_former = false;  ///< `was` reads a game's `true` as it was before the last move.
  };

  std::shared_ptr<const Program> program;
  std::vector<Import> imports;
  /// A relation for each rule that derives an output, in the file's order. No body can ask for these.
  std::vector<RelationId> outputs;
};

/// The subject's parameters, as definitions in KIF.
std::string parameters_as_kif(const Program& subject);

/// Gives the description its imports, and each clause whose head is named among `outputs` a relation of its
/// own. The result has no program yet.
Observer link_to_subject(Description& description, const TermPool& terms, const Program& subject,
                         std::span<const std::string_view> outputs, Diagnostics& diagnostics);

}  // namespace ruletick::gdl
