#pragma once

#include "dataflow/dataflow.h"

namespace windowcli {

// The keys whose hashes fall in one of so many ranges.
struct KeyShard {
  uint32_t number;
  uint32_t count;
};

// Passes on only the rows of those keys, and all of time.
std::unique_ptr<Operator> make_operator(KeyShard shard, Operator& next);
// As Dataflow::start, with no listener. The source sees every row, and the operators only the shard's.
std::unique_ptr<Dataflow> start_shard(const Graph& graph, KeyShard shard, Operator& sink);

// Which failure comes first can only be told on one thread, so the run must start over without shards.
struct ShardFailed {};

// Whether keys have no effect on each other, and the sink does not mind the order of their results.
bool can_shard_by_key(const Graph& graph, const Operator& sink);
// If the first rows show many keys, it splits them among the threads. Each has a watermark of its own, which
// sees the same rows and so moves alike.
std::unique_ptr<Dataflow> start_key_shards(const Graph& graph, unsigned threads, Operator& sink);

}  // namespace windowcli
