#pragma once

#include <absl/container/inlined_vector.h>

#include "time/timer_wheel.h"
#include "window/two_stacks.h"

namespace windowcli {

// SQL's OVER by event time. Rows wait for the watermark, and then join their key's frame in order of time.
// Under ROWS each row fires; under RANGE each time does, once for all its rows.
class OverWindows : public WindowStore {
 public:
  explicit OverWindows(WindowContext& context) : WindowStore(context), frame_(context.rules.window.frame) {}

  Placement place(const Row& row);
  void emit_due(Moment watermark);
  void finish(Moment last_watermark);

 private:
  struct Partition {
    bool is_open = false;
    std::optional<Tick> moved_to;  // the time of its last timer
    std::optional<Tick> cleanup;   // when a bounded RANGE is forgotten
    int64_t timers = 0;
    int64_t rows = 0;
    std::optional<Slot> total;  // of an unbounded frame
    TwoStacks parts;            // of a bounded one
  };
  // The slots of the rows that wait for it, in order of arrival.
  using Timers = absl::flat_hash_map<std::pair<Tick, KeyId>, absl::InlinedVector<Slot, 1>>;

  bool is_bounded_range() const { return frame_.unit == WindowRule::Frame::Unit::Range && frame_.preceding; }
  Timers::mapped_type& timer(Tick time, KeyId key);
  void postpone_cleanup(Tick time, KeyId key);
  void ring(Tick time, KeyId key, const Timers::mapped_type& slots);
  void join_and_emit(Tick time, KeyId key, Slot slot);
  void forget(Partition& partition);

  WindowRule::Frame frame_;
  std::vector<Partition> partitions_;  // by key
  Timers timers_;
  TimerWheel due_;  // the same in order of time, and then of key
};

}  // namespace windowcli
