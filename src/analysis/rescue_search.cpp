// Each step replays one value, and only the rows that can still decide the answer. Three facts allow that:
//
// - A larger value keeps every row that a smaller one keeps, in a session that is at least as long.
// - So a row is dropped by any value under which the session that it was seen to join would be too late.
// - Only a session's end decides. So a row depends on the rows of its key that came before it, and whose
//   times lie between its own and that end.
#include "analysis/rescue_search.h"

#include <array>
#include <cmath>

namespace windowcli {
namespace {

using RowNumber = Recording::RowNumber;

// What is known of the smallest value that keeps a row.
struct Need {
  RowNumber row;
  Tick at_least;
  Tick at_most;
  Tick session_end = std::numeric_limits<Tick>::max();  // under `at_most`, or later

  bool is_known() const { return at_least == at_most; }
  Tick within_bounds(Moment value) const { return static_cast<Tick>(std::clamp<Moment>(value, at_least, at_most)); }
};

// Tightens the needs, which are in order of row, by what one value does to their rows.
class Probe final : public Listener {
 public:
  Probe(std::span<Need> needs, Tick value, const Rules& rules) : needs_(needs), value_(value), rules_(rules) {}

  Interest interest() const override { return {.every_step = true}; }

  void judged(const Verdict& verdict) override {
    const Placement& placement = verdict.placement;
    if (placement.windows == 0) return;
    const bool is_kept = placement.refused == 0;
    const Moment now = verdict.clock.now();
    const Moment just_keeps = value_ + now - rules_.too_late_at(placement.first, 0) + 1;
    if (is_kept) same_from_ = std::max(same_from_, just_keeps);
    if (const std::optional<Tick> end = placement.joined_end)
      same_from_ = std::max(same_from_, value_ + now - rules_.expired_at({*end, *end}) + 1);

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
  const Rules& rules_;
  Moment same_from_ = 0;  // each value from here up to value_ would have done the same with every row so far
};

// The rows of one key on which some need depends.
struct Stretch {
  Tick first_time;
  Tick last_time;
  RowNumber last_row;
};

// Leaves them in order of time, and apart.
void join_overlapping(std::vector<Stretch>& stretches) {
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

void keep_deciding_rows(std::vector<RowNumber>& rows, const std::vector<Need>& needs,
                        const Recording& recording) {
  absl::flat_hash_map<uint64_t, std::vector<Stretch>> by_key;
  for (const Need& need : needs) {
    if (!need.is_known())
      by_key[recording.key_of(need.row)].push_back({recording.time_of(need.row), need.session_end, need.row});
  }
  for (auto& [key, stretches] : by_key) join_overlapping(stretches);

  std::erase_if(rows, [&](RowNumber row) {
    const auto found = by_key.find(recording.key_of(row));
    if (found == by_key.end()) return true;
    const Tick time = recording.time_of(row);
    const auto stretch = std::partition_point(found->second.begin(), found->second.end(),
                                              [time](const Stretch& one) { return one.last_time < time; });
    return stretch == found->second.end() || time < stretch->first_time || row > stretch->last_row;
  });
}

// The smallest value that leaves at most `allowed` needs with this bound above it.
Tick covering_all_but(int64_t allowed, const std::vector<Need>& needs, Tick Need::*bound) {
  if (allowed >= std::ssize(needs)) return 0;
  std::vector<Tick> bounds;
  bounds.reserve(needs.size());
  for (const Need& need : needs) bounds.push_back(need.*bound);
  std::nth_element(bounds.begin(), bounds.begin() + allowed, bounds.end(), std::greater<>());
  return bounds[allowed];
}

// By ratio, since one very late row can put `high` many times above the answer.
Tick halfway(Tick low, Tick high) {
  const auto middle = static_cast<Moment>(std::sqrt(static_cast<long double>(low) * high));
  return static_cast<Tick>(std::clamp<Moment>(middle, low, high - 1));
}

}  // namespace

Tick search_with_rescues(const Recording& recording, const std::function<Rules(Tick)>& rules_at, const std::vector<Loss>& losses,
                         int64_t allowed, Tick enough) {
  std::vector<Need> needs;
  needs.reserve(losses.size());
  for (const Loss& loss : losses)
    needs.push_back({loss.row, 1, static_cast<Tick>(std::min<Moment>(loss.shortfall, enough))});
  std::vector<RowNumber> rows = recording.rows_in_play();

  Tick low = 1;
  Tick high = enough;
  for (int step = 0; low < high; ++step) {
    // The answer is most often at one of the bounds. The first step, near the top, sees the longest sessions.
    const Tick value = std::array{high - 1, low, high - 1, halfway(low, high)}.at(step == 0 ? 0 : (step - 1) % 3 + 1);
    keep_deciding_rows(rows, needs, recording);
    if (getenv("TRACE")) fmt::print(stderr, "rows {} needs {} [{}, {}] probe {}\n", rows.size(), needs.size(), low, high, value);
    const Rules rules = rules_at(value);
    Probe probe(needs, value, rules);
    recording.replay_only(rows, rules, probe);

    low = std::clamp(covering_all_but(allowed, needs, &Need::at_least), low, high);
    high = std::clamp(covering_all_but(allowed, needs, &Need::at_most), low, high);
    // Every value still to be tried drops the first kind, and keeps the second.
    allowed -= static_cast<int64_t>(std::erase_if(needs, [&](const Need& need) { return need.at_least >= high; }));
    std::erase_if(needs, [&](const Need& need) { return need.at_most <= low; });
  }
  return high;
}

}  // namespace windowcli
