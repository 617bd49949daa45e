#include "gdl/lint/warnings.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace ruletick::gdl::lint {

Diagnostic warning_at(Span span, std::string message, std::string help) {
  Diagnostic warning = error_at(span, std::move(message), std::move(help));
  warning.severity = Severity::warning;
  return warning;
}

std::string lines_text(std::span<const Span> spans) {
  constexpr std::size_t most_listed = 12;
  std::set<std::size_t> distinct;
  for (const Span span : spans) distinct.insert(span.source->line_of(span.begin));
  const std::vector<std::size_t> lines(distinct.begin(), distinct.end());
  if (lines.size() <= 1) return fmt::format("line {}", fmt::join(lines, ""));
  const std::size_t listed = std::min(lines.size() - 1, most_listed);
  return fmt::format("lines {} and {}", fmt::join(std::span(lines).first(listed), ", "),
                     listed + 1 == lines.size() ? std::to_string(lines.back())
                                                : fmt::format("{} more", lines.size() - listed));
}

bool Warnings::has_room(Kind kind) const {
  // What only other programs mind is a habit of the author's, so one example is enough.
  const std::size_t most_shown = kind >= Kind::order ? 1 : 12;
  const auto series = series_.find(kind);
  return series == series_.end() || series->second.shown.size() < most_shown;
}

Diagnostic& Warnings::add(Kind kind, Span span, std::string message, std::string help) {
  Series& series = series_[kind];
  if (has_room(kind)) return series.shown.emplace_back(warning_at(span, std::move(message), std::move(help)));
  if (span.source->line_of(span.begin) != series.shown.back().place.line) series.others.push_back(span);
  return unshown_ = {};
}

Diagnostics Warnings::list() const {
  Diagnostics all;
  for (const auto& [kind, series] : series_) {
    all.insert(all.end(), series.shown.begin(), series.shown.end());
    if (!series.others.empty())
      all.back().notes.push_back({"more of this kind: " + lines_text(series.others)});
  }
  std::ranges::stable_sort(all, {},
                           [](const Diagnostic& d) { return std::pair(d.place.line, d.place.column); });
  return all;
}

}  // namespace ruletick::gdl::lint
