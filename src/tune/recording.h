#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <boost/dynamic_bitset.hpp>

#include "run/observer.h"
#include "tune/disorder.h"
#include "tune/run_length_ticks.h"

namespace windowcli {

// Keeps what the operators need to judge each row, so that other settings can be tried without reading the
// input again.
class Recording final : public Observer, private Listener {
 public:
  // In order of arrival, from 1. It stands in for the row's line.
  using RowNumber = int64_t;
  using RowSet = boost::dynamic_bitset<>;  // by number
  static RowNumber number_of(const Verdict& verdict) { return verdict.block.lines[verdict.row]; }

  Needs needs() const override { return {Needs::Values::None}; }
  Receivers begin(const Plan& plan) override;

  const Timing& timing() const { return timing_; }
  const Disorder& disorder() const { return disorder_; }
  // A block lasts until the next.
  void for_each_block(absl::FunctionRef<void(const BlockPtr&)> visit) const;
  Metrics replay(const Rules& rules, Listener& listener) const;

  // The rest is for rules whose sessions rescue rows. Under others, rows do not depend on each other.
  RowNumber last_row() const { return last_row_; }
  bool is_in_play(RowNumber row) const { return page_of(row).kinds[index_of(row)] == RowKind::Add; }
  Tick time_of(RowNumber row) const { return page_of(row).times[index_of(row)]; }
  uint64_t key_of(RowNumber row) const {
    const Page& page = page_of(row);
    return page.key_codes.empty() ? 0 : page.key_codes[index_of(row)];
  }
  // Replays these rows alone, each against the watermark that it meets in the whole replay.
  void replay_only(const RowSet& rows, const Rules& rules, Listener& listener) const;

 private:
  // The columns of a Block, compressed: getting fresh memory from the system is slower than expanding them.
  struct Page {
    Ticks times;
    RunLengthTicks stamps;
    std::vector<RowKind> kinds;
    RawVector<PartitionId> partitions;
    Ticks watermarks;
    Ticks arrivals;
    Ticks gaps;
    RawVector<uint64_t> key_codes;
    RunLengthTicks watermark_times;  // for each row, the time that had set the watermark, whatever the lag
  };

  static constexpr size_t kRowsInAPage = 8192;
  static size_t page_number(RowNumber row) { return static_cast<size_t>(row - 1) / kRowsInAPage; }
  static size_t index_of(RowNumber row) { return static_cast<size_t>(row - 1) % kRowsInAPage; }
  const Page& page_of(RowNumber row) const { return pages_[page_number(row)]; }

  Interest interest() const override {
    return {.arrivals = true, .every_step = timing_.rules.sessions_rescue_rows()};
  }
  void arrived(const Block& block, size_t begin, size_t end) override;
  void judged(const Verdict& verdict) override;
  void append(Page& page, const Block& block, size_t begin, size_t end);
  // Fills in the rows whose numbers are in `part.lines`.
  static void gather(const Page& page, Block& part);
  uint64_t lasting_code(const Block& block, size_t row);

  Timing timing_;
  Disorder disorder_;
  std::optional<size_t> partitions_;
  RowNumber last_row_ = 0;
  RowNumber last_judged_ = 0;
  std::vector<Page> pages_;
  absl::flat_hash_map<std::string, uint64_t> long_keys_;
  Tally tally_{Held::RecordedRows};
};

}  // namespace windowcli
