#include "tune/disorder.h"

#include "base/ranges.h"
#include "tune/safe_wait.h"

namespace windowcli {

void Disorder::add_input(const Plan& plan, Moment window_size) {
  const WatermarkStrategy& watermark = plan.rules().watermark;
  const Partitioning partitioning = plan.job().partitioning();
  // Once the others are idle, any partition may lead.
  const bool shares_leader = partitioning == Partitioning::ShareOne ||
                             (partitioning == Partitioning::SlowestLeads && watermark.idle_timeout);
  window_size_ = std::max(window_size_, window_size);
  const bool has_times = plan.has_times() && plan.job().domain == TimeDomain::Event;
  sources_.push_back({plan.binding().files, watermark, has_times, shares_leader});
}

void Disorder::add(size_t number, const Block& block, size_t begin, size_t end) {
  Source& source = sources_[number];
  const bool is_given = source.watermark.reads == WatermarkStrategy::Reads::WatermarkColumn;
  const RowKind last_seen = source.watermark.last_kind_seen();
  for (size_t row = begin; row < end; ++row) {
    ++rows_;
    const RowKind kind = block.kinds[row];
    if (!source.has_times || kind > last_seen) continue;
    const size_t partition = source.shares_leader ? 0 : block.partitions[row];
    if (partition >= source.leaders.size()) source.leaders.resize(partition + 1);
    Leader& leader = source.leaders[partition];
    const Place place{number, block.lines[row], block.times[row]};
    if (has_diff(kind) && place.time < leader.time) note_behind(leader, place);

    // A watermark says that the times after it have begun.
    const Moment time = is_given ? Moment{block.watermarks[row]} + 1 : place.time;
    if (time <= leader.time) {
      leader.runner_up = std::max(leader.runner_up, time);
      continue;
    }
    if (leader.followers > 0) passed_.consider(leader);
    leader = {place, time, leader.time, is_finite(leader.time)};
  }
}

void Disorder::note_behind(Leader& leader, const Place& row) {
  const Moment behind = leader.time - row.time;
  late_.push_back({rows_, static_cast<uint64_t>(behind)});
  ++leader.followers;
  leader.most_behind = std::max(leader.most_behind, behind);
  leader.most_behind_runner_up = std::max(leader.most_behind_runner_up, leader.runner_up - row.time);
  if (behind <= most_behind_) return;
  most_behind_ = behind;
  latest_comer_ = row;
}

void Disorder::WorstLeaders::consider(const Leader& leader) {
  if (leader.most_behind > second.most_behind) second = leader;
  if (second.most_behind > first.most_behind) std::swap(first, second);
}

Moment Disorder::lateness_but(int64_t allowed, int64_t first_rows) const {
  const auto end = std::partition_point(late_.begin(), late_.end(),
                                        [&](const LateRow& row) { return row.number <= first_rows; });
  if (allowed >= end - late_.begin()) return 0;
  std::vector<uint64_t> worst;  // a heap, with the least on top
  for (auto row = late_.begin(); row != end; ++row) {
    if (std::ssize(worst) > allowed) {
      if (row->behind <= worst.front()) continue;
      std::pop_heap(worst.begin(), worst.end(), std::greater<>());
      worst.pop_back();
    }
    worst.push_back(row->behind);
    std::push_heap(worst.begin(), worst.end(), std::greater<>());
  }
  return worst.front();
}

int64_t Disorder::rows_behind(Moment distance, int64_t after_row) const {
  return count_if(late_, [&](const LateRow& row) { return row.number > after_row && row.behind > distance; });
}

std::optional<Disorder::Outliers> Disorder::outliers(int64_t allowed) const {
  const Moment lateness = lateness_but(allowed, rows_);
  const Moment tenth = lateness / 10;
  // A handful of rows cannot show what is usual, unless one is many windows away.
  constexpr int64_t kFewestRows = 20;
  if (lateness == 0 || (rows_ < kFewestRows && tenth <= window_size_)) return std::nullopt;

  WorstLeaders worst = passed_;
  for (const Source& source : sources_) {
    for (const Leader& leader : source.leaders) worst.consider(leader);
  }
  const Moment without_leader = std::max(worst.first.most_behind_runner_up, worst.second.most_behind);
  // A row with one follower is no more to blame than that, unless the follower is in step with earlier rows.
  if (without_leader <= tenth && (worst.first.followers > 1 || worst.first.has_predecessor))
    return outlier_at(worst.first.place, true, without_leader);

  const int64_t far_behind = rows_behind(tenth, 0);
  if (far_behind > few_rows_of(rows_) + allowed) return std::nullopt;
  Outliers found = outlier_at(latest_comer_, false, lateness_but(far_behind + allowed, rows_));
  found.rows = far_behind;
  return found;
}

Disorder::Outliers Disorder::outlier_at(const Place& row, bool is_ahead, Moment lateness_without) const {
  const FileNames& files = sources_[row.input].files;
  return {.are_ahead = is_ahead,
          .place = row.line <= 0         ? "a row"
                   : sources_.size() > 1 ? files.place(row.line)
                                         : files.line(row.line),
          .time = row.time,
          .distance = most_behind_,
          .lateness_without = lateness_without};
}

}  // namespace windowcli
