// Each step replays one value, and only the rows that can still decide the answer. It rests on these facts:
//
// - A larger value keeps every row that a smaller one keeps, in a session that ends no earlier. So a row
//   needs at least the value under which the session that it was seen to join would just take it.
// - A smaller value changes nothing until it makes some row, or some session that a row joined, too late.
// - Only a session's end decides. So a row depends on nothing but the earlier rows of its key whose times lie
//   between its own and that end.
#include "tune/rescue_search.h"

#include <cmath>

#include "base/ranges.h"

namespace windowcli {
namespace {

using RowNumber = Recording::RowNumber;

// By ratio, since one very late row can put `high` many times above the answer.
Tick halfway(Tick low, Tick high) {
  const auto middle = static_cast<Moment>(std::sqrt(static_cast<long double>(low) * high));
  return static_cast<Tick>(std::max<Moment>(low, std::min<Moment>(middle, high - 1)));
}

}  // namespace

// Tightens the needs by what one value does to their rows.
class RescueSearch::Probe final : public Listener {
 public:
  Probe(std::span<Need> needs, Tick value, const Rules& rules)
      : needs_(needs), value_(value), rules_(rules) {}

  Interest interest() const override { return {.every_step = true}; }

  void merged(const SessionMerge& merge) override {
    same_from_ = std::max(same_from_, value_ + merge.watermark - rules_.expired_at(merge.parts.front()) + 1);
  }

  void judged(const Verdict& verdict) override {
    const Placement& placement = verdict.placement;
    if (placement.windows == 0) return;
    const bool is_kept = placement.dropped == 0;
    const Moment just_keeps = value_ + verdict.watermark.value - verdict.too_late_from() + 1;
    if (is_kept) same_from_ = std::max(same_from_, just_keeps);

    Need* need = need_of(Recording::number_of(verdict));
    if (need == nullptr || need->is_known()) return;
    if (is_kept) {
      need->at_most = need->within_bounds(same_from_);
      need->session_end = std::min(need->session_end, placement.first.end);
    }
    need->at_least = need->within_bounds(is_kept ? just_keeps : value_ + 1);
  }

 private:
  Need* need_of(RowNumber row) {
    while (!needs_.empty() && needs_.front().row < row) needs_ = needs_.subspan(1);
    return !needs_.empty() && needs_.front().row == row ? needs_.data() : nullptr;
  }

  std::span<Need> needs_;  // of the rows still to come
  Moment value_;
  Rules rules_;
  Moment same_from_ = 0;  // each value from here up to value_ would have done the same with every row so far
};

// The rows on which some need that is still unknown may depend.
class RescueSearch::DecidingRows {
 public:
  DecidingRows(const std::vector<Need>& needs, const Recording& recording) : recording_(recording) {
    for (const Need& need : needs) {
      if (need.is_known()) continue;
      by_key_[recording.key_of(need.row)].push_back(
          {recording.time_of(need.row), need.session_end, need.row});
    }
    for (auto& [key, stretches] : by_key_) join_overlapping(stretches);
  }

  bool contain(RowNumber row) {
    if (!recording_.is_in_play(row)) return false;
    const uint64_t key = recording_.key_of(row);
    const Tick time = recording_.time_of(row);
    if (key != recent_key_ || time < recent_.first_time || time > recent_.last_time) {
      recent_key_ = key;
      recent_ = stretch_around(key, time);
    }
    return row <= recent_.last_row;
  }

 private:
  struct Stretch {
    Tick first_time = std::numeric_limits<Tick>::min();
    Tick last_time = std::numeric_limits<Tick>::max();
    RowNumber last_row = 0;
  };

  // In a gap between the key's ranges, this gives an empty range.
  Stretch stretch_around(uint64_t key, Tick time) const {
    Stretch between;
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return between;
    const std::vector<Stretch>& all = found->second;
    const auto next = std::partition_point(all.begin(), all.end(),
                                           [time](const Stretch& one) { return one.last_time < time; });
    if (next != all.end() && next->first_time <= time) return *next;
    if (next != all.end()) between.last_time = next->first_time - 1;
    if (next != all.begin()) between.first_time = std::prev(next)->last_time + 1;
    return between;
  }

