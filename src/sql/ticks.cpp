#include "sql/ticks.h"

#include "expr/lift.h"
#include "window/wall_clock.h"

namespace windowcli {

Expression in_ticks(const Expression& timestamp) {
  return lift(
      kBigInt, [](int64_t micros) { return floor_div(micros, kMicrosPerMilli); }, timestamp);
}

Expression gap_in_ticks(const Expression& timestamp, const Expression& gap) {
  return lift(
      kBigInt,
      [](int64_t time, int64_t micros) {
        return static_cast<Tick>(
            ceil_div<Int128>(Int128{floor_mod(time, kMicrosPerMilli)} + micros, kMicrosPerMilli));
      },
      timestamp, gap);
}

Expression from_ticks(const Expression& ticks, const Type& type, bool is_last_instant,
                      const std::shared_ptr<const Zone>& zone, Dialect dialect) {
  // Spark's last instant is a microsecond before the end.
  const int64_t extra = is_last_instant && is_spark_script(dialect) ? kMicrosPerMilli - 1 : 0;
  return lift(
      type,
      [=](Tick tick) {
        if (is_last_instant) tick = zone ? instant_of(*zone, tick - 1) : tick - 1;
        const Int128 micros = Int128{tick} * kMicrosPerMilli + extra;
        return fits<int64_t>(micros) ? Outcome<int64_t>{static_cast<int64_t>(micros)}
                                     : overflow<int64_t>(Dialect::Exact);
      },
      ticks);
}

}  // namespace windowcli
