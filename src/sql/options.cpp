#include "sql/options.h"

#include <array>

#include "base/error.h"
#include "base/number.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/catalog.h"

namespace windowcli {
namespace {

// A setting that windowcli runs only with its default.
struct FixedSetting {
  std::string_view key;
  std::string_view usual;
  std::string_view what;
};

constexpr auto kFixedSettings = std::to_array<FixedSetting>({
    {"execution.runtime-mode", "streaming", "a job that is not a stream"},
    {"execution.type", "streaming", "a job that is not a stream"},
    {"table.sql-dialect", "default", "another dialect"},
    {"table.exec.mini-batch.enabled", "false", "mini-batches, which hold watermarks back"},
    {"table.exec.emit.early-fire.enabled", "false", "early firings"},
    {"table.exec.emit.late-fire.enabled", "false", "late firings"},
    {"table.exec.legacy-cast-behaviour", "disabled", "the older casts"},
    {"table.exec.sink.type-length-enforcer", "ignore", "text that is cut to a sink's length"},
    {"table.exec.unbounded-over.version", "2", "the older OVER"},
    {"table.exec.sort.default-limit", "-1", "a default LIMIT"},
    {"table.column-expansion-strategy", "", "a * that leaves columns out"},
});

constexpr auto kFixedSparkSettings = std::to_array<FixedSetting>({
    {"spark.sql.caseSensitive", "false", "names whose case matters"},
    {"spark.sql.timestampType", "timestamp_ltz", "timestamps with no zone"},
    {"spark.sql.ansi.doubleQuotedIdentifiers", "false", "names in double quotes"},
    {"spark.sql.parser.escapedStringLiterals", "false", "the older escapes"},
    {"spark.sql.decimalOperations.allowPrecisionLoss", "true", "other rules for decimals"},
    {"spark.sql.groupByOrdinal", "true", "another reading of GROUP BY"},
    {"spark.sql.constraintPropagation.enabled", "true", "other filters below the watermark"},
    {"spark.sql.optimizer.excludedRules", "", "other filters below the watermark"},
    {"spark.sql.streaming.multipleWatermarkPolicy", "min", "a watermark that follows the faster source"},
    {"spark.sql.streaming.statefulOperator.allowMultiple", "true", "the older watermarks"},
    {"spark.sql.streaming.statefulOperator.checkCorrectness.enabled", "true",
     "a job that Spark does not check"},
});

// Under `table.`, only these are known to leave the answer alone. Other settings are about deployment.
constexpr auto kHarmlessSettings = std::to_array<std::string_view>({
    "table.optimizer.",
    "table.display.",
    "table.dml-sync",
    "table.dynamic-table-options.",
    "table.generated-code.",
    "table.plan.",
    "table.builtin-",
    "table.catalog",
    "table.resources.",
    "table.rtas-ctas.",
    "table.exec.resource.",
    "table.exec.mini-batch.",
    "table.exec.emit.early-fire.",
    "table.exec.emit.late-fire.",
    "table.exec.sink.",
    "table.exec.async",
    "table.exec.deduplicate.",
    "table.exec.rank.",
    "table.exec.uid.",
    "table.exec.simplify-",
    "table.exec.sort.",
    "table.exec.spill-",
    "table.exec.window-agg.",
    "table.exec.operator-fusion",
    "table.exec.hive.",
    "table.exec.interval-join.",
    "table.exec.source.cdc-events-duplicate",
});

// "10 min" as "10m". Nothing for 0, which turns such a setting off.
std::optional<Property> as_duration(Property property) {
  const std::string text = ascii_lower(trim(property.value));
  const size_t digits = count_digits(text);
  const std::string_view label = trim(std::string_view(text).substr(digits));
  std::string_view unit;
  if (is_one_of(label, {"", "ms", "milli", "millis", "millisecond", "milliseconds"})) unit = "ms";
  if (is_one_of(label, {"s", "sec", "secs", "second", "seconds"})) unit = "s";
  if (is_one_of(label, {"m", "min", "minute", "minutes"})) unit = "m";
  if (is_one_of(label, {"h", "hour", "hours"})) unit = "h";
  if (is_one_of(label, {"d", "day", "days"})) unit = "d";
  if (digits == 0 || unit.empty())
    property.location.fail(fmt::format("{} needs a duration such as '30 s', not {}", printable(property.key),
                                       quote(property.value)));
  if (text.find_first_not_of('0') >= digits) return std::nullopt;
  property.value = text.substr(0, digits).append(unit);
  return property;
}

std::optional<Zone> session_zone(const Property& setting) {
  const std::string& name = setting.value;
  if (is_one_of(name, {"UTC", "GMT", "Z", "Etc/UTC", "default"})) return std::nullopt;
  try {
    return Zone(name.starts_with("GMT+") || name.starts_with("GMT-") ? name.substr(3) : name);
  } catch (const Error&) {
    setting.location.fail(fmt::format(
        "{} is not in the system's zone data. Give a name such as Europe/Berlin, or GMT+08:00", quote(name)));
  }
}

[[noreturn]] void refuse_property(const Property& property, std::string_view what) {
  property.location.fail_unsupported(
      fmt::format("{} ({} = {})", what, printable(property.key), quote(property.value)),
      "Leave that out to run the job without it");
}

bool is_switched_on(const Property& setting) {
  const std::string value = ascii_lower(trim(setting.value));
  if (!is_one_of(value, {"true", "false"}))
    setting.location.fail_as_engine_does(
        fmt::format("{} is true or false, not {}", printable(setting.key), quote(setting.value)));
  return value == "true";
}

}  // namespace

// The others are about deployment.
void ScriptOptions::take_spark_settings(const Properties& settings) {
  for (const Property& setting : settings) {
    const std::string& key = setting.key;
    for (const FixedSetting& fixed : kFixedSparkSettings) {
      if (key == fixed.key && !same_ignoring_case(trim(setting.value), fixed.usual))
        refuse_property(setting, fixed.what);
    }
    if (key == "spark.sql.ansi.enabled") is_ansi = is_switched_on(setting);
    if (key == "spark.sql.streaming.noDataMicroBatches.enabled") runs_empty_batches = is_switched_on(setting);
    if (key == "spark.sql.session.timeZone" && session_zone(setting))
      refuse_property(setting, "a session in another zone than UTC");
    if (key.starts_with("spark.sql.legacy."))
      refuse_property(setting, "a setting that may change the answer");
  }
}

void ScriptOptions::take_settings(const Properties& settings) {
  for (const Property& setting : settings) {
    const std::string& key = setting.key;
    const auto* fixed = find_if(kFixedSettings, [&](const FixedSetting& known) { return known.key == key; });
    const auto is_prefix = [&](std::string_view prefix) { return key.starts_with(prefix); };
    if (fixed != kFixedSettings.end()) {
      if (!same_ignoring_case(trim(setting.value), fixed->usual)) refuse_property(setting, fixed->what);
    } else if (key == "table.local-time-zone") {
      zone = session_zone(setting);
    } else if (key == "table.exec.state.ttl") {
      state_ttl = as_duration(setting);
    } else if (key == "table.exec.source.idle-timeout") {
      idle_timeout = as_duration(setting);
    } else if (key == "table.exec.sink.not-null-enforcer") {
      drops_nulls_at_sink = same_ignoring_case(setting.value, "drop");
    } else if (is_one_of(key, {"parallelism.default", "table.exec.resource.default-parallelism"})) {
      if (parse_integer(trim(setting.value)) > 1)
        notices.push_back(
            setting.location.describe() +
            ": a replay has a parallelism of 1. --partition gives each partition a watermark of its own");
    } else if (key == "pipeline.auto-watermark-interval") {
      if (!as_duration(setting)) refuse_property(setting, "a job with no periodic watermarks");
    } else if (is_prefix("table.") && none_of(kHarmlessSettings, is_prefix)) {
      refuse_property(setting, "a setting that may change the answer");
    }
  }
}

void ScriptOptions::take_source_options(const Properties& options) {
  for (const Property& option : options) {
    if (&option != find_property(options, option.key)) continue;
    const std::string_view key =
        std::string_view(option.key).substr(option.key.starts_with("value.") ? 6 : 0);
    const std::string value = ascii_lower(option.value);
    const auto mentions = [&](std::string_view word) { return contains(value, word); };
    if (key == "scan.watermark.emit.strategy") {
      emits_watermark_by_row = value == "on-event";
    } else if (key == "scan.watermark.idle-timeout") {
      idle_timeout = as_duration(option);
    } else if (is_one_of(key, {"scan.startup.mode", "scan.bounded.mode"}) &&
               is_one_of(value, {"timestamp", "specific-offsets"})) {
      notices.push_back(fmt::format("{}: {} picks rows of the topic, but every row of the input is replayed",
                                    option.location.describe(), key));
    } else if (key == "csv.null-literal" && !option.value.empty()) {
      null_literal = option.value;
    } else if (key == "json.fail-on-missing-field" && value == "true") {
      refuse_property(option, "a job that fails on a missing field");
    } else if ((key == "connector" && (mentions("upsert") || mentions("cdc"))) ||
               (key == "format" && (mentions("debezium") || mentions("canal") || mentions("maxwell") ||
                                    mentions("ogg") || mentions("changelog")))) {
      changing_rows = option;
    }
  }
}

bool takes_only_inserts(const Properties& sink_options) {
  const Property* connector = find_property(sink_options, "connector");
  const Property* format = find_property(sink_options, "format");
  if (format == nullptr) format = find_property(sink_options, "value.format");
  return connector != nullptr && format != nullptr && is_one_of(connector->value, {"kafka", "filesystem"}) &&
         is_one_of(format->value,
                   {"json", "csv", "avro", "avro-confluent", "parquet", "orc", "raw", "protobuf"});
}

}  // namespace windowcli
