#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "support/property.h"

namespace {

// Ends the output with the plain line that `windowcli test` ends with.
class ClosingLine : public doctest::ConsoleReporter {
 public:
  using ConsoleReporter::ConsoleReporter;

  void test_run_end(const doctest::TestRunStats& stats) override {
    ConsoleReporter::test_run_end(stats);
    s << stats.numTestCasesPassingFilters - stats.numTestCasesFailed << " passed, "
      << stats.numTestCasesFailed << " failed\n";
  }
};

// Runs each test case in a process of its own, as many at a time as there are cores. Only failures are shown.
int run_in_parallel() {
  int count = 0;
  int skipped = 0;
  for (const doctest::detail::TestCase& test : doctest::detail::getRegisteredTests())
    ++(test.m_skip ? skipped : count);
  windowcli::testing::announce_seed();
  int passed = 0;
  unsigned running = 0;
  const auto wait_for_one = [&] {
    int status = -1;
    wait(&status);
    passed += status == 0 ? 1 : 0;
    --running;
  };
  for (int number = 1; number <= count; ++number, ++running) {
    if (running == std::max(std::thread::hardware_concurrency(), 1U)) wait_for_one();
    if (fork() != 0) continue;
    doctest::Context context;
    context.setOption("first", number);
    context.setOption("last", number);
    context.setOption("minimal", true);
    return context.run();
  }
  while (running > 0) wait_for_one();
  if (skipped > 0) std::cout << "THOROUGH=1 runs " << skipped << " more, and eight times the random inputs\n";
  std::cout << passed << " passed, " << count - passed << " failed\n";
  return passed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", 0);  // give RC_PARAMS another seed to try other inputs
  std::signal(SIGPIPE, SIG_IGN);
  if (argc == 1) return run_in_parallel();
  doctest::registerReporter<ClosingLine>("closing-line", 0, true);
  doctest::Context context;
  context.addFilter("reporters", "closing-line");
  context.applyCommandLine(argc, argv);
  return context.run();
}
