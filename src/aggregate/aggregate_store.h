#pragma once

#include <array>

#include "aggregate/kept_rows.h"
#include "base/memory.h"

namespace windowcli {

// The aggregates of all open windows, by slot. Work is queued and then done for many rows at once;
// the queue cannot be observed, since it is emptied before any state is read.
class AggregateStore {
 public:
  AggregateStore(const std::vector<AggregateCall>& calls, bool retracts);

  // Says which block the rows given to add() and retract() are in.
  void use(BlockPtr block);
  KeptRow keep(uint32_t row) const { return {block_, row}; }

  Slot allocate();
  void release(Slot slot);

  void add(Slot slot, uint32_t row) {
    additions_[queued_] = {slot, row};
    if (++queued_ == additions_.size()) apply_additions();
  }
  // For many additions: fill some of room(), then say how many.
  std::span<Addition> room() { return std::span(additions_).subspan(queued_); }
  void use_room(size_t count) {
    if ((queued_ += count) == additions_.size()) apply_additions();
  }
  void merge(Slot into, Slot from);
  // An empty column for each aggregate.
  std::vector<Column> result_columns() const;
  // Adds each slot's results to such columns.
  void finish(std::span<const Slot> slots, std::span<Column> out, Arena& arena);
  void finish(Slot slot, std::span<Column> out, Arena& arena) { finish({&slot, 1}, out, arena); }
  // Whether copying a slot costs as much as its rows.
  bool keeps_values() const { return keeps_values_; }
  // Whether one result can be as long as all the rows of its window.
  bool gives_long_results() const { return gives_long_results_; }

  // A slot has two parts: its values, in the aggregates that keep them, and its summary, in all others.
  // Windows that overlap put their summaries together anew, but share one slot for their values, which come
  // and go. These are not for a store that was made for retractions.
  bool can_share_values() const { return keeps_values_ && can_unmerge_values_; }
  void merge_summary(Slot into, Slot from) {
    keeps_values_ ? merge_part(false, {into, from}) : merge(into, from);
  }
  void add_to_summary(Slot slot, uint32_t row);
  void clear_summary(Slot slot);
  void merge_values(Slot into, Slot from) { merge_part(true, {into, from}); }
  void unmerge_values(Slot into, Slot from);

  // These two need a store that was made for retractions.
  void retract(Slot slot, uint32_t row);
  void move(const KeptRow& kept, Slot from, Slot to);
  // This needs that, or one that keeps values, where it speaks of those.
  bool is_empty(Slot slot);

 private:
  // Where an aggregate's result comes from.
  struct Origin {
    bool is_computed_from_rows;
    size_t number;  // in kept_rows_ if so, and otherwise in accumulators_
  };

  void apply_additions();
  void apply_merges();
  void apply_all();
  void leave(Slot slot, const KeptRow& kept, int64_t line);
  void merge_part(bool of_values, Merge pair);
  void count_rows(Slot slot, int64_t change);

  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  std::vector<Origin> origins_;
  std::vector<Type> result_types_;
  bool retracts_;
  bool keeps_values_ = false;
  bool can_unmerge_values_ = true;
  bool gives_long_results_ = false;
  BlockPtr block_;

  std::array<Addition, 1024> additions_{};
  size_t queued_ = 0;
  std::vector<Merge> merges_;   // older than every queued addition
  std::vector<Slot> released_;  // not cleared yet
  std::vector<Slot> free_;
  Slot slots_ = 0;
  std::vector<int64_t> rows_;  // how many each slot holds, if rows are retracted or values kept
  KeptRows kept_rows_;
  bool keeps_rows_ = false;
  Tally slots_tally_{Held::OpenResults};
  Tally values_tally_{Held::Values};
};

}  // namespace windowcli
