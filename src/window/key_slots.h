#pragma once

#include <absl/container/inlined_vector.h>

#include "window/context.h"

namespace windowcli {

// The slot of each key in one window or slice, in the order the keys came. It holds its keys and slots
// until clear().
class KeySlots {
 public:
  using Entry = KeySlot;

  // Where most keys are found at the first look: at `key & (size - 1)`. It lasts until a key is added.
  std::span<const Entry> index() const {
    return index_ ? std::span<const Entry>(index_.get(), index_size_)
                  : std::span(entries_.data(), empty() ? 0 : 1);
  }
  // Adds the key if it is new.
  Slot slot_of(KeyId key, WindowContext& context) {
    if (index_) {
      if (const Entry& entry = index_[key & (index_size_ - 1)]; entry.key == key) [[likely]]
        return entry.slot;
    }
    return find_or_add(key, context);
  }

  // Makes room for about so many keys.
  void expect(size_t keys);
  // Frees what only finding a key needs. The next look builds it again.
  void drop_index() {
    index_.reset();
    index_size_ = 0;
  }

  void merge(const KeySlots& other, WindowContext& context);
  // Leaves out the values that aggregates keep.
  void merge_summaries(const KeySlots& other, WindowContext& context);
  void clear(WindowContext& context);

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }
  std::span<const Entry> entries() const { return entries_; }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  Slot find_or_add(KeyId key, WindowContext& context);
  // The key's place in the index, or the free one that it would take.
  Entry& place_of(KeyId key);
  void grow_index(size_t keys);

  absl::InlinedVector<Entry, 2> entries_;
  // A hash table that is at most half full; none while a search of the entries is quicker. Ids are small and
  // mostly dense, so an id is its own first hash.
  std::unique_ptr<Entry[]> index_;
  size_t index_size_ = 0;
};

}  // namespace windowcli
