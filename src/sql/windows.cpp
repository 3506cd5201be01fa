#include "sql/windows.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "window/grid_assigner.h"

namespace windowcli {
namespace {

using ColumnRole = SqlColumn::Role;

bool reads_bounds(const Node& value, const SqlStage::Bounds& bounds) {
  VariableSet read;
  collect_variables(value, read);
  return read.contains(Variables::index_of(*bounds.start)) ||
         read.contains(Variables::index_of(*bounds.end)) || read.contains(Variables::index_of(*bounds.time));
}

void check_lengths(const SqlName& function, const WindowRule& rule,
                   const std::map<std::string, NodePtr>& lengths) {
  const Location& at = function.location;
  if (rule.size % rule.hop != 0) {
    lengths.at("size")->location.fail_as_engine_does(
        fmt::format("the size of {} must be a multiple of its {}, and {} is no multiple of {}",
                    ascii_upper(function.text), function.text == "hop" ? "slide" : "step",
                    duration_words(rule.size), duration_words(rule.hop)));
  }
  if (function.text == "tumble" && magnitude(rule.origin) >= rule.size)
    at.fail_as_engine_does("the offset of TUMBLE must be less than its size");
}

// The rows wait in their windows, and leave with their bounds as those end.
void collect_rows(Relation& input, Variables& variables) {
  const PendingWindows windows = *std::exchange(input.pending_windows, std::nullopt);
  SqlStage stage = stage_of(windows);
  for (const NodePtr& value : windows.partition) {
    const std::string name = value->form == Node::Form::Column ? variables[*value].name : "partition";
    stage.keys.push_back({value, variables.add({variables.type_of(*value), name}, value->location)});
  }
  stage.passage.emplace();
  // A later filter can go first, unless it reads the bounds or would change the sessions.
  const auto later = input.filters.begin() + static_cast<ptrdiff_t>(windows.filters_below);
  const auto kept = std::stable_partition(later, input.filters.end(), [&](const SqlFilter& filter) {
    return windows.rule.shape == WindowRule::Shape::Grid && !reads_bounds(*filter.condition, windows.bounds);
  });
  input.add_stage(std::move(stage), kept - input.filters.begin());
}

}  // namespace

std::string duration_words(Tick milliseconds) { return TimeScale{true, 3}.duration_text(milliseconds); }

Tick constant_interval(const Node& written, const Relation& input, const Variables& variables) {
  const auto refuse = [&](const Node& at) -> Expression {
    at.location.fail_as_engine_does("this must be an interval, as in INTERVAL '10' MINUTE");
  };
  const Expression value =
      compile(*input.resolve(finish_node(written)), Dialect::Flink, refuse, variables.zone);
  if (value.type.kind == Kind::Months)
    written.location.fail_as_engine_does("a window cannot be counted in months or years");
  if (value.type.kind != Kind::Interval) refuse(written);
  Arena arena;
  const std::vector<ColumnPtr> no_columns;
  Frame frame{1, no_columns, arena};
  return value.evaluate(frame)->values<int64_t>()[0] / 1000;
}

void require_time_attribute(const SqlColumn& column, const Location& at, const Relation& input,
                            std::string_view reader) {
  if (input.is_updating) at.fail_unsupported(fmt::format("{} over rows that change", reader));
  if (column.is_time_attribute()) return;
  std::string_view remedy = "Give its table a WATERMARK FOR it, and pass it on unchanged";
  if (column.role != ColumnRole::Plain) remedy = "Of a window's columns, only window_time is one";
  at.fail_as_engine_does(
      fmt::format("{} needs a time attribute, and {} is not one. {}", reader, quote(column.name), remedy));
}

PendingWindows plan_windows(const SqlName& function, const NodePtr& time,
                            const std::map<std::string, NodePtr>& lengths, const Relation& input,
                            Variables& variables) {
  const std::string name = ascii_upper(function.text);
  const SqlColumn column = input.column_for(time);
  require_time_attribute(column, time->location, input, name);
  const auto length = [&](const char* parameter) -> std::optional<Tick> {
    if (!lengths.contains(parameter)) return std::nullopt;
    const Node& written = *lengths.at(parameter);
    const Tick ticks = constant_interval(written, input, variables);
    if (ticks <= 0 && parameter != std::string_view("offset"))
      written.location.fail_as_engine_does(fmt::format("the {} of {} must be above 0", parameter, name));
    return ticks;
  };

  PendingWindows windows{.time = column, .filters_below = input.filters.size()};
  WindowRule& rule = windows.rule;
  if (function.text == "session") rule.shape = WindowRule::Shape::Session;
  if (function.text == "cumulate") rule.steps = WindowRule::Steps::Cumulating;
  rule.size = length(function.text == "session" ? "gap" : "size").value_or(1);
  rule.hop = length("slide").value_or(length("step").value_or(rule.size));
  rule.origin = length("offset").value_or(0);
  if (ceil_div(rule.size, rule.hop) > kMostWindowsPerRow)
    function.location.fail_unsupported(
        fmt::format("more than {} windows for each row", with_commas(kMostWindowsPerRow)));
  const bool are_instants = variables.type_of(*column.value).shows_offset;
  if (are_instants && variables.zone) rule.zone = std::make_shared<Zone>(*variables.zone);

  windows.title = fmt::format("{} {} {}", name, function.text == "session" ? "with a gap of" : "of",
                              duration_words(rule.size));
  if (rule.hop != rule.size) windows.title += " every " + duration_words(rule.hop);
  if (rule.origin != 0) windows.title += ", offset by " + duration_words(rule.origin) + ',';
  windows.title += " over " + printable(column.name) + (rule.zone ? " in " + rule.zone->name() : "");
  const Type bound{Kind::Timestamp, 3};
  windows.bounds = {variables.add({bound, "window_start"}, function.location),
                    variables.add({bound, "window_end"}, function.location),
                    variables.add({{Kind::Timestamp, 3, are_instants}, "window_time"}, function.location)};
  return windows;
}

void apply_window_call(const WindowCall& call, Relation& input, Variables& variables) {
  if (input.pending_windows)
    call.function.location.fail_unsupported(
        "windows over those of another table function, with no GROUP BY between");
  PendingWindows windows = plan_windows(call.function, call.time, call.lengths, input, variables);
  check_lengths(call.function, windows.rule, call.lengths);
  if (!call.partition.empty() && call.function.text != "session")
    call.partition[0]->location.fail_as_engine_does("only SESSION takes PARTITION BY");
  for (const NodePtr& key : call.partition) windows.partition.push_back(input.column_for(key).value);
  input.forget_roles({ColumnRole::WindowStart, ColumnRole::WindowEnd});
  for (SqlColumn& column : input.columns) {
    if (column.role == ColumnRole::WindowTime) column.role = ColumnRole::EventTime;
  }
  input.columns.push_back({"", "window_start", windows.bounds.start, ColumnRole::WindowStart});
  input.columns.push_back({"", "window_end", windows.bounds.end, ColumnRole::WindowEnd});
  input.columns.push_back({"", "window_time", windows.bounds.time, ColumnRole::WindowTime});
  input.windows = windows.rule;
  input.pending_windows = std::move(windows);
}

SqlStage stage_of(const PendingWindows& windows) {
  return {.title = windows.title,
          .time = windows.time.value,
          .time_role = windows.time.role,
          .windows = windows.rule,
          .gap = windows.gap,
          .bounds = windows.bounds};
}

SqlStage stage_by_window(const SqlColumn& start, const SqlColumn& end, const std::vector<NodePtr>& keys,
                         const std::vector<NodePtr>& reads, Relation& input, Variables& variables) {
  if (const std::optional<PendingWindows>& windows = input.pending_windows) {
    const auto is_about_bounds = [&](const NodePtr& value) { return reads_bounds(*value, windows->bounds); };
    const auto are_same = [](const NodePtr& a, const NodePtr& b) { return is_same_expression(*a, *b); };
    const bool has_sessions_by_keys = std::is_permutation(
        keys.begin(), keys.end(), windows->partition.begin(), windows->partition.end(), are_same);
    const bool assigns =
        none_of(keys, is_about_bounds) && none_of(reads, is_about_bounds) &&
        none_of(input.filters, [&](const SqlFilter& filter) { return is_about_bounds(filter.condition); }) &&
        (windows->rule.shape == WindowRule::Shape::Grid || has_sessions_by_keys);
    if (assigns) return stage_of(*std::exchange(input.pending_windows, std::nullopt));
    collect_rows(input, variables);
  }
  SqlStage stage{.title = "each window",
                 .time = end.value,
                 .windows = {.size = 1, .hop = 1},
                 .given_windows = input.windows};
  for (const SqlColumn* bound : {&start, &end}) {
    stage.keys.push_back({bound->value, variables.add({variables.type_of(*bound->value), bound->name},
                                                      bound->value->location)});
  }
  return stage;
}

void settle_windows(Relation& input, Variables& variables) {
  if (!input.pending_windows) return;
  if (input.pending_windows->rule.shape == WindowRule::Shape::Session) return collect_rows(input, variables);
  SqlStage stage = stage_of(*input.pending_windows);
  stage.kind = SqlStage::Kind::WindowTable;
  stage.passage.emplace();
  input.add_stage(std::move(stage), std::exchange(input.pending_windows, std::nullopt)->filters_below);
}

}  // namespace windowcli
