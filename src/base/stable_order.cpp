#include "base/stable_order.h"

#include <algorithm>
#include <numeric>

namespace windowcli {

std::vector<size_t> stable_order(size_t count, absl::FunctionRef<bool(size_t, size_t)> less) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), less);
  return order;
}

}  // namespace windowcli
