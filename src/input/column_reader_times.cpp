// The half of ColumnReader that reads times.
#include <fmt/core.h>

#include "base/phrases.h"
#include "input/byte_scan.h"
#include "input/column_reader.h"

namespace windowcli {
namespace {

// What 64 bits of nanoseconds can hold.
constexpr int64_t kFarthestSecond = std::numeric_limits<int64_t>::max() / 1'000'000'000 - 1;

std::string offset_text(int32_t offset) {
  std::string text;
  append_offset(text, offset);
  return text;
}

std::string why_not_in_zone(std::string_view name) {
  if (Zone::of_region(name))
    return fmt::format("happens twice or never in {}, where the clocks change. Write it with its offset",
                       name);
  if (contains(name, '/'))
    return fmt::format("names {}, which is not in the system's zone data", quote(name));
  return fmt::format(
      "has {} in the place of an offset. Give --timezone with a zone that is called so at that time, "
      "as Europe/Berlin is CET in winter",
      quote(name));
}

// The largest count of ticks that a column may hold, either side of 0.
Int128 farthest_tick(const TimeRule& rule) {
  return rule.is_epoch_count ? kFarthestSecond * kPowersOfTen[rule.tick_decimals]
                             : std::numeric_limits<Tick>::max();
}

// Reads the times that are written in the commonest ways, and leaves the rest to ColumnReader::read_time.
class QuickTimes {
 public:
  QuickTimes(const Reading& reading, const TimeRule& rule)
      : reading_(reading),
        rule_(rule),
        shift_(rule.tick_decimals - rule.unit_decimals - reading.type.scale),
        factor_(static_cast<int64_t>(kPowersOfTen[std::abs(shift_)])),
        farthest_(static_cast<int64_t>(farthest_tick(rule) / (shift_ > 0 ? factor_ : 1))) {}

  // Returns how many of the first cells are plain digits, which it reads all at once.
  size_t leading_digits(const TextColumn& cells, Ticks& times) const {
    const size_t count = best_scanner().read_digits(cells, times.data());
    if (shift_ == 0 && !rule_.is_epoch_count) return count;
    size_t rescaled = 0;
    while (rescaled < count && rescale(times[rescaled])) ++rescaled;
    return rescaled;
  }

  bool whole_number(std::string_view cell, Tick& ticks) const {
    return quick_integer(cell, ticks) && rescale(ticks);
  }

  bool decimal(std::string_view cell, Tick& ticks) const {
    Int128 units = 0;
    if (reading_.decimal_mark != '.' || !quick_decimal(cell, 18, reading_.type.scale, units)) return false;
    ticks = static_cast<Tick>(units);
    return fits<Tick>(units) && rescale(ticks);
  }

  // Reads the first cell, and those after it that are of its minute and written alike. Returns how many.
  size_t date_times(std::span<const std::string_view> cells, Tick* ticks) {
    QuickIsoReader::Time time{};
    if (!date_time(cells[0], time, ticks[0])) return 0;
    constexpr int kSecondsOfAMinute = 60;
    if ((rule_.zone && !time.is_utc) ||
        time.fraction_digits > std::min(reading_.type.scale, rule_.tick_decimals) ||
        std::abs(time.seconds) > kFarthestSecond - kSecondsOfAMinute)
      return 1;
    return QuickIsoReader::read_rest_of_minute(cells, time, rule_.tick_decimals, ticks);
  }

 private:
  bool date_time(std::string_view cell, QuickIsoReader::Time& time, Tick& ticks) {
    if (!iso_.read(cell, time) || (time.is_utc ? !reading_.type.shows_offset : !reading_.has_local_times))
      return false;
    // Zeros at the end of a fraction are no finer than the reading.
    if (time.fraction_digits > reading_.type.scale &&
        time.fraction % power(time.fraction_digits - reading_.type.scale) != 0)
      return false;
    if (rule_.zone && !time.is_utc && !shift_to_utc(time.seconds)) return false;
    if (std::abs(time.seconds) > kFarthestSecond) return false;
    const int missing_digits = rule_.tick_decimals - time.fraction_digits;
    ticks = time.seconds * power(rule_.tick_decimals) + (missing_digits >= 0
                                                             ? time.fraction * power(missing_digits)
                                                             : time.fraction / power(-missing_digits));
    return true;
  }

  bool rescale(Tick& ticks) const {
    if (shift_ < 0) ticks = floor_div(ticks, factor_);
    if (ticks > farthest_ || ticks < -farthest_) return false;
    if (shift_ > 0) ticks *= factor_;
    return shift_ >= 0 || rule_.rounding == Rounding::Down;
  }

  static int64_t power(int exponent) { return static_cast<int64_t>(kPowersOfTen[exponent]); }

  bool shift_to_utc(int64_t& seconds) {
    if (std::exchange(located_second_, seconds) != seconds) located_ = rule_.zone->locate(seconds);
    seconds -= located_.offset;
    return located_.occurs == Zone::Local::Occurs::Once;
  }

  const Reading& reading_;
  const TimeRule& rule_;
  int shift_;
  int64_t factor_;
  int64_t farthest_;
  QuickIsoReader iso_;

