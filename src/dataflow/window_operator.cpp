#include "dataflow/window_operator.h"

#include "aggregate/functions.h"
#include "base/make_as.h"
#include "base/ranges.h"
#include "window/count_windows.h"
#include "window/cumulating_windows.h"
#include "window/grid_windows.h"
#include "window/lookback_windows.h"
#include "window/over_windows.h"
#include "window/session_windows.h"
#include "window/sliced_windows.h"
#include "window/time_difference_windows.h"
#include "window/triggered_windows.h"

namespace windowcli {
namespace {

using EndOfInput = RetentionRule::EndOfInput;

// All that does not depend on the kind of window.
class WindowOperatorBase : public WindowOperator, private ResultBuffer::Consumer {
 public:
  WindowOperatorBase(const WindowNode& node, const Wiring& wiring)
      : context_(node, wiring.partition, wiring.listener,
                 wiring.next != nullptr ? wiring.next->subscription() : Subscription(),
                 wiring.next != nullptr ? static_cast<ResultBuffer::Consumer*>(this) : nullptr),
        next_(wiring.next),
        next_follows_time_(next_ != nullptr && next_->subscription().every_change),
        grouping_sets_(node.grouping_sets),
        generator_(wiring.generator) {}

  const Metrics& metrics() const override { return context_.metrics; }

  void load(const BlockPtr& block, size_t begin, size_t end) override {
    block_ = block.get();
    first_row_ = begin;
    context_.aggregates.use(block);
    context_.metrics.rows += static_cast<int64_t>(end - begin);
    if (context_.interest.arrivals) context_.listener.arrived(*block, begin, end);
    intern_keys(*block, begin, end, grouping_sets_, context_.keys, keys_);
    times_ = block->times.data();
    if (const Zone* zone = context_.rules.window.zone.get()) {
      wall_times_.resize(end);
      for (size_t row = begin; row < end; ++row) wall_times_[row] = wall_time_of(*zone, times_[row]);
      times_ = wall_times_.data();
    }
  }

  void unload() override {
    context_.aggregates.use(nullptr);
    context_.flush_results();
  }

  void advance_processing_time(Moment stamp) override {
    context_.stamp = stamp;
    if (next_follows_time_) next_->advance_processing_time(announced_stamp_ = stamp);
  }

 protected:
  void count(const Placement& placement) {
    Metrics& metrics = context_.metrics;
    metrics.in_several_windows += placement.windows > 1;
    if (placement.windows == 0) [[unlikely]]
      ++metrics.without_window;
    if (placement.dropped > 0) [[unlikely]] {
      ++metrics.dropped;
      metrics.dropped_by_all += placement.dropped == placement.windows;
    }
  }

  void count_skipped(RowKind kind) {
    context_.metrics.filtered += is_left_out(kind);
    context_.metrics.removed += kind == RowKind::Removed;
    context_.metrics.without_key += kind == RowKind::NoKey;
    context_.metrics.without_time += kind == RowKind::NoTime;
  }

  void report(const Row& row, const Placement& placement) {
    unexplained_.value = context_.watermark;
    const Verdict verdict(context_.given_rules, row.block, row.index, placement,
                          generator_ != nullptr ? generator_->current() : unexplained_,
                          generator_ != nullptr ? generator_->of_partition(row.block, row.index) : nullptr);
    context_.listener.judged(verdict);
    if (!context_.interest.holds || !placement.has_bounds) return;
    for (int64_t i = placement.dropped; i < placement.windows; ++i)
      context_.report_hold(verdict.window(i), row.key);
  }

  // The results go first, so that the watermark that released them cannot make them late.
  void pass_on_watermark() {
    const Rules& rules = context_.rules;
    // A result's time is just before its window's end, and it may be held for longer than that.
    const Window any{-rules.window.size, 0};
    const Moment watermark =
        context_.watermark - std::max<Moment>(rules.due_at(any) - rules.ended_at(any), 0);
    if (!next_follows_time_ || watermark <= output_watermark_) return;
    context_.flush_results();
    next_->advance_event_time(output_watermark_ = watermark);
  }

