#include "reasoner/compiled/move_rows.hpp"

#include <algorithm>

#include "reasoner/circuit/choice.hpp"

namespace ruletick::reasoner {
namespace {

using gdl::Term;

// A guard saves a gate for each move of its row, and another row costs about this many.
constexpr std::size_t shortest_guarded_row = 7;

/// How much of two terms is alike: nothing, the functor, or the functor and so many arguments.
std::size_t common_prefix(Term a, Term b) {
  if (a.functor() != b.functor()) return 0;
  return 1 + (std::ranges::mismatch(a.arguments(), b.arguments()).in1 - a.arguments().begin());
}

class Arranger {
 public:
  Arranger(const std::vector<Term>& moves, const std::vector<Cube>& legal)
      : moves_(&moves), legal_(&legal), longest_(best_row_length(moves.size())) {}

  std::vector<std::size_t> run() && {
    if (!moves_->empty()) split(0, moves_->size());
    return std::move(rows_);
  }

 private:
  [[nodiscard]] Cube guard(std::size_t begin, std::size_t end) const {
    std::vector<Cube> cubes(legal_->begin() + static_cast<std::ptrdiff_t>(begin),
                            legal_->begin() + static_cast<std::ptrdiff_t>(end));
    return take_common(cubes);
  }

  void split(std::size_t begin, std::size_t end) {
    const std::size_t size = end - begin;
    if (size <= longest_) {
      add(begin, end);
      return;
    }
    const std::size_t prefix = common_prefix((*moves_)[begin], (*moves_)[end - 1]);
    for (std::size_t first = begin, last = begin + 1; last <= end; ++last) {
      if (last == end || common_prefix((*moves_)[last - 1], (*moves_)[last]) <= prefix)
        split(std::exchange(first, last), last);
    }
  }

  /// Joins the row before, unless that gets too long, or costs a guard that was worth having.
  void add(std::size_t begin, std::size_t end) {
    if (!rows_.empty() && rows_.back() + (end - begin) <= longest_) {
      const std::size_t before = begin - rows_.back();
      const std::size_t shared = guard(before, end).size();
      const auto loses = [&](std::size_t from, std::size_t to) {
        return to - from >= shortest_guarded_row && guard(from, to).size() > shared;
      };
      if (!loses(before, begin) && !loses(begin, end)) {
        rows_.back() += end - begin;
        return;
      }
    }
    rows_.push_back(end - begin);
  }

  const std::vector<Term>* moves_;
  const std::vector<Cube>* legal_;
  std::size_t longest_;
  std::vector<std::size_t> rows_;
};

}  // namespace

std::vector<std::size_t> arrange_in_rows(const std::vector<Term>& moves, const std::vector<Cube>& legal) {
  return Arranger(moves, legal).run();
}

}  // namespace ruletick::reasoner
