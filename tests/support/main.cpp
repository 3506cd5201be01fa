#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>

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

}  // namespace

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", 0);  // give RC_PARAMS another seed to try other inputs
  std::signal(SIGPIPE, SIG_IGN);
  doctest::registerReporter<ClosingLine>("closing-line", 0, true);
  doctest::Context context;
  context.addFilter("reporters", "closing-line");
  context.applyCommandLine(argc, argv);
  return context.run();
}
