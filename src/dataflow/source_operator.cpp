#include "dataflow/source_operator.h"

#include <algorithm>

namespace windowcli {

namespace {

using Moves = WatermarkStrategy::Moves;

constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();
// Where many rows are not recent, looking for those that are costs more than it saves.
constexpr size_t kShortestUsefulScan = 4;
constexpr size_t kRowsAfterShortScan = 64;

// The first row of the batch that `row` is in, or `begin`.
size_t start_of_batch(const Block& block, size_t begin, size_t row) {
  while (row > begin && block.stamps[row - 1] == block.stamps[row]) --row;
  return row;
}

}  // namespace

SourceOperator::SourceOperator(WatermarkGenerator& generator, const WindowRule& windows, Listener& listener,
                               Operator& next)
    : generator_(generator), listener_(listener), next_(next) {
  if (strategy_.counts == WatermarkStrategy::Counts::RowsWithAWindow && windows.has_holes())
    windows_ = windows;
  const std::optional<Moment> patience = next.subscription().patience;
  // Only then does the watermark follow from the largest time alone.
  const bool is_plain = !windows_ && !generator.has_partitions() && !strategy_.idle_timeout &&
                        strategy_.moves != Moves::AfterNextBatch && strategy_.least_step <= 1 &&
                        strategy_.reads == WatermarkStrategy::Reads::EventTime;
  if (patience && is_plain)
    recent_ = static_cast<uint64_t>(std::clamp<Moment>(strategy_.time_for(*patience), 0, kNoLimit));
}

inline void SourceOperator::observe(const Block& block, size_t row) {
  if (strategy_.sees(block.kinds[row]) && (!windows_ || windows_->covers(block.times[row])))
    generator_.observe(block, row);
}

inline void SourceOperator::take_row(const Block& block, size_t row) {
  const bool moves_first = strategy_.moves == Moves::BeforeEachRow;
  if (!moves_first) next_.process(row, row + 1, watermark());
  observe(block, row);
  if (strategy_.moves_by_row()) generator_.advance();
  if (moves_first) next_.process(row, row + 1, watermark());
  next_.advance_event_time(watermark());
}

void SourceOperator::take(const Block& block, size_t begin, size_t end) {
  // A verdict tells where the watermark of the row's partition stood, and that moves with each row.
  const bool by_row = strategy_.moves_by_row() || (interest_.every_step && generator_.has_partitions());
  // The last batch may go on in the next block.
  const size_t recent_end = recent_ == 0 || begin == end ? begin
                            : by_row                     ? end
                                                         : start_of_batch(block, begin, end - 1);
  size_t next_scan = begin;
  for (size_t row = begin; row < end;) {
    if (stamp_ != block.stamps[row]) advance_processing_time(block.stamps[row], block.arrival(row));
    size_t taken = row;
    if (row >= next_scan && row + 1 < recent_end) {
      taken = take_recent_rows(block, row, recent_end);
      if (taken - row < kShortestUsefulScan) next_scan = taken + kRowsAfterShortScan;
    }
    if (taken > row) {
      row = taken;
    } else if (by_row) {
      take_row(block, row++);
    } else {
      row = take_batch(block, row, end);
    }
    if (strategy_.idle_timeout) generator_.note_arrival(block.arrival(row - 1));
  }
}

size_t SourceOperator::take_batch(const Block& block, size_t begin, size_t end) {
  const Tick* stamps = block.stamps.data();
  end = std::find_if(stamps + begin, stamps + end,
                     [first = stamps[begin]](Tick stamp) { return stamp != first; }) -
        stamps;
  next_.process(begin, end, watermark());
  next_.advance_event_time(watermark());
  if (windows_ || generator_.has_partitions() || !block.watermarks.empty() || end - begin == 1 ||
      generator_.current().origin.line == 0) {
    for (size_t row = begin; row < end; ++row) observe(block, row);
  } else {
    observe(block, scan_times(block, begin, end, std::nullopt).latest);
  }
  return end;
}

size_t SourceOperator::take_recent_rows(const Block& block, size_t begin, size_t end) {
  // The first rise is of interest in itself, and until then the watermark may be above every row.
  if (generator_.current().origin.line == 0) return begin;
  Scan scan = scan_times(block, begin, end, recent_);
  if (!strategy_.moves_by_row() && scan.end < end)
    scan = scan_times(block, begin, start_of_batch(block, begin, scan.end), recent_);
  if (scan.end == begin) return begin;
  next_.process(begin, scan.end, watermark());
  stamp_ = block.stamps[scan.end - 1];
  observe(block, scan.latest);
  if (strategy_.moves_by_row()) generator_.advance();
  next_.advance_event_time(watermark());
  return scan.end;
}

// It has no branch on the order of the times, which no processor can predict.
SourceOperator::Scan SourceOperator::scan_times(const Block& block, size_t begin, size_t end,
                                                std::optional<uint64_t> limit) const {
  const Tick* times = block.times.data();
  const RowKind* kinds = block.kinds.data();
  const RowKind last_seen = strategy_.last_kind_seen();
  const uint64_t most_behind = limit ? *limit - 1 : kNoLimit;
  Tick latest_time = generator_.tracker().latest_time();
  Scan scan{begin, begin};
  // Whole runs first, by their extremes alone. One that might end the scan is left to the loop below.
  constexpr size_t kRun = 32;
  std::optional<size_t> latest_run;
  for (; end - scan.end >= kRun; scan.end += kRun) {
    Tick low = times[scan.end];
    Tick high = low;
    for (size_t row = scan.end + 1; row < scan.end + kRun; ++row) {
      low = std::min(low, times[row]);
      high = std::max(high, times[row]);
    }
    RowKind last_kind = RowKind::Add;
    for (size_t row = scan.end; row < scan.end + kRun; ++row) last_kind = std::max(last_kind, kinds[row]);
    const Tick largest = std::max(latest_time, high);
    if (last_kind > last_seen || static_cast<uint64_t>(largest) - static_cast<uint64_t>(low) > most_behind)
      break;
    if (high > latest_time) latest_run = scan.end;
    latest_time = largest;
  }
  if (latest_run) scan.latest = std::find(times + *latest_run, times + end, latest_time) - times;
  for (; scan.end < end; ++scan.end) {
    const Tick time = kinds[scan.end] <= last_seen ? times[scan.end] : latest_time;
    const Tick largest = std::max(latest_time, time);
    if (static_cast<uint64_t>(largest) - static_cast<uint64_t>(time) > most_behind) break;
    scan.latest += (scan.end - scan.latest) & -static_cast<size_t>(time > latest_time);
    latest_time = largest;
  }
  return scan;
}

void SourceOperator::advance_processing_time(Tick stamp, Tick arrival) {
  end_batch();
  stamp_ = stamp;
  if (interest_.every_step) listener_.batch_began(stamp, generator_.current());
  next_.advance_processing_time(stamp);
  // What the wait releases leaves with the batch that ends it.
  if (strategy_.idle_timeout && generator_.wait_for(arrival)) next_.advance_event_time(watermark());
}

void SourceOperator::end_batch() {
  if (!stamp_) return;
  stamp_.reset();
  if (tells_end_of_rows_) next_.end_rows();
  if (strategy_.moves_after_results()) next_.end_batch();
  const bool went_idle = strategy_.idle_timeout && generator_.mark_idle_partitions();
  const bool moves = went_idle || (!strategy_.moves_by_row() && strategy_.moves != Moves::Never);
  if (moves && generator_.advance_after_batch()) next_.advance_event_time(watermark());
  next_.end_batch();
  if (interest_.every_step) listener_.batch_ended();
}

void SourceOperator::finish() {
  end_batch();
  next_.advance_processing_time(kEndOfInput);
  if (interest_.every_step) listener_.batch_began(kEndOfInput, {kNever, generator_.current().origin});
  next_.finish(generator_.is_idle() ? Operator::SourceStatus::Idle : Operator::SourceStatus::Active);
  if (interest_.every_step) listener_.batch_ended();
}

}  // namespace windowcli
