// What the binary does at its limits, and under a cap on memory.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"

namespace windowcli::testing {

TEST_CASE("a file that shrinks while it is read is an error") {
  const Sandbox box;
  box.shell("{ echo event_time,__time__; seq 300000 | sed 's/.*/&,&/'; } >log.csv");
  // The pipe holds the replay back until the file has been cut.
  const Outcome outcome = box.shell(
      "set -o pipefail; windowcli replay log.csv --tumbling 1 --stream --live --format csv | "
      "{ read -r; : >log.csv; cat >/dev/null; }");
  CHECK(outcome.is_refusal_with({"log.csv shrank while it was read, from 3,977,810 bytes to 0"}));
}

TEST_CASE("a table may have as many columns as the limit, and no more") {
  const Sandbox box;
  const auto table = [](int columns, std::string_view edge, std::string_view between) {
    Names header = {"event_time"};
    while (std::ssize(header) < columns) header.push_back(fmt::format("c{}", header.size()));
    const auto line = [&](const Names& cells) {
      return fmt::format("{0}{1}{0}\n", edge, join(cells, between));
    };
    return line(header) + (between == "|" ? line(Names(columns, "---")) : "") + line(Names(columns, "1"));
  };
  for (const std::string_view edge : {"", "|"}) {
    const std::string_view between = edge.empty() ? "," : edge;
    CAPTURE(between);
    CHECK(box.run("replay", table(100'000, edge, between), "--tumbling 10 --format csv -q").out ==
          "window_start,window_end,count\n0,10,1\n");
    CHECK(box.run("replay", table(100'001, edge, between), "--tumbling 10")
              .is_refusal_with({"more columns than the limit of 100,000"}));
  }
}

TEST_CASE("JSON with many fields gives the rows that the same table gives as CSV") {
  const Sandbox box;
  constexpr int kFields = 90;
  std::string json;
  std::string csv = "event_time,__time__,__diff__";
  for (int field = 0; field < kFields; ++field) csv += fmt::format(",m.u{}", field);
  // The later rows retract the earlier, with their fields in another order, and some arrive out of order.
  for (int row = 0; row < kFields + 30; ++row) {
    const int field = row % kFields;
    const int time = field * 7 % 40;
    const int stamp = row ^ 1;
    const int diff = row < kFields ? 1 : -1;
    Names fields = {fmt::format(R"("u{}":"v{}")", field, field)};
    if (field > 0) fields.insert(diff > 0 ? fields.begin() : fields.end(), R"("u0":5)");
    json += fmt::format(R"({{"event_time":{},"__time__":{},"__diff__":{},"m":{{{}}}}})", time, stamp, diff,
                        join(fields, ",")) +
            '\n';
    Names cells(kFields);
    cells[0] = "5";
    cells[field] = fmt::format("v{}", field);
    csv += fmt::format("\n{},{},{},{}", time, stamp, diff, join(cells, ","));
  }
  for (const std::string view : {"--print dropped --cutoff 0", "--print records", "--stream --key m.u3"}) {
    const std::string flags = "--tumbling 10 --format csv -q " + view;
    const Outcome expected = box.run("replay", csv, flags);
    CHECK(rows_of(expected.out).size() > 20);
    CHECK(box.run("replay", json, flags) == expected);
  }
}

TEST_CASE("a Spark script gives the fields of JSON the same types, however many there are") {
  const Sandbox box;
  box.write("job.sql", "SELECT m.whole + 1, m.digits, CAST(m.mixed AS STRING), m.list[0] FROM t");
  const auto result_with = [&](int more_fields) {
    std::string json = R"({"m":{"whole":1,"digits":"02","mixed":3,"list":["a"]}})"
                       "\n"
                       R"({"m":{"mixed":0.5}})"
                       "\n";
    for (int field = 0; field < more_fields; ++field) json += fmt::format("{{\"m\":{{\"u{}\":1}}}}\n", field);
    box.write("t.jsonl", json);
    return box.shell("windowcli replay t.jsonl --engine spark --sql job.sql --format csv -q | tail -1");
  };
  CHECK(result_with(0).out == "2,02,3.0,a\n");
  CHECK(result_with(100) == result_with(0));
}

#ifndef WINDOWCLI_SANITIZED  // sanitizers reserve far more than any cap
TEST_CASE("memory follows the open windows" * doctest::skip(!is_thorough())) {
  const Sandbox box;
  box.write_distinct_keys("in.csv", 1'500'000);
  const std::string replay =
      "ulimit -v 150000; cat in.csv | windowcli replay --threads 1 --key key --quiet -o out.csv ";
  CHECK(box.shell(replay + "--tumbling 10 --cutoff 0 --stream").status == 0);
  CHECK(box.shell(replay + "--session 5 --engine flink").status == 0);
}

TEST_CASE("JSON whose field names vary costs what is printed") {
  const Sandbox box;
  const Outcome outcome = box.shell(
      R"(ulimit -v 150000; seq 20000 | sed 's/.*/{"event_time":&,"m":{"u&":1}}/' | )"
      "windowcli replay --threads 1 --tumbling 10 --cutoff 0 --print dropped --format csv -q | tr -cd , | wc -c");
  CHECK(outcome == Outcome{0, "20000\n", ""});
}

TEST_CASE("the text that functions make does not pile up" * doctest::skip(!is_thorough())) {
  const Sandbox box;
  box.shell("{ echo event_time,key; seq 1000 2999 | sed 's/.*/1,k&/'; echo x,bad; } >in.csv");
  const auto result_of = [&](std::string_view aggregate) {
    return box
        .shell(fmt::format("ulimit -v 150000; windowcli replay in.csv --threads 1 --tumbling 10 -q "
                           "--on-bad-row skip --format csv --agg '{}' | tail -1",
                           aggregate))
        .out;
  };
  CHECK(result_of("sum(length(repeat(key, 20000)))") == "0,10,200000000\n");
  CHECK(result_of("right(max(repeat(key, 20000)), 6)") == "0,10,9k2999\n");
}

TEST_CASE("a row whose windows cannot fit is refused before they are opened") {
  const Sandbox box;
  box.write("in.csv", "event_time\n1\n");
  for (const std::string command : {"replay --stream", "explain"}) {
    CAPTURE(command);
    CHECK(box.shell(fmt::format("ulimit -v 1000000; windowcli {} in.csv --sliding 10000000,1", command))
              .is_refusal_with({"a hop of 1 puts each row in 10,000,000 windows",
                                "the limit on memory is 976 MiB. Use a longer hop"}));
  }
  const Outcome drawn = box.shell("ulimit -v 1000000; windowcli plot in.csv --sliding 10000000,1 -o out.svg");
  CHECK(drawn.status == 0);
  CHECK(contains(drawn.err, "each row is in 10,000,000 windows, too many to draw their results"));
}

TEST_CASE("running out of memory is status 2 in every command, under any cap, and names what grew" *
          doctest::skip(!is_thorough())) {
  const Sandbox box;
  box.write_distinct_keys("in.csv", 1'500'000);
  box.shell(R"(awk '{ print $0 (NR == 1 ? ",__diff__" : ",1") }' in.csv >diffs.csv)");
  const std::string keyed = " in.csv --tumbling 1000000 --key key ";
  const std::vector<std::pair<std::string, std::string>> runs = {
      {"replay" + keyed + "--stream", "results were open"},
      {"replay" + keyed + "--threads 2 --expect golden.csv --update", "results were open"},
      {"explain" + keyed, "out of memory"},
      {"compare" + keyed + "--with '--engine flink'", "out of memory"},
      {"plot" + keyed + "-o out.svg", "out of memory"},
      {"export" + keyed + "--engine pathway -o project", "out of memory"},
      {"tune in.csv --session 5 --key key --engine flink --batch all", "out of memory"},
      {"replay in.csv --tumbling 9999999 --agg 'count_distinct(key)'", "values were kept"},
      {"replay diffs.csv --tumbling 9999999 --batch 100", "in case a later __diff__"},
      {"replay in.csv --join in.csv --on key --between 0,9999999 --engine flink-sql", "rows of a join"}};
  for (const auto& run : runs) {
    const auto command = run.first, cause = run.second;  // clang 14 cannot capture a structured binding
    for (const int cap : {70'000, 85'000, 105'000}) {
      const Outcome outcome = box.shell(fmt::format("ulimit -v {}; windowcli {} {} >/dev/null", cap, command,
                                                    contains(command, "--threads") ? "" : "--threads 1"));
      INFO(command, " under ", cap, ": ", outcome.err);
      CHECK(outcome.is_refusal_with({"out of memory"}));
      if (cap > 100'000) CHECK(contains(outcome.err, cause));
    }
  }
  CHECK(box.shell("ls -A").out == ".err\n.out\ndiffs.csv\nin.csv\n");
}
#endif

}  // namespace windowcli::testing
