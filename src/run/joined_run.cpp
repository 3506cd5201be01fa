#include "run/joined_run.h"

#include "base/ranges.h"
#include "join/on_time_join.h"
#include "run/block_stream.h"
#include "run/common_clock.h"

namespace windowcli {
namespace {

class JoinedRun {
 public:
  JoinedRun(const Job& job, const std::vector<Input*>& inputs, Observer& observer, const RunHooks& hooks)
      : job_(job), observer_(observer), hooks_(hooks) {
    for (size_t i = 0; i < inputs.size(); ++i)
      inputs_.emplace_back(job.of_input(i), *inputs[i], observer, hooks);
  }

  void run() {
    while (true) {
      try {
        if (attempt()) return;
      } catch (const OnTimeJoin::Declined&) {
        expects_rows_on_time_ = false;
      } catch (...) {
        suspects_.reset();
        inputs_[busy_].recover();
      }
    }
  }

 private:
  // An input's place in a pass.
  struct Cursor {
    size_t input;
    std::unique_ptr<BlockStream> stream;
    BlockPtr block;
    size_t row = 0;
  };

  Plan& plan() { return inputs_[0].plan(); }

  bool prepare() {
    std::vector<const Plan*> plans;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (!inputs_[busy_ = i].prepare()) return false;
      plans.push_back(&inputs_[i].plan());
    }
    if (!agree_on_clocks(inputs_)) return false;
    plan().join_with(std::move(plans));
    return true;
  }

  // Returns false if it only learned about the inputs.
  bool attempt() {
    if (!prepare()) return false;
    const Observer::Receivers receivers = observer_.begin(plan());
    hooks_.on_start(plan());
    JoinListener& joins = receivers.joins != nullptr ? *receivers.joins : deaf_;
    if (joins.join_interest().losses && !suspects_ && !job_.is_live()) {
      suspects_ = pass({nobody_, deaf_}, false).suspects;
      return false;
    }
    JoinedDataflow::Outcome outcome = pass({receivers.listener != nullptr ? *receivers.listener : nobody_,
                                            joins, receivers.sink, suspects_ ? &*suspects_ : nullptr},
                                           true);
    const bool has_suspects = any_of(outcome.suspects, [](const Suspects& each) { return !each.empty(); });
    if (has_suspects && !job_.is_live() && prepare())
      outcome = pass({nobody_, deaf_, nullptr, &outcome.suspects}, false);

    RunSummary summary = summaries_[0];
    summary.metrics = outcome.metrics;
    summary.joins = std::move(outcome.joins);
    summary.inputs = summaries_;
    for (const RunSummary& input : summaries_)
      summary.arrivals.has_odd_stamps |= input.arrivals.has_odd_stamps;
    joins.joins_ended(summary.joins);
    observer_.end(summary.metrics);
    hooks_.on_success(plan(), summary);
    return true;
  }

  JoinedDataflow::Outcome pass(JoinedDataflow::Wiring wiring, bool reports_bad_rows) {
    wiring.expects_rows_on_time = expects_rows_on_time_;
    const JoinedGraph& graph = plan().joined_graph();
    const std::unique_ptr<JoinedDataflow> dataflow = JoinedDataflow::start(graph, wiring);
    summaries_.assign(inputs_.size(), {});
    std::vector<Cursor> cursors;
    for (const size_t input : graph.order) {
      const auto push = [=, this](Dataflow& out) {
        summaries_[input] = inputs_[input].feed(out, true, reports_bad_rows);
      };
      pull(cursors.emplace_back(Cursor{input, std::make_unique<BlockStream>(push)}), *dataflow);
    }
    while (const Cursor* first = earliest(cursors)) {
      const Tick stamp = first->block->stamps[first->row];
      dataflow->begin_batch(stamp, first->block->arrival(first->row));
      for (Cursor& cursor : cursors) take_batch(stamp, cursor, *dataflow);
      dataflow->end_batch();
    }
    return dataflow->finish();
  }

  static const Cursor* earliest(const std::vector<Cursor>& cursors) {
    const Cursor* first = nullptr;
    for (const Cursor& cursor : cursors) {
      if (cursor.block &&
          (first == nullptr || cursor.block->stamps[cursor.row] < first->block->stamps[first->row]))
        first = &cursor;
    }
    return first;
  }

  void take_batch(Tick stamp, Cursor& cursor, JoinedDataflow& dataflow) {
    while (cursor.block && cursor.block->stamps[cursor.row] == stamp) {
      busy_ = cursor.input;
      const Block& block = *cursor.block;
      const size_t begin = cursor.row;
      cursor.row = block.end_of_batch(begin);
      dataflow.take(cursor.input, block, begin, cursor.row);
      if (cursor.row == block.size()) pull(cursor, dataflow);
    }
  }

  void pull(Cursor& cursor, JoinedDataflow& dataflow) {
    busy_ = cursor.input;
    if (cursor.block) dataflow.unload(cursor.input);
    cursor.block = cursor.stream->next();
    cursor.row = 0;
    if (cursor.block) dataflow.load(cursor.input, cursor.block);
  }

  const Job& job_;
  Observer& observer_;
  const RunHooks& hooks_;
  std::deque<InputRun> inputs_;
  size_t busy_ = 0;  // the input whose rows are in hand, and so is to blame for a failure
  std::vector<RunSummary> summaries_;
  std::optional<std::vector<Suspects>> suspects_;
  bool expects_rows_on_time_ = !job_.is_live();
  Listener nobody_;
  JoinListener deaf_;
};

}  // namespace

void execute_joins(const Job& job, const std::vector<Input*>& inputs, Observer& observer,
                   const RunHooks& hooks) {
  JoinedRun(job, inputs, observer, hooks).run();
}

}  // namespace windowcli
