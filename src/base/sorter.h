#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/raw_vector.h"
#include "base/spool.h"

namespace windowcli {

// A stable sort of any number of texts in bounded memory: what does not fit goes to disk in sorted runs.
class Sorter {
 public:
  // Decides most comparisons without a look at the text.
  struct Rank {
    int64_t first = 0;
    int64_t second = 0;
    uint64_t third = 0;
  };
  // Orders texts of equal rank, as strcmp does.
  using TieBreak = int (*)(std::string_view, std::string_view);
  using Visitor = std::function<void(const Rank&, std::string_view)>;

  static constexpr size_t kDefaultMemory = 16 << 20;

  explicit Sorter(TieBreak tie_break = nullptr, size_t memory = kDefaultMemory)
      : tie_break_(tie_break), memory_(memory) {}

  void add(const Rank& rank, std::string_view text);
  // Visits everything in order, and leaves the sorter empty.
  void drain(const Visitor& visit);

 private:
  struct Item {
    Rank rank;
    uint32_t offset;
    uint32_t size;
  };
  // An item's index, and above it what the item is being sorted by.
  using Place = uint64_t;
  static constexpr int kIndexBits = 32;

  const Item& item_at(Place place) const { return items_[static_cast<uint32_t>(place)]; }
  int compare(const Rank& a, std::string_view a_text, const Rank& b, std::string_view b_text) const;
  std::string_view text_of(const Item& item) const { return {texts_.data() + item.offset, item.size}; }
  void drain_memory(const Visitor& visit);
  void sort(std::span<Place> places);
  // Gives each place the first bits in which their ranks differ, and returns how many those are.
  int mark_with_leading_bits(std::span<Place> places) const;
  void radix_sort(std::span<Place> places, int bits);
  void spill();
  void merge_runs(const Visitor& visit) const;

  TieBreak tie_break_;
  size_t memory_;
  std::vector<Item> items_;
  RawVector<Place> order_, spare_;
  RawVector<char> texts_;
  size_t texts_used_ = 0;
  std::optional<Spool> runs_;
  std::vector<uint64_t> run_ends_;
};

}  // namespace windowcli
