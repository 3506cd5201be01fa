#pragma once

#include <memory>
#include <vector>

namespace windowcli {

template <class T>
struct LeavesUnwritten : std::allocator<T> {
  static_assert(std::is_trivially_copyable_v<T>);

  template <class U>
  struct rebind {
    using other = LeavesUnwritten<U>;
  };
  void construct(T* /*place*/) {}
  template <class First, class... Rest>
  void construct(T* place, First&& first, Rest&&... rest) {
    std::construct_at(place, std::forward<First>(first), std::forward<Rest>(rest)...);
  }
};

// A vector whose resize(n) does not write the new elements, for columns that are about to be filled.
template <class T>
using RawVector = std::vector<T, LeavesUnwritten<T>>;

}  // namespace windowcli
