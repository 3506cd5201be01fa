#include "export/project.h"

#include <array>

#include "base/phrases.h"
#include "base/ranges.h"
#include "format/table_writer.h"

namespace windowcli {
namespace {

struct Template {
  std::string_view path;
  std::string_view text;
};
constexpr auto kTemplates = std::to_array<Template>({
#include "templates.inc"
});

constexpr auto kFolders = std::to_array<std::string_view>({"pathway/", "spark/", "flink/", "beam/"});

void check_settings(const Job& job, Target target) {
  if (job.is_live()) fail("export reads its input to the end, so it cannot be --live");
  if (job.domain == TimeDomain::Processing) {
    fail(
        "--time-domain processing cannot be exported: "
        "an engine takes that time from its own clock, and would never give the same answer twice. "
        "To window by the recorded column, name it with --event-time");
  }
  if (target == Target::Spark && job.has(Setting::Flush) && job.text(Setting::Emit) != "updates")
    fail(
        "--flush cannot be exported: Spark never emits the windows that are open when its input ends. "
        "--emit updates emits them as they change");
  if (target == Target::Pathway && job.has(Setting::Having))
    fail("--having cannot be exported for pathway. Export for spark or flink-sql, which take it");
  if (target == Target::Spark && job.has(Setting::Having) && job.text(Setting::Emit) == "updates")
    fail(
        "--having cannot be exported with --emit updates: "
        "Spark does not retract a result that stops meeting it");
  if (target != Target::FlinkSql || (!job.has(Setting::Partition) && !job.idle_timeout)) return;
  fail(
      "{} cannot be exported for flink-sql: the job reads files, "
      "and Flink keeps a watermark for each partition only with a source such as Kafka. "
      "Export without it, and put that connector into source.sql",
      job.has(Setting::Partition) ? "--partition" : "--idle-timeout");
}

std::string_view text_of_template(std::string_view path) {
  return find_if(kTemplates, [path](const Template& known) { return known.path == path; })->text;
}

}  // namespace

Target target_of(const Job& job) {
  const ExportRule& rule = job.engine->exports;
  if (!rule.target) {
    fail(
        "{} cannot be exported: {}. "
        "The nearest that can is --engine {}, and `windowcli compare` shows how it differs",
        job.engine->name(), rule.why_not, rule.nearest);
  }
  check_settings(job, *rule.target);
  return *rule.target;
}

Observer::Receivers Project::begin(const Plan& plan) {
  plan_ = &plan;
  identifiers_ = {};
  try {
    inputs_ = inputs_of(plan, target_, identifiers_);
  } catch (const Error& error) {
    throw ValueError(error.what());  // a type may be wrong only in the guess
  }
  return {.listener = &sample_.emplace(plan, inputs_, plan.legend())};
}

void Project::end(const Metrics& metrics) {
  if (metrics.rows == 0) fail("the input has no rows, so there is nothing to check the job with");
  ExportedJob exported(*plan_, inputs_, target_, identifiers_);
  Placeholders values = target_ == Target::Pathway ? pathway_placeholders(exported)
                        : target_ == Target::Spark ? spark_placeholders(exported)
                        : target_ == Target::Beam  ? beam_placeholders(exported)
                                                   : flink_placeholders(exported);
  values.merge(common_placeholders(exported, replay_));
  files_ = filled_templates(kFolders.at(static_cast<size_t>(target_)), values);
  if (target_ == Target::Beam) files_.erase("checking.py");  // its check is in Java
  files_["sample.jsonl"] = [this](const ByteSink& out) { sample_->lines().copy_to(out); };

  notes_ = exported.notes;
  note_slow_check(target_, sample_->batches(), notes_);
}

void note_slow_check(Target target, int64_t batches, Names& notes) {
  constexpr int64_t kManyBatches = 300;
  if (target == Target::Spark && batches > kManyBatches) {
    notes.push_back(
        fmt::format("the check will run a micro-batch for each of the input's {} batches, which is slow. "
                    "Export from fewer rows, or regroup them with --batch",
                    with_commas(batches)));
  }
}

std::string columns_table(const std::vector<JobInput>& inputs, Target target) {
  std::string table = "| Column | Name in the job | Type |\n|---|---|---|\n";
  for (const JobInput& input : inputs) {
    const bool must_be_filled = target == Target::Pathway && !input.is_nullable;
    table += fmt::format("| {} | `{}` | {}{} |\n", escape_markdown(input.column), input.name,
                         input.keeps_digits ? "DECIMAL" : sql_type(input.type),
                         must_be_filled ? ", never empty" : "");
  }
  return table;
}

std::string format_words(const Plan& plan) {
  return reads_json(plan) ? "JSON Lines" : "CSV, each file with a header and its columns in the same order";
}

Placeholders common_placeholders(const ExportedJob& exported, const ReplayCommand& replay) {
  const Plan& plan = exported.plan;
  Names headers;
  for (const std::string& header : exported.headers) headers.push_back(python_string(header));
  return {
      {"title", std::string(plan.job().engine->title)},
      {"version", std::string(plan.job().engine->version)},
      {"replay", replay.words},
      {"compare", replay.comparisons(exported.is_inexact)},
      {"compare_firings", replay.comparison("--print firings ", "firings.csv", exported.is_inexact)},
      {"headers", as_lines(headers, "    ", ",")},
      {"flushes", plan.rules().retention.flushes() ? "True" : "False"},
      {"format", format_words(plan)},
      {"columns_table", columns_table(exported.inputs, exported.target)},
      {"notes", notes_paragraph(exported.notes)},
  };
}

std::string ReplayCommand::comparisons(bool is_inexact) const {
  return comparison("", "table.csv", is_inexact) + comparison("--stream ", "stream.csv", is_inexact);
}

std::string ReplayCommand::comparison(std::string_view flags, std::string_view file, bool is_inexact) const {
  return fmt::format("    {} {}--expect {}/{}{}\n", words, flags, folder, file,
                     is_inexact ? " --tolerance 1e-9" : "");
}

std::string filled_template(std::string_view path, const Placeholders& values) {
  constexpr std::string_view kParts = "parts/";
  std::string text(text_of_template(path));
  for (const Template& part : kTemplates) {
    if (part.path.starts_with(kParts))
      text = replace_all(text, fmt::format("{{{{>{}}}}}", part.path.substr(kParts.size())),
                         part.text.substr(0, part.text.size() - 1));
  }
  return fill_template(text, values);
}

void borrow_template(std::string_view path, const Placeholders& values, FolderContent& files) {
  const std::string_view name = path.substr(path.find('/') + 1);
  files[std::string(name.substr(0, name.rfind(".in")))] =
      [filled = filled_template(path, values)](const ByteSink& out) { out(filled); };
}

FolderContent filled_templates(std::string_view folder, const Placeholders& values) {
  FolderContent files;
  for (const Template& each : kTemplates) {
    if (each.path.starts_with(folder) || each.path.starts_with("common/"))
      borrow_template(each.path, values, files);
  }
  return files;
}

std::string notes_paragraph(const Names& notes) {
  return notes.empty() ? "" : "\nWhere this job is not quite the replay:\n\n" + as_lines(notes, "- ", "");
}

std::string as_lines(const Names& items, std::string_view before, std::string_view after) {
  std::string lines;
  for (const std::string& item : items) lines.append(before).append(item).append(after).push_back('\n');
  return lines;
}

Names csv_columns(const Plan& plan) {
  const Header& header = plan.binding().header;
  if (!plan.scan().spelling().style.delimiter) return header.data_names();
  Names names;
  for (size_t column = 0; column < header.size(); ++column) names.push_back(header[column].name);
  return names;
}

std::string csv_delimiter(const Plan& plan) { return {plan.scan().spelling().style.delimiter.value_or(',')}; }

bool reads_json(const Plan& plan) { return plan.scan().spelling().style.nulls == CellStyle::Nulls::Json; }

}  // namespace windowcli
