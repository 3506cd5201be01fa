#include "dataflow/join_results.h"

#include "table/encoded_row.h"
#include "table/packed_row.h"

namespace windowcli {

void PairBlocks::add(RowKind kind, std::array<const std::string_view*, 2> values, const Window& window) {
  if (!block_) start();
  block_->kinds.push_back(kind);
  if (node_.assigns_windows) block_->windows.push_back(window);
  Column* column = columns_->data();
  for (const Side side : kSides) {
    std::string_view rest = values[side] != nullptr ? *values[side] : std::string_view();
    if (node_.takes_records) rest = block_->arena.copy(rest);
    for (size_t i = 0; i < node_.row_types[side].size(); ++i, ++column) {
      if (values[side] == nullptr) {
        column->push_null();
      } else if (!node_.takes_records) {
        take_encoded(rest, *column, block_->arena);
      } else {
        const std::string_view cell = take_cell(rest);
        cell.empty() ? column->push_null() : column->push(cell_text(cell));
      }
    }
  }
}

void PairBlocks::start() {
  block_ = std::make_shared<Block>();
  columns_ = std::make_shared<std::vector<Column>>();
  columns_->reserve(node_.row_types[kLeft].size() + node_.row_types[kRight].size());
  for (const std::vector<Type>& types : node_.row_types) {
    for (const Type& type : types) block_->columns.emplace_back(columns_, &columns_->emplace_back(type, 0));
  }
}

void JoinResults::add(RowKind kind, std::array<const std::string_view*, 2> values, const Window& window) {
  constexpr size_t kMostRows = 1024;
  waiting_.add(kind, values, window);
  if (waiting_.size() == kMostRows) flush();
}

void JoinResults::emit(RowKind kind, const JoinRow* left, const JoinRow* right) {
  const std::string_view of_left = left != nullptr ? left->values : std::string_view();
  const std::string_view of_right = right != nullptr ? right->values : std::string_view();
  add(kind, {left != nullptr ? &of_left : nullptr, right != nullptr ? &of_right : nullptr},
      (left != nullptr ? left : right)->window);
}

ColumnPtr JoinResults::meet_condition(std::span<const PairedValues> pairs, bool is_real) const {
  PairBlocks blocks(node_);
  for (const PairedValues& pair : pairs) blocks.add(RowKind::Add, {&pair.left, &pair.right}, pair.window);
  const std::shared_ptr<Block> block = blocks.take();
  Frame frame{block->size(), block->columns, block->arena};
  ColumnPtr meets = node_.condition->value.evaluate(frame);
  if (const std::vector<FailedRow> failed = failed_rows(*node_.condition, *meets, frame);
      is_real && !failed.empty())
    throw ValueError(failed[0].what + failed[0].advice);
  return meets;
}

void JoinResults::keep_matching(std::vector<Candidate>& candidates, bool is_real) {
  if (!node_.condition) return;
  std::vector<PairedValues> pairs;
  pairs.reserve(candidates.size());
  for (const auto [row, partner] : candidates) {
    const bool is_left = row->side == kLeft;
    pairs.push_back({(is_left ? row : partner)->values, (is_left ? partner : row)->values, row->window});
  }
  const ColumnPtr meets = meet_condition(pairs, is_real);
  size_t kept = 0;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (meets->is_true(i)) candidates[kept++] = candidates[i];
  }
  candidates.resize(kept);
}

int64_t JoinResults::emit_matching(std::span<const PairedValues> pairs) {
  const ColumnPtr meets = node_.condition ? meet_condition(pairs, true) : nullptr;
  int64_t emitted = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (meets && !meets->is_true(i)) continue;
    add(RowKind::Add, {&pairs[i].left, &pairs[i].right}, pairs[i].window);
    ++emitted;
  }
  return emitted;
}

void JoinResults::flush() {
  if (waiting_.size() > 0) next_.take_whole(waiting_.take(), watermark);
}

}  // namespace windowcli
