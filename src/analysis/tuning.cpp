#include "analysis/tuning.h"

#include <map>
#include <set>

#include "analysis/judgement.h"
#include "base/phrases.h"
#include "base/pipeline.h"

namespace windowcli {
namespace {

// A trial, and how much more each row that it dropped would need.
struct Attempt : Listener {
  Trial trial;
  int64_t rows = 0;
  std::vector<Moment> shortfalls;   // largest first; kNever where no value would do
  Recording::KeyCodes losing_keys;  // of sessions
  Rules rules;
  Feature setting = Feature::Lag;

  // Only a window that outlives its first result can be revised.
  bool can_revise() const {
    return rules.due_at({}) < rules.expired_at({}) && rules.complete_at({}) < rules.expired_at({});
  }
  Interest interest() const override { return {.drops = true, .late_rows = can_revise()}; }

  void judged(const Verdict& verdict) override {
    const Placement& placement = verdict.placement;
    if (placement.refused > 0) shortfalls.push_back(shortfall(verdict, rules, setting).value_or(kNever));
    if (placement.refused > 0 && !verdict.block.key_codes.empty())
      losing_keys.insert(verdict.block.key_codes[verdict.row]);
    const int64_t out = windows_past(verdict, rules, [this](const Window& window) {
      return std::max(rules.complete_at(window), rules.due_at(window));
    });
    trial.revisions += std::max<int64_t>(out - placement.refused, 0);
  }

  // A value that is sure to drop at most `allowed` rows. It is the smallest, unless sessions can rescue each
  // other.
  Moment enough_for(int64_t allowed) const {
    return trial.value + (allowed < std::ssize(shortfalls) ? shortfalls[allowed] : 0);
  }
};

class Tuner {
 public:
  Tuner(const Plan& plan, const Recording& recording, Feature setting)
      : plan_(plan), recording_(recording), setting_(setting) {}

  Tuning run(const LossLimit& limit) {
    const Attempt& at_zero = attempt(0);
    Tuning tuning{setting_, recording_.timing().times, at_zero.rows, limit.rows_of(at_zero.rows)};

    Request given = recording_.timing().request;
    std::set<Tick> shown = {0, value_of(setting_, given).value_or(0)};
    const auto savable = std::count_if(at_zero.shortfalls.begin(), at_zero.shortfalls.end(), is_finite);
    for (const int64_t left : {savable / 2, savable / 10, savable / 100, int64_t{0}}) {
      const int64_t lost = at_zero.trial.dropped - savable + left;
      if (const Moment value = at_zero.enough_for(lost); fits<Tick>(value) && lost != tuning.allowed)
        shown.insert(static_cast<Tick>(value));
    }
    attempt_all(shown);
    tuning.recommended = smallest_enough(tuning.allowed);
    if (tuning.recommended) shown.insert({std::max<Tick>(*tuning.recommended - 1, 0), *tuning.recommended});
    attempt_all(shown);
    for (const Tick value : shown) tuning.trials.push_back(attempts_.at(value).trial);
    tuning.lateness = lateness();
    if (plan_.shape == WindowRule::Shape::Session)
      tuning.open_heading =
          plan_.partitioning() == ClockRule::Partitions::RunApart ? "open per partition" : "open";
    tuning.has_partitions = plan_.partitioning() != ClockRule::Partitions::ShareOne;
    return tuning;
  }

 private:
  // A larger value never drops more. The estimate of the trials so far is exact for all but sessions.
  std::optional<Tick> smallest_enough(int64_t allowed) {
    Moment estimate = kNever;
    const Attempt* too_little = nullptr;
    for (const auto& [value, tried] : attempts_) {
      if (value < 0) continue;  // one that the user gave
      estimate = std::min(estimate, tried.enough_for(allowed));
      if (tried.trial.dropped > allowed) too_little = &tried;
    }
    if (!fits<Tick>(estimate)) return std::nullopt;
    const auto enough = static_cast<Tick>(estimate);
    if (too_little == nullptr) return enough;
    attempt_all({enough - 1, enough});
    if (attempt(enough - 1).trial.dropped > allowed) return enough;
    // Only the keys that still lose rows can decide the rest.
    const Tick from = too_little->trial.value;
    if (too_little->losing_keys.empty()) return bisect(recording_, from, enough - 1, allowed);
    return bisect(recording_.narrowed_to(too_little->losing_keys), from, enough - 1, allowed);
  }

  Tick bisect(const Recording& recording, Tick too_little, Tick enough, int64_t allowed) const {
    while (enough - too_little > 1) {
      Attempt tried;
      tried.trial.value = too_little + (enough - too_little) / 2;
      replay(recording, tried);
      if (tried.trial.dropped > allowed) too_little = tried.trial.value;
      enough = static_cast<Tick>(std::min<Moment>(enough, tried.enough_for(allowed)));
    }
    return enough;
  }

  const Attempt& attempt(Tick value) {
    attempt_all({value});
    return attempts_.at(value);
  }

  void attempt_all(const std::set<Tick>& values) {
    std::vector<Attempt*> fresh;
    for (const Tick value : values) {
      const auto [position, is_new] = attempts_.try_emplace(value);
      position->second.trial.value = value;
      if (is_new) fresh.push_back(&position->second);
    }
    run_in_parallel(plan_.threads, fresh.size(), [&](size_t i) { replay(recording_, *fresh[i]); });
  }

  void replay(const Recording& recording, Attempt& attempt) const {
    Request request = recording_.timing().request;
    value_of(setting_, request) = attempt.trial.value;
    attempt.setting = setting_;
    attempt.rules = rules_of(plan_, request);
    Rules quickest = attempt.rules;
    quickest.retention = {.keeps_results = true, .flushes = true};  // which changes no verdict
    const Tally tally = recording.replay(quickest, attempt);
    std::sort(attempt.shortfalls.begin(), attempt.shortfalls.end(), std::greater<>());

    const Rules& rules = attempt.rules;
    const Window window{rules.window.shape == WindowRule::Shape::Grid ? -rules.window.size : 0, 0};
    if (is_finite(rules.due_at(window)))
      attempt.trial.first_wait = rules.clock.time_for(rules.due_at(window));
    attempt.trial.final_wait = rules.clock.time_for(rules.expired_at(window));
    attempt.trial.dropped = tally.dropped;
    attempt.trial.most_open = tally.most_open;
    attempt.rows = tally.rows - tally.filtered;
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
  Feature setting_;
  std::map<Tick, Attempt> attempts_;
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
