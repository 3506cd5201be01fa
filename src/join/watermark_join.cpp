#include "join/context.h"
#include "time/timer_wheel.h"

namespace windowcli {
namespace {

// Drops the rows that are behind the watermark, and evicts and pads the others as it passes them.
class WatermarkJoin final : public JoinStore {
 public:
  using JoinStore::JoinStore;

  void add(JoinRow& row) override {
    if (context_.drops(row)) return;
    context_.audit(row);
    if (rule_.pairs == JoinRule::Pairs::OnArrival) {
      for (const auto [itself, partner] : context_.partners_of(row)) context_.pair(row, *partner);
    }
    context_.store(row);
    evictions_[row.side].add({rule_.evicted_at(row), row.arrival, std::bit_cast<uint64_t>(&row)});
  }

  void advance() override { close_due(watermark(), Cause::DeadlineReached); }

  // A side with no watermark is never late, so it can store a row that is already due.
  void end_batch() override { advance(); }

  void finish(bool flushes) override {
    context_.for_each_stored([&](JoinRow& row) {
      if (rule_.pairs == JoinRule::Pairs::AtEviction || context_.needs_padding(row))
        context_.count_waiting(rule_.evicted_at(row));
    });
    if (flushes) close_due(kNever, Cause::Flush);
  }

 private:
  // Left rows go first, while their partners are still stored.
  void close_due(Moment reached, Cause cause) {
    for (const Side side : kSides) {
      due_.clear();
      for (const TimerWheel::Timer& timer : evictions_[side].take_due(reached))
        due_.push_back(std::bit_cast<JoinRow*>(timer.subject));
      close_all(due_, side, cause);
    }
  }

  void close_all(std::span<JoinRow* const> rows, Side side, Cause cause) {
    if (rule_.pairs == JoinRule::Pairs::OnArrival || side == kRight) {
      for (JoinRow* row : rows) close(*row, cause);
      return;
    }
    while (!rows.empty()) {
      const auto [taken, pairs] = context_.partners_of_leading(rows);
      auto pair = pairs.begin();
      for (JoinRow* row : rows.first(taken)) {
        for (; pair != pairs.end() && pair->row == row; ++pair) context_.pair(*row, *pair->partner);
        close(*row, cause);
      }
      rows = rows.subspan(taken);
    }
  }

  void close(JoinRow& row, Cause cause) {
    const Moment deadline = rule_.evicted_at(row);
    if (context_.needs_padding(row)) context_.pad(row, context_.because(cause, row.side, deadline));
    context_.evict(row, cause, deadline);
    context_.release(row);
  }

  std::array<TimerWheel, 2> evictions_;
  std::vector<JoinRow*> due_;
};

}  // namespace

std::unique_ptr<JoinStore> make_watermark_join(JoinContext& context) {
  return std::make_unique<WatermarkJoin>(context);
}

}  // namespace windowcli
