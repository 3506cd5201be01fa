#include <map>

#include "base/make_as.h"
#include "join/context.h"

namespace windowcli {
namespace {

// No row is late. Each side evicts rows by its own largest time. A row with no partner waits in a list of its
// own, which is swept by the largest time of both sides, so a pair can follow its padded row.
class StreamTimeJoin final : public JoinStore {
 public:
  using JoinStore::JoinStore;

  void add(JoinRow& row) override {
    const JoinClock own{row.time, JoinClock::Of::OwnSide, row.side, {row.line, row.time}};
    if (row.time > stream_time_.value) {
      stream_time_ = {row.time, JoinClock::Of::BothSides, row.side, own.origin};
      context_.report(stream_time_);
    }
    if (!row.can_pair) {
      if (context_.needs_padding(row)) pad(row, Cause::NullKey, kNever);
      return context_.release(row);
    }
    JoinClock& clock = context_.clocks[row.side];
    if (row.time > clock.value) clock = own;
    evict_expired_rows(row.side);
    if (row.time == stream_time_.value && due_at(mark_, row.side) <= stream_time_.value) sweep();

    context_.audit(row);
    for (const auto [itself, partner] : context_.partners_of(row, 0)) {
      context_.pair(row, *partner);
      if (std::exchange(partner->is_waiting, false))
        waiting_[partner->side].erase({partner->time, partner->arrival});
    }
    if (context_.needs_padding(row)) pad_or_wait(row);
    if (rule_.evicted_at(row) <= clock.value) {
      context_.evict(row, Cause::CameAfterDeadline, rule_.evicted_at(row));
      return context_.release(row);
    }
    context_.store(row);
    evictions_[row.side].set(row, rule_.evicted_at(row));
  }

  void finish(bool flushes) override {
    context_.metrics.clock = stream_time_;
    for (const Side side : kSides) {
      for (const auto& [order, row] : waiting_[side]) {
        context_.count_waiting(due_at(row->time, side));
        if (flushes) pad(*row, Cause::Flush, due_at(row->time, side));
      }
    }
  }

 private:
  using Waiting = std::map<std::pair<Tick, uint64_t>, JoinRow*>;  // by time and arrival

  Moment due_at(Moment time, Side side) const {
    return time + shape_.ahead(side) + rule_.cutoff.value_or(0) + 1;
  }

  void pad(const JoinRow& row, Cause cause, Moment deadline) {
    context_.pad(row, {cause, stream_time_, deadline, context_.stamp});
  }

  // The grace plays no part here.
  void pad_or_wait(JoinRow& row) {
    const Moment deadline = std::max<Moment>(row.time + shape_.ahead(row.side), 0) + 1;
    if (deadline <= stream_time_.value) return pad(row, Cause::CameAfterDeadline, deadline);
    row.is_waiting = true;
    waiting_[row.side].emplace(std::pair(row.time, row.arrival), &row);
    mark_ = std::min<Moment>(mark_, row.time);
  }

  void evict_expired_rows(Side side) {
    for (JoinRow* row : evictions_[side].take_due(context_.clocks[side].value)) {
      context_.evict(*row, Cause::DeadlineReached, rule_.evicted_at(*row));
      context_.release(*row);
    }
  }

  // The engine goes through the waiting rows of both sides by time, right before left, and stops one row
  // after it has found one of each side that is not due. The mark is left at the last row that it looked at.
  void sweep() {
    Moment newest = kBeforeAll;
    for (const Side side : kSides) {
      Waiting& rows = waiting_[side];
      if (!rows.empty()) newest = std::max<Moment>(newest, rows.rbegin()->first.first);
      while (!rows.empty() && due_at(rows.begin()->first.first, side) <= stream_time_.value) {
        JoinRow& row = *rows.begin()->second;
        rows.erase(rows.begin());
        pad(row, Cause::DeadlineReached, due_at(row.time, side));
        row.is_waiting = false;
        context_.release(row);
      }
    }
    mark_ = newest == kBeforeAll ? kNever : newest;
    if (waiting_[kLeft].empty() || waiting_[kRight].empty()) return;
    const Side last =
        waiting_[kLeft].begin()->first.first >= waiting_[kRight].begin()->first.first ? kLeft : kRight;
    const Tick time = waiting_[last].begin()->first.first;
    const Waiting& others = waiting_[other_side(last)];
    if (waiting_[last].size() > 1) mark_ = std::next(waiting_[last].begin())->first.first;
    const auto next_other = others.upper_bound({time, last == kLeft ? ~uint64_t{0} : 0});
    if (next_other != others.end()) mark_ = std::min<Moment>(mark_, next_other->first.first);
  }

  JoinClock stream_time_{.of = JoinClock::Of::BothSides};
  Moment mark_ = kNever;  // no sweep begins until a row of this time would be due
  std::array<RowTimers, 2> evictions_;
  std::array<Waiting, 2> waiting_;
};

}  // namespace

std::unique_ptr<JoinStore> make_stream_time_join(JoinContext& context) {
  return make_as<JoinStore, StreamTimeJoin>(context);
}

}  // namespace windowcli
