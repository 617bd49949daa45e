#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>

#include "gdl/clause.hpp"

namespace ruletick::gdl::lint {

Diagnostic warning_at(Span span, std::string message, std::string help = {});

/// Like `line 3` and `lines 3, 8 and 12`. A long list is cut short.
std::string lines_text(std::span<const Span> spans);

/// Collects warnings so that they stay worth reading: a rule is blamed for one mistake only, and the rest of
/// a long series is a list of lines.
class Warnings {
 public:
  enum class Kind : std::uint8_t { name, variable, dead_rule, declaration, order, compound, parentheses };

  /// The result may be given notes until the next is added.
  Diagnostic& add(Kind kind, Span span, std::string message, std::string help = {});
  /// Whether the next of this kind will be shown, and so is worth a search for advice.
  [[nodiscard]] bool has_room(Kind kind) const;
  void blame(const Clause& clause) { blamed_.insert(clause.head.span.begin); }
  [[nodiscard]] bool is_blamed(const Clause& clause) const { return is_blamed(clause.head.span); }
  [[nodiscard]] bool is_blamed(Span head) const { return blamed_.contains(head.begin); }

  /// In the file's order.
  [[nodiscard]] Diagnostics list() const;

 private:
  struct Series {
    Diagnostics shown;
    std::vector<Span> others;
  };

  std::map<Kind, Series> series_;
  Diagnostic unshown_;
  std::set<std::uint32_t> blamed_;  ///< Where their heads begin.
};

}  // namespace ruletick::gdl::lint
