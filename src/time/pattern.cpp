#include "time/pattern.h"

#include <absl/time/time.h>

#include <array>

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

struct JavaField {
  char letter;
  size_t fewest_letters;
  std::string_view parsing;
  std::string_view printing;
};

// The first match wins, so the longer spelling of a letter comes first.
constexpr std::array<JavaField, 22> kJavaFields = {{
    {'y', 3, "%E4Y", "%E4Y"}, {'y', 2, "%y", "%y"},  {'y', 1, "%Y", "%Y"},  {'M', 4, "%B", "%B"},
    {'M', 3, "%b", "%b"},     {'M', 2, "%m", "%m"},  {'M', 1, "%m", "%-m"}, {'d', 2, "%d", "%d"},
    {'d', 1, "%d", "%-d"},    {'H', 2, "%H", "%H"},  {'H', 1, "%H", "%-H"}, {'h', 2, "%I", "%I"},
    {'h', 1, "%I", "%-I"},    {'m', 2, "%M", "%M"},  {'m', 1, "%M", "%-M"}, {'s', 2, "%S", "%S"},
    {'s', 1, "%S", "%-S"},    {'a', 1, "%p", "%p"},  {'E', 4, "%A", "%A"},  {'E', 1, "%a", "%a"},
    {'X', 1, "%Ez", "Z"},     {'Z', 1, "%Ez", "%z"},
}};

// Newer browsers and Java print a narrow space before AM and PM, which nobody would type in a pattern.
std::string with_plain_spaces(std::string_view text) {
  return replace_all(replace_all(text, "\u202F", " "), "\u00A0", " ");
}

// The wall clock of a text that matches, with `field` read last so that it overrules the text's own.
absl::CivilSecond overruled(const std::string& parsing, std::string_view text, std::string_view field,
                            std::string_view value) {
  absl::Time time;
  absl::ParseTime(fmt::format("{} |%Ez{}", parsing, field), fmt::format("{} |Z{}", text, value), &time,
                  nullptr);
  return absl::ToCivilSecond(time, absl::UTCTimeZone());
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern) : text_(pattern) {
  if (contains(pattern, '%')) {
    add_strptime(pattern);
  } else {
    add_java(pattern);
  }
  has_offset_ = contains(parsing_, "%Ez") || contains(parsing_, "%s");
  has_two_clocks_ = contains(parsing_, "%p") && !contains(parsing_, "%I") &&
                    (contains(parsing_, "%H") || contains(parsing_, "%T") || contains(parsing_, "%R"));
  has_short_java_year_ = contains(parsing_, "%y") && !contains(pattern, '%');
  has_epoch_fraction_ = contains(parsing_, "%s") && contains(parsing_, "%E*f");
  if (has_epoch_fraction_ && !parsing_.ends_with("%E*f"))
    fail("the time format {} has %s, so its %f must come last", quote(text_));
  parsing_ = with_plain_spaces(parsing_);
}

void TimePattern::add(std::string_view parsing, std::string_view printing) {
  parsing_ += parsing;
  printing_ += printing;
}

void TimePattern::add_strptime(std::string_view pattern) {
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%') {
      add(pattern.substr(i, 1), pattern.substr(i, 1));
      continue;
    }
    if (pattern.substr(++i).starts_with('-')) ++i;
    const char letter = i < pattern.size() ? pattern[i] : ' ';
    const std::string field = {'%', letter};
    if (letter == 'Y') {
      add("%E4Y", "%E4Y");  // plain %Y would swallow all the digits of 20240331
    } else if (letter == 'f') {
      add("%E*f", "%E6f");
    } else if (letter == 'z') {
      add("%Ez", field);
    } else if (contains("ymdebBhaAHIMSpFTRDs%", letter)) {
      add(field, field);
    } else {
      fail("the time format {} has {}, which is not one of %Y %y %m %b %B %d %a %H %I %p %M %S %f %z %F %T",
           quote(text_), quote(field));
    }
  }
}

void TimePattern::add_java(std::string_view pattern) {
  while (!pattern.empty()) {
    size_t length = 1;
    if (pattern[0] == '\'') {
      const size_t close = pattern.find('\'', 1);
      if (close == std::string_view::npos)
        fail("the time format {} has a quote that is not closed", quote(text_));
      const std::string_view literal = close == 1 ? "'" : pattern.substr(1, close - 1);
      add(literal, literal);
      length = close + 1;
    } else if (is_letter(pattern[0])) {
      length = std::min(pattern.find_first_not_of(pattern[0]), pattern.size());
      add_java_field(pattern[0], length);
    } else {
      add(pattern.substr(0, 1), pattern.substr(0, 1));
    }
    pattern.remove_prefix(length);
  }
}

void TimePattern::add_java_field(char letter, size_t count) {
  if (letter == 'S' && count <= kNanoDigits) return add("%E*f", fmt::format("%E{}f", count));
  for (const JavaField& field : kJavaFields) {
    if (field.letter == letter && count >= field.fewest_letters) return add(field.parsing, field.printing);
  }
  fail(
      "the time format {} has the letter '{}', which is not one of y M d E H h a m s S X Z. "
      "Put plain letters in single quotes, as in yyyy-MM-dd'T'HH:mm",
      quote(text_), letter);
}

std::optional<DateTime> TimePattern::parse(std::string_view text) const {
  const bool is_ascii = none_of(text, is_continuation_byte);
  return is_ascii ? parse_plain(text) : parse_plain(with_plain_spaces(text));
}

std::optional<DateTime> TimePattern::parse_plain(std::string_view text) const {
  absl::Time time;
  if (!absl::ParseTime(parsing_, {text.data(), text.size()}, &time, nullptr)) return std::nullopt;
  if (has_two_clocks_) {
    const bool says_pm = overruled(parsing_, text, "%I", "01").hour() >= 12;
    if (says_pm != (overruled(parsing_, text, "", "").hour() >= 12)) return std::nullopt;
  }
  constexpr int kDaysOfCentury = 36'525;  // from any day of 1969 to 1999
  if (has_short_java_year_ && overruled(parsing_, text, "", "").year() < 2000)
    time += absl::Hours(24 * kDaysOfCentury);
  if (has_epoch_fraction_) {  // which Abseil passes over
    const std::string_view digits = trim(text).substr(trim(text).find_last_not_of("0123456789") + 1);
    const std::optional<Number> fraction = parse_number("0." + std::string(digits));
    const auto nanos = static_cast<int64_t>(in_units(*fraction, kNanoDigits, Rounding::Down).value_or(0));
    time += absl::Nanoseconds(trim(text).starts_with('-') ? -nanos : nanos);
  }
  // Also turns away "infinite-future", which Abseil reads under any pattern.
  constexpr int64_t kFarthest = 10'000 * 366 * kSecondsPerDay;
  const int64_t seconds = absl::ToUnixSeconds(time);
  if (seconds > kFarthest || seconds < -kFarthest) return std::nullopt;
  return DateTime{
      .seconds = seconds,
      .nanos = static_cast<int32_t>(absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(seconds))),
      .offset = has_offset_ ? std::optional(0) : std::nullopt,
      .has_time = true};
}

std::string TimePattern::format(int64_t seconds, int32_t nanos) const {
  return absl::FormatTime(printing_, absl::FromUnixSeconds(seconds) + absl::Nanoseconds(nanos),
                          absl::UTCTimeZone());
}

}  // namespace windowcli
