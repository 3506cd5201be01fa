#include "sql/aggregates.h"

#include "aggregate/sql_functions.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

constexpr std::string_view kDistinctSuffix = "_distinct";

std::string_view plain_name(const Node& call) {
  const std::string_view name = call.text;
  if (name == "approx_count_distinct") return name;  // the suffix is its own
  return name.substr(0, name.size() - (name.ends_with(kDistinctSuffix) ? kDistinctSuffix.size() : 0));
}

bool is_spread(std::string_view name) {
  return is_one_of(name, {"stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop"});
}

bool is_missing_aggregate(std::string_view name) {
  return is_one_of(name, {"collect", "array_agg", "json_arrayagg", "json_objectagg", "percentile",
                          "approx_count_distinct", "single_value"});
}

NodePtr null_node(const Location& at) { return finish_node({Node::Form::Null, "", at}); }

}  // namespace

bool is_aggregate_call(const Node& node) {
  if (node.form != Node::Form::Call) return false;
  const std::string_view name = plain_name(node);
  if (node.location.is_in_spark_script()) return name == kFilterCall || is_spark_aggregate(name);
  return name == kFilterCall || is_spread(name) || is_missing_aggregate(name) ||
         is_one_of(name, {"count", "sum", "avg", "min", "max", "first_value", "last_value", "listagg",
                          "bool_and", "bool_or"});
}

bool has_aggregate(const Node& node) {
  const auto any_has = [](const std::vector<NodePtr>& nodes) {
    return any_of(nodes, [](const NodePtr& each) { return has_aggregate(*each); });
  };
  if (is_call(node, kOverCall))
    return any_has(node.arguments[0]->arguments) || has_aggregate(*node.arguments[1]);
  return is_aggregate_call(node) || any_has(node.arguments);
}

NodePtr AggregatePlanner::plan(const Node& call, const std::string& name) {
  written_ = sql_text(call);
  name_ = name.empty() ? written_ : name;
  if (!is_call(call, kFilterCall)) return plan_call(call, nullptr);
  if (!is_aggregate_call(*call.arguments[0]))
    call.location.fail_as_engine_does("FILTER belongs after an aggregate");
  return plan_call(*call.arguments[0], input_.resolve(call.arguments[1]));
}

NodePtr AggregatePlanner::extreme(std::string_view function, const NodePtr& value, const std::string& name) {
  name_ = written_ = name;
  return core(*value, function, {value});
}

NodePtr AggregatePlanner::plan_call(const Node& call, const NodePtr& filter) {
  const Location& at = call.location;
  if (at.is_in_spark_script()) return plan_spark_call(call, filter);
  const std::string_view name = plain_name(call);
  const bool is_distinct = name != call.text;
  if (is_missing_aggregate(name) || (is_distinct && is_spread(name)) ||
      (name == "count" && call.arguments.size() > 1))
    at.fail_unsupported("the aggregate " + printable(written_));
  const size_t most = name == "lag" ? 3 : name == "listagg" ? 2 : 1;
  if (call.arguments.size() > most || (call.arguments.empty() && call.text != "count"))
    at.fail_as_engine_does(fmt::format("{} does not take {}", ascii_upper(name),
                                       counted(std::ssize(call.arguments), "argument")));
  if (call.arguments.empty() && !filter) return core(call, "count", {});

  NodePtr value = call.arguments.empty() ? number_node(1, at)
                  : name == "count"      ? input_.column_for(call.arguments[0]).value
                                         : input_.resolve(call.arguments[0]);
  // Every aggregate passes over NULL.
  if (filter) value = call_node("case", at, {filter, value, null_node(at)});
  const Type type = variables_.type_of(*value);
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds)
      at.fail_as_engine_does(
          fmt::format("{} needs {}, not a value of type {}", ascii_upper(name), what, flink_type_text(type)));
  };

  if (name == "count" || name == "min" || name == "max") return core(call, call.text, {value});
  if (name == "lag") return lag(call, value);
  const bool picks_by_order = name == "first_value" || name == "last_value";
  const WindowRule& windows = stage_.windows;
  if (picks_by_order && (windows.shape == WindowRule::Shape::Session || windows.hop != windows.size) &&
      stage_.kind == SqlStage::Kind::Window)
    at.fail_as_engine_does(ascii_upper(name) +
                           " cannot merge its state, so of all windows it takes only TUMBLE");
  if (picks_by_order)
    return in_order(
        call,
        {.function = &nth_value_function(), .selection = {.limit = 1, .newest_first = name == "last_value"}},
        value);
  if (name == "listagg") {
    require(type.kind == Kind::Text, "text");
    if (call.arguments.size() == 2 && call.arguments[1]->form != Node::Form::String)
      at.fail_as_engine_does("the separator of LISTAGG must be a literal");
    return in_order(call,
                    {.function = &listagg_function(is_distinct),
                     .separator = call.arguments.size() == 2 ? call.arguments[1]->text : ","},
                    value);
  }
  if (is_one_of(name, {"bool_and", "bool_or"})) {
    require(type.kind == Kind::Bool, "a BOOLEAN");
    return core(call, name == "bool_and" ? "min" : "max", {value});
  }
  require(type.is_number(), "a number");
  if (name == "avg") return average(call, value, is_distinct);
  if (is_spread(name)) return spread(call, value);
  if (is_distinct && windows.steps == WindowRule::Steps::Sliding && windows.hop != windows.size)
    at.fail_as_engine_does("it cannot merge the parts of a HOP for a SUM of DISTINCT values");
  const NodePtr total = sum(call, value, is_distinct);
  return type.kind == Kind::Decimal ? total : cast_node(total, type);
}

