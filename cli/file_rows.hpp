#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace ruletick::cli {

/// Examines files on all threads, and hands each result to `take` in the files' order.
template <class Examine, class Take>
void for_each_file(const std::vector<std::string>& files, const Examine& examine, const Take& take) {
  using Result = std::invoke_result_t<Examine, const std::string&>;
  using tbb::filter_mode;
  std::size_t handed_out = 0;
  const auto hand_out = [&](tbb::flow_control& control) {
    if (handed_out == files.size()) control.stop();
    return handed_out++;
  };
  tbb::parallel_pipeline(4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, hand_out) &
                             tbb::make_filter<std::size_t, Result>(
                                 filter_mode::parallel, [&](std::size_t i) { return examine(files[i]); }) &
                             tbb::make_filter<Result, void>(filter_mode::serial_in_order, take));
}

/// Rows of cells in left-aligned columns.
inline std::string left_aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text.append(row[i]).append(widths[i] + 2 - row[i].size(), ' ');
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace ruletick::cli
