#include "cli/process.h"

#include <csignal>

#include "base/memory.h"
#include "cli/command.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace windowcli {

int run_process(int argc, char** argv) {
  // A closed pipe or a full quota then shows as a failed write, which is handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  exit_when_memory_runs_out();
#ifdef __GLIBC__
  // Blocks are freed and made again all the time. Giving their pages back each time costs a third of a run.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
  return static_cast<int>(run_command_line({argv + 1, argv + argc}, standard_console()));
}

}  // namespace windowcli
