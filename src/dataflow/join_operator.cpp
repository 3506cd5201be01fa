#include "dataflow/join_operator.h"

#include "base/make_as.h"
#include "dataflow/join_results.h"
#include "join/on_time_join.h"
#include "table/packed_row.h"
#include "window/grid_assigner.h"

namespace windowcli {
namespace {

// It decides when things happen; the store decides what.
class JoinOfTwoInputs final : public JoinOperator {
 public:
  JoinOfTwoInputs(JoinNode node, const JoinContext::Wiring& wiring, Operator& next)
      : node_(std::move(node)), next_(next), context_(node_.rule, wiring, results_) {
    for (const Side side : kSides) context_.metrics.inputs[side].watermark = node_.rule.start;
    const JoinListener::Interest interest = wiring.listener.join_interest();
    if (wiring.expects_rows_on_time && !interest.losses && !interest.every_step && !node_.tests_rows[kLeft] &&
        !node_.tests_rows[kRight])
      on_time_ = OnTimeJoin::make(context_, results_);
  }

  Operator& input(Side side) override { return inputs_[side]; }
  void describe_sources(Side side, Sources sources) override { sources_[side] = std::move(sources); }

  void advance_processing_time(Moment stamp) override {
    context_.stamp = stamp;
    if (next_follows_time_) next_.advance_processing_time(stamp);
  }

  void reconsider_watermark() override {
    if (!node_.rule.follows_watermark()) return;
    std::optional<Side> slower;
    const auto watermark_of = [this](Side side) { return context_.metrics.inputs[side].watermark; };
    for (const Side side : kSides) {
      if (!node_.rule.has_watermark[side] || (sources_[side].are_idle && sources_[side].are_idle())) continue;
      if (!slower || watermark_of(side) < watermark_of(*slower)) slower = side;
    }
    if (!slower) return;
    context_.metrics.clock.side = *slower;
    if (watermark_of(*slower) <= context_.clocks[kLeft].value) return;
    const JoinClock clock{watermark_of(*slower), JoinClock::Of::BothWatermarks, *slower, origins_[*slower]};
    context_.clocks = {clock, clock};
    context_.report(clock);
    on_time_ ? on_time_->advance() : store_->advance();
    if (!next_follows_time_) return;
    // The results go first, so that the watermark that released them cannot make them late.
    results_.flush();
    next_.advance_event_time(results_.watermark = clock.value - node_.rule.output_lag);
  }

  void end_batch() override {
    store_->end_batch();
    if (!next_follows_time_) return;
    results_.flush();
    next_.end_batch();
  }

  JoinMetrics finish() override {
    if (node_.rule.follows_watermark()) {
      const Side slower = context_.metrics.clock.side;
      context_.metrics.clock = {context_.clocks[kLeft].value, JoinClock::Of::BothWatermarks, slower,
                                origins_[slower]};
    }
    const auto stored = context_.metrics.inputs;
    const bool flushes = node_.rule.retention.flushes();
    on_time_ ? on_time_->finish(flushes) : store_->finish(flushes);
    for (const Side side : kSides) context_.metrics.inputs[side].stored = stored[side].stored;
    results_.flush();
    next_.finish(Operator::SourceStatus::Active);
    return context_.metrics;
  }

 private:
  class SideInput final : public Operator {
   public:
    SideInput(JoinOfTwoInputs& join, Side side) : join_(join), side_(side) {}

    Subscription subscription() const override { return {.every_change = true}; }
    void load(const BlockPtr& block, size_t /*begin*/, size_t /*end*/) override { block_ = block.get(); }
    void process(size_t begin, size_t end, Moment /*watermark*/) override {
      join_.take(side_, *block_, begin, end);
    }
    void unload() override {}
    void advance_event_time(Moment watermark) override { join_.take_watermark(side_, watermark); }
    void advance_processing_time(Moment /*stamp*/) override {}
    void end_batch() override {}
    void finish(SourceStatus /*status*/) override {}

   private:
    JoinOfTwoInputs& join_;
    Side side_;
    const Block* block_ = nullptr;
  };

  void take_watermark(Side side, Moment watermark) {
    Moment& own = context_.metrics.inputs[side].watermark;
    if (watermark <= own) return;
    own = watermark;
    if (const WatermarkGenerator* generator = sources_[side].generator)
      origins_[side] = generator->current().origin;
    reconsider_watermark();
  }

  void take(Side side, const Block& block, size_t begin, size_t end) {
    if (on_time_) return take_on_time(side, block, begin, end);
    intern_keys(block, begin, end, {}, context_.keys, keys_);
    const auto prefetch = [&](size_t place) {
      if (place >= keys_.size()) return;
      context_.prefetch(keys_[place]);
      store_->prefetch(side, keys_[place]);
    };
    constexpr size_t kRowsAhead = 8;
    for (size_t place = 0; place < kRowsAhead; ++place) prefetch(place);
    for_each_placed(side, block, begin, end, [&](Row row, const Window& window, bool has_null_key) {
      prefetch(row.index - begin + kRowsAhead);
      row.key = keys_[row.index - begin];
      add(side, row, window, has_null_key);
    });
  }

