#include "games/trace/trace_browser.hpp"

#include "games/trace/replay.hpp"
#include "reasoner/interpreter/interpreter.hpp"

namespace ruletick::games {

TraceBrowser::TraceBrowser(const Game& game, reasoner::TraceFile& file, TraceReader& reader)
    : game_(&game), file_(&file), reader_(&reader), machine_(std::make_unique<reasoner::Interpreter>(game)) {
  const TraceLine* first = reader.next();
  if (first == nullptr) throw gdl::InputError(reader.error("the trace has no match"));
  const Entry start{.offset = file.line_offset(), .match = first->match};
  size_ = file.size();
  if (const std::optional<Entry> last = start_before(size_)) {
    last_number_ = last->match;
    has_several_ = last->offset > start.offset;
    file.seek(last->offset);
    while (const std::optional<Entry> entry = file.skim()) is_cut_short_ = entry->has_moves;
    is_cut_short_ |= file.has_skipped();
  }
  open(start);
  if (const std::optional<gdl::Diagnostic>& fault = record_.fault;
      fault && record_.steps.front().legal.empty())
    throw gdl::InputError(*fault);
}

std::optional<TraceBrowser::Entry> TraceBrowser::start_from(std::uint64_t offset) {
  file_->seek(offset);
  std::optional<Entry> entry = file_->skim();
  while (entry && entry->step != 0) entry = file_->skim();
  return entry;
}

std::optional<TraceBrowser::Entry> TraceBrowser::start_before(std::uint64_t offset) {
  std::optional<Entry> found;
  for (std::uint64_t reach = 1 << 16, from = offset; !found && from > 0; reach *= 4) {
    const std::uint64_t to = std::exchange(from, from - std::min(from, reach));
    for (auto entry = start_from(from); entry && entry->offset < to; entry = file_->skim()) {
      if (entry->step == 0) found = entry;
    }
  }
  return found;
}

bool TraceBrowser::next() { return open(start_from(offset_ + 1)); }
bool TraceBrowser::previous() { return open(start_before(offset_)); }

/// `play` numbers its matches in order, so bisection finds one. Traces that were joined or picked from need a
/// search.
bool TraceBrowser::go_to(std::uint64_t number) {
  std::uint64_t low = 0;
  for (std::uint64_t high = size_; low < high;) {
    const std::uint64_t middle = low + ((high - low) / 2);
    const std::optional<Entry> entry = start_from(middle);
    if (entry && entry->match == number) return open(entry);
    if (entry && entry->match < number) {
      low = entry->offset + 1;
    } else {
      high = middle;
    }
  }
  std::optional<Entry> entry = start_from(0);
  while (entry && (entry->match != number || entry->step != 0)) entry = file_->skim();
  return open(entry);
}

bool TraceBrowser::open(const std::optional<Entry>& start) {
  if (!start) return false;
  offset_ = start->offset;
  record_ = {.number = start->match};
  file_->seek(offset_);
  try {
    Match match(*game_, *machine_);
    replay_match(*reader_, reader_->next(), record_.number, match,
                 [&](const TraceLine&) { record_.add(match); });
  } catch (const gdl::InputError& error) {
    record_.fault = error.diagnostics().front();
    if (record_.steps.empty()) record_.steps.push_back({.state = as_set(game_->start)});
  }
  return true;
}

}  // namespace ruletick::games
