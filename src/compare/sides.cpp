#include "compare/sides.h"

#include "base/ranges.h"
#include "job/script.h"

namespace windowcli {
namespace {

bool is_window(Setting setting) { return info_of(setting).form == SettingInfo::Form::Window; }

// Whether `change` takes the place of `setting`.
bool overrules(Setting change, Setting setting, const JobSpec& base) {
  const auto both_among = [&](Setting a, Setting b) {
    return (change == a || change == b) && (setting == a || setting == b);
  };
  const SettingInfo::Topic topic = info_of(setting).topic;
  if (change == Setting::Sql)
    return setting == Setting::Sql ||
           (!base.has(Setting::Sql) && (is_said_by_script(setting) || topic == SettingInfo::Topic::Timing));
  if (is_window(change) && topic == SettingInfo::Topic::Script) return true;
  if (is_window(change) && setting == Setting::WindowZone) return false;
  if (setting == Setting::Origin && is_window(change))
    return change != Setting::Tumbling && change != Setting::Sliding && change != Setting::Cumulate;
  if ((topic == SettingInfo::Topic::Windows || is_window(setting)) && is_window(change)) return true;
  return change == setting || both_among(Setting::Lag, Setting::Watermark) ||
         both_among(Setting::Flush, Setting::NoFlush);
}

void keep_right_settings_of(const Engine& engine, SideSettings& side) {
  const JobSpec* given = side.spec.nested(Setting::Right);
  if (given == nullptr) return;
  JobSpec kept = *given;
  for (const Setting setting : given->given()) {
    if (engine.has(setting)) continue;
    kept.erase(setting);
    side.left_behind.push_back(std::string(flag_of(setting)) + " of --right");
  }
  if (kept.given().empty()) return side.spec.erase(Setting::Right);
  side.spec.set(Setting::Right, as_flags(kept, SettingInfo::Topic::Input));
  side.spec.set_nested(Setting::Right, std::move(kept));
}

SideSettings inherit(const JobSpec& base, const JobSpec& changes, bool takes_timing) {
  SideSettings side{changes};
  const bool changes_engine = changes.has(Setting::Engine);
  // A second script is in the dialect of the first.
  const Engine& engine =
      engine_of(changes_engine || (changes.has(Setting::Sql) && !base.has(Setting::Sql)) ? changes : base);
  side.spec.set(Setting::Engine, engine.name());
  const std::vector<Setting> changed = side.spec.given();
  for (const SettingInfo& info : all_settings()) {
    const auto is_overruled_by = [&](Setting change) { return overrules(change, info.setting, base); };
    if (!base.has(info.setting) || any_of(changed, is_overruled_by)) continue;
    // A side needs a window, so one that the engine lacks is kept, to be refused.
    const bool fits = !changes_engine || engine.has(info.setting) || is_window(info.setting) ||
                      info.setting == Setting::Sql || info.setting == Setting::Join;
    const bool is_timing =
        info.topic == SettingInfo::Topic::Timing && info.scope == SettingInfo::Scope::EnginesThatOfferIt;
    if (fits && (takes_timing || !is_timing)) {
      side.spec.take(info.setting, base);
    } else {
      side.left_behind.emplace_back(flag_of(info.setting));
    }
  }
  if (changes_engine && !changes.has(Setting::Right)) keep_right_settings_of(engine, side);
  return side;
}

}  // namespace

std::vector<SideSettings> ways_to_change(const JobSpec& base, const JobSpec& changes) {
  std::vector<SideSettings> ways = {inherit(base, changes, true)};
  if (!changes.has(Setting::Engine)) return ways;
  const bool has_lag = engine_of(changes).has(Setting::Lag);
  if (has_lag) ways.push_back(inherit(base, changes, true));
  ways.push_back(inherit(base, changes, false));
  for (size_t i = 1; has_lag && i < ways.size(); ++i) {
    if (!ways[i].spec.has(Setting::Watermark)) ways[i].spec.set_default(Setting::Lag, "0");
  }
  return ways;
}

}  // namespace windowcli
