#include "analysis/summary.h"

#include "base/phrases.h"
#include "replay/notices.h"

namespace windowcli {

void Summary::judged(const Verdict& verdict) {
  constexpr size_t kDropsShown = 5;
  if (!is_in_play(verdict)) return;
  const Tick time = verdict.block.times[verdict.row];
  ++(time >= latest_ ? in_order_ : out_of_order_);
  latest_ = std::max<Moment>(latest_, time);
  late_ += late_windows(verdict, job_.rules()) > 0 ? 1 : 0;
  if (verdict.placement.refused == 0) return;
  if (first_drops_.size() < kDropsShown) first_drops_.push_back(narrator_.verdict(verdict));
  if (current_.source.line == 0 || job_.rules().too_late_at(verdict.placement.first, time) <= current_.from)
    return;
  if (++current_.drops > worst_.drops) worst_ = current_;
}

void Summary::clock_rose(const Clock& clock) { current_ = {clock.source(), current_.to, clock.now()}; }

std::string Summary::text(const Tally& tally, int64_t bad_rows) const {
  std::string text;
  const auto count = [&](int64_t rows, std::string_view what) {
    text += fmt::format("  {:>{}}  {}\n", with_commas(rows), with_commas(tally.rows + bad_rows).size(), what);
  };
  count(in_order_, "in order");
  count(out_of_order_, "out of order");
  count(late_, "late");
  count(tally.dropped - tally.dropped_by_all, "refused by some of their windows");
  count(tally.dropped_by_all, "refused by all of their windows");
  const std::initializer_list<std::pair<int64_t, std::string_view>> rarer = {
      {tally.without_window, "in no window"},
      {tally.waiting, "left in a count window that never filled"},
      {tally.filtered, "left out by --where"},
      {tally.without_key, "skipped for an empty key"},
      {tally.without_time, "skipped for having no time"},
      {bad_rows, "skipped as bad rows"}};
  for (const auto& [rows, what] : rarer) {
    if (rows > 0) count(rows, what);
  }

  const std::optional<std::string> held = held_results_text(job_, tally);
  text += "  " + held.value_or("No result was left unsent at the end of input") + ".\n";
  if (worst_.drops >= 2 && worst_.drops * 2 > tally.dropped) {
    text += fmt::format(
        "  Line {} ({} {}) is to blame for {} of the {}: it moved the {} {}to {} in one jump.\n",
        worst_.source.line, time_name(job_), narrator_.time(worst_.source.time), with_commas(worst_.drops),
        counted(tally.dropped, "drop"), job_.rules().clock.name,
        is_finite(worst_.from) ? "from " + narrator_.time(worst_.from) + ' ' : "", narrator_.time(worst_.to));
  }
  return text;
}

}  // namespace windowcli
