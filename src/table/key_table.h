#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/large_pages.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/prefetch.h"

namespace windowcli {

using KeyId = uint32_t;

// A key of up to eight bytes as one integer, which is its own identity; kLongKey for any other.
// No short key has that code, since a packed row never holds the byte 0xFD.
inline constexpr uint64_t kLongKey = 0xFD;

// The text must be padded as for quick_integer.
inline uint64_t key_code(std::string_view key) {
  if (key.empty()) return 0;
  if (key.size() > 8 || key.back() == '\0') return kLongKey;
  return load_word(key.data()) & (~uint64_t{0} >> (64 - 8 * key.size()));
}

// Its high bits are the well mixed ones. No two short keys have the same.
inline uint64_t key_hash(uint64_t code, std::string_view key) {
  return (code == kLongKey ? std::hash<std::string_view>()(key) : code) * 0x9E3779B97F4A7C15U;
}

// Gives each key a small integer for as long as some window holds it.
class KeyTable {
 public:
  // Only the texts of long keys are read. Keys that nothing holds may lose their ids here.
  void intern(std::span<const uint64_t> codes, const std::string_view* texts, KeyId* ids);

  // The view lasts until the next intern().
  std::string_view text(KeyId key) const {
    const Entry& entry = entries_[key];
    if (entry.code == kLongKey) return long_texts_[entry.size];
    return {reinterpret_cast<const char*>(&entry.code), entry.size};
  }
  std::string_view copy_of(KeyId key, Arena& arena) const {
    const Entry entry = entries_[key];
    if (entry.code == kLongKey) return arena.copy(long_texts_[entry.size]);
    char* copy = arena.allocate(sizeof entry.code);
    std::memcpy(copy, &entry.code, sizeof entry.code);
    return {copy, entry.size};
  }
  // With many keys, a loop waits for memory unless it asks this far ahead.
  static constexpr ptrdiff_t kLookAhead = 16;
  bool has_many() const { return entries_.size() > kFewKeys; }
  void prefetch(KeyId key) const { prefetch_memory(&entries_[key]); }

  void hold(KeyId key) { ++entries_[key].holders; }
  void release(KeyId key) {
    if (--entries_[key].holders == 0) ++released_;
  }

 private:
  static constexpr uint32_t kFree = ~uint32_t{0};
  // A set of keys this small stays in the cache, and is cheaper to keep than to free.
  static constexpr size_t kFewKeys = 1 << 14;

  struct Entry {
    uint64_t code = 0;
    uint32_t size = kFree;  // of a long key, its place in long_texts_
    uint32_t holders = 0;
  };

  struct ShortKey {
    uint64_t code = kLongKey;  // while the place is free
    KeyId key = 0;
  };

  size_t first_place(uint64_t code) const;
  // From this row on. Returns the first whose key it did not find.
  size_t find_at_first_look(std::span<const uint64_t> codes, size_t row, KeyId* ids) const;
  ShortKey& place_of(uint64_t code);
  KeyId intern_short(uint64_t code);
  void index_short_keys();
  KeyId intern_long(std::string_view text);
  KeyId add(uint64_t code, size_t size);
  void sweep();

  // Not Abseil's table, where a look costs two misses of the cache and three times the instructions.
  LargeVector<ShortKey> short_keys_ = LargeVector<ShortKey>(16);
  size_t short_count_ = 0;
  absl::flat_hash_map<std::string_view, KeyId> long_keys_;
  std::deque<std::string> long_texts_;  // a deque, since long_keys_ points into it
  LargeVector<Entry> entries_;
  std::vector<KeyId> free_;
  std::vector<uint32_t> free_texts_;
  size_t released_ = 0;  // at least as many as there are keys to free
  Tally tally_{Held::Keys};
};

}  // namespace windowcli
