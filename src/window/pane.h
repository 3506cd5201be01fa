#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "window/stage.h"

namespace windowcli {

// The slot of each key in one window or slice, in the order the keys came. It holds its keys and slots
// until clear().
class Pane {
 public:
  struct Entry {
    KeyId key;
    Slot slot;
  };

  static constexpr Slot kNoSlot = ~Slot{0};

  // For most of the keys. It lasts until a key is added.
  std::span<const Slot> slots_by_key() const {
    return index_ ? std::span<const Slot>(index_->by_key) : std::span<const Slot>();
  }
  // Adds the key if it is new.
  Slot slot_of(KeyId key, Stage& stage) {
    if (index_ && key < index_->by_key.size()) {
      if (const Slot slot = index_->by_key[key]; slot != kNoSlot) [[likely]]
        return slot;
    }
    return find_or_add(key, stage);
  }

  void merge(const Pane& other, Stage& stage);
  void clear(Stage& stage);

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  // Ids are small and mostly dense, so most are found by position. The array is kept in proportion to the
  // pane.
  struct Index {
    std::vector<Slot> by_key;
    absl::flat_hash_map<KeyId, Slot> beyond;
  };

  Slot find_or_add(KeyId key, Stage& stage);
  Slot find(KeyId key) const;
  void enter(const Entry& entry);
  void rebuild_index();

  absl::InlinedVector<Entry, 2> entries_;
  std::unique_ptr<Index> index_;  // none while a search of the entries is quicker
};

}  // namespace windowcli
