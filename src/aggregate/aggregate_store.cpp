#include "aggregate/aggregate_store.h"

#include "aggregate/functions.h"
#include "base/error.h"

namespace windowcli {
namespace {

constexpr Slot kSlotsAtOnce = 64;
constexpr size_t kLongestQueue = 1024;

}  // namespace

AggregateStore::AggregateStore(const std::vector<AggregateCall>& calls, bool retracts) : retracts_(retracts) {
  for (AggregateCall call : calls) {
    call.may_retract = retracts;
    std::unique_ptr<Accumulator> accumulator = call.function->make(call);
    result_types_.push_back(call.result_type());
    if (accumulator->keeps_values()) {
      keeps_values_ = true;
      can_unmerge_values_ &= accumulator->can_unmerge();
      gives_long_results_ |= result_types_.back().kind == Kind::Text;
    }
    const bool is_computed_from_rows = retracts && !accumulator->can_retract();
    keeps_rows_ |= is_computed_from_rows || (retracts && accumulator->retracts_by_place());
    if (is_computed_from_rows) {
      origins_.push_back({true, kept_rows_.compute(std::move(accumulator))});
    } else {
      origins_.push_back({false, accumulators_.size()});
      accumulators_.push_back(std::move(accumulator));
    }
  }
}

void AggregateStore::use(BlockPtr block) {
  apply_additions();
  block_ = std::move(block);
}

Slot AggregateStore::allocate() {
  if (free_.empty() && released_.size() >= kSlotsAtOnce) apply_all();
  if (free_.empty()) {
    slots_ += kSlotsAtOnce;
    for (const auto& accumulator : accumulators_) accumulator->grow(slots_);
    if (retracts_ || keeps_values_) rows_.resize(slots_);
    if (keeps_rows_) kept_rows_.grow(slots_);
    slots_tally_.add(kSlotsAtOnce);
    for (Slot i = 1; i <= kSlotsAtOnce; ++i) free_.push_back(slots_ - i);
  }
  const Slot slot = free_.back();
  free_.pop_back();
  return slot;
}

void AggregateStore::release(Slot slot) {
  released_.push_back(slot);
  if (keeps_values_ || released_.size() >= kLongestQueue) apply_all();
}

void AggregateStore::merge(Slot into, Slot from) {
  apply_additions();
  merges_.push_back({into, from});
  if (merges_.size() >= kLongestQueue) apply_merges();
  if (!rows_.empty()) count_rows(into, rows_[from]);
  if (keeps_rows_) kept_rows_.merge(into, from);
}

void AggregateStore::merge_part(bool of_values, Merge pair) {
  apply_merges();
  apply_additions();
  for (const auto& accumulator : accumulators_) {
    if (accumulator->keeps_values() == of_values) accumulator->merge({&pair, 1});
  }
  if (of_values) count_rows(pair.into, rows_[pair.from]);
}

void AggregateStore::unmerge_values(Slot into, Slot from) {
  apply_merges();
  apply_additions();
  for (const auto& accumulator : accumulators_) {
    if (accumulator->keeps_values()) accumulator->unmerge({into, from});
  }
  count_rows(into, -rows_[from]);
}

void AggregateStore::add_to_summary(Slot slot, uint32_t row) {
  if (!keeps_values_) return add(slot, row);
  const Addition addition{slot, row};
  for (const auto& accumulator : accumulators_) {
    if (!accumulator->keeps_values()) accumulator->add(*block_, {&addition, 1});
  }
}

void AggregateStore::clear_summary(Slot slot) {
  apply_merges();
  apply_additions();
  for (const auto& accumulator : accumulators_) {
    if (!accumulator->keeps_values()) accumulator->clear({&slot, 1});
  }
}

std::vector<Column> AggregateStore::result_columns() const {
  std::vector<Column> columns;
  columns.reserve(result_types_.size());
  for (const Type& type : result_types_) columns.emplace_back(type, 0);
  return columns;
}

void AggregateStore::finish(std::span<const Slot> slots, std::span<Column> out, Arena& arena) {
  apply_merges();
  apply_additions();
  try {
    for (size_t i = 0; i < out.size(); ++i) {
      const auto [is_computed_from_rows, number] = origins_[i];
      if (!is_computed_from_rows) {
        accumulators_[number]->finish(slots, out[i], arena);
        continue;
      }
      for (const Slot slot : slots) kept_rows_.finish(number, slot, out[i], arena);
    }
  } catch (const ValueError&) {
    // The error of the first result counts, whichever aggregate it is in.
    for (size_t i = 0; slots.size() > 1 && i < slots.size(); ++i) finish(slots[i], out, arena);
    throw;
  }
}

void AggregateStore::retract(Slot slot, uint32_t row) {
  leave(slot, keep(row), keeps_rows_ ? block_->retracted_lines[row] : 0);
}

void AggregateStore::move(const KeptRow& kept, Slot from, Slot to) {
  leave(from, kept, kept.line());
  const Addition addition{to, kept.row};
  for (const auto& accumulator : accumulators_) accumulator->add(*kept.block, {&addition, 1});
  count_rows(to, 1);
  if (keeps_rows_) kept_rows_.add(to, kept);
}

bool AggregateStore::is_empty(Slot slot) {
  apply_additions();
  return rows_[slot] == 0;
}

void AggregateStore::apply_additions() {
  if (queued_ == 0) return;
  apply_merges();
  const std::span<const Addition> additions(additions_.data(), queued_);
  queued_ = 0;
  for (const auto& accumulator : accumulators_) accumulator->add(*block_, additions);
  if (rows_.empty()) return;
  for (const auto [slot, row] : additions) {
    count_rows(slot, 1);
    if (keeps_rows_) kept_rows_.add(slot, keep(row));
  }
}

void AggregateStore::apply_merges() {
  if (merges_.empty()) return;
  for (const auto& accumulator : accumulators_) accumulator->merge(merges_);
  merges_.clear();
}

void AggregateStore::apply_all() {
  apply_merges();
  apply_additions();
  for (const auto& accumulator : accumulators_) accumulator->clear(released_);
  for (const Slot slot : released_) {
    if (!rows_.empty()) count_rows(slot, -rows_[slot]);
    if (keeps_rows_) kept_rows_.clear(slot);
    free_.push_back(slot);
  }
  released_.clear();
}

void AggregateStore::count_rows(Slot slot, int64_t change) {
  rows_[slot] += change;
  if (keeps_values_) values_tally_.add(change);
}

void AggregateStore::leave(Slot slot, const KeptRow& kept, int64_t line) {
  apply_merges();
  apply_additions();
  const KeptRow added = keeps_rows_ ? kept_rows_.remove(slot, line) : kept;
  for (const auto& accumulator : accumulators_) accumulator->retract(*added.block, {slot, added.row});
  count_rows(slot, -1);
}

}  // namespace windowcli
