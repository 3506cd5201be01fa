// What explain says must be so: its sums and inequalities hold, its waits end when it says, and its remedies
// work on the twin.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"
#include "twin/twin.h"

namespace windowcli::testing {
namespace {

// "10 - 1 + 5"
const std::string kSumPattern = R"((-?\d+(?: [-+] \d+)*))";
const std::string kBoundsPattern = R"(\[(-?\d+), (-?\d+)[\])])";

int64_t value_of_sum(const std::string& sum) {
  const std::string terms = replace_all(replace_all(sum, "- ", "-"), "+ ", "");
  int64_t total = 0;
  for (const std::string_view term : split(terms, ' ')) total += std::stoll(std::string(term));
  return total;
}

template <class... Parts>
bool says(const std::string& sentence, const std::string& pattern, Parts*... parts) {
  static std::map<std::string, RE2> compiled;
  return RE2::PartialMatch(sentence, compiled.try_emplace(pattern, pattern).first->second, parts...);
}

std::string story_of(const Sandbox& box, const Scenario& scenario, const std::string& flags = "") {
  const Outcome outcome = box.run("explain", scenario.csv(), scenario.flags() + ' ' + flags);
  expect(outcome.status == 0, scenario.text() + outcome.err);
  return outcome.out;
}

// Follows a story as its reader would, knowing only what it has been told.
class StoryReader {
 public:
  StoryReader(const Scenario& scenario, std::map<std::string, int>& claims)
      : scenario_(scenario), claims_(claims) {}

  void read(const std::string& story) {
    context_ = story + scenario_.text();
    for (const std::string_view line : split(story, '\n')) {
      sentence_ = line;
      if (sentence_.starts_with("End of input") || sentence_.starts_with("Summary")) return;
      if (sentence_.empty()) end_batch();
      follow_clock();
      follow_row();
      check_numbers();
      follow_result();
    }
  }

 private:
  struct Wait {
    std::string kind;
    WindowName window;
    std::string partition;
    int64_t deadline = 0;
    bool for_counted_row = false;  // and not for the clock
    bool for_next_batch = false;
    int64_t told_in_batch = 0;
  };
  struct Progress {
    int64_t clock = -kInfinity;
    int64_t latest_counted = -kInfinity;
    bool rose = false;  // in this batch
    bool added = false;
  };

  void claim(const std::string& kind, bool holds) {
    ++claims_[kind];
    expect(holds, fmt::format("'{}' is false at: {}\n{}", kind, sentence_, context_));
  }

  // Whose clock the sentence speaks of.
  std::string partition() const {
    std::string name;
    if (scenario_.runs_apart()) says(sentence_, R"(\b(p\d)\b)", &name);
    return name;
  }

  void follow_clock() {
    Progress& now = now_[partition()];
    int64_t value = 0;
    std::string sum;
    if (says(sentence_, R"(^Batch (\d+))", &value) && scenario_.engine == "streamsets") now.clock = value;
    if (says(sentence_, R"( is (-?\d+), where it starts)", &value) && now.clock == -kInfinity)
      now.clock = value;
    if (!says(sentence_, R"((?:moves the .* to|watermark rises to) (-?\d+))", &value)) return;
    claim("rise", value > now.clock);
    if (says(sentence_, R"(to -?\d+ \()" + kSumPattern, &sum)) claim("sum", value == value_of_sum(sum));
    now.clock = value;
    now.rose = true;
  }

  void follow_row() {
    int64_t time = 0;
    WindowName joined;
    if (!says(sentence_, R"(time (-?\d+).*\) (?:counts in|takes its row out of) .*?)" + kBoundsPattern, &time,
              &joined.start, &joined.end))
      return;
    Progress& now = now_[partition()];
    now.latest_counted = std::max(now.latest_counted, time);
    now.added = true;
    if (scenario_.shape != Scenario::Shape::Session) return;
    std::erase_if(waits_, [&](const auto& wait) {
      return wait.second.window.start >= joined.start && wait.second.window.end <= joined.end;
    });
  }

  void check_numbers() {
    const int64_t clock = now_[partition()].clock;
    int64_t value = 0;
    std::string relation;
    std::string sum;
    if (says(sentence_, R"((?:watermark|stream time)[ \w]* is (-?\d+))", &value))
      claim("reading", value == clock);
    if (says(sentence_, R"(, (?:and|as) (-?\d+) (>=|>|<|=) )" + kSumPattern, &value, &relation, &sum)) {
      const int64_t other = value_of_sum(sum);
      claim(relation, relation == "<"   ? value < other
                      : relation == ">" ? value > other && value == clock
                      : relation == "=" ? value == other && value == clock
                                        : value >= other && value == clock);
    }
    if (says(sentence_, ", as the [a-z ]+ has reached " + kSumPattern, &sum))
      claim("has reached", clock >= value_of_sum(sum));
    if (says(sentence_, "before this batch had reached " + kSumPattern, &sum))
      claim("had reached", before_[partition()].clock >= value_of_sum(sum));
  }

