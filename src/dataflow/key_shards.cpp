#include "dataflow/key_shards.h"

#include <thread>

#include "base/channel.h"
#include "base/make_as.h"
#include "dataflow/operator_chain.h"

namespace windowcli {
namespace {

// How many calls the shards may be behind.
constexpr size_t kMostCallsAhead = 8;

// Whether a window will have thousands of keys, by how seldom they repeat. Fewer fit the cache, and then
// reading the input is the limit.
bool shows_many_keys(const Block& block, const WindowRule& windows) {
  constexpr size_t kFewestRows = 512;
  constexpr size_t kManyKeys = 8000;
  const size_t rows = std::min(block.key_codes.size(), kManyKeys / 2);
  if (rows < kFewestRows || magnitude(Moment{block.times[rows - 1]} - block.times[0]) > windows.size)
    return false;
  KeyTable keys;
  std::vector<KeyId> ids(rows);
  keys.intern({block.key_codes.data(), rows}, block.keys.data(), ids.data());
  const size_t repeats = rows - 1 - *std::max_element(ids.begin(), ids.end());
  return repeats * 2 * kManyKeys <= rows * rows;
}

// What a shard sends back, in order.
struct ShardResult {
  enum class Is { Block, Settling, EndOfCall };

  Is is;
  BlockPtr block;
};

// A window operator on a thread of its own.
class ShardThread final : private Operator {
 public:
  using Call = std::function<void(Dataflow&)>;

  ShardThread(const Graph& graph, KeyShard shard, const Subscription& subscription)
      : subscription_(subscription), task_(start_shard(graph, shard, *this)), thread_([this] { run(); }) {}
  ShardThread(const ShardThread&) = delete;
  ~ShardThread() override {
    calls_.close();
    results_.close();
    thread_.join();
  }

  void post(Call call) { calls_.send(std::move(call)); }

  // These three take the results of the oldest call, and wait for them.
  std::optional<Window> first_window() {
    while (next_result().is == Is::Settling) ++taken_;
    return next_result().is == Is::Block ? std::optional(next_result().block->windows[0]) : std::nullopt;
  }
  // Returns false if the call ended first.
  bool pass_on_until_settled(Operator& next) {
    while (next_result().is == Is::Block)
      next.take_whole(std::exchange(received_[taken_++].block, {}), kBeforeAll);
    return next_result().is == Is::Settling;
  }
  void end_call() { ++taken_; }

  // These two may be read once the results of finishing have been.
  Metrics metrics;
  SourceStatus status = SourceStatus::Active;

 private:
  using Is = ShardResult::Is;
  using Lot = std::vector<ShardResult>;

  const ShardResult& next_result() {
    if (taken_ == received_.size()) {
      std::optional<Lot> lot = results_.receive();
      if (!lot) throw ShardFailed();
      received_ = std::move(*lot);
      taken_ = 0;
    }
    return received_[taken_];
  }

  void run() {
    try {
      while (const std::optional<Call> call = calls_.receive()) {
        (*call)(*task_);
        filling_.push_back({Is::EndOfCall});
        send();
      }
    } catch (...) {
      results_.close();
    }
    task_.reset();  // freeing much is slow too
  }

  void send() {
    if (!results_.send(std::exchange(filling_, {}))) throw ShardFailed();
  }

  Subscription subscription() const override { return subscription_; }
  void load(const BlockPtr& block, size_t /*begin*/, size_t /*end*/) override {
    constexpr size_t kBlocksOfALot = 8;
    filling_.push_back({Is::Block, block});
    if (filling_.size() >= kBlocksOfALot) send();
  }
  void process(size_t /*begin*/, size_t /*end*/, Moment /*watermark*/) override {}
  void unload() override {}
  void advance_processing_time(Moment /*stamp*/) override {}
  void advance_event_time(Moment /*watermark*/) override {}
  void end_batch() override {}
  void settle() override { filling_.push_back({Is::Settling}); }
  void finish(SourceStatus ended) override { status = ended; }

  Subscription subscription_;
  std::unique_ptr<Dataflow> task_;
  Channel<Call> calls_{kMostCallsAhead + 1};
  Channel<Lot> results_{kMostCallsAhead + 1};
  Lot filling_;
  Lot received_;
  size_t taken_ = 0;
  std::thread thread_;
};

class KeyShards final : public Dataflow {
 public:
  KeyShards(Graph graph, unsigned threads, Operator& sink)
      : graph_(std::move(graph)), threads_(threads), sink_(sink), after_windows_(nobody_, &sink) {}

