#include "window/triggered_windows.h"

#include "window/window_room.h"

namespace windowcli {

TriggeredWindows::TriggeredWindows(WindowContext& context) : WindowStore(context) {
  if (context.rules.window.shape == WindowRule::Shape::Grid) grid_.emplace(context.rules);
}

void TriggeredWindows::set_clock(Tick clock) {
  clock_ = clock;
  wake();
}

Placement TriggeredWindows::place(const Row& row) {
  if (merges_) return place_in_session(row);
  const Rules& rules = context_.rules;
  const Placement placement = grid_
                                  ? grid_->place(row, watermark_)
                                  : Placement{kAllTime, 1, watermark_ >= rules.expired_at(kAllTime) ? 1 : 0};
  if (fixed_.empty()) check_room_for_windows(placement.windows - placement.dropped, sizeof(Open) + 80);
  for (int64_t i = placement.dropped; i < placement.windows; ++i)
    add(open_fixed(rules.window.nth(placement.first, i), row), row);
  return placement;
}

// The rows merge one by one, but the triggers merge once, when the batch has no more rows.
Placement TriggeredWindows::place_in_session(const Row& row) {
  const Window own = checked_window(row.time, Moment{row.time} + context_.rules.window.size, row.line());
  if (watermark_ >= context_.rules.expired_at(own)) return {own, 1, 1};

  // No session is shorter than the gap, so at most two overlap the row's own.
  std::array<Id, 2> ids{};
  std::array<Window, 2> parts;
  size_t found = 0;
  auto position = sessions_.upper_bound({row.key, own.start});
  if (position != sessions_.begin()) --position;
  for (; position != sessions_.end() && position->first < std::pair(row.key, own.end); ++position) {
    const Open& session = windows_[position->second];
    if (session.key != row.key || session.bounds.end <= own.start) continue;
    ids.at(found) = position->second;
    parts.at(found++) = session.bounds;
  }
  if (found == 0) {
    add(sessions_[{row.key, own.start}] = create(own, row), row);
    context_.metrics.note_open(std::ssize(sessions_));
    return {own, 1};
  }

  const Window merged{std::min(own.start, parts[0].start), std::max(own.end, parts[found - 1].end)};
  if (context_.interest.every_step)
    context_.listener.merged({context_.id(merged, row.key), {parts.data(), found}, watermark_});
  if (found == 2 && windows_[ids[1]].rows > windows_[ids[0]].rows) std::swap(ids[0], ids[1]);
  if (own != parts[0]) begin_merge(ids[0]);
  if (found == 2) absorb(ids[0], ids[1]);
  if (merged != windows_[ids[0]].bounds) grow(ids[0], merged);
  add(ids[0], row);
  return {merged, 1};
}

TriggeredWindows::Id TriggeredWindows::open_fixed(const Window& bounds, const Row& row) {
  const auto [entry, is_new] = fixed_[bounds.start].try_emplace(row.key);
  if (is_new) {
    entry->second = create(bounds, row);
    context_.metrics.note_open(std::ssize(fixed_));
  }
  return entry->second;
}

TriggeredWindows::Id TriggeredWindows::create(const Window& bounds, const Row& row) {
  if (free_.empty()) {
    free_.push_back(static_cast<Id>(windows_.size()));
    windows_.emplace_back();
    cells_.resize(cells_.size() + tree_.nodes.size());
  }
  const Id id = free_.back();
  free_.pop_back();
  windows_[id] = {bounds, row.key, context_.aggregates.allocate(), {}, windows_[id].generation, row.line()};
  context_.keys.hold(row.key);
  return id;
}

void TriggeredWindows::add(Id id, const Row& row) {
  Open& window = windows_[id];
  context_.aggregates.add(window.slot, row.index);
  ++window.rows;
  if (window.unseen++ == 0) with_rows_.push_back(id);
}

void TriggeredWindows::begin_merge(Id id) {
  Open& session = windows_[id];
  if (std::exchange(session.is_merging, true)) return;
  release_hold(id);
  const std::span<const TriggerCell> cells = cells_of(id);
  if (session.rows > session.unseen) session.olds.assign(cells.begin(), cells.end());
}

void TriggeredWindows::absorb(Id into, Id from) {
  begin_merge(from);
  Open& kept = windows_[into];
  const Open& gone = windows_[from];
  context_.aggregates.merge(kept.slot, gone.slot);
  if (kept.unseen == 0 && gone.unseen > 0) with_rows_.push_back(into);
  kept.rows += gone.rows;
  kept.unseen += gone.unseen;
  kept.olds.insert(kept.olds.end(), gone.olds.begin(), gone.olds.end());
  kept.emitted.insert(kept.emitted.end(), gone.emitted.begin(), gone.emitted.end());
  destroy(from);
}

void TriggeredWindows::grow(Id id, const Window& bounds) {
  unlist(id);
  windows_[id].bounds = bounds;
  sessions_[{windows_[id].key, bounds.start}] = id;
}

void TriggeredWindows::unlist(Id id) {
  Open& window = windows_[id];
  if (merges_) {
    sessions_.erase({window.key, window.bounds.start});
  } else {
    const auto keys = fixed_.find(window.bounds.start);
    keys->second.erase(window.key);
    if (keys->second.empty()) fixed_.erase(keys);
  }
  release_hold(id);
  if (window.history.has_end_alarm) alarms_.erase({last_tick_of(window), id});
  if (window.history.has_expiry_alarm) alarms_.erase({expiry_alarm_of(window), id});
  ++window.generation;
  window.history = {};
  std::fill_n(cells_of(id).begin(), tree_.nodes.size(), TriggerCell());
}

void TriggeredWindows::destroy(Id id) {
  unlist(id);
  Open& window = windows_[id];
  context_.aggregates.release(window.slot);
  context_.keys.release(window.key);
  window = {.generation = window.generation};
  free_.push_back(id);
}

void TriggeredWindows::end_rows() {
  for (const Id id : with_rows_) {
    Open& window = windows_[id];
    if (window.unseen == 0) continue;  // it was merged away
    show_rows_to_trigger(id);
    try_trigger(id);
    if (window.has_unsent && !has_ended(window) && !std::exchange(window.history.has_hold, true))
      holds_.emplace(last_tick_of(window), id);
  }
  with_rows_.clear();
  wake();  // a merge can set a timer that is already due
}

void TriggeredWindows::show_rows_to_trigger(Id id) {
  Open& window = windows_[id];
  TriggerState trigger = trigger_of(id);
  if (std::exchange(window.is_merging, false)) trigger.merge(window.olds, wakeups_);
  window.olds.clear();
  trigger.see(std::exchange(window.unseen, 0), wakeups_);
  window.has_unsent = true;

  if (!std::exchange(window.history.has_expiry_alarm, true)) alarms_.emplace(expiry_alarm_of(window), id);
  if (std::exchange(wakeups_.at_window_end, false) && !std::exchange(window.history.has_end_alarm, true))
    alarms_.emplace(last_tick_of(window), id);
  for (const Tick at : wakeups_.timers) timers_.push({at, id, window.generation});
  wakeups_.timers.clear();
}

void TriggeredWindows::move_watermark(Moment watermark) {
  watermark_ = watermark;
  wake();
}

// The output watermark stands still meanwhile, so that no pane's timing depends on the order of the keys.
void TriggeredWindows::wake() {
  raise_output_watermark();
  woken_.clear();
  for (; !alarms_.empty() && alarms_.begin()->first < watermark_; alarms_.erase(alarms_.begin()))
    woken_.push_back(alarms_.begin()->second);
  for (; !timers_.empty() && timers_.top().at < clock_; timers_.pop()) {
    const Timer& timer = timers_.top();
    if (windows_[timer.window].generation == timer.generation) woken_.push_back(timer.window);
  }
  if (woken_.empty()) return;
  std::sort(woken_.begin(), woken_.end(), [this](Id a, Id b) {
    return std::tie(windows_[a].bounds, windows_[a].first_line, a) <
           std::tie(windows_[b].bounds, windows_[b].first_line, b);
  });
  woken_.erase(std::unique(woken_.begin(), woken_.end()), woken_.end());

  for (const Id id : woken_) has_expired(windows_[id]) ? send_last_pane(id) : try_trigger(id);
  if (context_.stamp == kEndOfInput) return;
  for (const Id id : woken_) {
    if (!has_expired(windows_[id])) continue;
    emit_put_off_pane(id);
    context_.expire(windows_[id].bounds, windows_[id].key);
    destroy(id);
  }
  raise_output_watermark();
}

void TriggeredWindows::try_trigger(Id id) {
  const Open& window = windows_[id];
  TriggerState trigger = trigger_of(id);
  if (trigger.is_ready()) {
    const TriggerCondition met = tells_why_ ? trigger.condition() : TriggerCondition();
    trigger.fire();
    send(id, Firing::Cause::Triggered, &met);
  } else if (context_.interest.holds && window.has_unsent) {
    const TriggerCondition awaited = trigger.condition();
    context_.listener.held({context_.id(window.bounds, window.key), context_.rules.expiry(window.bounds),
                            Hold::Until::Triggered, &awaited});
  }
}

// It is sent whatever the trigger says, but a trigger that agrees is the better reason.
void TriggeredWindows::send_last_pane(Id id) {
  if (context_.stamp == kEndOfInput) return send(id, Firing::Cause::Flush, nullptr);
  trigger_of(id).is_ready() ? try_trigger(id) : send(id, Firing::Cause::Expired, nullptr);
}

void TriggeredWindows::send(Id id, Firing::Cause cause, const TriggerCondition* met) {
  using Timing = Pane::Timing;
  Open& window = windows_[id];
  History& history = window.history;
  release_hold(id);
  const Timing timing = history.is_past_early || output_watermark_ >= window.bounds.end ? Timing::Late
                        : has_ended(window)                                             ? Timing::OnTime
                                                                                        : Timing::Early;
  const bool has_new_rows = std::exchange(window.has_unsent, false);
  if (!has_new_rows && timing != Timing::OnTime) return;
  history.is_past_early = timing != Timing::Early;
  if (puts_off_panes_) {
    if (!window.sent) window.sent = context_.aggregates.allocate();
    context_.aggregates.merge(*window.sent, window.slot);
    return context_.aggregates.release(std::exchange(window.slot, context_.aggregates.allocate()));
  }

  for (const Window& old : window.emitted) {
    if (old != window.bounds) context_.retract(old, window.key, Retraction::Cause::SessionChanged);
  }
  context_.emit_pane(window.bounds, window.key, window.slot,
                     {{timing, history.panes++}, cause, met, has_new_rows});
  if (context_.rules.trigger.discards()) {
    context_.aggregates.release(window.slot);
    window.slot = context_.aggregates.allocate();
  } else if (merges_) {
    window.emitted.assign(1, window.bounds);
  }
}

void TriggeredWindows::emit_put_off_pane(Id id) {
  Open& window = windows_[id];
  if (!window.sent) return;
  context_.emit(window.bounds, window.key, *window.sent);
  context_.aggregates.release(*std::exchange(window.sent, std::nullopt));
}

void TriggeredWindows::release_hold(Id id) {
  if (std::exchange(windows_[id].history.has_hold, false)) holds_.erase({last_tick_of(windows_[id]), id});
}

void TriggeredWindows::raise_output_watermark() {
  Moment least = watermark_;
  if (!holds_.empty()) least = std::min(least, holds_.begin()->first);
  if (!alarms_.empty()) least = std::min(least, alarms_.begin()->first);
  output_watermark_ = std::max(output_watermark_, least);
}

void TriggeredWindows::finish(Moment /*last_watermark*/) {
  const Rules& rules = context_.rules;
  for (Id id = 0; id < windows_.size(); ++id) {
    const Open& window = windows_[id];
    if (!window.has_unsent) continue;
    const bool fires_at_end =
        window.history.has_end_alarm && !has_ended(window) && trigger_of(id, true).is_ready();
    context_.metrics.note_held(
        {1, window.bounds, fires_at_end ? rules.completion(window.bounds) : rules.expiry(window.bounds)});
  }
  if (rules.retention.flushes()) move_watermark(kNever);
  for (Id id = 0; id < windows_.size(); ++id) emit_put_off_pane(id);
}

}  // namespace windowcli
