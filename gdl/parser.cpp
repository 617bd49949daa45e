#include "gdl/parser.hpp"

#include <algorithm>
#include <optional>

#include <boost/spirit/home/x3.hpp>
#include <fmt/core.h>

namespace ruletick::gdl {
namespace {

namespace x3 = boost::spirit::x3;
using Iterator = std::string_view::const_iterator;

// After this many, the file is probably not KIF at all.
constexpr std::size_t max_syntax_errors = 50;

/// The grammar's actions: they grow the tree of one top-level expression.
struct TreeBuilder {
  const Source* source;
  std::vector<Expression> open;  ///< The root, then each list that has not closed yet.

  [[nodiscard]] Span span(const boost::iterator_range<Iterator>& range) const {
    const auto offset = [&](Iterator at) { return static_cast<std::uint32_t>(at - source->text().begin()); };
    return {.source = source, .begin = offset(range.begin()), .end = offset(range.end())};
  }
};

namespace grammar {

const auto on_word = [](auto& context) {
  auto& tree = x3::get<TreeBuilder>(context);
  tree.open.back().items.push_back({.span = tree.span(x3::_attr(context))});
};
const auto on_open = [](auto& context) {
  auto& tree = x3::get<TreeBuilder>(context);
  tree.open.push_back({.span = tree.span(x3::_attr(context))});
  x3::_pass(context) = tree.open.size() <= max_nesting + 1;
};
const auto on_close = [](auto& context) {
  auto& tree = x3::get<TreeBuilder>(context);
  Expression list = std::move(tree.open.back());
  tree.open.pop_back();
  list.span.end = tree.span(x3::_attr(context)).end;
  tree.open.back().items.push_back(std::move(list));
};

// The character classes are spelt out because x3::space and x3::graph abort on bytes above 127.
const auto comment = ';' >> *(x3::char_ - '\r' - '\n');
const auto no_break_space = x3::lit('\xC2') >> x3::lit('\xA0');  // Comes with text pasted from a web page.
const auto blank = x3::lit(' ') | '\t' | '\r' | '\n' | '\f' | no_break_space | x3::omit[comment];
const auto letter = x3::char_('!', '~') - '(' - ')' - ';';

const x3::rule<struct List> list = "list";
const auto word = x3::raw[x3::lexeme[+letter]][on_word];
// Rules do not nest, so one that starts inside a list shows that the list was left open.
const auto rule_start = '(' >> x3::lexeme["<=" >> !letter];
const auto list_def = (x3::raw['('][on_open] > *(word | (!rule_start >> list))) > x3::raw[')'][on_close];
BOOST_SPIRIT_DEFINE(list)

}  // namespace grammar

class Parser {
 public:
  Parser(const Source& source, Diagnostics& diagnostics) : source_(&source), diagnostics_(&diagnostics) {}

  std::vector<Expression> run() && {
    if (text().find('\0') != std::string_view::npos) {
      report(error_at(byte_at(0), "the file is not plain text: it holds zero bytes, as UTF-16 does",
                      "save it as UTF-8"));
      return {};
    }
    for (std::size_t at = skip_blanks(0); at < text().size() && errors_ < max_syntax_errors;) {
      at = skip_blanks(text()[at] == ')' ? reject_extra_parenthesis(at) : read_expression(at));
    }
    return std::move(expressions_);
  }

 private:
  [[nodiscard]] std::string_view text() const { return source_->text(); }
  [[nodiscard]] Iterator iterator(std::size_t at) const {
    return text().begin() + static_cast<std::ptrdiff_t>(at);
  }
  [[nodiscard]] std::size_t column_of(std::size_t at) const {
    return at - source_->line_start(source_->line_of(at));
  }
  [[nodiscard]] Span byte_at(std::size_t at) const {
    return {.source = source_,
            .begin = static_cast<std::uint32_t>(at),
            .end = static_cast<std::uint32_t>(at + 1)};
  }
  [[nodiscard]] std::size_t skip_blanks(std::size_t at) const {
    Iterator first = iterator(at);
    x3::parse(first, text().end(), *grammar::blank);
    return first - text().begin();
  }
  void report(Diagnostic diagnostic) {
    diagnostics_->push_back(std::move(diagnostic));
    ++errors_;
  }

