#pragma once

#include <limits>
#include <memory>

#include "base/arena.h"
#include "base/raw_vector.h"
#include "table/column.h"
#include "time/time_scale.h"

namespace windowcli {

// Each text is padded as for quick_integer. A view with no data, unlike an empty one, is JSON's null.
using TextColumn = RawVector<std::string_view>;
using Ticks = RawVector<Tick>;
using Lines = RawVector<int64_t>;
using PartitionId = uint32_t;

// An empty cell among given watermarks. It is also how Flink writes a watermark that has not started.
inline constexpr Tick kNoWatermark = std::numeric_limits<Tick>::min();

// A row's diff, or why it has none.
enum class RowKind : uint8_t {
  Add,      // +1
  Retract,  // -1: it repeats the values of the row that it removes

  // These rows change no result, but are counted, and may move the watermark.
  Filtered,   // failed --where
  Removed,    // failed --source-where, so that no watermark sees it
  NoKey,      // has no key, under an engine that skips those
  NoTime,     // has no event time, under an engine that skips those
  Cancelled,  // added and retracted within one batch

  // A window that fires more than once names the result to change, and so need not keep its old values.
  Upsert,  // replaces the result with this window and key, if there is one
  Delete,  // removes it
  Seal,    // says that it will not change again
};

constexpr bool has_diff(RowKind kind) { return kind <= RowKind::Retract; }
constexpr bool is_left_out(RowKind kind) { return kind == RowKind::Filtered || kind == RowKind::Removed; }

struct Window {
  Tick start = 0;
  Tick end = 0;

  auto operator<=>(const Window&) const = default;
};

// The bounds of the global window, which print as empty cells.
inline constexpr Window kAllTime = {std::numeric_limits<Tick>::min(), std::numeric_limits<Tick>::max()};

// One firing of a window, as in Beam.
struct Pane {
  enum class Timing : uint8_t { Early, OnTime, Late };

  Timing timing = Timing::OnTime;
  int64_t index = 0;
};

// With its window, it identifies a result until that is deleted or sealed.
struct ResultKey {
  uint64_t id;    // of the key and the partition
  uint32_t slot;  // a small number that successive firings mostly share, to index a cache by
};

// What operators pass to each other: up to some thousands of rows, in order, as columns. Columns that the
// plan does not use are empty.
struct Block {
  size_t size() const { return kinds.size(); }
  Tick arrival(size_t row) const { return arrivals.empty() ? stamps[row] : arrivals[row]; }
  // The first row after this one that has another stamp, or the size.
  size_t end_of_batch(size_t row) const;

  Lines lines;
  Ticks times;   // what windows are over
  Ticks stamps;  // processing time, or the batch's number. A block holds many batches, and a batch may span
                 // blocks
  std::vector<RowKind> kinds;

  TextColumn partition_names;
  RawVector<PartitionId> partitions;
  Ticks watermarks;  // as the input gives them
  Ticks arrivals;    // processing time, where --batch has replaced the stamps with numbers

  TextColumn keys;  // packed rows; a window operator needs only those whose code is kLongKey
  RawVector<uint64_t> key_codes;
  std::vector<ColumnPtr> columns;   // into a window, the aggregates' arguments; out of it, their results
  std::vector<uint8_t> conditions;  // whether the row meets --when
  Ticks gaps;                       // into sessions whose rows bring their own; not above 0 for NULL

  // Only in a window's results.
  RawVector<Window> windows;
  RawVector<ResultKey> result_keys;
  std::vector<Pane> panes;

  TextColumn records;                    // the rows as they came, packed, perhaps sparsely
  TextColumn identities;                 // what a retraction must repeat
  std::vector<int64_t> retracted_lines;  // for a retraction, the line of the row that it removes

  std::vector<TextColumn> cells;  // all that was read of the input, as it came
  std::vector<ColumnPtr> values;  // and as the expressions saw it

  std::shared_ptr<const void> input;  // with `arena`, owns the text that the views point into
  Arena arena;
};

using BlockPtr = std::shared_ptr<const Block>;

// These rows, with all that a window operator reads of rows that are not retracted.
std::shared_ptr<Block> select_rows(const BlockPtr& block, std::span<const uint32_t> rows);

}  // namespace windowcli
