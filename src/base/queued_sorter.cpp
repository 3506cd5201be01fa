#include "base/queued_sorter.h"

namespace windowcli {

void QueuedSorter::drain() {
  constexpr size_t kFewestWorthAThread = 4096;
  if (added_ > 0 && !has_spare_thread_) return finish();
  if (added_ < kFewestWorthAThread) return;
  if (drained_.valid()) drained_.get();
  Lot& leaving = lots_[filling_];
  filling_ = 1 - filling_;
  added_ = 0;
  // Given both policies, it falls back to this thread if the machine allows no other.
  drained_ = std::async(std::launch::async | std::launch::deferred, [&leaving] { leaving.drain(); });
}

void QueuedSorter::finish() {
  if (drained_.valid()) drained_.get();
  added_ = 0;
  lots_[filling_].drain();
}

}  // namespace windowcli
