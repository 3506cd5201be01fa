#include "table/key_table.h"

namespace windowcli {

KeyId KeyTable::intern_slowly(uint64_t code, std::string_view text) {
  if (code == kLongKey) {
    if (const auto found = long_keys_.find(text); found != long_keys_.end()) return found->second;
  }
  if (free_.empty()) {
    free_.push_back(static_cast<KeyId>(entries_.size()));
    entries_.emplace_back();
    holders_.push_back(0);
  }
  const KeyId key = free_.back();
  free_.pop_back();
  Entry& entry = entries_[key];
  entry = {std::string(text), code, true};
  if (code == kLongKey) {
    long_keys_.emplace(entry.text, key);
  } else {
    short_keys_.emplace(code, key);
  }
  ++released_;
  return key;
}

void KeyTable::sweep() {
  // A small set of keys that come back again and again is cheaper to keep.
  constexpr size_t kKeptAnyway = 1 << 14;
  if (entries_.size() - free_.size() < kKeptAnyway || released_ < entries_.size() / 2) return;
  released_ = 0;
  for (KeyId key = 0; key < entries_.size(); ++key) {
    Entry& entry = entries_[key];
    if (holders_[key] > 0 || !entry.in_use) continue;
    if (entry.code == kLongKey) {
      long_keys_.erase(entry.text);
    } else {
      short_keys_.erase(entry.code);
    }
    entry = {};
    free_.push_back(key);
  }
}

}  // namespace windowcli
