#include "tune/join_tuning.h"

#include <map>
#include <set>

#include "base/ranges.h"
#include "tune/least_value.h"
#include "tune/safe_wait.h"

namespace windowcli {
namespace {

// One replay of a job with joins, and each pair or row that it loses.
class JoinTrialRun final : public Observer, private JoinListener {
 public:
  Needs needs() const override { return {Needs::Values::None}; }

  Receivers begin(const Plan& plan) override {
    scale = plan.timing().times;
    joins = plan.legend().joins;
    disorder = {};
    latest = 0;
    watermarks.clear();
    for (const Plan* input : plan.inputs()) {
      disorder.add_input(*input, reach_of(joins.front().operation.rule.shape));
      const Job& job = input->job();
      if (job.query && job.source().watermark) watermarks.push_back(*job.source().watermark);
    }
    losses_.clear();
    last_dropped_ = {};
    return {.joins = this};
  }

  void end(const Metrics& metrics) override {
    trial.dropped = metrics.dropped + metrics.dropped_later;
    trial.lost_pairs = metrics.lost_pairs;
    rows = metrics.rows - metrics.filtered;
  }

  // How much more is sure to leave so many of the losses among the first rows. kNever if no amount is.
  Moment more_to_leave(int64_t left, int64_t first_rows = std::numeric_limits<int64_t>::max()) const {
    std::vector<Moment> shortfalls;
    for (const LossAt& loss : losses_) {
      if (loss.rows_read <= first_rows) shortfalls.push_back(loss.shortfall == 0 ? kNever : loss.shortfall);
    }
    if (left >= std::ssize(shortfalls)) return 0;
    std::nth_element(shortfalls.begin(), shortfalls.begin() + left, shortfalls.end(), std::greater<>());
    return shortfalls[left];
  }

  int64_t losses_after(int64_t first_rows) const {
    return count_if(losses_, [&](const LossAt& loss) { return loss.rows_read > first_rows; });
  }

  Trial trial;
  TimeScale scale;
  std::vector<JoinLegend> joins;
  std::vector<WatermarkDefinition> watermarks;
  Disorder disorder;
  Tick latest = 0;
  int64_t rows = 0;    // that pass the filters
  bool emits = false;  // every join does

 private:
  struct LossAt {
    int64_t rows_read;
    Tick shortfall;  // 0 if no value would keep it
  };

  Interest join_interest() const override { return {.losses = true}; }

  void source_gave(size_t source, const Block& block, size_t begin, size_t end) override {
    disorder.add(source, block, begin, end);
    for (size_t row = begin; row < end; ++row) {
      if (has_diff(block.kinds[row])) latest = std::max(latest, block.times[row]);
    }
  }

  void stepped(const JoinStep& step) override {
    if (step.reason.cause == JoinReason::Cause::NullKey) return;
    const std::optional<Moment> shortfall = shortfall_of(step, joins[step.join].operation.rule);
    // A row is told of once for each of its windows, and the first of those needs the most.
    const auto row = std::tuple(step.join, step.row.side, step.row.line);
    if (std::exchange(last_dropped_, row) != row || step.row.line <= 0) note(shortfall);
  }

  void lost(const LostPair& pair) override { note(pair.shortfall); }
  void window_dropped(size_t /*node*/, const Verdict& verdict) override {
    note(verdict.shortfall(Verdict::Remedy::LongerLag));
  }

  void note(std::optional<Moment> shortfall) {
    const bool can_be_kept = shortfall && fits<Tick>(*shortfall);
    losses_.push_back({disorder.rows(), can_be_kept ? std::max<Tick>(static_cast<Tick>(*shortfall), 1) : 0});
  }

  void joins_ended(std::span<const JoinMetrics> ended) override {
    emits = true;
    for (const JoinMetrics& join : ended) {
      const auto& [left, right] = join.inputs;
      trial.most_open += join.most_stored;
      emits = emits && join.pairs + left.padded + right.padded > 0;
    }
  }

  std::vector<LossAt> losses_;
  std::tuple<size_t, Side, int64_t> last_dropped_;
};

class JoinTuner {
 public:
  JoinTuner(const JobSpec& spec, Setting setting, const SpecReplayer& replay)
      : spec_(spec), replay_(replay), tuning_{setting} {}

