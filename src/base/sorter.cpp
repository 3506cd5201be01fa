#include "base/sorter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "base/integers.h"
#include "base/prefetch.h"
#include "base/short_copy.h"

namespace windowcli {
namespace {

constexpr size_t kFewestForRadixSort = 48;

// In the same order as the ranks.
using RankWords = std::array<uint64_t, 3>;
RankWords words_of(const Sorter::Rank& rank) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  return {static_cast<uint64_t>(rank.first) ^ kSign, static_cast<uint64_t>(rank.second) ^ kSign, rank.third};
}

struct SortedRun {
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
  if (texts_used_ + items_.size() * sizeof(Item) >= memory_) spill();
  if (texts_used_ + text.size() >= texts_.size()) {
    texts_.resize(texts_used_);
    texts_.resize(2 * (texts_used_ + text.size()) + 1);
  }
  items_.push_back({rank, static_cast<uint32_t>(texts_used_), static_cast<uint32_t>(text.size())});
  copy_text(text, &texts_[texts_used_]);
  texts_used_ += text.size();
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
  order_.resize(items_.size());
  std::iota(order_.begin(), order_.end(), 0);
  sort(order_);
  // The items and their texts lie in the order in which they came, so each would be a wait for memory.
  constexpr size_t kLookAhead = 16;
  for (size_t i = 0; i < order_.size(); ++i) {
    if (i + 2 * kLookAhead < order_.size()) prefetch_memory(&item_at(order_[i + 2 * kLookAhead]));
    if (i + kLookAhead < order_.size()) prefetch_memory(&texts_[item_at(order_[i + kLookAhead]).offset]);
    visit(item_at(order_[i]).rank, text_of(item_at(order_[i])));
  }
  items_.clear();
  texts_used_ = 0;
}

void Sorter::sort(std::span<Place> places) {
  const int bits = places.size() >= kFewestForRadixSort ? mark_with_leading_bits(places) : 0;
  if (bits == 0) {
    const auto before = [this](Place a, Place b) {
      const int order = compare(item_at(a).rank, text_of(item_at(a)), item_at(b).rank, text_of(item_at(b)));
      return order != 0 ? order < 0 : a < b;
    };
    if (!std::is_sorted(places.begin(), places.end(), before))
      std::sort(places.begin(), places.end(), before);
    return;
  }
  radix_sort(places, bits);
  for (size_t tie = 0, end = 0; tie < places.size(); tie = end) {
    while (end < places.size() && places[end] >> kIndexBits == places[tie] >> kIndexBits) ++end;
    if (end - tie > 1) sort(places.subspan(tie, end - tie));
  }
}

int Sorter::mark_with_leading_bits(std::span<Place> places) const {
  const RankWords any = words_of(item_at(places[0]).rank);
  RankWords varying{};
  for (const Place place : places) {
    const RankWords words = words_of(item_at(place).rank);
    for (size_t i = 0; i < words.size(); ++i) varying[i] |= words[i] ^ any[i];
  }
  for (Place& place : places) place = static_cast<uint32_t>(place);
  int bits = 0;
  for (size_t i = 0; i < varying.size(); ++i) {
    // The runs of ones in `varying`, from the highest.
    std::array<std::pair<int, int>, kIndexBits> runs{};
    size_t count = 0;
    for (uint64_t rest = varying[i]; rest != 0 && bits < kIndexBits; ++count) {
      const int above = std::countl_zero(rest);
      const int width = std::min(std::countl_one(rest << above), kIndexBits - bits);
      runs[count] = {above, width};
      rest &= ~(~uint64_t{0} << (64 - above - width));
      bits += width;
    }
    for (size_t at = 0; count > 0 && at < places.size(); ++at) {
      const uint64_t word = words_of(item_at(places[at]).rank)[i];
      uint64_t mark = places[at] >> kIndexBits;
      for (const auto& [above, width] : std::span(runs.data(), count))
        mark = mark << width | word << above >> (64 - width);
      places[at] = mark << kIndexBits | static_cast<uint32_t>(places[at]);
    }
  }
  return bits;
}

void Sorter::radix_sort(std::span<Place> places, int bits) {
  constexpr int kWidestDigit = 11;
  const int widest = std::min(kWidestDigit, static_cast<int>(std::bit_width(places.size())));
  const int width = ceil_div(bits, ceil_div(bits, widest));
  spare_.resize(places.size());
  std::span<Place> from = places;
  std::span<Place> to = spare_;
  std::array<uint32_t, 1 << kWidestDigit> starts;  // NOLINT(*-member-init): each pass clears what it uses
  const size_t mask = (size_t{1} << width) - 1;
  for (int shift = kIndexBits; shift < kIndexBits + bits; shift += width, std::swap(from, to)) {
    std::fill_n(starts.begin(), mask + 1, 0);
    for (const Place place : from) ++starts[place >> shift & mask];
    std::exclusive_scan(starts.begin(), starts.begin() + mask + 1, starts.begin(), 0U);
    for (const Place place : from) to[starts[place >> shift & mask]++] = place;
  }
  if (from.data() != places.data()) std::copy(from.begin(), from.end(), places.begin());
}

void Sorter::spill() {
  if (!runs_) runs_.emplace();
  drain_memory([this](const Rank& rank, std::string_view text) {
    runs_->append_record({reinterpret_cast<const char*>(&rank), sizeof rank}, text);
  });
  run_ends_.push_back(runs_->size());
}

void Sorter::merge_runs(const Visitor& visit) const {
  std::vector<SortedRun> runs;
  runs.reserve(run_ends_.size());
  std::vector<SortedRun*> heap;
  uint64_t begin = 0;
  for (const uint64_t end : run_ends_) {
    runs.push_back({SpoolReader(*runs_, std::exchange(begin, end), end)});
    if (runs.back().advance()) heap.push_back(&runs.back());
  }
  const auto after = [this](const SortedRun* a, const SortedRun* b) {
    const int order = compare(a->rank, a->text, b->rank, b->text);
    return order != 0 ? order > 0 : a > b;
  };
  std::make_heap(heap.begin(), heap.end(), after);
  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end(), after);
    SortedRun* run = heap.back();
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
