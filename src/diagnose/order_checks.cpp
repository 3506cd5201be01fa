// Rows that come before their time, and so make the others late.
#include <cmath>

#include "base/phrases.h"
#include "base/ranges.h"
#include "base/stable_order.h"
#include "diagnose/checks.h"
#include "diagnose/evidence.h"
#include "diagnose/remedy.h"

namespace windowcli {
namespace {

// Spearman's: 1 if the times rise with the rows, 0 if they are shuffled, and -1 if they fall.
double order_of_times(const std::vector<SeenRow>& rows) {
  const std::vector<size_t> by_time =
      stable_order(rows.size(), [&](size_t a, size_t b) { return rows[a].time < rows[b].time; });
  double squares = 0;
  for (size_t rank = 0; rank < rows.size(); ++rank)
    squares += std::pow(static_cast<double>(by_time[rank]) - static_cast<double>(rank), 2);
  const auto count = static_cast<double>(rows.size());
  return 1 - 6 * squares / (count * (count * count - 1));
}

int64_t rows_behind(const InputProfile& input, double distance) {
  return input.lateness.estimate([distance](double behind) { return behind > distance; });
}

std::string shape_of_file(const InputProfile& input) {
  const std::vector<SeenRow>& rows = input.sample.items();
  if (order_of_times(rows) < -0.9) return "It is newest first.";
  Lines restarts;
  for (size_t i = 1; i < rows.size(); ++i) {
    if ((Moment{rows[i - 1].time} - rows[i].time) * 4 > input.span()) restarts.push_back(rows[i].line);
  }
  if (restarts.empty() || restarts.size() * 8 > rows.size()) return "Its times are in no order.";
  return fmt::format(
      "Its times start over {}, first at about {}, as if it were sorted by key or by partition.",
      restarts.size() == 1 ? "once" : counted(std::ssize(restarts), "time"),
      Evidence(input).line(restarts[0]));
}

Finding::Change change_to_arrival_order(const InputProfile& input) {
  for (const std::string& name : input.column_names) {
    const std::string loose = loose_name(name);
    const bool is_event_time = input.time_operand && input.time_operand->sql == name;
    for (const std::string_view part : {"arriv", "receiv", "ingest", "append", "processing", "proctime"}) {
      if (!is_event_time && contains(loose, part))
        return {"--processing-time " + shell_word(name), "If that column is when each row arrived."};
    }
  }
  return {
      .effect =
          "Name the time at which each row arrived with --processing-time, or dump the source in its own order."};
}

// How far ahead of its arrival a time may be, in an input where the two run together. It is well beyond the
// leads that the thick of the rows have, so that clocks that all jitter a little are not blamed.
std::optional<Moment> tolerable_lead(const InputProfile& input) {
  constexpr int kWidths = 5;
  const std::vector<SeenRow>& rows = input.sample.items();
  if (!input.has_stamps) return std::nullopt;
  std::vector<double> leads;
  std::vector<double> steps;
  for (size_t i = 0; i < rows.size(); ++i) {
    leads.push_back(input.lead_of(rows[i]));
    const double step = i == 0 ? 0 : static_cast<double>(Moment{rows[i].stamp} - rows[i - 1].stamp);
    if (step > 0) steps.push_back(step * input.ticks_per_stamp);
  }
  if (steps.empty()) return std::nullopt;
  // A stamp may be the start of its batch, and as early as the shortest steps between stamps are long.
  const double least = std::max(input.second.value_or(1), quantile_of(steps, 0.1));
  std::sort(leads.begin(), leads.end());
  const size_t quarter = leads.size() / 4;
  std::optional<size_t> densest;
  const auto width = [&](size_t from) { return leads[from + quarter] - leads[from]; };
  for (size_t from = 0; from + quarter < leads.size() && leads[from] <= least; ++from) {
    if (!densest || width(from) <= width(*densest)) densest = from;
  }
  if (!densest) return std::nullopt;
  const double duration =
      static_cast<double>(Moment{input.last.stamp} - rows[0].stamp) * input.ticks_per_stamp;
  if (!input.shares_clock && (width(*densest) * 20 > duration || -leads[*densest] > duration))
    return std::nullopt;
  const double lead = std::max(least, leads[*densest + quarter] + kWidths * width(*densest));
  return round_length(static_cast<Moment>(std::ceil(lead)), input.legend.times);
}

Finding fast_clock(const InputProfile& input, std::optional<Moment> most_lead, const std::string& harm) {
  const Evidence words(input);
  const RowGroup& group = input.ahead;
  Finding finding{.name = "fast_clock", .headline = "A fast clock drags the watermark, and " + harm};
  std::string how_far = "far ahead of the rows around";
  if (most_lead) {
    std::vector<double> leads;
    for (const SeenRow& row : group.sample.items()) leads.push_back(input.lead_of(row));
    how_far = fmt::format("{}{} ahead of", group.size() == 1 ? "" : "about ",
                          words.length(static_cast<Moment>(quantile_of(leads, 0.5))));
  }
  finding.evidence = {group.size() == 1
                          ? fmt::format("{} is {} {}.", capitalised(words.row(group.first)), how_far,
                                        most_lead ? "its arrival" : "it")
                          : fmt::format("{} are {} {}, from {} to {}.", words.rows(group.size()), how_far,
                                        most_lead ? "their arrival" : "them", words.row(group.first),
                                        words.line(group.last.line))};
  if (!input.has_keys && group.size() > 1 && input.job.engine->has(Setting::Key) && !input.job.query)
    finding.evidence.back() += " --key would say whose they are.";
  words.blame(group, finding);
  if (most_lead) {
    finding.change = filter_by_lead(input, *most_lead);
    return finding;
  }
  const std::vector<SeenRow>& rows = group.sample.items();
  const bool are_all_beyond = all_of(rows, [&](const SeenRow& row) { return row.time > input.latest.time; });
  const bool is_number = input.time_operand && !input.time_operand->is_date_time;
  finding.change =
      are_all_beyond && is_number && group.size() == std::ssize(rows)
          ? filter_by_time(input, "<=", input.latest.time)
          : filter_by_key(input, group.keys.ranked().size() == 1 && group.size() > 1 ? finding.key : "");
  return finding;
}

void note_harmless_fast_clock(Inquiry& inquiry, size_t number, Moment most_lead) {
  Screen screen = inquiry.screen(number);
  screen.most_lead = static_cast<double>(most_lead);
  const std::unique_ptr<Survey> without = inquiry.run_with(number, screen);
  const InputProfile& input = without->input(number);
  if (input.ahead.size() == 0 || input.is_empty()) return;
  inquiry.remarks.push_back(join(fast_clock(input, most_lead, "").evidence, " ") +
                            " That has dropped no row yet, but it puts rows in later windows.");
  // It drags its own partition's watermark, and only the other partitions hold the job's back.
  const InputProfile& all = inquiry.survey->input(number);
  if (all.most_lateness >
      std::max<Moment>(2 * input.most_lateness, Moment{all.rules.watermark.lag} + all.rules.lateness.cutoff))
    inquiry.is_lucky = true;
}

}  // namespace

bool is_out_of_arrival_order(const InputProfile& input) {
  constexpr size_t kFewestRows = 6;
  return !input.has_stamps && input.sample.items().size() >= kFewestRows &&
         order_of_times(input.sample.items()) < 0.6;
}

void check_file_order(Inquiry& inquiry, size_t number) {
  const Survey& survey = *inquiry.survey;
  const InputProfile& input = survey.input(number);
  if ((survey.has_job && survey.losses() == 0) || !is_out_of_arrival_order(input)) return;
  const int64_t displaced = rows_behind(input, static_cast<double>(input.span()) / 10);
  if (displaced * 100 < input.sample.seen() * 35) return;
  const Evidence words(input);
  Finding finding{.name = "out_of_order_file",
                  .rows = survey.has_job ? survey.losses() : input.lateness.seen(),
                  .headline = "The file is not in order of arrival",
                  .evidence = {shape_of_file(input)},
                  .change = change_to_arrival_order(input),
                  .input = number};
  finding.evidence.push_back(
      fmt::format("Rows are replayed as the file has them, so {} {} that a live job need not have {}.",
                  words.rows(finding.rows), survey.has_job ? "are dropped" : "seem out of order",
                  survey.has_job ? "lost" : "seen so"));
  if (input.unused_partition && input.job.engine->input.partitions != Partitioning::ShareOne && number == 0 &&
      survey.has_job &&
      inquiry.run_with(Setting::Partition, *input.unused_partition)->losses() * 2 < survey.losses())
    finding.change = {"--partition " + shell_word(*input.unused_partition),
                      "The order within each partition is then all that counts."};
  inquiry.findings.push_back(std::move(finding));
  inquiry.is_blind = true;
}

void check_fast_clocks(Inquiry& inquiry, size_t number) {
  const Survey& survey = *inquiry.survey;
  const InputProfile& before = survey.input(number);
  const std::optional<Moment> most_lead = tolerable_lead(before);
  if (most_lead && before.most_lead <= static_cast<double>(*most_lead)) return;
  if (survey.has_job ? survey.losses() == 0 : before.lateness.seen() == 0) {
    if (most_lead && before.shares_clock) note_harmless_fast_clock(inquiry, number, *most_lead);
    return;
  }
  Screen screen = inquiry.screen(number);
  if (most_lead) {
    screen.most_lead = static_cast<double>(*most_lead);
  } else {
    screen.least_lead_over_neighbours =
        std::max<Moment>(Moment{before.rules.watermark.lag} + before.rules.lateness.cutoff, 1);
  }
  std::unique_ptr<Survey> without = inquiry.run_with(number, screen);
  const InputProfile& input = without->input(number);
  if (input.ahead.size() == 0 || input.is_empty()) return;

  // With no job to lose rows, the harm is the disorder that goes beyond all that is left without them.
  const double usual = input.lateness.seen() == 0 ? 0 : 2 * quantile_of(input.lateness.items(), 0.99);
  const int64_t harm = survey.has_job ? survey.losses() : rows_behind(before, usual);
  const int64_t saved = harm - (survey.has_job ? without->losses() : rows_behind(input, usual));
  // A time that is ahead of its arrival is wrong for sure. One that is ahead of its neighbours may be chance.
  if (saved <= 0 || saved * (most_lead ? 20 : 3) < harm) return;
  const bool are_pairs = survey.metrics.lost_pairs == survey.losses() && survey.job.has_joins();
  const std::string lost = are_pairs ? counted(saved, "pair") : Evidence(input).rows(saved);
  Finding finding = fast_clock(input, most_lead,
                               fmt::format("{} {} {}", lost, agreeing(saved, "is", "are"),
                                           survey.has_job ? "lost for it" : "far behind it"));
  finding.rows = saved;
  finding.input = number;
  if (survey.has_job) {
    finding.change.effect =
        fmt::format("A filter before the {} removes {} and saves {}.", Evidence(input).watermark(),
                    counted(input.ahead.size(), "row"), counted(saved, are_pairs ? "pair" : "other"));
  }
  if (!most_lead)
    finding.change.effect += std::string(survey.has_job ? " " : "") +
                             "To catch any such clock, compare each time with the row's time of arrival.";
  if (!survey.has_job) finding.change.in_engine.clear();
  inquiry.findings.push_back(std::move(finding));
  inquiry.survey = std::move(without);
}

}  // namespace windowcli
