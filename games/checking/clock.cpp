#include "games/checking/clock.hpp"

#include <algorithm>
#include <map>

#include "games/match/random_play.hpp"

namespace ruletick::games::checking {

Clock::Clock(Walker& walker) {
  constexpr std::uint64_t matches = 24;
  constexpr std::size_t longest = 40;
  using Parts = std::map<Family, std::uint64_t>;
  const auto add_differences = [](const Parts& a, const Parts& b, std::set<Family>& families) {
    std::vector<Parts::value_type> either;
    std::ranges::set_symmetric_difference(a, b, std::back_inserter(either));
    for (const auto& [family, part] : either) families.insert(family);
  };

  std::vector<Parts> by_step;
  std::set<Family> chosen;
  const std::uint64_t limit = walker.spent() + work_unit;
  for (std::uint64_t number = 0; number < matches && (number < 3 || walker.spent() < limit); ++number) {
    reasoner::RandomWords random(0, number);
    walker.restart();
    for (std::size_t step = 0;; ++step) {
      Parts parts;
      for (const Term& fluent : walker.state()) parts[family_of(fluent)] += fingerprint({&fluent, 1});
      if (step == by_step.size()) by_step.push_back(parts);
      add_differences(parts, by_step[step], chosen);
      add_differences(parts, by_step.front(), timed);
      if (walker.appearance().is_over() || step == longest) break;
      walker.make(walker.random_move(random));
    }
  }
  std::erase_if(timed, [&](const Family& family) { return chosen.contains(family); });
  if (!timed.empty()) find_limit(walker);
}

void Clock::find_limit(Walker& walker) {
  const auto is_timed = [&](Term fluent) { return timed.contains(family_of(fluent)); };
  const std::uint64_t limit = walker.spent() + (4 * work_unit);
  absl::flat_hash_set<std::uint64_t> seen;
  walker.restart();
  for (std::size_t step = 1; step <= default_step_limit && walker.spent() < limit; ++step) {
    if (walker.appearance().is_over() || !seen.insert(fingerprint(walker.state())).second) return;
    State state = walker.next(walker.joint_move(0));
    std::erase_if(state, std::not_fn(is_timed));
    std::ranges::remove_copy_if(walker.game().start, std::back_inserter(state), is_timed);
    if (!walker.enter(std::move(state)).terminal) continue;
    step_limit = step;
    goals_at_limit = walker.appearance().goals;
  }
}

}  // namespace ruletick::games::checking
