#pragma once

#include "job/legend.h"
#include "window/events.h"

namespace windowcli {

// Writes results as packed rows: the bounds, and after them the `cells`, which are the key and the values.
class ResultText {
 public:
  // The legend must outlast it.
  explicit ResultText(const Legend& legend) : legend_(legend) {}

  const Legend& legend() const { return legend_; }
  // Of each row that has values. They last until the next call.
  std::span<const std::string_view> cells(const Block& results, size_t begin, size_t end);
  // With a break after each. The text lasts until the next call.
  std::string_view bounds(const Window& window) {
    Bounds& cached = bounds_[static_cast<uint64_t>(window.end) * 0x9E3779B97F4A7C15U >> (64 - kCacheBits)];
    if (cached.window != window) write_bounds(window, cached);
    return cached.text;
  }
  // The same, to be added to.
  std::string& begin_row(const Window& window) { return row_.assign(bounds(window)); }

 private:
  struct Bounds {
    std::optional<Window> window;
    std::string text;
  };
  static constexpr int kCacheBits = 5;

  void write_bounds(const Window& window, Bounds& bounds) const;

  const Legend& legend_;
  std::array<Bounds, 1 << kCacheBits> bounds_;  // a few windows give most rows at any time
  std::string row_;
  Arena cells_text_;
  TextColumn cells_;
  std::string written_;
};

// A firing's values, packed.
std::string value_cells(const Firing& firing, const Legend& legend);

// A row of the result table, as the key of a hash map.
struct RowId {
  Window window;
  uint64_t key;

  RowId(const Block& results, size_t row) : window(results.windows[row]), key(results.result_keys[row].id) {}
  bool operator==(const RowId&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const RowId& id) {
    // One word mixes in a third of the time of three.
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15U;
    return Hash::combine(
        std::move(hash),
        (static_cast<uint64_t>(id.window.start) * kOdd + static_cast<uint64_t>(id.window.end)) * kOdd +
            id.key);
  }
};

}  // namespace windowcli
