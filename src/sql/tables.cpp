// The part of Planner that reads a source's definition, and fits the result to a sink's.
#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/planner.h"

namespace windowcli {
namespace {

bool reads_clock_or_chance(const Node& node) {
  const bool is_named = node.form == Node::Form::Call || node.form == Node::Form::Column;
  if (is_named && is_one_of(ascii_lower(node.text),
                            {"current_timestamp", "localtimestamp", "current_row_timestamp", "current_date"}))
    return true;
  if (node.form == Node::Form::Call && is_one_of(node.text, {"now", "rand", "rand_integer", "uuid"}))
    return true;
  return (is_call(node, "unix_timestamp") && node.arguments.empty()) ||
         any_of(node.arguments, [](const NodePtr& each) { return reads_clock_or_chance(*each); });
}

// The same, with NULL of the right type in each such place, so that its type can be found.
NodePtr without_clock_or_chance(const NodePtr& node) {
  if (!reads_clock_or_chance(*node)) return node;
  const std::string name = ascii_lower(node->text);
  std::optional<Type> type;
  if (is_one_of(name, {"current_timestamp", "current_row_timestamp", "now", "localtimestamp"}))
    type = {Kind::Timestamp, 3, name != "localtimestamp"};
  if (name == "current_date") type = {Kind::Date};
  if (name == "rand") type = {Kind::Double};
  if (name == "rand_integer") type = {Kind::Int};
  if (name == "uuid") type = {Kind::Text};
  if (name == "unix_timestamp" && node->arguments.empty()) type = {Kind::BigInt};
  if (!type) return with_arguments(*node, without_clock_or_chance);
  return cast_node(finish_node({Node::Form::Null, "", node->location}), *type);
}

// The casts that INSERT makes unasked.
bool fits_sink(const Type& from, const Type& to) {
  const auto bits = [](const Type& type) {
    return type.precision > 0 ? type.precision : type.kind == Kind::Int ? 32 : 64;
  };
  switch (to.kind) {
    case Kind::Int:
    case Kind::BigInt: return from.is_whole() && bits(from) <= bits(to);
    case Kind::Decimal: return from.is_number();
    case Kind::Double: return from.is_number() && (from.kind != Kind::Double || bits(from) <= bits(to));
    case Kind::Date: return from.is_time() && !from.shows_offset;
    default: return from.kind == to.kind;
  }
}

}  // namespace

Relation Planner::plan_source(const TableDefinition& table, const TableReference& from) {
  check_scan_count(scans_.size(), from.name.location);
  Scan& scan =
      scans_.emplace_back(Scan{.table = &table, .options = options_, .location = from.name.location});
  Properties options = table.options;
  options.insert(options.end(), from.hints.begin(), from.hints.end());
  scan.options.take_source_options(options);
  if (const std::optional<Property>& changing = scan.options.changing_rows;
      changing && &from != versioned_table_)
    changing->location.fail_unsupported(
        fmt::format("a source whose rows change ({})", quote(changing->value)));
  if (table.columns.empty())
    table.name.location.fail_unsupported("reading a table whose columns are not declared");

  const Type instant{Kind::Timestamp, 3, true};
  scan.processing_time = variables_.add(
      {instant, "processing time", Query::Input{table.name, {}, instant, true}}, table.name.location);
  Relation stored{.processing_time = scan.processing_time};
  std::set<std::string> names;
  for (const ColumnDefinition& column : table.columns) {
    if (!names.insert(column.name.text).second)
      column.name.location.fail_as_engine_does(
          fmt::format("two columns are named {}", quote(column.name.text)));
    if (!column.computed) stored.columns.push_back(read_column(column));
  }
  Relation relation{.scan = scans_.size() - 1, .processing_time = scan.processing_time};
  auto next = stored.columns.begin();
  for (const ColumnDefinition& column : table.columns)
    relation.columns.push_back(column.computed ? compute_column(column, stored) : *next++);
  for (const SqlColumn& column : relation.columns) {
    if (std::count(table.primary_key.begin(), table.primary_key.end(), column.name) > 0)
      scan.primary_key.push_back(column.value);
  }
  if (table.watermark) plan_watermark(*table.watermark, relation);
  return relation;
}

SqlColumn Planner::read_column(const ColumnDefinition& column) {
  const Location& at = column.name.location;
  const Type& type = column.declared.type;
  // A time that is the literal is no time, and so a bad row.
  const std::optional<std::string>& null_literal = scans_.back().options.null_literal;
  const bool may_be_literal = null_literal && !type.is_time() && !column.metadata_key;
  const Type read = may_be_literal ? Type{Kind::Text} : type;
  NodePtr value =
      variables_.add({read, column.name.text, Query::Input{column.name, column.metadata_key, read}}, at);
  if (may_be_literal)
    value = cast_node(call_node("nullif", at, {value, finish_node({Node::Form::String, *null_literal, at})}),
                      type);
  return {.name = column.name.text,
          .value = value,
          .declared = {.opaque = column.declared.opaque,
                       .element = column.declared.element,
                       .lacks_zone = column.declared.lacks_zone},
          .is_nested = column.is_nested};
}

SqlColumn Planner::compute_column(const ColumnDefinition& column, const Relation& stored) {
  const NodePtr written = expand_functions(column.computed);
  SqlColumn computed = stored.column_for(without_clock_or_chance(written));
  const Type type = variables_.type_of(*computed.value);
  // What the job would have made up, the input must record.
  if (reads_clock_or_chance(*written)) return read_column({column.name, {type}});
  computed.name = column.name.text;
  computed.is_nested = false;
  return computed;
}

void Planner::plan_watermark(const WatermarkDefinition& watermark, Relation& relation) {
  const Location& at = watermark.column.location;
  const std::string name = quote(watermark.column.text);
  auto& column =
      relation
          .columns[&relation.find({Node::Form::Column, watermark.column.text, at}) - relation.columns.data()];
  const Type type = variables_.type_of(*column.value);
  if (type.kind != Kind::Timestamp || type.scale > 3) {
    at.fail_as_engine_does(fmt::format(
        "a WATERMARK is for a TIMESTAMP or TIMESTAMP_LTZ with at most 3 decimals, but {} is of type {}", name,
        flink_type_text(type)));
  }
  if (column.role == SqlColumn::Role::ProcessingTime)
    at.fail_as_engine_does(fmt::format("{} is the processing time, which has no WATERMARK", name));
  column.role = SqlColumn::Role::EventTime;
  Scan& scan = scans_.back();
  scan.event_time = column.value;
  if (is_call(*watermark.value, "source_watermark")) return;
  scan.watermark = relation.resolve(expand_functions(watermark.value));
  if (const Type given = variables_.type_of(*scan.watermark); given.kind != Kind::Timestamp)
    watermark.value->location.fail_as_engine_does(
        fmt::format("a WATERMARK must be a timestamp, but this is of type {}", flink_type_text(given)));
}

void Planner::plan_sink(const Statement& insert, Relation& result) {
  const Location& at = insert.name.location;
  const std::string name = quote(insert.name.text);
  const Statement& defined = catalog_.find(insert.name);
  if (defined.kind == Statement::Kind::CreateView)
    at.fail_as_engine_does(fmt::format("{} is a view, and only a table takes an INSERT", name));
  Properties options = defined.table.options;
  options.insert(options.end(), insert.table.options.begin(), insert.table.options.end());
  if (result.is_updating && takes_only_inserts(options)) {
    at.fail_as_engine_does(fmt::format(
        "{} takes only inserts, but the stage '{}' changes its results. Use a sink such as upsert-kafka, or a window",
        name, result.stages.back().title));
  }
  if (defined.table.columns.empty()) return;

  std::vector<const ColumnDefinition*> written;
  Names given;
  for (const ColumnDefinition& column : defined.table.columns) {
    if (column.computed || column.is_virtual || column.is_nested) continue;
    written.push_back(&column);
    given.push_back(column.name.text);
  }
  if (!insert.columns.empty()) {
    const Names all = std::exchange(given, {});
    for (const SqlName& column : insert.columns) {
      if (std::count(all.begin(), all.end(), given.emplace_back(column.text)) == 0)
        column.location.fail_as_engine_does(
            fmt::format("{} has no column {}.{}", name, quote(column.text), did_you_mean(column.text, all)));
    }
  }
  if (given.size() != result.columns.size()) {
    at.fail_as_engine_does(fmt::format("{} takes {}, but the query has {}", name,
                                       counted(std::ssize(given), "column"), result.columns.size()));
  }

  std::vector<SqlColumn> columns;
  Names event_times;
  for (const ColumnDefinition* target : written) {
    const auto position =
        static_cast<size_t>(std::find(given.begin(), given.end(), target->name.text) - given.begin());
    SqlColumn column = position < given.size() ? result.columns[position]
                                               : SqlColumn{.value = finish_node({Node::Form::Null, "", at})};
    const SqlType& wanted = target->declared;
    const Type type = variables_.type_of(*column.value);
    if (type.kind == Kind::List) column.value->location.fail_unsupported("an ARRAY that is computed");
    if (type.kind != Kind::Null &&
        (column.declared.opaque != wanted.opaque || !fits_sink(type, wanted.type))) {
      column.value->location.fail_as_engine_does(fmt::format(
          "column {} of {} is of type {}, but the query gives it {}. Add a CAST", quote(target->name.text),
          name, wanted.opaque.empty() ? flink_type_text(wanted.type) : wanted.opaque,
          column.declared.opaque.empty() ? flink_type_text(type) : column.declared.opaque));
    }
    column.name = target->name.text;
    if (column.is_time_attribute() && type == wanted.type) {
      event_times.push_back(quote(column.name));
      if (column.may_be_padding)
        notices_.push_back(
            fmt::format("{}: Flink fails at a padded row, where the event time {} is NULL. CAST it",
                        at.describe(), quote(column.name)));
    }
    if (type != wanted.type) column.value = cast_node(column.value, wanted.type);
    // Flink casts to the length only where INSERT names its columns.
    if (wanted.length && !insert.columns.empty())
      column.value = call_node("left", at, {column.value, number_node(*wanted.length, at)});
    column.declared.is_required = wanted.is_required && !options_.drops_nulls_at_sink;
    if (wanted.is_required && options_.drops_nulls_at_sink)
      result.filters.push_back(
          {call_node("not", at, {call_node("isnull", at, {column.value})}), column.name + " IS NOT NULL"});
    columns.push_back(std::move(column));
  }
  const auto is_join = [](const SqlStage& stage) { return stage.kind == SqlStage::Kind::Join; };
  if (event_times.size() > 1 && !is_spark_script(variables_.dialect) && any_of(result.stages, is_join))
    at.fail_as_engine_does(
        fmt::format("a sink takes one event time, but it is given the times {}. CAST all but one",
                    join(event_times, ", ")));
  result.columns = std::move(columns);
  note_sink_differences(insert, defined.table, result);
}

// The result is what this query sends, which need not be what the sink ends up with.
void Planner::note_sink_differences(const Statement& insert, const TableDefinition& sink,
                                    const Relation& result) {
  const std::string place = insert.name.location.describe();
  const Names& key = sink.primary_key;
  const auto tells_rows_apart = [&](const SqlColumn& column) {
    return !column.is_measure && column.role == SqlColumn::Role::Plain &&
           std::count(key.begin(), key.end(), column.name) == 0;
  };
  const auto is_time_in_key = [&](const SqlColumn& column) {
    return column.role != SqlColumn::Role::Plain && std::count(key.begin(), key.end(), column.name) > 0;
  };
  const bool has_bounds =
      any_of(result.columns, [](const SqlColumn& column) { return column.role != SqlColumn::Role::Plain; });
  const bool misses_bounds = has_bounds && none_of(result.columns, is_time_in_key);
  if (!key.empty() && (misses_bounds || any_of(result.columns, tells_rows_apart))) {
    notices_.push_back(fmt::format(
        "{}: these are the rows sent to {}. Of any that share its primary key ({}), it keeps only the last",
        place, quote(insert.name.text), printable(join(key, ", "))));
  }
  const auto shares_sink = [&](const Statement& other) {
    return other.kind == Statement::Kind::Insert && other.name.text == insert.name.text;
  };
  if (const auto count = count_if(catalog_.script(), shares_sink); count > 1)
    notices_.push_back(fmt::format("{}: {} has {} INSERTs, and these are the rows of only this one", place,
                                   quote(insert.name.text), count));
}

}  // namespace windowcli
