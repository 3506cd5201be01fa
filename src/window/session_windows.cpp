#include "window/session_windows.h"

namespace windowcli {

SessionWindows::SessionWindows(Stage& stage)
    : WindowStore(stage),
      reach_(stage.rules.window.size - (stage.rules.window.touching_sessions_merge ? 0 : 1)),
      padding_(stage.rules.window.session_end_includes_gap ? stage.rules.window.size : 0) {}

Window SessionWindows::bounds_of(Tick first, Tick last, int64_t line) const {
  const Moment end = Moment{last} + padding_;
  return fits<Tick>(end) ? Window{first, static_cast<Tick>(end)} : checked_window(first, end, line);
}

absl::InlinedVector<SessionWindows::SessionId, 2> SessionWindows::neighbours(const Sessions& sessions,
                                                                             Tick time) const {
  if (sessions.latest != kNoSession && time >= sessions_[sessions.latest].first) [[likely]] {
    if (joins(sessions_[sessions.latest].last, time)) return {sessions.latest};
    return {};
  }
  absl::InlinedVector<SessionId, 2> found;
  const auto after = sessions.by_first.upper_bound(time);
  if (after != sessions.by_first.begin() && joins(sessions_[std::prev(after)->second].last, time)) {
    found.push_back(std::prev(after)->second);
  }
  if (after != sessions.by_first.end() && joins(time, after->first)) found.push_back(after->second);
  return found;
}

Placement SessionWindows::place(const Row& row) {
  if (row.takes_back) return take_back(row);
  if (row.key >= by_key_.size()) by_key_.resize(size_t{row.key} * 2 + 1);
  const Rules& rules = stage_.rules;
  const auto touched = neighbours(by_key_[row.key], row.time);
  const Tick first = touched.empty() ? row.time : std::min(row.time, sessions_[touched.front()].first);
  const Tick last = touched.empty() ? row.time : std::max(row.time, sessions_[touched.back()].last);
  const Window merged = bounds_of(first, last, row.line());

  const Window judged =
      rules.lateness.judges_session_before_merging ? Window{row.time, row.time + padding_} : merged;
  if (rules.window.holds_no_time() || stage_.clock.now() >= rules.too_late_at(judged, row.time))
    return {judged, 1, 1};

  const std::optional<Tick> joined_end =
      touched.empty() ? std::nullopt : std::optional(bounds_of(sessions_[touched.front()]).end);
  SessionId id = touched.empty() ? create(row.key, first, last) : touched.front();
  if (touched.size() == 2) {
    SessionId other = touched.back();
    if (sessions_[other].rows > sessions_[id].rows) std::swap(id, other);
    absorb(id, other);
  }
  set_bounds(id, first, last);
  ++sessions_[id].rows;
  stage_.aggregates.add(sessions_[id].slot, row.index);
  if (stage_.takes_back)
    rows_.emplace(std::tuple(row.key, row.time, row.line()), stage_.aggregates.keep(row.index));
  mark_changed(id);
  return {.first = merged, .windows = 1, .joined_end = joined_end};
}

SessionWindows::SessionId SessionWindows::create(KeyId key, Tick first, Tick last) {
  if (free_.empty()) {
    free_.push_back(static_cast<SessionId>(sessions_.size()));
    sessions_.emplace_back();
  }
  const SessionId id = free_.back();
  free_.pop_back();
  Session& session = sessions_[id];
  session = {first, last, 0, key, stage_.aggregates.allocate(), session.generation};
  stage_.keys.hold(key);
  stage_.tally.note_open(std::ssize(sessions_) - std::ssize(free_));

  Sessions& sessions = by_key_[key];
  sessions.by_first.emplace_hint(sessions.by_first.end(), first, id);
  sessions.latest = sessions.by_first.rbegin()->second;
  const Moment expiry = stage_.rules.expired_at(bounds_of(session));
  if (expiry != kNever) expiring_.push({expiry, id, session.generation});
  return id;
}

inline void SessionWindows::set_bounds(SessionId id, Tick first, Tick last) {
  Session& session = sessions_[id];
  session.last = last;
  if (session.first == first) return;
  auto& by_first = by_key_[session.key].by_first;
  by_first.erase(std::exchange(session.first, first));
  by_first.emplace(first, id);
}

void SessionWindows::unlist(SessionId id) {
  Sessions& sessions = by_key_[sessions_[id].key];
  sessions.by_first.erase(sessions_[id].first);
  sessions.latest = sessions.by_first.empty() ? kNoSession : sessions.by_first.rbegin()->second;
}

void SessionWindows::absorb(SessionId into, SessionId from) {
  Session& kept = sessions_[into];
  Session& gone = sessions_[from];
  stage_.aggregates.merge(kept.slot, gone.slot);
  kept.rows += gone.rows;
  kept.shown.insert(kept.shown.end(), gone.shown.begin(), gone.shown.end());
  unlist(from);
  destroy(from);
}

void SessionWindows::destroy(SessionId id) {
  Session& session = sessions_[id];
  stage_.aggregates.release(session.slot);
  stage_.keys.release(session.key);
  session = {.generation = session.generation + 1};
  free_.push_back(id);
}

inline void SessionWindows::mark_changed(SessionId id) {
  Session& session = sessions_[id];
  if (std::exchange(session.is_changed, true)) return;
  due_.push({stage_.rules.due_at(bounds_of(session)), id, session.generation});
}

Placement SessionWindows::take_back(const Row& row) {
  const SessionId id = std::prev(by_key_[row.key].by_first.upper_bound(row.time))->second;
  const Session before = sessions_[id];
  stage_.aggregates.take_back(before.slot, row.index);
  --sessions_[id].rows;
  mark_changed(id);

  const auto next =
      rows_.erase(rows_.find(std::tuple(row.key, row.time, row.block.corrected_lines[row.index])));
  const auto time_inside = [&](auto position) -> std::optional<Tick> {
    if (position == rows_.end()) return std::nullopt;
    const auto [key, time, line] = position->first;
    return key == row.key && time >= before.first && time <= before.last ? std::optional(time) : std::nullopt;
  };
  const std::optional<Tick> earlier = next == rows_.begin() ? std::nullopt : time_inside(std::prev(next));
  const std::optional<Tick> later = time_inside(next);

  if (!earlier && !later) {
    unlist(id);
  } else if (!earlier || !later) {
    set_bounds(id, later.value_or(before.first), earlier.value_or(before.last));
  } else if (!joins(*earlier, *later)) {
    set_bounds(id, before.first, *earlier);
    const SessionId rest = create(row.key, *later, before.last);
    for (auto moved = next; time_inside(moved); ++moved) {
      stage_.aggregates.move(moved->second, before.slot, sessions_[rest].slot);
      --sessions_[id].rows;
      ++sessions_[rest].rows;
    }
    mark_changed(rest);
  }
  return {bounds_of(before), 1, 0};
}

template <class Ring>
void SessionWindows::run_timers(Timers& timers, Moment (Rules::*deadline)(const Window&) const, Moment now,
                                const Ring& ring) {
  while (!timers.empty() && timers.top().at <= now) {
    Timer timer = timers.top();
    timers.pop();
    if (sessions_[timer.session].generation != timer.generation) continue;
    timer.at = (stage_.rules.*deadline)(bounds_of(sessions_[timer.session]));
    if (timer.at <= now) {
      ring(timer.session);
    } else {
      timers.push(timer);
    }
  }
}

void SessionWindows::send_while_due(Moment now) {
  sending_.clear();
  run_timers(due_, &Rules::due_at, now, [this](SessionId id) { sending_.push_back(id); });
  // All withdrawals come first, since one session may now have the bounds that another had.
  for (const SessionId id : sending_) {
    const Session& session = sessions_[id];
    for (const Window& old : session.shown) {
      if (session.rows > 0 && old == bounds_of(session)) continue;
      stage_.listener.withdrawn(stage_.id(old, session.key), stage_.stamp);
    }
  }
  for (const SessionId id : sending_) {
    Session& session = sessions_[id];
    if (session.rows == 0) {
      destroy(id);
      continue;
    }
    session.is_changed = false;
    session.shown = {bounds_of(session)};
    stage_.listener.sent(stage_.result(bounds_of(session), session.key, session.slot));
  }
}

void SessionWindows::forget_expired(Moment now) {
  // They all expired at one reading of the clock, so the first speaks for the rest.
  if (!lingering_.empty() && now >= stage_.rules.too_late_at(lingering_.front().bounds, 0)) {
    for (const Lingering& gone : lingering_) {
      stage_.listener.sealed(stage_.id(gone.bounds, gone.key));
      stage_.keys.release(gone.key);
    }
    lingering_.clear();
  }
  run_timers(expiring_, &Rules::expired_at, now, [&](SessionId id) {
    const Session& session = sessions_[id];
    const Window bounds = bounds_of(session);
    if (now >= stage_.rules.too_late_at(bounds, session.last)) {
      stage_.listener.sealed(stage_.id(bounds, session.key));
    } else {
      stage_.keys.hold(session.key);
      lingering_.push_back({bounds, session.key});
    }
    unlist(id);
    destroy(id);
  });
}

void SessionWindows::finish() {
  for (const Session& session : sessions_) {
    if (session.is_changed) stage_.tally.hold(bounds_of(session), stage_.rules.due_at(bounds_of(session)), 1);
  }
  if (stage_.rules.retention.flushes) send_due(kNever);
}

}  // namespace windowcli
