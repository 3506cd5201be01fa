#pragma once

#include "dataflow/nodes.h"
#include "join/audit.h"

namespace windowcli {

// A job with joins, as data: its sources, and a tree of operators over them.
struct JoinedGraph {
  struct Source {
    WatermarkStrategy watermark;
    std::optional<size_t> partitions;
  };

  std::vector<Source> sources;
  std::vector<size_t> order;  // in which the sources take their turns in a batch
  std::vector<OperatorNode> nodes;
};

// Such a graph that runs. A batch has the rows of each source in turn, and then each one's watermark.
class JoinedDataflow {
 public:
  struct Wiring {
    Listener& listener;  // of the batches and the taps
    JoinListener& joins;
    Operator* sink = nullptr;
    const std::vector<Suspects>* known_suspects = nullptr;  // of an earlier run, for each join
    bool expects_rows_on_time = false;                      // and so may throw OnTimeJoin::Declined
  };
  struct Outcome {
    Metrics metrics;  // `dropped` counts the joins' late rows, and `dropped_later` those of all windows
    std::vector<JoinMetrics> joins;
    std::vector<Suspects> suspects;
  };

  static std::unique_ptr<JoinedDataflow> start(const JoinedGraph& graph, const Wiring& wiring);

  virtual ~JoinedDataflow() = default;
  // A source has one block at a time, whose rows it then takes batch by batch.
  virtual void load(size_t source, const BlockPtr& block) = 0;
  virtual void unload(size_t source) = 0;
  virtual void begin_batch(Tick stamp, Tick arrival) = 0;
  virtual void take(size_t source, const Block& block, size_t begin, size_t end) = 0;
  virtual void end_batch() = 0;
  virtual Outcome finish() = 0;
};

}  // namespace windowcli
