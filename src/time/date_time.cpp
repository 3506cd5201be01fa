#include "time/date_time.h"

#include <array>
#include <chrono>

#include "base/number.h"
#include "base/ranges.h"
#include "base/text.h"

namespace windowcli {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};

class DateTimeParser {
 public:
  // Only with `zone_name` may a name stand in the place of the offset.
  DateTimeParser(std::string_view text, DateOrder order, std::string_view* zone_name = nullptr)
      : rest_(text), order_(order), zone_name_(zone_name) {}

  std::optional<DateTime> parse() {
    if (name(kWeekdays)) skip(", ");
    if (!date()) return std::nullopt;
    if (!rest_.empty() && !time_separator()) return std::nullopt;
    if (!rest_.empty() && !(time() && (zone_name_ != nullptr ? zone_name() : zone()))) return std::nullopt;
    if (year_ < 0 && !(skip(" ") && number(4, 4, year_))) return std::nullopt;  // as `date` prints it
    const std::optional<int64_t> days = day_number(year_, month_, day_);
    if (!days || !rest_.empty()) return std::nullopt;
    result_.seconds += *days * kSecondsPerDay;
    return result_;
  }

 private:
  bool date() {
    if (month_name()) return date_after_month_name();
    const size_t digits = count_digits(rest_);
    if (digits == 8 && rest_.substr(8).starts_with('T')) {
      return number(4, 4, year_) && number(2, 2, month_) && number(2, 2, day_);
    }
    if (digits == 4) {
      return number(4, 4, year_) && accept("-/.") && (month_name() || number(1, 2, month_)) &&
             accept("-/.") && number(1, 2, day_);
    }
    if (!number(1, 2, day_) || !skip("-/. ")) return false;
    if (!month_name()) {
      if (order_ == DateOrder::Unknown || !number(1, 2, month_)) return false;
      if (order_ == DateOrder::MonthFirst) std::swap(day_, month_);
    }
    return skip("-/., ") && count_digits(rest_) == 4 && number(4, 4, year_);
  }

  bool date_after_month_name() {
    if (!skip("-/. ") || !number(1, 2, day_)) return false;
    const std::string_view after_day = rest_;
    if (!(skip("-/, ") && count_digits(rest_) == 4 && number(4, 4, year_))) rest_ = after_day;
    return true;
  }

  bool time_separator() {
    const bool found = accept("Tt:_") || skip(", ");
    if (word("at") || accept("@")) skip(" ");
    return found && !rest_.empty();
  }

  bool time() {
    int hour = 0;
    int minute = 0;
    int second = 0;
    bool has_seconds = false;
    if (const size_t digits = count_digits(rest_); digits == 4 || digits == 6) {
      has_seconds = number(2, 2, hour) && number(2, 2, minute) && number(2, 2, second);
    } else {
      if (!number(1, 2, hour) || (accept(":") && !number(2, 2, minute))) return false;
      has_seconds = accept(":");
      if (has_seconds && !number(2, 2, second)) return false;
    }
    if (has_seconds && accept(".,") && !fraction()) return false;
    if (!half_of_day(hour)) return false;
    const bool end_of_day = hour == 24 && minute == 0 && second == 0 && result_.nanos == 0;
    result_.has_time = true;
    result_.seconds = hour * 3600 + minute * 60 + second;
    return (hour < 24 || end_of_day) && minute < 60 && second < 60;
  }

  bool fraction() {
    const size_t digits = count_digits(rest_);
    for (size_t i = 0; i < kNanoDigits; ++i)
      result_.nanos = result_.nanos * 10 + (i < digits ? rest_[i] - '0' : 0);
    for (size_t i = kNanoDigits; i < digits; ++i) result_.finer_than_nanos |= rest_[i] != '0';
    rest_.remove_prefix(digits);
    return digits > 0;
  }

  bool half_of_day(int& hour) {
    const std::string_view before = rest_;
    if (!word("\u202F")) skip(" ");  // a narrow space, which newer browsers and Java print
    const bool morning = word("am") || word("a.m.");
    const bool is_found = morning || word("pm") || word("p.m.");
    if (!is_found || (zone_name_ != nullptr && !rest_.empty() && is_letter(rest_[0]))) {  // as in America
      rest_ = before;
      return true;
    }
    if (hour < 1 || hour > 12) return false;
    hour = hour % 12 + (morning ? 0 : 12);
    return true;
  }

