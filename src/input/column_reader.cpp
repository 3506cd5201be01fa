#include "input/column_reader.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "base/phrases.h"
#include "input/byte_scan.h"

namespace windowcli {
namespace {

Reading named_reading(const std::string& name, const ColumnProfile& profile, Demand demand,
                      const Spelling& spelling) {
  try {
    return profile.reading(demand, spelling);
  } catch (BadRow& doubt) {
    doubt.column = name;
    throw;
  }
}

}  // namespace

ColumnReader::ColumnReader(std::string name, ColumnProfile profile, Demand demand, Spelling spelling,
                           bool is_guess)
    : name_(std::move(name)),
      profile_(std::move(profile)),
      demand_(demand),
      spelling_(std::move(spelling)),
      is_guess_(is_guess),
      reading_(named_reading(name_, profile_, demand_, spelling_)) {}

void ColumnReader::reject(std::string_view cell, size_t row, int64_t line, std::string cause,
                          Faults& faults) const {
  if (is_guess_) {
    ColumnProfile wider = profile_;
    wider.observe(cell, line, spelling_);
    bool changes_reading = true;
    try {
      changes_reading = wider.reading(demand_, spelling_) != reading_;
    } catch (const BadRow&) {
      // The cell raises a doubt that the rest of the input may settle.
    }
    if (changes_reading)
      throw BrokenGuess{
          {line, name_, fmt::format("{} is not written like the cells before it", quote(cell))}};
  }
  faults.push_back({row, name_, std::move(cause)});
}

size_t ColumnReader::read_leading_digits(const TextColumn& cells, Column& column) const {
  if (!reading_.type.is_whole() || demand_ == Demand::Label) return 0;
  int64_t* values = column.values<int64_t>();
  const size_t count = best_scanner().read_digits(cells, values);
  const bool fit = reading_.type.kind == Kind::BigInt ||
                   fits<int32_t>(std::reduce(values, values + count, int64_t{0}, std::bit_or()));
  return fit ? count : 0;
}

std::string ColumnReader::why_not_a_value(std::string_view cell) const {
  if (!reading_.type.is_number()) {
    return fmt::format("{} is not a {} like the other cells. Mend it, or give --time-format", quote(cell),
                       reading_.type.name());
  }
  if (read_number(cell, reading_.decimal_mark))
    return fmt::format("{} is too large, or not written like the other numbers. Mend it, or leave it empty",
                       quote(cell));
  if (read_number(cell, reading_.decimal_mark == '.' ? ',' : '.'))
    return fmt::format(
        "{} is not a number with the decimal mark of the other cells. Mend it, or give --decimal",
        quote(cell));
  return fmt::format("{} is not a number. Mend it, or leave it empty", quote(cell));
}

template <class T, class Quick>
Column ColumnReader::read_each(const TextColumn& cells, std::span<const int64_t> lines, Faults& faults,
                               const Quick& quick) const {
  Column column(reading_.type, cells.size());
  T* values = column.values<T>();
  for (size_t row = read_leading_digits(cells, column); row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    if (quick(cell, values[row])) [[likely]]
      continue;
    const bool is_null =
        reading_.type.kind == Kind::Text ? is_null_text(cell, spelling_.style.nulls) : is_null_word(cell);
    if (is_null && reading_.type.kind == Kind::Null && !is_null_text(cell, spelling_.style.nulls)) {
      Faults ignored;
      reject(cell, row, lines[row], "", ignored);
    }
    if (!is_null && read_value(cell, values[row])) continue;
    values[row] = T{};
    column.states()[row] = State::Null;
    if (is_null) continue;
    reject(cell, row, lines[row], why_not_a_value(cell), faults);
  }
  return column;
}

Column ColumnReader::read_values(const TextColumn& cells, std::span<const int64_t> lines,
                                 Faults& faults) const {
  const auto never = [](std::string_view, auto&) { return false; };
  const bool has_point = reading_.decimal_mark == '.';
  const bool takes_leading_zero = demand_ != Demand::Label;
  switch (reading_.type.kind) {
    case Kind::Int:
      return read_each<int64_t>(cells, lines, faults, [](std::string_view cell, int64_t& value) {
        return quick_integer(cell, value) && fits<int32_t>(value);
      });
    case Kind::BigInt:
      return read_each<int64_t>(cells, lines, faults, [=](std::string_view cell, int64_t& value) {
        return quick_integer(cell, value) && (takes_leading_zero || cell[0] != '0');
      });
    case Kind::Decimal:
      return read_each<Int128>(
          cells, lines, faults, [=, scale = reading_.type.scale](std::string_view cell, Int128& value) {
            return has_point && quick_decimal(cell, kMaxDecimalDigits - scale, scale, value) &&
                   (takes_leading_zero || cell[0] != '0');
          });
    case Kind::Double:
      return read_each<double>(cells, lines, faults, [=](std::string_view cell, double& value) {
        if (!has_point || !takes_leading_zero || cell.empty() || !is_digit(cell.back())) return false;
        const std::optional<double> parsed = parse_double(cell);
        value = parsed.value_or(0);
        return parsed && std::isfinite(value);
      });
    case Kind::Text: return read_each<std::string_view>(cells, lines, faults, never);
    default: return read_each<int64_t>(cells, lines, faults, never);
  }
}

std::optional<WrittenNumber> ColumnReader::fitting_number(std::string_view cell) const {
  std::optional<WrittenNumber> written = read_number(cell, reading_.decimal_mark);
  const bool is_label = demand_ == Demand::Label && cell.starts_with('0') && count_digits(cell) > 1;
  if (!written || is_label || (written->is_grouped && !reading_.is_grouped)) return std::nullopt;
  const bool is_exact = !written->is_infinite && (!written->number.truncated || demand_ == Demand::Time);
  return is_exact || reading_.type.kind == Kind::Double ? written : std::nullopt;
}

std::optional<DateTime> ColumnReader::fitting_date_time(std::string_view cell) const {
  const std::optional<DateTime> time = read_date_time(cell, reading_.order, spelling_);
  return time && (!time->offset || reading_.type.shows_offset) ? time : std::nullopt;
}

bool ColumnReader::read_value(std::string_view cell, int64_t& value) const {
  const Kind kind = reading_.type.kind;
  if (kind == Kind::Bool) {
    const std::optional<bool> truth = read_boolean(cell);
    value = truth.value_or(false) ? 1 : 0;
    return truth.has_value();
  }
  if (reading_.type.is_time()) {
    const std::optional<DateTime> time = fitting_date_time(cell);
    if (!time || (kind == Kind::Date && time->has_time)) return false;
    const int64_t seconds = time->seconds - time->offset.value_or(0);
    value = kind == Kind::Date ? seconds / kSecondsPerDay : seconds * kMicrosPerSecond + time->nanos / 1000;
    return second_decimals(*time) <= 6 || demand_ == Demand::SparkValue;
  }
  const std::optional<WrittenNumber> written = kind == Kind::Null ? std::nullopt : fitting_number(cell);
  const std::optional<int64_t> whole = written ? parse_integer(written->plain) : std::nullopt;
  value = whole.value_or(0);
  return whole && (kind == Kind::BigInt || fits<int32_t>(value));
}

bool ColumnReader::read_value(std::string_view cell, Int128& value) const {
  const std::optional<WrittenNumber> written = fitting_number(cell);
  if (!written || written->number.scale() > reading_.type.scale) return false;
  if (demand_ == Demand::SparkValue && !written->number.written_whole) return false;
  const std::optional<Int128> units = in_units(written->number, reading_.type.scale);
  value = units.value_or(0);
  return units.has_value();
}

bool ColumnReader::read_value(std::string_view cell, double& value) const {
  const std::optional<WrittenNumber> written = fitting_number(cell);
  if (!written) return false;
  value = parse_double(written->plain).value_or(0);
  return std::isfinite(value) || written->is_infinite;
}

bool ColumnReader::read_value(std::string_view cell, std::string_view& value) const {
  value = cell;
  return !reading_.has_only_null_words || is_null_word(cell);
}

}  // namespace windowcli
