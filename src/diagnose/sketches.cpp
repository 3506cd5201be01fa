#include "diagnose/sketches.h"

#include "base/ranges.h"
#include "base/stable_order.h"

namespace windowcli {
namespace {

constexpr size_t kMostTallied = 4096;

}  // namespace

double quantile_of(std::vector<double> values, double share) {
  const auto rank = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), rank, values.end());
  return *rank;
}

uint64_t fingerprint_of_key(std::string_view key) {
  const std::string padded = std::string(key) + std::string(sizeof(uint64_t), ' ');
  const uint64_t code = key_code({padded.data(), key.size()});
  return code == kLongKey ? std::hash<std::string_view>()(key) : code;
}

void TopCounts::add(uint64_t id, std::string_view name, int64_t line) {
  if (const auto known = entries_.find(id); known != entries_.end()) {
    ++known->second.rows;
  } else if (entries_.size() < kMostTallied) {
    entries_.emplace(id, Entry{id, std::string(name), 1, line});
  } else {
    knows_all_ = false;
    for (auto entry = entries_.begin(); entry != entries_.end();)
      --entry->second.rows == 0 ? entries_.erase(entry++) : void(++entry);
  }
}

std::vector<TopCounts::Entry> TopCounts::ranked() const {
  std::vector<Entry> all;
  all.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) all.push_back(entry);
  sort_stably(all, [](const Entry& a, const Entry& b) {
    return a.rows != b.rows ? a.rows > b.rows : a.first_line < b.first_line;
  });
  return all;
}

void KeyCensus::add(uint64_t fingerprint, int64_t position) {
  const auto is_drawn = [this](uint64_t draw) { return draw <= ~uint64_t{0} >> halvings_; };
  const uint64_t mixed = fingerprint * kGoldenRatio;
  const uint64_t draw = (mixed ^ (mixed >> 32)) * kGoldenRatio;
  if (!is_drawn(draw)) return;
  first_positions_.try_emplace(draw, position);
  if (first_positions_.size() <= kMostTallied) return;
  ++halvings_;
  for (auto entry = first_positions_.begin(); entry != first_positions_.end();)
    is_drawn(entry->first) ? void(++entry) : first_positions_.erase(entry++);
}

int64_t KeyCensus::new_since(int64_t position) const {
  return count_if(first_positions_, [position](const auto& entry) { return entry.second >= position; })
         << halvings_;
}

}  // namespace windowcli
