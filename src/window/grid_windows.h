#pragma once

#include <map>
#include <queue>
#include <set>

#include "window/grid_assigner.h"
#include "window/key_slots.h"

namespace windowcli {

inline constexpr int64_t kMostEmptyWindowsInARow = 1'000'000;

// Tumbling and sliding windows with a state for each window and key. It follows every rule;
// SlicedWindows is the quicker way to a final table.
class GridWindows : public WindowStore {
 public:
  explicit GridWindows(WindowContext& context) : WindowStore(context), grid_(context.rules) {}

  Placement place(const Row& row);
  // Those that have the same windows as the last row.
  size_t add_plain_rows(const Block& block, const KeyId* keys, size_t begin, size_t end);
  void pass(const Row& row);
  void emit_due(Moment watermark) {
    if (watermark >= next_due_) emit_while_due(watermark);
  }
  void emit_batch();
  void expire(Moment watermark) {
    if (watermark >= next_expiry_ && context_.rules.retention.keeps_results()) retire(watermark);
  }
  void finish(Moment last_watermark);

 private:
  // Made by its first row, and freed once it has expired and all its changes are emitted.
  struct OpenWindow {
    Window bounds;
    KeySlots slots;
    std::vector<KeySlots::Entry> changed;  // since they were last emitted
    int64_t firings = 0;
    // The time and line of each row held, if results are removed. Without retractions the latest is enough.
    std::set<std::pair<Tick, int64_t>> held;
  };
  using Windows = std::map<Tick, OpenWindow>;
  // With its node of the map, and a change that waits to be emitted.
  static constexpr size_t kLeastBytesOfAWindow = sizeof(OpenWindow) + 80;
  struct StartsLater {
    bool operator()(const OpenWindow* a, const OpenWindow* b) const {
      return a->bounds.start > b->bounds.start;
    }
  };

  Windows::iterator open(Tick start, Windows::iterator hint);
  Slot change(OpenWindow& window, KeyId key);
  void hold(OpenWindow& window, const Row& row) const;
  void open_empty_windows(const Row& row);
  void emit_while_due(Moment watermark);
  void emit(OpenWindow& window);
  void retire(Moment watermark);

  GridAssigner grid_;
  Windows windows_;
  Windows::iterator recent_ = windows_.end();  // the first window of the last row
  int64_t recent_windows_ = 0;                 // how many it has, if none dropped it
  const bool takes_plain_rows_ = context_.rules.trigger.checked != TriggerRule::Checked::AtEachRow &&
                                 context_.rules.retention.keeps_results() && !context_.rules.window.zone &&
                                 context_.rules.window.empty_windows == WindowRule::EmptyWindows::Skipped;
  std::priority_queue<OpenWindow*, std::vector<OpenWindow*>, StartsLater> changed_;
  std::vector<uint8_t> is_changed_;  // by slot
  Moment next_due_ = kNever + 1;
  Moment next_expiry_ = kNever;

  bool batch_added_ = false;
  Moment latest_joined_ = kBeforeAll;
  Moment latest_joined_before_batch_ = kBeforeAll;
  // Under --no-keep-results, a result is retracted when this reaches its expiry. It is the largest time among
  // the rows that were released before the latest firing.
  Moment removal_time_ = kBeforeAll;
  std::optional<Moment> next_unopened_;  // where empty windows are emitted
};

}  // namespace windowcli
