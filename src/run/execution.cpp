#include "run/execution.h"

#include "dataflow/key_shards.h"
#include "run/input_run.h"
#include "run/joined_run.h"

namespace windowcli {
namespace {

RunSummary feed_all(InputRun& input, Dataflow& dataflow, bool follows_order) {
  try {
    return input.feed(dataflow, follows_order);
  } catch (const ShardFailed&) {
    throw;
  } catch (...) {
    dataflow.catch_up();
    throw;
  }
}

// Returns false if it only learned about the input.
bool attempt(InputRun& input, Observer& observer, const RunHooks& hooks, bool may_shard) {
  if (!input.prepare()) return false;
  const Observer::Receivers receivers = observer.begin(input.plan());
  hooks.on_start(input.plan());
  Listener nobody;
  Listener& listener = receivers.listener != nullptr ? *receivers.listener : nobody;
  const Listener::Interest interest = listener.interest();
  const bool follows_order = interest.results == Listener::Interest::Results::Every || interest.every_step ||
                             interest.arrivals ||
                             (receivers.sink != nullptr && receivers.sink->subscription().every_change);
  const Graph graph = input.plan().graph();
  const bool shards = may_shard && receivers.listener == nullptr && receivers.sink != nullptr &&
                      can_shard_by_key(graph, *receivers.sink);
  const auto dataflow = shards ? start_key_shards(graph, input.job().threads, *receivers.sink)
                               : Dataflow::start(graph, listener, receivers.sink);
  const RunSummary summary = feed_all(input, *dataflow, follows_order);
  observer.end(summary.metrics);
  hooks.on_success(input.plan(), summary);
  return true;
}

}  // namespace

void execute(const Job& job, const std::vector<Input*>& inputs, Observer& observer, const RunHooks& hooks) {
  if (job.has_joins()) return execute_joins(job, inputs, observer, hooks);
  InputRun input(job, *inputs[0], observer, hooks);
  // Reading and printing keep a second thread busy, and shards gain nothing there.
  bool may_shard = job.threads > 2 && !job.is_live();
  while (true) {
    try {
      if (attempt(input, observer, hooks, may_shard)) return;
    } catch (const ShardFailed&) {
      may_shard = false;
    } catch (...) {
      input.recover();
    }
  }
}

}  // namespace windowcli
