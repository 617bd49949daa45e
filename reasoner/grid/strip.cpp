#include "reasoner/grid/strip.hpp"

namespace ruletick::reasoner {

Strip::Strip(const Stencil& stencil, std::int64_t length, bool clips, const Reader& read, const Placer& place,
             const Executor& executor)
    : length_(length) {
  Signals flags;
  while (flags.size() < stencil.flags.size()) flags.push_back(plan_.read(circuit_, plan_.add_slot()));
  for (std::int64_t n = 0; n < length; ++n) {
    const Signals next = circuit_.add_copy(stencil.circuit, stencil.next, [&](NodeId input) {
      const Stencil::Read& what = stencil.reads.at(input);
      return what.source == Stencil::Source::flag ? flags[what.number] : read(*this, what, n);
    });
    const Signal inside = clips ? read(*this, {.source = Stencil::Source::inside}, n) : always;
    for (const PlaneId layer : first_ids<PlaneId>(next.size())) {
      plan_.stages[0].outputs.push_back({circuit_.both(next[index(layer)], inside),
                                         WindowSlot{.window = 1, .words = place(layer, n)}.slot()});
    }
  }
  for (const auto& [node, bits] : circuit_.constants())
    plan_.inputs.push_back({Signal(node), plan_.add_slot()});
  kernel_ = std::make_unique<Kernel>(circuit_, plan_, executor);
  memory_.resize(kernel_->size().slots);
  std::size_t slot = flags.size();
  for (const auto& [node, bits] : circuit_.constants()) memory_[static_cast<Slot>(slot++)].words.fill(bits);
}

Signal Strip::load(std::ptrdiff_t words) {
  const auto [entry, added] = loads_.try_emplace(words);
  if (added) entry->second = plan_.read(circuit_, WindowSlot{.words = words}.slot());
  return entry->second;
}

Signal Strip::shifted(Signal signal, std::int64_t distance) {
  if (distance == 0) return signal;
  const auto kind = distance > 0 ? Opcode::Kind::shift_right : Opcode::Kind::shift_left;
  return circuit_.compute({kind, static_cast<std::uint8_t>(std::abs(distance))}, signal);
}

double Strip::gates_per_cell() const {
  return static_cast<double>(kernel_->size().gates) / static_cast<double>(length_);
}

}  // namespace ruletick::reasoner
