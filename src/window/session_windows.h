#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>

#include "time/timer_wheel.h"
#include "window/context.h"

namespace windowcli {

// Sessions, which grow and merge as rows arrive, and shrink and split as retractions remove rows.
//
// Under one gap for all, a row's span is its time alone. A row with a gap of its own spans that too, and so
// can join any number of sessions.
class SessionWindows : public WindowStore {
 public:
  explicit SessionWindows(WindowContext& context);

  Placement place(const Row& row);
  // Those that only extend the latest session of their key.
  size_t add_plain_rows(const Block& block, const KeyId* keys, size_t begin, size_t end);
  void emit_due(Moment watermark) {
    if (due_.may_have_due(watermark)) emit_while_due(watermark);
  }
  void emit_batch() { emit_due(context_.watermark); }
  void expire(Moment watermark) {
    if (!lingering_.empty() || expiring_.may_have_due(watermark)) forget_expired(watermark);
  }
  void finish(Moment last_watermark);

 private:
  using SessionId = uint32_t;
  static constexpr SessionId kNoSession = ~SessionId{0};

  // In a merge the session with the most rows stays, and takes the others' rows and `emitted`.
  // It is freed when it is merged away, expires, or has lost its last row and retracted its result.
  struct Session {
    Tick first = 0;  // of the spans of its rows
    Tick last = 0;
    int64_t rows = 0;
    KeyId key = 0;
    Slot slot = 0;
    uint32_t generation = 0;  // tells timers that were set for an earlier session with this id
    bool is_changed = false;
    std::vector<Window> emitted;  // the results in the table that its next one replaces
  };

  using Sessions = absl::btree_map<Tick, SessionId>;  // of one key, by their first times

  // An expired session whose result a row at the same watermark can still replace.
  struct Lingering {
    Window bounds;
    KeyId key;
  };

  bool joins(Tick earlier, Tick later) const { return Moment{later} - earlier <= reach_; }
  Window bounds_of(Tick first, Tick last, int64_t line) const;
  Window bounds_of(const Session& session) const { return {session.first, session.last + padding_}; }
  // In order of time.
  absl::InlinedVector<SessionId, 2> neighbours(KeyId key, Tick first, Tick last) const;

  void report_merge(std::span<const SessionId> parts, const Window& merged, KeyId key) const;
  SessionId create(KeyId key, Tick first, Tick last);
  void set_bounds(SessionId id, Tick first, Tick last);
  void unlist(SessionId id);
  SessionId merge(std::span<const SessionId> parts);
  void absorb(SessionId into, SessionId from);
  void destroy(SessionId id);
  void mark_changed(SessionId id);
  Placement retract(const Row& row);

  // Calls `ring` for each session whose `deadline` has come.
  template <class Ring>
  void run_timers(TimerWheel& timers, Moment (Rules::*deadline)(const Window&) const, Moment watermark,
                  const Ring& ring);
  void emit_while_due(Moment watermark);
  void forget_expired(Moment watermark);

  Moment reach_ = 0;  // spans at most this far apart share a session
  Tick padding_ = 0;  // from the last span to the end
  LargeVector<Session> sessions_;
  std::vector<SessionId> free_;
  std::vector<Sessions> by_key_;
  std::vector<SessionId> latest_;  // by key; apart, since most rows need nothing else
  // A timer's order is a session's id, and its subject the generation. A session's end only grows while there
  // is a watermark, so a timer that rings early is simply set again.
  TimerWheel due_;
  TimerWheel expiring_;
  std::vector<SessionId> emitting_;
  std::vector<Lingering> lingering_;
  absl::btree_map<std::tuple<KeyId, Tick, int64_t>, KeptRow> rows_;  // by time and line; only for retractions
};

}  // namespace windowcli
