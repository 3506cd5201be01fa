#include "replay/plan.h"

#include <sched.h>

#include <thread>

#include "base/error.h"
#include "base/phrases.h"
#include "replay/query.h"

namespace windowcli {
namespace {

using Shape = WindowRule::Shape;

constexpr int64_t kMostThreads = 1024;
// More only wait for the one thread that replays, and hold memory while they do.
constexpr unsigned kMostUsefulThreads = 16;

Length parse_length(std::string_view flag, std::string_view text) {
  const std::optional<Duration> duration = parse_duration(text);
  if (!duration) {
    fail(
        "{} {} is not a duration that can be counted. Write a plain number with at most nine decimals, or "
        "one with "
        "units, as in 500ms, 10s, 5m, 1h30m or 1d",
        flag, quote(text));
  }
  return {std::string(flag), std::string(trim(text)), *duration};
}

Length parse_positive_length(std::string_view flag, std::string_view text) {
  Length length = parse_length(flag, text);
  if (length.duration.billionths <= 0) fail("{} must be above 0, but is {}", flag, quote(text));
  return length;
}

int64_t parse_count(std::string_view flag, std::string_view text,
                    int64_t most = std::numeric_limits<int64_t>::max()) {
  const int64_t count = parse_integer(trim(text)).value_or(0);
  if (count < 1 || count > most)
    fail("{} needs a whole number from 1 to {}, not {}", flag, most, quote(text));
  return count;
}

std::vector<Feature> features_of(const Settings& settings) {
  const std::initializer_list<std::pair<bool, Feature>> uses = {
      {settings.tumbling.has_value(), Feature::Tumbling},
      {settings.sliding.has_value(), Feature::Sliding},
      {settings.session.has_value(), Feature::Session},
      {settings.count_window.has_value(), Feature::CountWindow},
      {settings.lookback.has_value(), Feature::Lookback},
      {!settings.keys.empty(), Feature::Key},
      {settings.origin.has_value(), Feature::Origin},
      {settings.delay.has_value(), Feature::Delay},
      {settings.cutoff.has_value(), Feature::Cutoff},
      {settings.no_keep_results, Feature::NoKeepResults},
      {settings.exactly_once, Feature::ExactlyOnce},
      {settings.shift.has_value(), Feature::Shift},
      {settings.lag.has_value(), Feature::Lag},
      {settings.watermark_gap.has_value(), Feature::WatermarkGap},
      {settings.watermark.has_value(), Feature::Watermark},
      {settings.idle_timeout.has_value(), Feature::IdleTimeout},
      {settings.emit.has_value(), Feature::Emit},
  };
  std::vector<Feature> features;
  for (const auto& [is_used, feature] : uses) {
    if (is_used) features.push_back(feature);
  }
  return features;
}

void check_one_window(const std::vector<Feature>& features) {
  Names windows;
  for (const Feature feature : features) {
    if (feature <= Feature::Lookback) windows.emplace_back(flag_of(feature));
  }
  if (windows.size() > 1) fail("{} contradict each other: give one kind of window", listed(windows));
  if (windows.empty()) {
    fail(
        "no window is given. Add --tumbling SIZE, --sliding SIZE,HOP, --session GAP, --count-window N or "
        "--lookback SIZE");
  }
}

void plan_window(const Settings& settings, Plan& plan) {
  if (settings.tumbling) {
    plan.size = plan.hop = parse_positive_length("--tumbling", *settings.tumbling);
  } else if (settings.sliding) {
    const auto parts = split(*settings.sliding, ',');
    if (parts.size() != 2)
      fail("--sliding needs SIZE,HOP, as in --sliding 10,4, not {}", quote(*settings.sliding));
    plan.size = parse_positive_length("--sliding size", parts[0]);
    plan.hop = parse_positive_length("--sliding hop", parts[1]);
  } else if (settings.session) {
    plan.shape = Shape::Session;
    plan.size = parse_length("--session", *settings.session);
    if (plan.size->duration.billionths < 0)
      fail("--session cannot be negative, but is {}", quote(*settings.session));
  } else if (settings.count_window) {
    const auto parts = split(*settings.count_window, ',');
    if (parts.size() > 2) fail("--count-window needs N or N,STEP, not {}", quote(*settings.count_window));
    plan.shape = Shape::Count;
    plan.window_rows = parse_count("--count-window", parts.front());
    plan.step_rows = parse_count("--count-window", parts.back());
  } else if (settings.lookback) {
    plan.shape = Shape::Lookback;
    plan.size = parse_positive_length("--lookback", *settings.lookback);
  }
  if (settings.lookback && !settings.when)
    fail("--lookback needs --when COND, the condition that sends a window");
  if (settings.when && !settings.lookback)
    fail("--when belongs with --lookback. To keep only some rows, use --where");
  if (settings.origin && plan.shape != Shape::Grid)
    fail("--origin aligns only --tumbling and --sliding windows");
  plan.origin = settings.origin;
}

void plan_timing(const Settings& settings, Plan& plan) {
  const auto length = [](Feature feature, const Settings::Value& text) {
    return text ? std::optional(parse_length(flag_of(feature), *text)) : std::nullopt;
  };
  plan.delay = length(Feature::Delay, settings.delay);
  plan.cutoff = length(Feature::Cutoff, settings.cutoff);
  plan.shift = length(Feature::Shift, settings.shift);
  plan.lag = length(Feature::Lag, settings.lag);
  plan.watermark_gap = length(Feature::WatermarkGap, settings.watermark_gap);
  plan.no_keep_results = settings.no_keep_results;
  plan.exactly_once = settings.exactly_once;
  if (settings.emit)
    plan.emit = static_cast<Emit>(parse_choice("--emit", *settings.emit, {"updates", "final"}));
  if (settings.flush && settings.no_flush) fail("--flush and --no-flush contradict each other");
  if (settings.flush || settings.no_flush) plan.flushes = settings.flush;
}

void plan_source(const Settings& settings, Plan& plan) {
  if (settings.watermark && settings.lag)
    fail("--watermark and --lag contradict each other: the watermark is either given or made from the times");
  plan.watermark = settings.watermark;
  plan.partition = settings.partition;
  if (settings.idle_timeout)
    plan.idle_timeout = parse_positive_length("--idle-timeout", *settings.idle_timeout);
  if (!settings.partitions) return;
  if (!settings.partition)
    fail("--partitions needs --partition COL, the column that holds each row's partition");
  for (const std::string_view name : split(*settings.partitions, ',')) {
    if (trim(name).empty())
      fail("--partitions needs names with commas between them, as in 0,1,2, not {}",
           quote(*settings.partitions));
    plan.named_partitions.emplace_back(trim(name));
  }
}

void plan_domain(const Settings& settings, Plan& plan) {
  const bool is_fixed = plan.engine->input.has_only_processing_time;
  const std::string domain = settings.time_domain.value_or(is_fixed ? "processing" : "event");
  plan.domain =
      static_cast<TimeDomain>(parse_choice("--time-domain", domain, {"event", "ingestion", "processing"}));
  if (is_fixed && (plan.domain != TimeDomain::Processing || settings.event_time)) {
    fail("{} has only processing time, which --processing-time names. Every other --engine has {}",
         plan.engine->name(), settings.event_time ? "--event-time" : "--time-domain");
  }
  if (plan.domain == TimeDomain::Ingestion && !settings.ingestion_time) {
    fail("--time-domain ingestion needs --ingestion-time COL, the column that holds it");
  }
  plan.event_time = settings.event_time.value_or("event_time");
  plan.processing_time = settings.processing_time;
  plan.ingestion_time = settings.ingestion_time;
}

void plan_times(const Settings& settings, Plan& plan) {
  plan_domain(settings, plan);
  if (settings.batch == "all") {
    plan.batch_rows = std::numeric_limits<int64_t>::max();
  } else if (settings.batch) {
    const std::optional<Duration> duration = parse_duration(*settings.batch);
    if (!duration)
      fail("--batch needs all, a number of rows, or a duration such as 5s, not {}", quote(*settings.batch));
    if (duration->has_unit) plan.batch_interval = parse_positive_length("--batch", *settings.batch);
    if (!duration->has_unit) plan.batch_rows = parse_count("--batch", *settings.batch);
  }
  if (settings.time_unit)
    plan.unit_decimals = 3 * parse_choice("--time-unit", *settings.time_unit, {"s", "ms", "us", "ns"});
  if (settings.timezone) plan.zone.emplace(*settings.timezone);
  if (settings.time_format) {
    try {
      plan.time_format.emplace(*settings.time_format);
    } catch (const Error& error) {
      fail("--time-format: {}", error.what());
    }
  }
}

char parse_delimiter(const std::string& text) {
  if (is_one_of(text, {"tab", "\\t"})) return '\t';
  if (text.size() != 1 || contains("\"\r\n", text[0]) || (text[0] & 0x80) != 0) {
    fail("--delimiter needs one ASCII character other than a quote, or the word tab, not {}", quote(text));
  }
  return text[0];
}

unsigned processors() {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void plan_input(const Settings& settings, Plan& plan) {
  if (settings.input_format) {
    const size_t format =
        parse_choice("--input-format", *settings.input_format, {"csv", "markdown", "jsonl"});
    plan.read.format = static_cast<ReadOptions::FileFormat>(format);
  }
  if (settings.delimiter) plan.read.delimiter = parse_delimiter(*settings.delimiter);
  if (settings.delimiter && settings.input_format.value_or("csv") != "csv")
    fail("--delimiter is only for --input-format csv");
  plan.read.encoding = settings.encoding;
  if (settings.decimal)
    plan.decimal_mark = parse_choice("--decimal", *settings.decimal, {"point", "comma"}) == 0 ? '.' : ',';
  plan.skips_bad_rows =
      parse_choice("--on-bad-row", settings.on_bad_row.value_or("fail"), {"fail", "skip"}) == 1;
  plan.is_live = settings.live;
  const auto threads = settings.threads
                           ? static_cast<unsigned>(parse_count("--threads", *settings.threads, kMostThreads))
                           : processors();
  plan.threads = plan.is_live ? 1 : std::min(threads, kMostUsefulThreads);
}

}  // namespace

size_t parse_choice(std::string_view flag, std::string_view value, const Names& choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end())
    fail("{} is {}, not {}.{}", flag, listed(choices, "or"), quote(value), did_you_mean(value, choices));
  return found - choices.begin();
}

Plan make_plan(const Settings& settings) {
  Plan plan;
  plan.engine = settings.engine ? &find_engine(*settings.engine) : &engines().front();
  plan.engine_was_chosen = settings.engine.has_value();
  plan.features = features_of(settings);
  check_one_window(plan.features);
  for (const Feature feature : plan.features) require_feature(*plan.engine, feature);
  plan_window(settings, plan);
  plan_timing(settings, plan);
  plan_source(settings, plan);
  plan_times(settings, plan);
  plan_input(settings, plan);

  plan.keys = settings.keys;
  plan.aggregates = settings.aggregates.empty() ? Names{"count=count()"} : settings.aggregates;
  plan.where = settings.where;
  plan.when = settings.when;
  plan.functions = UserFunctions(settings.functions);
  plan.read.wanted_names = names_mentioned(plan);
  return plan;
}

}  // namespace windowcli
