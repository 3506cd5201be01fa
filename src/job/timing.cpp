#include "job/timing.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "job/join_settings.h"
#include "window/grid_assigner.h"
#include "window/trigger_tree.h"

namespace windowcli {
namespace {

constexpr int kMilliDigits = 3;

int whole_unit_decimals(int decimals) { return std::min((decimals + 2) / 3 * 3, kNanoDigits); }

std::vector<const Length*> lengths_of(const Job& job) {
  std::vector<const Length*> lengths;
  if (job.size) lengths.push_back(&*job.size);
  if (job.hop) lengths.push_back(&*job.hop);
  if (job.low) lengths.insert(lengths.end(), {&*job.low, &*job.high});
  for (const auto& duration : job.durations) lengths.push_back(&duration.second);
  return lengths;
}

// A script's windows were checked as it was compiled, and they need not all be ones that flags can ask for.
// The engine is asked for the rest of the rules, and told enough for its caveats.
void request_first_window(const Query& query, Request& request) {
  const Rules* first = query.first_rules();
  const bool is_grid = first != nullptr && first->window.shape == WindowRule::Shape::Grid;
  request.shape = is_grid ? WindowRule::Shape::Grid : WindowRule::Shape::Session;
  request.size = request.hop = is_grid ? first->window.hop : 1;
  if (is_grid) request.values[Setting::Origin] = first->window.origin;
}

using Reader = std::optional<ColumnReader>;

Reading reading_of(const Job& job, const Reader& reader) {
  if (!reader) return {.type = {Kind::Decimal}};
  const Reading& reading = reader->reading();
  if (reading.type.shows_offset && reading.has_local_times && !job.zone) {
    const Example& local = reader->profile().first_local_time();
    throw BadRow{local.line, reader->name(),
                 fmt::format("{} has no offset, but other times have one. "
                             "Give --timezone for those without, such as --timezone UTC",
                             quote(local.text))};
  }
  return reading;
}

class TickResolver {
 public:
  TickResolver(const Job& job, const Reader& reader, const Reader& watermarks, int least_decimals)
      : job_(job),
        reading_(reading_of(job, reader)),
        is_epoch_count_(reader && job.unit_decimals && reading_.type.kind != Kind::Timestamp) {
    const auto lengths = lengths_of(job);
    // With no time to go by, the settings say what kind is meant.
    const bool settings_have_units = any_of(lengths, [](const Length* l) { return l->duration.has_unit; });
    is_date_time_ = is_epoch_count_ || reading_.type.kind == Kind::Timestamp ||
                    (reading_.type.kind == Kind::Null && (settings_have_units || job.window_zone));
    unit_decimals_ = is_epoch_count_ ? job.unit_decimals.value_or(0) : 0;
    if (job.zone && !is_date_time_ && reading_.type.kind != Kind::Null) {
      fail(
          "--timezone is for date-times, but the times are plain numbers. "
          "If they count from 1970, add --time-unit");
    }
    if (job.window_zone && !is_date_time_ && reading_.type.kind != Kind::Null)
      fail(
          "--window-zone is for date-times, but the times are plain numbers. If they count from 1970, add --time-unit");
    if (job.has(Setting::Origin)) origin_ = origin_billionths(*job.text(Setting::Origin));
    if (watermarks) take_watermarks(*watermarks, reading_of(job, watermarks).type);
    decimals_ = std::max(finest_decimals(), least_decimals);
  }

  TimeScale scale() const {
    return {is_date_time_, decimals_, is_epoch_count_ || reading_.type.shows_offset, job_.zone};
  }

  TimeRule rule() const {
    const Rounding rounding = job_.engine->input.counts_milliseconds() ? Rounding::Down : Rounding::Nearest;
    return {decimals_, unit_decimals_, rounding, job_.zone, is_epoch_count_};
  }

  // A logged watermark may be either end of the range of times, whatever year that is.
  TimeRule watermark_rule() const {
    return {decimals_, watermark_unit_decimals_, rule().rounding, job_.zone};
  }