  int64_t located_second_ = std::numeric_limits<int64_t>::min();
  Zone::Local located_;
};

}  // namespace

std::variant<Tick, std::string> ticks_of(const DateTime& time, const TimeRule& rule) {
  int32_t offset = time.offset.value_or(0);
  if (!time.offset && rule.zone) {
    const Zone::Local local = rule.zone->locate(time.seconds);
    if (local.occurs == Zone::Local::Occurs::Never) {
      return fmt::format("never happens in {}, where the clocks skip it. Check --timezone",
                         rule.zone->name());
    }
    if (local.occurs == Zone::Local::Occurs::Twice) {
      return fmt::format("happens twice in {}, at {} and at {}. Write it with its offset", rule.zone->name(),
                         offset_text(local.offset), offset_text(local.other_offset));
    }
    offset = local.offset;
  }
  const int64_t seconds = time.seconds - offset;
  if (std::abs(seconds) > kFarthestSecond) return "is outside the years 1678 to 2261";
  return static_cast<Tick>(seconds * kPowersOfTen[rule.tick_decimals] +
                           time.nanos / kPowersOfTen[kNanoDigits - rule.tick_decimals]);
}

Ticks ColumnReader::read_times(const TextColumn& cells, std::span<const int64_t> lines, const TimeRule& rule,
                               Faults& faults, std::vector<size_t>& missing) const {
  Ticks times(cells.size());
  const auto read_slowly = [&](size_t row) {
    const std::string_view cell = cells[row];
    times[row] = 0;
    if (is_null_word(cell)) return missing.push_back(row);
    const std::variant<Tick, std::string> time = read_time(cell, rule);
    if (const Tick* ticks = std::get_if<Tick>(&time)) {
      times[row] = *ticks;
    } else {
      reject(cell, row, lines[row], fmt::format("{} {}", quote(cell), std::get<std::string>(time)), faults);
    }
  };
  const auto read_all = [&](auto read_quickly, size_t first_row = 0) {
    for (size_t row = first_row; row < cells.size(); ++row) {
      if (!read_quickly(cells[row], times[row])) [[unlikely]]
        read_slowly(row);
    }
  };

  QuickTimes quick(reading_, rule);
  if (reading_.type.kind == Kind::Timestamp && !spelling_.pattern) {
    for (size_t row = 0; row < cells.size();) {
      const size_t count = quick.date_times(std::span(cells).subspan(row), &times[row]);
      if (count == 0) read_slowly(row);
      row += std::max<size_t>(count, 1);
    }
  } else if (reading_.type.kind != Kind::Decimal) {
    read_all([](std::string_view, Tick&) { return false; });
  } else if (reading_.type.scale == 0) {
    read_all([&](std::string_view cell, Tick& ticks) { return quick.whole_number(cell, ticks); },
             quick.leading_digits(cells, times));
  } else {
    read_all([&](std::string_view cell, Tick& ticks) { return quick.decimal(cell, ticks); });
  }
  return times;
}

std::variant<Tick, std::string> ColumnReader::read_time(std::string_view cell, const TimeRule& rule) const {
  const auto fits_scale = [this](int decimals) {
    return decimals <= reading_.type.scale || reading_.is_rounded;
  };
  if (reading_.type.kind == Kind::Timestamp) {
    const std::optional<DateTime> time = fitting_date_time(cell);
    const bool is_like_the_rest =
        time && fits_scale(second_decimals(*time)) && (time->offset || reading_.has_local_times);
    if (!is_like_the_rest) return why_not_a_time(cell);
    return ticks_of(*time, rule);
  }
  const std::optional<WrittenNumber> written =
      reading_.type.kind == Kind::Null ? std::nullopt : fitting_number(cell);
  if (!written || !fits_scale(written->number.scale())) return why_not_a_time(cell);
  if (!reading_.has_shortened_times && is_shortened_by_spreadsheet(cell)) return "has lost digits";
  const std::optional<Int128> ticks =
      in_units(written->number, rule.tick_decimals - rule.unit_decimals, rule.rounding);
  if (ticks && fits<Tick>(*ticks) && (!rule.is_epoch_count || magnitude(*ticks) <= farthest_tick(rule))) {
    return static_cast<Tick>(*ticks);
  }
  if (rule.is_epoch_count) return "is outside the years 1678 to 2261. Check --time-unit";
  if (rule.tick_decimals == 0) return "overflows the range of times, which is that of a 64-bit integer";
  return fmt::format(
      "overflows the range of times: 64 bits do not hold it to the {} that the times and settings need",
      counted(rule.tick_decimals, "decimal"));
}

std::string ColumnReader::why_not_a_time(std::string_view cell) const {
  const bool has_dates = reading_.type.kind == Kind::Timestamp;
  const bool is_number = read_number(cell, '.') || read_number(cell, ',');
  const Spelling unpatterned{.zone = spelling_.zone};
  const bool is_date = read_date_time(cell, DateOrder::DayFirst, unpatterned) ||
                       read_date_time(cell, DateOrder::MonthFirst, unpatterned);
  if (spelling_.pattern && (has_dates || !is_number))
    return fmt::format("does not match --time-format {}", quote(spelling_.pattern->text()));
  for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
    const std::optional<NamedTime> named = parse_named_time(cell, order);
    if (named && !is_date) return why_not_in_zone(named->zone);
  }
  if (is_date && has_dates)
    return "has its day and month in the other order than the cells before it. "
           "Mend it, or give --time-format";
  if (is_date) return "is a date-time, but the times before it are numbers";
  if (is_number && has_dates) return "is a number, but the times before it are date-times";
  if (is_number)
    return "is not a finite number with the decimal mark of the times before it. Mend it, or give --decimal";
  return "is not a time. Write a number or a date-time such as 2024-03-31T01:00:00, or give --time-format";
}

}  // namespace windowcli
