#include "tune/least_value.h"

#include <numeric>

namespace windowcli {

Tick least_enough(Tick enough, absl::FunctionRef<bool(Tick)> is_enough) {
  constexpr int kGrowth = 8;
  Tick too_little = 0;
  for (Moment step = 1; step < enough - too_little; step *= kGrowth) {
    const auto lower = static_cast<Tick>(enough - step);
    (is_enough(lower) ? enough : too_little) = lower;
  }
  while (too_little + 1 < enough) {
    const Tick middle = std::midpoint(too_little, enough);
    (is_enough(middle) ? enough : too_little) = middle;
  }
  return enough;
}

}  // namespace windowcli
