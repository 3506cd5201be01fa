#include "sql/planner.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/aggregates.h"
#include "sql/analytics.h"
#include "sql/grouping.h"
#include "sql/windows.h"

namespace windowcli {
namespace {

// A ROW's fields follow it.
std::vector<SqlColumn> with_fields(const SqlColumn& column, const std::string& name,
                                   const std::vector<SqlColumn>& among) {
  std::vector<SqlColumn> all = {column};
  all[0].name = name;
  all[0].is_nested = false;
  for (const SqlColumn& field : among) {
    if (field.is_field_of(column))
      all.emplace_back(field).name = name + field.name.substr(column.name.size());
  }
  return all;
}

void rename_columns(const std::vector<SqlName>& names, Relation& relation) {
  if (names.empty()) return;
  const auto count = count_if(relation.columns, [](const SqlColumn& column) { return !column.is_nested; });
  if (count != std::ssize(names))
    names[0].location.fail_as_engine_does(fmt::format(
        "{} given for {}", counted(std::ssize(names), "name") + (names.size() == 1 ? " is" : " are"),
        counted(count, "column")));
  std::vector<SqlColumn> renamed;
  auto name = names.begin();
  for (const SqlColumn& column : relation.columns) {
    if (column.is_nested) continue;
    for (SqlColumn& part : with_fields(column, name++->text, relation.columns))
      renamed.push_back(std::move(part));
  }
  relation.columns = std::move(renamed);
}

bool has_over(const Node& node) {
  return is_call(node, kOverCall) ||
         any_of(node.arguments, [](const NodePtr& each) { return has_over(*each); });
}

// Whether it reads a column that is not part of what tells the rows apart.
bool reads_measure(const Node& written, const Relation& input) {
  if (written.form == Node::Form::Column) return input.find(written).is_measure;
  return any_of(written.arguments, [&](const NodePtr& each) { return reads_measure(*each, input); });
}

// The source has one watermark, and processing time stands in for it.
void check_one_time_domain(const Relation& result) {
  std::optional<bool> follows_processing_time;
  for (const SqlStage& stage : result.stages) {
    if (stage.time_role == SqlColumn::Role::Plain || stage.time_role == SqlColumn::Role::WindowTime) continue;
    const bool own = stage.time_role == SqlColumn::Role::ProcessingTime;
    if (std::exchange(follows_processing_time, own).value_or(own) != own)
      stage.time->location.fail_unsupported("one stage by event time and another by processing time");
  }
}

}  // namespace

Planner::Planner(const Catalog& catalog, const ScriptRequest& request)
    : catalog_(catalog), request_(request) {
  is_spark_ ? options_.take_spark_settings(catalog.settings()) : options_.take_settings(catalog.settings());
  variables_.dialect = is_spark_ && options_.is_ansi ? Dialect::SparkAnsi : request.dialect;
  variables_.emits_updates = request.emits_updates;
  variables_.zone = options_.zone;
}

Relation Planner::plan() {
  const Statement& statement = catalog_.query();
  if (statement.kind == Statement::Kind::Insert && !is_spark_) catalog_.find(statement.name);
  Relation result = plan_view(statement);
  settle_rank(result, variables_);
  if (result.pending_windows && result.pending_windows->gap)
    result.pending_windows->gap->location.fail_unsupported("a session_window that is not in GROUP BY");
  settle_windows(result, variables_);
  if (is_spark_) {
    finish_spark_result(result);
    return result;
  }
  std::erase_if(result.columns, [](const SqlColumn& column) { return column.is_nested; });
  check_one_time_domain(result);
  if (statement.kind == Statement::Kind::Insert) plan_sink(statement, result);

  for (const SqlStage& stage : result.stages) {
    const bool state_is_timed =
        stage.kind == SqlStage::Kind::WindowTable || stage.kind == SqlStage::Kind::Projection ||
        stage.kind == SqlStage::Kind::Scan || stage.kind == SqlStage::Kind::JoinInput ||
        (stage.kind == SqlStage::Kind::Join && stage.join.kind <= JoinShape::Kind::Window) ||
        (stage.kind == SqlStage::Kind::Window &&
         (stage.windows.shape != WindowRule::Shape::Over ||
          (stage.windows.frame.unit == WindowRule::Frame::Unit::Range && stage.windows.frame.preceding)));
    if (options_.state_ttl && !state_is_timed) {
      options_.state_ttl->location.fail_unsupported(
          fmt::format("state that expires, as that of the stage '{}' would", stage.title),
          "Leave table.exec.state.ttl out to keep all state");
    }
  }
  return result;
}

Relation Planner::plan_view(const Statement& view) {
  if (view.refusal) throw Unsupported(*view.refusal);
  if (!open_views_.insert(&view).second)
    view.name.location.fail(fmt::format("the view {} reads itself", quote(view.name.text)));
  Relation relation = plan_query(*view.query, nullptr);
  open_views_.erase(&view);
  if (view.kind == Statement::Kind::CreateView) rename_columns(view.columns, relation);
  return relation;
}

Relation Planner::plan_query(const Select& select, const Scope* outer) {
  if (++depth_ > kDeepestExpression)
    select.location.fail(fmt::format("views are nested deeper than the limit of {}", kDeepestExpression));
  if (is_spark_) check_spark_clauses(select);
  const Scope scope{select.with, outer};
  Relation relation = plan_rows(select, &scope);
  // Without a LIMIT, the order of a subquery or a view means nothing.
  std::vector<SortItem> order = select.limit || depth_ == 1 ? select.order_by : std::vector<SortItem>();
  const SqlColumn::Role first_role = plan_select(select, order, relation);
  if (select.is_distinct) make_distinct(select.location, order, relation);
  if (select.limit || !order.empty()) plan_limit(order, first_role, select.limit, relation, variables_);
  compute_large_columns(relation);
  --depth_;
  return relation;
}

Relation Planner::plan_from(const TableReference& from, const Scope* scope, std::vector<NodePtr>* where) {
  if (from.join && from.alias.empty()) return plan_join_clause(*from.join, scope, where);
  if (from.join) from.join->location.fail_unsupported("a name for a whole join", "Put it in a subquery");
  Relation relation = from.subquery ? plan_query(*from.subquery, scope)
                      : from.window ? plan_from(from.window->data, scope)
                                    : plan_name(from, scope);
  if (from.window) {
    settle_rank(relation, variables_);
    apply_window_call(*from.window, relation, variables_);
  }
  if (from.watermark) plan_watermark_clause(*from.watermark, relation);
  rename_columns(from.column_aliases, relation);
  for (SqlColumn& column : relation.columns) column.table = from.alias;
  return relation;
}

Relation Planner::plan_name(const TableReference& from, const Scope* scope) {
  for (; scope != nullptr; scope = scope->outer) {
    for (size_t i = scope->views.size(); i-- > 0;) {
      const Select::View& view = scope->views[i];
      if (!is_same_name(view.name.text, from.name.text, from.name.location)) continue;
      const Scope earlier{scope->views.first(i), scope->outer};
      Relation relation = plan_query(*view.query, &earlier);
      rename_columns(view.columns, relation);
      return relation;
    }
  }
  if (is_spark_ && !catalog_.defines(from.name)) return plan_spark_source(nullptr, from);
  const Statement& defined = catalog_.find(from.name);
  if (defined.kind == Statement::Kind::CreateView) return plan_view(defined);
  if (is_spark_ && catalog_.fills(defined))
    from.name.location.fail_unsupported("reading a table that another query of the script writes",
                                        "Make that query a view");
  return is_spark_ ? plan_spark_source(&defined.table, from) : plan_source(defined.table, from);
}

// Writes out the user's functions, and the windows that OVER names.
NodePtr Planner::expand(const NodePtr& written, const Select& select) const {
  if (!written) return nullptr;
  const std::function<NodePtr(const NodePtr&)> with_windows = [&](const NodePtr& node) {
    if (!is_call(*node, kOverCall) || node->arguments[1]->form != Node::Form::String)
      return with_arguments(*node, with_windows);
    const Node& name = *node->arguments[1];
    if (!select.windows.contains(name.text))
      name.location.fail_as_engine_does(fmt::format("there is no WINDOW {}", quote(name.text)));
    return call_node(kOverCall, node->location, {node->arguments[0], select.windows.at(name.text)});
  };
  return expand_functions(with_windows(written));
}

NodePtr Planner::expand_functions(const NodePtr& written) const {
  const std::function<void(const Node&)> check = [&](const Node& node) {
    if (node.form == Node::Form::Call && !functions_.has(node.text) && catalog_.declares_function(node.text))
      node.location.fail_unsupported(
          "a function of your own",
          fmt::format("Say what it computes, as in --function '{}(x)=x + 1'", printable(node.text)));
    for (const NodePtr& argument : node.arguments) check(*argument);
  };
  check(*written);
  return functions_.expand(written);
}

Names Planner::notices() const {
  Names all;
  const auto add = [&](const Names& more) {
    std::copy_if(more.begin(), more.end(), std::back_inserter(all),
                 [&](const std::string& notice) { return std::count(all.begin(), all.end(), notice) == 0; });
  };
  for (const Scan& scan : scans_) add(scan.options.notices);
  add(notices_);
  return all;
}

SqlColumn::Role Planner::plan_select(const Select& select, std::vector<SortItem>& order, Relation& input) {
  const auto filter = [&](const NodePtr& written, const NodePtr& shown) {
    if (written) input.add_filter(input.resolve(written), *shown, variables_);
  };

  SelectList list;
  for (const Select::Item& item : select.items)
    item.value ? list.add_item(expand(item.value, select), item.alias.text, input)
               : list.add_all(item, input);
  const NodePtr written_having = expand(select.having, select);
  NodePtr having = written_having;
  std::vector<std::vector<NodePtr>> group_by = select.group_by;
  std::map<NodePtr, NodePtr> expanded;  // a value that stands in several sets stays one
  for (std::vector<NodePtr>& set : group_by) {
    for (NodePtr& value : set)
      value = expanded.contains(value) ? expanded[value] : expanded[value] = expand(value, select);
  }
  if (is_spark_) prepare_spark_select(select, list, group_by, having, input);
  // Only QUALIFY and ORDER BY can use the names of the list.
  const std::function<NodePtr(const NodePtr&)> with_aliases = [&](const NodePtr& node) {
    const auto alias = std::find(list.aliases.begin(), list.aliases.end(), node->text);
    const bool is_alias = node->form == Node::Form::Column && alias != list.aliases.end();
    return is_alias ? list.values[alias - list.aliases.begin()] : with_arguments(*node, with_aliases);
  };
  const NodePtr written_qualify = expand(select.qualify, select);
  NodePtr qualify = written_qualify ? with_aliases(written_qualify) : nullptr;
  std::vector<NodePtr*> above;
  for (NodePtr& value : list.values) above.push_back(&value);
  if (qualify) above.push_back(&qualify);
  for (SortItem& item : order) {
    const Node& written = *item.value;
    const int64_t place = written.form == Node::Form::Number ? parse_integer(written.text).value_or(0) : 0;
    if (written.form == Node::Form::Number && (place < 1 || place > std::ssize(list.values)))
      written.location.fail_as_engine_does(
          fmt::format("the SELECT list has {}", counted(std::ssize(list.values), "column")));
    item.value = place > 0 ? list.values[place - 1] : with_aliases(expand(item.value, select));
    above.push_back(&item.value);
  }

  const auto any = [&](bool (*has)(const Node&)) {
    return any_of(above, [&](const NodePtr* value) { return has(**value); });
  };
  if (!select.group_by.empty() || having || any(has_aggregate)) {
    std::vector<NodePtr*> with_having = above;
    if (having) with_having.push_back(&having);
    settle_rank(input, variables_);
    plan_grouping(select.location, group_by, with_having, list.aliases, input, variables_);
    filter(having, written_having);
  }
  if (any(has_over)) {
    settle_rank(input, variables_);
    plan_analytics(above, list.aliases, input, variables_);
  }
  filter(qualify, written_qualify);

  std::vector<SqlColumn> columns;
  for (size_t i = 0; i < list.values.size(); ++i) {
    SqlColumn column = input.column_for(list.values[i]);
    column.is_measure = reads_measure(*list.values[i], input);
    column.needs_table = false;
    variables_.type_of(*column.value);
    for (SqlColumn& part : with_fields(column, list.names[i], input.columns))
      columns.push_back(std::move(part));
  }
  const SqlColumn::Role first_role =
      order.empty() ? SqlColumn::Role::Plain : input.column_for(order[0].value).role;
  for (SortItem& item : order) variables_.type_of(*(item.value = input.column_for(item.value).value));
  input.columns = std::move(columns);
  return first_role;
}

// Each use of a view's column writes its expression out again, which a chain of views would multiply.
void Planner::compute_large_columns(Relation& input) {
  constexpr int64_t kLargestInlined = 100;
  if (input.pending_windows || input.pending_rank || depth_ == 1) return;
  SqlStage stage{SqlStage::Kind::Projection};
  for (SqlColumn& column : input.columns) {
    if (column.value->size <= kLargestInlined || column.role != SqlColumn::Role::Plain) continue;
    const NodePtr variable =
        variables_.add({variables_.type_of(*column.value), column.name}, column.value->location);
    stage.computed.push_back({std::exchange(column.value, variable), variable});
  }
  stage.passage.emplace();
  if (!stage.computed.empty()) input.add_stage(std::move(stage));
}

void Planner::make_distinct(const Location& at, std::vector<SortItem>& order, Relation& input) {
  if (!is_spark_) std::erase_if(input.columns, [](const SqlColumn& column) { return column.is_nested; });
  std::vector<NodePtr> keys;
  Names names;
  for (SqlColumn& column : input.columns) {
    column.table.clear();
    if (!column.is_nested)
      keys.push_back(finish_node({Node::Form::Column, names.emplace_back(column.name), at}));
  }
  std::vector<size_t> sorted;
  for (const SortItem& item : order) {
    const auto column = find_if(
        input.columns, [&](const SqlColumn& each) { return is_same_expression(*each.value, *item.value); });
    if (column == input.columns.end())
      item.value->location.fail_as_engine_does(
          "after DISTINCT, ORDER BY takes only what is in the SELECT list");
    sorted.push_back(column - input.columns.begin());
  }
  std::vector<NodePtr> values = keys;
  std::vector<NodePtr*> above;
  above.reserve(values.size());
  for (NodePtr& value : values) above.push_back(&value);
  settle_rank(input, variables_);
  plan_grouping(at, {keys}, above, {}, input, variables_);
  std::vector<SqlColumn> columns;
  for (size_t i = 0; i < names.size(); ++i) {
    for (SqlColumn& part : with_fields(input.find(*values[i]), names[i], input.columns))
      columns.push_back(std::move(part));
  }
  input.columns = std::move(columns);
  for (size_t i = 0; i < order.size(); ++i) order[i].value = input.columns[sorted[i]].value;
  // No row of it ever changes, unless one of its input's does.
  if (!is_spark_) input.is_updating = input.stages.back().takes_retractions;
}

Query compile_script(const std::string& file, std::string text, const ScriptRequest& request) {
  Script script = parse_script(file, std::move(text), request.dialect);
  const Catalog catalog(std::move(script.statements), file, request.query);
  Planner planner(catalog, request);
  const Relation result = planner.plan();
  Query query = lower(result, planner);
  query.identifying_columns = planner.identifying_columns();
  query.notices = planner.notices();
  for (const SqlStage& stage : result.stages) {
    if (!stage.caveat.empty()) query.notices.push_back(stage.caveat);
  }
  if (script.warning) query.notices.push_back(*script.warning);
  query.tables = catalog.table_names();
  for (const Query::Source& source : query.sources) {
    if (std::count(query.tables.begin(), query.tables.end(), source.table) == 0)
      query.tables.push_back(source.table);
  }
  query.script = catalog.script();
  query.statement = &catalog.query() - catalog.script().data();
  return query;
}

}  // namespace windowcli
