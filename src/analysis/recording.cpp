#include "analysis/recording.h"

#include "window/replayer.h"

namespace windowcli {

Listener& Recording::begin(const Job& job) {
  timing_ = job.timing();
  traffic_ = {.partitions = job.traffic().partitions};
  last_row_ = 0;
  blocks_.clear();
  clock_times_.clear();
  long_keys_.clear();
  return *this;
}

void Recording::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  const size_t row = verdict.row;
  if (index_of(++last_row_) == 0) {
    blocks_.push_back(std::make_shared<Block>());
    clock_times_.emplace_back();
  }
  Block& kept = *blocks_.back();
  kept.lines.push_back(last_row_);
  kept.times.push_back(block.times[row]);
  kept.stamps.push_back(block.stamps[row]);
  if (!block.partitions.empty()) kept.partitions.push_back(block.partitions[row]);
  if (!block.watermarks.empty()) kept.watermarks.push_back(block.watermarks[row]);
  if (!block.arrivals.empty()) kept.arrivals.push_back(block.arrivals[row]);
  // A correction is judged like any other row.
  kept.roles.push_back(block.roles[row] == Role::TakeBack ? Role::Add : block.roles[row]);

  // Only sessions differ from key to key.
  if (timing_.rules.window.shape != WindowRule::Shape::Session) return;
  if (!block.keys.empty()) kept.key_codes.push_back(lasting_code(block, row));
  const Clock::Source& source = verdict.clock.source();
  if (timing_.rules.sessions_rescue_rows())
    clock_times_.back().push_back(source.line == 0 ? kNoWatermark : source.time);
}

// The code of a long key needs its text, which is not kept.
uint64_t Recording::lasting_code(const Block& block, size_t row) {
  if (block.key_codes[row] != kLongKey) return block.key_codes[row];
  return kLongKey | long_keys_.try_emplace(std::string(block.keys[row]), long_keys_.size() + 1).first->second << 8;
}

Tally Recording::replay(const Rules& rules, Listener& listener) const {
  const std::unique_ptr<Replayer> core = Replayer::make(
      rules, traffic_, [] { return Accumulators(); }, listener);
  for (const auto& block : blocks_) core->feed(block, 0, block->size());
  return core->finish();
}

std::vector<Recording::RowNumber> Recording::rows_in_play() const {
  std::vector<RowNumber> rows;
  rows.reserve(last_row_);
  for (RowNumber row = 1; row <= last_row_; ++row) {
    if (block_of(row).roles[index_of(row)] == Role::Add) rows.push_back(row);
  }
  return rows;
}

// The clock is given as a watermark, on a filtered row just before the one that met it.
void Recording::replay_only(std::span<const RowNumber> rows, Rules rules, Listener& listener) const {
  const bool runs_apart = traffic_.partitions && rules.clock.partitions == ClockRule::Partitions::RunApart;
  rules.clock = {.moves = ClockRule::Moves::AfterEachRow,
                 .lag = rules.clock.lag,
                 .extra_lag = rules.clock.extra_lag,
                 .counts_filtered_rows = true,
                 .is_given = true,
                 .partitions = runs_apart ? ClockRule::Partitions::RunApart : ClockRule::Partitions::ShareOne};
  const std::unique_ptr<Replayer> core = Replayer::make(
      rules, traffic_, [] { return Accumulators(); }, listener);

  Tick clock_time = kNoWatermark;
  for (size_t first = 0; first < rows.size(); first += kRowsInABlock) {
    const auto part = std::make_shared<Block>();
    const auto append = [&](RowNumber row, Role role, Tick watermark) {
      part->lines.push_back(row);
      part->times.push_back(time_of(row));
      part->stamps.push_back(0);
      part->roles.push_back(role);
      part->watermarks.push_back(watermark);
      part->key_codes.push_back(key_of(row));
      if (runs_apart) part->partitions.push_back(block_of(row).partitions[index_of(row)]);
    };
    for (const RowNumber row : rows.subspan(first, std::min(kRowsInABlock, rows.size() - first))) {
      const Tick met = clock_times_[block_number_of(row)][index_of(row)];
      if (std::exchange(clock_time, met) != met || runs_apart) append(row, Role::Filtered, met);
      append(row, Role::Add, kNoWatermark);
    }
    core->feed(part, 0, part->size());
  }
}

}  // namespace windowcli
