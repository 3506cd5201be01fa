#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "table/column.h"
#include "time/time_scale.h"

namespace windowcli {

// What a row asks of the windows.
enum class Role : uint8_t {
  Add,
  TakeBack,   // a correction: __diff__ is -1
  Filtered,   // failed --where
  NoKey,      // has an empty key, under an engine that skips those
  NoTime,     // has no event time, under an engine that skips those
  Cancelled,  // added and taken back within one batch
};

// Some thousands of rows in order of arrival, as the columns that a replay needs. Rows with one stamp are
// a batch; a block holds many batches, and a batch may span blocks. Columns that the plan does not use are
// empty.
struct Block {
  size_t size() const { return lines.size(); }

  std::vector<int64_t> lines;
  std::vector<Tick> times;   // what the windows are over
  std::vector<Tick> stamps;  // processing time, or the batch's number
  std::vector<Role> roles;

  std::vector<std::string_view> keys;  // packed rows
  std::vector<uint64_t> key_codes;
  std::vector<ColumnPtr> arguments;  // of the aggregates
  std::vector<uint8_t> conditions;   // whether the row meets --when

  std::vector<std::string_view> records;     // the rows as they came, packed
  std::vector<std::string_view> identities;  // what a correction must repeat to take a row back
  std::vector<int64_t> corrected_lines;      // for a correction, the line of the row that it takes back

  std::shared_ptr<const void> input;  // with `arena`, owns the text that the views point into
  Arena arena;
};

using BlockPtr = std::shared_ptr<const Block>;

}  // namespace windowcli
