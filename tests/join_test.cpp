// Joins against their twins, and against a batch join of the same rows.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"
#include "twin/joins.h"
#include "twin/script_joins.h"

namespace windowcli::testing::joins {
namespace {

template <class Lines>
std::string as_lines(const Lines& lines) {
  return join(Names(lines.begin(), lines.end()), "\n");
}

class JoinBox {
 public:
  Outcome run(const std::string& command, const Setup& setup, const std::string& more) const {
    box_.write("right.csv", setup.csv(1));
    Outcome outcome = box_.run(command, setup.csv(0),
                               fmt::format("--join {} {} {}", box_.path("right.csv"), setup.flags(), more));
    expect(outcome.status != 2, outcome.err + describe(setup));
    return outcome;
  }

  // As Answer names them, each with its shortfall.
  std::map<std::string, std::string> lost_pairs(const Setup& setup) const {
    std::map<std::string, std::string> pairs;
    for (Names cells : rows_of(run("replay", setup, "--print dropped --format csv").out)) {
      cells.resize(12);
      const std::string name = fmt::format("{},{},{}", cells[7].empty() ? "0" : cells[7], cells[3], cells[5]);
      if (cells[0] == "pair")
        expect(pairs.emplace(name, cells[11]).second, name + " is listed twice" + describe(setup));
    }
    return pairs;
  }

  static std::string describe(const Setup& setup) {
    return fmt::format("\n{}\n{}{}", setup.flags(), setup.csv(0), setup.csv(1));
  }

