#include "analysis/recording.h"

#include "window/replayer.h"

namespace windowcli {

Listener& Recording::begin(const Job& job) {
  timing_ = job.timing();
  traffic_ = {.partitions = job.traffic().partitions};
  blocks_.clear();
  long_keys_.clear();
  return *this;
}

void Recording::judged(const Verdict& verdict) {
  constexpr size_t kRowsInABlock = 8192;
  if (blocks_.empty() || blocks_.back()->size() == kRowsInABlock)
    blocks_.push_back(std::make_shared<Block>());
  Block& kept = *blocks_.back();
  const Block& block = verdict.block;
  const size_t row = verdict.row;
  kept.lines.push_back(block.lines[row]);
  kept.times.push_back(block.times[row]);
  kept.stamps.push_back(block.stamps[row]);
  if (!block.partitions.empty()) kept.partitions.push_back(block.partitions[row]);
  if (!block.watermarks.empty()) kept.watermarks.push_back(block.watermarks[row]);
  if (!block.arrivals.empty()) kept.arrivals.push_back(block.arrivals[row]);
  // A correction is judged like any other row.
  kept.roles.push_back(block.roles[row] == Role::TakeBack ? Role::Add : block.roles[row]);
  // Only in a session does a row's fate depend on the other rows of its key.
  if (block.keys.empty() || timing_.rules.window.shape != WindowRule::Shape::Session) return;
  uint64_t code = block.key_codes[row];
  if (code == kLongKey)
    code |= long_keys_.try_emplace(std::string(block.keys[row]), long_keys_.size() + 1).first->second << 8;
  kept.key_codes.push_back(code);
}

Tally Recording::replay(const Rules& rules, Listener& listener) const {
  const std::unique_ptr<Replayer> core = Replayer::make(
      rules, traffic_, [] { return Accumulators(); }, listener);
  for (const auto& block : blocks_) core->feed(block, 0, block->size());
  return core->finish();
}

}  // namespace windowcli