  Request request() const {
    Request request{.shape = job_.shape,
                    .size = ticks(job_.size).value_or(job_.window_rows),
                    .hop = ticks(job_.hop).value_or(job_.step_rows),
                    .scale = scale(),
                    .times_are_epoch_counts = is_epoch_count_,
                    .window_zone = job_.window_zone};
    request.has_row_gaps = job_.has_row_gaps;
    if (request.has_row_gaps) request.size = 1;  // the least that any row has
    if (job_.query) request_first_window(*job_.query, request);
    for (const Setting setting : job_.given()) {
      const SettingInfo& info = info_of(setting);
      if (info.scope != SettingInfo::Scope::EnginesThatOfferIt) continue;
      Tick& value = request.values[setting];
      if (setting == Setting::Origin)
        value = ticks(job_.origin(setting), job_.texts(setting).front(), *origin_);
      if (info.form == SettingInfo::Form::Duration) value = *ticks(job_.durations.at(setting));
      if (info.form == SettingInfo::Form::Choice) value = static_cast<Tick>(*job_.choice(setting));
    }
    if (!job_.join) return request;
    request.join = job_.join;
    request.join->low = ticks(job_.low).value_or(0);
    request.join->high = ticks(job_.high).value_or(0);
    if (job_.low) request.size = request.hop = 1;
    request.join->windows = request.window();
    request.sides_with_watermark = job_.sides_with_watermark;
    return request;
  }

 private:
  void take_watermarks(const ColumnReader& reader, const Type& type) {
    const bool are_numbers = type.kind == Kind::Decimal;
    watermark_unit_decimals_ = are_numbers ? job_.unit_decimals.value_or(0) : 0;
    watermark_decimals_ = type.scale + watermark_unit_decimals_;
    const bool are_date_times = !are_numbers || job_.unit_decimals;
    if (type.kind == Kind::Null || reading_.type.kind == Kind::Null || are_date_times == is_date_time_)
      return;
    const Example& first = are_numbers ? reader.profile().first_number() : reader.profile().first_date();
    throw BadRow{first.line, reader.name(),
                 fmt::format("the watermark {} is a {}, but the times are {}s. "
                             "If the numbers count from 1970, add --time-unit",
                             quote(first.text), are_numbers ? "plain number" : "date-time",
                             are_numbers ? "date-time" : "plain number")};
  }

  Int128 origin_billionths(const std::string& text) const {
    const std::optional<DateTime> date =
        read_date_time(text, reading_.order, {.pattern = job_.time_format, .zone = job_.zone});
    if (date && (is_date_time_ || reading_.type.kind == Kind::Null)) {
      const auto nanos = ticks_of(
          *date, {.tick_decimals = kNanoDigits, .zone = job_.window_zone ? std::nullopt : job_.zone});
      if (const auto* cause = std::get_if<std::string>(&nanos)) fail("--origin {} {}", quote(text), *cause);
      return std::get<Tick>(nanos);
    }
    const std::optional<Duration> number = parse_duration(text);
    if (number && number->has_unit && (is_date_time_ || reading_.type.kind == Kind::Null))
      return number->billionths;
    const bool is_plain = number && !number->has_unit;
    if (is_plain && (!is_date_time_ || is_epoch_count_ || number->billionths == 0))
      return number->billionths / kPowersOfTen[unit_decimals_];
    fail("--origin {} is not a time like those of the input. Write {}", quote(text),
         is_date_time_ ? "a date-time such as 2024-03-31T01:00:00, or a duration from 1970 such as 8h"
                       : "a plain number, or add --time-unit if they count from 1970");
  }

  // A tick is the finest unit among the times and the settings.
  int finest_decimals() const {
    if (job_.engine->input.counts_milliseconds()) return is_date_time_ ? kMilliDigits : 0;
    int decimals = std::max(
        {reading_.type.scale + unit_decimals_, watermark_decimals_, decimals_needed(origin_.value_or(0))});
    for (const Length* length : lengths_of(job_))
      decimals = std::max(decimals, decimals_needed(length->duration.billionths));
    if (job_.batch_interval && job_.engine->input.has_only_processing_time()) {
      decimals = std::max(decimals, decimals_needed(job_.batch_interval->duration.billionths));
    }
    return is_date_time_ ? whole_unit_decimals(decimals) : decimals;
  }

  std::optional<Tick> ticks(const std::optional<Length>& length) const {
    if (!length) return std::nullopt;
    const auto& [origin, text, duration] = *length;
    const std::string whose = job_.join ? " of " + input_name(job_) : "";
    if (duration.billionths != 0 && is_date_time_ && !duration.has_unit) {
      fail("{0} {1} needs a unit, since the times{2} are date-times: {1}ms, {1}s, {1}m, {1}h or {1}d", origin,
           printable(text), whose);
    }
    if (duration.billionths != 0 && !is_date_time_ && duration.has_unit) {
      fail(
          "{} {} has a unit, but the times{} are plain numbers. "
          "Leave the unit out, or say what the numbers count with --time-unit s, ms, us or ns",
          origin, printable(text), whose);
    }
    return ticks(origin, text, duration.billionths);
  }

