#include "window/replayer.h"

#include "window/count_windows.h"
#include "window/grid_windows.h"
#include "window/lookback_windows.h"
#include "window/session_windows.h"
#include "window/sliced_windows.h"

namespace windowcli {
namespace {

using Moves = ClockRule::Moves;
using OnBatch = TriggerRule::OnBatch;
using Shape = WindowRule::Shape;

// The one replay loop. It decides when things happen; the store decides what.
template <class Store>
class Loop final : public Replayer {
 public:
  Loop(const Rules& rules, Accumulators accumulators, bool takes_back, Listener& listener)
      : stage_{rules, Clock(rules.clock), AggregateStore(std::move(accumulators), takes_back), listener,
               takes_back},
        interest_(listener.interest()) {}

  void feed(const BlockPtr& block, size_t begin, size_t end) override {
    stage_.aggregates.use(block);
    intern_keys(*block, begin, end);
    stage_.tally.rows += static_cast<int64_t>(end - begin);
    const bool takes_runs = !interest_.every_step && stage_.rules.clock.moves == Moves::AfterEachBatch;
    for (size_t row = begin; row < end;) {
      if (!in_batch_ || block->stamps[row] != stage_.stamp) {
        end_batch();
        begin_batch(block->stamps[row]);
      }
      const WindowStore::Run run =
          takes_runs ? store_.add_run(*block, &keys_[row - begin], row, end) : WindowStore::Run{row};
      if (run.end > row) {
        stage_.clock.observe(*block, run.latest);
        stage_.tally.in_several_windows += run.windows > 1 ? static_cast<int64_t>(run.end - row) : 0;
        row = run.end;
      } else {
        replay({*block, static_cast<uint32_t>(row), block->times[row], keys_[row - begin],
                block->roles[row] == Role::TakeBack});
        ++row;
      }
    }
  }

  void end_batch() override {
    if (!std::exchange(in_batch_, false)) return;
    const Rules& rules = stage_.rules;
    if (rules.trigger.on_batch == OnBatch::BeforeClockMoves) store_.send_batch();
    const bool rose = rules.clock.moves == Moves::AfterEachBatch && advance_clock();
    if (rules.trigger.on_batch == OnBatch::AfterClockMoves) store_.send_batch();
    if (rose && rules.trigger.on_rise) store_.send_due(stage_.clock.now());
    store_.expire(stage_.clock.now());
    if (follows_batches()) stage_.listener.batch_ended();
  }

  Tally finish() override {
    end_batch();
    Tally& tally = stage_.tally;
    const Clock last_clock = stage_.clock;
    tally.first_clock = last_clock.first_reading();
    tally.last_clock = last_clock.now();
    stage_.clock.run_out();
    begin_batch(kEndOfInput);
    store_.finish();
    if (tally.held > 0) tally.time_to_send_first = last_clock.time_to_reach(tally.first_held_due);
    if (follows_batches()) stage_.listener.batch_ended();
    stage_.listener.input_ended();
    return tally;
  }

 private:
  bool follows_batches() const { return interest_.every_result || interest_.every_step; }

  void intern_keys(const Block& block, size_t begin, size_t end) {
    keys_.resize(end - begin);
    if (!block.key_codes.empty()) {
      return stage_.keys.intern(std::span(block.key_codes).subspan(begin, end - begin),
                                block.keys.empty() ? nullptr : &block.keys[begin], keys_.data());
    }
    const uint64_t no_key = key_code({});
    KeyId id = 0;
    stage_.keys.intern({&no_key, 1}, nullptr, &id);
    std::fill(keys_.begin(), keys_.end(), id);
  }

  void begin_batch(Moment stamp) {
    in_batch_ = true;
    stage_.stamp = stamp;
    if (interest_.every_step) stage_.listener.batch_began(stamp, stage_.clock);
  }

  bool advance_clock() {
    const bool rose = stage_.clock.advance();
    if (rose && interest_.every_step) stage_.listener.clock_rose(stage_.clock);
    return rose;
  }

