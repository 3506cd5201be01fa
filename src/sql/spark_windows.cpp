#include "sql/spark_windows.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/parser.h"
#include "sql/aggregates.h"
#include "sql/windows.h"
#include "window/grid_assigner.h"

namespace windowcli {
namespace {

constexpr int64_t kMicrosPerTick = 1000;

NodePtr interval_node(int64_t micros, const Location& at) {
  return finish_node({Node::Form::Interval, "microsecond", at, {}, {Kind::Interval}, micros});
}

bool may_have_micros(const Node& time, const Variables& variables) {
  return variables.type_of(time).scale != 3;
}

Tick whole_ticks(int64_t micros, const Location& at) {
  if (micros % kMicrosPerTick != 0) at.fail_unsupported("a length that is finer than a millisecond");
  return micros / kMicrosPerTick;
}

Tick spark_window_length(const Node& written) {
  const Location& at = written.location;
  if (const std::optional<int64_t> micros =
          written.form == Node::Form::Number ? parse_integer(written.text) : std::nullopt)
    return whole_ticks(*micros, at);
  const std::optional<CalendarInterval> length =
      written.form == Node::Form::String ? parse_calendar_interval(written.text) : std::nullopt;
  if (!length)
    at.fail_as_engine_does("the length of a window is text such as '10 seconds' or '1 hour 30 minutes'");
  if (length->months != 0) at.fail_as_engine_does("a window cannot be counted in months or years");
  return whole_ticks(length->micros, at);
}

void read_spark_grid(const Node& call, PendingWindows& windows) {
  const std::vector<NodePtr>& given = call.arguments;
  WindowRule& rule = windows.rule;
  rule.size = spark_window_length(*given[1]);
  rule.hop = given.size() > 2 ? spark_window_length(*given[2]) : rule.size;
  rule.origin = given.size() > 3 ? spark_window_length(*given[3]) : 0;
  if (rule.size <= 0 || rule.hop <= 0)
    call.location.fail_as_engine_does("the size and the slide of a window must be above 0");
  if (rule.hop > rule.size)
    given[2]->location.fail_as_engine_does("the slide of a window cannot be longer than its size");
  if (magnitude(rule.origin) >= rule.hop)
    given[3]->location.fail_as_engine_does("the start time of a window must be less than its slide");
  if (ceil_div(rule.size, rule.hop) > kMostWindowsPerRow)
    call.location.fail_unsupported(
        fmt::format("more than {} windows for each row", with_commas(kMostWindowsPerRow)));
  windows.title = "window of " + duration_words(rule.size);
  if (rule.hop != rule.size) windows.title += " every " + duration_words(rule.hop);
  if (rule.origin != 0) windows.title += ", offset by " + duration_words(rule.origin) + ',';
}

bool makes_calendar_interval(const Node& value) {
  return is_call(value, "make_interval") ||
         any_of(value.arguments, [](const NodePtr& each) { return makes_calendar_interval(*each); });
}

void read_spark_gap(const Node& call, PendingWindows& windows, Relation& input, const Variables& variables) {
  const Node& written = *call.arguments[1];
  const Location& at = written.location;
  WindowRule& rule = windows.rule;
  rule.shape = WindowRule::Shape::Session;
  const std::optional<CalendarInterval> fixed =
      written.form == Node::Form::String ? parse_calendar_interval(written.text) : std::nullopt;
  if (fixed && fixed->months != 0) at.fail_unsupported("a gap of months");
  if (fixed && fixed->micros > 0) {
    rule.size = rule.hop = whole_ticks(fixed->micros, at);
    windows.gap = interval_node(fixed->micros, at);
    rule.has_row_gaps = may_have_micros(*windows.time.value, variables);
    windows.title = "session_window with a gap of " + duration_words(rule.size);
    return;
  }
  const NodePtr gap = input.resolve(call.arguments[1]);
  if (const Kind kind = variables.type_of(*gap).kind;
      kind != Kind::Text && (kind != Kind::Interval || !makes_calendar_interval(*gap)))
    at.fail_as_engine_does("the gap of a session is text such as '5 minutes', or comes from make_interval()");
  rule.size = rule.hop = 1;
  rule.has_row_gaps = true;
  windows.gap = call_node("$gap", at, {gap});
  windows.title = "session_window with a gap for each row";
  const NodePtr end = call_node("+", at, {windows.time.value, windows.gap});
  input.filters.push_back({call_node(">", at, {end, windows.time.value}), "its gap is above 0"});
}

// Sessions merge to the millisecond, but their bounds are the times of their rows.
SqlStage::Bounds exact_session_bounds(SqlStage& stage, const Relation& input, Variables& variables) {
  const Location& at = stage.time->location;
  AggregatePlanner aggregates(input, stage, variables);
  const NodePtr end =
      aggregates.extreme("max", call_node("+", at, {stage.time, stage.gap}), "session_window.end");
  return {aggregates.extreme("min", stage.time, "session_window.start"), end,
          call_node("-", at, {end, interval_node(1, at)})};
}

SparkGrouping group_by_spark_window(size_t place, const std::vector<SqlColumn>& keys,
                                    const std::vector<NodePtr>& reads, Relation& input,
                                    Variables& variables) {
  const Location& at = keys[place].value->location;
  const auto is_field = [&](size_t i) { return i < keys.size() && keys[i].is_field_of(keys[place]); };
  if (!is_field(place + 1) || !is_field(place + 2))
    at.fail_unsupported("a field of a window before the window in GROUP BY");
  std::vector<NodePtr> others;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i < place || i > place + 2) others.push_back(keys[i].value);
  }
  const bool makes_sessions = input.pending_windows && input.pending_windows->gap;
  if (makes_sessions) {
    if (variables.emits_updates)
      at.fail_as_engine_does("a session_window has no update mode. Leave out --emit updates");
    if (others.empty()) at.fail_as_engine_does("a session_window needs a key beside it in GROUP BY");
    input.pending_windows->partition = others;
  }
  SparkGrouping grouping{stage_by_window(keys[place + 1], keys[place + 2], others, reads, input, variables),
                         place};
  SqlStage& stage = grouping.stage;
  if (makes_sessions && !stage.bounds)
    at.fail_unsupported("a key, a filter or an aggregate that reads the session");
  if (keys[place].role != SqlColumn::Role::WindowTime) stage.lateness.test = LatenessRule::Test::None;
  if (makes_sessions && may_have_micros(*stage.time, variables)) {
    grouping.results = exact_session_bounds(stage, input, variables);
  } else if (stage.bounds) {
    grouping.results = *stage.bounds;
  } else {
    const NodePtr& end = stage.keys[1].variable;
    grouping.results = {stage.keys[0].variable, end, call_node("-", at, {end, interval_node(1, at)})};
  }
  return grouping;
}

}  // namespace

