#include "export/join_project.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "job/join_settings.h"

namespace windowcli {
namespace {

// The replay compares keys as they print, and an engine by their values.
void check_keys_compare(const ExportedJoin& exported) {
  for (size_t i = 0; i < exported.sides[kLeft].keys.size(); ++i) {
    const Type& left = exported.sides[kLeft].keys[i].value.type;
    const Type& right = exported.sides[kRight].keys[i].value.type;
    if (left.kind == right.kind || (left.is_whole() && right.is_whole())) continue;
    fail("--on {} cannot be exported: it is {} on the left and {} on the right. Give both one --type",
         quote(exported.sides[kLeft].plan.job().texts(Setting::On)[i]), left.with_article(),
         right.with_article());
  }
}

}  // namespace

JoinProject::JoinProject(const Job& job, ReplayCommand replay)
    : target_(target_of(job)), replay_(std::move(replay)) {
  target_of(job.other_inputs[0]);
}

Observer::Receivers JoinProject::begin(const Plan& plan) {
  plan_ = &plan;
  identifiers_ = {};
  for (const char* name : {"left_time", "right_time", "left_window", "right_window"}) identifiers_.like(name);
  shown_.clear();
  for (const Side side : kSides) {
    const Plan& input = *plan.inputs()[side];
    if (!input.has_rows())
      fail<ValueError>("{} has no rows, so there is nothing to check the job with", input_name(input.job()));
    try {
      take_columns(side);
    } catch (const Error& error) {
      fail<ValueError>("in {}, {}", input_name(input.job()),
                       error.what());  // it may be wrong only in the guess
    }
    samples_[side].emplace(input, inputs_[side], plan.legend());
  }
  lines_.emplace();
  last_stamp_.reset();
  batches_ = 0;
  return {.joins = this};
}

// The result shows each cell as it came, so a column that has a type is read as text too.
void JoinProject::take_columns(Side side) {
  const Plan& plan = *plan_->inputs()[side];
  const Binding& binding = plan.binding();
  const auto name_for = [&](const std::string& name) {
    return identifiers_.like(fmt::format("{}_{}", name_of(side), name));
  };
  Identifiers unused;
  std::vector<JobInput> used = inputs_of(plan, target_, unused);
  std::vector<JobInput> texts;
  for (const size_t position : binding.record) {
    JobInput text{.column = binding.names[position], .type = {Kind::Text}, .position = position};
    text.is_key = text.is_shown = true;
    const auto key = find_if(
        used, [position](const JobInput& input) { return input.position == position && input.is_key; });
    JobInput& input = key == used.end() ? texts.emplace_back(text) : *key;
    input.name = shown_.emplace_back(name_for(input.column));
    input.is_nullable = true;
  }
  for (JobInput& input : used) {
    if (!input.is_key || !input.is_nullable) input.name = name_for(input.column + "_value");
  }
  // An expression finds the first input of its column.
  used.insert(used.end(), texts.begin(), texts.end());
  inputs_[side] = std::move(used);
}

void JoinProject::source_gave(size_t source, const Block& block, size_t begin, size_t end) {
  const std::string label = fmt::format(R"("table": "{}", )", name_of(static_cast<Side>(source)));
  for (size_t row = begin; row < end; ++row) lines_->append(samples_[source]->line_of(block, row, label));
  batches_ += std::exchange(last_stamp_, block.stamps[begin]) == block.stamps[begin] ? 0 : 1;
}

void JoinProject::end(const Metrics& /*metrics*/) {
  const auto job_of = [this](Side side) {
    return ExportedJob(*plan_->inputs()[side], inputs_[side], target_, identifiers_);
  };
  ExportedJoin exported{{job_of(kLeft), job_of(kRight)}, shown_};
  check_keys_compare(exported);
  notes_ = exported.sides[kLeft].notes;
  for (const std::string& note : exported.sides[kRight].notes) {
    if (std::count(notes_.begin(), notes_.end(), note) == 0) notes_.push_back(note);
  }
  exported.sides[kLeft].notes = notes_;
  exported.sides[kLeft].headers.clear();
  for (const Heading& heading : plan_->legend().headings)
    exported.sides[kLeft].headers.push_back(heading.name);

  const Placeholders values = placeholders_of(exported);
  files_ = target_ == Target::Pathway ? pathway_join_files(exported, values)
           : target_ == Target::Spark ? spark_join_files(exported, values)
                                      : flink_join_files(exported, values);
  files_["sample.jsonl"] = [this](const ByteSink& out) { lines_->copy_to(out); };
  note_slow_check(target_, batches_, notes_);
}

Placeholders JoinProject::placeholders_of(const ExportedJoin& exported) const {
  std::vector<JobInput> both = inputs_[kLeft];
  both.insert(both.end(), inputs_[kRight].begin(), inputs_[kRight].end());
  const std::string left = format_words(exported.sides[kLeft].plan);
  const std::string right = format_words(exported.sides[kRight].plan);
  Placeholders values = {
      {"columns_table", columns_table(both, target_)},
      {"format", left == right ? fmt::format("Both hold {}.", left)
                               : fmt::format("`LEFT` holds {}. `RIGHT` holds {}.", left, right)},
      {"bounds", exported.has_windows() ? R"("window_start", "window_end")" : ""}};
  values.merge(common_placeholders(exported.sides[kLeft], replay_));
  return values;
}

}  // namespace windowcli
