#pragma once

#include "window/listener.h"
#include "window/tally.h"

namespace windowcli {

// The core: rows in, events to a listener out. It knows no file, flag, wall clock or engine.
class Replayer {
 public:
  // `takes_back` says whether any row may be a correction.
  static std::unique_ptr<Replayer> make(const Rules& rules, Accumulators accumulators, bool takes_back,
                                        Listener& listener);
  virtual ~Replayer() = default;

  // Replays the rows from `begin` to `end`. A change of stamp ends a batch.
  virtual void feed(const BlockPtr& block, size_t begin, size_t end) = 0;
  // Ends the current batch, if there is one, without waiting for the next.
  virtual void end_batch() = 0;
  virtual Tally finish() = 0;
};

// Whether the final table is the same in whatever order the rows arrive.
bool ignores_arrival_order(const Rules& rules);

}  // namespace windowcli