bool is_spark_window(const Node& node) { return is_call(node, "window") || is_call(node, "session_window"); }

std::string apply_spark_window(const Node& call, const SqlColumn& time, Relation& input,
                               Variables& variables) {
  using Role = SqlColumn::Role;
  const Location& at = call.location;
  if (input.pending_windows)
    at.fail_unsupported("a window over rows that have one, with no GROUP BY between");
  const Type type = variables.type_of(*time.value);
  if (type.kind != Kind::Timestamp)
    call.arguments[0]->location.fail_as_engine_does(
        fmt::format("{} needs a TIMESTAMP, not {}. timestamp_millis() and timestamp_seconds() make one",
                    call.text, type.with_article()));
  // The source itself skips its rows that have no time.
  if (!input.stages.empty() && !time.is_window())
    input.filters.push_back(
        {call_node("isnotnull", at, {time.value}), printable(time.name) + " IS NOT NULL"});
  PendingWindows windows{.time = time};
  call.text == "window" ? read_spark_grid(call, windows) : read_spark_gap(call, windows, input, variables);
  windows.filters_below = input.filters.size();
  windows.title += " over " + printable(time.name);
  const Type bound{Kind::Timestamp, 3, type.shows_offset};
  windows.bounds = {variables.add({bound, call.text + ".start"}, at),
                    variables.add({bound, call.text + ".end"}, at),
                    variables.add({{Kind::Timestamp, 6, type.shows_offset}, call.text}, at)};

  // Where a column has the name already, that is the one which the name means.
  std::string name =
      input.lookup({Node::Form::Column, call.text, at}) != nullptr ? "new " + call.text : call.text;
  input.columns.push_back({.name = name,
                           .value = windows.bounds.time,
                           .role = time.is_time_attribute() ? Role::WindowTime : Role::WindowWithNoWatermark,
                           .declared = {.opaque = "ROW"}});
  input.columns.push_back({.name = name + ".start", .value = windows.bounds.start, .is_nested = true});
  input.columns.push_back({.name = name + ".end", .value = windows.bounds.end, .is_nested = true});
  input.windows = windows.rule;
  input.pending_windows = std::move(windows);
  return name;
}

SparkGrouping plan_spark_grouping(const Location& at, const std::vector<SqlColumn>& keys,
                                  const std::vector<NodePtr>& reads, Relation& input, Variables& variables) {
  if (input.is_updating)
    at.fail_as_engine_does("in update mode, one aggregation cannot follow another. Leave out --emit updates");
  const auto window = find_if(keys, [](const SqlColumn& key) { return key.is_window(); });
  const auto timed = find_if(keys, [](const SqlColumn& key) { return key.is_time_attribute(); });
  if (timed == keys.end() && !variables.emits_updates) {
    (window == keys.end() ? at : window->value->location)
        .fail_as_engine_does(fmt::format(
            "in append mode, {}, or give --emit updates",
            window == keys.end()
                ? "an aggregation needs a window over a column with a watermark. Group by one"
                : "a window must be over the very column that has the watermark, or over a whole window. "
                  "Add WATERMARK ... DELAY OF or --lag"));
  }
  if (window != keys.end())
    return group_by_spark_window(window - keys.begin(), keys, reads, input, variables);
  if (input.pending_windows && input.pending_windows->gap)
    at.fail_unsupported("a session_window that is not in GROUP BY");
  settle_windows(input, variables);
  if (timed == keys.end()) return {{.kind = SqlStage::Kind::Group}};
  return {{.title = "each " + printable(timed->name),
           .time = timed->value,
           .time_role = timed->role,
           .windows = {.size = 1, .hop = 1},
           .is_due_at_last_tick = true}};
}

}  // namespace windowcli
