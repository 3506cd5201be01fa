#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/number.h"
#include "table/block.h"

namespace windowcli {

// Where the state of one window and key is kept, in every accumulator.
using Slot = uint32_t;

struct Addition {
  Slot slot;
  uint32_t row;
};

struct Merge {
  Slot into;
  Slot from;
};

// The states of one aggregate for all slots. Calls take many rows, so their cost is shared.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual void grow(size_t slots) = 0;
  virtual void add(const Block& block, std::span<const Addition> additions) = 0;
  // Only if can_retract().
  virtual void retract(const Block& block, Addition addition) = 0;
  virtual void merge(std::span<const Merge> merges) = 0;
  // Takes back a merge, and what both slots have been given since. Only if can_unmerge().
  virtual void unmerge(Merge /*pair*/) {}
  virtual void clear(std::span<const Slot> slots) = 0;
  // Adds each slot's result to a column of the aggregate's result type. Text goes into the arena.
  virtual void finish(std::span<const Slot> slots, Column& out, Arena& arena) = 0;

  virtual bool can_retract() const = 0;
  // Whether retract() must be shown the very row that was added, and not one with the same values.
  virtual bool retracts_by_place() const { return false; }
  virtual bool can_unmerge() const { return false; }
  // Whether a state grows with its rows, which makes it costly to copy.
  virtual bool keeps_values() const = 0;
};

struct AggregateFunction;

// Which rows an aggregate of sql_functions.h keeps, and how it orders those that its sort key does not.
struct RowSelection {
  enum class Order { Arrival, TimeThenArrival };
  static constexpr int64_t kAll = std::numeric_limits<int64_t>::max();
  static constexpr int64_t kPeers = 0;  // the first, and all that have its time

  int64_t limit = kAll;
  Order order = Order::Arrival;
  bool newest_first = false;
};

// One use of an aggregate function, with its types known.
struct AggregateCall {
  const AggregateFunction* function = nullptr;
  std::string label;          // for errors
  size_t first_argument = 0;  // in Block::columns
  std::vector<Type> types;
  Number fraction{.digits = 5, .exponent = -1};  // of a percentile; by default, the median
  RowSelection selection;
  std::string separator;  // of LISTAGG
  bool may_retract = true;

  Type result_type() const;
};

}  // namespace windowcli
