// The part of InputProfile that runs for each row.
#include "diagnose/input_profile.h"

namespace windowcli {

void RowGroup::add(const SeenRow& row, std::string_view key_text, std::string_view partition_name) {
  if (size() == 0) first = row;
  last = row;
  if (sample.wants_next()) sample.add(row);
  keys.add(row.key, key_text, row.line);
  if (!partition_name.empty()) partitions.add(row.partition, partition_name, row.line);
}

void InputProfile::inspect(Block& block) {
  first_position_ = rows;
  rows += static_cast<int64_t>(block.size());
  if (plan_.partitions().size() != partition_names.size()) {
    const Names& names = plan_.partitions().names();
    partition_names.insert(partition_names.end(), names.begin() + std::ssize(partition_names), names.end());
  }
  for (size_t row = 0; extras_.keys && row < block.size(); ++row) {
    if (has_diff(block.kinds[row])) keys.add(fingerprint_of_key(block, row), first_position_ + row);
  }
  if (!has_times) return;
  if (first_position_ == 0) {
    settle_clocks(block);
    settle_operands(block);
  }
  hide_by_time(block);
  if (screen_.least_lead_over_neighbours) hide_by_neighbours(block);
  observe(block);
}

SeenRow InputProfile::arrival_of(const Block& block, size_t row) const {
  return {first_position_ + static_cast<int64_t>(row),
          block.lines[row],
          block.times[row],
          has_stamps ? block.stamps[row] : 0,
          fingerprint_of_key(block, row),
          block.partitions.empty() ? 0 : block.partitions[row]};
}

void InputProfile::add_to(RowGroup& group, const Block& block, size_t row) const {
  group.add(arrival_of(block, row), block.keys.empty() ? "" : block.keys[row],
            block.partitions.empty() ? "" : block.partition_names[row]);
}

void InputProfile::hide(Block& block, size_t row, RowGroup& group) const {
  if (!rules.watermark.sees(block.kinds[row])) return;
  add_to(group, block, row);
  block.kinds[row] = RowKind::Removed;
}

void InputProfile::hide_by_time(Block& block) {
  const Screen open;
  if (screen_.from == open.from && screen_.through == open.through && !screen_.most_lead) return;
  for (size_t row = 0; row < block.size(); ++row) {
    const Tick time = block.times[row];
    if (time < screen_.from) {
      hide(block, row, too_old);
    } else if (time > screen_.through) {
      hide(block, row, too_new);
    } else if (screen_.most_lead &&
               lead_of({.time = time, .stamp = block.stamps[row]}) > *screen_.most_lead) {
      hide(block, row, ahead);
    }
  }
}

// The rows are cut into runs. A row is ahead if it is far above the middle of its own run and of both
// neighbours, so a jump that all the rows make is no fault.
void InputProfile::hide_by_neighbours(Block& block) {
  constexpr size_t kLongestRun = 31;
  constexpr size_t kLastRows = 3;
  constexpr int kSpreads = 6;
  std::vector<size_t> seen;
  std::vector<Tick> times;
  for (size_t row = 0; row < block.size(); ++row) {
    if (!rules.watermark.sees(block.kinds[row])) continue;
    seen.push_back(row);
    times.push_back(block.times[row]);
  }
  if (seen.size() <= kLastRows) return;
  const auto middle_of = [](auto begin, auto end) {
    const auto middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end);
    return *middle;
  };
  std::vector<Tick> last_times(times.end() - kLastRows, times.end());
  const size_t length = std::clamp<size_t>(seen.size() / 4, kLastRows, kLongestRun);
  std::vector<Tick> middles;
  std::vector<double> spreads;
  for (auto begin = times.begin(); begin != times.end();) {
    const auto end =
        std::distance(begin, times.end()) < static_cast<ptrdiff_t>(2 * length) ? times.end() : begin + length;
    const Tick middle = middles.emplace_back(middle_of(begin, end));
    for (auto time = begin; time != end; ++time)
      *time = static_cast<Tick>(
          std::min<Moment>(magnitude(Moment{*time} - middle), std::numeric_limits<Tick>::max()));
    spreads.push_back(static_cast<double>(middle_of(std::exchange(begin, end), end)));
  }
  const size_t runs = middles.size();
  middles.push_back(middle_of(last_times.begin(), last_times.end()));
  const Moment margin = std::max(*screen_.least_lead_over_neighbours,
                                 static_cast<Moment>(kSpreads * quantile_of(spreads, 0.5)));
  for (size_t i = 0; i < seen.size(); ++i) {
    const size_t run = std::min(i / length, runs - 1);
    const Tick level = std::max({middles[run == 0 ? 0 : run - 1], middles[run], middles[run + 1]});
    if (block.times[seen[i]] > level + margin) hide(block, seen[i], ahead);
  }
}

void InputProfile::observe(const Block& block) {
  const RowKind last_seen = rules.watermark.last_kind_seen();
  for (size_t row = 0; row < block.size(); ++row) {
    if (block.kinds[row] > last_seen) continue;
    const Tick time = block.times[row];
    const SeenRow arrival{first_position_ + static_cast<int64_t>(row), block.lines[row], time,
                          has_stamps ? block.stamps[row] : 0};
    if (sample.seen() == 0) earliest = latest = last = before_silence = after_silence = arrival;
    if (sample.wants_next()) sample.add(arrival_of(block, row));
    if (time < earliest.time) earliest = arrival;
    if (time > latest.time) latest = arrival;
    most_lead = std::max(most_lead, lead_of(arrival));
    if (Moment{arrival.stamp} - last.stamp > Moment{after_silence.stamp} - before_silence.stamp) {
      before_silence = last;
      after_silence = arrival;
    }
    last = arrival;

    const Moment behind = latest_times_.add(block, row);
    if (behind == 0 || !has_diff(block.kinds[row])) continue;
    if (lateness.wants_next()) lateness.add(static_cast<double>(behind));
    if (extras_.disordered) add_to(disordered, block, row);
    if (behind <= worst_lateness.back()) continue;
    worst_lateness.back() = behind;
    std::sort(worst_lateness.begin(), worst_lateness.end(), std::greater<>());
    if (behind <= most_lateness) continue;
    if (!block.keys.empty()) most_late_key = block.keys[row];
    most_lateness = behind;
    most_late = arrival;
  }
  if (has_stamps) last_stamp = block.stamps.back();
}

}  // namespace windowcli