// Of 64 bits, or 38 digits.
NodePtr AggregatePlanner::sum(const Node& call, const NodePtr& value, bool is_distinct) {
  return core(call, is_distinct ? "sum_distinct" : "sum", {value});
}

NodePtr AggregatePlanner::average(const Node& call, const NodePtr& value, bool is_distinct) {
  const Type type = variables_.type_of(*value);
  const std::string name = name_;
  name_ = "sum for " + name;
  const NodePtr total = sum(call, value, is_distinct);
  name_ = "count for " + name;
  const NodePtr count = core(call, is_distinct ? "count_distinct" : "count", {value});
  if (type.kind == Kind::Decimal) return call_node("$average", call.location, {total, count});
  return cast_node(call_node("/", call.location, {total, count}), type);
}

NodePtr AggregatePlanner::spread(const Node& call, const NodePtr& value) {
  const Location& at = call.location;
  const Type type = variables_.type_of(*value);
  const bool takes_root = call.text.starts_with("stddev");
  NodePtr result = add({&running_variance_function(!call.text.ends_with("pop"))},
                       {cast_node(value, {Kind::Double})}, (takes_root ? "variance for " : "") + name_, at);
  if (takes_root) result = call_node("sqrt", at, {result});
  return cast_node(result, type.kind == Kind::Decimal
                               ? Type{Kind::Decimal, std::max(type.scale, 6), false, kMaxDecimalDigits}
                               : type);
}

NodePtr AggregatePlanner::lag(const Node& call, const NodePtr& value) {
  const Location& at = call.location;
  const Node* written = call.arguments.size() > 1 ? call.arguments[1].get() : nullptr;
  const int64_t offset = written == nullptr                    ? 1
                         : written->form == Node::Form::Number ? parse_integer(written->text).value_or(-1)
                                                               : -1;
  if (offset < 0 || !fits<int32_t>(offset))
    at.fail_unsupported("an offset of LAG that is computed or negative");
  NodePtr earlier = in_order(
      call, {.function = &nth_row_function(), .selection = {.limit = offset + 1, .newest_first = true}},
      value);
  if (call.arguments.size() < 3) return earlier;
  name_ = "count for " + name_;
  const NodePtr has_one = call_node(">", at, {core(call, "count", {}), number_node(offset, at)});
  return call_node(
      "case", at,
      {has_one, earlier, cast_node(input_.resolve(call.arguments[2]), variables_.type_of(*value))});
}

NodePtr AggregatePlanner::in_order(const Node& call, AggregateCall selecting, const NodePtr& value) {
  if (input_.is_updating)
    call.location.fail_unsupported(ascii_upper(plain_name(call)) + " over rows that change");
  if (stage_.windows.shape == WindowRule::Shape::Over)
    selecting.selection.order = RowSelection::Order::TimeThenArrival;
  return add(std::move(selecting), {value}, name_, call.location);
}

NodePtr AggregatePlanner::core(const Node& call, std::string_view name, std::vector<NodePtr> arguments) {
  const AggregateFunction* function = input_.is_updating ? retracting_function(name) : nullptr;
  if (input_.is_updating && name == "sum_distinct")
    call.location.fail_unsupported("a sum of DISTINCT values over rows that change");
  if (function == nullptr) function = core_function(name, arguments.size());
  return add({function}, std::move(arguments), name_, call.location);
}

const AggregateFunction* AggregatePlanner::core_function(std::string_view name, size_t arguments) {
  for (const AggregateFunction& known : aggregate_functions()) {
    if (std::count(known.names.begin(), known.names.end(), name) > 0 && known.arguments.size() == arguments)
      return &known;
  }
  return nullptr;
}

NodePtr AggregatePlanner::add(AggregateCall call, std::vector<NodePtr> arguments, const std::string& name,
                              const Location& at) {
  check_count(stage_.aggregates.size(), "aggregates", at);
  for (const SqlStage::Aggregate& known : stage_.aggregates) {
    const bool is_same =
        known.call.function == call.function && known.call.selection.limit == call.selection.limit &&
        known.call.selection.newest_first == call.selection.newest_first &&
        known.call.separator == call.separator && known.call.fraction.digits == call.fraction.digits &&
        known.call.fraction.exponent == call.fraction.exponent &&
        std::equal(arguments.begin(), arguments.end(), known.arguments.begin(),
                   [](const NodePtr& a, const NodePtr& b) { return is_same_expression(*a, *b); });
    if (is_same) return known.variable;
  }
  for (const NodePtr& argument : arguments) call.types.push_back(variables_.type_of(*argument));
  call.label = printable(written_);
  Type type = call.result_type();
  if (call.function->gives == AggregateFunction::Gives::Total)
    type.precision = type.kind == Kind::Decimal ? kMaxDecimalDigits : 0;
  NodePtr variable = variables_.add({type, name}, at);
  stage_.aggregates.push_back({std::move(call), std::move(arguments), variable});
  return variable;
}

}  // namespace windowcli
