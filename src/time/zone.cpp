#include "time/zone.h"

#include <absl/time/time.h>

#include "base/error.h"
#include "base/phrases.h"
#include "time/date_time.h"

namespace windowcli {

struct Zone::Rules {
  absl::TimeZone zone;
};

Zone::Zone(const std::string& name) : name_(name) {
  absl::TimeZone zone;
  // Abseil would also open any path, and "localtime", which differs from one machine to the next.
  const bool is_zone_name = !name.empty() && is_letter(name[0]) && !contains(name, '.') &&
                            !contains(name, ':') && name != "localtime";
  if (const auto fixed = parse_date_time("2000-01-01T00:00:00" + name); fixed && fixed->offset) {
    zone = absl::FixedTimeZone(*fixed->offset);
  } else if (!is_zone_name || !absl::LoadTimeZone(name, &zone)) {
    fail(
        "--timezone {} is not in the system's zone data (the tzdata package). "
        "Give a name such as Europe/Berlin, or an offset such as +05:30",
        quote(name));
  }
  rules_ = std::make_shared<Rules>(Rules{zone});
}

int32_t Zone::offset_at(int64_t utc_seconds) const {
  return rules_->zone.At(absl::FromUnixSeconds(utc_seconds)).offset;
}

Zone::Local Zone::locate(int64_t local_seconds) const {
  const absl::TimeZone::TimeInfo info = rules_->zone.At(absl::CivilSecond(1970, 1, 1) + local_seconds);
  Local local{.offset = static_cast<int32_t>(local_seconds - absl::ToUnixSeconds(info.pre)),
              .other_offset = static_cast<int32_t>(local_seconds - absl::ToUnixSeconds(info.post))};
  if (info.kind == absl::TimeZone::TimeInfo::SKIPPED) local.occurs = Local::Occurs::Never;
  if (info.kind == absl::TimeZone::TimeInfo::REPEATED) local.occurs = Local::Occurs::Twice;
  return local;
}

}  // namespace windowcli
