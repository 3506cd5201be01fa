#include "time/duration.h"

#include <array>

#include "base/number.h"
#include "base/text.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

constexpr int64_t kSecond = 1'000'000'000;
// Past twice the range of int64 in whole units, yet far from the limit of Int128.
constexpr Int128 kLongest = kPowersOfTen[29];

struct Unit {
  int64_t nanos;
  std::array<std::string_view, 3> names;
};

constexpr std::array<Unit, 8> kUnits = {{
    {7 * kSecondsPerDay * kSecond, {"w", "week"}},
    {kSecondsPerDay * kSecond, {"d", "day"}},
    {3600 * kSecond, {"h", "hr", "hour"}},
    {60 * kSecond, {"m", "min", "minute"}},
    {kSecond, {"s", "sec", "second"}},
    {1'000'000, {"ms", "millisecond"}},
    {1'000, {"us", "µs", "microsecond"}},
    {1, {"ns", "nanosecond"}},
}};

std::optional<int64_t> unit_nanos(std::string_view name) {
  if (name.size() > 3 && name.ends_with('s')) name.remove_suffix(1);
  for (const Unit& unit : kUnits) {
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

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  text = trim(text);
  if (const std::optional<Int128> plain = billionths_of(text, kSecond)) return Duration{*plain, false};
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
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
  return Duration{negative ? -total : total, true};
}

std::string duration_text(Int128 nanos) {
  if (nanos == 0) return "0";
  std::string text = nanos < 0 ? "-" : "";
  nanos = magnitude(nanos);
  for (const Unit& unit : kUnits) {
    // Weeks are not written, and from seconds down one unit takes all that is left.
    const bool is_used = unit.nanos > kSecond ? unit.names[0] != "w" : nanos % unit.nanos == 0;
    if (!is_used || nanos < unit.nanos) continue;
    append_decimal(text, nanos / unit.nanos, 0);
    text += unit.names[0];
    nanos %= unit.nanos;
  }
  return text;
}

int decimals_needed(Int128 billionths) {
  int decimals = kNanoDigits;
  for (; decimals > 0 && billionths % 10 == 0; billionths /= 10) --decimals;
  return decimals;
}

}  // namespace windowcli
