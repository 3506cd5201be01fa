#pragma once

#include <absl/functional/function_ref.h>

#include <deque>

#include "join/audit.h"
#include "join/stored_rows.h"
#include "time/timer_wheel.h"

namespace windowcli {

// A row, and one of the other side that it reaches.
struct Candidate {
  const JoinRow* row;
  JoinRow* partner;
};

// The same as values alone.
struct PairedValues {
  std::string_view left;
  std::string_view right;
  Window window;
};

// Where a join's results go.
class JoinOutput {
 public:
  virtual ~JoinOutput() = default;
  // One of the two may be null.
  virtual void emit(RowKind kind, const JoinRow* left, const JoinRow* right) = 0;
  // Removes the candidates that fail the rest of the join's condition. With `is_real`, an error in it stops
  // the job.
  virtual void keep_matching(std::vector<Candidate>& candidates, bool is_real) = 0;
  // Adds the pairs that meet it, and returns how many did.
  virtual int64_t emit_matching(std::span<const PairedValues> pairs) = 0;
};

// What every kind of join shares: the stored rows of both sides, by key and time, and the ways to pair, pad,
// drop and evict them, each of which is counted and reported.
class JoinContext {
 public:
  using Cause = JoinReason::Cause;
  using What = JoinStep::What;

  struct Wiring {
    size_t number;
    JoinListener& listener;
    const Suspects* known_suspects;
    Suspects* found_suspects;
    bool expects_rows_on_time;  // and so may throw OnTimeJoin::Declined
  };

  JoinContext(JoinRule given, const Wiring& wiring, JoinOutput& output);
  JoinContext(const JoinContext&) = delete;

  const JoinRule rule;
  const JoinShape& shape = rule.shape;
  KeyTable keys;
  JoinMetrics metrics;
  Moment stamp = kBeforeAll;
  std::array<JoinClock, 2> clocks;  // that judge the rows of each side

  // The caller fills in the rest. The row lasts until it is released.
  JoinRow& new_row(Side side, KeyId key);
  // Unless it is still stored, or waits.
  void release(JoinRow& row);

  StoredRows& rows_of(Side side, KeyId key) { return stored_[key][side]; }
  void prefetch(KeyId key) const {
    keys.prefetch(key);
    if (key >= stored_.size()) return;
    for (const StoredRows& rows : stored_[key]) prefetch_memory(&rows);
  }
  void store(JoinRow& row);
  void unstore(JoinRow& row);

  // The stored rows that it reaches and that meet the condition. The list lasts until the next call.
  const std::vector<Candidate>& partners_of(const JoinRow& row, Moment at_least_through = kBeforeAll);
  // The same for some leading rows, which share one test of the condition.
  struct LeadingPartners {
    size_t rows;
    const std::vector<Candidate>& pairs;
  };
  LeadingPartners partners_of_leading(std::span<JoinRow* const> rows);
  bool matches(const JoinRow& row, JoinRow& partner);
  // For each row, once, at the moment when it would meet the stored rows. A row that is denied them gives
  // why.
  void audit(const JoinRow& row) {
    if (audit_.reaches_evicted_times(row)) [[unlikely]]
      report_lost_pairs(row, What::Arrived, {});
  }
  void report_lost_pairs(const JoinRow& row, What what, const JoinReason& denial);

  void pair(JoinRow& row, JoinRow& partner);
  void unpair(JoinRow& row, JoinRow& partner, Cause cause);
  bool needs_padding(const JoinRow& row) const { return row.partners == 0 && shape.is_outer(row.side); }
  void pad(const JoinRow& row, const JoinReason& reason);
  void unpad(const JoinRow& row, const JoinReason& reason);

  // Drops and releases the row if it is late.
  bool drops(JoinRow& row);
  // The row, stored or not, can be paired no more. The caller releases it.
  void evict(JoinRow& row, Cause cause, Moment deadline);

