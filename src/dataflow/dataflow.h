#pragma once

#include "dataflow/nodes.h"

namespace windowcli {

// A job as data: a source, and the operators that its rows pass through, in order.
struct Graph {
  WatermarkStrategy watermark;
  std::optional<size_t> partitions;  // if the rows have any: how many count from the start
  std::vector<OperatorNode> nodes;
};

// A graph that runs. It knows no file, flag, wall clock or engine.
class Dataflow {
 public:
  // The listener hears the source and the first window operator. The sink may be null.
  static std::unique_ptr<Dataflow> start(const Graph& graph, Listener& listener, Operator* sink);

  virtual ~Dataflow() = default;
  // Takes the rows from `begin` to `end`. A change of stamp ends a batch.
  virtual void feed(const BlockPtr& block, size_t begin, size_t end) = 0;
  // Begins a batch with no rows yet.
  virtual void advance_processing_time(Tick stamp) = 0;
  // Ends the current batch, if there is one, without waiting for the next.
  virtual void end_batch() = 0;
  // Does what it has put off, so that a failure among the rows so far shows before the caller's own.
  virtual void catch_up() {}
  // Returns the metrics of the first window operator, if there is one.
  virtual Metrics finish() = 0;
};

}  // namespace windowcli
