#pragma once

#include "base/number.h"
#include "input/format.h"
#include "time/pattern.h"

// The ways people write NULL, numbers and dates in a cell.
namespace windowcli {

// What is known about the cells before any is read.
struct Spelling {
  CellStyle style;
  std::optional<char> decimal_mark;    // --decimal
  std::optional<TimePattern> pattern;  // --time-format
};

// In a column of numbers, times or booleans: empty, NA, null, #N/A and the like.
bool is_null_word(std::string_view cell);
// In a column of text, where NA may be a country.
bool is_null_text(std::string_view cell, CellStyle::Nulls nulls);

std::optional<bool> read_boolean(std::string_view cell);

struct WrittenNumber {
  Number number;
  std::string plain;  // as parse_double reads it
  bool is_grouped = false;
  bool is_infinite = false;
};

// With '.' or ',' as the decimal mark. The other, a space or an apostrophe may set off groups of three
// digits.
std::optional<WrittenNumber> read_number(std::string_view cell, char decimal_mark);

// With DateOrder::Unknown, a date such as 04/04/2024 is read only if both orders agree.
std::optional<DateTime> read_date_time(std::string_view cell, DateOrder order, const Spelling& spelling);

}  // namespace windowcli