  Tick ticks(std::string_view origin, std::string_view text, Int128 billionths) const {
    const Int128 tick = kPowersOfTen[kNanoDigits - decimals_];
    if (billionths % tick != 0) {
      fail(
          "{} {} is finer than the millisecond that {} counts in. "
          "A plain 1 is one millisecond; if the times are in another unit, give --time-unit",
          origin, printable(text), job_.engine->name());
    }
    if (!fits<Tick>(billionths / tick))
      fail("{} {} overflows the range of times, which is 64 bits of the finest unit in use", origin,
           printable(text));
    return static_cast<Tick>(billionths / tick);
  }

  const Job& job_;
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
Int128 stamp_billionths(const Job& job, const Length& length, const Reader& reader, int unit_decimals) {
  const auto& [origin, text, duration] = length;
  const Kind kind = reading_of(job, reader).type.kind;
  const bool have_unit = reader && (kind == Kind::Timestamp || job.stamp_unit_decimals);
  if (duration.has_unit && !reader)
    fail("{} {} has a unit, but there is no processing time. Name its column with --processing-time", origin,
         printable(text));
  if (duration.has_unit && !have_unit && kind != Kind::Null) {
    fail("{} {} has a unit, but the processing times are plain numbers. Say what they count with --time-unit",
         origin, printable(text));
  }
  if (!duration.has_unit && have_unit)
    fail("{0} {1} needs a unit, since the processing times have one: {1}ms, {1}s, {1}m, {1}h or {1}d", origin,
         printable(text));
  return std::min(duration.billionths, kPowersOfTen[28]) * kPowersOfTen[unit_decimals];
}

void resolve_stamps(const Job& job, const Reader& reader, int least_decimals, Timing& timing) {
  const Reading reading = reading_of(job, reader);
  const bool is_date_time = reading.type.kind == Kind::Timestamp;
  const int unit_decimals = is_date_time || !reader ? 0 : job.stamp_unit_decimals.value_or(0);
  const auto billionths = [&](const std::optional<Length>& length) {
    return length ? stamp_billionths(job, *length, reader, unit_decimals) : 0;
  };
  int decimals =
      std::max({reading.type.scale, least_decimals, decimals_needed(billionths(job.batch_interval)),
                decimals_needed(billionths(job.idle_timeout))});
  // Where windows are stamped with their own ends, the two kinds of tick must be one.
  const bool shares_ticks = job.engine->input.has_only_processing_time();
  if (shares_ticks && !job.batch_rows) decimals = timing.times.decimals - unit_decimals;
  timing.stamp_rule = {.tick_decimals = decimals, .zone = job.zone};
  timing.stamps = {is_date_time, decimals, reading.type.shows_offset, job.zone};
  // With no processing time, an idle timeout counts batches.
  if (job.batch_rows)
    timing.stamps = {.decimals = shares_ticks ? timing.times.decimals : reader ? 0 : decimals};
  timing.stamp_unit_decimals = unit_decimals;
  const auto ticks = [&](const std::optional<Length>& length) -> std::optional<Tick> {
    if (!length) return std::nullopt;
    const Int128 count = billionths(length) / kPowersOfTen[kNanoDigits - decimals];
    if (!fits<Tick>(count))
      fail("{} {} overflows the range of times", length->origin, printable(length->text));
    return static_cast<Tick>(count);
  };
  timing.batch_interval = ticks(job.batch_interval);
  if (job.idle_timeout) timing.request.values[Setting::IdleTimeout] = *ticks(job.idle_timeout);
}

// A timer runs out in the first batch past it, so a delay loses nothing by being rounded down to a tick.
std::shared_ptr<const TriggerTree> with_delays_in_ticks(const Job& job, const Reader& stamps,
                                                        const Timing& timing) {
  auto trigger = std::make_shared<TriggerTree>(*job.trigger);
  for (TriggerTree::Node& node : trigger->nodes) {
    if (node.given_delay.billionths == 0) continue;
    const Length delay{"--trigger: the delay", node.argument, node.given_delay};
    if (job.batch_rows && delay.duration.has_unit) {
      fail(
          "{} {} has a unit, but --batch numbers the batches. Count it in batches, or give --batch a duration",
          delay.origin, delay.text);
    }
    const Int128 billionths = job.batch_rows
                                  ? delay.duration.billionths
                                  : stamp_billionths(job, delay, stamps, timing.stamp_unit_decimals);
    const Int128 ticks = billionths / kPowersOfTen[kNanoDigits - timing.stamps.decimals];
    if (!fits<Tick>(ticks)) fail("{} {} overflows the range of times", delay.origin, delay.text);
    node.delay = static_cast<Tick>(ticks);
  }
  return trigger;
}

Rules with_windows_of(const Rules& own, Rules rules) {
  rules.window = own.window;
  rules.lateness = own.lateness;
  rules.end_margin = own.end_margin;
  rules.validate();
  return rules;
}

// Changed by --flush or --no-flush.
template <class Rule>
Rule with_chosen_ending(const Job& job, Rule rule) {
  if (job.has(Setting::Flush)) rule.retention.end_of_input = RetentionRule::EndOfInput::Flushes;
  if (job.has(Setting::NoFlush)) rule.retention.end_of_input = RetentionRule::EndOfInput::Holds;
  return rule;
}

}  // namespace

Rules rules_of(const Job& job, const Request& request) {
  Rules rules = with_chosen_ending(job, rules_for(*job.engine, request));
  if (!job.query) return rules;

  const Query::Source& source = job.source();
  if (source.options.emits_watermark_by_row && !source.follows_processing_time)
    rules.watermark.moves = WatermarkStrategy::Moves::AfterEachRow;
  if (uses_computed_watermark(job)) rules.watermark.reads = WatermarkStrategy::Reads::WatermarkColumn;
  if (const Rules* first = job.query->first_rules()) return with_windows_of(*first, rules);
  if (source.intake.time) return rules;
  return {.watermark = {.moves = WatermarkStrategy::Moves::Never, .counts = rules.watermark.counts},
          .lateness = {LatenessRule::Test::None}};
}

std::vector<OperatorNode> nodes_of(const Job& job, const Timing& timing) {
  std::vector<OperatorNode> nodes = job.query->nodes;
  // The first input of a join may be one that no window reads, or that has no watermark.
  Request with_lag = timing.request;
  with_lag.values.try_emplace(Setting::Lag, 0);
  const Rules rules =
      job.has_joins() ? with_chosen_ending(job, rules_for(*job.engine, with_lag)) : timing.rules;
  for (OperatorNode& node : nodes) {
    if (auto* windows = std::get_if<WindowNode>(&node))
      windows->rules = with_windows_of(windows->rules, rules);
    if (auto* join = std::get_if<JoinNode>(&node)) {
      Request request = timing.request;
      request.join = join->rule.shape;
      request.sides_with_watermark = join->rule.has_watermark;
      const std::array<bool, 2> drops_late_rows = join->rule.drops_late_rows;
      join->rule = with_chosen_ending(job, join_rules_for(*job.engine, request).join);
      join->rule.drops_late_rows = drops_late_rows;
    }
  }
  return nodes;
}

bool uses_computed_watermark(const Job& job) {
  return job.query && job.source().computed_watermark && !job.has(Setting::Lag) &&
         !job.has(Setting::Watermark);
}

ColumnReader timing_reader_of(const Query::Source& source) {
  return {"", {Kind::Timestamp, kMilliDigits, source.times_are_instants}, {}};
}

Timing make_timing(const Job& job, const TimeColumns& columns) {
  const TickResolver resolver(job, !columns.times && job.batch_interval ? columns.stamps : columns.times,
                              columns.watermarks, columns.least_time_decimals);
  const bool follows_wall_clock = job.window_zone || (job.query && job.query->dialect == Dialect::Flink &&
                                                      job.shape != WindowRule::Shape::Over);
  Timing timing{.times = resolver.scale(),
                .bounds = follows_wall_clock ? TimeScale{true, kMilliDigits} : resolver.scale(),
                .time_rule = resolver.rule(),
                .watermark_rule = resolver.watermark_rule(),
                .request = resolver.request()};
  resolve_stamps(job, columns.stamps, columns.least_stamp_decimals, timing);
  if (job.trigger) timing.request.trigger = with_delays_in_ticks(job, columns.stamps, timing);
  const Request& request = timing.request;
  if (request.is(WindowRule::Shape::Grid) && ceil_div(request.size, request.hop) > kMostWindowsPerRow) {
    const bool grows = job.has(Setting::Cumulate);
    fail("{} would put each row in {} windows, and the limit is {}. Use a longer {}",
         grows ? "--cumulate" : "--sliding", with_commas(ceil_div(request.size, request.hop)),
         with_commas(kMostWindowsPerRow), grows ? "step" : "hop");
  }
  if (!job.join) {
    timing.rules = rules_of(job, request);
    return timing;
  }
  const JoinRules rules = join_rules_for(*job.engine, request);
  timing.join = with_chosen_ending(job, rules.join);
  timing.rules = {.watermark = rules.watermark,
                  .lateness = {LatenessRule::Test::None},
                  .retention = timing.join->retention};
  return timing;
}

}  // namespace windowcli
