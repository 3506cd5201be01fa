#pragma once

#include <cstddef>

// The searches of <algorithm>, over a whole range. Those of the standard library, std::ranges' too, take four
// times as long to compile, and there are over 150 uses.
namespace windowcli {

template <class Range, class Test>
constexpr auto find_if(Range& range, const Test& holds) {
  auto item = range.begin();
  while (item != range.end() && !holds(*item)) ++item;
  return item;
}

template <class Range, class Test>
constexpr bool any_of(const Range& range, const Test& holds) {
  for (const auto& item : range) {
    if (holds(item)) return true;
  }
  return false;
}

template <class Range, class Test>
constexpr bool none_of(const Range& range, const Test& holds) {
  return !any_of(range, holds);
}

template <class Range, class Test>
constexpr bool all_of(const Range& range, const Test& holds) {
  for (const auto& item : range) {
    if (!holds(item)) return false;
  }
  return true;
}

template <class Range, class Test>
constexpr ptrdiff_t count_if(const Range& range, const Test& holds) {
  ptrdiff_t count = 0;
  for (const auto& item : range) count += holds(item) ? 1 : 0;
  return count;
}

}  // namespace windowcli
