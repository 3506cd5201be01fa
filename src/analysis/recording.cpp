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

void Recording::arrived(const Block& block, size_t begin, size_t end) {
  while (begin < end) {
    if (index_of(last_row_ + 1) == 0) blocks_.push_back(std::make_shared<Block>());
    const size_t count = std::min(end - begin, kRowsInABlock - blocks_.back()->size());
    append(*blocks_.back(), block, begin, begin + count);
    begin += count;
  }
}

void Recording::append(Block& kept, const Block& block, size_t begin, size_t end) {
  const auto copy = [&](auto column) {
    if ((block.*column).empty()) return;
    (kept.*column).reserve(kRowsInABlock);
    (kept.*column).insert((kept.*column).end(), (block.*column).data() + begin, (block.*column).data() + end);
  };
  for (const auto column : {&Block::times, &Block::stamps, &Block::watermarks, &Block::arrivals})
    copy(column);
  copy(&Block::partitions);
  copy(&Block::roles);
  // A correction is judged like any other row.
  std::replace(kept.roles.begin() + std::ssize(kept.lines), kept.roles.end(), Role::TakeBack, Role::Add);
  kept.lines.reserve(kRowsInABlock);
  while (kept.lines.size() < kept.roles.size()) kept.lines.push_back(++last_row_);

  // Only sessions differ from key to key.
  if (block.keys.empty() || timing_.rules.window.shape != WindowRule::Shape::Session) return;
  kept.key_codes.reserve(kRowsInABlock);
  for (size_t row = begin; row < end; ++row) kept.key_codes.push_back(lasting_code(block, row));
}

void Recording::judged(const Verdict& verdict) {
  const Clock::Source& source = verdict.clock.source();
  clock_times_.push_back(source.line == 0 ? kNoWatermark : source.time);
}

// The code of a long key needs its text, which is not kept.
uint64_t Recording::lasting_code(const Block& block, size_t row) {
  if (block.key_codes[row] != kLongKey) return block.key_codes[row];
  return kLongKey | long_keys_.try_emplace(std::string(block.keys[row]), long_keys_.size() + 1).first->second
                        << 8;
}

Tally Recording::replay(const Rules& rules, Listener& listener) const {
  const std::unique_ptr<Replayer> core = Replayer::make(
      rules, traffic_, [] { return Accumulators(); }, listener);
  for (const auto& block : blocks_) core->feed(block, 0, block->size());
  return core->finish();
}

// The clock is given as a watermark, on a filtered row just before the one that met it.
void Recording::replay_only(std::span<const RowNumber> rows, Rules rules, Listener& listener) const {
  const bool runs_apart = traffic_.partitions && rules.clock.partitions == ClockRule::Partitions::RunApart;
  rules.clock = {
      .moves = ClockRule::Moves::AfterEachRow,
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
    const auto add = [&](RowNumber row, Role role, Tick watermark) {
      part->lines.push_back(row);
      part->times.push_back(time_of(row));
      part->stamps.push_back(0);
      part->roles.push_back(role);
      part->watermarks.push_back(watermark);
      part->key_codes.push_back(key_of(row));
      if (runs_apart) part->partitions.push_back(block_of(row).partitions[index_of(row)]);
    };
    for (const RowNumber row : rows.subspan(first, std::min(kRowsInABlock, rows.size() - first))) {
      const Tick met = clock_times_[row - 1];
      if (std::exchange(clock_time, met) != met || runs_apart) add(row, Role::Filtered, met);
      add(row, Role::Add, kNoWatermark);
    }
    core->feed(part, 0, part->size());
  }
}

}  // namespace windowcli
