#pragma once

#include <cstring>
#include <string_view>

namespace windowcli {

// Returns the end of the copy. For a few bytes, moves that overlap cost less than a call of memcpy.
[[gnu::always_inline]] inline char* copy_text(std::string_view text, char* to) {
  const char* from = text.data();
  const size_t size = text.size();
  if (size >= 16) {
    if (size > 32) return static_cast<char*>(std::memcpy(to, from, size)) + size;
    std::memcpy(to, from, 16);
    std::memcpy(to + size - 16, from + size - 16, 16);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
  return to + size;
}

}  // namespace windowcli
