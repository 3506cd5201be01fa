#pragma once

#include "export/exported_job.h"
#include "export/sample.h"
#include "run/observer.h"

namespace windowcli {

// Refuses by name an engine or a setting that cannot be exported.
Target target_of(const Job& job);

// The command line that makes the same replay, and the project's folder as a word for the shell.
struct ReplayCommand {
  std::string words;
  std::string folder;

  // The lines of a README that hold the replay to what the check wrote.
  std::string comparisons(bool is_inexact) const;
  std::string comparison(std::string_view flags, std::string_view file, bool is_inexact) const;
};

// Listens to a replay, and makes from it a project for the real engine.
class Project final : public Observer {
 public:
  Project(const Job& job, ReplayCommand replay) : target_(target_of(job)), replay_(std::move(replay)) {}

  Needs needs() const override { return {.values = Needs::Values::None, .inputs = true}; }
  Receivers begin(const Plan& plan) override;
  void end(const Metrics& metrics) override;

  // These two are whole once the run has ended.
  const FolderContent& files() const { return files_; }
  const Names& notes() const { return notes_; }

 private:
  Target target_;
  ReplayCommand replay_;
  const Plan* plan_ = nullptr;
  Identifiers identifiers_;
  std::vector<JobInput> inputs_;
  std::optional<SampleInput> sample_;
  FolderContent files_;
  Names notes_;
};

// What the templates of each engine need. One for each file.
Placeholders pathway_placeholders(ExportedJob& exported);
Placeholders spark_placeholders(const ExportedJob& exported);
Placeholders flink_placeholders(const ExportedJob& exported);
Placeholders beam_placeholders(const ExportedJob& exported);

Placeholders common_placeholders(const ExportedJob& exported, const ReplayCommand& replay);

// In a template, {{>name}} stands for the template "parts/name".
std::string filled_template(std::string_view path, const Placeholders& values);
// Those of one folder, such as "spark/", and those that all projects have.
FolderContent filled_templates(std::string_view folder, const Placeholders& values);
// A template of another folder becomes a file of the same name.
void borrow_template(std::string_view path, const Placeholders& values, FolderContent& files);
std::string columns_table(const std::vector<JobInput>& inputs, Target target);
std::string format_words(const Plan& plan);
void note_slow_check(Target target, int64_t batches, Names& notes);
std::string notes_paragraph(const Names& notes);
// Each on a line of its own, with `before` and `after` it.
std::string as_lines(const Names& items, std::string_view before, std::string_view after);
// The header of the full data, if that is CSV, and its delimiter. A table drawn as text is taken to become
// CSV.
Names csv_columns(const Plan& plan);
std::string csv_delimiter(const Plan& plan);
bool reads_json(const Plan& plan);

}  // namespace windowcli
