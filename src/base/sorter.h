#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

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

  int compare(const Rank& a, std::string_view a_text, const Rank& b, std::string_view b_text) const;
  std::string_view text_of(const Item& item) const { return {texts_.data() + item.offset, item.size}; }
  void drain_memory(const Visitor& visit);
  void radix_sort_by_third();
  void spill();
  void merge_runs(const Visitor& visit) const;

  TieBreak tie_break_;
  size_t memory_;
  std::vector<Item> items_;
  std::vector<Item> spare_;
  std::string texts_;
  std::optional<Spool> runs_;
  std::vector<uint64_t> run_ends_;
};

}  // namespace windowcli
