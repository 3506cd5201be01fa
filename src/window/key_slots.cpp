#include "window/key_slots.h"

namespace windowcli {
namespace {

constexpr size_t kFewestIndexed = 8;

}  // namespace

void KeySlots::merge(const KeySlots& other, WindowContext& context) {
  for (const Entry& entry : other) context.aggregates.merge(slot_of(entry.key, context), entry.slot);
}

void KeySlots::merge_summaries(const KeySlots& other, WindowContext& context) {
  for (const Entry& entry : other) context.aggregates.merge_summary(slot_of(entry.key, context), entry.slot);
}

void KeySlots::clear(WindowContext& context) {
  for (const Entry& entry : entries_) {
    if (end() - &entry > KeyTable::kLookAhead) context.keys.prefetch((&entry)[KeyTable::kLookAhead].key);
    context.keys.release(entry.key);
    context.aggregates.release(entry.slot);
  }
  entries_.clear();
  drop_index();
}

void KeySlots::expect(size_t keys) {
  if (keys < kFewestIndexed) return;
  entries_.reserve(keys + keys / 16);
  grow_index(keys);
}

inline KeySlots::Entry& KeySlots::place_of(KeyId key) {
  // Each key has a stride of its own, since runs of consecutive ids would make a stride of 1 crawl.
  const size_t stride = (key * 0x9E3779B97F4A7C15U) >> 32 | 1;
  for (size_t position = key;; position += stride) {
    Entry& entry = index_[position & (index_size_ - 1)];
    if (entry.key == key || entry.key == Entry::kNoKey) return entry;
  }
}

Slot KeySlots::find_or_add(KeyId key, WindowContext& context) {
  if (size() >= kFewestIndexed && size() * 2 >= index_size_) grow_index(size() + 1);
  Entry* place = nullptr;
  if (index_) {
    place = &place_of(key);
    if (place->key == key) return place->slot;
  } else {
    for (const Entry& entry : entries_) {
      if (entry.key == key) return entry.slot;
    }
  }
  const Entry entry{key, context.aggregates.allocate()};
  context.keys.hold(key);
  entries_.push_back(entry);
  if (place != nullptr) *place = entry;
  return entry.slot;
}

void KeySlots::grow_index(size_t keys) {
  index_size_ = std::bit_ceil(keys * 2);
  index_ = std::make_unique<Entry[]>(index_size_);
  for (const Entry& entry : entries_) place_of(entry.key) = entry;
}

}  // namespace windowcli
