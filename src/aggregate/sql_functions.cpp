#include "aggregate/sql_functions.h"

#include <absl/container/flat_hash_map.h>

#include "aggregate/definition.h"
#include "base/text.h"
#include "table/encoded_row.h"

namespace windowcli {
namespace {

// The variants of Selection.
constexpr int kTopRows = 0;
constexpr int kNthValue = 1;
constexpr int kNthRow = 2;
constexpr int kBySmallestKey = 3;
constexpr int kByLargestKey = 4;

// The first rows in some order. With a limit they are kept sorted, and otherwise sorted when they are asked
// for.
class Selection final : public Accumulator {
 public:
  explicit Selection(AggregateCall call) : call_(std::move(call)) {}

  void grow(size_t slots) override { states_.resize(slots); }

  void add(const Block& block, std::span<const Addition> additions) override {
    const Column& values = *block.columns[call_.first_argument];
    const std::string_view* sort_keys =
        variant_ == kTopRows ? block.columns[call_.first_argument + 1]->values<std::string_view>() : nullptr;
    const bool by_time = rule_.order == RowSelection::Order::TimeThenArrival;
    const Column* keys = variant_ == kBySmallestKey || variant_ == kByLargestKey
                             ? block.columns[call_.first_argument + 1].get()
                             : nullptr;
    for (const auto [slot, row] : additions) {
      if (!(keys != nullptr ? *keys : values).has(row) && variant_ != kNthRow) continue;
      Item item{sort_keys != nullptr ? std::string(sort_keys[row]) : "",
                {by_time ? block.times[row] : 0, block.stamps[row], block.lines[row]}};
      if (keys != nullptr)
        append_sort_key(item.sort_key, *keys, row, {.descends = variant_ == kByLargestKey});
      if (!has_room_for(states_[slot], item)) continue;
      item.value = value_at(values, row);
      insert(states_[slot], std::move(item));
    }
  }

  void retract(const Block& /*block*/, Addition /*addition*/) override {}

  void merge(std::span<const Merge> merges) override {
    for (const auto [into, from] : merges) {
      for (const Item& item : states_[from]) {
        if (has_room_for(states_[into], item)) insert(states_[into], item);
      }
    }
  }

  void clear(std::span<const Slot> slots) override {
    for (const Slot slot : slots) states_[slot] = Items();
  }

  void finish(std::span<const Slot> slots, Column& out, Arena& arena) override {
    for (const Slot slot : slots) finish_one(slot, out, arena);
  }
  void finish_one(Slot slot, Column& out, Arena& arena) {
    Items& items = states_[slot];
    if (variant_ != kTopRows)
      return push_value(out, std::ssize(items) == rule_.limit ? items.back().value : Value(), arena);
    if (items.empty()) return out.push_null();
    if (!is_kept_sorted())
      std::sort(items.begin(), items.end(), [this](const Item& a, const Item& b) { return before(a, b); });
    // Peers leave in the order in which they came.
    if (rule_.limit == RowSelection::kPeers) {
      std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.place < b.place; });
    }
    std::string text;
    for (const Item& item : items) text += std::get<std::string>(item.value);
    out.push(arena.copy(text));
  }

  bool can_retract() const override { return false; }
  bool keeps_values() const override { return rule_.limit == RowSelection::kAll; }

 private:
  struct Item {
    std::string sort_key;
    Place place;
    Value value;
  };
  using Items = std::vector<Item>;

  bool is_kept_sorted() const {
    return rule_.limit != RowSelection::kAll && rule_.limit != RowSelection::kPeers;
  }
  bool before(const Item& a, const Item& b) const {
    if (const int order = a.sort_key.compare(b.sort_key); order != 0) return order < 0;
    return rule_.newest_first ? b.place < a.place : a.place < b.place;
  }

  bool has_room_for(const Items& items, const Item& item) const {
    if (rule_.limit != RowSelection::kPeers)
      return std::ssize(items) < rule_.limit || before(item, items.back());
    return items.empty() || item.place.time == items[0].place.time || before(item, items[0]);
  }

  void insert(Items& items, Item item) const {
    if (rule_.limit == RowSelection::kPeers && !items.empty() && item.place.time != items[0].place.time)
      items.clear();
    const auto is_before = [this](const Item& a, const Item& b) { return before(a, b); };
    const auto position =
        is_kept_sorted() ? std::upper_bound(items.begin(), items.end(), item, is_before) : items.end();
    items.insert(position, std::move(item));
    if (is_kept_sorted() && std::ssize(items) > rule_.limit) items.pop_back();
  }

  AggregateCall call_;
  const RowSelection& rule_ = call_.selection;
  int variant_ = call_.function->variant;
  std::vector<Items> states_;
};

// The variants of Multiset.
constexpr int kLeast = 0;
constexpr int kGreatest = 1;
constexpr int kHowManyDiffer = 2;

// How often each value is present, by its sort key. Once an extreme has been asked for, a heap finds it: that
// gets each new key, and passes over those that are gone.
struct Multiset {
  static constexpr bool kKeepsValues = true;

  absl::flat_hash_map<std::string, std::pair<Value, int64_t>> counts;
  Names heap;          // empty until it is needed, and again once it is mostly out of date
  size_t ordered = 0;  // the keys after so many have yet to be put in their places

