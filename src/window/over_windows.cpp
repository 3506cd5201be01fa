#include "window/over_windows.h"

#include "base/ranges.h"

namespace windowcli {
namespace {

KeyId key_of_timer(const TimerWheel::Timer& timer) { return static_cast<KeyId>(timer.order >> 32); }

// Removes the first timer, and those that have its time and key.
std::span<const TimerWheel::Timer> take_peers(std::span<const TimerWheel::Timer>& timers) {
  size_t count = 1;
  while (count < timers.size() && timers[count].time == timers[0].time &&
         key_of_timer(timers[count]) == key_of_timer(timers[0]))
    ++count;
  return std::exchange(timers, timers.subspan(count)).first(count);
}

}  // namespace

Placement OverWindows::place(const Row& row) {
  const Window bounds = checked_window(row.time, Moment{row.time} + 1, row.line());
  if (row.key >= partitions_.size()) partitions_.resize(size_t{row.key} * 2 + 1);
  const bool is_late = context_.rules.lateness.test == LatenessRule::Test::KeyHasMovedOn
                           ? row.time <= partitions_[row.key].moved_to
                           : context_.watermark >= context_.rules.too_late_at(bounds, row.time);
  if (is_late) return {bounds, 1, 1};

  const Slot slot = context_.aggregates.allocate();
  context_.aggregates.add(slot, row.index);
  set_timer(row.time, row.key, slot);
  context_.metrics.note_open(++rows_waiting_);
  if (is_bounded_range()) postpone_cleanup(row.time, row.key);
  return {bounds, 1};
}

void OverWindows::set_timer(Tick time, KeyId key, uint64_t subject) {
  Partition& partition = partitions_[key];
  if (!std::exchange(partition.is_open, true)) context_.keys.hold(key);
  ++partition.timers;
  timers_.add({time, uint64_t{key} << 32 | partition.arrivals++, subject});
}

// Flink sets it half a range later than it must, so that it need not move with every row.
void OverWindows::postpone_cleanup(Tick time, KeyId key) {
  const Moment earliest = Moment{time} + *frame_.preceding + 1;
  std::optional<Tick>& cleanup = partitions_[key].cleanup;
  if (cleanup && *cleanup >= earliest) return;
  cleanup =
      static_cast<Tick>(std::min<Moment>(earliest + *frame_.preceding / 2, std::numeric_limits<Tick>::max()));
  set_timer(*cleanup, key, kCleanup);
}

void OverWindows::emit_due(Moment watermark) {
  for (Peers due = timers_.take_due(watermark); !due.empty();) ring(take_peers(due));
}

void OverWindows::ring(Peers peers) {
  const auto time = static_cast<Tick>(peers[0].time);
  const KeyId key = key_of_timer(peers[0]);
  Partition& partition = partitions_[key];
  std::optional<Slot> range;
  for (const TimerWheel::Timer& timer : peers) {
    if (timer.subject == kCleanup) continue;
    --rows_waiting_;
    const auto slot = static_cast<Slot>(timer.subject);
    if (frame_.unit == WindowRule::Frame::Unit::Rows) {
      join_and_emit(time, key, slot);
    } else if (range) {
      context_.aggregates.merge(*range, slot);
      context_.aggregates.release(slot);
    } else {
      range = slot;
    }
  }
  if (range) join_and_emit(time, key, *range);
  partition.moved_to = time;
  if (partition.cleanup == time) forget(partition);
  if ((partition.timers -= std::ssize(peers)) == 0 && !partition.moved_to) {
    partition.is_open = false;
    context_.keys.release(key);
  }
}

void OverWindows::join_and_emit(Tick time, KeyId key, Slot slot) {
  AggregateStore& aggregates = context_.aggregates;
  Partition& partition = partitions_[key];
  const Window bounds{time, time + 1};
  if (!frame_.preceding) {
    if (!partition.total) partition.total = aggregates.allocate();
    aggregates.merge(*partition.total, slot);
    aggregates.release(slot);
    return context_.emit_alone(bounds, key, *partition.total);
  }
  partition.parts.push({slot, partition.rows++, {time, time}}, aggregates);
  const auto distance = [&](const TwoStacks::Part& part) {
    return is_bounded_range() ? Moment{time} - part.times.start : Moment{partition.rows} - 1 - part.first_row;
  };
  while (distance(partition.parts.oldest()) > *frame_.preceding) partition.parts.pop(aggregates);
  partition.parts.visit_total(
      aggregates, [&](const TwoStacks::Part& total) { context_.emit_alone(bounds, key, total.slot); });
}

// After this, a row of the key is on time however old it is.
void OverWindows::forget(Partition& partition) {
  while (!partition.parts.empty()) partition.parts.pop(context_.aggregates);
  partition.moved_to.reset();
  partition.cleanup.reset();
}

void OverWindows::finish(Moment /*last_watermark*/) {
  const Peers all = timers_.take_due(kNever);
  for (Peers rest = all; !rest.empty();) {
    const Peers peers = take_peers(rest);
    const auto time = static_cast<Tick>(peers[0].time);
    const int64_t rows =
        count_if(peers, [](const TimerWheel::Timer& timer) { return timer.subject != kCleanup; });
    if (rows > 0)
      context_.count_held({time, time + 1}, frame_.unit == WindowRule::Frame::Unit::Rows ? rows : 1);
  }
  for (Peers rest = all; context_.rules.retention.flushes() && !rest.empty();) ring(take_peers(rest));
}

}  // namespace windowcli
