#include "time/time_scale.h"

#include "base/number.h"
#include "time/date_time.h"
#include "time/duration.h"

namespace windowcli {

void TimeScale::append_time(std::string& out, Moment ticks) const {
  if (!is_finite(ticks)) {
    out += ticks < 0 ? "-infinity" : "infinity";
    return;
  }
  if (!is_date_time) return append_decimal(out, ticks, decimals);
  const Int128 per_second = kPowersOfTen[decimals];
  const auto seconds = static_cast<int64_t>(floor_div(ticks, per_second));
  const auto nanos =
      static_cast<int32_t>(floor_mod(ticks, per_second) * kPowersOfTen[kNanoDigits - decimals]);
  const int32_t offset = zone ? zone->offset_at(seconds) : 0;
  append_date_time(out, seconds + offset, nanos);
  if (shows_offset) append_offset(out, offset);
}

std::string TimeScale::time_text(Moment ticks) const {
  std::string text;
  append_time(text, ticks);
  return text;
}

std::string TimeScale::duration_text(Moment ticks) const {
  if (!is_date_time) return decimal_text(ticks, decimals);
  return windowcli::duration_text(ticks * kPowersOfTen[kNanoDigits - decimals]);
}

}  // namespace windowcli
