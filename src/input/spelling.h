#pragma once

#include "base/number.h"
#include "input/format.h"
#include "time/pattern.h"
#include "time/zone.h"

// The ways people write NULL, numbers and dates in a cell.
namespace windowcli {

// What is known about the cells before any is read.
struct Spelling {
  // What the job's expressions take the column for.
  enum class Usage { Numbers, Any, Text };

  CellStyle style;
  std::optional<char> decimal_mark;    // --decimal
  std::optional<TimePattern> pattern;  // --time-format
  std::optional<Zone> zone;            // --timezone
  Usage usage = Usage::Any;
  std::optional<int>
      epoch_decimals;  // a number in a column that is declared a timestamp counts this unit from 1970
};

// In a column of numbers, times or booleans: empty, NA, null, #N/A and the like.
bool is_null_word(std::string_view cell);
// Whether a JSON string makes its column text. Among numbers, JSON has only strings for "N/A" and "Infinity".
bool is_telling_string(std::string_view text);
// In a column of text, where NA may be a country.
inline bool is_null_text(std::string_view cell, CellStyle::Nulls nulls) {
  if (nulls == CellStyle::Nulls::Json) return cell.data() == nullptr;
  if (cell.empty() || cell == "NULL" || cell == "\\N") return true;
  return nulls == CellStyle::Nulls::Pathway &&
         (cell == "None" || cell == "NaN" || cell == "nan" || cell == "NA");
}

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

// What a cell loses by being read as a number, from the least to the most.
enum class TextLoss {
  Nothing,
  Notation,  // +5, 12E3
  Padding,   // 01.5
  Identity,  // 081109, +4930123456
};
TextLoss loss_as_number(std::string_view cell);

// In backquotes, unless it is one word.
std::string column_as_sql(std::string_view name);
// For a number with a unit, such as 9.5 °C or $12: the expression that gives the numbers of its column.
std::optional<std::string> expression_without_unit(std::string_view column, std::string_view cell);

// Whether a time is written as 1.71041E+12, which is how a spreadsheet shows and saves a long number.
bool is_shortened_by_spreadsheet(std::string_view cell);

// With DateOrder::Unknown, a date such as 04/04/2024 is read only if both orders agree.
std::optional<DateTime> read_date_time(std::string_view cell, DateOrder order, const Spelling& spelling);

}  // namespace windowcli
