#include "table/block.h"

namespace windowcli {

size_t Block::end_of_batch(size_t row) const {
  const Tick stamp = stamps[row];
  while (row < size() && stamps[row] == stamp) ++row;
  return row;
}

std::shared_ptr<Block> select_rows(const BlockPtr& block, std::span<const uint32_t> rows) {
  auto selected = std::make_shared<Block>();
  const auto select = [&]<class Values>(Values Block::*member) {
    if (((*block).*member).empty()) return;
    const auto* from = ((*block).*member).data();
    ((*selected).*member).resize(rows.size());
    auto* to = ((*selected).*member).data();
    for (const uint32_t row : rows) *to++ = from[row];
  };
  for (const auto ticks : {&Block::lines, &Block::times, &Block::stamps, &Block::gaps}) select(ticks);
  for (const auto texts : {&Block::keys, &Block::records}) select(texts);
  select(&Block::kinds);
  select(&Block::key_codes);
  for (const ColumnPtr& column : block->columns)
    selected->columns.push_back(std::make_shared<Column>(column->select(rows)));
  selected->input = block;
  return selected;
}

}  // namespace windowcli
