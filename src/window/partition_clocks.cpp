#include "window/partition_clocks.h"

namespace windowcli {

void PartitionClocks::Ranking::add(Entry entry) {
  heap_.push_back(entry);
  std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
}

void PartitionClocks::Ranking::raise_first(Moment value) {
  const PartitionId id = first().second;
  remove_first();
  add({value, id});
}

void PartitionClocks::Ranking::remove_first() {
  std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
  heap_.pop_back();
}

PartitionClocks::PartitionClocks(const ClockRule& rule, size_t count, Listener* listener)
    : rule_(rule), listener_(listener) {
  while (all_.size() < count) add_partition();
}

void PartitionClocks::add_partition() {
  const auto id = static_cast<PartitionId>(all_.size());
  all_.push_back({Clock(rule_, id)});
  by_clock_.add({rule_.start, id});
  if (rule_.idle_timeout) by_arrival_.add({kBeforeAll, id});
}

void PartitionClocks::start(Tick arrival) {
  if (std::exchange(has_started_, true)) return;
  for (Partition& partition : all_) partition.last_arrival = arrival;
}

void PartitionClocks::observe(const Block& block, size_t row) {
  const PartitionId id = block.partitions[row];
  while (id >= all_.size()) [[unlikely]] add_partition();
  Partition& partition = all_[id];
  partition.last_arrival = block.arrival(row);
  if (std::exchange(partition.is_idle, false)) [[unlikely]] {
    by_arrival_.add({partition.last_arrival, id});
    if (!std::exchange(partition.is_ranked, true)) by_clock_.add({partition.clock.now(), id});
    tell(PartitionEvent::Kind::Woke, partition);
  }
  partition.last_batch = block.stamps[row];
  partition.clock.observe(block, row);
  if (!partition.clock.advance()) return;
  fastest_ = std::max(fastest_, partition.clock.now());
  tell(PartitionEvent::Kind::Rose, partition);
}

bool PartitionClocks::let_go_idle(Moment now) {
  Moment quiet_since = now - rule_.idle_timeout.value_or(0);
  bool found = false;
  while (!by_arrival_.empty() && by_arrival_.first().first <= quiet_since) {
    Partition& partition = all_[by_arrival_.first().second];
    if (by_arrival_.first().first < partition.last_arrival) {
      by_arrival_.raise_first(partition.last_arrival);
      continue;
    }
    by_arrival_.remove_first();
    partition.is_idle = found = true;
    quiet_since = partition.last_arrival;
    tell(PartitionEvent::Kind::WentIdle, partition);
  }
  return found;
}

bool PartitionClocks::lead(Clock& clock) {
  while (!by_clock_.empty()) {
    Partition& partition = all_[by_clock_.first().second];
    if (partition.is_idle) {
      partition.is_ranked = false;
      by_clock_.remove_first();
    } else if (by_clock_.first().first < partition.clock.now()) {
      by_clock_.raise_first(partition.clock.now());
    } else {
      return clock.follow(partition.clock, fastest_);
    }
  }
  return clock.follow(clock, kBeforeAll);  // it stays, and no one holds it
}

void PartitionClocks::tell(PartitionEvent::Kind kind, const Partition& partition) const {
  if (listener_ != nullptr) listener_->partition_changed({kind, partition.clock, partition.last_batch});
}

}  // namespace windowcli
