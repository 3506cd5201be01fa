#include "run/batcher.h"

#include "window/context.h"

namespace windowcli {
namespace {

// The number of rows in each batch, if batches are numbered.
std::optional<int64_t> rows_per_batch(const Plan& plan) {
  return plan.job().batch_rows || plan.binding().stamp ? plan.job().batch_rows : 1;
}

Tick checked_stamp(Moment stamp, const TimeScale& scale, int64_t line) {
  if (!fits<Tick>(stamp))
    throw ValueError(
        fmt::format("the time of this row's batch, {}, overflows the range of times. Check --batch",
                    scale.time_text(stamp)),
        line);
  return static_cast<Tick>(stamp);
}

}  // namespace

Batcher::Batcher(Plan& plan, Dataflow& dataflow, BadRows& bad_rows, bool trusts_order)
    : plan_(plan),
      dataflow_(dataflow),
      bad_rows_(bad_rows),
      trusts_order_(trusts_order || !plan.binding().stamp) {
  if (plan.needs().inspector) inspect_ = plan.needs().inspector(plan);
  if (plan.takes_retractions()) retractions_.emplace(dataflow, bad_rows, trusts_order_);
}

void Batcher::feed(const ParsedRows& rows) {
  if (rows.deferred)
    return plan_.parse_deferred(*rows.deferred, [this](const ParsedRows& few) { feed(few); });
  for (const BadRow& row : rows.bad_rows) bad_rows_.report(row);
  Block& block = *rows.block;
  if (block.size() == 0) return;

  const size_t partitions_before = plan_.partitions().size();
  if (plan_.binding().partition) keep_partitions_in_order(block);
  check_order(block);
  if (plan_.job().counts_partitions_first() && plan_.partitions().size() > partitions_before)
    throw NewPartition();

  arrivals_.stamps_equal_times = arrivals_.stamps_equal_times && stamps_equal_times(block);
  if (inspect_) inspect_(block);
  regroup(block);
  if (!arrivals_.first_time) arrivals_.first_time = block.times[0];
  const Binding& binding = plan_.binding();
  if (!binding.stamp) trend_.observe(block);
  if (binding.partition_leads_keys && binding.keys.size() > 1) split_keys_.observe(block);
  pass_on(rows.block);
  // A numbered batch is known to be whole without a look at the next row, which may be long in coming.
  if (const std::optional<int64_t> size = rows_per_batch(plan_); size && rows_ % *size == 0) end_batch();
}

void Batcher::keep_partitions_in_order(Block& block) {
  block.partitions = plan_.partitions().identify(block.partition_names);
  arrivals_.raised += stamp_order_.raise(block.stamps, block.partitions);
  if (plan_.job().domain == TimeDomain::Processing) time_order_.raise(block.times, block.partitions);
}

void Batcher::check_order(const Block& block) {
  const Ticks& stamps = block.stamps;
  if (stamps.empty()) return;
  // With no branch and no comparison, so that it is vectorised. A sign is that of the step, had it not
  // overflowed.
  Tick all_bits = stamps[0];
  Tick signs = 0;
  for (size_t row = 1; row < stamps.size(); ++row) {
    const Tick stamp = stamps[row];
    const Tick before = stamps[row - 1];
    const auto step = static_cast<Tick>(static_cast<uint64_t>(stamp) - static_cast<uint64_t>(before));
    all_bits |= stamp;
    signs |= step ^ ((stamp ^ before) & (step ^ stamp));
  }
  const bool steps_back = signs < 0 || stamps[0] < last_stamp_;
  if (!trusts_order_ && steps_back) throw OutOfOrder();
  last_stamp_ = stamps.back();
  arrivals_.has_odd_stamps |= all_bits % 2 != 0;
}

bool Batcher::stamps_equal_times(const Block& block) const {
  const Timing& timing = plan_.timing();
  const int finer = timing.stamp_rule.tick_decimals + timing.stamp_unit_decimals - timing.times.decimals;
  return std::equal(block.stamps.begin(), block.stamps.end(), block.times.begin(), block.times.end(),
                    [finer](Tick stamp, Tick time) {
                      return (finer > 0 ? floor_div<Moment>(stamp, kPowersOfTen[finer])
                                        : stamp * kPowersOfTen[-finer]) == time;
                    });
}

void Batcher::regroup(Block& block) {
  const Timing& timing = plan_.timing();
  Int128 times_per_stamp = 1;
  if (const std::optional<int64_t> size = rows_per_batch(plan_)) {
    const Int128 one = kPowersOfTen[timing.stamps.decimals];
    times_per_stamp = kPowersOfTen[timing.times.decimals] / one;
    if (plan_.job().idle_timeout) block.arrivals = block.stamps;
    block.stamps.resize(block.size());
    for (size_t row = 0; row < block.size(); ++row)
      block.stamps[row] = checked_stamp((rows_++ / *size + 1) * one, timing.stamps, block.lines[row]);
  } else if (const std::optional<Tick> interval = timing.batch_interval) {
    for (size_t row = 0; row < block.size(); ++row) {
      block.stamps[row] = checked_stamp((Moment{floor_div(block.stamps[row], *interval)} + 1) * *interval,
                                        timing.stamps, block.lines[row]);
    }
  }
  if (plan_.has_times()) return;
  for (size_t row = 0; row < block.size(); ++row)
    block.times.push_back(checked_stamp(block.stamps[row] * times_per_stamp, timing.times, block.lines[row]));
}

void Batcher::pass_on(const std::shared_ptr<Block>& block) {
  try {
    retractions_ ? retractions_->feed(block) : dataflow_.feed(block, 0, block->size());
  } catch (const BoundsOverflow& overflow) {
    // The operators know only ticks, and not how a time is written.
    const size_t row =
        std::find(block->lines.begin(), block->lines.end(), overflow.line) - block->lines.begin();
    if (row == block->size()) throw;
    const std::string time = plan_.timing().times.time_text(block->times[row]);
    throw ValueError(fmt::format("at the time {}, {}", time, overflow.what()), overflow.line);
  }
}

void Batcher::end_batch() { retractions_ ? retractions_->end_batch() : dataflow_.end_batch(); }

Metrics Batcher::finish() {
  end_batch();
  arrivals_.split_key = split_keys_.found();
  Metrics metrics = dataflow_.finish();
  metrics.is_newest_first = trend_.is_newest_first();
  return metrics;
}

}  // namespace windowcli
