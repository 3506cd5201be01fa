#pragma once

#include "dataflow/nodes.h"
#include "join/context.h"

namespace windowcli {

// Builds blocks with the columns of a left row and then those of a right one.
class PairBlocks {
 public:
  explicit PairBlocks(const JoinNode& node) : node_(node) {}

  size_t size() const { return block_ ? block_->size() : 0; }
  std::shared_ptr<Block> take() { return std::exchange(block_, nullptr); }
  // A side whose values are null is padded.
  void add(RowKind kind, std::array<const std::string_view*, 2> values, const Window& window);

 private:
  void start();

  const JoinNode& node_;
  std::shared_ptr<Block> block_;
  std::shared_ptr<std::vector<Column>> columns_;  // which the block's columns point into
};

// Tests a join's condition, and passes its results on in blocks.
class JoinResults final : public JoinOutput {
 public:
  JoinResults(const JoinNode& node, Operator& next) : node_(node), next_(next) {}

  void emit(RowKind kind, const JoinRow* left, const JoinRow* right) override;
  void keep_matching(std::vector<Candidate>& candidates, bool is_real) override;
  int64_t emit_matching(std::span<const PairedValues> pairs) override;
  void flush();

  Moment watermark = kBeforeAll;  // that the results meet

 private:
  void add(RowKind kind, std::array<const std::string_view*, 2> values, const Window& window);
  ColumnPtr meet_condition(std::span<const PairedValues> pairs, bool is_real) const;

  const JoinNode& node_;
  Operator& next_;
  PairBlocks waiting_{node_};
};

}  // namespace windowcli
