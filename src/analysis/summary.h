#pragma once

#include "analysis/narrator.h"
#include "window/tally.h"

namespace windowcli {

// The end of an explanation: how many rows came to what, and who is to blame.
class Summary {
 public:
  explicit Summary(const Job& job) : job_(job), narrator_(job) {}

  void judged(const Verdict& verdict);
  void clock_rose(const Clock& clock);

  // The sentences for the first few rows that were dropped.
  const Names& first_drops() const { return first_drops_; }
  std::string text(const Tally& tally, int64_t bad_rows) const;

 private:
  // One rise of the clock, and the rows that it made too late while it stood there.
  struct Jump {
    Clock::Source source;
    Moment from = kBeforeAll;
    Moment to = kBeforeAll;
    int64_t drops = 0;
  };

  const Job& job_;
  Narrator narrator_;
  Moment latest_ = kBeforeAll;
  int64_t in_order_ = 0;
  int64_t out_of_order_ = 0;
  int64_t late_ = 0;
  Names first_drops_;
  Jump current_;
  Jump worst_;
};

}  // namespace windowcli
