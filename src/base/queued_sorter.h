#pragma once

#include <array>
#include <future>

#include "base/sorter.h"

namespace windowcli {

// Sorts and visits one lot of texts while the caller adds the next. A failure shows when a later lot is
// handed over.
class QueuedSorter {
 public:
  // `visit` is never called twice at once, but may be called from another thread.
  QueuedSorter(Sorter::TieBreak tie_break, const Sorter::Visitor& visit, bool has_spare_thread)
      : lots_{Lot{Sorter(tie_break), visit}, Lot{Sorter(tie_break), visit}},
        has_spare_thread_(has_spare_thread) {}

  void add(const Sorter::Rank& rank, std::string_view text) {
    lots_[filling_].sorter.add(rank, text);
    ++added_;
  }
  // Says that all that is added later sorts after what is there, which may therefore be visited.
  void drain();
  // Ends the last lot, and waits for it.
  void finish();

 private:
  // Apart, so that the two threads share no cache line.
  struct alignas(128) Lot {
    Sorter sorter;
    Sorter::Visitor visit;

    void drain() { sorter.drain(visit); }
  };

  std::array<Lot, 2> lots_;
  bool has_spare_thread_;
  size_t filling_ = 0;
  size_t added_ = 0;
  std::future<void> drained_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace windowcli
