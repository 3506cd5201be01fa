#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "base/integers.h"

namespace windowcli {

// A number as it was written, worth digits * 10^exponent. `digits` has no trailing zero.
struct Number {
  Int128 digits = 0;
  int exponent = 0;
  int precision = 0;          // how many digits `digits` has
  bool truncated = false;     // more than 38 were written
  bool written_whole = true;  // with no point and no exponent

  int scale() const { return exponent < 0 ? -exponent : 0; }
  int whole_digits() const { return precision + exponent > 0 ? precision + exponent : 0; }
};

enum class Rounding { Nearest, Down };

// A sign, digits, a point and an exponent: no spaces and no grouping.
std::optional<Number> parse_number(std::string_view text);
// Also reads "inf" and "nan"; what is too large for a double is infinite.
std::optional<double> parse_double(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);

// digits * 10^shift, or nothing if that takes more than 38 digits.
std::optional<Int128> shift_decimal(Int128 digits, int shift, Rounding rounding = Rounding::Nearest);
inline std::optional<Int128> in_units(const Number& number, int scale,
                                      Rounding rounding = Rounding::Nearest) {
  return shift_decimal(number.digits, number.exponent + scale, rounding);
}
double decimal_to_double(Int128 units, int scale);

inline constexpr size_t kLongestInteger = 20;
// Needs room for the longest, and returns the end.
char* write_integer(int64_t value, char* out);
void append_integer(std::string& out, int64_t value);
// units / 10^scale, with no trailing zeros.
void append_decimal(std::string& out, Int128 units, int scale);
// The shortest text that reads back as the same double.
void append_double(std::string& out, double value);
std::string decimal_text(Int128 units, int scale);

// Text given to the `quick` readers must be followed by this many readable bytes.
inline constexpr size_t kReadPadding = 64;

inline uint64_t load_word(const char* bytes) {
  static_assert(std::endian::native == std::endian::little, "words are read lowest byte first");
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Reads 1 to 8 digits at once.
[[gnu::always_inline]] inline bool quick_digits(const char* bytes, size_t count, uint64_t& value) {
  uint64_t word = (load_word(bytes) ^ 0x3030303030303030U) << (64 - 8 * count);
  if ((((word + 0x7676767676767676U) | word) & 0x8080808080808080U) != 0) return false;
  word = (word * 2561) >> 8;
  word = ((word & 0x00FF00FF00FF00FFU) * 6553601) >> 16;
  value = ((word & 0x0000FFFF0000FFFFU) * 42949672960001U) >> 32;
  return true;
}

// Reads 1 to 18 digits with no sign. Anything else is left to parse_number.
[[gnu::always_inline]] inline bool quick_unsigned(const char* bytes, size_t count, uint64_t& value) {
  if (count - 1 < 8) return quick_digits(bytes, count, value);
  if (count - 1 >= 18) return false;
  uint64_t high = 0;
  uint64_t low = 0;
  if (count > 16) {
    if (!quick_digits(bytes, count - 16, high) || !quick_digits(bytes + count - 16, 8, low)) return false;
    high = high * 100'000'000 + low;
  } else if (!quick_digits(bytes, count - 8, high)) {
    return false;
  }
  if (!quick_digits(bytes + count - 8, 8, low)) return false;
  value = high * 100'000'000 + low;
  return true;
}

inline bool quick_integer(std::string_view text, int64_t& value) {
  uint64_t size = 0;
  if (quick_unsigned(text.data(), text.size(), size)) [[likely]] {
    value = static_cast<int64_t>(size);
    return true;
  }
  if (!text.starts_with('-') || !quick_unsigned(text.data() + 1, text.size() - 1, size)) return false;
  value = -static_cast<int64_t>(size);
  return true;
}

// Reads "-12.5" as a count of 10^-scale, if it has at most `scale` decimals and `whole_digits` before them.
bool quick_decimal(std::string_view text, int whole_digits, int scale, Int128& units);

}  // namespace windowcli
