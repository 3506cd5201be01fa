#include "tune/recording.h"

#include <numeric>

#include "dataflow/window_operator.h"

namespace windowcli {

void Recording::arrived(const Block& block, size_t begin, size_t end) {
  disorder_.add(0, block, begin, end);
  while (begin < end) {
    if (index_of(last_row_ + 1) == 0) pages_.emplace_back();
    const size_t count = std::min(end - begin, kRowsInAPage - index_of(last_row_ + 1));
    append(pages_.back(), block, begin, begin + count);
    begin += count;
  }
}

void Recording::append(Page& page, const Block& block, size_t begin, size_t end) {
  const auto copy = [&](const auto& from, auto& to) {
    if (from.empty()) return;
    to.reserve(kRowsInAPage);
    to.insert(to.end(), from.data() + begin, from.data() + end);
  };
  copy(block.times, page.times);
  copy(block.kinds, page.kinds);
  copy(block.partitions, page.partitions);
  copy(block.watermarks, page.watermarks);
  copy(block.arrivals, page.arrivals);
  copy(block.gaps, page.gaps);
  for (size_t row = begin; row < end; ++row) page.stamps.push_back(block.stamps[row]);
  const auto count = static_cast<int64_t>(end - begin);
  last_row_ += count;
  tally_.set(last_row_);
  // A retraction is judged like any other row.
  std::replace(page.kinds.end() - count, page.kinds.end(), RowKind::Retract, RowKind::Add);

  // Fixed windows are the same for every key.
  if (block.key_codes.empty() || timing_.rules.window.shape == WindowRule::Shape::Grid) return;
  page.key_codes.reserve(kRowsInAPage);
  for (size_t row = begin; row < end; ++row) page.key_codes.push_back(lasting_code(block, row));
}

void Recording::judged(const Verdict& verdict) {
  const Watermark::Origin& source = verdict.watermark.origin;
  pages_[page_number(++last_judged_)].watermark_times.push_back(source.line == 0 ? kNoWatermark
                                                                                 : source.time);
}

// The code of a long key needs its text, which is not kept.
uint64_t Recording::lasting_code(const Block& block, size_t row) {
  if (block.key_codes[row] != kLongKey) return block.key_codes[row];
  return kLongKey | long_keys_.try_emplace(std::string(block.keys[row]), long_keys_.size() + 1).first->second
                        << 8;
}

void Recording::for_each_block(absl::FunctionRef<void(const BlockPtr&)> visit) const {
  const auto block = std::make_shared<Block>();
  RowNumber first = 1;
  for (const Page& page : pages_) {
    block->lines.resize(page.kinds.size());
    std::iota(block->lines.begin(), block->lines.end(), first);
    first += std::ssize(page.kinds);
    block->times = page.times;
    block->stamps = page.stamps.expanded();
    block->kinds = page.kinds;
    block->partitions = page.partitions;
    block->watermarks = page.watermarks;
    block->arrivals = page.arrivals;
    block->gaps = page.gaps;
    block->key_codes = page.key_codes;
    visit(block);
  }
}

// There is no source: the window operators are given the recorded watermarks.
void Recording::replay_only(const RowSet& rows, const Rules& rules, Listener& listener) const {
  struct Task {
    std::unique_ptr<Operator> windows;
    Tick watermark_time = kNoWatermark;
  };
  const bool runs_apart = partitions_ && rules.watermark.partitions == Partitioning::RunApart;
  std::vector<Task> tasks;
  const auto task_of = [&](PartitionId partition) -> Task& {
    while (tasks.size() <= partition) tasks.push_back({WindowOperator::make({rules}, {listener})});
    return tasks[partition];
  };

  const auto part = std::make_shared<Block>();
  for (size_t next = rows.find_first(); next != RowSet::npos;) {
    const size_t number = page_number(static_cast<RowNumber>(next));
    const Page& page = pages_[number];
    part->lines.clear();
    for (; next <= (number + 1) * kRowsInAPage; next = rows.find_next(next))
      part->lines.push_back(static_cast<RowNumber>(next));
    gather(page, *part);

    const Ticks watermark_times = page.watermark_times.expanded();
    if (!runs_apart) task_of(0).windows->load(part, 0, part->size());
    for (size_t row = 0; row < part->size(); ++row) {
      const size_t index = index_of(part->lines[row]);
      Task& task = runs_apart ? task_of(page.partitions[index]) : tasks[0];
      if (runs_apart) task.windows->load(part, row, row + 1);
      const Tick met = watermark_times[index];
      const Moment watermark = met == kNoWatermark ? kBeforeAll : rules.watermark.watermark_for(met);
      if (std::exchange(task.watermark_time, met) != met) task.windows->advance_event_time(watermark);
      task.windows->process(row, row + 1, watermark);
      task.windows->advance_event_time(watermark);
    }
  }
}

void Recording::gather(const Page& page, Block& part) {
  const size_t size = part.lines.size();
  part.kinds.assign(size, RowKind::Add);
  part.times.resize(size);
  part.key_codes.resize(page.key_codes.empty() ? 0 : size);
  for (size_t row = 0; row < size; ++row) {
    const size_t index = index_of(part.lines[row]);
    part.times[row] = page.times[index];
    if (!page.key_codes.empty()) part.key_codes[row] = page.key_codes[index];
  }
}

}  // namespace windowcli
