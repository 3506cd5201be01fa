#include "analysis/tuning.h"

#include <map>
#include <set>

#include "analysis/judgement.h"
#include "analysis/rescue_search.h"
#include "base/phrases.h"
#include "base/pipeline.h"

namespace windowcli {
namespace {

// Counts revisions, and can note the rows that are dropped.
class Attempt final : public Listener {
 public:
  Attempt(const Rules& rules, Feature setting, std::vector<Loss>* losses)
      : rules_(rules), setting_(setting), losses_(losses) {}

  int64_t revisions() const { return revisions_; }

  Interest interest() const override { return {.drops = losses_ != nullptr, .late_rows = can_revise()}; }

  void judged(const Verdict& verdict) override {
    const int64_t refused = verdict.placement.refused;
    if (refused > 0 && losses_ != nullptr)
      losses_->push_back({Recording::number_of(verdict), shortfall(verdict, rules_, setting_).value_or(kNever)});
    const int64_t out = windows_past(verdict, rules_, [this](const Window& window) {
      return std::max(rules_.complete_at(window), rules_.due_at(window));
    });
    revisions_ += std::max<int64_t>(out - refused, 0);
  }

 private:
  // Only a window that outlives its first result can be revised.
  bool can_revise() const {
    return rules_.due_at({}) < rules_.expired_at({}) && rules_.complete_at({}) < rules_.expired_at({});
  }

  const Rules& rules_;
  Feature setting_;
  std::vector<Loss>* losses_;
  int64_t revisions_ = 0;
};

class Tuner {
 public:
  Tuner(const Plan& plan, const Recording& recording, Feature setting)
      : plan_(plan),
        recording_(recording),
                tuning_{setting, recording.timing().times} {}

  Tuning run(const LossLimit& limit) {
    run_together({[this] { try_zero(); }, [this] { tuning_.lateness = lateness(); }});
    tuning_.allowed = limit.rows_of(tuning_.rows);
    try_values(landmarks(), {[this] { tuning_.recommended = smallest_enough(); }});
    if (const std::optional<Tick> best = tuning_.recommended) try_values({std::max<Tick>(*best - 1, 0), *best});

    for (const auto& [value, trial] : trials_) tuning_.trials.push_back(trial);
    if (plan_.shape == WindowRule::Shape::Session)
      tuning_.open_heading =
          plan_.partitioning() == ClockRule::Partitions::RunApart ? "open per partition" : "open";
    tuning_.has_partitions = plan_.partitioning() != ClockRule::Partitions::ShareOne;
    return std::move(tuning_);
  }

 private:
  using Tasks = std::vector<std::function<void()>>;

  void run_together(const Tasks& tasks) const {
    run_in_parallel(plan_.threads, tasks.size(), [&](size_t i) { tasks[i](); });
  }

  void try_zero() {
    const Tally tally = replay(trials_[0], &losses_);
    tuning_.rows = tally.rows - tally.filtered;
    shortfalls_.reserve(losses_.size());
    for (const Loss& loss : losses_) shortfalls_.push_back(loss.shortfall);
    std::sort(shortfalls_.begin(), shortfalls_.end(), std::greater<>());
  }

  // Replays those that are new, beside the other tasks.
  void try_values(const std::set<Tick>& values, Tasks tasks = {}) {
    for (const Tick value : values) {
      const auto [position, is_new] = trials_.try_emplace(value, Trial{value});
      if (is_new) tasks.emplace_back([this, trial = &position->second] { replay(*trial); });
    }
    run_together(tasks);
  }

  // A value that is sure to drop at most so many rows. It is the smallest, unless sessions rescue rows.
  std::optional<Tick> enough_for(int64_t lost) const {
    const Moment value = lost < std::ssize(shortfalls_) ? shortfalls_[lost] : 0;
    return fits<Tick>(value) ? std::optional(static_cast<Tick>(value)) : std::nullopt;
  }

  // The value that the user gave, and those that save half, 90%, 99% and all of the rows that can be saved.
  std::set<Tick> landmarks() const {
    Request given = recording_.timing().request;
    std::set<Tick> values = {value_of(tuning_.setting, given).value_or(0)};
    const auto savable = std::count_if(shortfalls_.begin(), shortfalls_.end(), is_finite);
    for (const int64_t left : {savable / 2, savable / 10, savable / 100, int64_t{0}}) {
      const int64_t lost = std::ssize(shortfalls_) - savable + left;
      if (const std::optional<Tick> value = enough_for(lost); value && lost != tuning_.allowed)
        values.insert(*value);
    }
    return values;
  }

  std::optional<Tick> smallest_enough() const {
    const std::optional<Tick> enough = enough_for(tuning_.allowed);
    if (!enough || !recording_.timing().rules.sessions_rescue_rows()) return enough;
    return search_with_rescues(recording_, [this](Tick value) { return rules_at(value); }, losses_, tuning_.allowed, *enough);
  }

  Rules rules_at(Tick value) const {
    Request request = recording_.timing().request;
    value_of(tuning_.setting, request) = value;
    Rules rules = rules_of(plan_, request);
    rules.retention = {.keeps_results = true, .flushes = true};  // the quickest, and it changes no verdict
    return rules;
  }

  Tally replay(Trial& trial, std::vector<Loss>* losses = nullptr) const {
    const Rules rules = rules_at(trial.value);
    Attempt attempt(rules, tuning_.setting, losses);
    const Tally tally = recording_.replay(rules, attempt);

    const Window window{rules.window.shape == WindowRule::Shape::Grid ? -rules.window.size : 0, 0};
    if (is_finite(rules.due_at(window))) trial.first_wait = rules.clock.time_for(rules.due_at(window));
    trial.final_wait = rules.clock.time_for(rules.expired_at(window));
    trial.dropped = tally.dropped;
    trial.revisions = attempt.revisions();
    trial.most_open = tally.most_open;
    return tally;
  }

  std::vector<Moment> lateness() const {
    std::vector<Moment> behind;
    Frontier frontier(plan_);
    for (const auto& block : recording_.blocks()) {
      for (size_t row = 0; row < block->size(); ++row) {
        if (block->roles[row] != Role::Add) continue;
        if (const Moment by = frontier.pass(*block, row); by > 0) behind.push_back(by);
      }
    }
    std::sort(behind.begin(), behind.end());
    return behind;
  }

  const Plan& plan_;
  const Recording& recording_;
  Tuning tuning_;
  std::map<Tick, Trial> trials_;
  std::vector<Loss> losses_;        // in order of row
  std::vector<Moment> shortfalls_;  // of those, largest first
};

}  // namespace

LossLimit LossLimit::parse(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  const std::optional<Number> amount = parse_number(text.substr(0, text.size() - (is_percent ? 1 : 0)));
  const bool is_valid = amount && amount->digits >= 0 && amount->whole_digits() <= 18 &&
                        (is_percent ? amount->scale() <= 12 && in_units(*amount, 12) <= 100 * kPowersOfTen[12]
                                    : amount->scale() == 0);
  if (!is_valid)
    fail("--max-loss is a number of rows, or a share up to 100% such as 0.1%, not {}", quote(text));
  return {*amount, is_percent};
}

int64_t LossLimit::rows_of(int64_t total) const {
  const Int128 units = in_units(amount, amount.scale()).value_or(0);
  return static_cast<int64_t>(is_percent ? units * total / kPowersOfTen[amount.scale() + 2] : units);
}

Tuning tune(const Plan& plan, const Recording& recording, Feature setting, const LossLimit& limit) {
  return Tuner(plan, recording, setting).run(limit);
}

}  // namespace windowcli
