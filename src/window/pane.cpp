#include "window/pane.h"

namespace windowcli {
namespace {

constexpr size_t kFewestIndexed = 8;

}  // namespace

void Pane::merge(const Pane& other, Stage& stage) {
  for (const Entry& entry : other) stage.aggregates.merge(slot_of(entry.key, stage), entry.slot);
}

void Pane::clear(Stage& stage) {
  for (const Entry& entry : entries_) {
    if (end() - &entry > KeyTable::kLookAhead) stage.keys.prefetch((&entry)[KeyTable::kLookAhead].key);
    stage.keys.release(entry.key);
    stage.aggregates.release(entry.slot);
  }
  entries_.clear();
  index_.reset();
  index_size_ = 0;
}

Slot Pane::find_or_add(KeyId key, Stage& stage) {
  if (size() >= kFewestIndexed && size() * 2 >= index_size_) grow_index();
  Entry* place = nullptr;
  if (index_) {
    place = &place_of(key);
    if (place->key == key) return place->slot;
  } else {
    for (const Entry& entry : entries_) {
      if (entry.key == key) return entry.slot;
    }
  }
  const Entry entry{key, stage.aggregates.allocate()};
  stage.keys.hold(key);
  entries_.push_back(entry);
  if (place != nullptr) *place = entry;
  return entry.slot;
}

Pane::Entry& Pane::place_of(KeyId key) {
  // Each key has a stride of its own, since runs of consecutive ids would make a stride of 1 crawl.
  const size_t stride = (key * 0x9E3779B97F4A7C15U) >> 32 | 1;
  for (size_t position = key;; position += stride) {
    Entry& entry = index_[position & (index_size_ - 1)];
    if (entry.key == key || entry.key == kNoKey) return entry;
  }
}

void Pane::grow_index() {
  index_size_ = size() * 4;
  index_ = std::make_unique<Entry[]>(index_size_);
  for (const Entry& entry : entries_) place_of(entry.key) = entry;
}

}  // namespace windowcli
