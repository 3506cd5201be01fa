#pragma once

#include <algorithm>

#include "table/block.h"
#include "window/rules.h"

namespace windowcli {

// The clock that all keys share, or that of one partition. Rows are first observed; the clock takes them in
// when it advances.
class Clock {
 public:
  // The row that a reading comes from.
  struct Source {
    int64_t line = 0;  // 0 before any row
    Tick time = 0;
    Tick stamp = 0;
    PartitionId partition = 0;
  };

  // The rule must outlast the clock.
  explicit Clock(const ClockRule& rule, PartitionId partition = 0)
      : rule_(&rule), now_(rule.start), source_{.partition = partition} {}

  Moment now() const { return now_; }
  const Source& source() const { return source_; }
  // The first reading that a row gave.
  Moment first_reading() const { return first_reading_; }
  // The source of the slowest partition's clock, while another is ahead of it.
  const std::optional<Source>& holder() const { return holder_; }

  void observe(const Block& block, size_t row) {
    const Tick time = rule_->is_given ? block.watermarks[row] : block.times[row];
    if (time <= latest_.time && latest_.line != 0) return;
    if (rule_->is_given && time == kNoWatermark) return;
    latest_ = {block.lines[row], time, block.stamps[row], source_.partition};
  }

  // Each of these two returns whether the clock rose.
  bool advance() {
    const Moment reading = rule_->reading_for(latest_.time);
    if (reading < next_reading() || latest_.line == 0) return false;
    rise_to(reading, latest_);
    return true;
  }

  bool follow(const Clock& slowest, Moment fastest) {
    holder_ = slowest.now_ < fastest && fastest > now_ ? std::optional(slowest.source_) : std::nullopt;
    if (slowest.now_ <= now_) return false;
    rise_to(slowest.now_, slowest.source_);
    return true;
  }

  // The smallest time that would take the clock to `reading`, or past where it stands if it is there already.
  Moment time_to_reach(Moment reading) const { return rule_->time_for(std::max(reading, next_reading())); }

  void run_out() {
    now_ = kNever;
    holder_.reset();
  }

 private:
  Moment next_reading() const { return now_ + std::max<Tick>(rule_->least_step, 1); }

  void rise_to(Moment reading, const Source& source) {
    if (source_.line == 0) first_reading_ = reading;
    now_ = reading;
    source_ = source;
  }

  const ClockRule* rule_;
  Moment now_;
  Moment first_reading_ = kNever;
  Source source_;
  Source latest_;
  std::optional<Source> holder_;
};

}  // namespace windowcli
