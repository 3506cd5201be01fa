#include "base/make_as.h"
#include "join/context.h"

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
    evictions_[row.side].set(row, rule_.evicted_at(row));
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
    for (const Side side : kSides) close_all(evictions_[side].take_due(reached), side, cause);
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

  std::array<RowTimers, 2> evictions_;
};

}  // namespace

std::unique_ptr<JoinStore> make_watermark_join(JoinContext& context) {
  return make_as<JoinStore, WatermarkJoin>(context);
}

}  // namespace windowcli
