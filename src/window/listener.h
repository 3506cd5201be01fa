#pragma once

#include <optional>
#include <string>

#include "aggregate/aggregate_store.h"
#include "table/key_table.h"
#include "window/clock.h"

namespace windowcli {

// The stamp of what the end of input releases.
inline constexpr Moment kEndOfInput = kNever;

// The windows of one row. They are a hop apart, and the late ones are the first.
struct Placement {
  Window first;
  int64_t windows = 0;
  int64_t refused = 0;
  bool has_bounds = true;  // a count or lookback window has none until it is sent
  // Of the earliest session that the row joined, as it was before.
  std::optional<Tick> joined_end;

  Window window(int64_t index, Tick hop) const {
    const Moment shift = Moment{index} * hop;
    return {static_cast<Tick>(first.start + shift), static_cast<Tick>(first.end + shift)};
  }
};

// What became of a row. One whose role keeps it out of the windows has an empty placement.
struct Verdict {
  const Block& block;
  size_t row;
  const Placement& placement;
  const Clock& clock;  // as the row met it
  // That of its partition, if it has one. It is behind the other only if that went on without it.
  const Clock* own_clock = nullptr;
};

// What happens to a partition whose clock is one of several that the windows wait for.
struct PartitionEvent {
  enum class Kind { Rose, WentIdle, Woke };

  Kind kind;
  const Clock& clock;
  std::optional<Tick> last_batch;  // in which it sent a row
};

// Names a row of the result table. The key's id lasts until the row is withdrawn or sealed.
struct ResultId {
  Window window;
  KeyId key;
  std::string_view key_text;
  PartitionId partition;  // where partitions run apart, each with ids of its own
};

// A result as it is sent. It replaces any earlier one with the same id.
struct Result : ResultId {
  Moment stamp;
  bool has_ended;                        // the clock has reached the window's end
  bool stands_alone;                     // it replaces nothing, and nothing will replace or seal it
  std::optional<int64_t> window_firing;  // where firings are numbered by window
  AggregateStore& aggregates;
  Slot slot;

  // Appends kCellBreak and a value for each aggregate.
  void append_values(std::string& out) const { aggregates.print(slot, out); }
};

// Follows a replay. It pays only for what it asks for.
class Listener {
 public:
  struct Interest {
    // Without this the core may skip to each window's last result, and stamps mean nothing.
    bool every_result = false;
    bool arrivals = false;    // the rows, many at a time, before they are judged
    bool drops = false;       // verdicts of rows that a window refused
    bool late_rows = false;   // and of those that came when one of their windows was complete
    bool every_step = false;  // all verdicts, batches and moves of the clock
  };

  virtual ~Listener() = default;
  virtual Interest interest() const = 0;

  virtual void arrived(const Block& /*block*/, size_t /*begin*/, size_t /*end*/) {}
  virtual void batch_began(Moment /*stamp*/, const Clock& /*clock*/) {}
  virtual void judged(const Verdict& /*verdict*/) {}
  virtual void clock_rose(const Clock& /*clock*/) {}
  virtual void partition_changed(const PartitionEvent& /*event*/) {}
  virtual void sent(const Result& /*result*/) {}
  // The result leaves the table.
  virtual void withdrawn(const ResultId& /*id*/, Moment /*stamp*/) {}
  // The result, if one was sent, stays as it is for good.
  virtual void sealed(const ResultId& /*id*/) {}
  // Whatever is sealed or stands alone from now on belongs later in the table than all that came before.
  virtual void settled() {}
  virtual void batch_ended() {}
  virtual void input_ended() {}
};

}  // namespace windowcli
