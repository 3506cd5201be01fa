#include "diagnose/remedy.h"

#include <array>
#include <cmath>

#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

struct EngineSpelling {
  std::string_view engine;
  Setting setting;
  std::string_view code;
};

// An engine that is not here is told the name of its setting, from its own file.
constexpr auto kEngineSpellings = std::to_array<EngineSpelling>({
    {"flink-sql", Setting::Lag, "WATERMARK FOR {{time}} AS {{time}} - {{interval}}"},
    {"flink-sql", Setting::IdleTimeout, "SET 'table.exec.source.idle-timeout' = '{{count}} {{symbol}}';"},
    {"flink-sql", Setting::Origin, "TUMBLE(TABLE t, DESCRIPTOR({{time}}), size, {{interval}})"},
    {"flink", Setting::Lag, "WatermarkStrategy.forBoundedOutOfOrderness(Duration.of{{Java}}({{count}}))"},
    {"flink", Setting::Cutoff, ".allowedLateness(Duration.of{{Java}}({{count}}))"},
    {"flink", Setting::IdleTimeout, ".withIdleness(Duration.of{{Java}}({{count}}))"},
    {"flink", Setting::Origin, "TumblingEventTimeWindows.of(size, Duration.of{{Java}}({{count}}))"},
    {"kafka-streams", Setting::Cutoff, "{{windows}}, Duration.of{{Java}}({{count}}))"},
    {"spark", Setting::Lag, R"(.withWatermark("{{time}}", "{{count}} {{unit}}"))"},
    {"spark", Setting::Origin, R"(window(time, size, slide, "{{count}} {{unit}}"))"},
    {"pathway", Setting::Cutoff, "behavior=pw.temporal.common_behavior(cutoff={{python}})"},
    {"pathway", Setting::Shift, "behavior=pw.temporal.exactly_once_behavior(shift={{python}})"},
    {"beam", Setting::Lag,
     "new CustomTimestampPolicyWithLimitedDelay<>(timeOf, Duration.{{joda}}({{count}}), previous)"},
    {"beam", Setting::Cutoff, ".withAllowedLateness(Duration.{{joda}}({{count}}))"},
    {"beam", Setting::Origin, ".withOffset(Duration.{{joda}}({{count}}))"},
    {"ibm-streams", Setting::Lag, "@eventTime(eventTimeAttribute={{time}}, lag={{seconds}})"},
    {"ibm-streams", Setting::Cutoff, "discardAge({{seconds}})"},
});

// Where a filter must stand for the watermark not to see the rows.
constexpr auto kFilterPlaces = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"flink-sql",
     "WHERE comes after the watermark. Filter before the topic, or cap the time in the WATERMARK clause"},
    {"flink", "skip them in the source's deserializer, or filter() before assignTimestampsAndWatermarks()"},
    {"kafka-streams", "filter() before windowedBy(), or return -1 from the TimestampExtractor"},
    {"spark", "where() before withWatermark()"},
    {"pathway", "filter() before windowby()"},
    {"beam", "keep them out of the source's TimestampPolicy"},
});

// Pathway's versions share their spellings. Flink's two APIs do not.
bool is_of_family(const Engine& engine, std::string_view family) {
  return engine.name() == family || (family == "pathway" && engine.name().starts_with(family));
}

std::string time_column_of(const Job& job) {
  if (job.query) return job.source().watermark ? printable(job.source().watermark->column.text) : "time";
  const std::string time = job.text(Setting::EventTime).value_or("");
  return time.empty() || contains(time, '(') ? "event_time" : printable(time);
}

Placeholders spellings_of(const Job& job, Moment value, const TimeScale& scale) {
  struct Unit {
    int64_t millis;
    std::string_view word, java, joda, symbol;
  };
  constexpr std::array<Unit, 4> kUnits = {{{3'600'000, "hours", "Hours", "standardHours", "h"},
                                           {60'000, "minutes", "Minutes", "standardMinutes", "min"},
                                           {1000, "seconds", "Seconds", "standardSeconds", "s"},
                                           {1, "milliseconds", "Millis", "millis", "ms"}}};
  // The engines that count milliseconds take a plain 1 for one.
  const Int128 millis = ceil_div(value * (scale.is_date_time ? 1000 : 1), kPowersOfTen[scale.decimals]);
  const Unit& unit = *find_if(kUnits, [&](const Unit& each) { return millis % each.millis == 0; });
  const std::string count = decimal_text(millis / unit.millis, 0);
  const std::string plain = decimal_text(value, scale.decimals);
  return {
      {"time", time_column_of(job)},
      {"count", count},
      {"unit", std::string(unit.word)},
      {"symbol", std::string(unit.symbol)},
      {"Java", std::string(unit.java)},
      {"joda", std::string(unit.joda)},
      {"seconds", contains(plain, '.') ? plain : plain + ".0"},
      {"interval", interval_text(static_cast<int64_t>(millis))},
      {"spark interval", spark_interval_text(static_cast<int64_t>(millis))},
      {"python", scale.is_date_time ? fmt::format("datetime.timedelta({}={})", unit.word, count) : plain},
      {"windows", job.has(Setting::Between)          ? "JoinWindows.ofTimeDifferenceAndGrace(difference"
                  : job.has(Setting::Session)        ? "SessionWindows.ofInactivityGapAndGrace(gap"
                  : job.has(Setting::TimeDifference) ? "SlidingWindows.ofTimeDifferenceAndGrace(difference"
                                                     : "TimeWindows.ofSizeAndGrace(size"}};
}

std::string in_engine(const Job& job, Setting setting, Moment value, const TimeScale& scale) {
  const Engine& engine = *job.engine;
  if (setting == Setting::Lag && job.query && job.source().watermark &&
      job.source().watermark->column.location.is_in_spark_script()) {
    return fill_template("In spark:\nWATERMARK {{time}} DELAY OF {{spark interval}}",
                         spellings_of(job, value, scale));
  }
  for (const EngineSpelling& spelling : kEngineSpellings) {
    if (spelling.setting == setting && is_of_family(engine, spelling.engine))
      return fmt::format("In {}:\n{}", engine.name(),
                         fill_template(spelling.code, spellings_of(job, value, scale)));
  }
  for (const Engine::Offer& offer : engine.offers) {
    if (offer.setting == setting) return fmt::format("In {}, that is {}.", engine.name(), offer.api_name);
  }
  return "";
}

Finding::Change filter_change(const Job& job, const std::string& condition) {
  Finding::Change change;
  if (!condition.empty()) {
    const std::optional<std::string> given = job.text(Setting::SourceWhere);
    change.flags =
        "--source-where " + shell_word(given ? fmt::format("({}) AND {}", *given, condition) : condition);
  }
  for (const auto& [engine, place] : kFilterPlaces) {
    if (change.in_engine.empty() && is_of_family(*job.engine, engine))
      change.in_engine = fmt::format("In {}: {}.", job.engine->name(), place);
  }
  return change;
}

// The ratio is one of two powers of ten, or of a round number and such a power.
std::string ratio_text(double ratio) {
  return decimal_text(static_cast<Int128>(std::round(ratio)) * kPowersOfTen[kNanoDigits] +
                          std::llround((ratio - std::round(ratio)) * 1e9),
                      kNanoDigits);
}

TimeOperand as_count(const TimeOperand& time, double second) {
  return time.is_date_time
             ? TimeOperand{fmt::format("unix_millis({})", time.sql), false, false, second / 1000}
             : time;
}

}  // namespace

