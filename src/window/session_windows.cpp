#include "window/session_windows.h"

namespace windowcli {

SessionWindows::SessionWindows(WindowContext& context) : WindowStore(context) {
  const WindowRule& rule = context.rules.window;
  if (rule.has_row_gaps) return;
  reach_ = rule.size - (rule.session_reach == WindowRule::SessionReach::UpToGap ? 0 : 1);
  padding_ = rule.includes_end() ? 0 : rule.size;
}

Window SessionWindows::bounds_of(Tick first, Tick last, int64_t line) const {
  const Moment end = Moment{last} + padding_;
  return fits<Tick>(end) ? Window{first, static_cast<Tick>(end)} : checked_window(first, end, line);
}

absl::InlinedVector<SessionWindows::SessionId, 2> SessionWindows::neighbours(KeyId key, Tick first,
                                                                             Tick last) const {
  if (const SessionId latest = latest_[key]; latest != kNoSession && first >= sessions_[latest].first)
      [[likely]] {
    if (joins(sessions_[latest].last, first)) return {latest};
    return {};
  }
  const Sessions& sessions = by_key_[key];
  absl::InlinedVector<SessionId, 2> found;
  auto after = sessions.upper_bound(first);
  if (after != sessions.begin() && joins(sessions_[std::prev(after)->second].last, first)) {
    found.push_back(std::prev(after)->second);
  }
  for (; after != sessions.end() && joins(last, after->first); ++after) found.push_back(after->second);
  return found;
}

Placement SessionWindows::place(const Row& row) {
  if (row.retracts) return retract(row);
  if (row.key >= by_key_.size()) {
    by_key_.resize(size_t{row.key} * 2 + 1);
    latest_.resize(by_key_.size(), kNoSession);
  }
  const Rules& rules = context_.rules;
  Tick own_last = row.time;
  if (rules.window.has_row_gaps) {
    const Tick gap = row.block.gaps[row.index];
    if (gap <= 0) return {};
    own_last = checked_window(row.time, Moment{row.time} + gap, row.line()).end;
  }
  const auto touched = neighbours(row.key, row.time, own_last);
  const Tick first = touched.empty() ? row.time : std::min(row.time, sessions_[touched.front()].first);
  const Tick last = touched.empty() ? own_last : std::max(own_last, sessions_[touched.back()].last);
  const Window merged = bounds_of(first, last, row.line());

  const Window judged = rules.lateness.test == LatenessRule::Test::OwnSessionExpired
                            ? Window{row.time, own_last + padding_}
                            : merged;
  if (rules.window.holds_no_time() || context_.watermark >= rules.too_late_at(judged, row.time))
    return {judged, 1, 1};

  if (context_.interest.every_step && !touched.empty()) report_merge(touched, merged, row.key);
  const SessionId id = touched.size() == 1 ? touched.front()
                       : touched.empty()   ? create(row.key, first, last)
                                           : merge(touched);
  set_bounds(id, first, last);
  ++sessions_[id].rows;
  context_.aggregates.add(sessions_[id].slot, row.index);
  if (context_.retracts)
    rows_.emplace(std::tuple(row.key, row.time, row.line()), context_.aggregates.keep(row.index));
  mark_changed(id);
  return {.first = merged, .windows = 1};
}

size_t SessionWindows::add_plain_rows(const Block& block, const KeyId* keys, size_t begin, size_t end) {
  const Rules& rules = context_.rules;
  if (rules.window.has_row_gaps || rules.window.zone || context_.retracts || context_.interest.late_rows ||
      due_.may_have_due(context_.watermark))
    return begin;
  // A row that would not be late alone is not late in a longer session.
  const Moment last_late = context_.watermark - rules.too_late_at({0, padding_}, 0);
  const Tick last_that_fits = std::numeric_limits<Tick>::max() - padding_;
  if (last_late >= last_that_fits || reach_ < 0) return begin;
  const auto earliest = static_cast<Tick>(std::max<Moment>(last_late + 1, std::numeric_limits<Tick>::min()));
  const auto reach = static_cast<uint64_t>(reach_);
  const std::span<Addition> additions = context_.aggregates.room();
  const std::span<const SessionId> latest = latest_;
  Session* const sessions = sessions_.data();
  const Tick* times = block.times.data();
  const RowKind* kinds = block.kinds.data();
  size_t row = begin;
  for (end = std::min(end, begin + additions.size()); row < end; ++row) {
    const Tick time = times[row];
    const KeyId key = keys[row - begin];
    if (kinds[row] != RowKind::Add || time < earliest || time > last_that_fits || key >= latest.size() ||
        latest[key] == kNoSession)
      break;
    Session& session = sessions[latest[key]];
    const Tick last = std::max(session.last, time);
    if (time < session.first || static_cast<uint64_t>(last) - static_cast<uint64_t>(session.last) > reach ||
        !session.is_changed)
      break;
    session.last = last;
    ++session.rows;
    additions[row - begin] = {session.slot, static_cast<uint32_t>(row)};
  }
  context_.aggregates.use_room(row - begin);
  return row;
}

void SessionWindows::report_merge(std::span<const SessionId> parts, const Window& merged, KeyId key) const {
  absl::InlinedVector<Window, 2> bounds;
  for (const SessionId part : parts) bounds.push_back(bounds_of(sessions_[part]));
  context_.listener.merged({context_.id(merged, key), bounds, context_.watermark});
}

SessionWindows::SessionId SessionWindows::create(KeyId key, Tick first, Tick last) {
  if (free_.empty()) {
    free_.push_back(static_cast<SessionId>(sessions_.size()));
    sessions_.emplace_back();
  }
  const SessionId id = free_.back();
  free_.pop_back();
  Session& session = sessions_[id];
  session = {first, last, 0, key, context_.aggregates.allocate(), session.generation};
  context_.keys.hold(key);
  context_.metrics.note_open(std::ssize(sessions_) - std::ssize(free_));

  Sessions& sessions = by_key_[key];
  sessions.emplace_hint(sessions.end(), first, id);
  latest_[key] = sessions.rbegin()->second;
  const Moment expiry = context_.rules.expired_at(bounds_of(session));
  if (expiry != kNever) expiring_.add({expiry, id, session.generation});
  return id;
}

inline void SessionWindows::set_bounds(SessionId id, Tick first, Tick last) {
  Session& session = sessions_[id];
  session.last = last;
  if (session.first == first) return;
  Sessions& by_first = by_key_[session.key];
  by_first.erase(std::exchange(session.first, first));
  by_first.emplace(first, id);
}

void SessionWindows::unlist(SessionId id) {
  Sessions& sessions = by_key_[sessions_[id].key];
  sessions.erase(sessions_[id].first);
  latest_[sessions_[id].key] = sessions.empty() ? kNoSession : sessions.rbegin()->second;
}

SessionWindows::SessionId SessionWindows::merge(std::span<const SessionId> parts) {
  const SessionId largest = *std::max_element(parts.begin(), parts.end(), [this](SessionId a, SessionId b) {
    return sessions_[a].rows < sessions_[b].rows;
  });
  for (const SessionId part : parts) {
    if (part != largest) absorb(largest, part);
  }
  return largest;
}

void SessionWindows::absorb(SessionId into, SessionId from) {
  Session& kept = sessions_[into];
  Session& gone = sessions_[from];
  context_.aggregates.merge(kept.slot, gone.slot);
  kept.rows += gone.rows;
  kept.emitted.insert(kept.emitted.end(), gone.emitted.begin(), gone.emitted.end());
  unlist(from);
  destroy(from);
}

void SessionWindows::destroy(SessionId id) {
  Session& session = sessions_[id];
  context_.aggregates.release(session.slot);
  context_.keys.release(session.key);
  session = {.generation = session.generation + 1};
  free_.push_back(id);
}

inline void SessionWindows::mark_changed(SessionId id) {
  Session& session = sessions_[id];
  if (std::exchange(session.is_changed, true)) return;
  due_.add({context_.rules.due_at(bounds_of(session)), id, session.generation});
}

Placement SessionWindows::retract(const Row& row) {
  const SessionId id = std::prev(by_key_[row.key].upper_bound(row.time))->second;
  const Session before = sessions_[id];
  context_.aggregates.retract(before.slot, row.index);
  --sessions_[id].rows;
  mark_changed(id);

  const auto next =
      rows_.erase(rows_.find(std::tuple(row.key, row.time, row.block.retracted_lines[row.index])));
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
    // The shorter side moves, so that splitting a long session again and again costs little.
    auto back = next;
    auto ahead = next;
    for (; time_inside(ahead) && back != rows_.begin() && time_inside(std::prev(back)); ++ahead) --back;
    const bool earlier_moves = time_inside(ahead).has_value();
    Session& from = sessions_[earlier_moves ? rest : id];
    Session& to = sessions_[earlier_moves ? id : rest];
    if (earlier_moves) {
      std::swap(from.slot, to.slot);
      std::swap(from.rows, to.rows);
    }
    for (auto moved = earlier_moves ? back : next; moved != (earlier_moves ? next : ahead); ++moved) {
      context_.aggregates.move(moved->second, from.slot, to.slot);
      --from.rows;
      ++to.rows;
    }
    mark_changed(rest);
  }
  return {bounds_of(before), 1, 0};
}

