#include "window/replayer.h"

#include "window/count_windows.h"
#include "window/grid_windows.h"
#include "window/lookback_windows.h"
#include "window/partition_clocks.h"
#include "window/separate_replays.h"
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
  Loop(const Rules& rules, const Traffic& traffic, PartitionId partition, Accumulators accumulators,
       Listener& listener)
      : stage_{rules, AggregateStore(std::move(accumulators), traffic.takes_back), listener,
               traffic.takes_back, partition} {
    if (traffic.partitions && rules.clock.partitions == ClockRule::Partitions::SlowestLeads)
      partitions_.emplace(stage_.rules.clock, *traffic.partitions,
                          stage_.interest.every_step ? &listener : nullptr);
  }

  void feed(const BlockPtr& block, size_t begin, size_t end) override {
    if (stage_.interest.arrivals) stage_.listener.arrived(*block, begin, end);
    stage_.aggregates.use(block);
    intern_keys(*block, begin, end);
    stage_.tally.rows += static_cast<int64_t>(end - begin);
    const bool takes_runs = !stage_.interest.every_step && stage_.rules.clock.moves == Moves::AfterEachBatch;
    for (size_t row = begin; row < end;) {
      if (!in_batch_ || block->stamps[row] != stage_.stamp) {
        end_batch();
        begin_batch(block->stamps[row]);
        if (idle_timeout()) wait_for(block->arrival(row));
      }
      const WindowStore::Run run =
          takes_runs ? store_.add_run(*block, &keys_[row - begin], row, end) : WindowStore::Run{row};
      if (run.end > row) {
        if (!partitions_) stage_.clock.observe(*block, run.latest);
        for (size_t taken = row; partitions_ && taken < run.end; ++taken) partitions_->observe(*block, taken);
        stage_.tally.in_several_windows += run.windows > 1 ? static_cast<int64_t>(run.end - row) : 0;
        row = run.end;
      } else {
        replay({*block, static_cast<uint32_t>(row), block->times[row], keys_[row - begin],
                block->roles[row] == Role::TakeBack});
        ++row;
      }
      if (idle_timeout()) last_arrival_ = block->arrival(row - 1);
    }
    stage_.aggregates.use(nullptr);  // the next rows may be long in coming
  }

  void end_batch() override {
    if (!std::exchange(in_batch_, false)) return;
    const Rules& rules = stage_.rules;
    if (rules.trigger.on_batch == OnBatch::BeforeClockMoves) store_.send_batch();
    bool went_idle = false;
    while (partitions_ && last_arrival_ && partitions_->let_go_idle(*last_arrival_)) went_idle = true;
    const bool rose = (rules.clock.moves == Moves::AfterEachBatch || went_idle) && advance_clock();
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
    tally.holder = last_clock.holder();
    RetentionRule& retention = stage_.rules.retention;
    if (source_is_idle_ && retention.idle_source_is_not_flushed)
      tally.idleness_stopped_flush = std::exchange(retention.flushes, false);
    stage_.clock.run_out();
    begin_batch(kEndOfInput);
    store_.finish();
    if (tally.held > 0) tally.time_to_send_first = last_clock.time_to_reach(tally.first_held_due);
    if (follows_batches()) stage_.listener.batch_ended();
    stage_.listener.input_ended();
    return tally;
  }

 private:
  bool follows_batches() const { return stage_.interest.every_result || stage_.interest.every_step; }
  const std::optional<Tick>& idle_timeout() const { return stage_.rules.clock.idle_timeout; }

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
    if (stage_.interest.every_step) stage_.listener.batch_began(stamp, stage_.clock);
  }

  void wait_for(Tick arrival) {
    if (partitions_) let_partitions_go_idle_before(arrival);
    source_is_idle_ |= last_arrival_ && Moment{arrival} - *last_arrival_ > idle_timeout();
  }

  // What that releases leaves with the batch that ends the wait.
  void let_partitions_go_idle_before(Tick arrival) {
    partitions_->start(arrival);
    bool rose = false;
    while (partitions_->let_go_idle(Moment{arrival} - 1)) rose |= advance_clock();
    if (!rose) return;
    if (stage_.rules.trigger.on_rise) store_.send_due(stage_.clock.now());
    store_.expire(stage_.clock.now());
  }

  void observe(const Row& row) {
    partitions_ ? partitions_->observe(row.block, row.index) : stage_.clock.observe(row.block, row.index);
  }

  bool advance_clock() {
    const bool rose = partitions_ ? partitions_->lead(stage_.clock) : stage_.clock.advance();
    source_is_idle_ &= !rose;
    if (rose && stage_.interest.every_step) stage_.listener.clock_rose(stage_.clock);
    return rose;
  }

  [[gnu::always_inline]] void replay(const Row& row) {
    const Rules& rules = stage_.rules;
    const Role role = row.block.roles[row.index];
    const bool joins = role == Role::Add || role == Role::TakeBack;
    const bool shows_time = joins || (role == Role::Filtered && rules.clock.counts_filtered_rows);
    bool rose = false;
    if (rules.clock.moves == Moves::BeforeEachRow && shows_time) {
      observe(row);
      rose = advance_clock();
    }

    const bool has_window = joins ? place(row) : pass(row, role);
    if (shows_time && (has_window || rules.clock.counts_rows_without_window)) observe(row);
    if (rules.clock.moves == Moves::AfterEachRow) rose = advance_clock();
    if (rules.trigger.on_row || (rose && rules.trigger.on_rise)) store_.send_due(stage_.clock.now());
    if (rules.clock.moves != Moves::AfterEachBatch) store_.expire(stage_.clock.now());
  }

  // Each of these two returns whether the row has a window.
  [[gnu::always_inline]] bool place(const Row& row) {
    const Placement placement = store_.place(row);
    count(placement);
    if (stage_.interest.every_step || (placement.refused > 0 && stage_.interest.drops) ||
        stage_.reports_as_late(placement.first)) [[unlikely]]
      report(row, placement);
    return placement.windows > 0;
  }

  bool pass(const Row& row, Role role) {
    stage_.tally.filtered += role == Role::Filtered;
    stage_.tally.without_key += role == Role::NoKey;
    stage_.tally.without_time += role == Role::NoTime;
    if (role == Role::Filtered) store_.pass(row);
    if (stage_.interest.every_step) report(row, {});
    return false;
  }

  void report(const Row& row, const Placement& placement) {
    const Clock* own_clock = partitions_ ? partitions_->find(row.block.partitions[row.index]) : nullptr;
    stage_.listener.judged({row.block, row.index, placement, stage_.clock, own_clock});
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
  std::optional<PartitionClocks> partitions_;
  std::optional<Tick> last_arrival_;  // kept only under an idle timeout
  bool source_is_idle_ = false;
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

std::unique_ptr<Replayer> make_loop(const Rules& rules, const Traffic& traffic, PartitionId partition,
                                    Accumulators accumulators, Listener& listener) {
  const bool every_result = listener.interest().every_result;
  const Rules used = every_result ? rules : with_last_results_only(rules);
  const auto loop_over = [&]<class Store>(std::type_identity<Store>) -> std::unique_ptr<Replayer> {
    return std::make_unique<Loop<Store>>(used, traffic, partition, std::move(accumulators), listener);
  };
  switch (rules.window.shape) {
    case Shape::Session: return loop_over(std::type_identity<SessionWindows>());
    case Shape::Count: return loop_over(std::type_identity<CountWindows>());
    case Shape::Lookback: return loop_over(std::type_identity<LookbackWindows>());
    case Shape::Grid: break;
  }
  if (!every_result && !traffic.takes_back && SlicedWindows::suits(used))
    return loop_over(std::type_identity<SlicedWindows>());
  return loop_over(std::type_identity<GridWindows>());
}

}  // namespace

std::unique_ptr<Replayer> Replayer::make(const Rules& rules, const Traffic& traffic,
                                         std::function<Accumulators()> make_accumulators,
                                         Listener& listener) {
  const MakeReplayer make_one = [=, accumulators = std::move(make_accumulators)](PartitionId partition,
                                                                                 Listener& heard_by) {
    return make_loop(rules, traffic, partition, accumulators(), heard_by);
  };
  const bool runs_apart = traffic.partitions && rules.clock.partitions == ClockRule::Partitions::RunApart;
  return runs_apart ? replay_separately(make_one, listener) : make_one(0, listener);
}

bool ignores_arrival_order(const Rules& rules) {
  const Rules last = with_last_results_only(rules);
  return last.trigger.due == TriggerRule::Due::AtExpiry && last.retention.flushes &&
         last.lateness.test == LatenessRule::Test::None;
}

}  // namespace windowcli
