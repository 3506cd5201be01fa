#include "replay/timing.h"

#include "base/error.h"
#include "base/phrases.h"
#include "window/grid.h"

namespace windowcli {
namespace {

constexpr int kMilliDigits = 3;

int whole_unit_decimals(int decimals) { return std::min((decimals + 2) / 3 * 3, kNanoDigits); }

std::vector<const Length*> lengths_of(const Plan& plan) {
  std::vector<const Length*> lengths;
  for (const auto* length :
       {&plan.size, &plan.hop, &plan.delay, &plan.cutoff, &plan.shift, &plan.lag, &plan.watermark_gap}) {
    if (*length) lengths.push_back(&**length);
  }
  return lengths;
}

using Reader = std::optional<ColumnReader>;

Reading reading_of(const Plan& plan, const Reader& reader) {
  if (!reader) return {.type = {Kind::Decimal}};
  const Reading& reading = reader->reading();
  if (reading.type.shows_offset && reading.has_local_times && !plan.zone) {
    const Example& local = reader->profile().first_local_time();
    throw BadRow{local.line, reader->name(),
                 fmt::format("{} has no offset, but other times have one. Give --timezone for those without, "
                             "such as --timezone UTC",
                             quote(local.text))};
  }
  return reading;
}

class TimeSettler {
 public:
  TimeSettler(const Plan& plan, const Reader& reader, const Reader& watermarks)
      : plan_(plan),
        reading_(reading_of(plan, reader)),
        is_epoch_count_(reader && plan.unit_decimals && reading_.type.kind != Kind::Timestamp) {
    const auto lengths = lengths_of(plan);
    // With no time to go by, the settings say what kind is meant.
    const bool settings_have_units =
        std::any_of(lengths.begin(), lengths.end(), [](const Length* l) { return l->duration.has_unit; });
    is_date_time_ = is_epoch_count_ || reading_.type.kind == Kind::Timestamp ||
                    (reading_.type.kind == Kind::Null && settings_have_units);
    unit_decimals_ = is_epoch_count_ ? plan.unit_decimals.value_or(0) : 0;
    if (plan.zone && !is_date_time_ && reading_.type.kind != Kind::Null) {
      fail(
          "--timezone is for date-times, but the times are plain numbers. If they count from 1970, add "
          "--time-unit");
    }
    if (plan.origin) origin_ = origin_billionths(*plan.origin);
    if (watermarks) take_watermarks(*watermarks, reading_of(plan, watermarks).type);
    decimals_ = settle_decimals();
  }

  TimeScale scale() const {
    return {is_date_time_, decimals_, is_epoch_count_ || reading_.type.shows_offset, plan_.zone};
  }

  TimeRule rule() const {
    const Rounding rounding = plan_.engine->input.counts_milliseconds ? Rounding::Down : Rounding::Nearest;
    return {decimals_, unit_decimals_, rounding, plan_.zone, is_epoch_count_};
  }

  // A logged watermark may be either end of the range of times, whatever year that is.
  TimeRule watermark_rule() const {
    return {decimals_, watermark_unit_decimals_, rule().rounding, plan_.zone};
  }

  Request request() const {
    return {.shape = plan_.shape,
            .size = ticks(plan_.size).value_or(plan_.window_rows),
            .hop = ticks(plan_.hop).value_or(plan_.step_rows),
            .origin = origin_ ? std::optional(ticks("--origin", plan_.origin.value_or(""), *origin_))
                              : std::nullopt,
            .delay = ticks(plan_.delay),
            .cutoff = ticks(plan_.cutoff),
            .shift = ticks(plan_.shift),
            .lag = ticks(plan_.lag),
            .watermark_gap = ticks(plan_.watermark_gap),
            .has_given_watermark = plan_.watermark.has_value(),
            .no_keep_results = plan_.no_keep_results,
            .exactly_once = plan_.exactly_once,
            .emit = plan_.emit,
            .scale = scale(),
            .times_are_epoch_counts = is_epoch_count_};
  }

