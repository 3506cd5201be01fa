#include "time/duration.h"

#include <array>

#include "base/number.h"
#include "base/ranges.h"
#include "base/text.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

constexpr int64_t kSecond = 1'000'000'000;
// Past twice the range of int64 in whole units, yet far from the limit of Int128.
constexpr Int128 kLongest = kPowersOfTen[29];

struct DurationUnit {
  int64_t nanos;
  std::array<std::string_view, 3> names;
};

constexpr std::array<DurationUnit, 8> kDurationUnits = {{
    {7 * kSecondsPerDay * kSecond, {"w", "week"}},
    {kSecondsPerDay * kSecond, {"d", "day"}},
    {3600 * kSecond, {"h", "hr", "hour"}},
    {60 * kSecond, {"m", "min", "minute"}},
    {kSecond, {"s", "sec", "second"}},
    {1'000'000, {"ms", "millisecond"}},
    {1'000, {"us", "µs", "microsecond"}},
    {1, {"ns", "nanosecond"}},
}};

std::optional<int64_t> unit_nanos(std::string_view written) {
  // Only a word may have capitals, since 1M could be a month.
  const std::string word = written.size() > 2 ? ascii_lower(written) : std::string(written);
  std::string_view name = word;
  if (name.size() > 3 && name.ends_with('s')) name.remove_suffix(1);
  for (const DurationUnit& unit : kDurationUnits) {
    if (!name.empty() && std::find(unit.names.begin(), unit.names.end(), name) != unit.names.end())
      return unit.nanos;
  }
  return std::nullopt;
}

std::optional<Int128> billionths_of(std::string_view amount, int64_t unit) {
  const std::optional<Number> number = parse_number(amount);
  if (!number || number->truncated || number->scale() > kNanoDigits) return std::nullopt;
  const std::optional<Int128> scaled = in_units(*number, number->scale());
  Int128 product = 0;
  if (!scaled || __builtin_mul_overflow(*scaled, Int128{unit}, &product)) return std::nullopt;
  const Int128 divisor = kPowersOfTen[number->scale()];
  if (product % divisor != 0 || magnitude(product / divisor) > kLongest) return std::nullopt;
  return product / divisor;
}

// "1h30m", or "1 hour 30 minutes".
std::optional<Int128> sum_of_parts(std::string_view text) {
  Int128 total = 0;
  do {
    const std::string_view amount = text.substr(0, text.find_first_not_of("0123456789."));
    text.remove_prefix(amount.size());
    const std::string_view name = text.substr(0, text.find_first_of("0123456789."));
    text.remove_prefix(name.size());
    const std::optional<int64_t> unit = unit_nanos(trim(name));
    const std::optional<Int128> part = unit ? billionths_of(amount, *unit) : std::nullopt;
    if (!part || (total += *part) > kLongest) return std::nullopt;
  } while (!text.empty());
  return total;
}

// SQL's "1 02:30" day to minute.
std::optional<Int128> sum_of_fields(std::string_view fields, std::string_view first, std::string_view last) {
  const auto unit_called = [](std::string_view name) {
    return find_if(kDurationUnits, [&](const DurationUnit& u) { return u.nanos == unit_nanos(name); });
  };
  const auto* unit = unit_called(first);
  const auto* end = unit_called(last);
  const std::string with_colons = replace_all(fields, " ", ":");
  const std::vector<std::string_view> amounts = split(with_colons, ':');
  if (end == kDurationUnits.end() || end->nanos < kSecond || end - unit + 1 != std::ssize(amounts))
    return std::nullopt;
  std::string parts;
  for (const std::string_view amount : amounts) parts.append(amount).append((unit++)->names[0]);
  return sum_of_parts(parts);
}

// The text in lower case, without SQL's keyword, quotes and precisions. Nothing if it is not written so.
std::optional<std::string> inside_interval(std::string_view text) {
  constexpr std::string_view kKeyword = "interval";
  if (same_ignoring_case(text.substr(0, kKeyword.size()), kKeyword)) {
    text.remove_prefix(kKeyword.size());
  } else if (!text.starts_with('\'')) {
    return std::nullopt;
  }
  std::string inside;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t digits = text[i] == '(' ? count_digits(text.substr(i + 1)) : 0;
    if (digits > 0 && text.substr(i + 1 + digits).starts_with(')')) {
      i += digits + 1;
    } else if (text[i] != '\'' && text[i] != '"') {
      inside += is_space(text[i]) ? ' ' : text[i];
    }
  }
  return ascii_lower(trim(inside));
}

std::optional<Int128> interval_nanos(std::string_view inside, bool is_negative) {
  const auto word = static_cast<size_t>(find_if(inside, is_letter) - inside.begin());
  const std::string_view units = inside.substr(word);
  if (const size_t to = units.find(" to "); to != std::string_view::npos)
    return sum_of_fields(trim(inside.substr(0, word)), trim(units.substr(0, to)), trim(units.substr(to + 4)));
  // In SQL a sign belongs to the first part alone.
  if (is_negative && any_of(units, is_digit)) return std::nullopt;
  return sum_of_parts(inside);
}

// Weeks are not written, and from seconds down one unit takes all that is left.
std::string duration_in_units(Int128 nanos, bool allows_fraction) {
  if (nanos == 0) return "0";
  std::string text = nanos < 0 ? "-" : "";
  nanos = magnitude(nanos);
  const bool has_minutes = nanos >= 60 * kSecond;
  for (const DurationUnit& unit : kDurationUnits) {
    if (nanos == 0 || unit.names[0] == "w") continue;
    const bool takes_rest = allows_fraction && unit.nanos <= kSecond && (has_minutes || nanos >= unit.nanos);
    if (takes_rest)
      return text + decimal_text(nanos * (kSecond / unit.nanos), kNanoDigits).append(unit.names[0]);
    if (nanos < unit.nanos || (unit.nanos <= kSecond && nanos % unit.nanos != 0)) continue;
    append_decimal(text, nanos / unit.nanos, 0);
    text += unit.names[0];
    nanos %= unit.nanos;
  }
  return text;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  text = trim(text);
  if (const std::optional<Int128> plain = billionths_of(text, kSecond)) return Duration{*plain, false};
  const std::optional<std::string> interval = inside_interval(text);
  if (interval) text = *interval;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::optional<Int128> nanos = interval ? interval_nanos(text, negative) : sum_of_parts(text);
  if (!nanos) return std::nullopt;
  return Duration{negative ? -*nanos : *nanos, true};
}

std::string duration_text(Int128 nanos) {
  constexpr size_t kMostDigits = 4;  // 1500ms is easy to read, and 15001ms is not
  const std::string whole = whole_duration_text(nanos);
  const bool is_short =
      magnitude(nanos) < 60 * kSecond && count_digits(whole.substr(nanos < 0 ? 1 : 0)) <= kMostDigits;
  return is_short ? whole : duration_in_units(nanos, true);
}

std::string whole_duration_text(Int128 nanos) { return duration_in_units(nanos, false); }

int decimals_needed(Int128 billionths) {
  int decimals = kNanoDigits;
  for (; decimals > 0 && billionths % 10 == 0; billionths /= 10) --decimals;
  return decimals;
}

}  // namespace windowcli
