#pragma once

#include "dataflow/nodes.h"
#include "join/context.h"
#include "watermark/generator.h"

namespace windowcli {

// Has an input for each side, which takes rows and watermarks. Batches belong to both sides at once, so
// whoever drives the sources tells it of those.
class JoinOperator {
 public:
  // What it needs to know of the sources under one side.
  struct Sources {
    std::function<bool()> are_idle;
    const WatermarkGenerator* generator = nullptr;  // if there is only one
  };

  [[gnu::cold]] static std::unique_ptr<JoinOperator> make(const JoinNode& node,
                                                          const JoinContext::Wiring& wiring, Operator& next);

  virtual ~JoinOperator() = default;
  virtual Operator& input(Side side) = 0;
  virtual void describe_sources(Side side, Sources sources) = 0;

  virtual void advance_processing_time(Moment stamp) = 0;
  // Some source has gone idle, and no longer holds the watermark back.
  virtual void reconsider_watermark() = 0;
  virtual void end_batch() = 0;
  virtual JoinMetrics finish() = 0;
};

}  // namespace windowcli
