#include "base/make_as.h"
#include "join/context.h"
#include "join/key_timers.h"

namespace windowcli {
namespace {

// No row is late. The rows of a key are evicted, and padded, when its timer fires or a row of the other side
// looks at them.
class TimerJoin final : public JoinStore {
 public:
  using JoinStore::JoinStore;

  void add(JoinRow& row) override {
    if (shape_.low > shape_.high) {
      if (context_.needs_padding(row)) context_.pad(row, context_.because(Cause::None, row.side));
      return context_.release(row);
    }
    const Side other = other_side(row.side);
    const Moment reach = row.time + shape_.ahead(row.side);
    if (horizons_[other] < reach) {
      context_.audit(row);
      for (const auto [itself, partner] : context_.partners_of(row)) context_.pair(row, *partner);
      sweep(other, row.key);
    } else {
      context_.report_lost_pairs(
          row, What::Arrived,
          context_.because(Cause::PastHorizon, row.side, reach + shape_.ahead(other) + 1));
    }
    if (watermark() >= reach) return close(row, Cause::CameAfterDeadline, reach);
    context_.store(row);
    if (!timers_[row.side].is_set(row.key)) timers_[row.side].set(row.key, reach + 1);
  }

  void prefetch(Side side, KeyId key) const override { timers_[side].prefetch(key); }

  void advance() override {
    for (const Side side : kSides) {
      timers_[side].fire_due(watermark(), [&](KeyId key) {
        sweep(side, key);
        if (const StoredRows& rows = context_.rows_of(side, key); !rows.empty())
          timers_[side].set(key, rows.first().position + shape_.ahead(side) + 1);
      });
    }
  }

  void finish(bool flushes) override {
    if (shape_.type == JoinShape::Type::Inner) return;
    context_.for_each_stored([&](JoinRow& row) {
      if (!context_.needs_padding(row)) return;
      context_.count_waiting(rule_.evicted_at(row));
      if (flushes) context_.pad(row, context_.because(Cause::Flush, row.side, rule_.evicted_at(row)));
    });
  }

 private:
  void sweep(Side side, KeyId key) {
    const Moment horizon = horizons_[side] = watermark() - 1 - shape_.ahead(side);
    const StoredRows& rows = context_.rows_of(side, key);
    while (!rows.empty() && rows.first().position <= horizon) {
      JoinRow& row = *rows.first().row;
      close(row, Cause::DeadlineReached, rule_.evicted_at(row));
    }
  }

  void close(JoinRow& row, Cause cause, Moment deadline) {
    if (context_.needs_padding(row)) context_.pad(row, context_.because(cause, row.side, deadline));
    context_.evict(row, cause, deadline);
    context_.release(row);
  }

  // Times up to these count as evicted, for every key.
  std::array<Moment, 2> horizons_ = {rule_.start, rule_.start};
  std::array<KeyTimers, 2> timers_ = {KeyTimers(context_, kLeft), KeyTimers(context_, kRight)};
};

}  // namespace

std::unique_ptr<JoinStore> make_timer_join(JoinContext& context) {
  return make_as<JoinStore, TimerJoin>(context);
}

}  // namespace windowcli
