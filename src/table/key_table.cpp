#include "table/key_table.h"

namespace windowcli {
namespace {

// While it costs little, so many that nearly every key is found at the first look.
size_t places_for(size_t keys) { return std::max(2 * keys, std::min<size_t>(16 * keys, 1 << 16)); }

inline size_t mixed_code(uint64_t code) {
  const auto product = static_cast<unsigned __int128>(code) * 0x9E3779B97F4A7C15U;
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0xD6E8FEB86659FD93U >> 32;
}

}  // namespace

inline size_t KeyTable::first_place(uint64_t code) const {
  return mixed_code(code) & (short_keys_.size() - 1);
}

inline size_t KeyTable::find_at_first_look(std::span<const uint64_t> codes, size_t row, KeyId* ids) const {
  const ShortKey* const places = short_keys_.data();
  const size_t mask = short_keys_.size() - 1;
  for (; row < codes.size(); ++row) {
    const ShortKey& found = places[mixed_code(codes[row]) & mask];
    if (found.code != codes[row] || found.code == kLongKey) break;
    ids[row] = found.key;
  }
  return row;
}

void KeyTable::intern(std::span<const uint64_t> codes, const std::string_view* texts, KeyId* ids) {
  if (entries_.size() - free_.size() > kFewKeys && released_ >= entries_.size() / 2) sweep();
  const size_t ahead = has_many() ? 2 * kLookAhead : 0;
  for (size_t row = 0; row < std::min(ahead, codes.size()); ++row)
    prefetch_memory(&short_keys_[first_place(codes[row])]);
  for (size_t row = 0; row < codes.size(); ++row) {
    if (ahead == 0 && (row = find_at_first_look(codes, row, ids)) == codes.size()) break;
    if (ahead > 0 && row + ahead < codes.size())
      prefetch_memory(&short_keys_[first_place(codes[row + ahead])]);
    const uint64_t code = codes[row];
    if (code == kLongKey) {
      const bool repeats = row > 0 && codes[row - 1] == kLongKey &&
                           texts[row].data() == texts[row - 1].data() &&
                           texts[row].size() == texts[row - 1].size();
      ids[row] = repeats ? ids[row - 1] : intern_long(texts[row]);
    } else if (const ShortKey& found = short_keys_[first_place(code)]; found.code == code) [[likely]] {
      ids[row] = found.key;
    } else {
      ids[row] = intern_short(code);
    }
  }
}

inline KeyTable::ShortKey& KeyTable::place_of(uint64_t code) {
  for (size_t place = first_place(code);; ++place) {
    ShortKey& found = short_keys_[place & (short_keys_.size() - 1)];
    if (found.code == code || found.code == kLongKey) return found;
  }
}

KeyId KeyTable::intern_short(uint64_t code) {
  ShortKey& place = place_of(code);
  if (place.code == code) return place.key;
  const KeyId key = add(code, (std::bit_width(code) + 7) / 8);
  place = {code, key};
  if (places_for(++short_count_) > short_keys_.size()) index_short_keys();
  return key;
}

void KeyTable::index_short_keys() {
  short_keys_.assign(std::max(std::bit_ceil(places_for(short_count_)), short_keys_.size()), {});
  for (KeyId key = 0; key < entries_.size(); ++key) {
    if (key + kLookAhead < std::ssize(entries_))
      prefetch_memory(&short_keys_[first_place(entries_[key + kLookAhead].code)]);
    if (const Entry& entry = entries_[key]; entry.size != kFree && entry.code != kLongKey)
      place_of(entry.code) = {entry.code, key};
  }
}

KeyId KeyTable::intern_long(std::string_view text) {
  if (const auto found = long_keys_.find(text); found != long_keys_.end()) return found->second;
  if (free_texts_.empty()) {
    free_texts_.push_back(static_cast<uint32_t>(long_texts_.size()));
    long_texts_.emplace_back();
  }
  const uint32_t place = free_texts_.back();
  free_texts_.pop_back();
  long_texts_[place] = text;
  return long_keys_[long_texts_[place]] = add(kLongKey, place);
}

KeyId KeyTable::add(uint64_t code, size_t size) {
  if (free_.empty()) {
    free_.push_back(static_cast<KeyId>(entries_.size()));
    entries_.emplace_back();
    tally_.add(1);
  }
  const KeyId key = free_.back();
  free_.pop_back();
  entries_[key] = {code, static_cast<uint32_t>(size)};
  ++released_;
  return key;
}

void KeyTable::sweep() {
  released_ = 0;
  for (KeyId key = 0; key < entries_.size(); ++key) {
    Entry& entry = entries_[key];
    if (entry.holders > 0 || entry.size == kFree) continue;
    if (entry.code == kLongKey) {
      long_keys_.erase(long_texts_[entry.size]);
      free_texts_.push_back(entry.size);
    } else {
      --short_count_;
    }
    entry = {};
    free_.push_back(key);
  }
  index_short_keys();
}

}  // namespace windowcli