  void take_on_time(Side side, const Block& block, size_t begin, size_t end) {
    constexpr size_t kMostRows = 256;
    for_each_placed(side, block, begin, end, [&](const Row& row, const Window& window, bool has_null_key) {
      if (has_null_key || row.retracts) throw OnTimeJoin::Declined();
      const uint64_t code = block.key_codes.empty() ? 0 : block.key_codes[row.index];
      const std::string_view long_key = code == kLongKey ? block.keys[row.index] : std::string_view();
      on_time_rows_.push_back({row.time, window, key_hash(code, long_key), long_key, values_of(row)});
      if (on_time_rows_.size() == kMostRows) pass_on_time_rows(side);
    });
    pass_on_time_rows(side);
  }

  void pass_on_time_rows(Side side) {
    on_time_->add(side, on_time_rows_);
    on_time_rows_.clear();
  }

  // Counts the rows, and visits each once for each of its windows.
  template <class Visit>
  void for_each_placed(Side side, const Block& block, size_t begin, size_t end, const Visit& visit) {
    JoinMetrics::Input& counts = context_.metrics.inputs[side];
    for (size_t index = begin; index < end; ++index) {
      const RowKind kind = block.kinds[index];
      counts.without_time += kind == RowKind::NoTime;
      if (!has_diff(kind) && kind != RowKind::NoKey) continue;
      const Row row{block, static_cast<uint32_t>(index), block.times.empty() ? 0 : block.times[index], 0,
                    kind == RowKind::Retract};
      if (counts.rows++ == 0 && !block.key_codes.empty()) counts.first_key = block.keys[index];
      const bool has_null_key = context_.shape.has_keys && has_null_cell(block.keys[index]);
      counts.without_key += has_null_key;
      const Placement placement =
          grid_ ? grid_->place(row, kBeforeAll) : Placement{given_window(block, index), 1};
      counts.without_window += placement.windows == 0;
      for (int64_t i = 0; i < placement.windows; ++i)
        visit(row, i == 0 ? placement.first : context_.shape.windows.nth(placement.first, i), has_null_key);
    }
  }

  std::string_view values_of(const Row& row) const {
    return node_.takes_records ? row.block.records[row.index]
                               : row.block.columns[0]->values<std::string_view>()[row.index];
  }

  Window given_window(const Block& block, size_t index) const {
    if (context_.shape.kind != JoinShape::Kind::Window) return {};
    return {block.columns[1]->values<Tick>()[index], block.columns[2]->values<Tick>()[index]};
  }

  void add(Side side, const Row& given, const Window& window, bool has_null_key) {
    const Block& block = given.block;
    JoinRow& row = context_.new_row(side, given.key);
    row.can_pair = !has_null_key || node_.rule.null_keys != JoinRule::NullKeys::NeverEqual;
    row.time = given.time;
    row.window = window;
    row.line = block.lines.empty() ? 0 : given.line();
    row.values = values_of(given);
    // Rows that all reach each other may be in any order, and this one finds a retracted row at once.
    const bool is_unordered =
        node_.rule.eviction == JoinRule::Eviction::Never && context_.shape.kind == JoinShape::Kind::Regular;
    row.position = context_.shape.kind == JoinShape::Kind::Window ? window.end
                   : is_unordered ? static_cast<Tick>(std::hash<std::string>()(row.values))
                                  : row.time;
    if (given.retracts) return store_->retract(row);
    if (context_.reports_every_step())
      context_.report(JoinStep::What::Arrived, row, context_.because(JoinReason::Cause::None, side));
    if (node_.tests_rows[side] && !block.columns.back()->is_true(given.index)) {
      if (context_.drops(row)) return;
      context_.pad(row, context_.because(JoinReason::Cause::FailsCondition, side));
      return context_.release(row);
    }
    if (!has_null_key || !node_.rule.removes_null_keys(side)) return store_->add(row);
    if (context_.reports_every_step())
      context_.report(JoinStep::What::Dropped, row, context_.because(JoinReason::Cause::NullKey, side));
    context_.release(row);
  }

  JoinNode node_;
  Operator& next_;
  JoinResults results_{node_, next_};
  JoinContext context_;
  std::unique_ptr<JoinStore> store_ = JoinStore::make(context_);
  std::unique_ptr<OnTimeJoin> on_time_;  // if there is one, the store stays empty
  RawVector<OnTimeJoin::Row> on_time_rows_;
  Rules window_rules_{.window = context_.shape.windows, .lateness = {LatenessRule::Test::None}};
  std::optional<GridAssigner> grid_ =
      node_.assigns_windows ? std::optional<GridAssigner>(window_rules_) : std::nullopt;
  std::array<SideInput, 2> inputs_ = {SideInput(*this, kLeft), SideInput(*this, kRight)};
  std::array<Sources, 2> sources_;
  std::array<Watermark::Origin, 2> origins_;  // of each side's watermark
  RawVector<KeyId> keys_;
  bool next_follows_time_ = next_.subscription().every_change;
};

}  // namespace

std::unique_ptr<JoinOperator> JoinOperator::make(const JoinNode& node, const JoinContext::Wiring& wiring,
                                                 Operator& next) {
  return make_as<JoinOperator, JoinOfTwoInputs>(node, wiring, next);
}

}  // namespace windowcli