template <class Ring>
void SessionWindows::run_timers(TimerWheel& timers, Moment (Rules::*deadline)(const Window&) const,
                                Moment watermark, const Ring& ring) {
  const std::vector<TimerWheel::Timer>& due = timers.take_due(watermark);
  for (size_t i = 0; i < due.size(); ++i) {
    if (i + KeyTable::kLookAhead < due.size())
      prefetch_memory(&sessions_[due[i + KeyTable::kLookAhead].order]);
    const auto id = static_cast<SessionId>(due[i].order);
    if (sessions_[id].generation != due[i].subject) continue;
    const Moment time = (context_.rules.*deadline)(bounds_of(sessions_[id]));
    time <= watermark ? ring(id) : timers.add({time, id, due[i].subject});
  }
}

void SessionWindows::emit_while_due(Moment watermark) {
  emitting_.clear();
  run_timers(due_, &Rules::due_at, watermark, [this](SessionId id) { emitting_.push_back(id); });
  // All retractions come first, since one session may now have the bounds that another had.
  for (const SessionId id : emitting_) {
    const Session& session = sessions_[id];
    for (const Window& old : session.emitted) {
      if (session.rows > 0 && old == bounds_of(session)) continue;
      context_.retract(old, session.key, Retraction::Cause::SessionChanged);
    }
  }
  for (const SessionId id : emitting_) {
    Session& session = sessions_[id];
    if (session.rows == 0) {
      destroy(id);
      continue;
    }
    session.is_changed = false;
    session.emitted = {bounds_of(session)};
    context_.emit(bounds_of(session), session.key, session.slot);
  }
}

void SessionWindows::forget_expired(Moment watermark) {
  // They all expired at one watermark, so only the first needs checking.
  if (!lingering_.empty() && watermark >= context_.rules.too_late_at(lingering_.front().bounds, 0)) {
    for (const Lingering& gone : lingering_) {
      context_.expire(gone.bounds, gone.key);
      context_.keys.release(gone.key);
    }
    lingering_.clear();
  }
  run_timers(expiring_, &Rules::expired_at, watermark, [&](SessionId id) {
    const Session& session = sessions_[id];
    const Window bounds = bounds_of(session);
    if (watermark >= context_.rules.too_late_at(bounds, session.last)) {
      context_.expire(bounds, session.key);
    } else {
      if (context_.interest.every_step)
        context_.listener.forgot({context_.id(bounds, session.key), context_.rules.expiry(bounds)});
      context_.keys.hold(session.key);
      lingering_.push_back({bounds, session.key});
    }
    unlist(id);
    destroy(id);
  });
}

void SessionWindows::finish(Moment /*last_watermark*/) {
  for (const Session& session : sessions_) {
    if (session.is_changed) context_.count_held(bounds_of(session), 1);
  }
  if (context_.rules.retention.flushes()) emit_due(kNever);
}

}  // namespace windowcli