 private:
  void take_watermarks(const ColumnReader& reader, const Type& type) {
    const bool are_numbers = type.kind == Kind::Decimal;
    watermark_unit_decimals_ = are_numbers ? plan_.unit_decimals.value_or(0) : 0;
    watermark_decimals_ = type.scale + watermark_unit_decimals_;
    const bool are_date_times = !are_numbers || plan_.unit_decimals;
    if (type.kind == Kind::Null || reading_.type.kind == Kind::Null || are_date_times == is_date_time_)
      return;
    const Example& first = are_numbers ? reader.profile().first_number() : reader.profile().first_date();
    throw BadRow{first.line, reader.name(),
                 fmt::format("the watermark {} is a {}, but the times are {}s. If the numbers count from "
                             "1970, add --time-unit",
                             quote(first.text), are_numbers ? "plain number" : "date-time",
                             are_numbers ? "date-time" : "plain number")};
  }

  Int128 origin_billionths(const std::string& text) const {
    const std::optional<DateTime> date = read_date_time(text, reading_.order, {.pattern = plan_.time_format});
    if (date && (is_date_time_ || reading_.type.kind == Kind::Null)) {
      const auto nanos = ticks_of(*date, {.tick_decimals = kNanoDigits, .zone = plan_.zone});
      if (const auto* cause = std::get_if<std::string>(&nanos)) fail("--origin {} {}", quote(text), *cause);
      return std::get<Tick>(nanos);
    }
    const std::optional<Duration> number = parse_duration(text);
    const bool is_plain = number && !number->has_unit;
    if (is_plain && (!is_date_time_ || is_epoch_count_ || number->billionths == 0))
      return number->billionths / kPowersOfTen[unit_decimals_];
    fail("--origin {} is not a time like those of the input. Write {}", quote(text),
         is_date_time_ ? "a date-time such as 2024-03-31T01:00:00"
                       : "a plain number, or add --time-unit if they count from 1970");
  }

  // A tick is the finest unit among the times and the settings.
  int settle_decimals() const {
    if (plan_.engine->input.counts_milliseconds) return is_date_time_ ? kMilliDigits : 0;
    int decimals = std::max(
        {reading_.type.scale + unit_decimals_, watermark_decimals_, decimals_needed(origin_.value_or(0))});
    for (const Length* length : lengths_of(plan_))
      decimals = std::max(decimals, decimals_needed(length->duration.billionths));
    if (plan_.batch_interval && plan_.engine->input.has_only_processing_time) {
      decimals = std::max(decimals, decimals_needed(plan_.batch_interval->duration.billionths));
    }
    return is_date_time_ ? whole_unit_decimals(decimals) : decimals;
  }

  std::optional<Tick> ticks(const std::optional<Length>& length) const {
    if (!length) return std::nullopt;
    const auto& [flag, text, duration] = *length;
    if (duration.billionths != 0 && is_date_time_ && !duration.has_unit) {
      fail("{0} {1} needs a unit, since the times are date-times: {1}ms, {1}s, {1}m, {1}h or {1}d", flag,
           printable(text));
    }
    if (duration.billionths != 0 && !is_date_time_ && duration.has_unit) {
      fail(
          "{} {} has a unit, but the times are plain numbers. Leave the unit out, or say what the numbers "
          "count "
          "with --time-unit s, ms, us or ns",
          flag, printable(text));
    }
    return ticks(flag, text, duration.billionths);
  }

  Tick ticks(std::string_view flag, std::string_view text, Int128 billionths) const {
    const Int128 tick = kPowersOfTen[kNanoDigits - decimals_];
    if (billionths % tick != 0) {
      fail(
          "{} {} is finer than the millisecond that {} counts in. A plain 1 is one millisecond; if the times "
          "are in "
          "another unit, give --time-unit",
          flag, printable(text), plan_.engine->name());
    }
    if (!fits<Tick>(billionths / tick))
      fail("{} {} overflows the range of times, which is 64 bits of the finest unit in use", flag,
           printable(text));
    return static_cast<Tick>(billionths / tick);
  }

