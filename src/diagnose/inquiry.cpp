#include "base/phrases.h"
#include "base/ranges.h"
#include "base/stable_order.h"
#include "diagnose/checks.h"
#include "diagnose/evidence.h"
#include "diagnose/remedy.h"

namespace windowcli {
namespace {

std::string disorder_fact(const InputProfile& input) {
  const Evidence words(input);
  if (input.lateness.seen() == 0) {
    const bool is_blind =
        input.has_stamps && input.job.domain == TimeDomain::Event &&
        input.sample.estimate([&](const SeenRow& row) { return input.lead_of(row) != 0; }) == 0;
    return is_blind
               ? "None is out of order, but then the event time is the processing time. Does --event-time name the job's own?"
           : input.job.partitioning() == Partitioning::ShareOne
               ? "None is out of order."
               : "None is out of order within its partition.";
  }
  const auto behind = [&](double share) {
    return words.length(static_cast<Moment>(quantile_of(input.lateness.items(), share)));
  };
  constexpr int64_t kFewestForPercentiles = 10;
  return fmt::format("Out of order{}: {}, behind by {}{} ({}).",
                     input.job.partitioning() == Partitioning::ShareOne ? "" : " within their partition",
                     words.rows(input.lateness.seen()),
                     input.lateness.seen() < kFewestForPercentiles
                         ? "up to "
                         : fmt::format("p50 {}, p99 {}, max ", behind(0.5), behind(0.99)),
                     words.length(input.most_lateness), words.line(input.most_late.line));
}

// With no job to judge the rows by.
void describe_disorder(const InputProfile& input, Names& facts) {
  if (input.disordered.size() == 0) return;
  const Evidence words(input);
  Finding about;
  words.blame(input.disordered, about);
  words.place_in_time(input.disordered, about);
  facts.insert(facts.end(), about.evidence.begin(), about.evidence.end());
  if (input.has_keys && about.key.empty())
    facts.push_back(fmt::format("The row that is furthest behind is from key {}.",
                                quote(words.key(input.most_late_key))));
  facts.push_back(fmt::format("A job that waits {} keeps every row, wherever its windows' edges fall.{}",
                              words.length(safe_patience(input)), stragglers_remark(input)));
}

// The one that has been silent for the longest, if that is far longer than chance would have it.
void describe_quiet_partition(const InputProfile& input, Names& facts) {
  constexpr int64_t kTurns = 20;
  if (input.partition_names.size() < 2 || !input.has_stamps) return;
  std::vector<SeenRow> last(input.partition_names.size());
  for (const SeenRow& row : input.sample.items()) last[row.partition] = row;
  const auto quiet = std::min_element(
      last.begin(), last.end(), [](const SeenRow& a, const SeenRow& b) { return a.position < b.position; });
  const int64_t rows_since = input.sample.items().back().position - quiet->position;
  const int64_t own_rows =
      input.sample.estimate([&](const SeenRow& row) { return row.partition == quiet->partition; });
  if (quiet->line == 0 || rows_since * 10 < input.rows ||
      rows_since < kTurns * (quiet->position + 1) / std::max<int64_t>(own_rows, 1))
    return;
  facts.push_back(
      fmt::format("Partition {} is quiet from about {}. A watermark that waits for it stops there.",
                  quote_if_needed(input.partition_names[quiet->partition]), Evidence(input).row(*quiet)));
}

std::string verdict_of(const Inquiry& inquiry) {
  if (!inquiry.survey->has_job) return "Nothing is wrong with these times. Give a window to diagnose a job.";
  return inquiry.is_lucky ? "The job is healthy on this input, but may be so by luck."
                          : "The job is healthy on this input.";
}

void add_input_facts(const InputProfile& input, Names& facts) {
  const Evidence words(input);
  std::string fact = capitalised(input.name()) + " has " + counted(input.rows, "row");
  if (!input.partition_names.empty())
    fact += " in " + counted(std::ssize(input.partition_names), "partition");
  if (!input.is_empty())
    fact += fmt::format(", from {} to {}", words.time(input.earliest.time), words.time(input.latest.time));
  facts.push_back(fact + '.');
  if (!input.is_empty()) facts.push_back(disorder_fact(input));
}

void name_input(const InputProfile& input, Finding& finding) {
  if (input.job.other_inputs.empty() && input.job.input == 0) return;
  finding.headline += ", in " + input.name();
  if (input.job.join && input.job.input == kRight && !finding.change.flags.empty())
    finding.change.flags = "--right " + shell_word(finding.change.flags);
}

Names facts_of(const Inquiry& inquiry, bool is_mended) {
  const Survey& survey = *inquiry.survey;
  Names facts;
  if (is_mended) facts.emplace_back("With the wrong times mended or left out:");
  for (size_t input = 0; input < survey.inputs(); ++input) add_input_facts(survey.input(input), facts);
  if (!inquiry.is_blind) describe_disorder(survey.input(), facts);
  if (!inquiry.is_blind && !survey.has_job && !survey.input().is_empty())
    describe_quiet_partition(survey.input(), facts);
  if (survey.has_windows()) {
    facts.push_back(fmt::format(
        "Under {}: {} dropped, {} emitted{}.", survey.job.engine->name(),
        counted(survey.metrics.dropped, "row"), counted(survey.emitted(), "result"),
        survey.metrics.held.count == 0
            ? ""
            : fmt::format(", and {} still open at the end", with_commas(survey.metrics.held.count))));
  }
  facts.insert(facts.end(), inquiry.remarks.begin(), inquiry.remarks.end());
  return facts;
}

}  // namespace

std::unique_ptr<Survey> Inquiry::run(const JobSpec& spec, std::vector<Screen> screens) const {
  auto next = std::make_unique<Survey>(spec, std::move(screens), runner_.check);
  next->notices = runner_.replay(*next);
  return next;
}

std::unique_ptr<Survey> Inquiry::run_with(Setting setting, const std::string& text) const {
  JobSpec spec = survey->spec;
  spec.set(setting, text);
  return run(spec, survey->screens);
}

std::unique_ptr<Survey> Inquiry::run_with(size_t input, const Screen& changed) const {
  std::vector<Screen> screens = survey->screens;
  screens.resize(survey->inputs());
  screens[input] = changed;
  return run(survey->spec, std::move(screens));
}

bool Inquiry::has_found(std::string_view name) const {
  return any_of(findings, [name](const Finding& each) { return each.name == name; });
}

Diagnosis diagnose(const JobSpec& spec, const Inquiry::Runner& runner) {
  Inquiry inquiry(runner);
  start_with_readable_times(inquiry, spec);
  for (const auto check : {check_unit, check_wild_times, check_file_order, check_fast_clocks}) {
    for (size_t input = 0; input < inquiry.survey->inputs(); ++input) {
      if (!inquiry.is_blind && !inquiry.survey->input(input).is_empty()) check(inquiry, input);
    }
  }
  for (Finding& finding : inquiry.findings) name_input(inquiry.survey->input(finding.input), finding);
  if (!inquiry.is_blind && inquiry.survey->job.has_joins()) check_joins(inquiry);
  if (!inquiry.is_blind && inquiry.survey->has_windows() && !inquiry.survey->input().is_empty()) {
    for (const auto check : {check_late_rows, check_luck, check_partitions, check_days}) check(inquiry);
  }
  if (!inquiry.is_blind && inquiry.survey->has_job && !inquiry.survey->job.has_joins()) {
    for (const auto check : {check_skipped_rows, check_output, check_state}) check(inquiry);
  }

  const Survey& survey = *inquiry.survey;
  const bool is_mended =
      !survey.screens.empty() || survey.spec.texts(Setting::TimeUnit) != spec.texts(Setting::TimeUnit);
  Diagnosis diagnosis{
      std::move(inquiry.findings), verdict_of(inquiry), facts_of(inquiry, is_mended), {}, survey.notices};
  for (size_t input = 0; input < survey.inputs(); ++input)
    diagnosis.files.push_back(survey.input(input).legend.files);
  sort_stably(diagnosis.findings, [](const Finding& a, const Finding& b) {
    return a.is_harmless_yet != b.is_harmless_yet ? b.is_harmless_yet : a.rows > b.rows;
  });
  return diagnosis;
}

}  // namespace windowcli
