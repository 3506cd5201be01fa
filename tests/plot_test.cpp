// The picture that plot draws, and what it costs. The page itself is tested in tests/browser.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"

namespace windowcli::testing {

TEST_CASE("plot says how many windows a row is in, when they are too many to follow") {
  const Sandbox box;
  const Outcome plotted =
      box.run("plot", "event_time\n7\n", "--sliding 200000,1 -o " + box.path("plot.html"));
  CHECK(plotted.status == 0);
  CHECK(
      contains(plotted.err, "each row is in 200,000 windows, too many to draw their results. A longer hop"));
  CHECK(box.read("plot.html").size() < 2'000'000);

  box.write("rows.csv", "event_time,id\n7,a\n");
  CHECK(box.shell("windowcli plot rows.csv --join rows.csv --on id --sliding 200000,1 -o plot.svg")
            .is_refusal_with({"200,000 windows", "hop"}));
}

TEST_CASE("a plot of many windows with the same bounds keeps a sample of them") {
  std::string input = "event_time\n";
  for (int i = 0; i < 5000; ++i) input += "0\n";
  const Sandbox box;
  REQUIRE(box.run("plot", input, "--engine flink --count-window 1 -o " + box.path("plot.svg")).status == 0);
  CHECK(contains(box.read("plot.svg"), "window (1 in 16)"));
}

TEST_CASE("the picture names the colours of keys, and keeps all of a long command") {
  const Sandbox box;
  const std::string column(40, 'k');
  REQUIRE(box.run("plot", "event_time," + column + "\n1,north\n2,south\n",
                  fmt::format("--engine flink --session 5 --key {0} --partition {0} -o {1}", column,
                              box.path("plot.svg")))
              .status == 0);
  const std::string picture = box.read("plot.svg");
  CHECK(contains(picture, ">north</text>"));
  CHECK(contains(picture, ">south</text>"));
  CHECK(contains(picture, ">--partition " + column + "</text>"));
}

// The sanitizers reserve more address space than any cap allows.
#ifndef WINDOWCLI_SANITIZED
TEST_CASE("plot keeps only the windows that it draws, and exits 2 when memory runs out" *
          doctest::skip(!is_thorough())) {
  const Sandbox box;
  box.write_distinct_keys("keys.csv", 300'000);
  const auto plot_within = [&](int megabytes) {
    return box.shell(fmt::format(
        "ulimit -v {}000; windowcli plot keys.csv --threads 1 --session 5 --key key --quiet -o plot.svg",
        megabytes));
  };
  CHECK(plot_within(260).status == 0);
  CHECK(plot_within(50).is_refusal_with({"out of memory"}));
  for (const int megabytes : {70, 100}) {
    CAPTURE(megabytes);
    const Outcome plotted = plot_within(megabytes);
    CHECK((plotted.status == 0 || plotted.is_refusal_with({"out of memory"})));
  }
}
#endif

}  // namespace windowcli::testing
