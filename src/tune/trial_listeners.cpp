#include "tune/trial_listeners.h"

#include "base/ranges.h"

namespace windowcli {

// Only a window that outlives its first result can be revised.
RevisionCounter::RevisionCounter(const Rules& rules, Listener* next)
    : next_(next),
      can_revise_(std::max(rules.due_at({}), rules.complete_at({})) < rules.expired_at({}) ||
                  rules.window.shape == WindowRule::Shape::TimeDifference) {}

Listener::Interest RevisionCounter::interest() const {
  Interest interest = next_ != nullptr ? next_->interest() : Interest();
  interest.late_rows = can_revise_;
  interest.most_open = true;
  return interest;
}

void RevisionCounter::judged(const Verdict& verdict) {
  if (next_ != nullptr) next_->judged(verdict);
  if (can_revise_) revisions_ += verdict.revised_windows();
}

void RevisionCounter::merged(const SessionMerge& merge) { next_->merged(merge); }
void RevisionCounter::fired(const Firing& firing) { next_->fired(firing); }

int64_t Losses::savable() const { return count_if(shortfalls_, is_finite); }

std::optional<Tick> Losses::enough_to_leave(int64_t lost) {
  if (lost >= std::ssize(shortfalls_)) return 0;
  std::nth_element(shortfalls_.begin(), shortfalls_.begin() + lost, shortfalls_.end(), std::greater<>());
  return fits<Tick>(shortfalls_[lost]) ? std::optional(static_cast<Tick>(shortfalls_[lost])) : std::nullopt;
}

void Losses::judged(const Verdict& verdict) {
  if (verdict.placement.dropped == 0) return;
  shortfalls_.push_back(verdict.shortfall(remedy_).value_or(kNever));
  if (keeps_rows_) by_row_.push_back({Recording::number_of(verdict), shortfalls_.back()});
}

void SafetyWatch::judged(const Verdict& verdict) {
  if (verdict.placement.dropped > 0 && Recording::number_of(verdict) > after_) ++later_drops_;
}

}  // namespace windowcli