  /// Returns where to go on.
  std::size_t read_expression(std::size_t start) {
    TreeBuilder tree{.source = source_, .open = std::vector<Expression>(1)};
    Iterator first = iterator(start);
    try {
      if (x3::phrase_parse(first, text().end(), x3::with<TreeBuilder>(tree)[grammar::word | grammar::list],
                           grammar::blank)) {
        expressions_.push_back(std::move(tree.open.front().items.front()));
        return first - text().begin();
      }
    } catch (const x3::expectation_failure<Iterator>& failure) {
      first = failure.where();
    }
    const std::size_t stop = skip_blanks(first - text().begin());
    if (stop < text().size() && text()[stop] != '(') {
      report(
          error_at(byte_at(stop), "only ASCII letters, digits and punctuation may stand outside a comment"));
      return next_sentence(stop, column_of(start));
    }
    const std::size_t next = next_sentence(start, column_of(start));
    if (tree.open.size() > max_nesting && stop < next) {
      report(
          error_at(byte_at(start), fmt::format("parentheses nest deeper than the limit of {}", max_nesting)));
      return next;
    }
    if (stop < next && is_balanced(start, next)) {
      report(error_at(byte_at(stop), "`<=` starts a rule, so it cannot stand inside one",
                      "with the extensions, \"at most\" is `=<`"));
      return next;
    }
    reject_unclosed(start, std::min(next, stop));
    return std::min(next, stop);
  }

  /// The first later line that opens a list no further right than `column`.
  [[nodiscard]] std::size_t next_sentence(std::size_t after, std::size_t column) const {
    for (std::size_t line = source_->line_of(after) + 1; line <= source_->line_count(); ++line) {
      const std::string_view words = source_->line_text(line);
      const std::size_t indent = words.find_first_not_of(" \t");
      if (indent <= column && words[indent] == '(') return source_->line_start(line) + indent;
    }
    return text().size();
  }

  [[nodiscard]] bool is_balanced(std::size_t begin, std::size_t end) const {
    std::ptrdiff_t depth = 0;
    for (std::size_t at = begin; at < end; at = skip_blanks(at + 1))
      depth += (text()[at] == '(' ? 1 : 0) - (text()[at] == ')' ? 1 : 0);
    return depth == 0;
  }

  /// Everything before `start` balances, so the fault is in the sentence that begins there.
  void reject_unclosed(std::size_t start, std::size_t next) {
    Diagnostic error = error_at(byte_at(start), "this `(` is never closed");
    if (next < text().size()) {
      error.notes.push_back(
          {"a `)` is missing before this, which seems to start the next sentence", place_of(byte_at(next))});
    } else {
      error.notes.push_back({"the file ends before its `)`"});
    }
    report(std::move(error));
  }

  /// A `)` too many closes a rule early, and the rest of its body then reads as sentences of their own.
  /// Those are indented under the rule, or share its line.
  std::size_t reject_extra_parenthesis(std::size_t at) {
    const auto is_rule = [](const Expression& e) {
      return !e.items.empty() && e.items[0].span.text() == "<=";
    };
    auto owner = expressions_.end();
    for (std::size_t leftmost = text().size(); owner != expressions_.begin();) {
      const std::size_t column = column_of((--owner)->span.begin);
      if (is_rule(*owner) && column < leftmost) break;
      if (is_rule(*owner) || column == 0 || owner == expressions_.begin()) {
        owner = expressions_.end() - 1;
        break;
      }
      leftmost = std::min(leftmost, column);
    }
    if (owner == expressions_.end() || skip_blanks(expressions_.back().span.end) != at) {
      report(error_at(byte_at(at), "this `)` closes nothing"));
    } else {
      Diagnostic error = error_at(byte_at(owner->span.begin), "this sentence has a `)` too many");
      if (owner + 1 != expressions_.end()) {
        error.notes.push_back(
            {"the rule closes here, before its body is over", place_of(byte_at(owner->span.end - 1))});
      }
      error.notes.push_back({"this `)` closes nothing", place_of(byte_at(at))});
      report(std::move(error));
      expressions_.erase(owner, expressions_.end());
    }
    while (at < text().size() && text()[at] == ')') at = skip_blanks(at + 1);
    return at;
  }

  const Source* source_;
  Diagnostics* diagnostics_;
  std::vector<Expression> expressions_;
  std::size_t errors_ = 0;
};

}  // namespace

std::vector<Expression> parse(const Source& source, Diagnostics& diagnostics) {
  return Parser(source, diagnostics).run();
}

}  // namespace ruletick::gdl
