#include "reasoner/kernel/executor.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/ranges.h>

#include "reasoner/kernel/portable.hpp"
#include "reasoner/kernel/x86.hpp"

namespace ruletick::reasoner {

std::vector<Executor> available_executors() {
  std::vector<Executor> executors;
#ifdef RULETICK_X86
  executors = x86_executors();
#endif
  executors.push_back(portable_executor());
  return executors;
}

Executor default_executor() {
  const std::vector<Executor> executors = available_executors();
  const char* wanted = std::getenv(executor_variable);
  if (wanted == nullptr || *wanted == '\0') return executors.front();
  const auto named = std::ranges::find(executors, std::string_view(wanted), &Executor::name);
  if (named != executors.end()) return *named;
  throw std::invalid_argument(
      fmt::format("{} is `{}`, but this machine has: {}", executor_variable, wanted,
                  fmt::join(executors | std::views::transform(&Executor::name), ", ")));
}

}  // namespace ruletick::reasoner