  bool zone() {
    const std::string_view before = rest_;
    skip(" ");
    if (word("z") || word("utc") || word("gmt")) result_.offset = 0;
    const int sign = rest_.starts_with('-') ? -1 : 1;
    if (accept("+-")) {
      int hours = 0;
      int minutes = 0;
      if (!number(1, 2, hours) || (accept(":") && count_digits(rest_) != 2)) return false;
      if (count_digits(rest_) > 0 && !number(2, 2, minutes)) return false;
      if (hours > 23 || minutes > 59) return false;
      result_.offset = sign * (hours * 3600 + minutes * 60);
      if (is_zone_name(trim(rest_))) rest_ = {};
    }
    if (result_.offset && rest_.starts_with('[') && rest_.ends_with(']')) rest_ = {};
    if (!result_.offset) rest_ = before;
    return true;
  }

  bool zone_name() {
    const bool is_bracketed = accept("[");
    if (!is_bracketed && !skip(" ")) return false;
    *zone_name_ = rest_.substr(0, rest_.find_first_of(" ]"));
    rest_.remove_prefix(zone_name_->size());
    return !zone_name_->empty() && is_letter(zone_name_->front()) && (!is_bracketed || accept("]"));
  }

  // After an offset a name adds nothing: Java's [Europe/Paris], JavaScript's (CET), Go's CET.
  static bool is_zone_name(std::string_view text) {
    return (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')')) ||
           (text.size() <= 5 && all_of(text, is_letter));
  }

  bool month_name() {
    const std::optional<int> index = name(kMonths);
    if (index) month_ = *index + 1;
    return index.has_value();
  }

  // A whole name, or at least its first three letters.
  template <size_t N>
  std::optional<int> name(const std::array<std::string_view, N>& names) {
    const size_t length = std::find_if_not(rest_.begin(), rest_.end(), is_letter) - rest_.begin();
    for (size_t i = 0; length >= 3 && i < N; ++i) {
      if (length <= names[i].size() && word(names[i].substr(0, length))) return static_cast<int>(i);
    }
    return std::nullopt;
  }

  bool number(size_t fewest, size_t most, int& value) {
    const size_t digits = std::min(count_digits(rest_), most);
    if (digits < fewest) return false;
    value = 0;
    for (size_t i = 0; i < digits; ++i) value = value * 10 + (rest_[i] - '0');
    rest_.remove_prefix(digits);
    return true;
  }

  bool word(std::string_view wanted) {
    if (rest_.empty() || !same_ignoring_case(rest_.substr(0, wanted.size()), wanted)) return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }

  bool accept(std::string_view characters) {
    if (rest_.empty() || !contains(characters, rest_[0])) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool skip(std::string_view characters) {
    bool any = false;
    while (accept(characters)) any = true;
    return any;
  }

  std::string_view rest_;
  DateOrder order_;
  std::string_view* zone_name_;
  int year_ = -1;
  int month_ = 0;
  int day_ = 0;
  DateTime result_;
};

void append_padded(std::string& out, int64_t value, size_t width) {
  const size_t begin = out.size();
  append_integer(out, value);
  if (const size_t length = out.size() - begin; length < width) out.insert(begin, width - length, '0');
}

void append_pair(std::string& out, char before, int64_t value) {
  out += before;
  out += static_cast<char>('0' + value / 10);
  out += static_cast<char>('0' + value % 10);
}

}  // namespace

std::optional<DateTime> parse_date_time(std::string_view text, DateOrder order) {
  return DateTimeParser(trim(text), order).parse();
}

std::optional<NamedTime> parse_named_time(std::string_view text, DateOrder order) {
  std::string_view zone;
  const std::optional<DateTime> time = DateTimeParser(trim(text), order, &zone).parse();
  return time && !zone.empty() ? std::optional(NamedTime{*time, zone}) : std::nullopt;
}

