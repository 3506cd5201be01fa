#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>

#include "base/ranges.h"
#include "table/block.h"
#include "table/key_table.h"

// Summaries of any number of rows in a fixed amount of memory. Each is exact while the rows are few.
namespace windowcli {

// Its multiples fall evenly, whatever turns the keys take.
inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// Items from all over a sequence, in its order.
template <class T>
class ThinnedSample {
 public:
  // Counts one more item. If this is true, it must be added.
  bool wants_next() { return ++seen_ * kGoldenRatio <= limit_; }
  void add(const T& item) {
    items_.push_back(item);
    draws_.push_back(seen_ * kGoldenRatio);
    if (items_.size() == kMostItems) halve();
  }

  const std::vector<T>& items() const { return items_; }
  int64_t seen() const { return static_cast<int64_t>(seen_); }
  // How many of all the items pass the test.
  template <class Test>
  int64_t estimate(const Test& test) const {
    const Int128 passed = count_if(items_, test);
    return items_.empty() ? 0 : static_cast<int64_t>(passed * seen_ / items_.size());
  }

 private:
  static constexpr size_t kMostItems = 1 << 15;

  void halve() {
    limit_ /= 2;
    size_t kept = 0;
    for (size_t i = 0; i < items_.size(); ++i) {
      if (draws_[i] > limit_) continue;
      items_[kept] = items_[i];
      draws_[kept++] = draws_[i];
    }
    items_.resize(kept);
    draws_.resize(kept);
  }

  uint64_t seen_ = 0;
  uint64_t limit_ = ~uint64_t{0};
  std::vector<T> items_;
  std::vector<uint64_t> draws_;
};

// There must be a value.
double quantile_of(std::vector<double> values, double share);

// Stands for the row's key. Two long keys hardly ever share one.
inline uint64_t fingerprint_of_key(const Block& block, size_t row) {
  if (block.key_codes.empty()) return 0;
  const uint64_t code = block.key_codes[row];
  return code == kLongKey ? std::hash<std::string_view>()(block.keys[row]) : code;
}

uint64_t fingerprint_of_key(std::string_view key);

// Counts rows by key or by partition. Among very many, the rare ones are forgotten, and the others lose at
// most one row in some thousands (Misra and Gries).
class TopCounts {
 public:
  struct Entry {
    uint64_t id = 0;
    std::string name;  // packed
    int64_t rows = 0;
    int64_t first_line = 0;
  };

  void add(uint64_t id, std::string_view name, int64_t line);
  // The most frequent first.
  std::vector<Entry> ranked() const;
  bool knows_all() const { return knows_all_; }

 private:
  absl::flat_hash_map<uint64_t, Entry> entries_;
  bool knows_all_ = true;
};

// Counts distinct keys, and tells when they first came.
class KeyCensus {
 public:
  void add(uint64_t fingerprint, int64_t position);
  // How many keys first came at this position or later.
  int64_t new_since(int64_t position) const;

 private:
  int halvings_ = 0;
  absl::flat_hash_map<uint64_t, int64_t> first_positions_;  // by draw
};

}  // namespace windowcli
