#include "base/phrases.h"
#include "base/ranges.h"
#include "export/project.h"
#include "export/writers.h"
#include "window/trigger_tree.h"

namespace windowcli {
namespace {

constexpr int kBeamDecimals = 3;

std::string java_duration(Int128 milliseconds) {
  for (const auto& [unit, size] :
       {std::pair("Days", 86'400'000), {"Hours", 3'600'000}, {"Minutes", 60'000}, {"Seconds", 1000}}) {
    if (milliseconds != 0 && milliseconds % size == 0)
      return fmt::format("Duration.standard{}({}L)", unit, decimal_text(milliseconds / size, 0));
  }
  return milliseconds == 0 ? "Duration.ZERO"
                           : fmt::format("Duration.millis({}L)", decimal_text(milliseconds, 0));
}

std::string java_windows(const ExportedJob& exported) {
  const Request& request = exported.request();
  if (request.is(WindowRule::Shape::Global)) return "new GlobalWindows()";
  const std::string size = java_duration(request.size);
  if (request.is(WindowRule::Shape::Session)) return fmt::format("Sessions.withGapDuration({})", size);
  const std::string offset =
      exported.offset() == 0 ? "" : fmt::format(".withOffset({})", java_duration(exported.offset()));
  if (request.has(Setting::Tumbling)) return fmt::format("FixedWindows.of({}){}", size, offset);
  return fmt::format("SlidingWindows.of({}).every({}){}", size, java_duration(request.hop), offset);
}

std::string java_filter(const ExportedJob& exported) {
  Names tests;
  if (exported.filter) tests.push_back(fmt::format("Sql.holds({})", java_of(*exported.filter, "e")));
  // Beam fails on a row that has no window.
  if (exported.plan.rules().window.has_holes())
    tests.push_back(fmt::format("!{}.assignWindows(timeOf(e)).isEmpty()", java_windows(exported)));
  return tests.empty() ? "true" : join(tests, "\n        && ");
}

// Each part begins a line, further in than the one that it belongs to.
std::string java_trigger(const TriggerTree& tree, size_t node, size_t indent) {
  using Is = TriggerTree::Kind;
  const TriggerTree::Node& self = tree.nodes[node];
  const std::string line = '\n' + std::string(indent + 4, ' ');
  Names parts;
  for (const size_t part : self.parts) parts.push_back(java_trigger(tree, part, indent + 4));
  const auto call = [&](std::string_view name) {
    return fmt::format("{}({}{})", name, line, join(parts, ',' + line));
  };
  switch (self.kind) {
    case Is::Default: return "DefaultTrigger.of()";
    case Is::AfterCount: return fmt::format("AfterPane.elementCountAtLeast({})", self.count);
    case Is::AfterProcessingTime:
      return fmt::format(
          "AfterProcessingTime.pastFirstElementInPane().plusDelayOf({})",
          java_duration(self.given_delay.billionths / kPowersOfTen[self.given_delay.has_unit ? 6 : 9]));
    case Is::Repeatedly: return call("Repeatedly.forever");
    case Is::AfterAny: return call("AfterFirst.of");
    case Is::AfterAll: return call("AfterAll.of");
    case Is::AfterEach: return call("AfterEach.inOrder");
    case Is::OrFinally: return fmt::format("{}{}.orFinally({})", parts[0], line, parts[1]);
    case Is::Never: return "";
    case Is::AfterWatermark: break;
  }
  std::string code = "AfterWatermark.pastEndOfWindow()";
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].empty())
      code += fmt::format("{}.with{}Firings({})", line, i == 0 ? "Early" : "Late", parts[i]);
  }
  return code;
}

// How far to move the point of a plain __time__, to make it milliseconds.
int clock_shift_of(const Plan& plan) {
  const Timing& timing = plan.timing();
  const bool has_unit =
      timing.stamps.is_date_time || (plan.job().stamp_unit_decimals && !plan.legend().has_numbered_batches);
  const int shift = has_unit ? kBeamDecimals - timing.stamp_unit_decimals : 0;
  const auto& nodes = plan.rules().trigger.tree->nodes;
  const bool has_timers = any_of(nodes, [](const TriggerTree::Node& node) {
    return node.kind == TriggerTree::Kind::AfterProcessingTime;
  });
  if (has_timers && timing.stamps.decimals > shift) {
    fail(
        "AfterProcessingTime cannot be exported: the processing times are finer than Beam's millisecond. "
        "Regroup them, as with --batch 1ms, or say what plain numbers count with --processing-time-unit");
  }
  return shift;
}

// "count_distinct" is countDistinct.
std::string java_aggregate(const ExportedJob::Measure& measure) {
  if (!measure.argument) return "(long) rows.size()";
  std::string method;
  for (const std::string_view word : split(measure.recipe->name, '_'))
    method += method.empty() ? std::string(word) : capitalised(std::string(word));
  return fmt::format("Sql.{}(Sql.values(rows, e -> {}){})", method, java_of(*measure.argument, "e"),
                     measure.fraction.empty() ? "" : ", " + measure.fraction);
}

std::string java_result(const ExportedJob& exported) {
  Names lines;
  Names cells;
  for (const ExportedJob::Key& key : exported.keys) {
    lines.push_back(fmt::format("String {} = key.get({});", java_name(key.name), cells.size()));
    cells.push_back(java_name(key.name));
  }
  for (const ExportedJob::Measure& measure : exported.measures)
    lines.push_back(fmt::format("Object {} = {};", java_name(measure.name), java_aggregate(measure)));
  if (exported.having)
    lines.push_back(fmt::format("if (!Sql.holds({})) return null;", java_of(*exported.having, "")));
  for (const ExportedJob::Key& result : exported.results) {
    const Type& type = result.value.type;
    const bool is_instant = type.kind == Kind::Timestamp && type.shows_offset;
    cells.push_back(fmt::format("Sql.text{}({})", is_instant ? "InUtc" : "", java_of(result.value, "")));
  }
  lines.push_back("return Arrays.asList(\n        " + join(cells, ",\n        ") + ");");
  return as_lines(lines, "    ", "");
}

}  // namespace

