#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace windowcli {

using Int128 = __int128;

inline constexpr int kMaxDecimalDigits = 38;

inline constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxDecimalDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

template <class Narrow>
constexpr bool fits(Int128 value) {
  return value >= std::numeric_limits<Narrow>::min() && value <= std::numeric_limits<Narrow>::max();
}

constexpr Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

// The divisor is positive in all of these.
template <class T>
constexpr T floor_mod(T value, T divisor) {
  const T rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

template <class T>
constexpr T floor_div(T value, T divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <class T>
constexpr T ceil_div(T value, T divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

// Halves go away from zero.
constexpr Int128 round_div(Int128 value, Int128 divisor) {
  const Int128 rest = magnitude(value % divisor);
  const Int128 away = value < 0 ? -1 : 1;
  return value / divisor + (rest >= divisor - rest ? away : 0);
}

}  // namespace windowcli
