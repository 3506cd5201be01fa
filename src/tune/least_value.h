#pragma once

#include <absl/functional/function_ref.h>

#include "time/time_scale.h"

namespace windowcli {

// The smallest value above 0 that is enough, given one that is. Shortfalls are exact or nearly so, so it
// steps down from there, further each time, and then bisects.
Tick least_enough(Tick enough, absl::FunctionRef<bool(Tick)> is_enough);

}  // namespace windowcli