  void follow_result() {
    std::string result;
    std::string verb;
    if (!says(sentence_, R"(^  (\[.*?) (is held|is emitted|is not emitted|is revised|leaves))", &result,
              &verb))
      return;
    if (verb != "is held") {
      const auto wait = waits_.extract(result);
      if (wait) claim("end of " + wait.mapped().kind, is_over(wait.mapped()));
      return;
    }
    Wait wait{.partition = partition(), .told_in_batch = batch_};
    std::string sum;
    says(sentence_, kBoundsPattern, &wait.window.start, &wait.window.end);
    says(sentence_, "held until (.*?) " + kSumPattern, &wait.kind, &sum);
    wait.kind =
        replace_all(replace_all(wait.kind, "stream time", "watermark"), "processing time", "watermark");
    wait.deadline = value_of_sum(sum);
    wait.for_counted_row = wait.kind.ends_with(" at");
    wait.for_next_batch = wait.kind.starts_with("a batch");
    waits_[result] = wait;
  }

  bool is_over(const Wait& wait) {
    const Progress& now = now_[wait.partition];
    const Progress& judged = wait.for_next_batch ? before_[wait.partition] : now;
    if (wait.for_next_batch && !now.added) return false;
    if (contains(wait.kind, "next rises") && (!now.rose || wait.told_in_batch == batch_)) return false;
    return (wait.for_counted_row ? judged.latest_counted : judged.clock) >= wait.deadline;
  }

  void end_batch() {
    for (const auto& [result, wait] : waits_) {
      sentence_ = fmt::format("{}, in batch number {}", result, batch_);
      claim(wait.kind, !is_over(wait));
    }
    sentence_.clear();
    for (auto& [name, now] : now_) now.rose = now.added = false;
    before_ = now_;
    ++batch_;
  }