  // Leaves them in order of time, and apart.
  static void join_overlapping(std::vector<Stretch>& stretches) {
    std::sort(stretches.begin(), stretches.end(),
              [](const Stretch& a, const Stretch& b) { return a.first_time < b.first_time; });
    std::vector<Stretch> joined;
    for (const Stretch& next : stretches) {
      if (joined.empty() || joined.back().last_time < next.first_time) joined.push_back(next);
      joined.back().last_time = std::max(joined.back().last_time, next.last_time);
      joined.back().last_row = std::max(joined.back().last_row, next.last_row);
    }
    stretches = std::move(joined);
  }

  const Recording& recording_;
  absl::flat_hash_map<uint64_t, std::vector<Stretch>> by_key_;
  std::optional<uint64_t> recent_key_;  // most rows fall where the last one did
  Stretch recent_;
};

RescueSearch::RescueSearch(const Recording& recording, RulesAt rules_at, const std::vector<Loss>& losses,
                           int64_t allowed, Tick enough)
    : recording_(recording),
      rules_at_(std::move(rules_at)),
      allowed_in_all_(allowed),
      high_(enough),
      tried_{{0, std::ssize(losses)}} {
  rows_.resize(recording.last_row() + 1, true);
  rows_.reset(0);
  needs_.reserve(losses.size());
  for (const Loss& loss : losses)
    needs_.push_back({loss.row, 1, static_cast<Tick>(std::min<Moment>(loss.shortfall, enough))});
}

void RescueSearch::learn_from(Tick value, absl::FunctionRef<void(Listener&)> replay) {
  Probe probe(needs_, value, rules_at_(value));
  replay(probe);
  has_listened_ = true;
  low_ = std::clamp(covering_all_but_allowed(&Need::at_least), low_, high_);
  high_ = std::clamp(covering_all_but_allowed(&Need::at_most), low_, high_);
}

// The answer is most often just above the low bound, unless the bounds are far apart, and else where the
// curve points. Halving is sure to find it if not.
Tick RescueSearch::finish() {
  if (!has_listened_) try_value(high_ - 1);
  try_value(low_ > high_ / 4 ? low_ : halfway(low_, high_));
  while (low_ < high_) {
    const Tick width = high_ - low_;
    try_value(estimate());
    try_value(estimate());
    if (high_ - low_ <= width / 4) continue;
    try_value(high_ - 1);
    try_value(low_);
    try_value(halfway(low_, high_));
  }
  return high_;
}

// Takes losses to fall off exponentially through the last two points. It overshoots, since few rows are left
// to replay only once the answer is hemmed in from both sides.
Tick RescueSearch::estimate() const {
  constexpr long double kOvershoot = 1.25;
  const Point& last = tried_.back();
  const Point& before = tried_[tried_.size() - 2];
  if (last.drops == before.drops) return halfway(low_, high_);
  const auto log_ratio = [&](long double drops) { return std::log((drops + 1) / (last.drops + 1)); };
  const long double step =
      (before.value - last.value) * log_ratio(allowed_in_all_ + 0.5L) / log_ratio(before.drops);
  return static_cast<Tick>(
      std::max<long double>(low_, std::min<long double>(last.value + kOvershoot * step, high_ - 1)));
}

void RescueSearch::try_value(Tick value) {
  if (low_ >= high_) return;
  narrow();
  learn_from(value, [&](Listener& probe) { recording_.replay_only(rows_, rules_at_(value), probe); });
  const auto dropped = count_if(needs_, [&](const Need& need) { return need.at_least > value; });
  tried_.push_back({value, dropped + allowed_in_all_ - allowed_});
}

void RescueSearch::narrow() {
  // Every value that is still to be tried drops the first kind, and keeps the second.
  allowed_ -= static_cast<int64_t>(
      std::erase_if(needs_, [this](const Need& need) { return need.at_least >= high_; }));
  std::erase_if(needs_, [this](const Need& need) { return need.at_most <= low_; });

  DecidingRows deciding(needs_, recording_);
  for (size_t row = rows_.find_first(); row != Recording::RowSet::npos; row = rows_.find_next(row)) {
    if (!deciding.contain(static_cast<RowNumber>(row))) rows_.reset(row);
  }
}

Tick RescueSearch::covering_all_but_allowed(Tick Need::*bound) const {
  if (allowed_ >= std::ssize(needs_)) return 0;
  std::vector<Tick> bounds;
  bounds.reserve(needs_.size());
  for (const Need& need : needs_) bounds.push_back(need.*bound);
  std::nth_element(bounds.begin(), bounds.begin() + allowed_, bounds.end(), std::greater<>());
  return bounds[allowed_];
}

}  // namespace windowcli
