#include "gdl/extensions/declaration_reader.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "gdl/extensions/builtins.hpp"
#include "gdl/extensions/extended_reader.hpp"
#include "gdl/fuzzy/rewriter.hpp"

namespace ruletick::gdl {
namespace {

constexpr std::size_t max_included_files = 1000;

bool says_use(const Expression& sentence, std::string_view what) {
  return first_word(sentence) == "use" && sentence.items.size() == 2 &&
         lower_case(sentence.items[1].span.text()) == what;
}

bool switches_on(const Expression& sentence) {
  return says_use(sentence, "extensions") || says_use(sentence, "fuzzy");
}

/// A path is relative to the file that names it, and may stand in quotes.
std::filesystem::path path_in(const Expression& sentence) {
  const Application application(sentence);
  application.require(1, 1, fmt::format("({} FILE)", application.name.text()));
  std::string_view name = application.arguments[0].span.text();
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  return std::filesystem::path(sentence.span.source->name()).parent_path() / name;
}

class DeclarationReader {
 public:
  DeclarationReader(const Settings& settings, TermPool& terms, Description& description,
                    Diagnostics& diagnostics)
      : settings_(&settings), terms_(&terms), description_(&description), diagnostics_(&diagnostics) {}

  void run(std::vector<Expression> sentences) {
    const Source& main = *description_->sources.front();
    is_new(main.name());
    gather(std::move(sentences));
    declared().is_simulation = std::ranges::none_of(sentences_, [](const Expression& sentence) {
      const bool is_rule = first_word(sentence) == "<=" && sentence.items.size() > 1;
      const std::string word = first_word(is_rule ? sentence.items[1] : sentence);
      return word == "role" || word == "legal";
    });
    ExtendedReader reader(*terms_, *description_, declared().is_simulation);
    reader_ = &reader;
    // Names first, so that a file may use them before it defines them.
    for_each_sentence([&](const Expression& sentence) { add_name(sentence); });
    const bool is_fuzzy =
        std::ranges::any_of(sentences_, [](const Expression& e) { return says_use(e, "fuzzy"); });
    if (is_fuzzy) read_rule_base();
    for_each_sentence([&](const Expression& sentence) {
      if (!is_fuzzy || !fuzzy::is_fuzzy(sentence)) read(sentence);
    });
    declared().chance = reader.chance();
    report_unknown_settings(main);
  }

 private:
  Declarations& declared() { return description_->declarations; }

  bool is_new(const std::filesystem::path& path) {
    std::error_code is_a_pipe;
    return files_.insert(std::filesystem::weakly_canonical(path, is_a_pipe)).second;
  }

  void gather(std::vector<Expression> sentences) {
    for (Expression& sentence : sentences) {
      if (first_word(sentence) != "include") {
        sentences_.push_back(std::move(sentence));
        continue;
      }
      try {
        const std::filesystem::path path = path_in(sentence);
        if (files_.size() > max_included_files)
          throw InputError(path.string(), fmt::format("the limit is {} files", max_included_files));
        if (is_new(path))
          gather(parse(*description_->sources.emplace_back(read_source(path)), *diagnostics_));
      } catch (const InputError& error) {
        const Diagnostic& cause = error.diagnostics().front();
        diagnostics_->push_back(
            cause.place.line != 0
                ? cause
                : error_at(sentence.span, fmt::format("{}: {}", cause.place.file, cause.message)));
      }
    }
  }

  void for_each_sentence(const std::function<void(const Expression&)>& visit) {
    for (const Expression& sentence : sentences_) {
      try {
        if (!failed_.contains(&sentence)) visit(sentence);
      } catch (const InputError& error) {
        diagnostics_->push_back(error.diagnostics().front());
        failed_.insert(&sentence);
      }
    }
  }

  void read_rule_base() {
    const std::size_t faults = diagnostics_->size();
    fuzzy::Draft draft = fuzzy::read_rule_base(sentences_, *reader_, *terms_, *diagnostics_);
    if (diagnostics_->size() != faults) return;
    draft.base.resolution = settings_->resolution;
    try {
      declared().rule_base = fuzzy::rewrite(std::move(draft), *reader_, *description_);
    } catch (const InputError& error) {
      diagnostics_->push_back(error.diagnostics().front());
      description_->clauses.clear();
    }
  }

