#pragma once

#include <compare>
#include <concepts>

#include "aggregate/functions.h"
#include "aggregate/state_accumulator.h"
#include "base/make_as.h"
#include "base/prefetch.h"
#include "table/value.h"

// An aggregate is defined by a struct, its state for one window and key, with
//
//   void add(const Sample<T>&);                    // never called for NULL
//   void merge(const State& other);
//   void finish(const Result&);                    // sets it once, if only to NULL
//   void retract(const Sample<T>&);                // if add can be undone
//   static constexpr bool kRetractsByPlace = true; // if that needs Sample::place
//   static constexpr bool kKeepsValues = true;     // if the state grows with its rows
//   void unmerge(const State& other);              // lets windows that overlap share such a state
//
// The result must not depend on the order of add and merge: Sample::place gives the order of rows.
namespace windowcli {

// The order that first, last, the runs and every tie use: by the windows' time, then by arrival.
struct Place {
  Tick time = 0;
  Tick stamp = 0;
  int64_t line = 0;

  auto operator<=>(const Place&) const = default;
};

// For aggregates that have no argument, or only show its value.
struct AnyType {};

// One row, as an aggregate sees it. T is the type of the last argument.
template <class T>
struct Sample {
  T value;
  const Block& block;
  size_t row;
  const Column* first_argument;

  Place place() const { return {block.times[row], block.stamps[row], block.lines[row]}; }
  Value first_value() const { return value_at(*first_argument, row); }
};

// Where an aggregate puts its result.
struct Result {
  Column& column;
  Arena& arena;
  const AggregateCall& call;

  // T is the storage type of the call's result type.
  template <class T>
  void set(T value) const {
    column.push(value);
  }
  void set(const std::string& text) const { column.push(arena.copy(text)); }
  void set(const Value& value) const { push_value(column, value, arena); }
  void set_null() const { column.push_null(); }
  int variant() const { return call.function->variant; }
};

// A value that outlives its block.
template <class T>
using Owned = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;

template <class State, class T>
class AccumulatorOf final : public StateAccumulator {
 public:
  explicit AccumulatorOf(const AggregateCall& call)
      : StateAccumulator(call, {sizeof(State), kCanRetract, kRetractsByPlace, kCanUnmerge, kKeepsValues}) {}
  AccumulatorOf(const AccumulatorOf&) = delete;
  ~AccumulatorOf() override {
    for (size_t slot = 0; slot < slots_; ++slot) states()[slot].~State();
  }

  void add(const Block& block, std::span<const Addition> additions) override {
    for_each_sample(block, additions, [](State& state, const Sample<T>& sample) { state.add(sample); });
  }

  void retract(const Block& block, Addition addition) override {
    if constexpr (kCanRetract) {
      for_each_sample(block, {&addition, 1},
                      [](State& state, const Sample<T>& sample) { state.retract(sample); });
    }
  }

  void merge(std::span<const Merge> merges) override {
    for (const Merge& pair : merges) states()[pair.into].merge(states()[pair.from]);
  }

  void unmerge(Merge pair) override {
    if constexpr (kCanUnmerge) states()[pair.into].unmerge(states()[pair.from]);
  }

  void clear(std::span<const Slot> slots) override {
    for (const Slot slot : slots) states()[slot] = State{};
  }

  void finish(std::span<const Slot> slots, Column& out, Arena& arena) override {
    for (const Slot slot : slots) prefetch_memory(&states()[slot]);
    for (const Slot slot : slots) states()[slot].finish({out, arena, call_});
  }

 private:
  static constexpr bool kCanRetract = requires(State & state, const Sample<T>& sample) {
    state.retract(sample);
  };
  static constexpr bool kRetractsByPlace = requires { State::kRetractsByPlace; };
  static constexpr bool kCanUnmerge = requires { &State::unmerge; };
  static constexpr bool kKeepsValues = requires { State::kKeepsValues; };

  State* states() { return reinterpret_cast<State*>(states_); }
  void create_states(size_t first, size_t end) override {
    for (size_t slot = first; slot < end; ++slot) new (states() + slot) State();
  }
  void move_states(void* to) override {
    for (size_t slot = 0; slot < slots_; ++slot) {
      new (static_cast<State*>(to) + slot) State(std::move(states()[slot]));
      states()[slot].~State();
    }
  }

  template <class Visitor>
  void for_each_sample(const Block& block, std::span<const Addition> additions, const Visitor& visit) {
    State* all = states();
    if constexpr (std::is_same_v<T, AnyType>) {
      if (call_.types.empty()) {
        for (const auto [slot, row] : additions) visit(all[slot], {{}, block, row, nullptr});
        return;
      }
    }
    const Column& first = *block.columns[call_.first_argument];
    const Column& last = *block.columns[call_.first_argument + call_.types.size() - 1];
    const windowcli::State* presence = last.states();
    const T* values = nullptr;
    if constexpr (!std::is_same_v<T, AnyType>) values = last.values<T>();
    for (const auto [slot, row] : additions) {
      if (presence[row] != windowcli::State::Present) continue;
      visit(all[slot], {std::is_same_v<T, AnyType> ? T{} : values[row], block, row, &first});
    }
  }
};

template <class State, class T = AnyType>
std::unique_ptr<Accumulator> accumulate(const AggregateCall& call) {
  return make_as<Accumulator, AccumulatorOf<State, T>>(call);
}

template <template <class> class State>
std::unique_ptr<Accumulator> accumulate_numbers(const AggregateCall& call) {
  switch (call.types.back().kind) {
    case Kind::Decimal: return accumulate<State<Int128>, Int128>(call);
    case Kind::Double: return accumulate<State<double>, double>(call);
    default: return accumulate<State<int64_t>, int64_t>(call);
  }
}

template <template <class> class State>
std::unique_ptr<Accumulator> accumulate_values(const AggregateCall& call) {
  if (call.types.back().kind == Kind::Text)
    return accumulate<State<std::string_view>, std::string_view>(call);
  return accumulate_numbers<State>(call);
}

}  // namespace windowcli
