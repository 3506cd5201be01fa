// The part of Planner that reads FROM and WHERE, where they have joins and subqueries.
#include "base/ranges.h"
#include "sql/aggregates.h"
#include "sql/analytics.h"
#include "sql/joins.h"
#include "sql/planner.h"

namespace windowcli {
namespace {

std::vector<SqlName> names_in_common(const std::array<Relation, 2>& sides, const Location& at) {
  std::vector<SqlName> names;
  for (const SqlColumn& column : sides[kLeft].columns) {
    if (!column.is_nested && !column.needs_table &&
        sides[kRight].has_columns_of({Node::Form::Column, column.name, at}))
      names.push_back({column.name, at});
  }
  return names;
}

// Whether its WHERE sees the rows of its FROM one for one, and so can be part of a join's condition.
bool is_plain_filter(const Select& select) {
  return select.with.empty() && select.group_by.empty() && !select.having && !select.qualify &&
         !select.limit && select.subqueries.empty() && none_of(select.items, [](const Select::Item& item) {
           return item.value && has_aggregate(*item.value);
         });
}

// So that the name means the same column among those of a join.
NodePtr qualified(const NodePtr& written, const Relation& input) {
  if (written->form != Node::Form::Column)
    return with_arguments(*written, [&](const NodePtr& each) { return qualified(each, input); });
  const SqlColumn& column = input.find(*written);
  return finish_node({Node::Form::Column, column.table + '.' + column.name, written->location});
}

}  // namespace

Relation Planner::plan_rows(const Select& select, const Scope* scope) {
  std::vector<NodePtr> where;
  collect_conjuncts(expand(select.where, select), where);
  Relation relation = plan_from(select.from, scope, &where);
  for (const NodePtr& part : where) {
    if (!has_subquery(*part)) relation.add_filter(relation.resolve(part), *part, variables_);
  }
  for (const NodePtr& part : where) {
    if (has_subquery(*part)) plan_subquery_test(part, select, scope, relation);
  }
  return relation;
}

Relation Planner::plan_join_clause(const JoinClause& join, const Scope* scope, std::vector<NodePtr>* where) {
  WrittenJoin written{.location = join.location,
                      .type = join.type,
                      .where = where,
                      .shared = join.shared,
                      .as_of = join.as_of};
  written.with_given_watermark = [this](const SqlColumn& time, Relation& side) {
    return with_given_watermark(time, side);
  };
  const bool pads_left_side = join.type == JoinShape::Type::Right || join.type == JoinShape::Type::Full;
  written.sides[kLeft] = plan_from(join.left, scope, pads_left_side ? nullptr : where);
  if (join.as_of && written.sides[kLeft].column_for(join.as_of).role == SqlColumn::Role::ProcessingTime)
    join.as_of->location.fail_unsupported("a lookup join, or a temporal join by processing time");
  if (join.as_of) versioned_table_ = &join.right;
  Relation& right = written.sides[kRight] = plan_from(join.right, scope);
  if (join.is_natural) written.shared = names_in_common(written.sides, join.location);
  collect_conjuncts(join.on ? expand_functions(join.on) : nullptr, written.on);
  for (const Relation& side : written.sides)
    written.has_side_with_primary_key |= side.stages.empty() && !scans_[side.scan].primary_key.empty();
  if (join.as_of) {
    settle_rank(right, variables_);
    written.version_key = primary_key_of(right);
  }
  return plan_join(std::move(written), variables_, notices_);
}

std::vector<NodePtr> Planner::primary_key_of(const Relation& relation) const {
  if (relation.stages.empty()) return scans_[relation.scan].primary_key;
  const SqlStage& last = relation.stages.back();
  const bool keeps_one_row = (last.kind == SqlStage::Kind::TopN && last.passage->selection.limit == 1) ||
                             (last.lateness.test == LatenessRule::Test::RowBehindWatermark &&
                              last.time_role != SqlColumn::Role::ProcessingTime);
  std::vector<NodePtr> key;
  for (size_t i = 0; keeps_one_row && i < last.keys.size(); ++i) key.push_back(last.keys[i].value);
  return key;
}

// EXISTS and IN are semi joins, and their negations anti joins.
void Planner::plan_subquery_test(const NodePtr& test, const Select& select, const Scope* scope,
                                 Relation& input) {
  const bool is_negated = is_call(*test, "not");
  const Node& call = is_negated ? *test->arguments[0] : *test;
  const bool is_in = is_call(call, "in") && call.arguments.size() == 2 && !has_subquery(*call.arguments[0]);
  if ((!is_in && !is_call(call, kExistsCall)) || !is_call(*call.arguments.back(), kSubqueryCall)) {
    input.resolve(test);  // which refuses it
    return;
  }
  const Location& at = call.location;
  const Select& subquery =
      *select.subqueries[parse_integer(call.arguments.back()->arguments[0]->text).value_or(0)];
  WrittenJoin written{at, is_negated ? JoinShape::Type::Anti : JoinShape::Type::Semi};
  Relation& right = written.sides[kRight];
  NodePtr item;
  if (is_plain_filter(subquery) && (!is_in || (subquery.items.size() == 1 && subquery.items[0].value))) {
    collect_conjuncts(expand(subquery.where, subquery), written.on);
    right = plan_from(subquery.from, scope, &written.on);
    if (is_in) item = expand(subquery.items[0].value, subquery);
  } else {
    right = plan_query(subquery, scope);
    for (SqlColumn& column : right.columns) column.table.clear();
    if (is_in && right.columns.size() != 1) at.fail_as_engine_does("the subquery of IN must have one column");
    item = finish_node({Node::Form::Column, right.columns[0].name, at});
  }
  if (is_in) {
    const std::vector<NodePtr> values = {qualified(call.arguments[0], input), item};
    NodePtr equal = call_node("=", at, values);
    // A NULL on either side makes NOT IN unknown, which is not true.
    if (is_negated)
      equal =
          call_node("or", at, {equal, call_node("isnull", at, {values[0]}), call_node("isnull", at, {item})});
    written.on.push_back(equal);
  }
  written.sides[kLeft] = std::move(input);
  input = plan_join(std::move(written), variables_, notices_);
}

}  // namespace windowcli
