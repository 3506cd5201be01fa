#pragma once

#include "replay/corrections.h"
#include "replay/job.h"

namespace windowcli {

// The rows are not, or may not be, in order of processing time. The run starts over, and sorts them.
struct OutOfOrder {};

// Takes parsed rows in order of arrival, gives each its batch, and feeds them to the core.
class Sequencer {
 public:
  // With `trusts_order`, the rows are sorted, or their order makes no difference.
  Sequencer(const Job& job, Replayer& core, BadRows& bad_rows, bool trusts_order);

  void feed(const ParsedRows& rows);
  Tally finish();
  bool has_odd_stamps() const { return stamp_bits_ % 2 != 0; }
  // Of the first row.
  const std::optional<Tick>& first_time() const { return first_time_; }

 private:
  void regroup(Block& block);
  void end_batch();

  const Job& job_;
  Replayer& core_;
  BadRows& bad_rows_;
  bool trusts_order_;
  std::optional<Corrections> corrections_;
  Tick last_stamp_ = std::numeric_limits<Tick>::min();
  Tick stamp_bits_ = 0;
  int64_t rows_ = 0;
  std::optional<Tick> first_time_;
};

}  // namespace windowcli
