// Many keys are split among the threads, which must not show.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.h"
#include "support/sandbox.h"

namespace windowcli::testing {
namespace {

// Some keys are long, some rows are late, and `odd_rows` stand in the middle.
std::string rows_of_many_keys(std::string_view odd_rows = "") {
  std::string csv = "event_time,key,value,__time__\n";
  for (int64_t row = 0; row < 24'000; ++row) {
    const int64_t key = row * 7919 % 9001;
    csv += fmt::format("{},{}{},{},{}\n", 20'000 + row - (row % 89 == 88 ? row % 15'000 : 0),
                       key % 5 == 0 ? "a long key " : "k", key, row % 100, row / 50);
    if (row == 12'000) csv += odd_rows;
  }
  return csv;
}

Outcome on_any_threads(const Sandbox& box, const std::string& flags) {
  const std::string job = "windowcli replay in.csv --format csv " + flags;
  Outcome alone = box.shell(job + " --threads 1");
  CHECK_MESSAGE(alone == box.shell(job + " --threads 3"), job);
  return alone;
}

TEST_CASE("the table and the notices of many keys are the same on any threads" *
          doctest::test_suite("threads")) {
  const Sandbox box;
  box.write("in.csv", rows_of_many_keys());
  box.write("job.sql", R"(CREATE TABLE t (event_time BIGINT, `key` STRING, `value` INT,
  ts AS TO_TIMESTAMP_LTZ(event_time, 3), WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka');
SELECT window_start, window_end, `key`, SUM(`value`) + 1 AS n
FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND) GROUP BY window_start, window_end, `key`;)");
  CHECK(on_any_threads(box, "--sql job.sql").out.size() > 100'000);
  for (const char* flags : {
           "--tumbling 6000 --agg 'first(value)' --agg 'median(value)'",
           "--engine pathway --sliding 8000,4000 --cutoff 500 --where 'value > 5' --having 'count > 0'",
           "--engine flink --tumbling 5000 --lag 100 --cutoff 2000 --no-flush",
           "--engine spark --tumbling 5000 --lag 100 --print records",
           "--engine kafka-streams --session 9500 --cutoff 100 --batch 1",
       }) {
    CHECK(on_any_threads(box, fmt::format("--key key {}", flags)).out.size() > 100'000);
  }
}

TEST_CASE("of several faults among many keys, the first is told on any threads" *
          doctest::test_suite("threads")) {
  const Sandbox box;
  std::string overflows;
  for (int row = 0; row < 12; ++row)
    overflows += fmt::format("32000,big{},{},240\n", row / 2, (int64_t{5} << 60) + row);
  const std::string job = "--key key --engine flink --tumbling 5000 --agg 'sum(value)'";
  box.write("in.csv", rows_of_many_keys(overflows) + "soon,k,1,999\n");
  CHECK(on_any_threads(box, job).is_refusal_with({"overflow"}));
  box.write("in.csv", rows_of_many_keys() + "soon,k,1,999\n");
  CHECK(on_any_threads(box, job).is_refusal_with({"line 24002"}));
}

}  // namespace
}  // namespace windowcli::testing
