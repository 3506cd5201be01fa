#include "aggregate/kept_rows.h"

#include <array>
#include <utility>

namespace windowcli {
namespace {

constexpr size_t kPartsOfAPartial = 8;
constexpr size_t kMostRowsWithNoIndex = 16;

}  // namespace

size_t KeptRows::compute(std::unique_ptr<Accumulator> accumulator) {
  accumulator->grow(partials_);
  if (!accumulator->keeps_values()) in_trees_.push_back(accumulator.get());
  accumulators_.push_back(std::move(accumulator));
  return accumulators_.size() - 1;
}

void KeptRows::add(Slot slot, const KeptRow& kept) {
  Rows& rows = slots_[slot];
  rows.kept.push_back(kept);
  if (!rows.index && rows.kept.size() > kMostRowsWithNoIndex) rows.index = std::make_unique<Index>();
  mark_stale(rows, rows.kept.size() - 1);
}

KeptRow KeptRows::remove(Slot slot, int64_t line) {
  Rows& rows = slots_[slot];
  const size_t position = position_of(rows, line);
  KeptRow removed = std::exchange(rows.kept[position], {});
  mark_stale(rows, position);
  if (++rows.removed * 2 <= rows.kept.size()) return removed;
  const std::vector<KeptRow> all = std::move(rows.kept);
  clear(slot);
  for (const KeptRow& kept : all) {
    if (kept.block) add(slot, kept);
  }
  return removed;
}

void KeptRows::merge(Slot into, Slot from) {
  for (const KeptRow& kept : slots_[from].kept) {
    if (kept.block) add(into, kept);
  }
}

void KeptRows::clear(Slot slot) {
  const Rows rows = std::exchange(slots_[slot], {});
  if (!rows.index) return;
  for (const std::vector<Partial>& level : rows.index->levels) {
    for (const Partial& partial : level) free_.push_back(partial.slot);
  }
}

void KeptRows::finish(size_t aggregate, Slot slot, Column& out, Arena& arena) {
  Accumulator& accumulator = *accumulators_[aggregate];
  Rows& rows = slots_[slot];
  const bool has_tree = rows.index && !accumulator.keeps_values();
  const Slot whole = has_tree ? refresh_tree(rows) : 0;
  if (!has_tree) add_rows(accumulator, whole, rows.kept);
  accumulator.finish({&whole, 1}, out, arena);
}

void KeptRows::mark_stale(Rows& rows, size_t position) {
  if (!rows.index) return;
  for (std::vector<Partial>& level : rows.index->levels) {
    position /= kPartsOfAPartial;
    if (position < level.size()) level[position].is_stale = true;
  }
}

size_t KeptRows::position_of(Rows& rows, int64_t line) {
  if (!rows.index) {
    size_t position = 0;
    while (!rows.kept[position].block || rows.kept[position].line() != line) ++position;
    return position;
  }
  for (size_t& next = rows.index->listed; next < rows.kept.size(); ++next) {
    if (rows.kept[next].block) rows.index->positions[rows.kept[next].line()] = next;
  }
  return rows.index->positions.at(line);
}

// In place of what the slot held.
void KeptRows::add_rows(Accumulator& accumulator, Slot slot, std::span<const KeptRow> rows) {
  accumulator.clear({&slot, 1});
  for (const KeptRow& kept : rows) {
    const Addition addition{slot, kept.row};
    if (kept.block) accumulator.add(*kept.block, {&addition, 1});
  }
}

Slot KeptRows::allocate() {
  if (free_.empty()) {
    free_.push_back(partials_++);
    for (Accumulator* accumulator : in_trees_) accumulator->grow(partials_);
  }
  const Slot slot = free_.back();
  free_.pop_back();
  return slot;
}

// Returns the slot of the top.
Slot KeptRows::refresh_tree(Rows& rows) {
  std::vector<std::vector<Partial>>& levels = rows.index->levels;
  for (size_t level = 0, parts = rows.kept.size(); parts > 1; ++level) {
    if (level == levels.size()) levels.emplace_back();
    parts = (parts + kPartsOfAPartial - 1) / kPartsOfAPartial;
    while (levels[level].size() < parts) levels[level].push_back({allocate()});
  }
  refresh(rows, levels.size() - 1, 0);
  return levels.back()[0].slot;
}

void KeptRows::refresh(Rows& rows, size_t level, size_t position) {
  Partial& partial = rows.index->levels[level][position];
  if (!std::exchange(partial.is_stale, false)) return;
  const size_t first = position * kPartsOfAPartial;
  if (level == 0) {
    const auto own =
        std::span(rows.kept).subspan(first, std::min(kPartsOfAPartial, rows.kept.size() - first));
    for (Accumulator* accumulator : in_trees_) add_rows(*accumulator, partial.slot, own);
    return;
  }
  const std::vector<Partial>& below = rows.index->levels[level - 1];
  std::array<Merge, kPartsOfAPartial> merges{};
  size_t count = 0;
  for (; count < kPartsOfAPartial && first + count < below.size(); ++count) {
    refresh(rows, level - 1, first + count);
    merges[count] = {partial.slot, below[first + count].slot};
  }
  for (Accumulator* accumulator : in_trees_) {
    accumulator->clear({&partial.slot, 1});
    accumulator->merge({merges.data(), count});
  }
}

}  // namespace windowcli
