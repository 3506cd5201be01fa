#include "window/sliced_windows.h"

namespace windowcli {

bool SlicedWindows::suits(const Rules& rules) {
  if (!rules.retention.keeps_results() || rules.window.empty_windows == WindowRule::EmptyWindows::Emitted)
    return false;
  if (rules.window.zone) return false;
  const TriggerRule& trigger = rules.trigger;
  const bool late_rows_are_emitted =
      trigger.checked == TriggerRule::Checked::AtEachRow || rules.lateness.cutoff == 0;
  return rules.retention.flushes() || trigger.due == TriggerRule::Due::AtExpiry ||
         (trigger.due == TriggerRule::Due::AtEnd && late_rows_are_emitted);
}

size_t SlicedWindows::add_plain_rows(const Block& block, const KeyId* keys, size_t begin, size_t end) {
  if (recent_ == nullptr || recent_->index().empty() || grid_.drops_recent_times(context_.watermark))
    return begin;
  if (context_.reports_as_late(grid_.window_at(recent_first_))) return begin;
  const size_t row = context_.keys.has_many() ? add_rows_of_any_key(block, keys, begin, end)
                                              : add_rows_of_known_keys(block, keys, begin, end);
  if (recent_windows_ > 1) context_.metrics.in_several_windows += static_cast<int64_t>(row - begin);
  return row;
}

inline size_t SlicedWindows::add_rows_of_known_keys(const Block& block, const KeyId* keys, size_t begin,
                                                    size_t end) {
  const auto [from, through] = grid_.recent_times();
  const std::span<const KeySlots::Entry> index = recent_->index();
  const std::span<Addition> additions = context_.aggregates.room();
  const Tick* times = block.times.data();
  const RowKind* kinds = block.kinds.data();
  size_t row = begin;
  for (end = std::min(end, begin + additions.size()); row < end; ++row) {
    const KeyId key = keys[row - begin];
    const KeySlots::Entry& entry = index[key & (index.size() - 1)];
    if (times[row] < from || times[row] > through || kinds[row] != RowKind::Add || entry.key != key) break;
    additions[row - begin] = {entry.slot, static_cast<uint32_t>(row)};
  }
  context_.aggregates.use_room(row - begin);
  return row;
}

size_t SlicedWindows::add_rows_of_any_key(const Block& block, const KeyId* keys, size_t begin, size_t end) {
  const auto [from, through] = grid_.recent_times();
  size_t row = begin;
  for (; row < end && block.times[row] >= from && block.times[row] <= through &&
         block.kinds[row] == RowKind::Add;
       ++row, ++keys) {
    if (end - row > KeyTable::kLookAhead) {
      const std::span<const KeySlots::Entry> index = recent_->index();
      prefetch_memory(&index[keys[KeyTable::kLookAhead] & (index.size() - 1)]);
      context_.keys.prefetch(keys[KeyTable::kLookAhead]);
    }
    context_.aggregates.add(recent_->slot_of(*keys, context_), static_cast<uint32_t>(row));
  }
  return row;
}

void SlicedWindows::add(const Row& row, const Placement& placement) {
  const SliceId id{placement.first.start,
                   context_.rules.window.nth(placement.first, placement.windows - 1).start};
  const Window first_open = context_.rules.window.nth(placement.first, placement.dropped);
  // Windows that expired while they were empty have not been passed yet.
  if (placement.dropped > 0) next_start_ = std::max<Moment>(next_start_, first_open.start);
  next_expiry_ = std::min(next_expiry_, context_.rules.expired_at(first_open));

  recent_ = nullptr;
  const bool is_shared = shared_through_ && id.first <= *shared_through_;
  if (is_shared) values_->add(row);
  const bool is_queued = queued_through_ && id.first <= *queued_through_;
  if (is_queued && id <= front_last_) return add_to_front(row, id);
  KeySlots& slice = slice_of(id);
  context_.aggregates.add(slice.slot_of(row.key, context_), row.index);
  note_open(placement.windows);
  if (is_queued) {
    context_.aggregates.add_to_summary(back_.slot_of(row.key, context_), row.index);
  } else if (placement.dropped == 0 && !is_shared) {
    recent_ = &slice;
    recent_first_ = id.first;
    recent_windows_ = placement.windows;
  }
}

KeySlots& SlicedWindows::slice_of(SliceId id) {
  if (const auto found = found_.find(id); found != found_.end()) return *found->second;
  const size_t before = slices_.size();
  const auto position = slices_.try_emplace(slices_.end(), id);
  KeySlots& slice = position->second;
  if (slices_.size() > before) {
    found_.clear();
    if (std::next(position) == slices_.end()) make_room_for_newest_slice();
  } else {
    found_.emplace(id, &slice);
  }
  return slice;
}

// It will have about as many keys as the one before, and few more rows will come for those before that.
void SlicedWindows::make_room_for_newest_slice() {
  constexpr size_t kFewestKeysToFreeAnIndex = 4096;
  const auto newest = slices_.rbegin();
  if (slices_.size() > 1) newest->second.expect(std::next(newest)->second.size());
  if (slices_.size() > 2 && std::next(newest, 2)->second.size() >= kFewestKeysToFreeAnIndex)
    std::next(newest, 2)->second.drop_index();
}

// Windows that hold no row lie between the first and the last only where the slices are few.
void SlicedWindows::note_open(int64_t windows_per_slice) {
  const Moment at_most = Moment{windows_per_slice} * std::ssize(slices_);
  if (at_most <= context_.metrics.most_open) return;
  const Moment spanned = (Moment{slices_.rbegin()->first.second} - next_window().start) / grid_.hop() + 1;
  context_.metrics.note_open(static_cast<int64_t>(std::min(spanned, at_most)));
}

void SlicedWindows::add_to_front(const Row& row, SliceId id) {
  const auto [position, is_new] = slices_.try_emplace(id);
  if (is_new) found_.clear();
  const auto next = std::next(position);
  if (is_new && next != slices_.end() && next->first <= front_last_)
    position->second.merge_summaries(next->second, context_);
  for (auto slice = slices_.begin(); slice != position; ++slice)
    context_.aggregates.add_to_summary(slice->second.slot_of(row.key, context_), row.index);
  context_.aggregates.add(position->second.slot_of(row.key, context_), row.index);
}

Window SlicedWindows::next_window() const {
  return grid_.window_at(static_cast<Tick>(std::max<Moment>(next_start_, slices_.begin()->first.first)));
}

void SlicedWindows::close_expired(Moment watermark) {
  while (!slices_.empty()) {
    const Window window = next_window();
    next_expiry_ = context_.rules.expired_at(window);
    if (next_expiry_ > watermark) return;
    close(window, true);
  }
  next_expiry_ = kNever;
}

void SlicedWindows::finish(Moment last_watermark) {
  is_ending_ = true;
  while (!slices_.empty()) {
    const Window window = next_window();
    const Moment due = context_.rules.due_at(window);
    const size_t results = close(window, due <= last_watermark || context_.rules.retention.flushes());
    if (due > last_watermark) context_.count_held(window, static_cast<int64_t>(results));
  }
}

size_t SlicedWindows::close(const Window& window, bool emits) {
  const KeySlots& slots = assemble(window.start);
  const size_t results = slots.size();
  if (values_) share_values(window.start);
  if (emits) {
    values_ ? values_->emit(window, slots) : context_.emit_alone(window, slots.entries());
    context_.settle();
  }
  assembled_.clear(context_);

  recent_ = nullptr;
  found_.clear();
  next_start_ = Moment{window.start} + grid_.hop();
  while (!slices_.empty() && slices_.begin()->first.second <= window.start) {
    if (slices_.begin()->first >= front_last_) queued_through_.reset();  // the front is used up
    if (values_) values_->leave(slices_.begin()->second);
    if (!is_ending_ || context_.aggregates.keeps_values()) slices_.begin()->second.clear(context_);
    slices_.erase(slices_.begin());
  }
  if (!queued_through_) back_.clear(context_);
  return results;
}

SlicedWindows::Slices::iterator SlicedWindows::end_of_window(Tick start) {
  return slices_.upper_bound(SliceId{start, std::numeric_limits<Tick>::max()});
}

const KeySlots& SlicedWindows::assemble(Tick start) {
  const auto end = end_of_window(start);
  const KeySlots& first = slices_.begin()->second;
  if (context_.aggregates.keeps_values() && !values_) {
    if (std::next(slices_.begin()) == end) return first;
    for (auto slice = slices_.begin(); slice != end; ++slice) assembled_.merge(slice->second, context_);
    return assembled_;
  }
  if (queued_through_) {
    for (auto slice = end_of_window(*queued_through_); slice != end; ++slice)
      back_.merge_summaries(slice->second, context_);
  } else {
    rebuild_queue(start);
  }
  queued_through_ = start;
  if (back_.empty()) return first;
  assembled_.merge_summaries(first, context_);
  assembled_.merge_summaries(back_, context_);
  return assembled_;
}

void SlicedWindows::share_values(Tick start) {
  const auto end = end_of_window(start);
  for (auto slice = shared_through_ ? end_of_window(*shared_through_) : slices_.begin(); slice != end;
       ++slice)
    values_->enter(slice->second);
  shared_through_ = start;
}

// Only the older half becomes the front, because late rows are cheap to add to the back and costly to add to
// the front.
void SlicedWindows::rebuild_queue(Tick start) {
  const auto end = end_of_window(start);
  auto last = std::next(slices_.begin(), (std::distance(slices_.begin(), end) - 1) / 2);
  front_last_ = last->first;
  for (auto slice = std::next(last); slice != end; ++slice) back_.merge_summaries(slice->second, context_);
  for (; last != slices_.begin(); --last) std::prev(last)->second.merge_summaries(last->second, context_);
}

}  // namespace windowcli