Placeholders beam_placeholders(const ExportedJob& exported) {
  const Plan& plan = exported.plan;
  const Rules& rules = plan.rules();
  if (exported.having && !rules.is_append_only()) {
    fail(
        "--having cannot be exported with accumulating panes: "
        "Beam does not retract a pane that stops meeting it");
  }
  Names fields;
  Names readings;
  for (const JobInput& input : exported.inputs) {
    fields.push_back(java_type(input.type) + ' ' + java_name(input.name));
    const std::string cell = fmt::format("cells.apply(\"{}\")", input.name);
    readings.push_back(input.is_rounded ? fmt::format("Sql.rounded({}, {})", cell, input.type.scale)
                                        : java_conversion(cell, input.type));
  }
  Names keys;
  for (const ExportedJob::Key& key : exported.keys)
    keys.push_back(fmt::format("Sql.text({})", java_of(key.value, "e")));
  Names headers;
  for (const std::string& header : exported.headers) headers.push_back(java_string(header));

  const TimeScale& scale = plan.timing().times;
  const std::string_view bound = !scale.is_date_time                ? "String.valueOf(time)"
                                 : scale.shows_offset || scale.zone ? "Sql.textInUtc(Sql.ofMillis(time))"
                                                                    : "Sql.text(Sql.ofMillis(time))";
  constexpr size_t kTriggerIndent = 12;
  return {
      {"fields", join(fields, ",\n      ")},
      {"readings", join(readings, ",\n          ")},
      {"windows", java_windows(exported)},
      {"trigger", java_trigger(*rules.trigger.tree, 0, kTriggerIndent)},
      {"lateness", java_duration(exported.request().or_zero(Setting::Cutoff))},
      {"panes", rules.trigger.discards() ? "discardingFiredPanes" : "accumulatingFiredPanes"},
      {"time", java_of(exported.time, "e")},
      {"filter", java_filter(exported)},
      {"keys", join(keys, ", ")},
      {"result", java_result(exported)},
      {"watermark", exported.watermark ? fmt::format("Sql.millis({})", java_of(*exported.watermark, "e"))
                                       : fmt::format("Job.timeOf(e).getMillis() - {}L", rules.watermark.lag)},
      {"clock_shift", std::to_string(clock_shift_of(plan))},
      {"bound", std::string(bound)},
      {"java_headers", join(headers, ", ")},
      {"key_count", std::to_string(keys.size())},
      {"java_flushes", rules.retention.flushes() ? "true" : "false"},
      {"accumulates", rules.trigger.discards() ? "false" : "true"},
  };
}

}  // namespace windowcli
