#include "window/lookback_windows.h"

namespace windowcli {

Placement LookbackWindows::place(const Row& row) {
  if (!batch_) batch_ = {stage_.aggregates.allocate(), rows_, {row.time, row.time}};
  stage_.aggregates.add(batch_->slot, row.index);
  ++rows_;
  key_ = row.key;
  if (row.block.conditions[row.index] != 0) {
    triggered_ = checked_window(Moment{row.time} - stage_.rules.window.size, row.time, row.line());
  }
  return {.windows = 1, .has_bounds = false};
}

void LookbackWindows::send_batch() {
  if (!batch_) return;
  const Moment earliest = Moment{batch_->times.start} - stage_.rules.window.size;
  batches_.push(*batch_, stage_.aggregates);
  batch_.reset();
  while (batches_.oldest().times.start < earliest) batches_.pop(stage_.aggregates);
  if (!triggered_) return;

  const PartQueue::Part total = batches_.total(stage_.aggregates);
  Result result = stage_.result(*triggered_, key_, total.slot);
  result.stands_alone = true;
  stage_.listener.sent(result);
  stage_.listener.settled();
  stage_.aggregates.release(total.slot);
  triggered_.reset();
  count_coverage(total.first_row);
}

void LookbackWindows::count_coverage(int64_t first_row) {
  if (first_row < rows_sent_) {
    stage_.tally.in_several_windows += rows_sent_ - std::max(first_row, rows_repeated_);
    rows_repeated_ = rows_sent_;
  } else {
    stage_.tally.without_window += first_row - rows_sent_;
  }
  rows_sent_ = rows_;
}

void LookbackWindows::finish() { count_coverage(rows_); }

}  // namespace windowcli
