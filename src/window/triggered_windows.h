#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <queue>
#include <set>

#include "window/grid_assigner.h"
#include "window/trigger_state.h"

namespace windowcli {

// Windows that send panes as a TriggerTree says, as Beam's do.
//
// A window looks at its trigger only after a batch that gave it rows, or when it is woken: by an alarm that
// the watermark has passed, or by a timer that processing time has. A pane is late if the output watermark
// has reached the window's end. That is one for all keys, and waits for every hold and every alarm.
class TriggeredWindows : public WindowStore {
 public:
  explicit TriggeredWindows(WindowContext& context);

  // The steps of a batch, in order.
  void set_clock(Tick clock);
  Placement place(const Row& row);
  void end_rows();
  void emit_due(Moment watermark) {
    if (watermark > watermark_) move_watermark(watermark);
  }
  void finish(Moment last_watermark);

 private:
  using Id = uint32_t;

  // What belongs to a window's bounds, and so starts afresh when a session grows.
  struct History {
    int64_t panes = 0;
    bool is_past_early = false;  // it has sent a pane that was not early
    bool has_hold = false;       // it took a row before its end, and has not sent since
    bool has_end_alarm = false;
    bool has_expiry_alarm = false;
  };

  // One window of one key. It is made by its first row, and freed when it expires or is merged away.
  struct Open {
    Window bounds;
    KeyId key = 0;
    Slot slot = 0;
    std::optional<Slot> sent;  // where panes are put off: the rows of the last, which `slot` then lacks
    uint32_t generation = 0;   // tells the timers that were set for other bounds, or for an earlier window
    int64_t first_line = 0;
    int64_t rows = 0;    // 0 once it is freed
    int64_t unseen = 0;  // of those, the rows of this batch, which its trigger has yet to see
    bool has_unsent = false;
    bool is_merging = false;
    History history;
    std::vector<TriggerCell> olds;  // while it is merging: of the sessions that it was before this batch
    std::vector<Window> emitted;    // the results in the table that its next pane replaces
  };

  struct Timer {
    Tick at;
    Id window;
    uint32_t generation;

    bool operator<(const Timer& other) const { return other.at < at; }
  };
  using EventTimes = std::set<std::pair<Moment, Id>>;

  Placement place_in_session(const Row& row);
  Id open_fixed(const Window& bounds, const Row& row);
  Id create(const Window& bounds, const Row& row);
  void add(Id id, const Row& row);
  void begin_merge(Id id);
  void absorb(Id into, Id from);
  void grow(Id id, const Window& bounds);
  // Takes it out of the indexes, and cancels its hold, alarms and timers.
  void unlist(Id id);
  void destroy(Id id);

  void show_rows_to_trigger(Id id);
  void move_watermark(Moment watermark);
  void wake();
  void try_trigger(Id id);
  void send_last_pane(Id id);
  void send(Id id, Firing::Cause cause, const TriggerCondition* met);
  void emit_put_off_pane(Id id);
  void release_hold(Id id);
  void raise_output_watermark();

  std::span<TriggerCell> cells_of(Id id) {
    return std::span(cells_).subspan(id * tree_.nodes.size(), tree_.nodes.size());
  }
  TriggerState trigger_of(Id id, bool has_ended) {
    return {tree_, cells_of(id), {clock_, has_ended, merges_}};
  }
  TriggerState trigger_of(Id id) { return trigger_of(id, has_ended(windows_[id])); }
  bool has_ended(const Open& window) const { return watermark_ >= window.bounds.end; }
  bool has_expired(const Open& window) const { return watermark_ > expiry_alarm_of(window); }
  static Moment last_tick_of(const Open& window) { return Moment{window.bounds.end} - 1; }
  Moment expiry_alarm_of(const Open& window) const { return context_.rules.expired_at(window.bounds) - 1; }

  const TriggerTree& tree_ = *context_.rules.trigger.tree;
  const bool merges_ = context_.rules.window.shape == WindowRule::Shape::Session;
  const bool tells_why_ = context_.interest.results != Listener::Interest::Results::None;
  // To list all rows again in each pane would take quadratic time, where only the last pane is wanted.
  const bool puts_off_panes_ = !context_.emits_every_result && !tells_why_ && !merges_ &&
                               !context_.rules.trigger.discards() && context_.aggregates.gives_long_results();
  std::optional<GridAssigner> grid_;

  std::vector<Open> windows_;
  std::vector<TriggerCell> cells_;  // those of each window in turn
  std::vector<Id> free_;
  absl::flat_hash_map<Tick, absl::flat_hash_map<KeyId, Id>> fixed_;  // by start, then by key
  std::map<std::pair<KeyId, Tick>, Id> sessions_;                    // by key, then by start

  Tick clock_ = 0;
  Moment watermark_ = kBeforeAll;
  Moment output_watermark_ = kBeforeAll;
  EventTimes holds_;
  EventTimes alarms_;
  std::priority_queue<Timer> timers_;

  std::vector<Id> with_rows_;  // in this batch
  std::vector<Id> woken_;
  Wakeups wakeups_;
};

}  // namespace windowcli
