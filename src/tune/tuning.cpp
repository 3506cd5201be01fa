#include "tune/tuning.h"

#include <map>
#include <set>

#include "base/pipeline.h"
#include "tune/least_value.h"
#include "tune/rescue_search.h"
#include "tune/trial_listeners.h"

namespace windowcli {
namespace {

class Tuner {
 public:
  Tuner(const Job& job, const Recording& recording, Setting setting)
      : job_(job), recording_(recording), tuning_{setting, recording.timing().times} {}

  Tuning run(const LossLimit& limit) {
    run_together({[this] { try_zero(); }, [this] { tuning_.lateness = measure_lateness(job_, recording_); }});
    tuning_.allowed = limit.rows_of(tuning_.rows);
    std::optional<Tick>& best = tuning_.recommended = losses_.enough_to_leave(tuning_.allowed);
    std::set<Tick> values = landmarks();
    if (best > 0 && recording_.timing().rules.sessions_rescue_rows())
      best =
          recording_.timing().rules.window.has_row_gaps ? bisect_below(*best) : search_below(*best, values);
    if (best > 0 && recording_.timing().rules.lateness.test == LatenessRule::Test::KeyHasMovedOn)
      best = bisect_below(*best);
    if (best) values.insert({std::max<Tick>(*best - 1, 0), *best});
    if (best) {
      choose_safe(*best, values);
    } else {
      try_values(values);
    }

    for (const auto& [value, trial] : trials_) tuning_.trials.push_back(trial);
    if (job_.shape == WindowRule::Shape::Session || job_.shape == WindowRule::Shape::TimeDifference)
      tuning_.open_heading = job_.partitioning() == Partitioning::RunApart ? "open per partition" : "open";
    if (job_.shape == WindowRule::Shape::Over) tuning_.open_heading = "rows waiting";
    if (job_.query && job_.source().watermark) tuning_.watermarks = {*job_.source().watermark};
    tuning_.has_partitions = job_.partitioning() != Partitioning::ShareOne;
    tuning_.waits_a_batch = rules_at(0).watermark.moves == WatermarkStrategy::Moves::AfterNextBatch;
    return std::move(tuning_);
  }

 private:
  using Tasks = std::vector<std::function<void()>>;

  void run_together(const Tasks& tasks) const {
    run_in_parallel(job_.threads, tasks.size(), [&](size_t i) { tasks[i](); });
  }

  void try_zero() {
    const Metrics metrics = replay(trials_[0], &losses_);
    tuning_.rows = metrics.rows - metrics.filtered;
  }

  // Replays those that are new, beside the other tasks.
  void try_values(const std::set<Tick>& values, Tasks tasks = {}) {
    for (const Tick value : values) {
      const auto [position, is_new] = trials_.try_emplace(value, Trial{value});
      if (is_new) tasks.emplace_back([this, trial = &position->second] { replay(*trial); });
    }
    run_together(tasks);
  }

  // The value that the user gave, and those that save half, 90%, 99% and all of the rows that can be saved.
  std::set<Tick> landmarks() {
    std::set<Tick> values = {recording_.timing().request.or_zero(tuning_.setting)};
    const int64_t savable = losses_.savable();
    for (const int64_t left : {savable / 2, savable / 10, savable / 100, int64_t{0}}) {
      const int64_t lost = trials_.at(0).dropped - savable + left;
      if (const std::optional<Tick> value = losses_.enough_to_leave(lost); value && lost != tuning_.allowed)
        values.insert(*value);
    }
    return values;
  }

