#pragma once

#include "input/profile.h"
#include "time/time_scale.h"

namespace windowcli {

// A row of `Cells` that could not be read.
struct Fault {
  size_t row;
  std::string column;
  std::string cause;
  bool depends_on_types = false;
};
using Faults = std::vector<Fault>;

// How the times of a column become ticks.
struct TimeRule {
  int tick_decimals = 0;
  int unit_decimals = 0;  // a number in the column counts 10^-unit_decimals
  Rounding rounding = Rounding::Nearest;
  std::optional<Zone> zone;
  bool is_epoch_count = false;  // then it must lie in the years that date-times cover
};

// Turns the text of one column into values, the way its profile or its declared type says. May be used from
// several threads.
class ColumnReader {
 public:
  // `is_guess` says that the profile has not seen every cell. Throws BadRow if the cells can be read in two
  // ways.
  ColumnReader(std::string name, ColumnProfile profile, Demand demand, Spelling spelling, bool is_guess);
  // For read_values, with a type that is no guess: any but an array or an interval. Decimals are rounded half
  // up, and timestamps floored to the microsecond. A timestamp that shows its offset may lack one, and is
  // then in the zone of `spelling`, or in UTC; any other must have none.
  ColumnReader(std::string name, const Type& declared, Spelling spelling);

  const std::string& name() const { return name_; }
  const Reading& reading() const { return reading_; }
  const ColumnProfile& profile() const { return profile_; }

  // A cell that does not fit is a fault, unless it would change the reading: that throws BrokenGuess.
  Column read_values(const TextColumn& cells, std::span<const int64_t> lines, Faults& faults) const;
  // Throws BrokenGuess if JSON strings among the cells, from this line on, change the reading.
  void expect_strings(int64_t line) const;
  // Rows whose time is NULL go to `missing`.
  Ticks read_times(const TextColumn& cells, std::span<const int64_t> lines, const TimeRule& rule,
                   Faults& faults, std::vector<size_t>& missing) const;

 private:
  // Returns how many of the first cells are plain digits, which it reads all at once.
  size_t read_leading_digits(const TextColumn& cells, Column& column) const;
  template <class T, class Quick>
  Column read_each(const TextColumn& cells, std::span<const int64_t> lines, Faults& faults,
                   const Quick& quick) const;
  bool read_value(std::string_view cell, int64_t& value) const;
  bool read_value(std::string_view cell, Int128& value) const;
  bool read_value(std::string_view cell, double& value) const;
  bool read_value(std::string_view cell, std::string_view& value) const;
  bool read_timestamp(const DateTime& time, int64_t& micros) const;
  Column read_timestamps(const TextColumn& cells, std::span<const int64_t> lines, Faults& faults) const;
  Column read_doubles(const TextColumn& cells, std::span<const int64_t> lines, Faults& faults) const;
  // False for a cell that may be better read as text. It is quicker than fitting_number, and stricter.
  bool starts_plainly(std::string_view cell) const {
    return !minds_codes_ || cell.size() < 2 || (cell[0] != '+' && (cell[0] != '0' || !is_digit(cell[1])));
  }
  std::optional<WrittenNumber> fitting_number(std::string_view cell) const;
  std::optional<DateTime> fitting_date_time(std::string_view cell) const;

  // The ticks, or why there are none.
  std::variant<Tick, std::string> read_time(std::string_view cell, const TimeRule& rule) const;
  [[gnu::cold]] std::string why_not_a_value(std::string_view cell) const;
  [[gnu::cold]] std::string why_not_as_declared(std::string_view cell) const;
  [[gnu::cold]] std::string why_not_a_time(std::string_view cell) const;
  bool changes_reading(const ColumnProfile& wider) const;
  void reject(std::string_view cell, size_t row, int64_t line, std::string cause, Faults& faults) const;

  std::string name_;
  ColumnProfile profile_;
  Demand demand_;
  Spelling spelling_;
  bool is_guess_;
  Reading reading_;
  bool is_declared_ = false;
  bool minds_codes_ = false;
};

// The ticks of a date-time, or why there are none.
std::variant<Tick, std::string> ticks_of(const DateTime& time, const TimeRule& rule);

}  // namespace windowcli
