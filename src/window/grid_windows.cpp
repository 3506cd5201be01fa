#include "window/grid_windows.h"

#include "base/phrases.h"
#include "window/window_room.h"

namespace windowcli {

Placement GridWindows::place(const Row& row) {
  const Placement placement = grid_.place(row, context_.watermark);
  recent_windows_ = placement.dropped == 0 ? placement.windows : 0;
  if (context_.rules.window.empty_windows == WindowRule::EmptyWindows::Emitted) open_empty_windows(row);
  if (placement.dropped == placement.windows) return placement;
  if (windows_.empty()) check_room_for_windows(placement.windows - placement.dropped, kLeastBytesOfAWindow);
  batch_added_ = true;
  latest_joined_ = std::max<Moment>(latest_joined_, row.time);

  auto hint = recent_;
  for (int64_t i = placement.dropped; i < placement.windows; ++i) {
    const auto position = open(context_.rules.window.nth(placement.first, i).start, hint);
    if (i == placement.dropped) recent_ = position;
    if (i + 1 < placement.windows) hint = std::next(position);
    OpenWindow& window = position->second;
    const Slot slot = change(window, row.key);
    if (row.retracts) {
      context_.aggregates.retract(slot, row.index);
    } else {
      context_.aggregates.add(slot, row.index);
    }
    if (!context_.rules.retention.keeps_results()) hold(window, row);
  }
  return placement;
}

size_t GridWindows::add_plain_rows(const Block& block, const KeyId* keys, size_t begin, size_t end) {
  const Rules& rules = context_.rules;
  const auto [from, through] = grid_.recent_times();
  if (recent_windows_ == 0 || recent_ == windows_.end() || !takes_plain_rows_ ||
      grid_.drops_recent_times(context_.watermark) || context_.reports_as_late(recent_->second.bounds))
    return begin;
  const bool judges_rows = rules.lateness.test == LatenessRule::Test::RowBehindWatermark;
  const Moment last_late = judges_rows ? context_.watermark - rules.too_late_at({}, 0) : kBeforeAll;
  size_t stop = begin;
  for (; stop < end && block.kinds[stop] == RowKind::Add; ++stop) {
    const Tick time = block.times[stop];
    if (time < from || time > through || time <= last_late) break;
    latest_joined_ = std::max<Moment>(latest_joined_, time);
  }
  if (stop == begin) return begin;
  batch_added_ = true;
  if (recent_windows_ > 1) context_.metrics.in_several_windows += static_cast<int64_t>(stop - begin);
  auto position = recent_;
  for (int64_t i = 0; i < recent_windows_; ++i, ++position) {
    OpenWindow& window = position->second;
    const std::span<const KeySlot> index = window.slots.index();
    for (size_t row = 0; index.size() > 1 && row < stop - begin; ++row)
      prefetch_memory(&index[keys[row] & (index.size() - 1)]);
    for (size_t row = begin; row < stop; ++row)
      context_.aggregates.add(change(window, keys[row - begin]), static_cast<uint32_t>(row));
  }
  return stop;
}

void GridWindows::pass(const Row& row) {
  if (context_.rules.window.empty_windows == WindowRule::EmptyWindows::Skipped) return;
  grid_.place(row, context_.watermark);  // the first row fixes the grid
  open_empty_windows(row);
}

GridWindows::Windows::iterator GridWindows::open(Tick start, Windows::iterator hint) {
  if (hint != windows_.end() && hint->first == start) [[likely]]
    return hint;
  const auto position = windows_.try_emplace(hint, start);
  position->second.bounds = grid_.window_at(start);
  context_.metrics.note_open(std::ssize(windows_));
  next_expiry_ = std::min(next_expiry_, context_.rules.expired_at(position->second.bounds));
  return position;
}

inline Slot GridWindows::change(OpenWindow& window, KeyId key) {
  const Slot slot = window.slots.slot_of(key, context_);
  if (slot >= is_changed_.size()) is_changed_.resize(size_t{slot} * 2 + 1);
  if (std::exchange(is_changed_[slot], 1) != 0) return slot;
  if (window.changed.empty()) {
    changed_.push(&window);
    next_due_ = std::min(next_due_, context_.rules.due_at(window.bounds));
  }
  window.changed.push_back({key, slot});
  return slot;
}

void GridWindows::hold(OpenWindow& window, const Row& row) const {
  if (row.retracts) {
    // A row and its retraction cancel if both are still held.
    const auto held = window.held.find({row.time, row.block.retracted_lines[row.index]});
    if (held != window.held.end()) {
      window.held.erase(held);
      return;
    }
  }
  window.held.emplace(row.time, row.line());
  if (!context_.retracts && window.held.size() > 1) window.held.erase(window.held.begin());
}

void GridWindows::open_empty_windows(const Row& row) {
  Moment start = next_unopened_.value_or(grid_.earliest_start().value_or(row.time));
  const Moment empty = (row.time - context_.rules.window.size - start) / grid_.hop();
  if (empty > kMostEmptyWindowsInARow) {
    throw ValueError(fmt::format("the gap in time before this row would emit more than {} empty windows. "
                                 "Use a longer window or hop, or check the time of this row and --origin",
                                 with_commas(kMostEmptyWindowsInARow)),
                     row.line());
  }
  for (; start <= row.time; start += grid_.hop()) {
    const Window bounds = checked_window(start, start + context_.rules.window.size, row.line());
    change(open(bounds.start, windows_.end())->second, row.key);
  }
  next_unopened_ = start;
}

void GridWindows::emit_batch() {
  const Moment before = std::exchange(latest_joined_before_batch_, latest_joined_);
  if (std::exchange(batch_added_, false))
    emit_due(context_.rules.trigger.checked == TriggerRule::Checked::AtNextBatch ? before : latest_joined_);
}

void GridWindows::emit_while_due(Moment watermark) {
  const Rules& rules = context_.rules;
  Moment latest_released = kBeforeAll;
  while (!changed_.empty() && rules.due_at(changed_.top()->bounds) <= watermark) {
    OpenWindow& window = *changed_.top();
    changed_.pop();
    if (!window.held.empty()) {
      latest_released =
          std::max({latest_released, Moment{window.held.rbegin()->first}, rules.due_at(window.bounds)});
      window.held.clear();
    }
    emit(window);
  }
  next_due_ = changed_.empty() ? kNever + 1 : rules.due_at(changed_.top()->bounds);
  if (latest_released == kBeforeAll) return;
  retire(removal_time_);
  removal_time_ = std::max(removal_time_, latest_released);
}

void GridWindows::emit(OpenWindow& window) {
  const bool is_removed = context_.rules.expired_at(window.bounds) <= removal_time_;
  for (const KeySlot& changed : window.changed) is_changed_[changed.slot] = 0;
  if (!is_removed && !context_.retracts) {
    context_.emit(window.bounds, window.changed, window.firings);
  } else {
    const Retraction::Cause cause = context_.rules.retention.keeps_results()
                                        ? Retraction::Cause::NoRowsLeft
                                        : Retraction::Cause::ResultsNotKept;
    for (const auto [key, slot] : window.changed) {
      is_removed || context_.aggregates.is_empty(slot)
          ? context_.retract(window.bounds, key, cause)
          : context_.emit(window.bounds, key, slot, window.firings);
    }
  }
  window.changed.clear();
  ++window.firings;
}

void GridWindows::retire(Moment watermark) {
  // Windows are due in order, so if the first still holds changes, none after it has been emitted either.
  while (!windows_.empty()) {
    OpenWindow& window = windows_.begin()->second;
    next_expiry_ = context_.rules.expired_at(window.bounds);
    if (next_expiry_ > watermark || !window.changed.empty()) return;
    if (context_.rules.retention.keeps_results()) {
      context_.expire(window.bounds, window.slots.entries());
    } else {
      for (const KeySlot& entry : window.slots)
        context_.retract(window.bounds, entry.key, Retraction::Cause::ResultsNotKept);
    }
    context_.settle();
    window.slots.clear(context_);
    windows_.erase(windows_.begin());
    recent_ = windows_.end();
  }
  next_expiry_ = kNever;
}

void GridWindows::finish(Moment /*last_watermark*/) {
  for (const auto& [start, window] : windows_) {
    context_.count_held(window.bounds, std::ssize(window.changed));
  }
  if (context_.rules.retention.flushes()) emit_due(kNever);
}

}  // namespace windowcli
