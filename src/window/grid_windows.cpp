#include "window/grid_windows.h"

#include "base/phrases.h"

namespace windowcli {

Placement GridWindows::place(const Row& row) {
  const Placement placement = grid_.place(row, stage_.clock.now());
  if (stage_.rules.window.sends_empty_windows) open_empty_windows(row);
  if (placement.refused == placement.windows) return placement;
  batch_added_ = true;
  latest_joined_ = std::max<Moment>(latest_joined_, row.time);

  auto hint = recent_;
  for (int64_t i = placement.refused; i < placement.windows; ++i) {
    const auto position = open(placement.window(i, grid_.hop()).start, hint);
    if (i == placement.refused) recent_ = position;
    if (i + 1 < placement.windows) hint = std::next(position);
    Open& window = position->second;
    const Slot slot = change(window, row.key);
    if (row.takes_back) {
      stage_.aggregates.take_back(slot, row.index);
    } else {
      stage_.aggregates.add(slot, row.index);
    }
    if (!stage_.rules.retention.keeps_results) hold(window, row);
  }
  return placement;
}

void GridWindows::pass(const Row& row) {
  if (!stage_.rules.window.sends_empty_windows) return;
  grid_.place(row, stage_.clock.now());  // the first row fixes the grid
  open_empty_windows(row);
}

GridWindows::Windows::iterator GridWindows::open(Tick start, Windows::iterator hint) {
  if (hint != windows_.end() && hint->first == start) [[likely]]
    return hint;
  const auto position = windows_.try_emplace(hint, start);
  position->second.bounds = grid_.window_at(start);
  stage_.tally.note_open(std::ssize(windows_));
  next_expiry_ = std::min(next_expiry_, stage_.rules.expired_at(position->second.bounds));
  return position;
}

Slot GridWindows::change(Open& window, KeyId key) {
  const Slot slot = window.pane.slot_of(key, stage_);
  if (slot >= is_changed_.size()) is_changed_.resize(size_t{slot} * 2 + 1);
  if (is_changed_[slot]) return slot;
  is_changed_[slot] = true;
  if (window.changed.empty()) {
    changed_.push(&window);
    next_due_ = std::min(next_due_, stage_.rules.due_at(window.bounds));
  }
  window.changed.push_back({key, slot});
  return slot;
}

void GridWindows::hold(Open& window, const Row& row) const {
  if (row.takes_back) {
    // A row and its correction cancel if both are still held.
    const auto held = window.held.find({row.time, row.block.corrected_lines[row.index]});
    if (held != window.held.end()) {
      window.held.erase(held);
      return;
    }
  }
  window.held.emplace(row.time, row.line());
  if (!stage_.takes_back && window.held.size() > 1) window.held.erase(window.held.begin());
}

void GridWindows::open_empty_windows(const Row& row) {
  Moment start = next_unopened_.value_or(grid_.earliest_start().value_or(row.time));
  const Moment empty = (row.time - stage_.rules.window.size - start) / grid_.hop();
  if (empty > kMostEmptyWindowsInARow) {
    throw ValueError(fmt::format("the gap in time before this row would send more than {} empty windows. "
                                 "Use a longer window or hop, or check the time of this row and --origin",
                                 with_commas(kMostEmptyWindowsInARow)),
                     row.line());
  }
  for (; start <= row.time; start += grid_.hop()) {
    const Window bounds = checked_window(start, start + stage_.rules.window.size, row.line());
    change(open(bounds.start, windows_.end())->second, row.key);
  }
  next_unopened_ = start;
}

void GridWindows::send_batch() {
  const Moment before = std::exchange(latest_joined_before_batch_, latest_joined_);
  if (std::exchange(batch_added_, false))
    send_due(stage_.rules.trigger.runs_one_batch_behind ? before : latest_joined_);
}

void GridWindows::send_while_due(Moment now) {
  const Rules& rules = stage_.rules;
  Moment latest_released = kBeforeAll;
  while (!changed_.empty() && rules.due_at(changed_.top()->bounds) <= now) {
    Open& window = *changed_.top();
    changed_.pop();
    if (!window.held.empty()) {
      latest_released =
          std::max({latest_released, Moment{window.held.rbegin()->first}, rules.due_at(window.bounds)});
      window.held.clear();
    }
    send(window);
  }
  next_due_ = changed_.empty() ? kNever + 1 : rules.due_at(changed_.top()->bounds);
  if (latest_released == kBeforeAll) return;
  retire(removal_clock_);
  removal_clock_ = std::max(removal_clock_, latest_released);
}

void GridWindows::send(Open& window) {
  const bool is_removed = stage_.rules.expired_at(window.bounds) <= removal_clock_;
  const auto firing =
      stage_.rules.trigger.numbers_firings_by_window ? std::optional(window.firings) : std::nullopt;
  for (const auto [key, slot] : window.changed) {
    is_changed_[slot] = false;
    if (is_removed || (stage_.takes_back && stage_.aggregates.is_empty(slot))) {
      stage_.listener.withdrawn(stage_.id(window.bounds, key), stage_.stamp);
      continue;
    }
    stage_.listener.sent(stage_.result(window.bounds, key, slot, firing));
  }
  window.changed.clear();
  ++window.firings;
}

void GridWindows::retire(Moment now) {
  // Windows are due in order, so if the first still holds changes, none after it has been sent either.
  while (!windows_.empty()) {
    Open& window = windows_.begin()->second;
    next_expiry_ = stage_.rules.expired_at(window.bounds);
    if (next_expiry_ > now || !window.changed.empty()) return;
    for (const Pane::Entry& entry : window.pane) {
      const ResultId id = stage_.id(window.bounds, entry.key);
      stage_.rules.retention.keeps_results ? stage_.listener.sealed(id)
                                           : stage_.listener.withdrawn(id, stage_.stamp);
    }
    stage_.listener.settled();
    window.pane.clear(stage_);
    windows_.erase(windows_.begin());
    recent_ = windows_.end();
  }
  next_expiry_ = kNever;
}

void GridWindows::finish() {
  for (const auto& [start, window] : windows_) {
    if (window.changed.empty()) continue;
    stage_.tally.hold(window.bounds, stage_.rules.due_at(window.bounds), std::ssize(window.changed));
  }
  if (stage_.rules.retention.flushes) send_due(kNever);
}

}  // namespace windowcli
