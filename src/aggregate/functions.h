#pragma once

#include <string_view>
#include <vector>

#include "aggregate/accumulator.h"

namespace windowcli {

struct AggregateFunction {
  enum class Takes {
    Number,
    Comparable,
    Label,  // a value that is only counted or shown, so 007 is not 7
    Condition,
    Fraction,  // a constant from 0 to 1
  };
  enum class Gives {
    Count,
    Double,
    Total,         // of the argument's type, with whole numbers in 64 bits
    Interpolated,  // the same, with the fraction's decimals added
    FirstArgument,
    Time,  // in ticks
    List,  // as JSON
  };

  std::vector<std::string_view> names;
  std::string_view signature;
  std::string_view description;
  std::vector<Takes> arguments;
  Gives gives;
  std::unique_ptr<Accumulator> (*make)(const AggregateCall&);
  // Tells apart the functions that share one type of state. Each such type adds to the time of the build.
  int variant = 0;
  bool rounds_as_it_goes = false;  // so that rows must be added one by one, and not in slices
};

// A name may stand more than once, with different numbers of arguments.
const std::vector<AggregateFunction>& aggregate_functions();

// The rows themselves, in order of arrival: Block::records, with kRowBreak after each. NULL for none.
AggregateCall collect_records();
// The numbers of their lines, with spaces between them.
AggregateCall collect_lines();

// The parts of aggregate_functions(), one for each file of definitions.
[[gnu::cold]] std::vector<AggregateFunction> summing_functions();
[[gnu::cold]] std::vector<AggregateFunction> ranking_functions();
[[gnu::cold]] std::vector<AggregateFunction> sequence_functions();

// `result` is the value that does not fit, or how it comes about.
[[noreturn]] void fail_overflow(const AggregateCall& call, std::string_view result);

}  // namespace windowcli