  // The values are tried meanwhile.
  void choose_safe(Tick exact, const std::set<Tick>& values) {
    const Rules rules = rules_at(0);
    const Moment given = Moment{rules.watermark.lag} + rules.lateness.cutoff;
    const bool has_edges = rules.window.shape == WindowRule::Shape::Grid;
    const Moment kept_anyway = !rules.drops_rows() ? kNever : has_edges ? trials_.at(0).final_wait : given;
    const SafeChooser chooser(recording_.disorder(), tuning_.scale, tuning_.allowed, kept_anyway);
    SafeValue& safe = tuning_.safe.emplace(chooser.choose(exact));
    safe.has_edges = has_edges;

    Trial& trial = trials_.try_emplace(safe.value, Trial{safe.value}).first->second;
    SafeValue::Holdout& holdout = safe.holdout;
    Tasks tasks = {[&] {
      SafetyWatch watch(holdout.earlier_rows);
      const Metrics metrics = replay(trial, &watch);
      if (holdout.value == safe.value) holdout.lost = watch.later_drops();
      if (tuning_.rows == 0 || watch.saw_results_before_the_end(metrics)) return;
      SafetyWatch at_zero(0);
      const bool can_emit = at_zero.saw_results_before_the_end(recording_.replay(rules, at_zero));
      safe.output = can_emit ? SafeValue::Output::NoneSoLong : SafeValue::Output::None;
    }};
    if (holdout.value != safe.value && (holdout.value < exact || tuning_.allowed > 0)) {
      tasks.emplace_back([&] {
        SafetyWatch watch(holdout.earlier_rows);
        recording_.replay(rules_at(holdout.value), watch);
        holdout.lost = watch.later_drops();
      });
    }
    try_values(values, std::move(tasks));
  }

  // The values are tried meanwhile, and the search starts from the smallest that is enough.
  Tick search_below(Tick enough, const std::set<Tick>& values) {
    const auto start = values.lower_bound(enough);
    Trial* first =
        start == values.end() ? nullptr : &trials_.try_emplace(*start, Trial{*start}).first->second;
    Tick smallest = enough;
    try_values(values, {[&] {
                 RescueSearch search(
                     recording_, [this](Tick value) { return rules_at(value); }, losses_.by_row(),
                     tuning_.allowed, enough);
                 if (first != nullptr)
                   search.learn_from(first->value, [&](Listener& probe) { replay(*first, &probe); });
                 smallest = search.finish();
               }});
    return smallest;
  }

  // Where a row can be behind the watermark and still be on time for its key.
  Tick bisect_below(Tick enough) const {
    return least_enough(enough, [this](Tick value) {
      Trial trial{value};
      return replay(trial).dropped <= tuning_.allowed;
    });
  }

  Rules rules_at(Tick value) const {
    Request request = recording_.timing().request;
    request.values[tuning_.setting] = value;
    Rules rules = rules_of(job_, request);
    rules.retention = {.end_of_input =
                           RetentionRule::EndOfInput::Flushes};  // the quickest, and it changes no verdict
    return rules;
  }

  Metrics replay(Trial& trial, Listener* listener = nullptr) const {
    Rules rules = rules_at(trial.value);
    RevisionCounter counter(rules, listener);
    // A trigger changes no verdict.
    if (counter.interest().results == Listener::Interest::Results::None &&
        rules.window.shape != WindowRule::Shape::Global) {
      rules.trigger.tree.reset();
      rules.trigger.panes = TriggerRule::Panes::Accumulating;
    }
    const Metrics metrics = recording_.replay(rules, counter);

    rules.window.zone.reset();  // so that the window below ends at 0
    const Window window{job_.bounds_come_late() ? 0 : -rules.window.size, 0};
    if (is_finite(rules.due_at(window))) trial.first_wait = rules.watermark.time_for(rules.due_at(window));
    trial.final_wait = rules.watermark.time_for(rules.expired_at(window));
    trial.dropped = metrics.dropped;
    trial.revisions = counter.revisions();
    trial.most_open = metrics.most_open;
    return metrics;
  }

  const Job& job_;
  const Recording& recording_;
  Tuning tuning_;
  Losses losses_{tuning_.setting, rules_at(0).sessions_rescue_rows()};
  std::map<Tick, Trial> trials_;
};

}  // namespace

Tuning tune(const Job& job, const Recording& recording, Setting setting, const LossLimit& limit) {
  return Tuner(job, recording, setting).run(limit);
}

}  // namespace windowcli