  void add_name(const Expression& sentence) {
    const std::string word = first_word(sentence);
    if (word == "define") {
      Application(sentence).require(2, 2, "(define NAME VALUE)` or `(define (NAME VARIABLE...) VALUE)");
      const Expression& name = sentence.items[1];
      const std::span<const Expression> variables = Application(name).arguments;
      reader_->define(name.is_list() ? name.items[0] : name, variables, sentence.items[2]);
    } else if (word == "parameter") {
      Application(sentence).require(2, 4, "(parameter NAME DEFAULT LEAST MOST)");
      reader_->define(sentence.items[1], {}, chosen_value(sentence));
    }
  }

  /// The user's value, or else the default. `1,2` stands for a list or a vector where the default is one.
  const Expression& chosen_value(const Expression& parameter) {
    const Expression& preset = parameter.items[2];
    const auto last_first = settings_->parameters | std::views::reverse;
    const auto setting = std::ranges::find(last_first, lower_case(parameter.items[1].span.text()),
                                           [](const auto& entry) { return lower_case(entry.first); });
    if (setting == last_first.end()) return preset;
    std::string text = setting->second;
    if (const std::string word = first_word(preset);
        (word == "list" || word == "vec") && !text.starts_with('('))
      text = fmt::format("({} {})", word, absl::StrReplaceAll(text, {{",", " "}}));
    const auto& source = description_->sources.emplace_back(
        std::make_shared<Source>(fmt::format("--set {}", setting->first), std::move(text)));
    Diagnostics errors;
    std::vector<Expression> values = parse(*source, errors);
    if (errors.empty() && values.size() == 1) return set_values_.emplace_back(std::move(values.front()));
    diagnostics_->push_back(error_at(parameter.items[1].span, fmt::format("{:?} is not one value for `{}`",
                                                                          setting->second, setting->first)));
    return preset;
  }

  void read(const Expression& sentence) {
    const std::string word = first_word(sentence);
    if (word == "use") {
      if (!switches_on(sentence))
        throw InputError(error_at(sentence.span, "the only things to use are `extensions` and `fuzzy`"));
    } else if (word == "parameter") {
      read_parameter(sentence);
    } else if (word == "grid" || word == "space" || word == "pattern" || word == "ticks_per_second") {
      if (!stated_.insert(word).second)
        throw InputError(error_at(sentence.span, fmt::format("`{}` is stated twice", word)));
      if (!declared().is_simulation && word != "space")
        throw InputError(
            error_at(sentence.span, fmt::format("`{}` is for simulations, and this is a game", word)));
      read_world(word, sentence);
    } else if (word != "define") {
      reader_->read(sentence);
    }
  }

  double number(const Expression& expression) {
    const Term value = reader_->constant(expression);
    if (!value.is_number()) throw InputError(error_at(expression.span, "a number belongs here"));
    return value.number();
  }

  void read_parameter(const Expression& sentence) {
    const std::span<const Expression> items = Application(sentence).arguments;
    Parameter& parameter =
        declared().parameters.emplace_back(Parameter{.name = std::string(items[0].span.text())});
    const Term value = parameter.value = reader_->constant(items[0]);
    const auto reject = [&](const std::string& wanted) {
      throw InputError(error_at(sentence.span, fmt::format("`{}` must be {}, not `{}`", parameter.name,
                                                           wanted, terms_->text(value))));
    };
    if (items.size() == 3) {
      if (first_word(items[2]) != "list")
        throw InputError(error_at(items[2].span, "a least and a most value belong here, or a `(list ...)`"));
      std::ranges::copy(reader_->constant(items[2]).arguments(), std::back_inserter(parameter.choices));
      if (std::ranges::count(parameter.choices, value) == 0) {
        const auto text = [&](Term choice) { return terms_->text(choice); };
        reject(fmt::format("one of {}", fmt::join(parameter.choices | std::views::transform(text), ", ")));
      }
    } else if (items.size() == 4) {
      const auto [least, most] = parameter.range.emplace(number(items[2]), number(items[3]));
      if (!value.is_number() || value.number() < least || value.number() > most)
        reject(fmt::format("a number from {} to {}", least, most));
    } else if (reader_->constant(items[1]).is_number() && !value.is_number()) {
      reject("a number");
    }
  }

