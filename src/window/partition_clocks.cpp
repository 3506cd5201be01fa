#include "window/partition_clocks.h"

namespace windowcli {

PartitionClocks::PartitionClocks(const ClockRule& rule, size_t count, Listener* listener)
    : rule_(rule), listener_(listener) {
  while (all_.size() < count) add_partition();
}

void PartitionClocks::add_partition() {
  const auto id = static_cast<PartitionId>(all_.size());
  all_.push_back({Clock(rule_, id)});
  by_clock_.add(id);
  if (rule_.idle_timeout) by_arrival_.add(id);
}

void PartitionClocks::start(Tick arrival) {
  if (std::exchange(has_started_, true)) return;
  for (Partition& partition : all_) partition.last_arrival = arrival;
}

void PartitionClocks::prefetch(PartitionId id) const {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < sizeof(Partition) && id < all_.size(); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(&all_[id]) + at);
}

void PartitionClocks::observe(const Block& block, size_t row) {
  prefetch(block.partitions[std::min(row + KeyTable::kLookAhead, block.partitions.size() - 1)]);
  const PartitionId id = block.partitions[row];
  while (id >= all_.size()) [[unlikely]] add_partition();
  Partition& partition = all_[id];
  partition.last_arrival = block.arrival(row);
  if (std::exchange(partition.is_idle, false)) [[unlikely]] {
    by_arrival_.add(id);
    if (!std::exchange(partition.is_ranked, true)) by_clock_.add(id);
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
  for (auto first = by_arrival_.first(); first && first->first <= quiet_since; first = by_arrival_.first()) {
    Partition& partition = all_[first->second];
    by_arrival_.remove_first();
    partition.is_idle = found = true;
    quiet_since = partition.last_arrival;
    tell(PartitionEvent::Kind::WentIdle, partition);
  }
  return found;
}

bool PartitionClocks::lead(Clock& clock) {
  while (const auto first = by_clock_.first()) {
    Partition& partition = all_[first->second];
    if (!partition.is_idle) return clock.follow(partition.clock, fastest_);
    partition.is_ranked = false;
    by_clock_.remove_first();
  }
  return clock.follow(clock, kBeforeAll);  // it stays, and no one holds it
}

void PartitionClocks::tell(PartitionEvent::Kind kind, const Partition& partition) const {
  if (listener_ != nullptr) listener_->partition_changed({kind, partition.clock, partition.last_batch});
}

}  // namespace windowcli