  JoinReason because(Cause cause, Side side, Moment deadline = kNever) const {
    return {cause, clocks[side], deadline, stamp};
  }
  void report(What what, const JoinRow& row, const JoinReason& reason,
              const JoinRow* partner = nullptr) const {
    if (interest_.every_step || (interest_.losses && (what == What::Dropped || what == What::Stale)))
        [[unlikely]]
      listener_.stepped({number_, what, row, partner, keys.text(row.key), reason});
  }
  bool reports_every_step() const { return interest_.every_step; }
  void report(const JoinClock& clock) const {
    if (interest_.every_step) listener_.clock_rose(number_, clock);
  }
  void count_waiting(Moment deadline, int64_t rows = 1);
  // Only as the input ends.
  void for_each_stored(absl::FunctionRef<void(JoinRow&)> visit);

 private:
  void find_stored_partners(const JoinRow& row, Moment at_least_through, std::vector<Candidate>& found);
  void emit_pair(RowKind kind, const JoinRow& row, const JoinRow& partner);
  void note_gone(const JoinRow& row, What what, const JoinReason& reason);
  std::optional<Moment> pair_shortfall(const JoinRow& earlier, const JoinRow& later,
                                       const JoinReason* drop) const;

  size_t number_;
  JoinListener& listener_;
  JoinListener::Interest interest_ = listener_.join_interest();
  JoinOutput& output_;
  LossAudit audit_;
  std::deque<JoinRow> pool_;
  Tally tally_{Held::JoinRows};
  std::vector<JoinRow*> free_;
  uint64_t arrivals_ = 0;
  LargeVector<std::array<StoredRows, 2>> stored_;  // by key
  std::vector<Candidate> partners_;
  std::array<int64_t, 2> last_dropped_line_ = {};
};

// Rows that each wait for a clock to reach some time.
class RowTimers {
 public:
  void set(JoinRow& row, Moment time) { wheel_.add({time, row.arrival, std::bit_cast<uint64_t>(&row)}); }
  // Removes those that are due, in order of that time and then of arrival. They last until the next call.
  const std::vector<JoinRow*>& take_due(Moment clock) {
    due_.clear();
    for (const TimerWheel::Timer& timer : wheel_.take_due(clock))
      due_.push_back(std::bit_cast<JoinRow*>(timer.subject));
    return due_;
  }

 private:
  TimerWheel wheel_;
  std::vector<JoinRow*> due_;
};

// Decides what becomes of each row. There is one for each of JoinRule::Eviction.
class JoinStore {
 public:
  [[gnu::cold]] static std::unique_ptr<JoinStore> make(JoinContext& context);

  explicit JoinStore(JoinContext& context) : context_(context) {}
  virtual ~JoinStore() = default;

  // A row of this key is about to come.
  virtual void prefetch(Side /*side*/, KeyId /*key*/) const {}
  // It releases the row, now or later.
  virtual void add(JoinRow& row) = 0;
  // The row repeats one that was added. Most kinds take none.
  virtual void retract(JoinRow& row) { context_.release(row); }
  // The join's watermark, which is in the context's clocks, has risen.
  virtual void advance() {}
  virtual void end_batch() {}
  // Counts what waits, and releases it if `flushes`.
  virtual void finish(bool /*flushes*/) {}

 protected:
  using Cause = JoinReason::Cause;
  using What = JoinStep::What;

  Moment watermark() const { return context_.clocks[kLeft].value; }

  JoinContext& context_;
  const JoinRule& rule_ = context_.rule;
  const JoinShape& shape_ = context_.shape;
};

// One for each file of stores.
[[gnu::cold]] std::unique_ptr<JoinStore> make_changelog_join(JoinContext& context);
[[gnu::cold]] std::unique_ptr<JoinStore> make_watermark_join(JoinContext& context);
[[gnu::cold]] std::unique_ptr<JoinStore> make_timer_join(JoinContext& context);
[[gnu::cold]] std::unique_ptr<JoinStore> make_stream_time_join(JoinContext& context);
[[gnu::cold]] std::unique_ptr<JoinStore> make_temporal_join(JoinContext& context);

}  // namespace windowcli