  const Plan& plan_;
  Reading reading_;
  bool is_epoch_count_;
  bool is_date_time_ = false;
  int unit_decimals_ = 0;
  int watermark_unit_decimals_ = 0;
  int watermark_decimals_ = 0;
  int decimals_ = 0;
  std::optional<Int128> origin_;
};

// A length of processing time, in billionths of what the stamps count.
Int128 stamp_billionths(const Plan& plan, const Length& length, const Reader& reader, int unit_decimals) {
  const auto& [flag, text, duration] = length;
  const Kind kind = reading_of(plan, reader).type.kind;
  const bool have_unit = reader && (kind == Kind::Timestamp || plan.unit_decimals);
  if (duration.has_unit && !reader)
    fail("{} {} has a unit, but there is no processing time. Name its column with --processing-time", flag,
         printable(text));
  if (duration.has_unit && !have_unit && kind != Kind::Null) {
    fail("{} {} has a unit, but the processing times are plain numbers. Say what they count with --time-unit",
         flag, printable(text));
  }
  if (!duration.has_unit && have_unit)
    fail("{0} {1} needs a unit, since the processing times have one: {1}ms, {1}s, {1}m, {1}h or {1}d", flag,
         printable(text));
  return std::min(duration.billionths, kPowersOfTen[28]) * kPowersOfTen[unit_decimals];
}

void settle_stamps(const Plan& plan, const Reader& reader, Timing& timing) {
  const Reading reading = reading_of(plan, reader);
  const bool is_date_time = reading.type.kind == Kind::Timestamp;
  const int unit_decimals = is_date_time || !reader ? 0 : plan.unit_decimals.value_or(0);
  const auto billionths = [&](const std::optional<Length>& length) {
    return length ? stamp_billionths(plan, *length, reader, unit_decimals) : 0;
  };
  int decimals = std::max({reading.type.scale, decimals_needed(billionths(plan.batch_interval)),
                           decimals_needed(billionths(plan.idle_timeout))});
  // Where windows are stamped with their own ends, the two kinds of tick must be one.
  const bool shares_ticks = plan.engine->input.has_only_processing_time;
  if (shares_ticks && !plan.batch_rows) decimals = timing.times.decimals - unit_decimals;
  timing.stamp_rule = {.tick_decimals = decimals, .zone = plan.zone};
  timing.stamps = {is_date_time, decimals, reading.type.shows_offset, plan.zone};
  // With no processing time, an idle timeout counts batches.
  if (plan.batch_rows)
    timing.stamps = {.decimals = shares_ticks ? timing.times.decimals : reader ? 0 : decimals};
  timing.stamp_unit_decimals = unit_decimals;
  const auto ticks = [&](const std::optional<Length>& length) -> std::optional<Tick> {
    if (!length) return std::nullopt;
    const Int128 count = billionths(length) / kPowersOfTen[kNanoDigits - decimals];
    if (!fits<Tick>(count)) fail("{} {} overflows the range of times", length->flag, printable(length->text));
    return static_cast<Tick>(count);
  };
  timing.batch_interval = ticks(plan.batch_interval);
  timing.request.idle_timeout = ticks(plan.idle_timeout);
}

}  // namespace

void Timing::append_stamp(std::string& out, Moment stamp) const {
  // The number that Pathway prints for it.
  if (stamp == kEndOfInput) {
    out += "18446744073709551614";
  } else {
    stamps.append_time(out, stamp);
  }
}

std::string Timing::stamp_text(Moment stamp) const {
  std::string text;
  append_stamp(text, stamp);
  return text;
}

Rules rules_of(const Plan& plan, const Request& request) {
  Rules rules = rules_for(*plan.engine, request, plan.features);
  if (plan.flushes)
    rules.retention = {.keeps_results = rules.retention.keeps_results, .flushes = *plan.flushes};
  return rules;
}

Timing make_timing(const Plan& plan, const TimeColumns& columns) {
  const TimeSettler settler(plan, !columns.times && plan.batch_interval ? columns.stamps : columns.times,
                            columns.watermarks);
  Timing timing{.times = settler.scale(),
                .time_rule = settler.rule(),
                .watermark_rule = settler.watermark_rule(),
                .request = settler.request()};
  settle_stamps(plan, columns.stamps, timing);
  const Request& request = timing.request;
  if (request.is(WindowRule::Shape::Grid) && ceil_div(request.size, request.hop) > kMostWindowsPerRow) {
    fail("--sliding would put each row in {} windows, and the limit is {}. Use a longer hop",
         with_commas(ceil_div(request.size, request.hop)), with_commas(kMostWindowsPerRow));
  }
  timing.rules = rules_of(plan, request);
  return timing;
}

}  // namespace windowcli