  void read_world(const std::string& word, const Expression& sentence) {
    const Application application(sentence);
    if (word == "pattern") {
      declared().pattern = path_in(sentence);
    } else if (word == "ticks_per_second") {
      application.require(1, 1, "(ticks_per_second NUMBER)");
      if (declared().ticks_per_second.emplace(number(application.arguments[0])) <= 0)
        throw InputError(error_at(application.arguments[0].span, "the rate must be above 0"));
    } else if (word == "grid") {
      application.require(3, Builtin::many, "(grid AXIS AXIS FLUENT...)");
      declared().grid = settings_->grid.value_or(
          GridAxes{axis(application.arguments[0], true), axis(application.arguments[1], true)});
      add_families(application.arguments.subspan(2), Family::Kind::cells);
    } else {
      std::span<const Expression> rest = application.arguments;
      const auto is_axis = [&](const Expression& e) {
        return e.is_list() || axis_kind(reader_->constant(e));
      };
      for (; !rest.empty() && is_axis(rest.front()); rest = rest.subspan(1))
        declared().space.push_back(axis(rest.front(), false));
      if (declared().space.empty())
        throw InputError(
            error_at(sentence.span, "a space needs an axis", "write `(space AXIS... FLUENT...)`"));
      add_families(rest, Family::Kind::agents);
    }
  }

  [[nodiscard]] std::optional<Axis::Kind> axis_kind(Term term) const {
    if (term == Term(terms_->intern("unbounded"))) return Axis::Kind::unbounded;
    if (term.arguments().size() != 1 || !term.arguments()[0].is_number()) return std::nullopt;
    if (term.functor() == terms_->intern("bounded")) return Axis::Kind::bounded;
    return term.functor() == terms_->intern("wrapped") ? std::optional(Axis::Kind::wrapped) : std::nullopt;
  }

  Axis axis(const Expression& expression, bool of_grid) {
    const Term term = reader_->constant(expression);
    const std::optional<Axis::Kind> kind = axis_kind(term);
    if (!kind)
      throw InputError(
          error_at(expression.span, "an axis is `unbounded`, `(bounded SIZE)` or `(wrapped SIZE)`"));
    if (kind == Axis::Kind::unbounded) return {};
    const double size = term.arguments()[0].number();
    if (size <= 0 || size > max_coordinate || (of_grid && size != std::floor(size))) {
      throw InputError(
          error_at(expression.span, fmt::format("the size must be a {}number above 0 and up to {}, not {}",
                                                of_grid ? "whole " : "", max_coordinate, size)));
    }
    return {.kind = *kind, .size = size};
  }

  void add_families(std::span<const Expression> names, Family::Kind kind) {
    auto& families = declared().families;
    for (const Expression& name : names) {
      if (name.is_list() || name.is_variable() || read_number(name) || !declared().is_simulation)
        throw InputError(error_at(name.span, "the name of a simulation's fluent belongs here"));
      const auto is_same = [&](const Family& f) {
        return lower_case(f.name) == lower_case(name.span.text());
      };
      if (std::ranges::any_of(families, is_same))
        throw InputError(error_at(name.span, fmt::format("`{}` is listed twice", name.span.text())));
      families.add({.name = std::string(name.span.text()), .kind = kind, .span = name.span});
    }
    std::ranges::stable_partition(families, [](const Family& f) { return f.kind == Family::Kind::cells; });
  }

  void report_unknown_settings(const Source& main) {
    const std::vector<Parameter>& known = declared().parameters;
    for (const auto& setting : settings_->parameters) {
      const auto is_it = [&](const Parameter& p) { return absl::EqualsIgnoreCase(p.name, setting.first); };
      if (std::ranges::any_of(known, is_it)) continue;
      diagnostics_->push_back(
          {.place = {.file = main.name()},
           .message = fmt::format("there is no parameter `{}`", setting.first),
           .help = known.empty()
                       ? "the file declares none"
                       : fmt::format("the parameters are: {}",
                                     fmt::join(known | std::views::transform(&Parameter::name), ", "))});
    }
  }

  const Settings* settings_;
  TermPool* terms_;
  Description* description_;
  Diagnostics* diagnostics_;
  ExtendedReader* reader_ = nullptr;
  std::vector<Expression> sentences_;
  std::deque<Expression> set_values_;
  std::set<const Expression*> failed_;
  std::set<std::filesystem::path> files_;
  std::set<std::string> stated_;
};

}  // namespace

bool uses_extensions(const std::vector<Expression>& sentences) {
  return std::ranges::any_of(sentences, switches_on);
}

void read_with_extensions(std::vector<Expression> sentences, const Settings& settings, TermPool& terms,
                          Description& description, Diagnostics& diagnostics) {
  terms.enable_numbers();
  DeclarationReader(settings, terms, description, diagnostics).run(std::move(sentences));
}

}  // namespace ruletick::gdl
