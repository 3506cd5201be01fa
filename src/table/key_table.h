#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/number.h"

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

// Gives each key a small integer for as long as some window holds it.
class KeyTable {
 public:
  KeyId intern(uint64_t code, const std::string_view& text) {
    if (code != kLongKey) {
      if (const auto found = short_keys_.find(code); found != short_keys_.end()) [[likely]]
        return found->second;
    }
    return intern_slowly(code, text);
  }

  std::string_view text(KeyId key) const { return entries_[key].text; }

  void hold(KeyId key) { ++holders_[key]; }
  void release(KeyId key) {
    if (--holders_[key] == 0) ++released_;
  }
  // Frees the keys that nothing holds, once there are enough to pay for the search.
  // The ids of such keys must not be in use.
  void sweep();

 private:
  struct Entry {
    std::string text;
    uint64_t code = 0;
    bool in_use = false;
  };

  KeyId intern_slowly(uint64_t code, std::string_view text);

  absl::flat_hash_map<uint64_t, KeyId> short_keys_;
  absl::flat_hash_map<std::string_view, KeyId> long_keys_;
  std::deque<Entry> entries_;  // a deque, since long_keys_ points into it
  std::vector<uint32_t> holders_;
  std::vector<KeyId> free_;
  size_t released_ = 0;  // at least as many as there are keys to free
};

}  // namespace windowcli
