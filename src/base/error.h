#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace windowcli {

// Bad usage, bad input or a failed write. The message is for the user, and the exit status is 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An error about values, which may not arise once the types and the order of the rows are known for sure.
class ValueError : public Error {
 public:
  explicit ValueError(const std::string& message, int64_t row_line = 0) : Error(message), line(row_line) {}
  int64_t line;  // 0 if no one row is at fault
};

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace windowcli
