#include "base/ranges.h"
#include "cli/invocation.h"
#include "job/script.h"
#include "tune/join_tuning.h"

namespace windowcli {
namespace {

// Picks the setting, and gives it a value if it has none, so that the engine is checked with it.
Setting choose_setting(const Options::Value& vary, JobSpec& spec) {
  const Engine& engine = engine_of(spec);
  const bool has_given_watermark = spec.has(Setting::Watermark);
  if (has_given_watermark && engine.has(Setting::Watermark) && !engine.has(Setting::Cutoff))
    fail("with --watermark, {} has nothing to tune. Leave it out to find a --lag", engine.name());
  const std::string usual = engine.has(Setting::Lag) && !has_given_watermark ? "lag"
                            : spec.has(Setting::ExactlyOnce)                 ? "shift"
                                                                             : "cutoff";
  constexpr std::array kSettings = {Setting::Cutoff, Setting::Lag, Setting::Shift};
  const Setting setting =
      kSettings.at(parse_choice("--vary", vary.value_or(usual), {"cutoff", "lag", "shift"}));
  spec.set_default(setting, "0");
  if (setting == Setting::Shift && engine.has(Setting::Shift)) spec.set_default(Setting::ExactlyOnce, "");
  return setting;
}

void check_script_can_lose(const Job& job) {
  if (!job.has_joins()) {
    require_windows(job, "there is nothing to tune");
    if (job.source().follows_processing_time)
      fail("no row is late in processing time, so there is nothing to tune");
    return;
  }
  const auto waits = [](const OperatorNode& node) {
    const auto* join = std::get_if<JoinNode>(&node);
    return join != nullptr ? join->rule.shape.kind != JoinShape::Kind::Regular
                           : std::holds_alternative<WindowNode>(node);
  };
  if (none_of(job.query->nodes, waits))
    fail("a regular join keeps every row and waits for no watermark, so there is nothing to tune");
}

Status run_tune(const Options& options, const Console& console) {
  Invocation invocation(options, console);
  JobSpec spec = options.spec;
  if (spec.has(Setting::Sql)) {
    const Job as_written = invocation.check(spec);
    check_script_can_lose(as_written);
    if (as_written.has(Setting::Lag)) spec.take(Setting::Lag, as_written);
  }
  const Setting setting = choose_setting(options.vary, spec);
  const LossLimit limit = LossLimit::parse(options.max_loss.value_or("0"));
  const Job job = invocation.check(spec);
  if (job.shape == WindowRule::Shape::Count)
    fail("no row is ever late for a --count-window, so there is nothing to tune");
  if (job.shape == WindowRule::Shape::Global)
    fail("no row is ever late for the --global-window, so there is nothing to tune");
  if (job.has_joins() && job.is_live())
    fail("tune reads a join's inputs again for each value, so it cannot be --live");
  Destination destination = invocation.destination();
  destination.outlast_reader();

  std::optional<Report> report;
  const auto tune_windows = [&] {
    Recording recording;
    report = invocation.replay(job, recording);
    return tune(job, recording, setting, limit);
  };
  const auto replay = [&](const JobSpec& tried, Observer& observer) {
    Report next = invocation.replay(invocation.check(tried), observer);
    if (!report) report = std::move(next);
  };
  const Tuning tuning = job.has_joins() ? tune_joins(spec, setting, limit, replay) : tune_windows();
  if (const std::optional<TableFormat> format = invocation.format()) {
    tuning.table().write(*format, destination.begin());
    invocation.notices(tuning.notices());
  } else {
    destination.begin()(tuning.text(invocation.out_palette()));
  }
  destination.commit();
  invocation.notices(report.value_or(Report()).notices);
  return tuning.recommended ? Status::Done : Status::CheckFailed;
}

}  // namespace

Command tune_command() {
  return {"tune",
          kInput,
          "Weigh rows lost against waiting time, and choose the setting.",
          "Shows how many rows each value of a setting loses, and what it costs: "
          "the wait for a result, revisions, and windows held open. "
          "It leads with a safe value: a round one that meets --max-loss wherever the windows' edges fall. "
          "It also finds the smallest that meets it on this very input; one tick less does not. "
          "In a join, lost pairs count too. "
          "If no value does, the exit status is 1.",
          "  windowcli tune logs.md --sliding 10,4\n"
          "  windowcli tune orders.csv --engine flink --tumbling 1m --max-loss 0.1%\n",
          with_settings({Group::Tune, Group::Format, Group::Output}),
          run_tune};
}

}  // namespace windowcli
