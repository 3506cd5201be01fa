#include "base/sorter.h"

#include <algorithm>
#include <cstring>

namespace windowcli {
namespace {

struct Run {
  SpoolReader reader;
  Sorter::Rank rank;
  std::string_view text;

  bool advance() {
    const std::optional<std::string_view> record = reader.next();
    if (!record) return false;
    std::memcpy(&rank, record->data(), sizeof rank);
    text = record->substr(sizeof rank);
    return true;
  }
};

}  // namespace

void Sorter::add(const Rank& rank, std::string_view text) {
  if (texts_.size() + items_.size() * sizeof(Item) >= memory_) spill();
  items_.push_back({rank, static_cast<uint32_t>(texts_.size()), static_cast<uint32_t>(text.size())});
  texts_.append(text).push_back('\0');  // the extra byte keeps offsets distinct, and they break the last tie
}

void Sorter::drain(const Visitor& visit) {
  if (!runs_) return drain_memory(visit);
  spill();
  merge_runs(visit);
  runs_.reset();
  run_ends_.clear();
}

inline int Sorter::compare(const Rank& a, std::string_view a_text, const Rank& b,
                           std::string_view b_text) const {
  if (a.first != b.first) return a.first < b.first ? -1 : 1;
  if (a.second != b.second) return a.second < b.second ? -1 : 1;
  if (a.third != b.third) return a.third < b.third ? -1 : 1;
  return tie_break_ == nullptr ? 0 : tie_break_(a_text, b_text);
}

void Sorter::drain_memory(const Visitor& visit) {
  const auto before = [this](const Item& a, const Item& b) {
    const int order = compare(a.rank, text_of(a), b.rank, text_of(b));
    return order != 0 ? order < 0 : a.offset < b.offset;
  };
  if (!std::is_sorted(items_.begin(), items_.end(), before)) std::sort(items_.begin(), items_.end(), before);
  for (const Item& item : items_) visit(item.rank, text_of(item));
  items_.clear();
  texts_.clear();
}

void Sorter::spill() {
  if (!runs_) runs_.emplace();
  drain_memory([this](const Rank& rank, std::string_view text) {
    runs_->append_record({reinterpret_cast<const char*>(&rank), sizeof rank}, text);
  });
  run_ends_.push_back(runs_->size());
}

void Sorter::merge_runs(const Visitor& visit) const {
  std::vector<Run> runs;
  runs.reserve(run_ends_.size());
  std::vector<Run*> heap;
  uint64_t begin = 0;
  for (const uint64_t end : run_ends_) {
    runs.push_back({SpoolReader(*runs_, std::exchange(begin, end), end)});
    if (runs.back().advance()) heap.push_back(&runs.back());
  }
  const auto after = [this](const Run* a, const Run* b) {
    const int order = compare(a->rank, a->text, b->rank, b->text);
    return order != 0 ? order > 0 : a > b;
  };
  std::make_heap(heap.begin(), heap.end(), after);
  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end(), after);
    Run* run = heap.back();
    bool more = true;
    // Nearly sorted input stays on one run for long, which needs no work on the heap.
    do {
      visit(run->rank, run->text);
      more = run->advance();
    } while (more && (heap.size() == 1 || after(heap.front(), run)));
    if (more) {
      std::push_heap(heap.begin(), heap.end(), after);
    } else {
      heap.pop_back();
    }
  }
}

}  // namespace windowcli
