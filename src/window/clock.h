#pragma once

#include <algorithm>

#include "table/block.h"
#include "window/rules.h"

namespace windowcli {

// The one clock that all keys share. Rows are first observed; the clock takes them in when it advances.
class Clock {
 public:
  // The row that a reading comes from.
  struct Source {
    int64_t line = 0;  // 0 before any row
    Tick time = 0;
  };

  explicit Clock(const ClockRule& rule) : rule_(rule), now_(rule.start) {}

  Moment now() const { return now_; }
  const Source& source() const { return source_; }
  // The first reading that a row gave.
  Moment first_reading() const { return first_reading_; }

  void observe(const Block& block, size_t row) {
    if (block.times[row] > latest_.time || latest_.line == 0) latest_ = {block.lines[row], block.times[row]};
  }

  // Returns whether the clock rose.
  bool advance() {
    const Moment reading = rule_.reading_for(latest_.time);
    if (reading < next_reading() || latest_.line == 0) return false;
    if (source_.line == 0) first_reading_ = reading;
    now_ = reading;
    source_ = latest_;
    return true;
  }

  // The smallest time that would take the clock to `reading`, or past where it stands if it is there already.
  Moment time_to_reach(Moment reading) const { return rule_.time_for(std::max(reading, next_reading())); }

  void run_out() { now_ = kNever; }

 private:
  Moment next_reading() const { return now_ + std::max<Tick>(rule_.least_step, 1); }

  ClockRule rule_;
  Moment now_;
  Moment first_reading_ = kNever;
  Source source_;
  Source latest_;
};

}  // namespace windowcli