  void feed(const BlockPtr& block, size_t begin, size_t end) override {
    constexpr uint64_t kLeastMemory = 1 << 30;  // each thread reserves much that it never uses
    if (!unsharded_ && shards_.empty() &&
        shows_many_keys(*block, std::get<WindowNode>(graph_.nodes[0]).rules.window) &&
        memory_allowed() >= kLeastMemory)
      start_shards();
    post([block, begin, end](Dataflow& task) { task.feed(block, begin, end); });
  }
  void advance_processing_time(Tick stamp) override {
    post([stamp](Dataflow& task) { task.advance_processing_time(stamp); });
  }
  void end_batch() override { post(&Dataflow::end_batch); }

  void catch_up() override {
    while (calls_ahead_ > 0) merge_results_of_a_call();
  }

  Metrics finish() override {
    if (shards_.empty()) return unsharded().finish();
    for (ShardThread& shard : shards_)
      shard.post([&shard](Dataflow& task) { shard.metrics = task.finish(); });
    ++calls_ahead_;
    catch_up();
    after_windows_.head().finish(shards_[0].status);
    Metrics total = shards_[0].metrics;
    for (size_t i = 1; i < shards_.size(); ++i) total.merge(shards_[i].metrics);
    total.held.partition = 0;
    return total;
  }

 private:
  Dataflow& unsharded() {
    if (!unsharded_) unsharded_ = Dataflow::start(graph_, nobody_, &sink_);
    return *unsharded_;
  }

  void start_shards() {
    constexpr unsigned kMostShards = 8;
    for (size_t i = graph_.nodes.size(); i-- > 1;) after_windows_.put_in_front(graph_.nodes[i], {nobody_});
    const Graph windows{graph_.watermark, graph_.partitions, {graph_.nodes[0]}};
    const unsigned count = std::min(threads_, kMostShards);
    try {
      for (uint32_t number = 0; number < count; ++number)
        shards_.emplace_back(windows, KeyShard{number, count}, after_windows_.head().subscription());
    } catch (const std::system_error&) {
      throw ShardFailed();  // the machine allows no more threads
    }
  }

  void post(const ShardThread::Call& call) {
    if (shards_.empty()) return call(unsharded());
    for (ShardThread& shard : shards_) shard.post(call);
    if (++calls_ahead_ > kMostCallsAhead) merge_results_of_a_call();
  }

  // All shards close a window in the same call. It is settled once each has given its part.
  void merge_results_of_a_call() {
    try {
      while (const std::optional<Window> window = first_window()) {
        bool settles = false;
        for (ShardThread& shard : shards_) {
          if (shard.first_window() == window) settles |= shard.pass_on_until_settled(after_windows_.head());
        }
        if (settles) after_windows_.head().settle();
      }
    } catch (const std::exception&) {
      throw ShardFailed();
    }
    for (ShardThread& shard : shards_) shard.end_call();
    --calls_ahead_;
  }

  std::optional<Window> first_window() {
    std::optional<Window> first;
    for (ShardThread& shard : shards_) {
      if (const std::optional<Window> own = shard.first_window(); own && (!first || own < first)) first = own;
    }
    return first;
  }

  Graph graph_;
  unsigned threads_;
  Operator& sink_;
  Listener nobody_;
  std::unique_ptr<Dataflow> unsharded_;
  OperatorChain after_windows_;
  std::deque<ShardThread> shards_;
  size_t calls_ahead_ = 0;
};

}  // namespace

bool can_shard_by_key(const Graph& graph, const Operator& sink) {
  const auto* windows = graph.nodes.empty() ? nullptr : std::get_if<WindowNode>(graph.nodes.data());
  const auto keeps_no_state = [](const OperatorNode& node) {
    return std::holds_alternative<ProjectNode>(node) || std::holds_alternative<TapNode>(node);
  };
  return windows != nullptr && WindowOperator::keeps_keys_apart(*windows) &&
         !sink.subscription().every_change &&
         !(graph.partitions && graph.watermark.partitions == Partitioning::RunApart) &&
         std::all_of(graph.nodes.begin() + 1, graph.nodes.end(), keeps_no_state);
}

std::unique_ptr<Dataflow> start_key_shards(const Graph& graph, unsigned threads, Operator& sink) {
  return make_as<Dataflow, KeyShards>(graph, threads, sink);
}

}  // namespace windowcli