  static std::string key_of(const Sample<AnyType>& sample) {
    std::string key;
    append_sort_key(key, *sample.first_argument, sample.row, {});
    return key;
  }
  void add(const Sample<AnyType>& sample) {
    auto& [value, count] = entry_of(key_of(sample));
    if (count++ == 0) value = sample.first_value();
  }
  void retract(const Sample<AnyType>& sample) {
    const auto entry = counts.find(key_of(sample));
    if (--entry->second.second == 0) counts.erase(entry);
  }
  void merge(const Multiset& other) {
    for (const auto& [key, theirs] : other.counts) {
      auto& own = entry_of(key);
      own = {theirs.first, own.second + theirs.second};
    }
  }
  std::pair<Value, int64_t>& entry_of(const std::string& key) {
    const auto [entry, is_new] = counts.try_emplace(key);
    if (heap.size() > 2 * counts.size()) heap.clear();
    if (is_new && !heap.empty()) heap.push_back(key);
    return entry->second;
  }

  void finish(const Result& result) {
    if (result.variant() == kHowManyDiffer) return result.set(static_cast<int64_t>(counts.size()));
    if (counts.empty()) return result.set_null();
    if (heap.empty()) {
      for (const auto& [key, entry] : counts) heap.push_back(key);
      ordered = 0;
    }
    const auto is_behind = [takes_least = result.variant() == kLeast](const std::string& a,
                                                                      const std::string& b) {
      return takes_least ? b < a : a < b;
    };
    while (ordered < heap.size()) std::push_heap(heap.data(), heap.data() + ++ordered, is_behind);
    for (; !counts.contains(heap[0]); heap.pop_back())
      std::pop_heap(heap.data(), heap.data() + ordered--, is_behind);
    result.set(counts.find(heap[0])->second.first);
  }
};

// Its variant is what to take from the count before dividing by it.
struct RunningVariance {
  int64_t count = 0;
  double mean = 0;
  double squares = 0;  // of the distances from the mean

  void take(double value) {
    const double distance = value - mean;
    mean += distance / static_cast<double>(++count);
    squares += distance * (value - mean);
  }
  void add(const Sample<double>& sample) { take(sample.value); }
  void retract(const Sample<double>& sample) {
    const double distance = sample.value - mean;
    if (--count == 0) return void(*this = {});
    mean -= distance / static_cast<double>(count);
    squares -= (sample.value - mean) * distance;
  }
  void merge(const RunningVariance& other) {
    if (other.count == 0) return;
    if (count == 0) return void(*this = other);
    if (other.count == 1) return take(other.mean);
    const auto own = static_cast<double>(count);
    const auto others = static_cast<double>(other.count);
    const double distance = other.mean - mean;
    squares = squares + other.squares + own * others / (own + others) * distance * distance;
    mean += others / (own + others) * distance;
    count += other.count;
  }
  void finish(const Result& result) const {
    if (count <= result.variant() || squares < 0) return result.set_null();
    result.set(squares / static_cast<double>(count - result.variant()));
  }
};

const AggregateFunction& selection_function(int variant) {
  static const std::vector<AggregateFunction> functions = [] {
    std::vector<AggregateFunction> all;
    for (int each = kTopRows; each <= kByLargestKey; ++each) {
      all.push_back({.gives = AggregateFunction::Gives::FirstArgument,
                     .make = [](const AggregateCall& call) -> std::unique_ptr<Accumulator> {
                       return make_as<Accumulator, Selection>(call);
                     },
                     .variant = each});
    }
    return all;
  }();
  return functions[variant];
}

}  // namespace

const AggregateFunction& top_rows_function() { return selection_function(kTopRows); }
const AggregateFunction& nth_value_function() { return selection_function(kNthValue); }
const AggregateFunction& nth_row_function() { return selection_function(kNthRow); }
const AggregateFunction& value_by_key_function(bool takes_largest) {
  return selection_function(takes_largest ? kByLargestKey : kBySmallestKey);
}

const AggregateFunction& running_variance_function(bool is_of_sample) {
  const auto function = [](int variant) {
    return AggregateFunction{.gives = AggregateFunction::Gives::Double,
                             .make = accumulate<RunningVariance, double>,
                             .variant = variant,
                             .rounds_as_it_goes = true};
  };
  static const AggregateFunction of_population = function(0);
  static const AggregateFunction of_sample = function(1);
  return is_of_sample ? of_sample : of_population;
}

const AggregateFunction* retracting_function(std::string_view name) {
  using Gives = AggregateFunction::Gives;
  static const std::vector<AggregateFunction> functions = {
      {.names = {"min"}, .gives = Gives::FirstArgument, .make = accumulate<Multiset>, .variant = kLeast},
      {.names = {"max"}, .gives = Gives::FirstArgument, .make = accumulate<Multiset>, .variant = kGreatest},
      {.names = {"count_distinct"},
       .gives = Gives::Count,
       .make = accumulate<Multiset>,
       .variant = kHowManyDiffer}};
  for (const AggregateFunction& function : functions) {
    if (function.names[0] == name) return &function;
  }
  return nullptr;
}

}  // namespace windowcli
