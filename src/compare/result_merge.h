#pragma once

#include <absl/functional/function_ref.h>

#include "compare/lineup.h"

namespace windowcli {

// One result of one side, as a lineup sees it.
class SideResult {
 public:
  SideResult(const Lineup& lineup, size_t side);

  // The times of `earlier`, if there is one, need not be parsed again.
  void read(std::string_view row, const SideResult* earlier = nullptr);

  std::string_view row() const { return row_; }
  std::string_view cell(size_t part) const {
    return std::string_view(row_).substr(cells_[part].first, cells_[part].second);
  }
  // In billionths, and for an end, less the side's padding. kNever if the cell is no time.
  Moment time(size_t part) const { return times_[part]; }
  // The aggregates, each with a break after it.
  const std::string& values() const { return values_; }

 private:
  static constexpr size_t kIsValue = ~size_t{0};
  static constexpr size_t kIsLeftOut = kIsValue - 1;

  const Lineup* lineup_;
  size_t side_;
  std::vector<size_t> parts_;  // by column
  std::string row_;
  std::vector<std::pair<size_t, size_t>> cells_;  // offsets and sizes, by part
  std::vector<Moment> times_;
  std::string values_;
};

// The results that go together, by side. Null where a side has none.
using MergedResults = std::span<const SideResult* const>;
const SideResult& any_present(MergedResults results);

// Visits all sides' results in the lineup's order, with one of each in memory at a time. Where a side repeats
// a result's bounds and keys, as count windows can, its nth goes with the nth of another.
//
// A side nearly always comes in that order. If not, it is sorted, and the merge begins again.
void merge_results(const Lineup& lineup, absl::FunctionRef<void()> begin,
                   absl::FunctionRef<void(MergedResults)> visit);

}  // namespace windowcli
