// The part of Planner that knows what Spark allows in a SELECT and Flink does not, and what it does to a
// result.
#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/aggregates.h"
#include "sql/planner.h"
#include "sql/spark_filters.h"
#include "sql/spark_names.h"
#include "sql/spark_windows.h"

namespace windowcli {
namespace {

// The value that the name is the alias of, among the first so many.
NodePtr aliased_value(const Node& name, const SelectList& list, size_t count) {
  for (size_t i = 0; name.form == Node::Form::Column && i < count; ++i) {
    if (!list.aliases[i].empty() && same_ignoring_case(list.aliases[i], name.text)) return list.values[i];
  }
  return nullptr;
}

// A column of the input comes first.
NodePtr with_spark_aliases(const NodePtr& written, const SelectList& list, size_t count,
                           const Relation& input) {
  if (NodePtr value = aliased_value(*written, list, count); value && !input.has_columns_of(*written))
    return value;
  return with_arguments(*written,
                        [&](const NodePtr& each) { return with_spark_aliases(each, list, count, input); });
}

// In HAVING a key comes first, and then an alias; but not inside an aggregate.
NodePtr with_aliases_in_having(const NodePtr& written, const SelectList& list,
                               const std::vector<NodePtr>& keys) {
  if (is_aggregate_call(*written)) return written;
  const auto is_key = [&](const NodePtr& key) {
    return key->form == Node::Form::Column && same_ignoring_case(key->text, written->text);
  };
  if (NodePtr value = aliased_value(*written, list, list.values.size()); value && none_of(keys, is_key))
    return value;
  return with_arguments(*written,
                        [&](const NodePtr& each) { return with_aliases_in_having(each, list, keys); });
}

void read_spark_keys(std::vector<NodePtr>& keys, const SelectList& list, const Relation& input) {
  if (keys.size() == 1 && keys[0]->form == Node::Form::Column && same_ignoring_case(keys[0]->text, "all") &&
      !input.has_columns_of(*keys[0])) {
    keys = list.values;
    std::erase_if(keys, [](const NodePtr& value) { return has_aggregate(*value); });
    return;
  }
  for (NodePtr& key : keys) {
    const std::optional<int64_t> place =
        key->form == Node::Form::Number ? parse_integer(key->text) : std::nullopt;
    if (place && (*place < 1 || *place > std::ssize(list.values)))
      key->location.fail_as_engine_does(
          fmt::format("the SELECT list has {}", counted(std::ssize(list.values), "column")));
    key = place ? list.values[*place - 1] : with_spark_aliases(key, list, list.values.size(), input);
  }
}

void collect_spark_windows(const NodePtr& written, std::vector<NodePtr>& calls) {
  if (is_spark_window(*written)) {
    const size_t count = written->arguments.size();
    if (count < 2 || count > (written->text == "window" ? 4 : 2))
      written->location.fail_as_engine_does(written->text == "window"
                                                ? "it is called as window(time, size[, slide[, start]])"
                                                : "it is called as session_window(time, gap)");
    return calls.push_back(written);
  }
  for (const NodePtr& argument : written->arguments) collect_spark_windows(argument, calls);
}

bool are_same_spark_windows(const Node& a, const Node& b, const Relation& input) {
  return a.text == b.text &&
         std::equal(a.arguments.begin(), a.arguments.end(), b.arguments.begin(), b.arguments.end(),
                    [&](const NodePtr& x, const NodePtr& y) {
                      return is_same_expression(*input.column_for(x).value, *input.column_for(y).value);
                    });
}

NodePtr with_window_column(const NodePtr& written, const std::string& name) {
  const Node& node = *written;
  if (is_spark_window(node)) return finish_node({Node::Form::Column, name, node.location});
  if (is_call(node, kFieldCall) && is_spark_window(*node.arguments[0]))
    return finish_node({Node::Form::Column, name + '.' + node.arguments[1]->text, node.location});
  return with_arguments(node, [&](const NodePtr& each) { return with_window_column(each, name); });
}

// Those that tell the results of an aggregation apart.
std::vector<NodePtr> identity_of(const SqlStage& stage) {
  std::vector<NodePtr> variables;
  if (stage.bounds) variables.push_back(stage.bounds->end);
  for (size_t i = stage.given_windows ? 1 : 0; i < stage.keys.size(); ++i)
    variables.push_back(stage.keys[i].variable);
  if (stage.set_number) variables.push_back(stage.set_number);
  return variables;
}

std::optional<std::vector<size_t>> places_of_identity(const SqlStage& stage, const Relation& result) {
  std::vector<size_t> places;
  for (const NodePtr& variable : identity_of(stage)) {
    const auto column = find_if(result.columns, [&](const SqlColumn& each) {
      return is_same_expression(*each.value, *variable) ||
             (stage.bounds && variable == stage.bounds->end &&
              is_same_expression(*each.value, *stage.bounds->start));
    });
    if (column == result.columns.end()) return std::nullopt;
    places.push_back(column - result.columns.begin());
  }
  return places;
}

// Spark never takes a result back, so one that a filter above removes leaves the last in the table.
void keep_last_results(std::span<const SqlStage> stages, Relation& result, Variables& variables) {
  SqlStage last{.kind = SqlStage::Kind::LastResult,
                .passage = SqlStage::Passage(),
                .follows_filter = !result.filters.empty()};
  for (const SqlStage& stage : stages.subspan(1)) {
    if (stage.time) stage.time->location.fail_unsupported("a window above an aggregation in update mode");
    last.follows_filter |= !stage.filters.empty();
  }
  for (const NodePtr& key : identity_of(stages[0]))
    last.keys.push_back({key, variables.add(variables[*key], key->location)});
  result.add_stage(std::move(last));
}

}  // namespace

void Planner::check_spark_clauses(const Select& select) const {
  if (!select.order_by.empty())
    select.order_by[0].value->location.fail_as_engine_does("a stream has no ORDER BY");
  if (select.qualify) select.qualify->location.fail_as_engine_does("it has no QUALIFY");
  if (select.limit && variables_.emits_updates)
    select.location.fail_as_engine_does("update mode has no LIMIT");
  if (select.limit) select.location.fail_unsupported("LIMIT");
  if (!select.subqueries.empty())
    select.subqueries[0]->location.fail_unsupported("a subquery in an expression");
}

void Planner::prepare_spark_select(const Select& select, SelectList& list,
                                   std::vector<std::vector<NodePtr>>& group_by, NodePtr& having,
                                   Relation& input) {
  std::vector<NodePtr*> all;
  for (size_t i = 0; i < list.values.size(); ++i)
    *all.emplace_back(&list.values[i]) = with_spark_aliases(list.values[i], list, i, input);
  for (std::vector<NodePtr>& keys : group_by) {
    read_spark_keys(keys, list, input);
    for (NodePtr& key : keys) all.push_back(&key);
  }
  if (having)
    *all.emplace_back(&having) =
        with_aliases_in_having(having, list, group_by.empty() ? std::vector<NodePtr>() : group_by[0]);

  std::vector<NodePtr> calls;
  for (const NodePtr* value : all) collect_spark_windows(*value, calls);
  if (!calls.empty()) {
    for (const NodePtr& call : calls) {
      if (!are_same_spark_windows(*calls[0], *call, input))
        call->location.fail_as_engine_does("a SELECT has only one window");
    }
    if (calls[0]->text == "session_window" && group_by.size() != 1)
      calls[0]->location.fail_unsupported("a session_window that is not in a plain GROUP BY");
    const std::string name =
        apply_spark_window(*calls[0], spark_window_time(calls[0]->arguments[0], input), input, variables_);
    for (NodePtr* value : all) *value = with_window_column(*value, name);
  }

  auto item = select.items.begin();
  for (std::string& name : list.names) {
    if (!name.empty()) continue;
    item = std::find_if(item, select.items.end(),
                        [](const Select::Item& each) { return each.value && each.alias.text.empty(); });
    name = spark_column_name(*item++->value, input);
  }
}

SqlColumn Planner::spark_window_time(const NodePtr& written, Relation& input) {
  SqlColumn time = input.column_for(written);
  if (written->form == Node::Form::Column) time = with_given_watermark(time, input);
  if (time.is_time_attribute()) return time;
  if (const Kind kind = variables_.type_of(*time.value).kind; kind == Kind::Text || kind == Kind::Date)
    time.value = cast_node(time.value, {Kind::Timestamp});
  // No watermark is about this time, so the source keeps none.
  if (input.stages.empty()) {
    scans_[input.scan].event_time = time.value;
    scans_[input.scan].watermark = nullptr;
    spark_tables_[input.scan].watermark.reset();
    input.forget_roles({SqlColumn::Role::EventTime});
  }
  return time;
}

void Planner::finish_spark_result(Relation& result) {
  std::erase_if(result.columns, [](const SqlColumn& column) { return column.declared.opaque == "ROW"; });
  if (static_table_ != nullptr && scans_.size() > 1)
    static_table_->location.fail_unsupported("a join with a table that is no stream",
                                             "If it is one, write STREAM before it");
  if (static_table_ != nullptr)
    notices_.push_back(fmt::format("{}: Spark would read {} as a batch. Write STREAM before it",
                                   static_table_->location.describe(), quote(static_table_->text)));
  push_filters_down(result, scans_, variables_);

  const auto aggregates = [](const SqlStage& stage) {
    return stage.kind == SqlStage::Kind::Window || stage.kind == SqlStage::Kind::Group;
  };
  const auto aggregation = find_if(result.stages, aggregates);
  // Spark runs an empty micro-batch only if that could evict something.
  const auto evicts = [](const SqlStage& stage) {
    return stage.kind == SqlStage::Kind::Join && stage.join.kind != JoinShape::Kind::Regular;
  };
  if (scans_.size() > 1 && aggregation == result.stages.end() && none_of(result.stages, evicts)) {
    for (Scan& scan : scans_) scan.options.runs_empty_batches = false;
  }
  if (!result.is_updating) return;
  identifying_columns_ = places_of_identity(*aggregation, result);
  keep_last_results({aggregation, result.stages.end()}, result, variables_);
}

}  // namespace windowcli
