#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "base/number.h"

namespace windowcli {

// Thrown by an arena that has been given a limit, so that its user can try again with fewer rows.
struct ArenaIsFull {};

// Owns text that views point into. Every copy is followed by kReadPadding readable bytes.
class Arena {
 public:
  std::string_view copy(std::string_view text);
  // Room for the caller to fill.
  char* allocate(size_t size) {
    if (next_ == nullptr || size > room_) grow(size);
    room_ -= size;
    return (next_ += size) - size;
  }
  // So much of the last room was not needed.
  void give_back(size_t size) {
    next_ -= size;
    room_ += size;
  }

  // Ends the life of all copies, and keeps the newest page for the next ones.
  void clear();

  static constexpr size_t kNoLimit = ~size_t{0};
  void set_limit(size_t bytes) { limit_ = bytes; }
  // Takes over the other's copies, which stay where they are.
  void adopt(Arena other);

 private:
  void claim(size_t bytes);
  void grow(size_t wanted);

  std::vector<std::vector<char>> pages_;
  char* next_ = nullptr;
  size_t room_ = 0;
  size_t page_size_ = 512;
  size_t size_ = 0;
  size_t limit_ = kNoLimit;
};

}  // namespace windowcli
