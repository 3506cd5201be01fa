#include "dataflow/joined_dataflow.h"

#include "base/make_as.h"
#include "base/ranges.h"
#include "dataflow/join_operator.h"
#include "dataflow/operator_chain.h"
#include "dataflow/source_operator.h"

namespace windowcli {
namespace {

// Gives a source's rows to each chain that scans it.
class Fork final : public Operator {
 public:
  void add(Operator& chain) { chains_.insert(chains_.begin(), &chain); }

  Subscription subscription() const override { return {.every_change = true}; }
  void load(const BlockPtr& block, size_t begin, size_t end) override {
    for (Operator* chain : chains_) chain->load(block, begin, end);
  }
  void process(size_t begin, size_t end, Moment watermark) override {
    for (Operator* chain : chains_) chain->process(begin, end, watermark);
  }
  void unload() override {
    for (Operator* chain : chains_) chain->unload();
  }
  void advance_processing_time(Moment stamp) override {
    for (Operator* chain : chains_) chain->advance_processing_time(stamp);
  }
  void advance_event_time(Moment watermark) override {
    for (Operator* chain : chains_) chain->advance_event_time(watermark);
  }
  void end_batch() override {
    for (Operator* chain : chains_) chain->end_batch();
  }
  void finish(SourceStatus status) override {
    for (Operator* chain : chains_) chain->finish(status);
  }

 private:
  std::vector<Operator*> chains_;
};

class WindowDrops final : public Listener {
 public:
  WindowDrops(size_t node, JoinListener& listener) : node_(node), listener_(listener) {}

  Interest interest() const override {
    const JoinListener::Interest wanted = listener_.join_interest();
    return {.drops = wanted.losses || wanted.every_step};
  }
  void judged(const Verdict& verdict) override { listener_.window_dropped(node_, verdict); }

 private:
  size_t node_;
  JoinListener& listener_;
};

class JoinedTask final : public JoinedDataflow {
 public:
  JoinedTask(const JoinedGraph& graph, const Wiring& wiring)
      : order_(graph.order), wiring_(wiring), operators_(wiring.listener, wiring.sink) {
    for (const JoinedGraph::Source& source : graph.sources) sources_.emplace_back(source);
    const std::vector<SourceList> below = sources_below(graph.nodes);
    joins_.resize(sides_.size());
    suspects_.resize(sides_.size());
    std::vector<Operator*> left_inputs;
    size_t join = joins_.size();
    for (size_t i = graph.nodes.size(); i-- > 0;) {
      const OperatorNode& node = graph.nodes[i];
      if (const auto* joining = std::get_if<JoinNode>(&node)) {
        left_inputs.push_back(&add_join(--join, *joining).input(kLeft));
      } else if (const auto* scan = std::get_if<ScanNode>(&node)) {
        sources_[scan->source].chains.add(operators_.head());
        if (left_inputs.empty()) continue;
        operators_.continue_from(*left_inputs.back());
        left_inputs.pop_back();
      } else {
        operators_.put_in_front(node,
                                {drops_.emplace_back(i, wiring.joins), nullptr, generator_of(below[i])});
      }
    }
    for (Source& source : sources_)
      source.cutter.emplace(source.generator, WindowRule(), nobody_, source.chains);
  }

  void load(size_t source, const BlockPtr& block) override {
    sources_[source].chains.load(block, 0, block->size());
  }
  void unload(size_t source) override { sources_[source].chains.unload(); }

  void begin_batch(Tick stamp, Tick arrival) override {
    announce(stamp);
    bool any_went_idle = false;
    for (const size_t index : order_) {
      Source& source = sources_[index];
      source.cutter->advance_processing_time(stamp, arrival);
      const std::optional<Tick>& timeout = source.generator.strategy().idle_timeout;
      if (!source.last_arrival) source.last_arrival = arrival;
      if (timeout && Moment{arrival} - *source.last_arrival > *timeout)
        any_went_idle |= !std::exchange(source.is_idle, true);
    }
    for (size_t join = 0; any_went_idle && join < joins_.size(); ++join) joins_[join]->reconsider_watermark();
  }

  void take(size_t index, const Block& block, size_t begin, size_t end) override {
    Source& source = sources_[index];
    source.is_idle = false;
    source.last_arrival = block.arrival(end - 1);
    wiring_.joins.source_gave(index, block, begin, end);
    source.cutter->take(block, begin, end);
  }

