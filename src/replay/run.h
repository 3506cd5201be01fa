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
  // A bad row that --on-bad-row skip left out.
  virtual void skipped(const BadRow& /*row*/) {}
  // Called under --live before each wait for input.
  virtual void pause() {}
  // Called once the run has succeeded.
  virtual void end(const Job& /*job*/, const Tally& /*tally*/) {}
};

struct Report {
  Tally tally;
  bool has_odd_stamps = false;
  // For standard error.
  Names notices;       // on how the input and the settings were taken
  Names loss_notices;  // on the rows and results that are not in the output
};

// Replays the source. `on_progress` is called often, on this thread.
Report run_replay(const Plan& plan, Source& source, Audience& audience,
                  const std::function<void()>& on_progress = {});

}  // namespace windowcli
