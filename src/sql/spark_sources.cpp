// The part of Planner that finds the columns and the watermark of a Spark script's sources.
#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/planner.h"

namespace windowcli {
namespace {

// Spark has one kind of timestamp. It prints as the input wrote it, with an offset or without.
void follow_input(ColumnDefinition& column, const std::vector<ColumnDefinition>& seen) {
  Type& type = column.declared.type;
  if (type.kind != Kind::Timestamp) return;
  type.scale = 3;
  for (const ColumnDefinition& other : seen) {
    if (!same_ignoring_case(other.name.text, column.name.text)) continue;
    const Type& found = other.declared.type;
    type.scale = std::max(type.scale, found.scale);
    type.shows_offset |= !column.declared.lacks_zone && (found.shows_offset || found.is_number());
  }
}

// Once a row has passed an operator that keeps state, its columns are no longer the source's.
bool is_at_spark_source(const Relation& relation) {
  return relation.stages.empty() && !relation.pending_windows;
}

void mark_as_event_time(const Node& value, Relation& relation) {
  for (SqlColumn& column : relation.columns) {
    if (is_same_expression(*column.value, value)) column.role = SqlColumn::Role::EventTime;
  }
}

}  // namespace

// Each reading of a table is a source of its own, since each has its own watermark and filters below it.
Relation Planner::plan_spark_source(const TableDefinition* declared, const TableReference& from) {
  const SqlName& name = from.name;
  TableDefinition& table =
      spark_tables_.emplace_back(declared != nullptr ? *declared : TableDefinition{name});
  const bool infers = table.columns.empty();
  std::vector<ColumnDefinition> seen = request_.columns_of
                                           ? request_.columns_of(scans_.size(), table.name.text, infers)
                                           : std::vector<ColumnDefinition>();
  for (ColumnDefinition& column : table.columns) follow_input(column, seen);
  if (infers) {
    if (seen.empty())
      name.location.fail(
          fmt::format("{} has no columns. Give its rows to take them from, or declare them in a CREATE TABLE",
                      quote(name.text)));
    for (ColumnDefinition& column : seen) {
      column.name.location = name.location;
      if (column.declared.type.kind == Kind::Text) column.declared.type = {Kind::Text};
    }
    table.columns = std::move(seen);
  }
  if (declared != nullptr && !from.is_stream) static_table_ = &name;
  Relation relation = plan_source(table, from);
  scans_.back().is_inferred = declared == nullptr;
  return relation;
}

void Planner::set_spark_watermark(const SqlColumn& time, const SqlName& name, const NodePtr& delay,
                                  Relation& relation) {
  const Type type = variables_.type_of(*time.value);
  if (type.kind != Kind::Timestamp || time.declared.lacks_zone) {
    name.location.fail_as_engine_does(
        fmt::format("a watermark needs a TIMESTAMP, but {} is of type {}. {}", quote(time.name),
                    time.declared.lacks_zone ? "TIMESTAMP_NTZ" : type.name(),
                    type.is_number() ? "timestamp_millis() and timestamp_seconds() make one"
                                     : "CAST it, or declare it as one"));
  }
  Scan& scan = scans_[relation.scan];
  scan.event_time = time.value;
  scan.watermark = delay ? call_node("-", name.location, {time.value, delay}) : time.value;
  spark_tables_[relation.scan].watermark = {
      name, delay ? delay : finish_node({Node::Form::Null, "", name.location})};
  mark_as_event_time(*time.value, relation);
}

void Planner::plan_watermark_clause(const WatermarkClause& clause, Relation& relation) {
  const Location& at = clause.time->location;
  if (!is_at_spark_source(relation) || scans_[relation.scan].watermark)
    at.fail_unsupported("a WATERMARK above another, or above a window or a join");
  if (clause.alias.empty() && clause.time->form != Node::Form::Column)
    at.fail_as_engine_does("a WATERMARK of an expression needs a name: add AS and one");
  Node delay = *clause.delay;
  if (delay.amount < 0) delay.location.fail_as_engine_does("the DELAY of a WATERMARK cannot be negative");
  constexpr int64_t kLongestMonth = 31 * kMicrosPerDay;
  if (delay.type.kind == Kind::Months && __builtin_mul_overflow(delay.amount, kLongestMonth, &delay.amount))
    delay.location.fail("the interval is too long");
  delay.type = {Kind::Interval};

  SqlColumn time = relation.column_for(expand_functions(clause.time));
  if (!clause.alias.empty()) {
    time.name = clause.alias;
    time.is_nested = false;
    relation.columns.insert(relation.columns.begin(), time);
  }
  for (SqlFilter& filter : relation.filters) filter.is_below_watermark = true;
  set_spark_watermark(time, {clause.written, clause.location}, finish_node(std::move(delay)), relation);
}

// --lag stands for a withWatermark() on the column whose time the first window or join follows.
SqlColumn Planner::with_given_watermark(SqlColumn time, Relation& relation) {
  if (!request_.has_lag || !is_at_spark_source(relation) || scans_[relation.scan].watermark) return time;
  const bool is_plain =
      all_of(time.name, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; });
  set_spark_watermark(
      time,
      {is_plain ? time.name : '`' + replace_all(time.name, "`", "``") + '`', scans_[relation.scan].location},
      nullptr, relation);
  time.role = SqlColumn::Role::EventTime;
  return time;
}

}  // namespace windowcli
