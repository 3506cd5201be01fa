#include <fmt/core.h>

#include <cmath>

#include "base/phrases.h"
#include "expr/flink.h"
#include "expr/pieces.h"
#include "expr/spark_script.h"

namespace windowcli {
namespace {

Expression number_literal(const Node& node, Dialect dialect) {
  if (dialect == Dialect::Flink) return flink_number_literal(node);
  if (is_spark_script(dialect)) return spark_script_number(number_literal(node, Dialect::Spark));
  std::string text = ascii_lower(node.text);
  const std::string suffix = text.substr(text.find_last_of("0123456789.") + 1);
  text.resize(text.size() - suffix.size());
  const std::optional<Number> number = parse_number(text);
  const bool is_whole_suffix = is_one_of(suffix, {"l", "s", "y"});
  if (!number || (is_whole_suffix ? !number->written_whole : !is_one_of(suffix, {"", "d", "f", "bd"}))) {
    node.location.fail(fmt::format("{} is not a number. A name that starts with a digit goes in `backquotes`",
                                   quote(node.text)));
  }
  if (suffix == "d" || suffix == "f" || (suffix.empty() && contains(text, 'e'))) {
    const double value = parse_double(text).value_or(0);
    if (!std::isfinite(value)) node.location.fail("the number is too large for a double");
    return constant_double(value);
  }
  if (const std::optional<int64_t> whole = parse_integer(text); whole && suffix != "bd") {
    return constant(fits<int32_t>(*whole) && suffix != "l" ? int_type(dialect) : kBigInt, *whole);
  }
  const size_t point = text.find('.');
  const int written_scale = point == std::string::npos
                                ? 0
                                : static_cast<int>(count_digits(std::string_view(text).substr(point + 1)));
  const int scale = std::max(number->scale(), written_scale);
  const std::optional<Int128> units = in_units(*number, scale);
  if (!units || scale > kMaxDecimalDigits || number->truncated)
    node.location.fail("the number has more than 38 digits");
  return constant_decimal(*units, scale);
}

Expression explicit_cast(const Node& node, const Expression& value, Dialect dialect, const Zone* zone) {
  CastTarget target{node.type, node.amount, node.text == "try_cast", zone};
  if (target.type.kind == Kind::Int && dialect == Dialect::Exact) target = {kBigInt, 0, target.is_strict};
  const std::optional<Expression> result =
      (is_spark_script(dialect) ? spark_script_cast : cast)(value, target, dialect);
  if (!result) {
    const std::string cause =
        fmt::format("{} cannot be cast to {}", value.type.with_article(), node.type.name());
    if (dialect == Dialect::Flink || dialect == Dialect::SparkAnsi) node.location.fail_as_engine_does(cause);
    node.location.fail(cause);
  }
  if (node.text == "literal" && !constant_text(*result)) {
    node.location.fail(fmt::format("this is not a {}. Write it as in '2024-03-31{}'", node.type.name(),
                                   node.type.kind == Kind::Date ? "" : " 01:00:00"));
  }
  return *result;
}

const Function& function_of(const Node& node, Dialect dialect) {
  const Function* function = find_function(node.text, dialect);
  if (function == nullptr && is_spark_script(dialect)) function = find_spark_script_function(node.text);
  if (function == nullptr) {
    Names known;
    for (const FunctionGroup& group : function_groups(dialect)) {
      for (const Function& other : group.functions) {
        for (const std::string_view name : split(other.names, ' ')) {
          if (!other.description.empty()) known.emplace_back(name);
        }
      }
    }
    if (dialect == Dialect::Flink) fail_unknown_in_flink(node, known);
    const bool reads_clock =
        is_one_of(node.text, {"now", "current_date", "current_timestamp", "rand", "random"});
    // Spark may have it, or the job may register it.
    if (is_spark_script(dialect) && !reads_clock) {
      node.location.fail_unsupported(fmt::format("the function {}.{} --function '{}(x)=...' stands in for it",
                                                 quote(node.text), did_you_mean(node.text, known),
                                                 printable(node.text)));
    }
    if (is_spark_script(dialect))
      node.location.fail_unsupported(node.text + ", which depends on the clock or on chance",
                                     "A replay gives the same answer every time, so write the value out");
    node.location.fail(fmt::format("there is no function {}.{}", quote(node.text),
                                   reads_clock
                                       ? " A replay gives the same answer every time, so write the value out"
                                       : did_you_mean(node.text, known)));
  }
  if (node.arguments.size() < function->fewest_arguments() ||
      node.arguments.size() > function->most_arguments()) {
    if (dialect == Dialect::Flink && node.text == "unix_timestamp" && node.arguments.empty())
      fail_unknown_in_flink(node, {});
    const std::string name = dialect == Dialect::Flink ? ascii_upper(node.text) : node.text;
    node.location.fail(fmt::format("{} is called as {}({}), not with {}", name, name, function->parameters,
                                   counted(std::ssize(node.arguments), "argument")));
  }
  return *function;
}

Expression compile_node(const Node& node, Dialect dialect, ColumnLookup lookup, const Zone* zone) {
  switch (node.form) {
    case Node::Form::Column: return lookup(node);
    case Node::Form::Null: return null_of({});
    case Node::Form::Boolean: return constant(kBool, node.text == "true" ? 1 : 0);
    case Node::Form::Number: return number_literal(node, dialect);
    case Node::Form::String: return constant(node.text);
    case Node::Form::Interval: return constant(node.type, node.amount);
    case Node::Form::Cast:
      return explicit_cast(node, compile_node(*node.arguments[0], dialect, lookup, zone), dialect, zone);
    case Node::Form::Call: break;
  }
  const Function& function = function_of(node, dialect);
  std::vector<Expression> arguments;
  arguments.reserve(node.arguments.size());
  for (const NodePtr& argument : node.arguments)
    arguments.push_back(compile_node(*argument, dialect, lookup, zone));
  if (is_spark_script(dialect))
    return folded(spark_script_call(function, node, std::move(arguments), dialect));
  return folded(function.build({node, arguments, dialect, zone}));
}

}  // namespace

Expression column_expression(Type type, size_t position_in_frame) {
  return {type, [position_in_frame](Frame& frame) { return frame.columns[position_in_frame]; }};
}

Expression compile_constant(const Node& node, Dialect dialect) {
  return compile(node, dialect,
                 [](const Node& name) -> Expression { name.location.fail("this must be a constant"); });
}

Expression compile(const Node& node, Dialect dialect, ColumnLookup lookup,
                   const std::optional<Zone>& session_zone) {
  const Zone* zone = session_zone && session_zone->name() != "UTC" ? &*session_zone : nullptr;
  Expression result = compile_node(node, dialect, lookup, zone);
  if (node.form != Node::Form::Column) result = computed_in_pieces(result);
  if (dialect == Dialect::SparkAnsi && node.form != Node::Form::Column) return in_ansi_mode(result);
  // Spark's aggregates take a FLOAT as a DOUBLE.
  return dialect != Dialect::Flink && !is_spark_script(dialect) && result.type.is_float()
             ? retyped(result, kDouble)
             : result;
}

Expression as_condition(Expression expression, const Node& node) {
  if (expression.type.kind == Kind::Null) return null_of(kBool);
  if (expression.type.kind != Kind::Bool) {
    node.location.fail(fmt::format(
        "a condition must be true or false (a boolean), but this is {}. Compare it with something",
        expression.type.with_article()));
  }
  return expression;
}

Expression as_number(Expression expression, const Node& node) {
  if (expression.type.is_number()) return expression;
  if (expression.type.kind == Kind::Null) return null_of(kBigInt);
  if (expression.type.kind != Kind::Text)
    node.location.fail(fmt::format("a number is needed here, not {}", expression.type.with_article()));
  return cast(expression, {kDouble}, Dialect::Spark).value_or(expression);
}

}  // namespace windowcli
