#include "replay/notices.h"

#include <array>

#include "base/phrases.h"

namespace windowcli {
namespace {

using Shape = WindowRule::Shape;

struct EpochUnit {
  std::string_view flag_value;
  std::string_view name;
};
constexpr std::array<EpochUnit, 4> kEpochUnits = {
    {{"s", "seconds"}, {"ms", "milliseconds"}, {"us", "microseconds"}, {"ns", "nanoseconds"}}};

std::string_view was(int64_t count) { return count == 1 ? "was" : "were"; }

// Counts since 1970 have had ten digits in seconds since 2001, thirteen in milliseconds, and so on.
std::optional<std::string> unit_notice(const Job& job, const ColumnReader& reader) {
  const Plan& plan = job.plan();
  const std::string_view first = trim(reader.profile().first_number().text);
  const size_t digits = count_digits(first);
  const bool has_unit = plan.unit_decimals || plan.engine->input.counts_milliseconds;
  if (reader.reading().type.kind != Kind::Decimal || !has_unit || digits < 10 || digits > 19 ||
      digits % 3 != 1 || first[0] > '3')
    return std::nullopt;
  const EpochUnit& likely = kEpochUnits.at((digits - 10) / 3);
  const EpochUnit& used = kEpochUnits.at(plan.unit_decimals.value_or(3) / 3);
  if (&likely == &used) return std::nullopt;
  return fmt::format(
      "times such as {} look like {} since 1970, but are read as {}. If so, give --time-unit {}",
      printable(first), likely.name, used.name, likely.flag_value);
}

void add_reading_notices(const Job& job, Names& notices) {
  const Plan& plan = job.plan();
  if (const std::optional<ColumnReader>& reader = job.time_reader()) {
    const TimeRule& rule = job.timing().time_rule;
    if (const std::optional<std::string> notice = unit_notice(job, *reader)) notices.push_back(*notice);
    const bool is_finer = reader->reading().type.scale + rule.unit_decimals > rule.tick_decimals;
    if (is_finer && plan.engine->input.counts_milliseconds) {
      notices.push_back(
          fmt::format("{} counts whole milliseconds, so finer times were floored{}", plan.engine->name(),
                      job.timing().times.is_date_time
                          ? ""
                          : ". A plain 1 is one millisecond unless --time-unit says otherwise"));
    } else if (is_finer || reader->reading().is_rounded) {
      notices.push_back(fmt::format("some times in {} are finer than nine decimals, and were rounded to nine",
                                    quote(reader->name())));
    }
  }
  for (const Program::Input& input : job.program().inputs()) {
    const ColumnProfile& profile = input.reader.profile();
    if (input.demand == Demand::Label || input.reader.reading().type.kind != Kind::Text ||
        !profile.first_text())
      continue;
    if (!profile.first_number() && !profile.first_date()) continue;
    const std::string notice =
        fmt::format("column {} is read as text, not as {}, because line {} holds {}",
                    quote(input.reader.name()), profile.first_number() ? "numbers" : "dates",
                    profile.first_text().line, quote(profile.first_text().text));
    if (std::find(notices.begin(), notices.end(), notice) == notices.end()) notices.push_back(notice);
  }
}

void add_partition_notices(const Job& job, const Arrivals& arrivals, Names& notices) {
  const Plan& plan = job.plan();
  if (const std::optional<std::string>& column = job.query().unused_partition) {
    const bool shares_clock = plan.engine->input.partitions == ClockRule::Partitions::ShareOne;
    notices.push_back(
        fmt::format("column {0} is not used. If it holds the source's partitions, give --partition {1}: {2}",
                    quote(*column), quote_if_needed(*column),
                    shares_clock ? "the rows of each then keep their order"
                                 : "one clock over them all can drop rows that the job did not"));
  }
  const bool can_be_late = job.rules().lateness.test != LatenessRule::Test::None &&
                           plan.domain == TimeDomain::Event && !plan.watermark;
  if (can_be_late && !plan.partition && job.query().stamp && arrivals.first_time &&
      arrivals.stamps_equal_times) {
    notices.emplace_back(
        "the processing time equals the event time, so rows are replayed in order of time and none can be "
        "late. "
        "--partition keeps the order of each partition, or --processing-time can name another column");
  }
  if (arrivals.raised > 0) {
    notices.push_back(fmt::format(
        "the processing time of {} stepped back within a partition, and was raised to the one before",
        counted(arrivals.raised, "row")));
  }
  if (plan.idle_timeout && !plan.partition)
    notices.emplace_back("without --partition, --idle-timeout moves no watermark");
}

bool aligns_oddly_in_zone(const Job& job, Tick time) {
  const TimeScale& scale = job.timing().times;
  const WindowRule& window = job.rules().window;
  if (!scale.zone || window.shape != Shape::Grid || job.plan().origin || window.starts_with_first_row)
    return false;
  const Int128 per_second = kPowersOfTen[scale.decimals];
  return scale.zone->offset_at(static_cast<int64_t>(time / per_second)) * per_second % window.hop != 0;
}

// Of the time that would send the first held result.
std::string where_it_must_come(const Job& job, const Tally& tally) {
  switch (job.plan().partitioning()) {
    case ClockRule::Partitions::ShareOne: return "";
    case ClockRule::Partitions::RunApart: return " in " + job.partitions().text(tally.partition_of_first);
    case ClockRule::Partitions::SlowestLeads: break;
  }
  if (job.partitions().size() == 1) return "";
  return job.plan().idle_timeout ? " in every partition that is not idle" : " in every partition";
}

std::optional<std::string> loss_text(const Job& job, const Tally& tally) {
  Names parts;
  if (tally.dropped > 0) {
    const int64_t partly = tally.dropped - tally.dropped_by_all;
    std::string part =
        fmt::format("{} {} dropped as too late", counted(tally.dropped, "row"), was(tally.dropped));
    if (partly == tally.dropped) part += fmt::format(" by some of {} windows", partly == 1 ? "its" : "their");
    if (partly > 0 && partly < tally.dropped)
      part += fmt::format(", {} of them by only some of their windows", with_commas(partly));
    parts.push_back(part + " (see --print dropped)");
  }
  const bool passes_records = job.plan().engine->input.has_only_processing_time;
  if (tally.without_window > 0) {
    parts.push_back(passes_records
                        ? fmt::format("{} {} lost between windows", counted(tally.without_window, "record"),
                                      was(tally.without_window))
                        : fmt::format("{} fell in no window", counted(tally.without_window, "row")));
  }
  if (passes_records && tally.in_several_windows > 0) {
    parts.push_back(fmt::format("{} {} repeated in more than one window",
                                counted(tally.in_several_windows, "record"), was(tally.in_several_windows)));
  }
  for (const auto& [count, lack] :
       {std::pair(tally.without_key, "key"), std::pair(tally.without_time, "event time")}) {
    if (count > 0)
      parts.push_back(fmt::format("{} {} skipped for having no {}", counted(count, "row"), was(count), lack));
  }
  if (tally.waiting > 0) {
    parts.push_back(fmt::format("{} {} left in a count window that never filled",
                                counted(tally.waiting, "row"), was(tally.waiting)));
  }
  return parts.empty() ? std::nullopt : std::optional(join(parts, "; "));
}

}  // namespace

std::string window_text(const Window& window, const Job& job) {
  const WindowRule& rule = job.rules().window;
  const bool excludes_end =
      rule.shape == Shape::Grid || (rule.shape == Shape::Session && rule.session_end_includes_gap);
  const TimeScale& scale = job.timing().times;
  return fmt::format("[{}, {}{}", scale.time_text(window.start), scale.time_text(window.end),
                     excludes_end ? ')' : ']');
}

std::string_view time_name(const Job& job) {
  constexpr std::array<std::string_view, 3> kNames = {"event time", "ingestion time", "processing time"};
  return kNames.at(static_cast<size_t>(job.plan().domain));
}

std::string batch_text(Moment stamp, const Job& job) {
  const Timing& timing = job.timing();
  std::string text = "batch " + timing.stamp_text(stamp);
  const int decimals = timing.stamps.decimals + timing.stamp_unit_decimals;
  const bool counts_from_1970 =
      job.plan().unit_decimals && job.query().stamp && !job.plan().batch_rows && !timing.stamps.is_date_time;
  if (!counts_from_1970 || decimals > kNanoDigits) return text;
  return fmt::format("{} ({})", text, TimeScale{true, decimals, true, job.plan().zone}.time_text(stamp));
}

std::string holder_text(const Clock::Source& holder, const Job& job, std::string_view clock) {
  const std::string subject = fmt::format("{} holds {} back", job.partitions().text(holder.partition), clock);
  if (holder.line == 0)
    return subject + (job.rules().clock.is_given ? ", and has given none" : ", and has sent nothing");
  return fmt::format("{}, and has stood still since line {} in {}", subject, holder.line,
                     batch_text(holder.stamp, job));
}

std::optional<std::string> held_results_text(const Job& job, const Tally& tally) {
  const Rules& rules = job.rules();
  if (tally.held == 0 || rules.trigger.due == TriggerRule::Due::AtOnce) return std::nullopt;
  std::string trigger = fmt::format(
      "{} {} or later{} would {} the first, {}", rules.clock.is_given ? "a watermark of" : time_name(job),
      job.timing().times.time_text(tally.time_to_send_first), where_it_must_come(job, tally),
      rules.trigger.due == TriggerRule::Due::AfterDelay ? "release" : "close",
      window_text(tally.first_held, job));
  if (tally.holder)
    trigger += "; " + holder_text(*tally.holder, job, fmt::format("the {}", rules.clock.name));
  if (tally.was_flushed(rules)) {
    return fmt::format(
        "{} {} released only by the flush at the end of input, which a live job never gets: there, {}. "
        "--no-flush shows that job",
        counted(tally.held, "result"), was(tally.held), trigger);
  }
  return fmt::format(
      "{} still open at the end of input, with results unsent{}: {}. --flush sends them",
      counted(tally.held, "window") + (tally.held == 1 ? " is" : " are"),
      tally.idleness_stopped_flush ? ", as a source that is still marked idle is not flushed" : "", trigger);
}

Names input_notices(const Job& job, int64_t lines_skipped, const Arrivals& arrivals) {
  const Plan& plan = job.plan();
  Names notices;
  if (!plan.engine_was_chosen && (plan.delay || plan.exactly_once)) {
    notices.emplace_back(
        "replaying Pathway 0.16. Since 0.17, held results leave one batch sooner: give --engine pathway for "
        "that");
  }
  if (lines_skipped > 0)
    notices.push_back(fmt::format("skipped {} above the header", counted(lines_skipped, "line")));
  const bool lateness_is_in_play = job.rules().lateness.test != LatenessRule::Test::None;
  if (!job.query().stamp && !plan.batch_rows &&
      (lateness_is_in_play || plan.domain == TimeDomain::Processing)) {
    notices.emplace_back(
        "there is no __time__ column, so each row is a batch, numbered from 1. --processing-time or --batch "
        "changes that");
  }
  add_reading_notices(job, notices);
  add_partition_notices(job, arrivals, notices);
  if (arrivals.first_time && aligns_oddly_in_zone(job, *arrivals.first_time)) {
    notices.emplace_back(
        "windows align in UTC, as in the engines, and --timezone only reads and prints. --origin aligns them "
        "to a local time");
  }
  return notices;
}

Names engine_notices(const Job& job, const Tally& tally) {
  const Engine& engine = *job.plan().engine;
  return engine.caveats != nullptr ? engine.caveats(job.timing().request, tally) : Names{};
}

Names loss_notices(const Job& job, const Tally& tally) {
  const Engine& engine = *job.plan().engine;
  Names notices;
  if (const std::optional<std::string> loss = loss_text(job, tally)) notices.push_back(*loss);
  if (!job.rules().retention.flushes || engine.flushes_only_bounded_input) {
    if (const std::optional<std::string> held = held_results_text(job, tally)) notices.push_back(*held);
  }
  return notices;
}

}  // namespace windowcli
