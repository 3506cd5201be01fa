#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/number.h"

namespace windowcli {

inline constexpr int64_t kSecondsPerDay = 86'400;
inline constexpr int kNanoDigits = 9;

// A date-time as it was written.
struct DateTime {
  int64_t seconds = 0;  // on the writer's clock, since its 1970-01-01T00:00:00
  int32_t nanos = 0;
  std::optional<int32_t> offset;  // seconds ahead of UTC
  bool has_time = false;
  bool finer_than_nanos = false;
};

// How 03/04/2024 is read. With Unknown it is not read at all.
enum class DateOrder { Unknown, DayFirst, MonthFirst };

// ISO 8601, and the spellings of databases, spreadsheets and logs.
std::optional<DateTime> parse_date_time(std::string_view text, DateOrder order = DateOrder::Unknown);

// A time on the wall clock of a zone that it names, with no offset.
struct NamedTime {
  DateTime time;
  std::string_view zone;  // such as Europe/Berlin or CET; it may be no zone at all
};
std::optional<NamedTime> parse_named_time(std::string_view text, DateOrder order);

// Days since 1970-01-01, if there is such a date.
std::optional<int64_t> day_number(int year, int month, int day);

void append_date(std::string& out, int64_t days);
// 2024-03-31T01:00:00, with a fraction only if there is one.
void append_date_time(std::string& out, int64_t seconds, int32_t nanos, char separator = 'T');
// Z or +01:00.
void append_offset(std::string& out, int32_t offset);

// Reads the commonest form, 2024-03-31T01:00:00[.fraction][Z], several times faster than parse_date_time,
// to which it leaves the rest. The text must be padded as for quick_integer.
class QuickIsoReader {
 public:
  struct Time {
    int64_t seconds;
    int64_t fraction;
    int fraction_digits;
    bool is_utc;
  };

  [[gnu::always_inline]] bool read(std::string_view text, Time& time) {
    if (text.size() < kSecondLength || text[kMinuteLength] != ':') return false;
    if (load_word(text.data()) != minute_head_ || load_word(text.data() + 8) != minute_tail_)
      read_minute(text);
    const unsigned tens = text[kMinuteLength + 1] - '0';
    const unsigned ones = text[kMinuteLength + 2] - '0';
    if (!minute_ || tens > 5 || ones > 9) return false;
    time = {*minute_ + static_cast<int64_t>(tens * 10 + ones), 0, 0, text.back() == 'Z'};

    const size_t rest = text.size() - kSecondLength - (time.is_utc ? 1 : 0);
    if (rest == 0) return true;
    uint64_t fraction = 0;
    if (text[kSecondLength] != '.' || rest - 1 > kNanoDigits ||
        !quick_unsigned(text.data() + kSecondLength + 1, rest - 1, fraction))
      return false;
    time.fraction = static_cast<int64_t>(fraction);
    time.fraction_digits = static_cast<int>(rest - 1);
    return true;
  }

  // The first text has been read, as `first` and as ticks[0]. It goes on while only the digits of the seconds
  // differ from that, and returns how many ticks there then are. They must be no coarser than the texts.
  static size_t read_rest_of_minute(std::span<const std::string_view> texts, const Time& first,
                                    int tick_decimals, int64_t* ticks);

 private:
  static constexpr size_t kMinuteLength = 16;
  static constexpr size_t kSecondLength = 19;

  void read_minute(std::string_view text);

  // Neighbouring rows nearly always share their first sixteen bytes, which name a minute.
  uint64_t minute_head_ = 0;
  uint64_t minute_tail_ = 0;
  std::optional<int64_t> minute_;
};

}  // namespace windowcli
