#pragma once

#include "table/key_table.h"
#include "window/events.h"

namespace windowcli {

// The state of one key in some window.
struct KeySlot {
  static constexpr KeyId kNoKey = ~KeyId{0};

  KeyId key = kNoKey;
  Slot slot = 0;
};

// Gathers a window operator's results into blocks.
class ResultBuffer {
 public:
  class Consumer {
   public:
    virtual ~Consumer() = default;
    // With the processing time at which they leave.
    virtual void take_results(const BlockPtr& block, Moment stamp) = 0;
    // See Operator::settle.
    virtual void settle_results() = 0;
  };

  ResultBuffer(AggregateStore& aggregates, const KeyTable& keys, PartitionId partition, Consumer& consumer)
      : aggregates_(aggregates), keys_(keys), partition_(partition), consumer_(consumer) {
    start_block();
  }

  // A Delete or a Seal has no values, and its slot is not read.
  void add(RowKind kind, const Window& window, std::span<const KeySlot> results, Moment stamp,
           const Pane* pane);
  void settle() {
    flush();
    consumer_.settle_results();
  }
  void flush() {
    if (block_->size() > 0) pass_on();
  }

 private:
  void append(RowKind kind, const Window& window, std::span<const KeySlot> results);
  void pass_on();
  void start_block();

  AggregateStore& aggregates_;
  const KeyTable& keys_;
  PartitionId partition_;
  Consumer& consumer_;
  std::shared_ptr<Block> block_;
  std::shared_ptr<std::vector<Column>> columns_;  // which the block's columns point into
  Moment stamp_ = kBeforeAll;
};

}  // namespace windowcli
