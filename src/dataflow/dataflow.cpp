#include "dataflow/dataflow.h"

#include "base/make_as.h"
#include "dataflow/key_shards.h"
#include "dataflow/operator_chain.h"
#include "dataflow/partition_tasks.h"
#include "dataflow/source_operator.h"

namespace windowcli {
namespace {

// A source and its chain of operators.
class Task final : public Dataflow {
 public:
  Task(const Graph& graph, PartitionId partition, Listener& listener, Operator* sink,
       std::optional<KeyShard> shard = {})
      : generator_(graph.watermark, graph.partitions, partition,
                   listener.interest().every_step || listener.interest().watermarks ? &listener : nullptr),
        operators_(listener, sink) {
    const WindowNode* first_window = nullptr;
    for (const OperatorNode& node : graph.nodes) {
      if (first_window == nullptr) first_window = std::get_if<WindowNode>(&node);
    }
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
      const bool is_first = std::get_if<WindowNode>(&*node) == first_window;
      operators_.put_in_front(
          *node, {is_first ? listener : nobody_, nullptr, is_first ? &generator_ : nullptr, partition});
    }
    if (shard) operators_.put_in_front(make_operator(*shard, operators_.head()));
    source_.emplace(generator_, first_window != nullptr ? first_window->rules.window : WindowRule(), listener,
                    operators_.head());
  }

  void feed(const BlockPtr& block, size_t begin, size_t end) override { source_->feed(block, begin, end); }
  void advance_processing_time(Tick stamp) override {
    source_->advance_processing_time(stamp, stamp);
    generator_.note_arrival(stamp);
  }
  void end_batch() override { source_->end_batch(); }

  Metrics finish() override {
    source_->finish();
    const std::vector<const WindowOperator*>& windows = operators_.windows();
    Metrics metrics = windows.empty() ? Metrics() : windows.back()->metrics();
    for (size_t i = 0; i + 1 < windows.size(); ++i) metrics.dropped_later += windows[i]->metrics().dropped;
    const WatermarkTracker& tracker = generator_.tracker();
    metrics.first_watermark = tracker.first_value();
    metrics.holder = tracker.current().holder;
    metrics.held.time_to_release = generator_.time_to_reach(metrics.held.deadline.watermark());
    return metrics;
  }

 private:
  Listener nobody_;
  WatermarkGenerator generator_;
  OperatorChain operators_;
  std::optional<SourceOperator> source_;
};

}  // namespace

std::unique_ptr<Dataflow> Dataflow::start(const Graph& graph, Listener& listener, Operator* sink) {
  const StartTask start_task = [graph](PartitionId partition, Listener& its_listener, Operator* its_sink) {
    return make_as<Dataflow, Task>(graph, partition, its_listener, its_sink);
  };
  const bool runs_apart = graph.partitions && graph.watermark.partitions == Partitioning::RunApart;
  return runs_apart ? start_task_per_partition(start_task, listener, sink) : start_task(0, listener, sink);
}

std::unique_ptr<Dataflow> start_shard(const Graph& graph, KeyShard shard, Operator& sink) {
  static Listener nobody;
  // As a partition's, its number keeps the ids of its results apart from the others'.
  return make_as<Dataflow, Task>(graph, shard.number, nobody, &sink, shard);
}

}  // namespace windowcli