  void pass_on_batch_end() {
    if (!next_follows_time_) return;
    context_.flush_results();
    next_->end_batch();
  }

  void decide_ending(SourceStatus status) {
    const EndOfInput given = context_.given_rules.retention.end_of_input;
    Metrics::Ending& ending = context_.metrics.ending;
    ending = given == EndOfInput::Holds ? Metrics::Ending::Held : Metrics::Ending::Flushed;
    if (given != EndOfInput::FlushesUnlessIdle || status == SourceStatus::Active) return;
    ending = Metrics::Ending::HeldByIdleSource;
    context_.rules.retention.end_of_input = EndOfInput::Holds;
  }

  WindowContext context_;
  Operator* next_;
  bool next_follows_time_;
  const Block* block_ = nullptr;
  size_t first_row_ = 0;
  const Tick* times_ = nullptr;  // as the windows count them
  GroupingSets grouping_sets_;
  RawVector<KeyId> keys_;  // from the first loaded row, and again for each further grouping set

 private:
  void take_results(const BlockPtr& block, Moment stamp) override {
    if (next_follows_time_ && stamp != announced_stamp_)
      next_->advance_processing_time(announced_stamp_ = stamp);
    next_->take_whole(block, output_watermark_);
  }
  void settle_results() override { next_->settle(); }

  const WatermarkGenerator* generator_;
  Ticks wall_times_;
  Watermark unexplained_;
  Moment output_watermark_ = kBeforeAll;
  Moment announced_stamp_ = kBeforeAll;
};

// It decides when things happen; the store decides what.
template <class Store>
class WindowOperatorWith : public WindowOperatorBase {
 public:
  using WindowOperatorBase::WindowOperatorBase;

  // It matters when a row comes, though to slices only if the row could be dropped.
  Subscription subscription() const override {
    const Listener::Interest& interest = context_.interest;
    if (!std::is_same_v<Store, SlicedWindows> || interest.late_rows || interest.most_open ||
        interest.every_step)
      return {.every_change = true};
    return {.every_change = true, .patience = context_.rules.too_late_at({0, 1}, 0)};
  }

  void process(size_t begin, size_t end, Moment watermark) override {
    context_.watermark = watermark;
    const Block& block = *block_;
    for (size_t row = begin; row < end; ++row) {
      if (checks_each_row_ && row > begin) store_.emit_due(watermark);
      if (end - row > 1 && !context_.interest.every_step) {
        row = store_.add_plain_rows(block, &keys_[row - first_row_], row, end);
        if (row == end) break;
      }
      take({block, static_cast<uint32_t>(row), times_[row], keys_[row - first_row_],
            block.kinds[row] == RowKind::Retract});
    }
    if (grouping_sets_.size() > 1) [[unlikely]]
      place_in_further_sets(begin, end);
  }

  void advance_event_time(Moment watermark) override {
    context_.watermark = watermark;
    if (waits_for_batch_) return;
    const bool rose = watermark > std::exchange(checked_watermark_, watermark);
    if (rose || checks_each_row_) store_.emit_due(watermark);
    store_.expire(watermark);
    if (rose && next_follows_time_) pass_on_watermark();
  }

  void end_batch() override {
    if (waits_for_batch_) store_.emit_batch();
    if (checks_each_row_) store_.emit_due(context_.watermark);
    store_.expire(context_.watermark);
    if (waits_for_batch_ && next_follows_time_) pass_on_watermark();
    pass_on_batch_end();
  }

  void finish(SourceStatus status) override {
    decide_ending(status);
    store_.finish(std::exchange(context_.watermark, kNever));
    context_.flush_results();
    if (next_ != nullptr) next_->finish(status);
  }

 protected:
  Store store_{context_};

 private:
  [[gnu::always_inline]] void take(const Row& row) {
    const RowKind kind = row.block.kinds[row.index];
    const Listener::Interest& interest = context_.interest;
    if (!has_diff(kind)) {
      count_skipped(kind);
      if (kind == RowKind::Filtered) store_.pass(row);
      if (interest.every_step) report(row, {});
      return;
    }
    const Placement placement = store_.place(row);
    count(placement);
    if (interest.every_step || (placement.dropped > 0 && interest.drops) ||
        context_.reports_as_late(placement.first)) [[unlikely]]
      report(row, placement);
  }

