#include "sql/relation.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/aggregates.h"

namespace windowcli {
namespace {

// tags['a'] and codes[1], over the JSON text that such a column is carried as.
NodePtr element_of(const SqlColumn& collection, const Node& index) {
  const bool is_key =
      collection.declared.opaque == "MAP" && index.form == Node::Form::String && !contains(index.text, '\'');
  const bool is_spark = index.location.is_in_spark_script();  // which counts from 0
  const int64_t position =
      index.form == Node::Form::Number ? parse_integer(index.text).value_or(-1) + (is_spark ? 1 : 0) : 0;
  if (!collection.declared.element || (!is_key && (collection.declared.opaque != "ARRAY" || position < 1)))
    index.location.fail_unsupported("an element that is not a plain value, or whose index is computed");
  const std::string path = is_key ? fmt::format("$['{}']", index.text) : fmt::format("$[{}]", position - 1);
  return cast_node(call_node(is_spark ? "get_json_object" : "json_value", index.location,
                             {collection.value, finish_node({Node::Form::String, path, index.location})}),
                   *collection.declared.element);
}

bool is_named(const SqlColumn& column, const Node& name, bool is_qualified) {
  const std::string_view text = name.text;
  if (!is_qualified) return is_same_name(text, column.name, name.location) && !column.needs_table;
  const size_t dot = column.table.size();
  return text.size() == dot + 1 + column.name.size() && text[dot] == '.' &&
         is_same_name(text.substr(0, dot), column.table, name.location) &&
         is_same_name(text.substr(dot + 1), column.name, name.location);
}

// So that an error in its use points there, and not at its definition.
NodePtr relocated(const Node& value, const Location& at) {
  Node copy = value;
  copy.location = at;
  return finish_node(std::move(copy));
}

}  // namespace

NodePtr Variables::add(Variable variable, const Location& at) {
  all_.push_back(std::move(variable));
  return finish_node({Node::Form::Column, fmt::format("#{}", all_.size()), at});
}

size_t Variables::index_of(const Node& variable) {
  return static_cast<size_t>(parse_integer(std::string_view(variable.text).substr(1)).value_or(1) - 1);
}

Type Variables::type_of(const Node& value) const {
  const auto lookup = [this](const Node& variable) { return column_expression((*this)[variable].type, 0); };
  return compile(value, dialect, lookup, zone).type;
}

void collect_variables(const Node& value, VariableSet& found) {
  if (value.form == Node::Form::Column) found.insert(Variables::index_of(value));
  for (const NodePtr& argument : value.arguments) collect_variables(*argument, found);
}

const SqlColumn& Relation::find(const Node& name) const {
  const SqlColumn* found = nullptr;
  const std::string_view text = name.text;
  for (const bool is_qualified : {true, false}) {
    for (const SqlColumn& column : columns) {
      if (!is_named(column, name, is_qualified)) continue;
      if (found != nullptr && found->table != column.table && !column.table.empty())
        name.location.fail_as_engine_does(fmt::format("two tables have a column {}. Say which, as in {}.{}",
                                                      quote(text), printable(column.table), printable(text)));
      if (found != nullptr)
        name.location.fail_as_engine_does(
            fmt::format("two columns are named {}. Give the earlier one another name", quote(text)));
      found = &column;
    }
    if (found != nullptr) return *found;
  }
  if (is_one_of(ascii_lower(text),
                {"current_timestamp", "current_date", "current_time", "localtimestamp", "localtime"}))
    name.location.fail_unsupported(ascii_upper(text),
                                   "A replay gives the same answer every time, so write the value out");
  Names known;
  const bool has_several_tables = !columns.empty() && columns.front().table != columns.back().table;
  for (const SqlColumn& column : columns)
    known.push_back(has_several_tables && !column.table.empty() ? column.table + '.' + column.name
                                                                : column.name);
  const std::string suggestion = did_you_mean(text, known);
  for (std::string& each : known) each = quote(each);
  name.location.fail_as_engine_does(fmt::format("there is no column {}.{} The columns here are {}",
                                                quote(text), suggestion, listed(known)));
}

bool Relation::has_columns_of(const Node& written) const {
  if (written.form != Node::Form::Column)
    return all_of(written.arguments, [this](const NodePtr& each) { return has_columns_of(*each); });
  return lookup(written) != nullptr;
}

const SqlColumn* Relation::lookup(const Node& name) const {
  for (const bool is_qualified : {true, false}) {
    for (const SqlColumn& column : columns) {
      if (is_named(column, name, is_qualified)) return &column;
    }
  }
  return nullptr;
}

NodePtr Relation::resolve(const NodePtr& written) const {
  const Node& node = *written;
  if (node.form == Node::Form::Column) {
    const SqlColumn& column = find(node);
    if (const std::string& type = column.declared.opaque; !type.empty())
      node.location.fail_unsupported("computing with a whole " +
                                     (type == "ROW" && node.location.is_in_spark_script() ? "STRUCT" : type));
    return relocated(*column.value, node.location);
  }
  if (node.location.is_in_spark_script()) {
    if (is_call(node, "window_time")) return column_for(written).value;
    if (is_call(node, kFieldCall)) node.location.fail_unsupported("a field of a STRUCT that is computed");
    if (is_call(node, "window") || is_call(node, "session_window"))
      node.location.fail_unsupported("a window here", "Select it in a subquery");
    const auto is_window = [this](const NodePtr& each) {
      return each->form == Node::Form::Column && find(*each).is_window();
    };
    if (is_call(node, "=") && is_window(node.arguments[0]) && is_window(node.arguments[1]))
      return with_arguments(node, [this](const NodePtr& window) { return column_for(window).value; });
  } else if (is_call(node, "proctime")) {
    if (!processing_time) node.location.fail_unsupported("PROCTIME() above an aggregate or a join");
    return relocated(*processing_time, node.location);
  }
  if (is_call(node, kSubqueryCall))
    node.location.fail_unsupported(
        "a subquery here", "It runs EXISTS and IN, and their negations, as parts of WHERE that AND joins");
  if (is_call(node, kOverCall)) node.location.fail_as_engine_does("OVER can stand only in the SELECT list");
  if (is_aggregate_call(node))
    node.location.fail_as_engine_does(
        "an aggregate can stand only in the SELECT list and in HAVING, and not inside another");
  if (!node.arguments.empty() && node.arguments[0]->form == Node::Form::Column) {
    if (is_call(node, "get")) return element_of(find(*node.arguments[0]), *node.arguments[1]);
    if (is_call(node, "isnull"))
      return call_node(node.text, node.location, {column_for(node.arguments[0]).value});
  }
  return with_arguments(node, [this](const NodePtr& argument) { return resolve(argument); });
}

SqlColumn Relation::column_for(const NodePtr& written) const {
  if (is_call(*written, "window_time") && written->location.is_in_spark_script()) {
    const SqlColumn window = written->arguments.size() == 1 ? column_for(written->arguments[0]) : SqlColumn();
    if (!window.is_window())
      written->location.fail_as_engine_does("window_time takes the window of an aggregation below");
    return {.name = window.name,
            .value = window.value,
            .role = window.is_time_attribute() ? SqlColumn::Role::EventTime : SqlColumn::Role::Plain};
  }
  if (written->form != Node::Form::Column)
    return {.name = sql_text(*written),
            .value = resolve(written),
            .role = is_call(*written, "proctime") ? SqlColumn::Role::ProcessingTime : SqlColumn::Role::Plain};
  SqlColumn column = find(*written);
  column.value = relocated(*column.value, written->location);
  return column;
}

void Relation::add_filter(const NodePtr& condition, const Node& written, const Variables& variables) {
  if (is_call(*condition, "and") && is_call(written, "and") && written.arguments.size() > 1) {
    for (size_t i = 0; i < written.arguments.size(); ++i)
      add_filter(condition->arguments[i], *written.arguments[i], variables);
    return;
  }
  const Type type = variables.type_of(*condition);
  if (type.kind != Kind::Bool && type.kind != Kind::Null)
    written.location.fail_as_engine_does(
        fmt::format("a condition must be a BOOLEAN, but this is of type {}", flink_type_text(type)));
  filters.push_back({condition, is_call(written, "or") ? '(' + sql_text(written) + ')' : sql_text(written)});
}

void Relation::add_stage(SqlStage stage, std::optional<size_t> filter_count) {
  const auto taken = filters.begin() + static_cast<ptrdiff_t>(filter_count.value_or(filters.size()));
  stage.filters.assign(filters.begin(), taken);
  filters.erase(filters.begin(), taken);
  stage.takes_retractions = is_updating;
  if (!stage.passage) processing_time = nullptr;
  stages.push_back(std::move(stage));
}

void Relation::forget_roles(std::initializer_list<SqlColumn::Role> roles) {
  for (SqlColumn& column : columns) {
    if (std::count(roles.begin(), roles.end(), column.role) > 0) column.role = SqlColumn::Role::Plain;
  }
}

bool is_same_expression(const Node& a, const Node& b) {
  return a.size == b.size && a.form == b.form && (a.text == b.text || a.form == Node::Form::Interval) &&
         a.type == b.type && a.amount == b.amount &&
         std::equal(a.arguments.begin(), a.arguments.end(), b.arguments.begin(), b.arguments.end(),
                    [](const NodePtr& x, const NodePtr& y) { return x == y || is_same_expression(*x, *y); });
}

bool is_call(const Node& node, std::string_view name) {
  return node.form == Node::Form::Call && node.text == name;
}

bool has_subquery(const Node& written) {
  return is_call(written, kSubqueryCall) ||
         any_of(written.arguments, [](const NodePtr& each) { return has_subquery(*each); });
}

void collect_conjuncts(const NodePtr& condition, std::vector<NodePtr>& parts) {
  if (!condition) return;
  if (!is_call(*condition, "and") || condition->arguments.size() == 1) return parts.push_back(condition);
  for (const NodePtr& part : condition->arguments) collect_conjuncts(part, parts);
}

NodePtr cast_node(const NodePtr& value, const Type& type) {
  return finish_node({Node::Form::Cast, "cast", value->location, {value}, type, type.precision});
}

NodePtr number_node(int64_t value, const Location& at) {
  return finish_node({Node::Form::Number, std::to_string(value), at});
}

NodePtr with_arguments(const Node& node, absl::FunctionRef<NodePtr(const NodePtr&)> change) {
  Node copy = node;
  for (NodePtr& argument : copy.arguments) argument = change(argument);
  return finish_node(std::move(copy));
}

}  // namespace windowcli