std::optional<int64_t> day_number(int year, int month, int day) {
  if (year < 0 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

void append_date(std::string& out, int64_t days) {
  // The calendar repeats every 400 years, and std::chrono's years have only 16 bits.
  constexpr int64_t kDaysOfAnEra = 146'097;
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(floor_mod(days, kDaysOfAnEra)))};
  const int64_t year = 400 * floor_div(days, kDaysOfAnEra) + static_cast<int>(date.year());
  if (year < 0) out += '-';
  append_padded(out, std::abs(year), 4);
  append_pair(out, '-', static_cast<unsigned>(date.month()));
  append_pair(out, '-', static_cast<unsigned>(date.day()));
}

void append_date_time(std::string& out, int64_t seconds, int32_t nanos, char separator) {
  append_date(out, floor_div(seconds, kSecondsPerDay));
  const int64_t of_day = floor_mod(seconds, kSecondsPerDay);
  append_pair(out, separator, of_day / 3600);
  append_pair(out, ':', of_day / 60 % 60);
  append_pair(out, ':', of_day % 60);
  if (nanos == 0) return;
  out += '.';
  size_t digits = kNanoDigits;
  for (; nanos % 1000 == 0; nanos /= 1000) digits -= 3;
  append_padded(out, nanos, digits);
  while (out.back() == '0') out.pop_back();
}

void append_offset(std::string& out, int32_t offset) {
  if (offset == 0) {
    out += 'Z';
    return;
  }
  const int32_t size = std::abs(offset);
  append_pair(out, offset < 0 ? '-' : '+', size / 3600);
  append_pair(out, ':', size / 60 % 60);
  if (size % 60 != 0) append_pair(out, ':', size % 60);
}

size_t QuickIsoReader::read_rest_of_minute(std::span<const std::string_view> texts, const Time& first,
                                           int tick_decimals, int64_t* ticks) {
  const std::string_view model = texts[0];
  const auto digits = static_cast<size_t>(first.fraction_digits);
  if (digits > sizeof(uint64_t)) return 1;
  const auto per_second = static_cast<int64_t>(kPowersOfTen[tick_decimals]);
  const auto per_fraction = static_cast<int64_t>(kPowersOfTen[tick_decimals - digits]);
  const int64_t minute =
      ticks[0] - floor_mod<int64_t>(first.seconds, 60) * per_second - first.fraction * per_fraction;
  const uint64_t head = load_word(model.data());
  const uint64_t tail = load_word(model.data() + 8);
  // The colon, and the point or the Z after the seconds.
  const uint64_t marks = model.size() > kSecondLength ? 0xFF0000FF : 0xFF;
  const uint64_t model_marks = load_word(model.data() + kMinuteLength) & marks;
  size_t count = 1;
  for (; count < texts.size() && texts[count].size() == model.size(); ++count) {
    const char* text = texts[count].data();
    const unsigned tens = text[kMinuteLength + 1] - '0';
    const unsigned ones = text[kMinuteLength + 2] - '0';
    uint64_t fraction = 0;
    if (load_word(text) != head || load_word(text + 8) != tail ||
        (load_word(text + kMinuteLength) & marks) != model_marks || tens > 5 || ones > 9 ||
        (first.is_utc && text[model.size() - 1] != 'Z') ||
        (digits > 0 && !quick_digits(text + kSecondLength + 1, digits, fraction)))
      break;
    ticks[count] = minute + (tens * 10 + ones) * per_second + static_cast<int64_t>(fraction) * per_fraction;
  }
  return count;
}

void QuickIsoReader::read_minute(std::string_view text) {
  const bool is_iso =
      text[4] == '-' && text[7] == '-' && text[13] == ':' && !text.substr(11).starts_with("24");
  const std::optional<DateTime> minute = is_iso && all_digits(text.substr(14, 2))
                                             ? parse_date_time(text.substr(0, kMinuteLength))
                                             : std::nullopt;
  minute_ = minute && !minute->offset ? std::optional(minute->seconds) : std::nullopt;
  minute_head_ = load_word(text.data());
  minute_tail_ = load_word(text.data() + 8);
}

}  // namespace windowcli
