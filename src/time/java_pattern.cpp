#include "time/java_pattern.h"

#include <absl/time/civil_time.h>

#include <array>
#include <span>

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

using Manner = JavaPattern::Manner;

constexpr auto kJavaMonthNames =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});
constexpr auto kJavaDayNames = std::to_array<std::string_view>(
    {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
constexpr auto kJavaHalvesOfDay = std::to_array<std::string_view>({"AM", "PM"});
constexpr absl::CivilSecond kJavaEpoch(1970, 1, 1);

std::string_view spelled(std::string_view name, size_t letters) {
  return letters < 4 ? name.substr(0, 3) : name;
}

// Takes 'quoted text', in which two quotes are one.
std::optional<std::string> take_quoted_text(std::string_view& rest) {
  std::string text;
  for (size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '\'' && !rest.substr(++i).starts_with('\'')) {
      rest.remove_prefix(i);
      return i == 2 ? "'" : text;
    }
    text += rest[i];
  }
  return std::nullopt;
}

std::string java_offset_text(int32_t offset, char letter, size_t count) {
  if (offset == 0 && (letter == 'X' || (letter == 'Z' && count == 5))) return "Z";
  const int32_t minutes = std::abs(offset) / 60;
  std::string hours = fmt::format("{}{:02}", offset < 0 ? '-' : '+', minutes / 60);
  if (letter != 'Z' && count == 1 && minutes % 60 == 0) return hours;
  const bool has_colon = count == 5 || (letter != 'Z' && count == 3);
  return fmt::format("{}{}{:02}", hours, has_colon ? ":" : "", minutes % 60);
}

int64_t java_field_value(char letter, absl::CivilSecond time) {
  const absl::CivilDay day(time);
  // In the United States a week belongs to the year of its Saturday.
  const absl::CivilDay saturday = absl::NextWeekday(day - 1, absl::Weekday::saturday);
  switch (letter) {
    case 'y': return time.year();
    case 'Y': return saturday.year();
    case 'w': return (absl::GetYearDay(saturday) + 6) / 7;
    case 'Q': return (time.month() + 2) / 3;
    case 'M': return time.month();
    case 'D': return absl::GetYearDay(day);
    case 'd': return time.day();
    case 'H': return time.hour();
    case 'k': return (time.hour() + 23) % 24 + 1;
    case 'K': return time.hour() % 12;
    case 'h': return (time.hour() + 11) % 12 + 1;
    case 'm': return time.minute();
    default: return time.second();
  }
}

bool is_in_java_zone_name(char c) { return is_letter(c) || is_digit(c) || contains("/_+-:", c); }

std::optional<Zone> load_java_zone(std::string_view name) {
  if (name.empty() || !all_of(name, is_in_java_zone_name) || is_digit(name[0]) || name[0] == ':')
    return std::nullopt;
  static constexpr std::pair<std::string_view, std::string_view> kShortNames[] = {
      {"ACT", "Australia/Darwin"},
      {"AET", "Australia/Sydney"},
      {"AGT", "America/Argentina/Buenos_Aires"},
      {"ART", "Africa/Cairo"},
      {"AST", "America/Anchorage"},
      {"BET", "America/Sao_Paulo"},
      {"BST", "Asia/Dhaka"},
      {"CAT", "Africa/Harare"},
      {"CNT", "America/St_Johns"},
      {"CST", "America/Chicago"},
      {"CTT", "Asia/Shanghai"},
      {"EAT", "Africa/Addis_Ababa"},
      {"ECT", "Europe/Paris"},
      {"EST", "-05:00"},
      {"HST", "-10:00"},
      {"IET", "America/Indiana/Indianapolis"},
      {"IST", "Asia/Kolkata"},
      {"JST", "Asia/Tokyo"},
      {"MIT", "Pacific/Apia"},
      {"MST", "-07:00"},
      {"NET", "Asia/Yerevan"},
      {"NST", "Pacific/Auckland"},
      {"PLT", "Asia/Karachi"},
      {"PNT", "America/Phoenix"},
      {"PRT", "America/Puerto_Rico"},
      {"PST", "America/Los_Angeles"},
      {"SST", "Pacific/Guadalcanal"},
      {"UT", "UTC"},
      {"VST", "Asia/Ho_Chi_Minh"}};
  for (const auto& [short_name, full_name] : kShortNames) {
    if (name == short_name) name = full_name;
  }
  try {
    return Zone(std::string(name));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

// Holds the fields that have been read so far.
class JavaPattern::Reader {
 public:
  Reader(const JavaPattern& pattern, std::string_view text)
      : parts_(&pattern.parts_), manner_(pattern.manner_), rest_(text) {
    fields_.fill(kAbsent);
  }

  std::optional<DateTime> read() {
    if (!section(0) || (!rest_.empty() && manner_ != Manner::Simple)) return std::nullopt;
    const std::optional<int64_t> days = date();
    const std::optional<int64_t> seconds = time_of_day();
    if (!days || !seconds) return std::nullopt;
    DateTime time{*days * kSecondsPerDay + *seconds, static_cast<int32_t>(get('S', 0)), offset_, true};
    if (manner_ == Manner::Simple) {
      time.seconds += get('S', 0) / 1000;
      time.nanos = static_cast<int32_t>(get('S', 0) % 1000 * 1'000'000);
    }
    if (zone_) time.offset = zone_->locate(time.seconds).offset;
    return time;
  }

 private:
  static constexpr int32_t kAbsent = -1;

  bool has(char letter) const { return fields_[letter - 'A'] != kAbsent; }
  int64_t get(char letter, int64_t fallback) const { return has(letter) ? fields_[letter - 'A'] : fallback; }
  bool set(char letter, int64_t value) {
    const bool agrees = get(letter, value) == value;
    fields_[letter - 'A'] = static_cast<int32_t>(value);
    return agrees || manner_ == Manner::Simple;
  }

  // Reads from part `i` to the bracket that closes its section.
  bool section(size_t i) {
    for (; i < parts_->size() && (*parts_)[i].letter != ']'; ++i) {
      if ((*parts_)[i].letter == '[') {
        if (Reader attempt = *this; attempt.section(i + 1)) *this = attempt;
        i += (*parts_)[i].count;
      } else if (!part(i)) {
        return false;
      }
    }
    return true;
  }

  bool part(size_t i) {
    const Part& part = (*parts_)[i];
    switch (part.letter) {
      case 0: return word(part.text);
      case 'a': return name(part, kJavaHalvesOfDay);
      case 'E': return name(part, kJavaDayNames);
      case 'X':
      case 'x':
      case 'Z': return offset(part);
      case 'z':
      case 'V': return zone();
      default: return is_number(part) ? number(i) : name(part, kJavaMonthNames);
    }
  }

  static bool is_number(const Part& part) {
    return contains("yDdHkKhmsS", part.letter) || (part.letter == 'M' && part.count < 3);
  }

  bool word(std::string_view wanted) {
    const bool ignores_case = manner_ != Manner::Formatter;
    if (!(ignores_case ? same_ignoring_case(rest_.substr(0, wanted.size()), wanted)
                       : rest_.starts_with(wanted)))
      return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }

  bool name(const Part& part, std::span<const std::string_view> names) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (manner_ == Manner::Simple ? word(names[i]) || word(spelled(names[i], 3))
                                    : word(spelled(names[i], part.count)))
        return set(part.letter, static_cast<int64_t>(i) + 1);
    }
    return false;
  }

  std::optional<int64_t> digits(size_t fewest, size_t most) {
    const size_t count = std::min({count_digits(rest_), most, size_t{kNanoDigits}});
    const std::optional<int64_t> value =
        count < fewest ? std::nullopt : parse_integer(rest_.substr(0, count));
    rest_.remove_prefix(count);
    return value;
  }

  bool number(size_t i) {
    const Part& part = (*parts_)[i];
    // A field of no fixed width leaves the digits that the fields right after it need.
    size_t reserved = 0;
    while (++i < parts_->size() && is_number((*parts_)[i])) reserved += (*parts_)[i].count;
    size_t fewest = part.count;
    size_t most = part.count;
    if (manner_ == Manner::Simple) {
      while (rest_.starts_with(' ')) rest_.remove_prefix(1);
      fewest = 1;
      most = reserved > 0 ? part.count : kNanoDigits;
    } else if (part.letter == 'S') {
      if (manner_ == Manner::Spark) fewest = 1;
    } else if (part.count == 1 || (part.letter == 'y' && part.count == 3) || part.letter == 'D') {
      most = count_digits(rest_) - std::min(count_digits(rest_), reserved);
    }
    const size_t before = rest_.size();
    std::optional<int64_t> value = digits(fewest, most);
    if (!value) return false;
    const size_t width = before - rest_.size();
    if (part.letter == 'S' && manner_ != Manner::Simple)
      *value *= static_cast<int64_t>(kPowersOfTen[kNanoDigits - width]);
    // SimpleDateFormat looks twenty years ahead of the clock, which a replay must not read.
    if (part.letter == 'y' && part.count == 2 && width == 2)
      *value += manner_ == Manner::Simple && *value >= 50 ? 1900 : 2000;
    return set(part.letter, *value);
  }

  bool offset(const Part& part) {
    offset_ = 0;
    if ((part.letter == 'X' || (part.letter == 'Z' && part.count == 5)) && word("Z")) return true;
    const bool is_behind = word("-");
    if (!is_behind && !word("+")) return false;
    const std::optional<int64_t> hours = digits(2, 2);
    const bool has_colon = part.count == 5 || (part.letter != 'Z' && part.count == 3);
    if (has_colon && !word(":")) return false;
    const bool may_end = part.letter != 'Z' && part.count == 1 && count_digits(rest_) < 2;
    const std::optional<int64_t> minutes = may_end ? 0 : digits(2, 2);
    if (!hours || !minutes || *hours > 18 || *minutes > 59) return false;
    offset_ = static_cast<int32_t>((is_behind ? -60 : 60) * (*hours * 60 + *minutes));
    return true;
  }

  bool zone() {
    const size_t length = std::find_if_not(rest_.begin(), rest_.end(), is_in_java_zone_name) - rest_.begin();
    zone_ = find_java_zone(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return zone_.has_value();
  }

  std::optional<int64_t> date() const {
    const int64_t year = get('y', 1970);
    const absl::CivilMonth month(year, get('M', 1));
    absl::CivilDay day =
        has('D') ? absl::CivilDay(year, 1, get('D', 1)) : absl::CivilDay(month) + get('d', 1) - 1;
    if (manner_ == Manner::Formatter && !has('D') && get('d', 1) <= 31)
      day = std::min(day, absl::CivilDay(month + 1) - 1);
    const bool is_as_written =
        day.year() == year && day.month() == get('M', has('D') ? day.month() : 1) &&
        (!has('d') || !has('D') || day.day() == get('d', 1)) &&
        (!has('d') || !has('E') || static_cast<int64_t>(absl::GetWeekday(day)) + 1 == get('E', 0));
    if (day.year() > 9999 || (!is_as_written && manner_ != Manner::Simple)) return std::nullopt;
    return day - absl::CivilDay(kJavaEpoch);
  }

  std::optional<int64_t> time_of_day() const {
    const int64_t afternoon = get('a', 1) == 2 ? 12 : 0;
    const int64_t of_half = get('h', 0) == 12 ? 0 : get('h', get('K', 0));
    // Without AM or PM, DateTimeFormatter makes nothing of an hour from 1 to 12.
    const bool knows_half = has('a') || manner_ != Manner::Formatter;
    const int64_t hour = get('H', get('k', 0) == 24 ? 0 : get('k', knows_half ? of_half + afternoon : 0));
    const int64_t seconds = hour * 3600 + get('m', 0) * 60 + get('s', 0);
    if (manner_ == Manner::Simple) return seconds;
    const bool ends_day = manner_ == Manner::Formatter && seconds == kSecondsPerDay;
    const bool is_valid = (hour < 24 || ends_day) && get('m', 0) < 60 && get('s', 0) < 60 && of_half < 12 &&
                          (manner_ != Manner::Spark || (get('h', 1) > 0 && get('k', 1) > 0)) &&
                          (!has('a') || ends_day || hour / 12 == afternoon / 12);
    return is_valid ? std::optional(seconds) : std::nullopt;
  }

  const std::vector<Part>* parts_;
  Manner manner_;
  std::string_view rest_;
  std::array<int32_t, 'z' - 'A' + 1> fields_;  // by letter
  std::optional<int32_t> offset_;
  std::optional<Zone> zone_;
};

JavaPattern::JavaPattern(std::string_view pattern, Manner manner) : manner_(manner) {
  constexpr size_t kDeepestSection = 8;
  std::vector<size_t> open;
  for (std::string_view rest = pattern; !rest.empty() || !open.empty();) {
    const char first = rest.empty() ? ']' : rest[0];
    size_t length = std::min<size_t>(rest.size(), 1);
    if (first == '\'') {
      const std::optional<std::string> text = take_quoted_text(rest);
      if (!text) fail("the time format {} has a quote that is not closed", quote(pattern));
      parts_.push_back({0, 1, *text});
      continue;
    }
    if (first == '[' && manner != Manner::Simple) {
      if (open.size() == kDeepestSection) fail("the time format {} has too many [", quote(pattern));
      open.push_back(parts_.size());
      parts_.push_back({first});
    } else if (first == ']' && manner != Manner::Simple) {
      if (open.empty()) fail("the time format {} has a ] that closes nothing", quote(pattern));
      parts_[open.back()].count = parts_.size() - open.back();
      open.pop_back();
      parts_.push_back({first});
    } else if (is_letter(first)) {
      length = std::min(rest.find_first_not_of(first), rest.size());
      const char letter = first == 'L' ? 'M' : first == 'u' && manner == Manner::Formatter ? 'y' : first;
      if (!contains(manner == Manner::Spark ? "yQMDdEaHkKhmsSXxZzV" : "yYwQMDdEaHkKhmsSXxZzV", letter)) {
        fail(
            "the time format {} has the letter '{}', which is not one of y Q M D d E H k K h a m s S X x Z z V. "
            "Put plain letters in single quotes, as in yyyy-MM-dd'T'HH:mm",
            quote(pattern), first);
      }
      if (length > (letter == 'S' ? kNanoDigits : letter == 'Q' ? 2 : 5))
        fail("the time format {} has the letter '{}' too many times in a row", quote(pattern), first);
      parts_.push_back({letter, length});
    } else {
      parts_.push_back({0, 1, {first}});
    }
    rest.remove_prefix(length);
  }
}

std::optional<char> JavaPattern::first_field_of(std::string_view letters) const {
  for (const Part& part : parts_) {
    if (contains(letters, part.letter)) return part.letter;
  }
  return std::nullopt;
}

std::optional<DateTime> JavaPattern::parse(std::string_view text) const { return Reader(*this, text).read(); }

std::string JavaPattern::format(const DateTime& time) const {
  const absl::CivilSecond civil = kJavaEpoch + time.seconds;
  std::string out;
  for (const auto& [letter, count, text] : parts_) {
    if (!is_letter(letter)) {
      out += text;
    } else if (letter == 'a') {
      out += kJavaHalvesOfDay[civil.hour() / 12];
    } else if (letter == 'E') {
      out += spelled(kJavaDayNames[static_cast<size_t>(absl::GetWeekday(civil))], count);
    } else if (letter == 'M' && count >= 3) {
      out += spelled(kJavaMonthNames[civil.month() - 1], count);
    } else if (contains("XxZ", letter)) {
      out += java_offset_text(time.offset.value_or(0), letter, count);
    } else if (contains("zV", letter)) {
      out += time.offset.value_or(0) == 0 ? "UTC" : java_offset_text(*time.offset, 'X', 3);
    } else {
      const int places = manner_ == Manner::Simple ? 3 : static_cast<int>(count);
      const int64_t value = letter == 'S'
                                ? static_cast<int64_t>(time.nanos / kPowersOfTen[kNanoDigits - places])
                                : java_field_value(letter, civil);
      const std::string digits = std::to_string(contains("yY", letter) && count == 2 ? value % 100 : value);
      out.append(count - std::min(count, digits.size()), '0').append(digits);
    }
  }
  return out;
}

std::optional<Zone> find_java_zone(std::string_view name) {
  // Neighbouring rows mostly name the same zone.
  thread_local std::string last_name;
  thread_local std::optional<Zone> last_zone;
  if (name != last_name) {
    last_zone = load_java_zone(name);
    last_name = name;
  }
  return last_zone;
}

}  // namespace windowcli