  void end_batch() override {
    for (const size_t index : order_) sources_[index].cutter->end_batch();
    for (const auto& join : joins_) join->end_batch();
    if (hears_batches_) wiring_.listener.batch_ended();
  }

  Outcome finish() override {
    announce(kEndOfInput);
    for (const size_t index : order_) sources_[index].cutter->finish();
    Outcome outcome;
    for (const auto& join : joins_) {
      const JoinMetrics& own = outcome.joins.emplace_back(join->finish());
      outcome.metrics.lost_pairs += own.lost_pairs + own.stale;
      for (const JoinMetrics::Input& input : own.inputs) {
        outcome.metrics.rows += input.rows;
        outcome.metrics.dropped += input.dropped;
      }
    }
    for (const WindowOperator* windows : operators_.windows()) {
      outcome.metrics.dropped_later += windows->metrics().dropped;
      outcome.metrics.note_held(windows->metrics().held);
      outcome.metrics.ending = windows->metrics().ending;
    }
    if (hears_batches_) wiring_.listener.batch_ended();
    for (Suspects& suspects : suspects_) suspects.sort();
    outcome.suspects = std::move(suspects_);
    return outcome;
  }

 private:
  using SourceList = std::vector<size_t>;

  struct Source {
    explicit Source(const JoinedGraph::Source& given)
        : generator(given.watermark, given.partitions, 0, nullptr) {}

    WatermarkGenerator generator;
    Fork chains;
    std::optional<SourceOperator> cutter;
    std::optional<Tick> last_arrival;
    bool is_idle = false;
  };

  // For each node. It also notes those of each join's sides.
  std::vector<SourceList> sources_below(const std::vector<OperatorNode>& nodes) {
    std::vector<SourceList> below;
    std::vector<SourceList> chains;
    for (const OperatorNode& node : nodes) {
      if (const auto* scan = std::get_if<ScanNode>(&node)) chains.push_back({scan->source});
      if (std::holds_alternative<JoinNode>(node)) {
        const SourceList right = std::move(chains.back());
        chains.pop_back();
        sides_.push_back({chains.back(), right});
        chains.back().insert(chains.back().end(), right.begin(), right.end());
      }
      below.push_back(chains.back());
    }
    return below;
  }

  const WatermarkGenerator* generator_of(const SourceList& sources) const {
    return sources.size() == 1 ? &sources_[sources[0]].generator : nullptr;
  }

  JoinOperator& add_join(size_t number, const JoinNode& node) {
    const Suspects* known = wiring_.known_suspects != nullptr ? &(*wiring_.known_suspects)[number] : nullptr;
    JoinOperator& join = *(joins_[number] = JoinOperator::make(
                               node,
                               {number, wiring_.joins, known, known == nullptr ? &suspects_[number] : nullptr,
                                wiring_.expects_rows_on_time},
                               operators_.head()));
    for (const Side side : kSides) {
      const SourceList& sources = sides_[number][side];
      const auto are_idle = [this, &sources] {
        return all_of(sources, [this](size_t source) { return sources_[source].is_idle; });
      };
      join.describe_sources(side, {are_idle, generator_of(sources)});
    }
    operators_.continue_from(join.input(kRight));
    return join;
  }

  void announce(Moment stamp) {
    for (const auto& join : joins_) join->advance_processing_time(stamp);
    if (hears_batches_) wiring_.listener.batch_began(stamp, {});
  }

  std::vector<size_t> order_;
  Wiring wiring_;
  bool hears_batches_ = wiring_.listener.interest().every_step;
  Listener nobody_;
  std::deque<Source> sources_;
  std::deque<WindowDrops> drops_;
  std::vector<std::array<SourceList, 2>> sides_;
  std::vector<Suspects> suspects_;
  OperatorChain operators_;
  std::vector<std::unique_ptr<JoinOperator>> joins_;  // each after those below it
};

}  // namespace

std::unique_ptr<JoinedDataflow> JoinedDataflow::start(const JoinedGraph& graph, const Wiring& wiring) {
  return make_as<JoinedDataflow, JoinedTask>(graph, wiring);
}

}  // namespace windowcli
