#pragma once

#include "expr/expression.h"
#include "time/zone.h"

// Between SQL's timestamps and the ticks that a script's operators count in, which are milliseconds.
namespace windowcli {

inline constexpr int64_t kMicrosPerMilli = 1000;

Expression in_ticks(const Expression& timestamp);
// The end is rounded up, as the watermark must reach all of it.
Expression gap_in_ticks(const Expression& timestamp, const Expression& gap);
// A window's bound, or with `is_last_instant`, the instant of its last tick.
Expression from_ticks(const Expression& ticks, const Type& type, bool is_last_instant,
                      const std::shared_ptr<const Zone>& zone, Dialect dialect);

}  // namespace windowcli
