#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

namespace windowcli {

// The numbers below `count`, sorted by `less`. Those that tie keep their order.
std::vector<size_t> stable_order(size_t count, absl::FunctionRef<bool(size_t, size_t)> less);

// For lists that are short or seldom sorted: the standard sorts are compiled anew for each use.
template <class T, class Less>
void sort_stably(std::vector<T>& items, const Less& less) {
  std::vector<T> sorted;
  for (const size_t i :
       stable_order(items.size(), [&](size_t a, size_t b) { return less(items[a], items[b]); }))
    sorted.push_back(std::move(items[i]));
  items.swap(sorted);
}

}  // namespace windowcli