  // A row is counted and reported once, in the first set.
  void place_in_further_sets(size_t begin, size_t end) {
    const size_t loaded = keys_.size() / grouping_sets_.size();
    for (size_t offset = loaded; offset < keys_.size(); offset += loaded) {
      for (size_t row = begin; row < end; ++row) {
        if (has_diff(block_->kinds[row]))
          store_.place(
              {*block_, static_cast<uint32_t>(row), times_[row], keys_[offset + row - first_row_], false});
      }
    }
  }

  const bool checks_each_row_ = context_.rules.trigger.checked == TriggerRule::Checked::AtEachRow;
  const bool waits_for_batch_ = context_.rules.trigger.waits_for_batch();
  Moment checked_watermark_ = context_.watermark;
};

// For a TriggerTree, which also follows processing time, and is tried once for all the rows of a batch.
class TriggeredOperator final : public WindowOperatorWith<TriggeredWindows> {
 public:
  using WindowOperatorWith::WindowOperatorWith;

  Subscription subscription() const override { return {.every_change = true, .end_of_rows = true}; }
  void advance_processing_time(Moment stamp) override {
    WindowOperatorWith::advance_processing_time(stamp);
    if (stamp != kEndOfInput) store_.set_clock(static_cast<Tick>(stamp));
  }
  void end_rows() override { store_.end_rows(); }
};

bool can_be_sliced(const WindowNode& node) {
  const auto rounds = [](const AggregateCall& call) { return call.function->rounds_as_it_goes; };
  return !node.takes_retractions && none_of(node.aggregates, rounds) &&
         SlicedWindows::suits(with_last_results_only(node.rules));
}

}  // namespace

bool WindowOperator::keeps_keys_apart(const WindowNode& node) {
  const WindowRule& rule = node.rules.window;
  if (node.takes_retractions || !node.grouping_sets.empty() || node.rules.table_needs_tree()) return false;
  // Of sessions that are held until the same time, the metrics name one by its place among all.
  if (rule.shape == WindowRule::Shape::Session) return node.rules.trigger.due == TriggerRule::Due::AtOnce;
  return rule.shape == WindowRule::Shape::Grid && rule.steps == WindowRule::Steps::Sliding &&
         rule.extent != WindowRule::Extent::FromFirstRow && can_be_sliced(node);
}

std::unique_ptr<WindowOperator> WindowOperator::make(const WindowNode& node, const Wiring& wiring) {
  using Shape = WindowRule::Shape;
  const bool every_result = wiring.listener.interest().results == Listener::Interest::Results::Every ||
                            (wiring.next != nullptr && wiring.next->subscription().every_change);
  if (node.rules.trigger.tree && (every_result || node.rules.table_needs_tree()))
    return make_as<WindowOperator, TriggeredOperator>(node, wiring);
  switch (node.rules.window.shape) {
    case Shape::Session: return make_as<WindowOperator, WindowOperatorWith<SessionWindows>>(node, wiring);
    case Shape::TimeDifference:
      return make_as<WindowOperator, WindowOperatorWith<TimeDifferenceWindows>>(node, wiring);
    case Shape::Count: return make_as<WindowOperator, WindowOperatorWith<CountWindows>>(node, wiring);
    case Shape::Lookback: return make_as<WindowOperator, WindowOperatorWith<LookbackWindows>>(node, wiring);
    case Shape::Over: return make_as<WindowOperator, WindowOperatorWith<OverWindows>>(node, wiring);
    case Shape::Global:  // which always needs its tree
    case Shape::Grid: break;
  }
  if (node.rules.window.steps == WindowRule::Steps::Cumulating)
    return make_as<WindowOperator, WindowOperatorWith<CumulatingWindows>>(node, wiring);
  if (!every_result && can_be_sliced(node))
    return make_as<WindowOperator, WindowOperatorWith<SlicedWindows>>(node, wiring);
  return make_as<WindowOperator, WindowOperatorWith<GridWindows>>(node, wiring);
}

}  // namespace windowcli
