#include "base/number.h"

#include <absl/strings/charconv.h>
#include <fmt/core.h>
#ifdef __clang__
#include <fmt/format.h>  // it mangles format_to otherwise than g++, which built the library
#endif

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace windowcli {
namespace {

// Far past the range of a double, and small enough for sums of exponents to fit an int.
constexpr int64_t kLargestExponent = 100'000'000;

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, count_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int> parse_exponent(std::string_view text) {
  const bool negative = take_sign(text);
  if (!all_digits(text)) return std::nullopt;
  int64_t exponent = 0;
  for (const char digit : text) exponent = std::min(exponent * 10 + (digit - '0'), kLargestExponent);
  return static_cast<int>(negative ? -exponent : exponent);
}

// Zeros wait in the exponent until a later digit shows that they are significant.
void push_digit(Number& number, char digit) {
  if (digit == '0' && number.precision == 0) return;
  if (digit == '0' || number.precision + number.exponent >= kMaxDecimalDigits) {
    number.truncated |= digit != '0';
    ++number.exponent;
    return;
  }
  number.digits = number.digits * kPowersOfTen[number.exponent + 1] + (digit - '0');
  number.precision += number.exponent + 1;
  number.exponent = 0;
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  Number number{.written_whole = text.empty()};
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  if (whole.empty() && fraction.empty()) return std::nullopt;
  std::optional<int> power = 0;
  if (!text.empty()) power = text[0] == 'e' || text[0] == 'E' ? parse_exponent(text.substr(1)) : std::nullopt;
  if (!power) return std::nullopt;

  for (const char digit : whole) push_digit(number, digit);
  for (const char digit : fraction) push_digit(number, digit);
  if (number.digits != 0) number.exponent += *power - static_cast<int>(fraction.size());
  if (negative) number.digits = -number.digits;
  return number;
}

std::optional<double> parse_double(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
#ifdef __cpp_lib_to_chars
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
#else
  // libc++ reads only integers. Abseil also takes hexadecimal, which is no number here.
  if (text.find_first_of("xX") != std::string_view::npos) return std::nullopt;
  const auto [end, problem] = absl::from_chars(text.data(), text.data() + text.size(), value);
#endif
  if (problem == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  if (problem != std::errc::result_out_of_range) return value;
  const std::optional<Number> number = parse_number(text);
  return std::copysign(number && number->whole_digits() > 0 ? HUGE_VAL : 0.0, text.starts_with('-') ? -1 : 1);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const std::optional<Number> number = parse_number(text);
  const std::optional<Int128> value = number && number->written_whole ? in_units(*number, 0) : std::nullopt;
  if (!value || !fits<int64_t>(*value)) return std::nullopt;
  return static_cast<int64_t>(*value);
}

std::optional<Int128> shift_decimal(Int128 digits, int shift, Rounding rounding) {
  if (digits == 0) return 0;
  if (shift >= 0) {
    if (shift > kMaxDecimalDigits || magnitude(digits) >= kPowersOfTen[kMaxDecimalDigits - shift]) return {};
    return digits * kPowersOfTen[shift];
  }
  if (-shift > kMaxDecimalDigits) return rounding == Rounding::Down && digits < 0 ? -1 : 0;
  const Int128 divisor = kPowersOfTen[-shift];
  return rounding == Rounding::Down ? floor_div(digits, divisor) : round_div(digits, divisor);
}

double decimal_to_double(Int128 units, int scale) {
  // Both sides are then exact as doubles, so the one division rounds correctly.
  if (magnitude(units) < (Int128{1} << 53) && scale <= 22) {
    return static_cast<double>(units) / static_cast<double>(kPowersOfTen[scale]);
  }
  return parse_double(decimal_text(units, scale)).value_or(0);
}

char* write_integer(int64_t value, char* out) {
  // Counts and sums differ in length from row to row, so small ones are written with no branch on it.
  if (value < 0 || value >= 100'000'000) return std::to_chars(out, out + kLongestInteger, value).ptr;
  const auto whole = static_cast<uint64_t>(value);
  const uint64_t fours = whole / 10'000 | (whole % 10'000) << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007F0000007FU;
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000FU;
  const uint64_t digits = tens | (pairs - 10 * tens) << 8;
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  const uint64_t text = (digits | 0x3030303030303030U) >> (8 * zeros);
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text - zeros;
}

void append_integer(std::string& out, int64_t value) {
  std::array<char, kLongestInteger> digits{};
  out.append(digits.data(), write_integer(value, digits.data()) - digits.data());
}

void append_decimal(std::string& out, Int128 units, int scale) {
  if (units < 0) out += '-';
  const size_t begin = out.size();
  const Int128 size = magnitude(units);
  if (fits<int64_t>(size)) {
    append_integer(out, static_cast<int64_t>(size));
  } else {
    out += fmt::format("{}", size);
  }
  if (scale == 0) return;
  const auto decimals = static_cast<size_t>(scale);
  if (const size_t length = out.size() - begin; length <= decimals)
    out.insert(begin, decimals + 1 - length, '0');
  out.insert(out.size() - decimals, 1, '.');
  out.erase(out.find_last_not_of('0') + 1);
  if (out.back() == '.') out.pop_back();
}

void append_double(std::string& out, double value) {
  if (std::isnan(value)) {
    out += "NaN";
  } else if (std::isinf(value)) {
    out += value < 0 ? "-Infinity" : "Infinity";
  } else {
    fmt::format_to(std::back_inserter(out), "{}", value == 0 ? 0.0 : value);
  }
}

std::string decimal_text(Int128 units, int scale) {
  std::string text;
  append_decimal(text, units, scale);
  return text;
}

bool quick_decimal(std::string_view text, int whole_digits, int scale, Int128& units) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const size_t point = count_digits(text);
  uint64_t whole = 0;
  uint64_t fraction = 0;
  if (!quick_unsigned(text.data(), point, whole) || whole >= kPowersOfTen[whole_digits]) return false;
  int decimals = 0;
  if (point < text.size()) {
    decimals = static_cast<int>(text.size() - point - 1);
    if (text[point] != '.' || decimals > scale) return false;
    if (!quick_unsigned(text.data() + point + 1, decimals, fraction)) return false;
  }
  units = whole * kPowersOfTen[scale] + fraction * kPowersOfTen[scale - decimals];
  if (negative) units = -units;
  return true;
}

}  // namespace windowcli
