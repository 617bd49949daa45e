#include "cli/summary_table.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "games/match/summary.hpp"

namespace ruletick::cli {

std::string summary_table(const reasoner::Game& game, const reasoner::Tally& tally) {
  constexpr std::size_t most_rows = 30;
  std::vector<std::vector<std::string>> rows(1);
  for (const gdl::Term role : game.roles) rows.back().push_back(game.terms().text(role));
  rows.back().insert(rows.back().end(), {"matches", "share", "95% interval"});
  const std::vector<games::Share> shares = games::shares(tally);
  for (const games::Share& share : shares | std::views::take(most_rows)) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const int goal : share.outcome) row.push_back(std::to_string(goal));
    row.insert(row.end(), {grouped(share.matches), fmt::format("{:.3f}%", 100 * share.share),
                           fmt::format("{:.3f}-{:.3f}%", 100 * share.low, 100 * share.high)});
  }
  std::string text = table(rows);
  if (shares.size() > most_rows)
    text += fmt::format("  and {}\n", counted(shares.size() - most_rows, "rarer outcome"));
  return text + fmt::format("\nLength in joint moves: mean {:.2f}, shortest {}, longest {}\n",
                            tally.mean_length(), tally.shortest, tally.longest);
}

}  // namespace ruletick::cli
