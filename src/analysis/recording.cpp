#include "analysis/recording.h"

#include "window/replayer.h"

namespace windowcli {
namespace {

// Of rows that come together and only move one clock, the latest stands for all.
bool take_into_last(Block& kept, const Block& block, size_t row) {
  const size_t last = kept.size() - 1;
  if (kept.roles[last] != Role::Filtered || kept.stamps[last] != block.stamps[row] ||
      kept.arrival(last) != block.arrival(row) ||
      (!block.partitions.empty() && kept.partitions[last] != block.partitions[row]))
    return false;
  kept.times[last] = std::max(kept.times[last], block.times[row]);
  if (!block.watermarks.empty())
    kept.watermarks[last] = std::max(kept.watermarks[last], block.watermarks[row]);
  return true;
}

}  // namespace

Listener& Recording::begin(const Job& job) {
  timing_ = job.timing();
  traffic_ = {.partitions = job.traffic().partitions};
  blocks_.clear();
  long_keys_.clear();
  return *this;
}

Block& Recording::keep(const Block& block, size_t row, Role role) {
  constexpr size_t kRowsInABlock = 8192;
  if (blocks_.empty() || blocks_.back()->size() == kRowsInABlock)
    blocks_.push_back(std::make_shared<Block>());
  Block& kept = *blocks_.back();
  kept.lines.push_back(block.lines[row]);
  kept.times.push_back(block.times[row]);
  kept.stamps.push_back(block.stamps[row]);
  if (!block.partitions.empty()) kept.partitions.push_back(block.partitions[row]);
  if (!block.watermarks.empty()) kept.watermarks.push_back(block.watermarks[row]);
  if (!block.arrivals.empty()) kept.arrivals.push_back(block.arrivals[row]);
  kept.roles.push_back(role);
  return kept;
}

void Recording::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  const size_t row = verdict.row;
  // A correction is judged like any other row.
  Block& kept = keep(block, row, block.roles[row] == Role::TakeBack ? Role::Add : block.roles[row]);
  // Only in a session does a row's fate depend on the other rows of its key.
  if (block.keys.empty() || timing_.rules.window.shape != WindowRule::Shape::Session) return;
  uint64_t code = block.key_codes[row];
  if (code == kLongKey)
    code |= long_keys_.try_emplace(std::string(block.keys[row]), long_keys_.size() + 1).first->second << 8;
  kept.key_codes.push_back(code);
}

Recording Recording::narrowed_to(const KeyCodes& keys) const {
  Recording narrow;
  narrow.timing_ = timing_;
  narrow.traffic_ = traffic_;
  narrow.is_narrowed_ = true;
  Block* last = nullptr;
  for (const auto& block : blocks_) {
    for (size_t row = 0; row < block->size(); ++row) {
      Role role = block->roles[row];
      if (role == Role::Filtered && !timing_.rules.clock.counts_filtered_rows) role = Role::NoTime;
      if (role == Role::Add && !keys.contains(block->key_codes[row])) role = Role::Filtered;
      if (role == Role::Filtered && last != nullptr && take_into_last(*last, *block, row)) continue;
      last = &narrow.keep(*block, row, role);
      last->key_codes.push_back(role == Role::Add ? block->key_codes[row] : 0);
    }
  }
  return narrow;
}

Tally Recording::replay(Rules rules, Listener& listener) const {
  if (is_narrowed_) rules.clock.counts_filtered_rows = rules.clock.counts_rows_without_window = true;
  const std::unique_ptr<Replayer> core = Replayer::make(
      rules, traffic_, [] { return Accumulators(); }, listener);
  for (const auto& block : blocks_) core->feed(block, 0, block->size());
  return core->finish();
}

}  // namespace windowcli
