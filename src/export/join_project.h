#pragma once

#include "export/project.h"

namespace windowcli {

// A join given with flags, in no engine's language yet. The names of each side's columns begin with its own,
// and leave `left_time` and `left_window` free.
struct ExportedJoin {
  std::array<ExportedJob, 2> sides;
  Names shown;  // the result's columns after its bounds, as the job names them

  const JoinShape& shape() const { return *sides[kLeft].request().join; }
  bool has_windows() const { return shape().kind == JoinShape::Kind::Window; }
  std::string_view how() const {
    constexpr std::array kWords = {"inner", "left", "right", "full"};
    return kWords.at(static_cast<size_t>(shape().type));
  }
};

// Listens to the rows of both inputs, and makes from them a project for the real engine.
class JoinProject final : public Observer, private JoinListener {
 public:
  JoinProject(const Job& job, ReplayCommand replay);

  Needs needs() const override { return {.inputs = true, .reach = Needs::Reach::End}; }
  Receivers begin(const Plan& plan) override;
  void end(const Metrics& metrics) override;

  // These two are whole once the run has ended.
  const FolderContent& files() const { return files_; }
  const Names& notes() const { return notes_; }

 private:
  void take_columns(Side side);
  void source_gave(size_t source, const Block& block, size_t begin, size_t end) override;
  Placeholders placeholders_of(const ExportedJoin& exported) const;

  Target target_;
  ReplayCommand replay_;
  const Plan* plan_ = nullptr;
  Identifiers identifiers_;
  std::array<std::vector<JobInput>, 2> inputs_;
  Names shown_;
  std::array<std::optional<SampleInput>, 2> samples_;  // each spells the lines of its side
  std::optional<Spool> lines_;
  std::optional<Tick> last_stamp_;
  int64_t batches_ = 0;
  FolderContent files_;
  Names notes_;
};

// Each engine's files, from the placeholders that all have.
FolderContent pathway_join_files(ExportedJoin& exported, Placeholders values);
FolderContent spark_join_files(const ExportedJoin& exported, Placeholders values);
FolderContent flink_join_files(const ExportedJoin& exported, Placeholders values);

}  // namespace windowcli
