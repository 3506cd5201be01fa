#pragma once

#include "replay/job.h"
#include "window/listener.h"
#include "window/tally.h"

namespace windowcli {

// Whoever wants a replay.
class Audience {
 public:
  virtual ~Audience() = default;

  virtual Needs needs() const = 0;
  // Called each time that the run starts, or starts over; what was heard before is void.
  // The job and the listener last until the next call, or the end of the run.
  virtual Listener& begin(const Job& job) = 0;
  // Called under --live before each wait for input.
  virtual void pause() {}
  // Called once the run has succeeded.
  virtual void end(const Job& /*job*/, const Tally& /*tally*/) {}
};

struct Report {
  Tally tally;
  Names notices;  // for standard error
};

// Replays the source. `on_progress` is called often, on this thread.
Report run_replay(const Plan& plan, Source& source, Audience& audience,
                  const std::function<void()>& on_progress = {});

}  // namespace windowcli
