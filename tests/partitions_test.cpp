// The laws of partitions, and dumps too large to be judged by their first rows.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"
#include "twin/twin.h"

namespace windowcli::testing {
namespace {

std::string stream_of(const Sandbox& box, const Scenario& scenario, const std::string& flags = "") {
  const Outcome outcome =
      box.run("replay", scenario.csv(),
              scenario.flags() + " --stream --format csv --agg 'collect_list(id)' " + flags);
  expect(outcome.status == 0, scenario.text() + outcome.err);
  return outcome.out;
}

Scenario draw_partitioned() {
  Scenario scenario = draw_scenario();
  while (!scenario.is_partitioned) scenario = draw_scenario();
  return scenario;
}

// Row i comes at i from partition i % partitions, whose event times are 100 behind for each partition before
// it.
std::string dump(int rows, int partitions, bool one_after_another) {
  std::string text = "partition,event_time,__time__\n";
  const int strides = one_after_another ? partitions : 1;
  for (int first = 0; first < strides; ++first) {
    for (int i = first; i < rows; i += strides)
      text += fmt::format("{},{},{}\n", i % partitions, 1'000'000 + i - i % partitions * 100, i);
  }
  return text;
}

}  // namespace

TEST_CASE("one partition equals none") {
  const Sandbox box;
  CHECK(holds_for(200, [&] {
    Scenario one = draw_partitioned();
    one.has_silent_partition = false;
    for (Event& event : one.events)
      event = {event.time, event.key, event.value, event.stamp, event.id,
               event.diff, 0,         "only",      0,           event.watermark};
    lay_out_partitions(one, false);
    Scenario none = one;
    none.is_partitioned = false;
    const std::string stream = replace_all(replace_all(stream_of(box, one), ",only,", ","), ",shard,", ",");
    expect_equal(stream, stream_of(box, none), one.text());
  }));
}

TEST_CASE("a dump by partition equals the interleaved file, which --live reads in the same way") {
  const Sandbox box;
  CHECK(holds_for(200, [&] {
    Scenario by_partition = draw_partitioned();
    Scenario interleaved = by_partition;
    lay_out_partitions(by_partition, true);
    lay_out_partitions(interleaved, false);
    const std::string stream = stream_of(box, interleaved);
    expect_equal(stream_of(box, by_partition), stream, by_partition.text());

    if (interleaved.events.empty()) return;
    Names names = {interleaved.has_silent_partition ? "silent" : interleaved.events[0].partition};
    for (const Event& event : interleaved.events) names.push_back(event.partition);
    interleaved.has_silent_partition = false;
    expect_equal(stream_of(box, interleaved, "--live --partitions " + join(names, ",")), stream,
                 interleaved.text());
  }));
}

TEST_CASE("partitions that show only late in a large dump count from the start") {
  const Sandbox box;
  for (const int partitions : {3, 3000}) {
    CAPTURE(partitions);
    for (const std::string engine : {"flink", "ibm-streams", "kafka-streams"}) {
      CAPTURE(engine);
      const std::string flags =
          "--tumbling 50 --partition partition --stream --format csv --fail-on-drop --quiet --engine " +
          engine;
      const Outcome interleaved = box.run("replay", dump(30'000, partitions, false), flags);
      CHECK(interleaved.status == 0);
      CHECK((box.run("replay", dump(30'000, partitions, true), flags) == interleaved));
    }
  }
  const std::string in_order = dump(30'000, 1, false);
  const std::string flags = "--engine flink --tumbling 50 --partition partition --no-flush --format csv";
  CHECK(rows_of(box.run("replay", in_order, flags).out).size() == 599);
  const Outcome held = box.run("replay", in_order + "straggler,5,30000\n", flags);
  CHECK(rows_of(held.out).empty());
  CHECK(contains(held.err, "partition straggler holds the watermark back"));
}

TEST_CASE("a skipped row neither counts as a partition nor raises a processing time") {
  const Sandbox box;
  const std::string flags =
      "--engine flink --tumbling 50 --partition partition --stream --on-bad-row skip --format csv";
  for (const bool one_after_another : {false, true}) {
    const std::string clean = dump(300, 3, one_after_another);
    const std::string dirty = replace_all(clean, "__time__\n", "__time__\n0,soon,250\nghost,soon,0\n,5,0\n");
    const Outcome outcome = box.run("replay", dirty, flags);
    CHECK(outcome.out == box.run("replay", clean, flags).out);
    CHECK(contains(outcome.err, "3 bad rows"));
  }
}

}  // namespace windowcli::testing
