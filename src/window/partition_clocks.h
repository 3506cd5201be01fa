#pragma once

#include "window/listener.h"
#include "window/ranking.h"

namespace windowcli {

// A clock for each partition, and the slowest of those that are not idle.
class PartitionClocks {
 public:
  // The first `count` partitions count from the start, and any other from its first row. The listener, if
  // there is one, hears of each.
  PartitionClocks(const ClockRule& rule, size_t count, Listener* listener);
  PartitionClocks(const PartitionClocks&) = delete;

  const Clock* find(PartitionId id) const { return id < all_.size() ? &all_[id].clock : nullptr; }

  // The row's partition takes it in. If it was idle, it counts again, from the reading that it had.
  void observe(const Block& block, size_t row);
  // The next partitions whose timeout ends by this processing time go idle, together. False if there are
  // none.
  bool let_go_idle(Moment now);
  // Takes `clock` to the slowest partition's, unless all are idle. Returns whether it rose.
  bool lead(Clock& clock);
  // A partition that has sent nothing is quiet from here.
  void start(Tick arrival);

 private:
  struct Partition {
    Clock clock;
    Tick last_arrival = std::numeric_limits<Tick>::min();
    std::optional<Tick> last_batch;
    bool is_idle = false;
    bool is_ranked = true;  // in by_clock_
  };

  void add_partition();
  void prefetch(PartitionId id) const;
  void tell(PartitionEvent::Kind kind, const Partition& partition) const;

  const ClockRule& rule_;
  Listener* listener_;
  std::vector<Partition> all_;
  Ranking by_clock_{[this](PartitionId id) { return all_[id].clock.now(); }};
  // Those that are not idle, if there is a timeout.
  Ranking by_arrival_{[this](PartitionId id) { return Moment{all_[id].last_arrival}; }};
  Moment fastest_ = kBeforeAll;
  bool has_started_ = false;
};

}  // namespace windowcli
