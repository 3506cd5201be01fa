#pragma once

#include "base/error.h"
#include "table/grouping_sets.h"
#include "table/key_table.h"
#include "window/metrics.h"
#include "window/pane_counter.h"
#include "window/result_buffer.h"

namespace windowcli {

struct BoundsOverflow : ValueError {
  using ValueError::ValueError;
};
// Throws that unless both bounds are ticks.
Window checked_window(Moment start, Moment end, int64_t line);

// A row on its way into the windows.
struct Row {
  const Block& block;
  uint32_t index;
  Tick time;
  KeyId key;
  bool retracts;

  int64_t line() const { return block.lines[index]; }
};

// What a window operator computes.
struct WindowNode {
  Rules rules;
  std::vector<AggregateCall> aggregates;
  bool takes_retractions = false;
  GroupingSets grouping_sets;
};

// What an operator needs from the one before it.
struct Subscription {
  bool every_change = false;  // with batches and watermarks; otherwise only the last results are sure to come
  bool panes = false;
  bool settling = false;  // see Operator::settle
  // If set, batches and watermarks may be withheld while every row is less than this far behind the
  // watermark.
  std::optional<Moment> patience;
  bool end_of_rows = false;  // see Operator::end_rows
};

// What a window operator shares with its store of windows: the rules, the state, and the way out for results.
class WindowContext {
 public:
  // Without a consumer, results go only to the listener.
  WindowContext(const WindowNode& node, PartitionId partition, Listener& events,
                const Subscription& subscription, ResultBuffer::Consumer* consumer);
  WindowContext(const WindowContext&) = delete;

  Listener& listener;
  const Listener::Interest interest;
  const bool emits_every_result;
  const Rules given_rules;  // which events speak of
  Rules rules;              // which the store follows: quicker ones, if only last results are wanted
  const bool retracts;      // some rows may be retractions
  AggregateStore aggregates;
  KeyTable keys;
  Metrics metrics;
  Moment watermark = rules.watermark.start;
  Moment stamp = kBeforeAll;  // of the current batch

  ResultId id(const Window& window, KeyId key) const { return {window, keys.text(key), partition_}; }
  // Whether the listener wants to hear of a row that comes now, and whose first window is this.
  bool reports_as_late(const Window& first) const {
    return interest.late_rows && watermark >= rules.complete_at(first);
  }

  // If not, only what a whole batch does to a result can be seen.
  bool shows_each_firing() const { return panes_ || interest.results == Listener::Interest::Results::Every; }

  // `window_firing` is the firing's number, where the rules number them by window.
  void emit(const Window& window, std::span<const KeySlot> results, int64_t window_firing) {
    fire(window, results, window_firing, false);
  }
  void emit(const Window& window, KeyId key, Slot slot, int64_t window_firing = 0) {
    emit(window, std::array{KeySlot{key, slot}}, window_firing);
  }
  // For a result that replaces nothing, and that nothing will replace or expire.
  void emit_alone(const Window& window, std::span<const KeySlot> results) { fire(window, results, 0, true); }
  void emit_alone(const Window& window, KeyId key, Slot slot) {
    emit_alone(window, std::array{KeySlot{key, slot}});
  }
  // For a store that numbers its own panes, and knows why it sends them.
  struct SentPane {
    Pane pane;
    Firing::Cause cause;
    const TriggerCondition* met;
    bool has_new_rows;
  };
  void emit_pane(const Window& window, KeyId key, Slot slot, const SentPane& sent);
  void retract(const Window& window, KeyId key, Retraction::Cause cause);
  void expire(const Window& window, std::span<const KeySlot> results);
  void expire(const Window& window, KeyId key) { expire(window, std::array{KeySlot{key}}); }
  // See Operator::settle.
  void settle() {
    if (subscription_.settling) results_->settle();
  }
  void flush_results() {
    if (results_) results_->flush();
  }

  void report_hold(const Window& window, KeyId key) const;
  // Counts results that are still held as the input ends.
  void count_held(const Window& window, int64_t results);

 private:
  void fire(const Window& window, std::span<const KeySlot> results, int64_t window_firing, bool stands_alone);
  Pane next_pane(const ResultId& result, int64_t window_firing, bool stands_alone);
  Firing::Cause cause_of_firing() const;
  void pass_on(RowKind kind, const Window& window, std::span<const KeySlot> results, Moment leaves_at,
               const Pane& pane);

  PartitionId partition_;
  Subscription subscription_;
  bool is_append_only_ = rules.is_append_only() && !retracts;
  std::optional<PaneCounter> panes_;
  std::optional<ResultBuffer> results_;
};

// The calls that the operator makes on a store of windows, and what they do in a store that has no use for
// them. They are not virtual: the operator is compiled for each store. Beside these, a store has
//
//   Placement place(const Row&);
//   void finish(Moment last_watermark);  // counts what is held, and flushes if the rules say so
class WindowStore {
 public:
  explicit WindowStore(WindowContext& context) : context_(context) {}

  // Takes the leading rows that need nothing but adding, if it has a quick way to. Returns the first that it
  // left.
  static size_t add_plain_rows(const Block& /*block*/, const KeyId* /*keys*/, size_t begin, size_t /*end*/) {
    return begin;
  }
  // A filtered row joins no window, but shows that time has reached it.
  void pass(const Row& /*row*/) {}
  // Emits the changed results that are due.
  void emit_due(Moment /*watermark*/) {}
  // The same, for a trigger that waits for the end of a batch.
  void emit_batch() {}
  // Frees the windows that can no longer change.
  void expire(Moment /*watermark*/) {}

 protected:
  WindowContext& context_;
};

}  // namespace windowcli
