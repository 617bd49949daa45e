#include "reasoner/explain/reason.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace ruletick::reasoner {
namespace {

class Opener {
 public:
  explicit Opener(const Opening& opening) : opening_(opening) {}

  void visit(Reason& reason, std::size_t depth) {
    if (reason.find_reasons && (reason.is_vital || opening_.everything) && depth < opening_.depth &&
        lines_ < opening_.lines) {
      if (opened_.insert(reason.text).second) {
        reason.open();
        for (const Reason& rule : reason.reasons) lines_ += 1 + rule.reasons.size();
      } else {
        reason.remark = explained_above;
      }
    }
    for (Reason& below : reason.reasons) visit(below, depth + (below.is_rule ? 1 : 0));
  }

 private:
  Opening opening_;
  std::size_t lines_ = 0;
  std::set<std::string> opened_;
};

}  // namespace

void Reason::open() {
  if (!find_reasons) return;
  const std::function<void(Reason&)> find = find_reasons;
  if (remark == explained_above) remark.clear();
  find(*this);
  find_reasons = nullptr;
}

void open_up(Reason& root, const Opening& opening) { Opener(opening).visit(root, 0); }

const Reason* root_cause(const Reason& root) {
  const Reason* cause = nullptr;
  for (const Reason* at = &root; !at->reasons.empty();) {
    const auto failed = std::ranges::find(at->reasons, Truth::fails, &Reason::truth);
    if (failed == at->reasons.end()) break;
    at = &*failed;
    if (!at->is_rule && at->place.line != 0) cause = at;
  }
  return cause;
}

ReasonLine describe(const Reason& reason, std::string_view file) {
  std::string line = reason.text;
  if (reason.is_rule) {
    line = fmt::format("{} {}:{}", reason.truth == Truth::holds ? "by" : "not by", file, reason.place.line);
    const char* separator = " with ";
    for (const auto& [variable, value] : reason.bindings)
      line += fmt::format("{}{} = {}", std::exchange(separator, ", "), variable, value);
  }
  std::string comment = reason.remark;
  if (!reason.is_rule && reason.truth == Truth::fails && reason.place.line != 0) {
    comment = fmt::format("line {}{}{}{}{}", reason.place.line, reason.written == reason.text ? "" : ", ",
                          reason.written == reason.text ? "" : reason.written, comment.empty() ? "" : "; ",
                          comment);
  }
  return {std::move(line), std::move(comment)};
}

std::string join(const ReasonLine& line) {
  return line.comment.empty() ? line.statement : fmt::format("{}  ; {}", line.statement, line.comment);
}

const char* verdict(Truth truth) { return std::array{"?", "yes", "no"}.at(index(truth)); }

}  // namespace ruletick::reasoner
