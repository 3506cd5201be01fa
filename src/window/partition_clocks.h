#pragma once

#include "window/listener.h"

namespace windowcli {

// A clock for each partition, and the slowest of those that are not idle.
class PartitionClocks {
 public:
  // The first `count` partitions count from the start, and any other from its first row. The listener, if
  // there is one, hears of each.
  PartitionClocks(const ClockRule& rule, size_t count, Listener* listener);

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
    Tick last_arrival = 0;
    std::optional<Tick> last_batch;
    bool is_idle = false;
    bool is_ranked = true;  // in by_clock_
  };

  // Partitions by a value that only grows. An entry is brought up to date only when it comes to the top, so a
  // row costs nothing here unless its partition is the first.
  class Ranking {
   public:
    using Entry = std::pair<Moment, PartitionId>;

    bool empty() const { return heap_.empty(); }
    const Entry& first() const { return heap_.front(); }
    void add(Entry entry);
    void raise_first(Moment value);
    void remove_first();

   private:
    std::vector<Entry> heap_;
  };

  void add_partition();
  void tell(PartitionEvent::Kind kind, const Partition& partition) const;

  const ClockRule& rule_;
  Listener* listener_;
  std::vector<Partition> all_;
  Ranking by_clock_;
  Ranking by_arrival_;  // those that are not idle, if there is a timeout
  Moment fastest_ = kBeforeAll;
  bool has_started_ = false;
};

}  // namespace windowcli
