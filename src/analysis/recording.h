#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <span>

#include "replay/run.h"

namespace windowcli {

// Keeps what the core needs to judge each row, so that other settings can be tried without reading the input
// again.
class Recording final : public Audience, private Listener {
 public:
  // In order of arrival, from 1. It stands in for the row's line.
  using RowNumber = int64_t;
  static RowNumber number_of(const Verdict& verdict) { return verdict.block.lines[verdict.row]; }

  Needs needs() const override { return {Needs::Values::None}; }
  Listener& begin(const Job& job) override;

  const Timing& timing() const { return timing_; }
  const std::vector<std::shared_ptr<Block>>& blocks() const { return blocks_; }
  Tally replay(const Rules& rules, Listener& listener) const;

  // The rest is for rules whose sessions rescue rows. Under others, rows do not depend on each other.
  RowNumber last_row() const { return last_row_; }
  bool is_in_play(RowNumber row) const { return block_of(row).roles[index_of(row)] == Role::Add; }
  Tick time_of(RowNumber row) const { return block_of(row).times[index_of(row)]; }
  uint64_t key_of(RowNumber row) const {
    const Block& block = block_of(row);
    return block.key_codes.empty() ? 0 : block.key_codes[index_of(row)];
  }
  // Replays these rows alone, each against the clock that it meets in the whole replay.
  void replay_only(std::span<const RowNumber> rows, Rules rules, Listener& listener) const;

 private:
  static constexpr size_t kRowsInABlock = 8192;
  static size_t index_of(RowNumber row) { return static_cast<size_t>(row - 1) % kRowsInABlock; }
  const Block& block_of(RowNumber row) const {
    return *blocks_[static_cast<size_t>(row - 1) / kRowsInABlock];
  }

  Interest interest() const override {
    return {.arrivals = true, .every_step = timing_.rules.sessions_rescue_rows()};
  }
  void arrived(const Block& block, size_t begin, size_t end) override;
  void judged(const Verdict& verdict) override;
  void append(Block& kept, const Block& block, size_t begin, size_t end);
  uint64_t lasting_code(const Block& block, size_t row);

  Timing timing_;
  Traffic traffic_;
  RowNumber last_row_ = 0;
  std::vector<std::shared_ptr<Block>> blocks_;
  std::deque<Tick> clock_times_;  // for each row, the time that had set the clock, whatever the lag
  absl::flat_hash_map<std::string, uint64_t> long_keys_;
};

}  // namespace windowcli
