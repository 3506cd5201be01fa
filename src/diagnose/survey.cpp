#include "diagnose/survey.h"

#include "base/ranges.h"

namespace windowcli {
namespace {

bool describes_a_job(const JobSpec& spec) {
  const std::vector<Setting> given = spec.given();
  return any_of(given, [](Setting setting) {
    const SettingInfo& info = info_of(setting);
    return info.topic <= SettingInfo::Topic::Join && setting != Setting::Engine;
  });
}

Job job_to_survey(JobSpec spec, const Survey::JobChecker& check) {
  const bool has_job = describes_a_job(spec);
  if (!has_job) spec.set(Setting::Tumbling, "1s");
  if (!has_job && engine_of(spec).has(Setting::Lag) && !spec.has(Setting::Watermark))
    spec.set_default(Setting::Lag, "0");
  // So that every result is heard of. The metrics tell which needed the flush.
  spec.erase(Setting::NoFlush);
  spec.set(Setting::Flush, "");
  Job job = check(spec);
  if (has_job) return job;
  // The rows still need a window to run through. One that is given in ticks suits times of any kind.
  job.size = job.hop = std::nullopt;
  job.window_rows = job.step_rows = Tick{1} << 50;
  return job;
}

}  // namespace

std::optional<std::string> endless_keyed_stage(const Job& job) {
  using Shape = WindowRule::Shape;
  if (!job.query) {
    if (job.shape == Shape::Global) return "the global window";
    return job.shape == Shape::Count ? std::optional<std::string>("the count window") : std::nullopt;
  }
  for (const OperatorNode& node : job.query->nodes) {
    if (std::holds_alternative<TapNode>(node)) continue;
    if (std::holds_alternative<GroupNode>(node)) return "a GROUP BY without a window";
    if (std::holds_alternative<TopNNode>(node)) return "a top-N without a window";
    if (std::holds_alternative<FirstRowNode>(node)) return "deduplication";
    const auto* windows = std::get_if<WindowNode>(&node);
    if (windows == nullptr || windows->rules.window.shape != Shape::Over) break;
    const WindowRule::Frame& frame = windows->rules.window.frame;
    if (frame.unit == WindowRule::Frame::Unit::Range && frame.preceding) break;
    return "OVER";
  }
  return std::nullopt;
}

Survey::Survey(const JobSpec& given, std::vector<Screen> hidden, const JobChecker& check)
    : spec(given),
      has_job(describes_a_job(given)),
      job(job_to_survey(given, check)),
      screens(std::move(hidden)),
      inputs_(job.other_inputs.size() + 1) {}

Needs Survey::needs() const {
  const auto inspector = [this](const Plan& plan) -> Needs::BlockVisitor {
    const size_t number = plan.job().input;
    inputs_[number] = std::make_unique<InputProfile>(
        plan, number < screens.size() ? screens[number] : Screen(),
        InputProfile::Extras{.keys = endless_keyed_stage(job).has_value(), .disordered = !has_job});
    return [profile = inputs_[number].get()](Block& block) { profile->inspect(block); };
  };
  return {.values = Needs::Values::None, .inputs = job.query != nullptr, .inspector = inspector};
}

Observer::Receivers Survey::begin(const Plan& plan) {
  joins = {plan.legend().joins, inputs()};
  dropped = {};
  stalls = {};
  left_behind = results = 0;
  longest_result = {};
  return {.listener = this, .joins = &joins};
}

Listener::Interest Survey::interest() const {
  return {.results = Interest::Results::Last,
          .arrivals = true,
          .drops = has_job,
          .watermarks = has_job && job.partitioning() == Partitioning::SlowestLeads};
}

void Survey::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  dropped.add(
      input().arrival_of(block, verdict.row), verdict.key(),
      block.partitions.empty() ? std::string_view() : input().partition_names[block.partitions[verdict.row]]);
  left_behind += verdict.was_left_behind() ? 1 : 0;
}

void Survey::fired(const Firing& firing) {
  ++results;
  const auto length = [](const Window& window) { return Moment{window.end} - window.start; };
  if (job.shape != WindowRule::Shape::Session || length(firing.window) <= length(longest_result)) return;
  longest_result = firing.window;
  longest_result_key = firing.key;
}

}  // namespace windowcli
