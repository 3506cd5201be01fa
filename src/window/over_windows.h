#pragma once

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
    uint32_t arrivals = 0;
    int64_t rows = 0;
    std::optional<Slot> total;  // of an unbounded frame
    TwoStacks parts;            // of a bounded one
  };
  // Those of one time and key, in order of arrival. A timer's subject is its row's slot, or kCleanup.
  using Peers = std::span<const TimerWheel::Timer>;
  static constexpr uint64_t kCleanup = ~uint64_t{0};

  bool is_bounded_range() const { return frame_.unit == WindowRule::Frame::Unit::Range && frame_.preceding; }
  void set_timer(Tick time, KeyId key, uint64_t subject);
  void postpone_cleanup(Tick time, KeyId key);
  void ring(Peers peers);
  void join_and_emit(Tick time, KeyId key, Slot slot);
  void forget(Partition& partition);

  WindowRule::Frame frame_;
  std::vector<Partition> partitions_;  // by key
  TimerWheel timers_;
  int64_t rows_waiting_ = 0;
};

}  // namespace windowcli
