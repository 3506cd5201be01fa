#pragma once

#include "export/blueprint.h"
#include "export/sample.h"
#include "replay/run.h"

namespace windowcli {

// Refuses by name an engine or a setting that cannot be exported.
Target target_of(const Plan& plan);

// Listens to a replay, and makes from it a project for the real engine.
class Project final : public Audience {
 public:
  // `replay_command` is the command line that makes the same replay, and `folder` a word for the shell.
  Project(const Plan& plan, std::string replay_command, std::string folder)
      : target_(target_of(plan)), replay_command_(std::move(replay_command)), folder_(std::move(folder)) {}

  Needs needs() const override { return {.values = Needs::Values::None, .inputs = true}; }
  Listener& begin(const Job& job) override;
  void end(const Job& job, const Tally& tally) override;

  // These two are whole once the run has ended.
  const FolderContent& files() const { return files_; }
  const Names& notes() const { return notes_; }

 private:
  Placeholders common_placeholders(const Blueprint& blueprint) const;

  Target target_;
  std::string replay_command_;
  std::string folder_;
  Identifiers identifiers_;
  std::vector<JobInput> inputs_;
  std::optional<Sample> sample_;
  FolderContent files_;
  Names notes_;
};

// What the templates of each engine need. One for each file.
Placeholders pathway_placeholders(Blueprint& blueprint);
Placeholders spark_placeholders(const Blueprint& blueprint);
Placeholders flink_placeholders(const Blueprint& blueprint);

// Each on a line of its own, with `before` and `after` it.
std::string as_lines(const Names& items, std::string_view before, std::string_view after);
// The header of the full data, if that is CSV, and its delimiter. A table drawn as text is taken to become
// CSV.
Names csv_columns(const Job& job);
std::string csv_delimiter(const Job& job);
bool reads_json(const Job& job);

}  // namespace windowcli
