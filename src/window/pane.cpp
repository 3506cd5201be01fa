#include "window/pane.h"

#include <bit>

namespace windowcli {
namespace {

constexpr size_t kFewestIndexed = 8;
constexpr size_t kSmallIndex = 4096;
constexpr size_t kPositionsPerEntry = 4;

}  // namespace

void Pane::merge(const Pane& other, Stage& stage) {
  for (const Entry& entry : other) stage.aggregates.merge(slot_of(entry.key, stage), entry.slot);
}

void Pane::clear(Stage& stage) {
  for (const Entry& entry : entries_) {
    stage.keys.release(entry.key);
    stage.aggregates.release(entry.slot);
  }
  entries_.clear();
  index_.reset();
}

Slot Pane::find_or_add(KeyId key, Stage& stage) {
  if (const Slot slot = find(key); slot != kNoSlot) return slot;
  const Entry entry{key, stage.aggregates.allocate()};
  stage.keys.hold(key);
  entries_.push_back(entry);
  if (size() >= kFewestIndexed && std::has_single_bit(size())) {
    rebuild_index();
  } else if (index_) {
    enter(entry);
  }
  return entry.slot;
}

Slot Pane::find(KeyId key) const {
  if (!index_) {
    const auto* found = std::find_if(begin(), end(), [key](const Entry& entry) { return entry.key == key; });
    return found == end() ? kNoSlot : found->slot;
  }
  if (key < index_->by_key.size()) return index_->by_key[key];
  const auto found = index_->beyond.find(key);
  return found == index_->beyond.end() ? kNoSlot : found->second;
}

void Pane::enter(const Entry& entry) {
  (entry.key < index_->by_key.size() ? index_->by_key[entry.key] : index_->beyond[entry.key]) = entry.slot;
}

void Pane::rebuild_index() {
  size_t largest_key = 0;
  for (const Entry& entry : entries_) largest_key = std::max<size_t>(largest_key, entry.key);
  const size_t positions = std::min(largest_key + 1 + size(),
                                    std::min(size() * size(), kSmallIndex) + kPositionsPerEntry * size());
  if (index_ && index_->beyond.empty() && positions >= index_->by_key.size()) {
    index_->by_key.resize(positions, kNoSlot);
    return enter(entries_.back());
  }
  index_ = std::make_unique<Index>();
  index_->by_key.assign(positions, kNoSlot);
  if (positions <= largest_key) index_->beyond.reserve(size() * 7 / 4);  // just short of doubling the table
  for (const Entry& entry : entries_) enter(entry);
}

}  // namespace windowcli
