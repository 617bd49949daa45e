#include "games/solving/storage.hpp"

#include <fstream>

#include <oneapi/tbb/parallel_for.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ruletick::games {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t rows_in_a_chunk = 4 * reasoner::lane_count;

}  // namespace

std::uint64_t usable_memory() {
  auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

MemoryBudget::Share::Share(MemoryBudget& budget, std::size_t bytes) : budget_(&budget, Release{bytes}) {
  if (budget.used_.fetch_add(bytes) + bytes > budget.limit_) throw Exhausted();
}

Pages::Pages(MemoryBudget& budget, std::size_t bytes) {
  // Linux aligns a mapping to huge pages if its size is a multiple of them.
  if (bytes > huge_page) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  share_ = {budget, bytes};
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  pages_ = {pages, Unmap{bytes}};
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
}

void Pages::Unmap::operator()(void* pages) const { munmap(pages, bytes); }

void RowList::add(std::span<const BitWord> row) {
  if (chunks_.empty() || chunks_.back().rows.size() == rows_in_a_chunk * width_) {
    chunks_.push_back({.share = {*budget_, rows_in_a_chunk * width_ * sizeof(BitWord)}});
    chunks_.back().rows.reserve(rows_in_a_chunk * width_);
  }
  std::ranges::copy(row, std::back_inserter(chunks_.back().rows));
  ++size_;
}

void RowList::take(RowList& other) {
  std::ranges::move(other.chunks_, std::back_inserter(chunks_));
  other.chunks_.clear();
  size_ += std::exchange(other.size_, 0);
}

void RowList::consume(const std::function<void(std::span<const BitWord>)>& visit) {
  tbb::parallel_for(std::size_t{0}, chunks_.size(), [&](std::size_t i) {
    const Chunk chunk = std::move(chunks_[i]);
    for (std::span<const BitWord> rest = chunk.rows; !rest.empty();) {
      const std::size_t size = std::min(rest.size(), reasoner::lane_count * width_);
      visit(rest.first(size));
      rest = rest.subspan(size);
    }
  });
  chunks_.clear();
  size_ = 0;
}

}  // namespace ruletick::games
