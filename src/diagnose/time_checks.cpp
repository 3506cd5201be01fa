// Times that are not what the job takes them for.
#include <array>
#include <cmath>

#include "base/phrases.h"
#include "base/ranges.h"
#include "diagnose/checks.h"
#include "diagnose/epoch.h"
#include "diagnose/evidence.h"
#include "diagnose/remedy.h"

namespace windowcli {
namespace {

constexpr std::array<std::string_view, 4> kUnitFlags = {"s", "ms", "us", "ns"};
constexpr std::array<std::string_view, 4> kUnitWords = {"seconds", "milliseconds", "microseconds",
                                                        "nanoseconds"};
constexpr double kDayInSeconds = kSecondsPerDay;
constexpr double kYearInSeconds = 365 * kDayInSeconds;

std::string date_of(double seconds) {
  std::string date;
  append_date(date, static_cast<int64_t>(std::floor(seconds / kDayInSeconds)));
  return date;
}

// Both units are in decimals of a second.
Finding wrong_unit(const InputProfile& input, int used, int right, double number,
                   std::string_view what = "times") {
  const double as_used = number / std::pow(10.0, used);
  return {.name = "wrong_unit",
          .rows = input.rows,
          .headline = fmt::format("The {} count {}, but are read as {}", what, kUnitWords.at(right / 3),
                                  kUnitWords.at(used / 3)),
          .evidence = {fmt::format("A usual one, {:.0f}, is then {}, and not on {}.", number,
                                   as_used > 1e10 ? "thousands of years from now" : "on " + date_of(as_used),
                                   date_of(number / std::pow(10.0, right)))},
          .change = {fmt::format("--time-unit {}", kUnitFlags.at(right / 3))},
          .line = input.sample.items().front().line};
}

std::string conversion_in_engine(const Job& job, int right) {
  if (!job.engine->input.counts_milliseconds()) return "";
  const bool is_flink_sql = job.engine->name() == "flink-sql";
  if (is_flink_sql && right <= 3) return fmt::format("In flink-sql:\nTO_TIMESTAMP_LTZ(time, {})", right);
  if (right == 3) return "";
  return fmt::format("In {}, times are milliseconds: {} where the job assigns them.", job.engine->name(),
                     right == 0   ? "multiply by 1000"
                     : right == 6 ? "divide by 1000"
                                  : "divide by 1000000");
}

// With plain times and plain sizes, the user may well mean both in the input's own unit.
bool size_means_milliseconds(const InputProfile& input, int right) {
  const Tick size = input.rules.window.size;
  if (size == 0 || !input.rules.window.follows_watermark()) return false;
  return right == 0 ? size % 1000 == 0 && size * Moment{2} > input.span() : size < kPowersOfTen[right];
}

void check_stamp_unit(Inquiry& inquiry, size_t number) {
  const InputProfile& input = inquiry.survey->input(number);
  const Job& job = input.job;
  const bool is_used =
      job.batch_interval || job.idle_timeout || job.trigger || job.text(Setting::ProcessingTimeUnit);
  if (!is_used || !job.stamp_unit_decimals || !input.stamp_operand || input.stamp_operand->is_date_time)
    return;
  const int used = *job.stamp_unit_decimals;
  const double stamp =
      static_cast<double>(input.last.stamp) * std::pow(10.0, used - input.arrival_scale.decimals);
  const std::optional<int> right = epoch_decimals_of(stamp);
  if (!right || right == used) return;
  Finding finding = wrong_unit(input, used, *right, stamp, "processing times");
  finding.change = {fmt::format("--processing-time-unit {}", kUnitFlags.at(*right / 3))};
  finding.input = number;
  inquiry.findings.push_back(std::move(finding));
  if (number == 0)
    inquiry.survey = inquiry.run_with(Setting::ProcessingTimeUnit, std::string(kUnitFlags.at(*right / 3)));
}

// No time is near the arrival of its row, so none can be called the odd one.
bool check_all_times(Inquiry& inquiry, size_t number) {
  const InputProfile& input = inquiry.survey->input(number);
  const double arrived = static_cast<double>(input.last.stamp) / std::pow(10.0, input.arrival_scale.decimals);
  if (!input.legend.times.is_date_time || !input.arrival_scale.is_date_time || !is_recent_epoch(arrived))
    return false;
  const double time = static_cast<double>(input.time_at(0.5)) / *input.second;
  if (std::abs(time) > kYearInSeconds && time < arrived + 2 * kDayInSeconds) return false;
  const Evidence words(input);
  const Tick usual = input.time_at(0.5);
  const auto is_wild = [&](const SeenRow& row) {
    return time < arrived ? row.time <= kYearInSeconds * *input.second
                          : row.time >= (arrived + kDayInSeconds) * *input.second;
  };
  const SeenRow& first = *find_if(input.sample.items(), is_wild);
  inquiry.findings.push_back(
      {.name = "wild_time",
       .rows = input.sample.estimate(is_wild),
       .headline = time < arrived ? "Most times are from 1970" : "Most times are in the future",
       .evidence = {fmt::format("A usual one is {}, but the rows arrived by {}. The first is on {}.",
                                words.time(usual), date_of(arrived), words.line(first.line))},
       .change = {.effect =
                      "Check that the event time is the right field, and that the producer fills it in."},
       .line = first.line,
       .input = number});
  return true;
}

// Far wider than the times that most rows have. The bounds are round, as they go into a filter.
Screen screen_for_wild_times(const InputProfile& input, Screen screen) {
  const auto low = static_cast<double>(input.time_at(0.25));
  const auto high = static_cast<double>(input.time_at(0.75));
  const auto middle = static_cast<double>(input.time_at(0.5));
  const double width = std::min(high - middle, middle - low) * 2;
  const bool are_dates = input.second && is_recent_epoch(middle / *input.second);
  const double usual =
      std::max({width, static_cast<double>(input.job.size ? input.rules.window.size : 0), 1.0});
  double from =
      middle - (are_dates ? std::max(5 * kYearInSeconds * *input.second, 5 * width) : 10'000 * usual);
  double through =
      middle + (are_dates ? std::max(30 * kDayInSeconds * *input.second, 10 * width) : 10'000 * usual);
  if (input.shares_clock) {
    from = std::min(from, static_cast<double>(input.sample.items().front().stamp) * input.ticks_per_stamp -
                              kYearInSeconds * *input.second);
    through = std::max(through, static_cast<double>(input.last_stamp) * input.ticks_per_stamp +
                                    30 * kDayInSeconds * *input.second);
  }
  const double step = are_dates ? kDayInSeconds * *input.second : 1;
  if (static_cast<double>(input.earliest.time) < from)
    screen.from = static_cast<Tick>(std::floor(from / step) * step);
  // Without a time of arrival, rows that go on in order after a long pause are no fault.
  const bool is_pause =
      !input.shares_clock && input.latest.line == input.last.line && input.most_lateness < through - middle &&
      (!are_dates || static_cast<double>(input.latest.time) < middle + 2 * kYearInSeconds * *input.second);
  if (static_cast<double>(input.latest.time) > through + step && !is_pause)
    screen.through = static_cast<Tick>(std::ceil(through / step) * step);
  return screen;
}

Finding wild_times(const InputProfile& input, const Screen& screen, bool are_old, int64_t others_lost) {
  const Evidence words(input);
  const RowGroup& group = are_old ? input.too_old : input.too_new;
  const Tick first = group.first.time;
  const bool is_1970 = input.second && std::abs(static_cast<double>(first)) < kYearInSeconds * *input.second;
  Finding finding{.name = "wild_time",
                  .rows = group.size() + others_lost,
                  .headline = fmt::format("{} {} {}", words.rows(group.size()),
                                          agreeing(group.size(), "has a time", "have times"),
                                          !are_old  ? "far in the future"
                                          : is_1970 ? "from 1970"
                                                    : "far in the past")};
  if (others_lost > 0)
    finding.headline += fmt::format(", and {} lost for it",
                                    counted(others_lost, "other") + (others_lost == 1 ? " is" : " are"));
  finding.evidence = {fmt::format("{} {}. The rest are from {} to {}.",
                                  agreeing(group.size(), "It is", "The first is"), words.row(group.first),
                                  words.time(input.earliest.time), words.time(input.latest.time))};
  words.blame(group, finding);
  finding.change =
      are_old ? filter_by_time(input, ">=", screen.from) : filter_by_time(input, "<=", screen.through);
  finding.change.effect = others_lost > 0 ? fmt::format("A filter before the {} saves the {}.",
                                                        words.watermark(), with_commas(others_lost))
                                          : "That hides such rows. Their producer should be mended.";
  if (!are_old) {
    // A fixed bound would one day remove every row.
    const std::string by_arrival =
        input.shares_clock ? filter_by_lead(input, static_cast<Moment>(kDayInSeconds * *input.second)).flags
                           : "";
    if (by_arrival.empty()) {
      finding.change.effect +=
          " In the job, compare each time with the row's arrival, not with a fixed bound.";
    } else {
      finding.change.flags = by_arrival;
    }
  }
  for (const double factor : {1e3, 1e6, 1e9}) {
    const double scaled = are_old ? static_cast<double>(first) * factor : static_cast<double>(first) / factor;
    if (!input.second || std::abs(scaled - static_cast<double>(input.time_at(0.5))) >
                             kDayInSeconds * *input.second + static_cast<double>(input.span()))
      continue;
    finding.name = "wrong_unit";
    finding.headline = fmt::format("{} {} in another unit than the rest", words.rows(group.size()),
                                   agreeing(group.size(), "has a time", "have times"));
    finding.change = {
        .effect = fmt::format("{} such times by {:.0f}, at their producer or where the job assigns them.",
                              are_old ? "Multiply" : "Divide", factor)};
  }
  return finding;
}

// Seconds ahead of UTC at the place that the settings or the times speak of.
int32_t local_offset_of(const InputProfile& input) {
  const auto middle = static_cast<int64_t>(input.time_at(0.5) / kPowersOfTen[input.legend.times.decimals]);
  if (input.job.query && (input.job.source().options.zone || !input.job.source().times_are_instants))
    return 0;
  return input.job.zone ? input.job.zone->offset_at(middle) : input.written_offset.value_or(0);
}

}  // namespace

void start_with_readable_times(Inquiry& inquiry, const JobSpec& spec) {
  try {
    inquiry.survey = inquiry.run(spec, {});
  } catch (const Error& error) {
    if (!contains(error.what(), "Check --time-unit")) throw;
    const auto* unit =
        std::find(kUnitFlags.begin(), kUnitFlags.end(), spec.text(Setting::TimeUnit).value_or(""));
    const int used = 3 * static_cast<int>(unit - kUnitFlags.begin());
    for (int right = used + 3; right <= kNanoDigits && !spec.has(Setting::Sql); right += 3) {
      JobSpec finer = spec;
      finer.set(Setting::TimeUnit, std::string(kUnitFlags.at(right / 3)));
      try {
        inquiry.survey = inquiry.run(finer, {});
      } catch (const Error&) {
        continue;
      }
      const InputProfile& input = inquiry.survey->input();
      const double seconds =
          input.is_empty() ? 0 : static_cast<double>(input.time_at(0.5)) / input.second.value_or(1);
      if (!is_recent_epoch(seconds)) break;
      inquiry.findings.push_back(wrong_unit(input, used, right, seconds * std::pow(10.0, right)));
      inquiry.findings.back().change.in_engine = conversion_in_engine(input.job, right);
      return;
    }
    throw;
  }
}

void check_unit(Inquiry& inquiry, size_t number) {
  const InputProfile& input = inquiry.survey->input(number);
  const Job& job = input.job;
  const bool is_plain = !input.legend.times.is_date_time;
  const bool are_counts = input.time_operand && !input.time_operand->is_date_time;
  if (!are_counts || (is_plain && (!job.engine->input.counts_milliseconds() || !inquiry.survey->has_job)))
    return check_stamp_unit(inquiry, number);
  const double count = static_cast<double>(input.time_at(0.5)) / input.time_operand->ticks;
  const auto used =
      is_plain ? 3 : static_cast<int>(std::lround(std::log10(*input.second / input.time_operand->ticks)));
  const std::optional<int> right = epoch_decimals_of(count);
  if (!right || right == used || used < 0 || used > kNanoDigits ||
      (is_plain && !size_means_milliseconds(input, *right)))
    return check_stamp_unit(inquiry, number);

  Finding finding = wrong_unit(input, used, *right, count);
  finding.input = number;
  finding.change.in_engine = conversion_in_engine(job, *right);
  if (is_plain) finding.change.effect = "Sizes and lags then need a unit, as in 1m.";
  if (job.query) finding.change.flags.clear();
  const bool can_be_mended = !is_plain && !job.query && !job.join;
  inquiry.findings.push_back(std::move(finding));
  inquiry.is_blind = !can_be_mended;
  if (can_be_mended)
    inquiry.survey = inquiry.run_with(Setting::TimeUnit, std::string(kUnitFlags.at(*right / 3)));
}

void check_wild_times(Inquiry& inquiry, size_t number) {
  if (check_all_times(inquiry, number)) {
    inquiry.is_blind = true;
    return;
  }
  const Screen before = inquiry.screen(number);
  const Screen screen = screen_for_wild_times(inquiry.survey->input(number), before);
  if (screen.from == before.from && screen.through == before.through) return;
  std::unique_ptr<Survey> without = inquiry.run_with(number, screen);
  const InputProfile& input = without->input(number);
  const int64_t saved =
      std::max<int64_t>(inquiry.survey->losses() - without->losses() - input.too_old.size(), 0);
  for (const bool are_old : {false, true}) {
    if ((are_old ? input.too_old : input.too_new).size() == 0) continue;
    inquiry.findings.push_back(wild_times(input, screen, are_old, are_old ? 0 : saved));
    inquiry.findings.back().input = number;
  }
  inquiry.survey = std::move(without);
}

void check_days(Inquiry& inquiry) {
  const InputProfile& input = inquiry.survey->input();
  const Job& job = input.job;
  const WindowRule& windows = input.rules.window;
  if (!input.legend.times.is_date_time || windows.shape != WindowRule::Shape::Grid || windows.zone ||
      windows.extent == WindowRule::Extent::FromFirstRow)
    return;
  const Int128 second = kPowersOfTen[input.legend.times.decimals];
  const Int128 day = kSecondsPerDay * second;
  const Tick period = windows.steps == WindowRule::Steps::Cumulating ? windows.size : windows.hop;
  const int32_t offset = local_offset_of(input);
  if (period % day != 0 || windows.origin % day != 0 || offset == 0) return;

  const auto is_misplaced = [&](const SeenRow& row) {
    return floor_div<Int128>(row.time, day) != floor_div(row.time + offset * second, day);
  };
  const auto first = find_if(input.sample.items(), is_misplaced);
  std::string zone;
  append_offset(zone, offset);
  if (job.zone) zone = job.zone->name();
  std::string clock;
  append_date_time(clock, floor_mod<int64_t>(offset, kSecondsPerDay), 0);
  Finding finding{.name = "utc_days",
                  .rows = input.sample.estimate(is_misplaced),
                  .headline = fmt::format("Days split at UTC midnight, which is {} local time ({})",
                                          clock.substr(11, 5), printable(zone))};
  if (first != input.sample.items().end()) {
    finding.line = first->line;
    finding.evidence = {fmt::format("{} {} in another day than the local one, such as {}.",
                                    Evidence(input).rows(finding.rows),
                                    agreeing(finding.rows, "counts", "count"), Evidence(input).row(*first))};
  } else {
    finding.evidence = {"No row of this input falls between the two midnights."};
  }
  if (job.engine->has(Setting::WindowZone)) {
    finding.change = {
        job.query ? "" : "--window-zone " + shell_word(zone), "",
        fmt::format("In {}, over a TIMESTAMP_LTZ:\nSET 'table.local-time-zone' = '{}{}';", job.engine->name(),
                    job.zone && !contains("+-", zone[0]) ? "" : "GMT", printable(zone))};
  } else if (job.engine->has(Setting::Origin)) {
    finding.change = change_of(job, Setting::Origin, floor_mod(-offset * second, day), input.legend.times);
    finding.change.effect = "A fixed offset does not follow summer time.";
  } else {
    finding.change.effect = fmt::format(
        "{} aligns all windows in UTC. Shift the times by the offset, or write windows of your own.",
        job.engine->name());
  }
  inquiry.findings.push_back(std::move(finding));
}

}  // namespace windowcli
