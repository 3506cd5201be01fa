// Aggregates that depend on the order of a window's rows, which is the order of their Place.
#include <algorithm>
#include <optional>
#include <utility>

#include "aggregate/definition.h"
#include "aggregate/functions.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

template <bool kIsLast>
struct End {
  std::optional<Place> place;
  std::string shown;

  void add(const Sample<AnyType>& sample) {
    if (loses_to(sample.place())) *this = {sample.place(), sample.first_argument_text()};
  }
  void merge(const End& other) {
    if (other.place && loses_to(*other.place)) *this = other;
  }
  bool loses_to(const Place& other) const { return !place || (kIsLast ? *place < other : other < *place); }
  void print(std::string& out, const AggregateCall& /*call*/) const { out += shown; }
};

// All the values of a window, sorted when they are asked for.
template <class Value>
struct Sequence {
  static constexpr bool kKeepsValues = true;
  using Item = std::pair<Place, Value>;

  std::vector<Item> items;
  ptrdiff_t sorted = 0;

  void merge(const Sequence& other) { items.insert(items.end(), other.items.begin(), other.items.end()); }
  const std::vector<Item>& in_order() {
    const auto earlier = [](const Item& a, const Item& b) { return a.first < b.first; };
    std::sort(items.begin() + sorted, items.end(), earlier);
    std::inplace_merge(items.begin(), items.begin() + sorted, items.end(), earlier);
    sorted = std::ssize(items);
    return items;
  }
};

struct CollectList : Sequence<std::string> {
  void add(const Sample<AnyType>& sample) {
    items.emplace_back(sample.place(), sample.first_argument_text());
  }
  void print(std::string& out, const AggregateCall& call) {
    const bool is_bare = call.types[0].is_number() || call.types[0].kind == Kind::Bool;
    out += '[';
    for (const auto& [place, text] : in_order()) {
      if (&place != &items.front().first) out += ',';
      // JSON has no word for an infinity or a NaN.
      if (is_bare && !text.ends_with('y') && text != "NaN") {
        out += text;
      } else {
        append_json_string(out, text);
      }
    }
    out += ']';
  }
};

struct Records : Sequence<std::string> {
  void add(const Sample<AnyType>& sample) {
    Place arrival = sample.place();
    arrival.time = 0;
    items.emplace_back(arrival, sample.block.records[sample.row]);
  }
  void print(std::string& out, const AggregateCall& /*call*/) {
    for (const auto& item : in_order()) out.append(item.second).push_back(kRowBreak);
  }
};

struct LineNumbers : Sequence<bool> {
  void add(const Sample<AnyType>& sample) { items.emplace_back(sample.place(), true); }
  void print(std::string& out, const AggregateCall& /*call*/) {
    for (const auto& item : in_order()) {
      if (&item != items.data()) out += ' ';
      append_integer(out, item.first.line);
    }
  }
};

struct LongestRun : Sequence<bool> {
  void add(const Sample<int64_t>& sample) { items.emplace_back(sample.place(), sample.value != 0); }
  void print(std::string& out, const AggregateCall& /*call*/) {
    int64_t longest = 0;
    int64_t run = 0;
    for (const auto& item : in_order()) {
      run = item.second ? run + 1 : 0;
      longest = std::max(longest, run);
    }
    append_integer(out, longest);
  }
};

enum class Trend { Rising, Falling, Alternating };

template <Trend kTrend>
struct LongestTrend {
  // The length of the run after a step that went up (1), down (-1) or neither.
  static int64_t extend(int64_t run, int step, int previous_step) {
    if (kTrend != Trend::Alternating) return step == (kTrend == Trend::Rising ? 1 : -1) ? run + 1 : 1;
    if (step == 0) return 1;
    return step == -previous_step ? run + 1 : 2;
  }

  template <class T>
  struct State : Sequence<T> {
    void add(const Sample<T>& sample) { this->items.emplace_back(sample.place(), sample.value); }
    void print(std::string& out, const AggregateCall& /*call*/) {
      const auto& values = this->in_order();
      int64_t run = values.empty() ? 0 : 1;
      int64_t longest = run;
      int step = 0;
      for (size_t i = 1; i < values.size(); ++i) {
        const T before = values[i - 1].second;
        const T after = values[i].second;
        const int previous_step = std::exchange(step, sql_less(before, after) - sql_less(after, before));
        run = extend(run, step, previous_step);
        longest = std::max(longest, run);
      }
      append_integer(out, longest);
    }
  };
};

}  // namespace

std::unique_ptr<Accumulator> accumulate_records() { return accumulate<Records>({}); }
std::unique_ptr<Accumulator> accumulate_lines() { return accumulate<LineNumbers>({}); }

std::vector<AggregateFunction> sequence_functions() {
  using Takes = AggregateFunction::Takes;
  using Gives = AggregateFunction::Gives;
  return {
      {{"first"},
       "first(x)",
       "The first value.",
       {Takes::Label},
       Gives::FirstArgument,
       accumulate<End<false>>},
      {{"last"}, "last(x)", "The last value.", {Takes::Label}, Gives::FirstArgument, accumulate<End<true>>},
      {{"collect_list"},
       "collect_list(x)",
       "All the values, as a JSON array.",
       {Takes::Label},
       Gives::List,
       accumulate<CollectList>},
      {{"longest_run"},
       "longest_run(cond)",
       "The most rows in a row that meet the condition.",
       {Takes::Condition},
       Gives::Number,
       accumulate<LongestRun, int64_t>},
      {{"longest_rising"},
       "longest_rising(x)",
       "The most values in a row, each above the one before.",
       {Takes::Number},
       Gives::Number,
       accumulate_numbers<LongestTrend<Trend::Rising>::State>},
      {{"longest_falling"},
       "longest_falling(x)",
       "The most values in a row, each below the one before.",
       {Takes::Number},
       Gives::Number,
       accumulate_numbers<LongestTrend<Trend::Falling>::State>},
      {{"longest_alternating"},
       "longest_alternating(x)",
       "The most values in a row that go up and down by turns.",
       {Takes::Number},
       Gives::Number,
       accumulate_numbers<LongestTrend<Trend::Alternating>::State>},
  };
}

}  // namespace windowcli