 private:
  Sandbox box_;
};

Setup with_more_patience(Setup setup, int64_t more) {
  for (std::optional<int64_t>& lag : setup.lags) {
    if (lag) *lag += more;
  }
  if (!setup.lags[1]) setup.cutoff = setup.cutoff.value_or(0) + more;
  return setup;
}

TEST_CASE("tune finds the least wait with which a join meets its budget, and replay agrees") {
  const JoinBox box;
  CHECK(holds_for(150, [&] {
    Setup setup = draw_setup();
    const bool varies_lag = setup.engine == "flink-sql" || setup.engine == "spark";
    if (setup.engine.starts_with("pathway") && setup.size > 0) return;  // its window join takes no cutoff
    const std::string budget = fmt::format("--max-loss {}", pick({0, 0, 2}));
    const Outcome tuned = box.run("tune", setup, budget + " --format csv");
    const std::string context = tuned.out + budget + JoinBox::describe(setup);
    const auto meets_budget = [&](int64_t value) {
      if (varies_lag) setup.lags = {value, value};
      if (!varies_lag) setup.cutoff = value;
      return box.run("replay", setup, budget).status == 0;
    };
    expect(meets_budget(1000) == (tuned.status == 0), context);
    int marks = 0;
    for (const Names& row : rows_of(tuned.out)) {
      const int64_t value = std::stoll(row[1]);
      const bool is_met = meets_budget(value);
      const Answer answer = answer_of(setup);
      const auto is_lost = [&](const std::string& pair) { return !answer.met.contains(pair); };
      expect(std::stoll(row[4]) == std::ssize(box.lost_pairs(setup)), context);
      if (row[4] != "0")
        expect(std::any_of(answer.in_batch_join.begin(), answer.in_batch_join.end(), is_lost), context);
      if (row[3] == "true") expect(is_met && (value == 0 || !meets_budget(value - 1)), context);
      if (row.back() == "true") expect(is_met, context);
      marks += static_cast<int>(std::count(row.begin(), row.end(), "true"));
    }
    expect(marks == (tuned.status == 0 ? 2 : 0), context);
  }));
}

TEST_CASE("a join emits what its twin does, and its table is the sum of its stream") {
  const JoinBox box;
  CHECK(holds_for(600, [&] {
    const Setup setup = draw_setup();
    std::multiset<std::string> stream;
    std::map<std::string, int64_t> sums;
    for (const Names& cells : rows_of(box.run("replay", setup, "--stream --format csv").out)) {
      stream.insert(join(cells, ","));
      sums[join(Names(cells.begin(), cells.end() - 2), ",")] += cells.back() == "1" ? 1 : -1;
    }
    expect_equal(as_lines(stream), as_lines(answer_of(setup).stream), JoinBox::describe(setup));
    const std::string table = box.run("replay", setup, "--format csv").out;
    const std::vector<std::string_view> lines = split(table, '\n');
    for (size_t i = 1; i + 1 < lines.size(); ++i) --sums[std::string(lines[i])];
    expect(std::all_of(sums.begin(), sums.end(), [](const auto& sum) { return sum.second == 0; }),
           table + JoinBox::describe(setup));
  }));
}

TEST_CASE("the lost pairs are those that a batch join has beside, and each shortfall keeps its pair") {
  const JoinBox box;
  int64_t remedies = 0;
  CHECK(holds_for(400, [&] {
    const Setup setup = draw_setup();
    const Answer answer = answer_of(setup);
    Names expected;
    std::set_difference(answer.in_batch_join.begin(), answer.in_batch_join.end(), answer.met.begin(),
                        answer.met.end(), std::back_inserter(expected));
    Names listed;
    for (const auto& [pair, shortfall] : box.lost_pairs(setup)) {
      listed.push_back(pair);
      if (shortfall.empty()) continue;
      ++remedies;
      expect(answer_of(with_more_patience(setup, std::stoll(shortfall))).met.contains(pair),
             fmt::format("{} more does not keep {}{}", shortfall, pair, JoinBox::describe(setup)));
    }
    expect_equal(as_lines(listed), as_lines(expected), JoinBox::describe(setup));
    if (!expected.empty())
      expect(box.run("replay", setup, "--fail-on-drop").status == 1, JoinBox::describe(setup));
  }));
  CHECK(remedies > among_tried(100));
}

TEST_CASE("explain says of any two rows whether they met, were lost, or are no pair") {
  const JoinBox box;
  CHECK(holds_for(200, [&] {
    Setup setup = draw_setup();
    setup.batches.push_back({{0, 0, "a", draw(25, 45)}, {1, 0, "a", draw(25, 45)}});
    std::array<int64_t, 2> lines = {1, 1};
    for (std::vector<Record>& batch : setup.batches) {
      for (Record& row : batch) row.line = ++lines[row.side];
    }
    const int64_t left = draw(2, lines[0]);
    const int64_t right = draw(2, lines[1]);
    const Answer answer = answer_of(setup);
    const auto is_theirs = [&](const std::string& pair) {
      return pair.ends_with(fmt::format(",{},{}", left, right));
    };
    const auto met = std::count_if(answer.met.begin(), answer.met.end(), is_theirs);
    const auto in_batch = std::count_if(answer.in_batch_join.begin(), answer.in_batch_join.end(), is_theirs);
    const std::string text =
        box.run("explain", setup, fmt::format("--row left:{} --partner right:{}", left, right)).out;
    const std::string context = fmt::format("{} and {}\n{}{}", left, right, text, JoinBox::describe(setup));
    expect(contains(text, " pairs with ") == (met > 0), context);
    expect(contains(text, " never meet") == (in_batch > met), context);
    expect(contains(text, "no pair in a batch join either") == (in_batch + met == 0), context);
  }));
}

TEST_CASE("a regular or a temporal join in a script emits what its twin does") {
  const Sandbox box;
  CHECK(holds_for(300, [&] {
    const ScriptSetup setup = draw_script_setup();
    box.write("job.sql", setup.script());
    box.write("right.csv", setup.rows.csv(1));
    box.write("left.csv", setup.rows.csv(0));
    const Outcome outcome = box.shell(
        "windowcli replay --sql job.sql --table l=left.csv --table r=right.csv --stream --format csv");
    const std::string context = outcome.err + setup.script() + setup.rows.csv(0) + setup.rows.csv(1);
    expect(outcome.status == 0, context);
    std::multiset<std::string> stream;
    for (const Names& cells : rows_of(outcome.out)) stream.insert(join(cells, ","));
    expect_equal(as_lines(stream), as_lines(stream_of(setup)), context);
  }));
}

TEST_CASE("one side of a join may be a pipe, which is read twice to count the losses, but not both") {
  const Sandbox box;
  box.write("left.csv", "event_time,__time__\n10,1\n30,2\n");
  const std::string right = "printf 'event_time,__time__\\n31,3\\n12,4\\n' | windowcli replay ";
  const Outcome piped = box.shell(right + "left.csv --join - --between 0,5 --engine flink-sql --format csv");
  CHECK(piped.out == "left.event_time,right.event_time\n30,31\n");
  CHECK(contains(piped.err, "1 pair that a batch join would give was lost"));
  CHECK(box.shell(right + "--join - --between 0,5")
            .is_refusal_with({"both the left input and the right input"}));
}

TEST_CASE("a join whose rows are on time gives the same by the quick way and the exact one") {
  const Sandbox box;
  int64_t with_pairs = 0;
  CHECK(holds_for(24, [&] {
    const auto keys = pick<int64_t>({1, 40, 3000});
    const auto prefix = pick<std::string>({"k", "a key of many bytes "});
    const auto disorder = pick<int64_t>({0, 30, 2500});
    std::mt19937 dice(draw(0, 1000));
    for (const std::string name : {"left.csv", "right.csv"}) {
      std::string csv = "event_time,key,__time__\n";
      for (int64_t row = 0; row < 5000; ++row) {
        const int64_t time = 5000 + row - static_cast<int64_t>(dice() % (disorder + 1));
        csv += fmt::format("{},{}{},{}\n", time, prefix, dice() % keys, row / 50);
      }
      box.write(name, csv);
      box.write("late-" + name, csv + "10,of no other row,100\n");  // which only the exact way can judge
    }
    const int64_t low = draw(-keys, keys);
    const std::string job = fmt::format(
        "windowcli replay --join right.csv --on key --engine {} --lag {} {} --stream --format csv",
        pick<std::string>({"flink-sql", "spark"}), disorder + 1 + std::abs(low),
        one_in(3) ? fmt::format("--sliding {},{}", 2 * keys, keys)
                  : fmt::format("--between={},{}", low, low + keys));
    const Outcome quick = box.shell(job + " left.csv");
    expect(quick.status == 0 && quick.out == box.shell(job + " late-left.csv").out, job + quick.err);
    with_pairs += quick.out.size() > 10'000 ? 1 : 0;
  }));
  CHECK(with_pairs > among_tried(12));
}

TEST_CASE("a join of many blocks is the same on any threads, and stops at a bad row of either side" *
          doctest::test_suite("threads")) {
  const Sandbox box;
  for (const int side : {0, 1}) {
    std::string csv = "event_time,key,__time__\n";
    for (int row = 0; row < 30'000; ++row)
      csv += fmt::format("{},key-number-{},{}\n", 100 + row - (row % 97 == side ? 60 : 0),
                         row * (side + 2) % 11, row / 7);
    box.write(side == 0 ? "left.csv" : "right.csv", csv);
    if (side == 1) box.write("bad.csv", csv + "soon,a,9999\n");
  }
  const std::string job =
      "windowcli replay left.csv --on key --between 0,9 --how full --engine flink-sql --lag 5 --stream --format csv --join ";
  const Outcome alone = box.shell(job + "right.csv --threads 1");
  CHECK(contains(alone.err, "pairs that a batch join would give were lost"));
  CHECK(alone == box.shell(job + "right.csv --threads 4"));
  CHECK(box.shell(job + "bad.csv --threads 4").is_refusal_with({"bad.csv, line 30002"}));
}

}  // namespace
}  // namespace windowcli::testing::joins
