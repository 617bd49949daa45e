#include "gdl/printer.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <boost/crc.hpp>
#include <fmt/core.h>

#include "gdl/parser.hpp"
#include "gdl/stratification.hpp"

namespace ruletick::gdl {
namespace {

std::string to_kif(const Program& program, const Rule& rule, const std::string& name,
                   std::span<const Pattern> arguments) {
  if (arguments.empty()) return name;
  std::string text = "(" + name;
  for (const Pattern& pattern : arguments) {
    text += ' ';
    text += pattern.kind == Pattern::Kind::variable
                ? rule.variables[pattern.variable]
                : to_kif(program, rule, program.terms->text(pattern.term), pattern.arguments);
  }
  return text + ")";
}

std::string name_of(const Program& program, const Literal& literal) {
  if (literal.has_relation()) return program.relations[literal.atom.relation].name;
  if (literal.kind == Literal::Kind::evaluate) return fmt::format("evaluate#{}", index(literal.function));
  return literal.kind == Literal::Kind::range ? "range" : "distinct";
}

std::string to_kif(const Program& program, const Rule& rule) {
  std::string text = to_kif(program, rule, program.relations[rule.head.relation].name, rule.head.arguments);
  for (const Literal& literal : rule.body) {
    const std::string atom = to_kif(program, rule, name_of(program, literal), literal.atom.arguments);
    const bool negated = literal.kind == Literal::Kind::negative || literal.kind == Literal::Kind::same;
    text += negated ? fmt::format(" (not {})", atom) : fmt::format(" {}", atom);
  }
  return rule.body.empty() ? text : fmt::format("(<= {})", text);
}

/// CRC-64/XZ.
using Checksum = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~std::uint64_t{0}, ~std::uint64_t{0}, true, true>;

void digest(std::span<const Expression> expressions, Checksum& checksum) {
  for (const Expression& expression : expressions) {
    if (expression.is_list()) {
      checksum.process_byte('(');
      digest(expression.items, checksum);
      checksum.process_byte(')');
    } else {
      for (const char letter : expression.span.text()) checksum.process_byte(absl::ascii_tolower(letter));
      checksum.process_byte(' ');
    }
  }
}

}  // namespace

std::string to_kif(const Program& program) {
  std::vector<RelationId> all;
  std::ranges::copy(program.relations.ids(), std::back_inserter(all));
  return to_kif(program, all);
}

std::string to_kif(const Program& program, const std::vector<RelationId>& relations) {
  const std::vector<bool> is_wanted = suppliers_of(program, relations);
  std::string text;
  for (const Stratum& stratum : program.strata) {
    for (const RelationId relation : stratum.relations) {
      if (!is_wanted[index(relation)]) continue;
      for (const RuleId rule : program.relations[relation].rules)
        text += to_kif(program, program.rules[rule]) + '\n';
    }
  }
  return text;
}

std::string fact_text(const Program& program, RelationId relation, std::span<const Term> columns) {
  const Relation& declared = program.relations[relation];
  if (columns.empty()) return declared.name;
  std::string text = fmt::format("({}", declared.name);
  for (std::size_t argument = 0; !columns.empty(); ++argument) {
    const std::size_t dimension = declared.dimensions.empty() ? 0 : declared.dimensions[argument];
    const std::size_t width = std::max<std::size_t>(dimension, 1);
    if (dimension != 0) text += " (vec";
    for (const Term column : columns.first(width)) text.append(" ").append(program.terms->text(column));
    if (dimension != 0) text += ')';
    columns = columns.subspan(width);
  }
  return text + ')';
}

std::string rules_hash(const Program& program) {
  Diagnostics none;
  Checksum checksum;
  for (const auto& source : program.sources) digest(parse(*source, none), checksum);
  return fmt::format("{:016x}", checksum.checksum());
}

}  // namespace ruletick::gdl