  const Scenario& scenario_;
  std::map<std::string, int>& claims_;
  std::string context_;
  std::string sentence_;
  int64_t batch_ = 1;
  std::map<std::string, Progress> now_;  // by partition, where they run apart
  std::map<std::string, Progress> before_;
  std::map<std::string, Wait> waits_;  // by result
};

// One more batch, with a row in each partition.
void add_batch(Scenario& scenario, int64_t time, std::optional<int64_t> watermark) {
  std::set<std::string> partitions;
  for (const Event& event : scenario.events) partitions.insert(event.partition);
  if (scenario.has_silent_partition) partitions.insert("silent");
  const int64_t stamp = scenario.engine == "streamsets" ? time : scenario.events.back().stamp + 1;
  const auto key = pick<std::string>({"a", "b", "c"});
  for (const std::string& partition : partitions) {
    const int64_t line = std::ssize(scenario.events) + 2;
    scenario.events.push_back({.time = time,
                               .key = key,
                               .stamp = stamp,
                               .line = line,
                               .partition = partition,
                               .watermark = watermark});
  }
}

// It may lie between two windows, or be dropped.
bool last_row_counts(const Scenario& scenario) {
  const Event& row = scenario.events.back();
  Scenario flushed = scenario;
  flushed.flush = true;
  for (const auto& [window, rows] : run_twin(flushed).table) {
    for (const Event& member : rows) {
      if (member.line == row.line) return true;
    }
  }
  return false;
}

int64_t results_of(const Scenario& scenario, const WindowName& bounds) {
  const std::vector<Firing> firings = run_twin(scenario).firings;
  return std::count_if(firings.begin(), firings.end(), [&](const Firing& firing) {
    return firing.window.start == bounds.start && firing.window.end == bounds.end;
  });
}

}  // namespace

TEST_CASE("explain's numbers hold, and each result leaves just when it says") {
  const Sandbox box;
  std::map<std::string, int> claims;
  for (const std::string& engine : engine_names()) {
    CAPTURE(engine);
    CHECK(holds_for(150, [&] {
      Scenario scenario = draw_scenario(engine);
      // A longer list of windows is cut short, and a much longer story gives way to its summary.
      while (scenario.events.size() > 24 ||
             (scenario.shape == Scenario::Shape::Grid && scenario.size > 4 * scenario.hop))
        scenario = draw_scenario(engine);
      if (scenario.delay && one_in(2)) scenario.cutoff = draw(-6, -1);
      StoryReader(scenario, claims).read(story_of(box, scenario));
    }));
  }
  for (const std::string kind :
       {">=", ">", "<", "=", "sum", "rise", "reading", "has reached", "had reached", "the watermark reaches",
        "the watermark next rises to", "a row at", "end of a row at", "a batch adds a row after one at",
        "a batch adds a row after the watermark has reached"}) {
    CAPTURE(kind);
    CHECK((claims[kind] > 0 || !is_thorough()));  // the rarest need all the inputs
  }
}

TEST_CASE("what explain says would keep a row does, and for fixed windows one less does not") {
  const Sandbox box;
  int remedies = 0;
  CHECK(holds_for(400, [&] {
    const Scenario scenario = draw_scenario();
    for (const int64_t line : run_twin(scenario).dropped_lines) {
      const std::string story = story_of(box, scenario, fmt::format("--row {}", line));
      std::string setting;
      int64_t value = 0;
      const auto drops = [&](int64_t tried) {
        return run_twin(with_setting(scenario, setting, tried)).dropped_lines.contains(line);
      };
      if (says(story, R"(No (\w+) would keep it)", &setting))
        expect(drops(kAmpleValue), story + scenario.text());
      if (contains(story, "while it was idle")) {
        Scenario patient = scenario;
        patient.idle_timeout = kAmpleValue;
        expect(!run_twin(patient).dropped_lines.contains(line), story + scenario.text());
      }
      if (!says(story, R"(A (\w+) of (-?\d+) would keep it)", &setting, &value)) continue;
      expect(!drops(value) && (scenario.shape != Scenario::Shape::Grid || drops(value - 1)),
             story + scenario.text());
      ++remedies;
    }
  }));
  CHECK(remedies > among_tried(100));
}

TEST_CASE("the cutoff that explain says would store a Kafka session does") {
  const Sandbox box;
  int remedies = 0;
  CHECK(holds_for(200, [&] {
    Scenario scenario;
    while (scenario.shape != Scenario::Shape::Session) scenario = draw_scenario("kafka-streams");
    int64_t line = 0;
    int64_t cutoff = 0;
    const std::string story = story_of(box, scenario);
    if (!says(story, R"(line (\d+) \(.*A cutoff of (\d+) would store it)", &line, &cutoff)) return;

    // A copy of the row that comes right after it shares a result with it only if it was stored.
    Events& events = scenario.events;
    events.erase(
        std::find_if(events.begin(), events.end(), [&](const Event& e) { return e.line == line; }) + 1,
        events.end());
    events.push_back(events.back());
    scenario.emit = "updates";
    const auto rows_in_last_result = [&](int64_t tried) {
      return run_twin(with_setting(scenario, "cutoff", tried)).firings.back().rows.size();
    };
    expect(rows_in_last_result(cutoff - 1) == 1 && rows_in_last_result(cutoff) > 1, story + scenario.text());
    ++remedies;
  }));
  CHECK(remedies > among_tried(10));
}

TEST_CASE("what explain says would release the first result that is still held does") {
  const Sandbox box;
  int remedies = 0;
  CHECK(holds_for(1000, [&] {
    Scenario scenario = draw_scenario();
    // With these, a release can remove a result rather than emit it.
    if (scenario.has_corrections || scenario.no_keep_results) return;
    scenario.flush = false;
    const std::string story = story_of(box, scenario);
    std::string remedy;
    WindowName first;
    if (!says(story, R"(not emitted: (.*) would \w+ the first, )" + kBoundsPattern, &remedy, &first.start,
              &first.end))
      return;

    Scenario longer = scenario;
    int64_t time = 0;
    const bool names_time = says(remedy, R"((-?\d+) or later)", &time);
    time += pick({0, 0, 1, 7});
    if (names_time) add_batch(longer, scenario.has_given_watermark ? kAmpleValue : time, time);
    if (contains(remedy, "a row that counts") && !last_row_counts(longer)) return;
    if (contains(remedy, "one more batch")) add_batch(longer, -kAmpleValue, std::nullopt);
    if (contains(remedy, "batch that adds a row")) {
      add_batch(longer, kAmpleValue, std::nullopt);
      if (!last_row_counts(longer)) return;
    }
    expect(results_of(longer, first) > results_of(scenario, first), story + longer.text());
    ++remedies;
  }));
  CHECK(remedies > among_tried(300));
}

}  // namespace windowcli::testing