  Tuning run(const LossLimit& limit) {
    replay_(spec_waiting(spec_, tuning_.setting, "0"), zero_);
    trials_[0] = zero_.trial;
    tuning_.scale = zero_.scale;
    tuning_.has_joins = true;
    tuning_.watermarks = zero_.watermarks;
    tuning_.rows = zero_.rows;
    tuning_.allowed = limit.rows_of(zero_.rows);

    std::set<Tick> shown = {0};
    for (const int64_t left : {zero_.trial.losses() / 2, zero_.trial.losses() / 10}) {
      if (const Moment value = zero_.more_to_leave(left); fits<Tick>(value) && left > tuning_.allowed)
        shown.insert(static_cast<Tick>(value));
    }
    if (const std::optional<Tick> enough = find_enough()) {
      const Tick exact =
          tuning_.recommended.emplace(least_enough(*enough, [this](Tick value) { return is_enough(value); }));
      shown.insert({std::max<Tick>(exact - 1, 0), exact, tuning_.safe.emplace(choose_safe(exact)).value});
    }
    for (const Tick value : shown) tuning_.trials.push_back(trial_at(value));
    return std::move(tuning_);
  }

 private:
  JobSpec spec_at(Tick value) const {
    return spec_waiting(spec_, tuning_.setting, tuning_.scale.duration_text(value));
  }

  JoinTrialRun run_at(Tick value) {
    JoinTrialRun run;
    run.trial.value = value;
    replay_(spec_at(value), run);
    trials_[value] = run.trial;
    return run;
  }

  Trial trial_at(Tick value) { return trials_.contains(value) ? trials_.at(value) : run_at(value).trial; }
  bool is_enough(Tick value) { return trial_at(value).losses() <= tuning_.allowed; }

  // One step is enough for one join. In a chain, a pair that is saved can be late for the next stage.
  std::optional<Tick> find_enough() {
    constexpr int kMostSteps = 8;
    Tick value = 0;
    Moment more = zero_.more_to_leave(tuning_.allowed);
    for (int step = 0; !is_enough(value); ++step) {
      // Flink's rows around time 0 have no shortfall, yet a watermark that never starts may keep them.
      if (!is_finite(more) && value <= zero_.latest) more = Moment{zero_.latest} + 1;
      const Moment next = value + std::max<Moment>({more, value, 1});
      if (step == kMostSteps || !fits<Tick>(next)) return std::nullopt;
      value = static_cast<Tick>(next);
      more = run_at(value).more_to_leave(tuning_.allowed);
    }
    return value;
  }

  SafeValue choose_safe(Tick exact) {
    // Some engines drop a row that only equals the latest time.
    const SafeChooser chooser(zero_.disorder, tuning_.scale, tuning_.allowed, -1);
    const Moment exact_earlier = zero_.more_to_leave(chooser.allowed_earlier(), chooser.earlier_rows());
    SafeValue safe = chooser.choose(exact, std::min<Moment>(exact_earlier, exact));
    // Disorder alone does not tell what a join needs, unless it follows the watermarks.
    const auto follows_watermark = [](const JoinLegend& join) {
      return join.operation.rule.follows_watermark();
    };
    if (!all_of(zero_.joins, follows_watermark)) safe.without_outliers.reset();
    if (safe.holdout.value < exact || tuning_.allowed > 0)
      safe.holdout.lost = run_at(safe.holdout.value).losses_after(safe.holdout.earlier_rows);
    if (tuning_.rows > 0 && !emits_before_the_end(safe.value))
      safe.output = emits_before_the_end(0) ? SafeValue::Output::NoneSoLong : SafeValue::Output::None;
    return safe;
  }

  bool emits_before_the_end(Tick value) const {
    JobSpec spec = spec_at(value);
    spec.erase(Setting::Flush);
    spec.set(Setting::NoFlush, "");
    JoinTrialRun run;
    replay_(spec, run);
    return run.emits;
  }

  const JobSpec& spec_;
  const SpecReplayer& replay_;
  Tuning tuning_;
  JoinTrialRun zero_;
  std::map<Tick, Trial> trials_;
};

}  // namespace

Tuning tune_joins(const JobSpec& spec, Setting setting, const LossLimit& limit, const SpecReplayer& replay) {
  return JoinTuner(spec, setting, replay).run(limit);
}

}  // namespace windowcli
