#pragma once

#include <functional>

#include "analysis/recording.h"

namespace windowcli {

// A row that a setting of 0 drops.
struct Loss {
  Recording::RowNumber row;
  Moment shortfall;  // the value that keeps it whatever other rows do; kNever where none would
};

// The smallest value that drops at most `allowed` rows, where sessions rescue rows and so less than a row's
// shortfall may keep it. `enough` is known to do.
Tick search_with_rescues(const Recording& recording, const std::function<Rules(Tick)>& rules_at, const std::vector<Loss>& losses,
                         int64_t allowed, Tick enough);

}  // namespace windowcli
