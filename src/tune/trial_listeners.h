#pragma once

#include "tune/rescue_search.h"

// What tune listens for while it replays the recording with one value.
namespace windowcli {

// Counts revisions, and passes on what another listener wants.
class RevisionCounter final : public Listener {
 public:
  RevisionCounter(const Rules& rules, Listener* next);

  int64_t revisions() const { return revisions_; }

  Interest interest() const override;
  void judged(const Verdict& verdict) override;
  void merged(const SessionMerge& merge) override;
  void fired(const Firing& firing) override;

 private:
  Listener* next_;
  bool can_revise_;
  int64_t revisions_ = 0;
};

// The rows that a value of 0 drops.
class Losses final : public Listener {
 public:
  Losses(Setting setting, bool keeps_rows) : remedy_(remedy_by(setting)), keeps_rows_(keeps_rows) {}

  const std::vector<Loss>& by_row() const { return by_row_; }
  int64_t savable() const;
  // A value that is sure to leave at most so many. It is the smallest, unless sessions rescue rows.
  std::optional<Tick> enough_to_leave(int64_t lost);

  Interest interest() const override { return {.drops = true}; }
  void judged(const Verdict& verdict) override;

 private:
  Verdict::Remedy remedy_;
  bool keeps_rows_;
  std::vector<Moment> shortfalls_;
  std::vector<Loss> by_row_;  // only a search needs them
};

// Counts the results, and the dropped rows after a given one.
class SafetyWatch final : public Listener {
 public:
  explicit SafetyWatch(Recording::RowNumber after) : after_(after) {}

  int64_t later_drops() const { return later_drops_; }
  bool saw_results_before_the_end(const Metrics& metrics) const { return results_ > metrics.held.count; }

  Interest interest() const override { return {.results = Interest::Results::Last, .drops = true}; }
  void fired(const Firing& /*firing*/) override { ++results_; }
  void judged(const Verdict& verdict) override;

 private:
  Recording::RowNumber after_;
  int64_t results_ = 0;
  int64_t later_drops_ = 0;
};

}  // namespace windowcli
