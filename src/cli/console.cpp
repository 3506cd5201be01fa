#include "cli/console.h"

#include <unistd.h>

namespace windowcli {

Console standard_console() {
  const auto write_error = [](std::string_view text) {
    try {
      File(STDERR_FILENO, "standard error").write(text);
    } catch (...) {
      return;  // there is nowhere left to say so
    }
  };
  return {[](std::string_view bytes) { File(STDOUT_FILENO, "standard output").write(bytes); }, write_error,
          isatty(STDIN_FILENO) != 0, isatty(STDOUT_FILENO) != 0, isatty(STDERR_FILENO) != 0};
}

}  // namespace windowcli