std::optional<Setting> patience_of(const Job& job) {
  if (job.engine->has(Setting::Lag) && !job.has(Setting::Watermark)) return Setting::Lag;
  if (job.has(Setting::ExactlyOnce)) return Setting::Shift;
  return job.engine->has(Setting::Cutoff) ? std::optional(Setting::Cutoff) : std::nullopt;
}

Moment safe_patience(const InputProfile& input) { return safe_wait(input.most_lateness, input.legend.times); }

std::string stragglers_remark(const InputProfile& input) {
  constexpr int64_t kFewestRows = 20;
  const auto& worst = input.worst_lateness;
  const auto usual = find_if(worst, [&](Moment behind) { return behind <= worst[0] / 10; });
  const int64_t stragglers = usual - worst.begin();
  if (input.rows < kFewestRows || stragglers == 0 || usual == worst.end() ||
      stragglers > few_rows_of(input.rows))
    return "";
  const TimeScale& scale = input.legend.times;
  const std::string line = input.legend.files.line(input.most_late.line);
  return fmt::format(
      " Only {} so long: {} is enough for all the others.",
      stragglers == 1 ? line + " needs" : fmt::format("{} rows, such as {}, need", stragglers, line),
      scale.duration_text(safe_wait(*usual, scale)));
}

Finding::Change change_of(const Job& job, Setting setting, Moment value, const TimeScale& scale) {
  return {fmt::format("{} {}", flag_of(setting), scale.duration_text(value)), "",
          in_engine(job, setting, value, scale)};
}

Finding::Change filter_by_lead(const InputProfile& input, Moment most_lead) {
  if (!input.time_operand || !input.stamp_operand ||
      input.time_operand->is_local != input.stamp_operand->is_local)
    return filter_change(input.job, "");
  const double second = input.second.value_or(1);
  const auto lead = static_cast<double>(most_lead);
  if (input.time_operand->is_date_time && input.stamp_operand->is_date_time) {
    return filter_change(input.job, fmt::format("{} <= {} + INTERVAL {} SECONDS", input.time_operand->sql,
                                                input.stamp_operand->sql, ratio_text(lead / second)));
  }
  const TimeOperand time = as_count(*input.time_operand, second);
  const TimeOperand stamp = as_count(*input.stamp_operand, second);
  // The finer is divided, since a product of Spark's INTs could overflow.
  const double unit = std::max(time.ticks, stamp.ticks);
  const auto in_unit = [unit](const TimeOperand& each) {
    return ratio_text(unit / each.ticks) == "1" ? each.sql : each.sql + " / " + ratio_text(unit / each.ticks);
  };
  return filter_change(input.job,
                       fmt::format("{} <= {} + {}", in_unit(time), in_unit(stamp), ratio_text(lead / unit)));
}

Finding::Change filter_by_time(const InputProfile& input, std::string_view comparison, Tick bound) {
  const std::optional<TimeOperand>& time = input.time_operand;
  if (!time) return filter_change(input.job, "");
  const std::string literal =
      time->is_date_time
          ? fmt::format("TIMESTAMP '{}'",
                        TimeScale{true, input.legend.times.decimals}.time_text(bound).substr(0, 10))
          : ratio_text(std::round(static_cast<double>(bound) / time->ticks));
  return filter_change(input.job, fmt::format("{} {} {}", time->sql, comparison, literal));
}

Finding::Change filter_by_key(const InputProfile& input, const std::string& key) {
  if (!input.plain_key || key.empty()) return filter_change(input.job, "");
  return filter_change(input.job, fmt::format("NOT {} <=> '{}'", *input.plain_key,
                                              replace_all(replace_all(key, "\\", "\\\\"), "'", "\\'")));
}

}  // namespace windowcli