  [[gnu::always_inline]] void replay(const Row& row) {
    const Rules& rules = stage_.rules;
    const Role role = row.block.roles[row.index];
    const bool joins = role == Role::Add || role == Role::TakeBack;
    const bool shows_time = joins || (role == Role::Filtered && rules.clock.counts_filtered_rows);
    bool rose = false;
    if (rules.clock.moves == Moves::BeforeEachRow && shows_time) {
      stage_.clock.observe(row.block, row.index);
      rose = advance_clock();
    }

    const Placement placement = joins ? store_.place(row) : pass(row, role);
    if (joins) count(placement);
    if (interest_.every_step || (placement.refused > 0 && interest_.drops)) [[unlikely]] {
      stage_.listener.judged({row.block, row.index, placement, stage_.clock});
    }

    if (shows_time && (placement.windows > 0 || rules.clock.counts_rows_without_window)) {
      stage_.clock.observe(row.block, row.index);
    }
    if (rules.clock.moves == Moves::AfterEachRow) rose = advance_clock();
    if (rules.trigger.on_row || (rose && rules.trigger.on_rise)) store_.send_due(stage_.clock.now());
    if (rules.clock.moves != Moves::AfterEachBatch) store_.expire(stage_.clock.now());
  }

  Placement pass(const Row& row, Role role) {
    stage_.tally.filtered += role == Role::Filtered;
    stage_.tally.without_key += role == Role::NoKey;
    stage_.tally.without_time += role == Role::NoTime;
    if (role == Role::Filtered) store_.pass(row);
    return {};
  }

  void count(const Placement& placement) {
    Tally& tally = stage_.tally;
    tally.in_several_windows += placement.windows > 1;
    if (placement.windows == 0) [[unlikely]]
      ++tally.without_window;
    if (placement.refused > 0) [[unlikely]] {
      ++tally.dropped;
      tally.dropped_by_all += placement.refused == placement.windows;
    }
  }

  Stage stage_;
  Store store_{stage_};
  Listener::Interest interest_;
  RawVector<KeyId> keys_;
  bool in_batch_ = false;
};

// A result that is sent on every change ends up as it is when its window expires, so it can wait until then.
Rules with_last_results_only(Rules rules) {
  const bool has_clock = rules.window.shape == Shape::Grid || rules.window.shape == Shape::Session;
  if (has_clock && rules.trigger.due == TriggerRule::Due::AtOnce && rules.retention.keeps_results) {
    rules.trigger = {.due = TriggerRule::Due::AtExpiry, .on_row = rules.trigger.on_row, .on_rise = true};
    rules.retention.flushes = true;
  }
  return rules;
}

}  // namespace

std::unique_ptr<Replayer> Replayer::make(const Rules& rules, Accumulators accumulators, bool takes_back,
                                         Listener& listener) {
  const bool every_result = listener.interest().every_result;
  const Rules used = every_result ? rules : with_last_results_only(rules);
  const auto loop_over = [&]<class Store>(std::type_identity<Store>) -> std::unique_ptr<Replayer> {
    return std::make_unique<Loop<Store>>(used, std::move(accumulators), takes_back, listener);
  };
  switch (rules.window.shape) {
    case Shape::Session: return loop_over(std::type_identity<SessionWindows>());
    case Shape::Count: return loop_over(std::type_identity<CountWindows>());
    case Shape::Lookback: return loop_over(std::type_identity<LookbackWindows>());
    case Shape::Grid: break;
  }
  if (!every_result && !takes_back && SlicedWindows::suits(used))
    return loop_over(std::type_identity<SlicedWindows>());
  return loop_over(std::type_identity<GridWindows>());
}

bool ignores_arrival_order(const Rules& rules) {
  const Rules last = with_last_results_only(rules);
  return last.trigger.due == TriggerRule::Due::AtExpiry && last.retention.flushes &&
         last.lateness.test == LatenessRule::Test::None;
}

}  // namespace windowcli
