#include "reasoner/interpreter/join.hpp"

#include <algorithm>
#include <cmath>

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include "gdl/diagnostic.hpp"

namespace ruletick::reasoner {

/// Threaded code: each routine ends by jumping to the next step's, so each has its own branch history.
struct Join::Routines {
  static constexpr unsigned recent_bits = 12;

  static bool go_on(const Step* step, Term* registers, JoinContext& context) {
    ++context.work;  // The limit is checked once a row.
    return step[1].routine(step + 1, registers, context);
  }

  static auto operands(const Step* step, const Term* registers) {
    return [registers, places = step->operands.data()](std::size_t i) { return registers[index(places[i])]; };
  }

  template <std::size_t Binds>
  static bool accept(const Step* step, Term* registers, Row row) {
    const Term* cells = step->table->row(row);
    const Column* binds = step->binds.data();
    for (std::size_t i = 0; i < unrolled<Binds>(step->binds.size()); ++i)
      registers[index(binds[i].value)] = cells[binds[i].column];
    return step->checks.empty() || std::ranges::all_of(step->checks, [&](Column check) {
             return registers[index(check.value)] == cells[check.column];
           });
  }

  /// A source's rows, with those that arrive meanwhile.
  template <std::size_t Binds>
  static bool feed(const Step* step, Term* registers, JoinContext& context, Row row) {
    for (; row < step->table->size(); ++row) {
      context.spend(1);
      if (accept<Binds>(step, registers, row)) go_on(step, registers, context);
    }
    return true;
  }

  template <std::size_t Binds, bool Indexed>
  static bool loop(const Step* step, Term* registers, JoinContext& context, Row row) {
    const Row end = Indexed ? no_row : step->table->size();
    bool proved = false;
    for (; row != end; row = Indexed ? step->index->next(row) : row + 1) {
      context.spend(1);
      if (!accept<Binds>(step, registers, row)) continue;
      proved |= go_on(step, registers, context);
      if (step->first_row_only || (proved && step->first_proof_only)) break;
    }
    return proved;
  }

  /// The first row that agrees with the key. Without a key, that is row 0.
  template <std::size_t Width>
  [[gnu::always_inline]] static Row find(const Step* step, const Term* registers) {
    step->table->refresh();
    if constexpr (Width == 0) return step->table->size() == 0 ? no_row : 0;
    return step->index->find<Width>(operands(step, registers));
  }

  template <std::size_t Width>
  static bool each_row(const Step* step, Term* registers, JoinContext& context) {
    const Row first = find<Width>(step, registers);
    return first != no_row && step->loop(step, registers, context, first);
  }

  template <std::size_t Width, bool Present>
  static bool test(const Step* step, Term* registers, JoinContext& context) {
    return (find<Width>(step, registers) != no_row) == Present && go_on(step, registers, context);
  }

  template <bool Same>
  static bool compare(const Step* step, Term* registers, JoinContext& context) {
    const auto operand = operands(step, registers);
    return (operand(0) == operand(1)) == Same && go_on(step, registers, context);
  }

