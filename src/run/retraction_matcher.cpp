#include "run/retraction_matcher.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "job/job.h"
#include "run/batcher.h"
#include "table/packed_row.h"
#include "table/sparse_row.h"

namespace windowcli {

void RetractionMatcher::feed(const std::shared_ptr<Block>& block) {
  block->retracted_lines.resize(block->size());
  for (size_t begin = 0, end = 0; begin < block->size(); begin = end) {
    const Tick stamp = block->stamps[begin];
    end = block->end_of_batch(begin);
    if (!batch_.empty() && batch_.back().block->stamps[batch_.back().begin] != stamp) end_batch();
    batch_.push_back({block, begin, end});
  }
}

// A batch has no order of its own, so all its additions come before its retractions.
void RetractionMatcher::end_batch() {
  for (const auto& [block, begin, end] : batch_) {
    for (size_t row = begin; row < end; ++row) {
      if (block->kinds[row] != RowKind::Add) continue;
      present_[std::string(block->identities[row])].push_back(
          {block->lines[row], batch_number_, &block->kinds[row]});
      tally_.add(1);
    }
  }
  for (const auto& [block, begin, end] : batch_) {
    for (size_t row = begin; row < end; ++row) {
      if (block->kinds[row] == RowKind::Retract) retract(*block, row);
    }
  }
  for (const auto& [block, begin, end] : batch_) dataflow_.feed(block, begin, end);
  dataflow_.end_batch();
  batch_.clear();
  ++batch_number_;
}

void RetractionMatcher::retract(Block& block, size_t row) {
  const auto found = present_.find(std::string(block.identities[row]));
  if (found == present_.end()) {
    if (!order_is_sure_) throw OutOfOrder();  // the row may be further down the file
    block.kinds[row] = RowKind::Cancelled;
    return bad_rows_.report({block.lines[row], std::string(kDiffColumn),
                             fmt::format("-1 takes back {}, but there is no such row. "
                                         "It must repeat the id and the values of an earlier one",
                                         quote(row_text(with_nulls_written_out(block.identities[row]))))});
  }
  const Present present = found->second.back();
  found->second.pop_back();
  tally_.add(-1);
  if (found->second.empty()) present_.erase(found);
  block.retracted_lines[row] = present.line;
  if (present.batch == batch_number_) block.kinds[row] = *present.kind = RowKind::Cancelled;
}

}  // namespace windowcli
