#include "window/result_buffer.h"

namespace windowcli {

namespace {

constexpr size_t kMostResultsOfABlock = 512;  // which keeps it in the first-level cache

}  // namespace

void ResultBuffer::add(RowKind kind, const Window& window, std::span<const KeySlot> results, Moment stamp,
                       const Pane* pane) {
  if (stamp != stamp_) flush();
  stamp_ = stamp;
  const size_t most = aggregates_.gives_long_results() ? 1 : kMostResultsOfABlock;
  while (!results.empty()) {
    const size_t count = std::min(results.size(), most - block_->size());
    append(kind, window, results.first(count));
    if (pane != nullptr) block_->panes.resize(block_->size(), *pane);
    if (block_->size() == most) pass_on();
    results = results.subspan(count);
  }
}

void ResultBuffer::append(RowKind kind, const Window& window, std::span<const KeySlot> results) {
  Block& block = *block_;
  std::array<Slot, kMostResultsOfABlock> slots;  // NOLINT(*-member-init): most calls use few
  for (size_t i = 0; i < results.size(); ++i) slots[i] = results[i].slot;
  constexpr size_t kAhead = KeyTable::kLookAhead;
  for (size_t i = 0; i < std::min(kAhead, results.size()); ++i) keys_.prefetch(results[i].key);
  if (kind == RowKind::Add || kind == RowKind::Upsert) {
    aggregates_.finish({slots.data(), results.size()}, *columns_, block.arena);
  } else {
    for (Column& column : *columns_) column.push_nulls(results.size());
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (i + kAhead < results.size()) keys_.prefetch(results[i + kAhead].key);
    const auto [key, slot] = results[i];
    block.kinds.push_back(kind);
    block.windows.push_back(window);
    const std::string_view text = keys_.copy_of(key, block.arena);
    block.keys.emplace_back(text.data(), text.size());
    block.result_keys.push_back({uint64_t{partition_} << 32 | key, slot});
  }
}

void ResultBuffer::pass_on() {
  Block& block = *block_;
  block.times.resize(block.size());
  // A result's event time is the last tick of its window.
  for (size_t row = 0; row < block.size(); ++row)
    block.times[row] = std::max(block.windows[row].end, std::numeric_limits<Tick>::min() + 1) - 1;
  consumer_.take_results(block_, stamp_);

  const bool is_kept_downstream =
      block_.use_count() > 1 || columns_.use_count() > 1 + std::ssize(block.columns);
  if (is_kept_downstream) {
    const size_t likely_size = block.size();
    start_block();
    for (Column& column : *columns_) column.reserve(likely_size);
    block_->windows.reserve(likely_size);
    block_->keys.reserve(likely_size);
    block_->result_keys.reserve(likely_size);
    return;
  }
  for (Column& column : *columns_) column.clear();
  block.kinds.clear();
  block.windows.clear();
  block.keys.clear();
  block.result_keys.clear();
  block.panes.clear();
  block.arena.clear();
}

void ResultBuffer::start_block() {
  block_ = std::make_shared<Block>();
  columns_ = std::make_shared<std::vector<Column>>(aggregates_.result_columns());
  for (const Column& column : *columns_) block_->columns.emplace_back(columns_, &column);
}

}  // namespace windowcli