  [[gnu::noinline]] static Term intern(const Step* step, const Term* registers, JoinContext& context) {
    constexpr std::size_t usual_arity = 16;
    absl::InlinedVector<Term, usual_arity> arguments(step->operands.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = operands(step, registers)(i);
    return context.terms.compound(step->functor, arguments);
  }

  template <std::size_t Width>
  static bool construct(const Step* step, Term* registers, JoinContext& context) {
    const std::size_t arity = unrolled<Width>(step->operands.size());
    const auto operand = operands(step, registers);
    std::uint64_t hash = index(step->functor);
    for (std::size_t i = 0; i < arity; ++i) hash = gdl::mix(hash, operand(i));
    if (context.recent.empty()) context.recent.resize(std::size_t{1} << recent_bits);
    Term& term = context.recent[hash >> (64 - recent_bits)];
    bool is_known = term.functor() == step->functor && term.arguments().size() == arity;
    for (std::size_t i = 0; is_known && i < arity; ++i) is_known = term.arguments()[i] == operand(i);
    if (!is_known) term = intern(step, registers, context);
    context.work += arity;
    registers[index(step->binds.front().value)] = term;
    return go_on(step, registers, context);
  }

  template <std::size_t Width>
  static bool call(const Step* step, Term* registers, JoinContext& context) {
    const bool is_answered = Width == 0 && step->table->size() != 0;
    if (!is_answered && add_row<Width>(step, registers, context)) step->callee->run(context);
    return go_on(step, registers, context);
  }

  /// Returns whether the row is new. In a large table it costs misses of the cache and fresh memory, which a
  /// budget must count if it is to bound time.
  template <std::size_t Width>
  [[gnu::always_inline]] static bool add_row(const Step* step, Term* registers, JoinContext& context) {
    constexpr Row cached_rows = 100'000;
    constexpr Row huge_rows = 1'000'000;
    if (!step->table->insert<Width>(operands(step, registers))) return false;
    const Row rows = step->table->size();
    if (rows <= cached_rows) return true;
    if (rows > max_facts) throw Exhausted();
    context.spend((step->table->arity() + 4) * (rows > huge_rows ? 10 : 2));
    return true;
  }

  template <std::size_t Width>
  static bool emit(const Step* step, Term* registers, JoinContext& context) {
    add_row<Width>(step, registers, context);
    return true;
  }

  static double number(const Step* step, Term value, const JoinContext& context) {
    if (value.is_number() || step->function == gdl::Function::mix) return value.as_double();
    throw gdl::InputError(
        gdl::error_at(step->span, fmt::format("`{}` is not a number", context.terms.pool().text(value))));
  }

  static bool copy(const Step* step, Term* registers, JoinContext& context) {
    registers[index(step->binds.front().value)] = operands(step, registers)(0);
    return go_on(step, registers, context);
  }

  static bool evaluate(const Step* step, Term* registers, JoinContext& context) {
    const auto operand = operands(step, registers);
    const double a = number(step, operand(0), context);
    const double b = number(step, operand(step->operands.size() - 1), context);
    const double result = gdl::apply(step->function, a, b);
    if (step->binds.empty()) return result != 0 && go_on(step, registers, context);
    if (!std::isfinite(result))
      throw gdl::InputError(gdl::error_at(step->span, gdl::explain_failure(step->function, b == 0)));
    registers[index(step->binds.front().value)] = Term(result);
    return go_on(step, registers, context);
  }

  static bool each_number(const Step* step, Term* registers, JoinContext& context) {
    constexpr double most_exact = 0x1p53;
    const auto operand = operands(step, registers);
    const double first = std::ceil(number(step, operand(0), context));
    const double last = number(step, operand(1), context);
    if (step->binds.empty()) {
      const Term value = operand(2);
      return value.is_number() && value.number() >= first && value.number() <= last &&
             value.number() == std::floor(value.number()) && go_on(step, registers, context);
    }
    if (last - first >= max_facts || std::abs(first) > most_exact || std::abs(last) > most_exact) {
      throw gdl::InputError(gdl::error_at(
          step->span,
          fmt::format("the range from {} to {} passes the limit of {} numbers, each within 2^53 of 0", first,
                      last, max_facts)));
    }
    bool proved = false;
    for (auto value = static_cast<std::int64_t>(first); static_cast<double>(value) <= last; ++value) {
      context.spend(1);
      registers[index(step->binds.front().value)] = Term(static_cast<double>(value));
      proved |= go_on(step, registers, context);
      if (proved && step->first_proof_only) break;
    }
    return proved;
  }

  static bool take_apart(const Step* step, Term* registers, JoinContext& context) {
    const Term whole = operands(step, registers)(0);
    if (whole.functor() != step->functor || whole.arguments().size() != step->binds.size()) return false;
    for (const auto [column, value] : step->binds) registers[index(value)] = whole.arguments()[column];
    return go_on(step, registers, context);
  }

  template <std::size_t Width>
  static Routine routine_for(const Step& step) {
    switch (step.kind) {
      case Step::Kind::each_row:
        return step.binds.empty() ? test<Width, true> : each_row<Width>;
      case Step::Kind::absent:
        return test<Width, false>;
      case Step::Kind::distinct:
        return compare<false>;
      case Step::Kind::same:
        return compare<true>;
      case Step::Kind::construct:
        return construct<Width>;
      case Step::Kind::call:
        return call<Width>;
      case Step::Kind::emit:
        return emit<Width>;
      case Step::Kind::evaluate:
        return step.function == gdl::Function::copy ? copy : evaluate;
      case Step::Kind::each_number:
        return each_number;
      default:
        return take_apart;
    }
  }

  template <std::size_t Binds>
  static Loop loop_for(const Step& step, bool is_source) {
    if (is_source) return feed<Binds>;
    return step.index != nullptr ? loop<Binds, true> : loop<Binds, false>;
  }
};

void Join::choose_routines() {
  for (Step& step : steps_) {
    const bool is_source = &step == steps_.data();
    step.routine =
        with_width(step.operands.size(), [&](auto width) { return Routines::routine_for<width()>(step); });
    step.loop = with_width(step.binds.size(),
                           [&](auto binds) { return Routines::loop_for<binds()>(step, is_source); });
  }
}

bool Join::advance(JoinContext& context) {
  const Step& source = steps_.front();
  source.table->refresh();
  if (cursor_ == source.table->size()) return false;
  source.loop(&source, registers_.data(), context, cursor_);
  cursor_ = source.table->size();
  return true;
}

void Component::run(JoinContext& context) {
  if (level_ != gdl::Level::constant && !std::exchange(used_, true)) context.used.push_back(this);
  try {
    while (asked_ != nullptr && answered_ < asked_->size()) oracle_(asked_->tuple(answered_++));
    for (bool again = true; again;) {
      again = false;
      context.spend(joins_.size());
      for (Join& join : joins_) again |= join.advance(context) && recursive_;
    }
  } catch (...) {
    clear();  // Or a later caller would take the unfinished answers for all of them.
    throw;
  }
}

void Component::clear() {
  used_ = false;
  answered_ = 0;
  for (const auto& table : tables_) table->clear();
  for (Join& join : joins_) join.rewind();
}

}  // namespace ruletick::reasoner
