// SQL's LISTAGG.
#include <map>

#include "aggregate/definition.h"
#include "aggregate/sql_functions.h"
#include "base/make_as.h"

namespace windowcli {
namespace {

// The variants of Listagg.
constexpr int kListsEveryValue = 0;
constexpr int kListsDistinctValues = 1;

// A result costs no more than its length, also where a frame has many rows and few distinct values.
class Listagg final : public Accumulator {
 public:
  explicit Listagg(AggregateCall call) : call_(std::move(call)) {}

  void grow(size_t slots) override { states_.resize(slots); }

  void add(const Block& block, std::span<const Addition> additions) override {
    const Column& values = *block.columns[call_.first_argument];
    const bool by_time = call_.selection.order == RowSelection::Order::TimeThenArrival;
    for (const auto [slot, row] : additions) {
      if (!values.has(row)) continue;
      const std::string text(values.values<std::string_view>()[row]);
      const Place place{by_time ? block.times[row] : 0, block.stamps[row], block.lines[row]};
      List& list = states_[slot][is_distinct_ ? text : ""];
      list.emplace_hint(list.end(), place, text);
    }
  }

  void retract(const Block& /*block*/, Addition /*addition*/) override {}

  void merge(std::span<const Merge> merges) override {
    for (const auto [into, from] : merges) {
      for (const auto& [name, list] : states_[from]) states_[into][name].insert(list.begin(), list.end());
    }
  }

  void unmerge(Merge pair) override {
    for (const auto& [name, gone] : states_[pair.from]) {
      List& list = states_[pair.into][name];
      for (const auto& [place, text] : gone) {
        auto found = list.lower_bound(place);
        while (found->second != text) ++found;  // the copies of a row in a table of windows share its place
        list.erase(found);
      }
      if (list.empty()) states_[pair.into].erase(name);
    }
  }

  void clear(std::span<const Slot> slots) override {
    for (const Slot slot : slots) states_[slot].clear();
  }

  void finish(std::span<const Slot> slots, Column& out, Arena& arena) override {
    for (const Slot slot : slots) finish_one(slot, out, arena);
  }
  void finish_one(Slot slot, Column& out, Arena& arena) {
    const Lists& lists = states_[slot];
    if (lists.empty()) return out.push_null();
    List firsts;
    if (is_distinct_) {
      for (const auto& [name, list] : lists) firsts.insert(*list.begin());
    }
    std::string joined;
    for (const auto& [place, text] : is_distinct_ ? firsts : lists.begin()->second)
      joined.append(call_.separator).append(text);
    out.push(arena.copy(std::string_view(joined).substr(call_.separator.size())));
  }

  bool can_retract() const override { return false; }
  bool can_unmerge() const override { return true; }
  bool keeps_values() const override { return true; }

 private:
  using List = std::multimap<Place, std::string>;
  using Lists = std::map<std::string, List>;  // one for each value under DISTINCT, and otherwise one for all

  AggregateCall call_;
  bool is_distinct_ = call_.function->variant == kListsDistinctValues;
  std::vector<Lists> states_;
};

}  // namespace

const AggregateFunction& listagg_function(bool is_distinct) {
  const auto function = [](int variant) {
    return AggregateFunction{.gives = AggregateFunction::Gives::FirstArgument,
                             .make = [](const AggregateCall& call) -> std::unique_ptr<Accumulator> {
                               return make_as<Accumulator, Listagg>(call);
                             },
                             .variant = variant};
  };
  static const AggregateFunction of_every_value = function(kListsEveryValue);
  static const AggregateFunction of_distinct_values = function(kListsDistinctValues);
  return is_distinct ? of_distinct_values : of_every_value;
}

}  // namespace windowcli
