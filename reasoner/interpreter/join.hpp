#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "reasoner/interpreter/table.hpp"

namespace ruletick::reasoner {

/// Thrown when an evaluation has used up its allowance of work or of facts.
struct Exhausted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the evaluation is too large"; }
};

class Component;

/// What the joins of one evaluator share.
struct JoinContext {
  gdl::TermCache terms;
  /// Rows visited and steps run. It measures effort, and repeats exactly where time does not.
  std::uint64_t work = 0;
  std::uint64_t work_limit = std::numeric_limits<std::uint64_t>::max();
  std::vector<Component*> used;  ///< The components that hold facts which a new state or move outdates.
  std::vector<Term> recent;      ///< Compounds by their hash, one for each, in front of `terms`.

  void spend(std::uint64_t amount) {
    work += amount;
    if (work > work_limit) throw Exhausted();
  }
};

/// How a relation is asked for: a row of `demand` holds the arguments that a caller knows, and once the
/// component has run, `answers` has every fact that agrees with it. With no such arguments, that is the
/// whole relation.
struct Procedure {
  Component* component = nullptr;
  Table* demand = nullptr;
  Table* answers = nullptr;
};

/// Nested index loops that turn each new row of a source table into rows of a sink table. A cursor marks
/// the rows already seen, which is what makes evaluation semi-naive.
class Join {
 public:
  /// Returns whether the source had new rows.
  bool advance(JoinContext& context);
  void rewind() { cursor_ = 0; }

 private:
  friend class JoinBuilder;
  enum class Register : std::uint32_t {};
  struct Column {
    std::uint32_t column;
    Register value;
  };
  struct Step;
  /// Runs a step and those after it, and returns whether they were satisfied at least once.
  using Routine = bool (*)(const Step*, Term* registers, JoinContext&);
  /// The same for each row from this one on.
  using Loop = bool (*)(const Step*, Term* registers, JoinContext&, Row);
  struct Step {
    enum class Kind : std::uint8_t {
      each_row,
      absent,
      distinct,
      same,
      construct,
      call,
      emit,
      evaluate,
      each_number,
      take_apart
    };

    Kind kind;
    bool first_row_only = false;    ///< No later step reads what this one binds.
    bool first_proof_only = false;  ///< Neither this step nor a later one can change the emitted row.
    Routine routine = nullptr;
    Loop loop = nullptr;
    Table* table = nullptr;
    Index* index = nullptr;  ///< Null to scan the table.
    Component* callee = nullptr;
    gdl::SymbolId functor{};
    gdl::Function function{};
    std::vector<Register> operands;
    std::vector<Column> binds;
    std::vector<Column> checks;  ///< Made after the binds, for a variable that occurs twice.
    gdl::Span span;              ///< Of arithmetic, for its errors.
  };

  struct Routines;

  /// Gives each step the routine for its kind and its number of columns.
  void choose_routines();

  std::vector<Step> steps_;  ///< The source first, `emit` last.
  IdVector<Register, Term> registers_;
  Row cursor_ = 0;
};

/// Joins and the tables that they fill, run together to a fixpoint. Its joins call only components of
/// earlier strata, so it is never entered twice, and what a callee has answered is final.
class Component {
 public:
  Component(gdl::Level level, bool recursive) : level_(level), recursive_(recursive) {}

  [[nodiscard]] gdl::Level level() const { return level_; }
  Table& add_table(std::size_t arity) { return *tables_.emplace_back(std::make_unique<Table>(arity)); }
  Procedure add_procedure(std::size_t key_columns, std::size_t arity) {
    return {.component = this, .demand = &add_table(key_columns), .answers = &add_table(arity)};
  }
  void add_join(Join join) { joins_.push_back(std::move(join)); }

  /// Has each new row of `demand` answered by a function instead of by joins.
  void set_oracle(const Table& demand, std::function<void(std::span<const Term>)> oracle) {
    asked_ = &demand;
    oracle_ = std::move(oracle);
  }

  void run(JoinContext& context);
  void clear();

 private:
  gdl::Level level_;
  bool recursive_;
  bool used_ = false;
  std::vector<std::unique_ptr<Table>> tables_;
  std::vector<Join> joins_;
  std::function<void(std::span<const Term>)> oracle_;
  const Table* asked_ = nullptr;
  Row answered_ = 0;
};

}  // namespace ruletick::reasoner
