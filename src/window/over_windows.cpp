#include "window/over_windows.h"

namespace windowcli {

Placement OverWindows::place(const Row& row) {
  const Window bounds = checked_window(row.time, Moment{row.time} + 1, row.line());
  if (row.key >= partitions_.size()) partitions_.resize(size_t{row.key} * 2 + 1);
  const bool is_late = context_.rules.lateness.test == LatenessRule::Test::KeyHasMovedOn
                           ? row.time <= partitions_[row.key].moved_to
                           : context_.watermark >= context_.rules.too_late_at(bounds, row.time);
  if (is_late) return {bounds, 1, 1};

  auto& slots = timer(row.time, row.key);
  if (slots.empty() || frame_.unit == WindowRule::Frame::Unit::Rows)
    slots.push_back(context_.aggregates.allocate());
  context_.aggregates.add(slots.back(), row.index);
  if (is_bounded_range()) postpone_cleanup(row.time, row.key);
  return {bounds, 1};
}

OverWindows::Timers::mapped_type& OverWindows::timer(Tick time, KeyId key) {
  Partition& partition = partitions_[key];
  if (!std::exchange(partition.is_open, true)) context_.keys.hold(key);
  const auto [position, is_new] = timers_.try_emplace({time, key});
  if (is_new) {
    ++partition.timers;
    due_.add({time, key, 0});
  }
  context_.metrics.note_open(std::ssize(timers_));
  return position->second;
}

// Flink sets it half a range later than it must, so that it need not move with every row.
void OverWindows::postpone_cleanup(Tick time, KeyId key) {
  const Moment earliest = Moment{time} + *frame_.preceding + 1;
  std::optional<Tick>& cleanup = partitions_[key].cleanup;
  if (cleanup && *cleanup >= earliest) return;
  cleanup =
      static_cast<Tick>(std::min<Moment>(earliest + *frame_.preceding / 2, std::numeric_limits<Tick>::max()));
  timer(*cleanup, key);
}

void OverWindows::emit_due(Moment watermark) {
  const std::vector<TimerWheel::Timer>& due = due_.take_due(watermark);
  const auto id_at = [&](size_t i) {
    return std::pair(static_cast<Tick>(due[i].time), static_cast<KeyId>(due[i].order));
  };
  for (size_t i = 0; i < due.size(); ++i) {
    if (i + KeyTable::kLookAhead < due.size()) timers_.prefetch(id_at(i + KeyTable::kLookAhead));
    const auto [time, key] = id_at(i);
    ring(time, key, timers_.extract(id_at(i)).mapped());
    Partition& partition = partitions_[key];
    if (--partition.timers == 0 && !partition.moved_to) {
      partition.is_open = false;
      context_.keys.release(key);
    }
  }
}

void OverWindows::ring(Tick time, KeyId key, const Timers::mapped_type& slots) {
  Partition& partition = partitions_[key];
  if (partition.cleanup == time) return forget(partition);
  partition.moved_to = time;
  for (const Slot slot : slots) join_and_emit(time, key, slot);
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
  for (const auto& [due, slots] : timers_) {
    if (!slots.empty()) context_.count_held({due.first, due.first + 1}, std::ssize(slots));
  }
  if (context_.rules.retention.flushes()) emit_due(kNever);
}

}  // namespace windowcli
