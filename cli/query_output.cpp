#include "cli/query_output.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "reasoner/interpreter/answers.hpp"
#include "reasoner/trace/trace_header.hpp"

namespace ruletick::cli {
namespace {

/// The text of one answer, with gaps for its columns.
class AnswerForm {
 public:
  explicit AnswerForm(const gdl::Query& query) : query_(&query) {}

  void add_text(std::string_view text) { texts_.back() += text; }

  /// A vector has a column for each component.
  void add_variable(std::size_t variable) {
    const std::vector<std::size_t>& dimensions = query_->program->relations[query_->relation].dimensions;
    const auto dimension = [&](std::size_t i) { return i < dimensions.size() ? dimensions[i] : 0; };
    std::size_t column = 0;
    for (std::size_t i = 0; i < variable; ++i) column += std::max<std::size_t>(dimension(i), 1);
    if (dimension(variable) == 0) {
      add_gap(column);
      return;
    }
    add_text("(vec");
    for (std::size_t i = 0; i < dimension(variable); ++i) {
      add_text(" ");
      add_gap(column + i);
    }
    add_text(")");
  }

  /// With single spaces, and names as the rule file spells them.
  void add_expressions(const std::vector<gdl::Expression>& expressions) {
    const gdl::TermPool& terms = *query_->program->terms;
    for (const gdl::Expression& expression : expressions) {
      if (&expression != expressions.data()) add_text(" ");
      const std::string_view word = expression.span.text();
      const auto variable = std::ranges::find(query_->variables, gdl::lower_case(word), gdl::lower_case);
      if (expression.is_list()) {
        add_text("(");
        add_expressions(expression.items);
        add_text(")");
      } else if (variable != query_->variables.end()) {
        add_variable(variable - query_->variables.begin());
      } else {
        const std::optional<gdl::SymbolId> symbol = terms.find(word);
        add_text(symbol ? terms.spelling(*symbol) : word);
      }
    }
  }

  /// The first answer loses so many bytes at its start.
  void print(const reasoner::Table& answers, std::string (*spell)(std::string), std::size_t skipped,
             std::ostream& out) const {
    constexpr std::size_t bytes_at_once = 1 << 16;
    const gdl::TermPool& terms = *query_->program->terms;
    const reasoner::SortedRows rows(answers, terms);
    std::vector<std::string> spelt(rows.values().size());
    std::ranges::transform(rows.values(), spelt.begin(),
                           [&](gdl::Term value) { return spell(terms.text(value)); });
    std::string lines;
    for (reasoner::Row row = 0; row < answers.size() && out; ++row) {
      for (std::size_t i = 0; i < gaps_.size(); ++i)
        lines.append(texts_[i]).append(spelt[rows[row][gaps_[i]]]);
      lines += texts_.back();
      if (lines.size() < bytes_at_once && row + 1 < answers.size()) continue;
      out << std::string_view(lines).substr(std::exchange(skipped, 0));
      lines.clear();
    }
  }

 private:
  void add_gap(std::size_t column) {
    gaps_.push_back(column);
    texts_.emplace_back();
  }

  const gdl::Query* query_;
  std::vector<std::string> texts_{1};  ///< Before each gap, and after the last.
  std::vector<std::size_t> gaps_;
};

std::string as_it_is(std::string text) { return text; }

std::string inside_quotes(std::string text) {
  text = reasoner::quoted(text);
  return text.substr(1, text.size() - 2);
}

}  // namespace

void print_answers(const gdl::Query& query, const reasoner::Table& answers, std::ostream& out) {
  AnswerForm form(query);
  form.add_expressions(query.literals);
  form.add_text("\n");
  form.print(answers, as_it_is, 0, out);
}

void print_answers_as_json(const gdl::Query& query, const reasoner::Table& answers, std::ostream& out) {
  AnswerForm form(query);
  std::vector<std::string> names;
  names.reserve(query.variables.size());
  form.add_text(",{");
  for (std::size_t i = 0; i < query.variables.size(); ++i) {
    const std::string& name = names.emplace_back(reasoner::quoted(query.variables[i].substr(1)));
    form.add_text(fmt::format("{}{}:\"", i == 0 ? "" : ",", name));
    form.add_variable(i);
    form.add_text("\"");
  }
  form.add_text("}");
  out << fmt::format(R"({{"count":{},"variables":[{}],"answers":[)", answers.size(), fmt::join(names, ","));
  form.print(answers, inside_quotes, 1, out);
  out << "]}\n";
}

}  // namespace ruletick::cli
