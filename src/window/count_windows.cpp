#include "window/count_windows.h"

namespace windowcli {

Placement CountWindows::place(const Row& row) {
  const int64_t size = stage_.rules.window.size;
  const int64_t hop = stage_.rules.window.hop;
  if (row.key >= by_key_.size()) by_key_.resize(size_t{row.key} * 2 + 1);
  Counter& counter = by_key_[row.key];
  if (counter.rows == 0) stage_.keys.hold(row.key);
  const int64_t position = counter.rows++;
  const int64_t rows_to_next_end = hop - position % hop;
  if (rows_to_next_end > size) return {};

  if (!counter.current) counter.current = {stage_.aggregates.allocate(), position, {row.time, row.time}};
  PartQueue::Part& part = *counter.current;
  stage_.aggregates.add(part.slot, row.index);
  part.times = {std::min(part.times.start, row.time), std::max(part.times.end, row.time)};
  ++counter.unsent;

  const bool ends_window = rows_to_next_end == 1;
  const bool precedes_window = (Int128{counter.rows} + size) % hop == 0;
  if (ends_window || precedes_window) {
    counter.parts.push(part, stage_.aggregates);
    counter.current.reset();
  }
  if (ends_window) filled_ = row.key;
  return {.windows = (size - rows_to_next_end) / hop + 1, .has_bounds = false};
}

void CountWindows::send(KeyId key) {
  Counter& counter = by_key_[key];
  const PartQueue::Part total = counter.parts.total(stage_.aggregates);
  Result result = stage_.result(total.times, key, total.slot);
  result.has_ended = true;
  result.stands_alone = true;
  stage_.listener.sent(result);
  stage_.aggregates.release(total.slot);
  counter.unsent = 0;

  const Int128 next_first_row = Int128{counter.rows} + stage_.rules.window.hop - stage_.rules.window.size;
  while (!counter.parts.empty() && counter.parts.oldest().first_row < next_first_row) {
    counter.parts.pop(stage_.aggregates);
  }
  if (counter.parts.empty()) {
    counter.rows = 0;
    stage_.keys.release(key);
  }
}

void CountWindows::finish() {
  for (const Counter& counter : by_key_) stage_.tally.waiting += counter.unsent;
}

}  // namespace windowcli
