#include "expr/compose.h"

namespace windowcli {
namespace {

ColumnPtr evaluated_over(const std::vector<ColumnPtr>& columns, const Expression& body, Frame& frame) {
  Frame inner{frame.rows, columns, frame.arena, frame.tracing};
  ColumnPtr result = body.evaluate(inner);
  frame.excused_a_failure |= inner.excused_a_failure;
  return result;
}

}  // namespace

Expression with_shared(ExpressionList values, const Expression& body) {
  auto evaluate = [shared = Expressions(values.begin(), values.end()), body](Frame& frame) {
    std::vector<ColumnPtr> columns;
    for (const Expression& value : shared) columns.push_back(value.evaluate(frame));
    return evaluated_over(columns, body, frame);
  };
  return {body.type, std::move(evaluate), all_constant(values)};
}

Expressions stand_ins(ExpressionList values) {
  Expressions columns;
  for (size_t i = 0; i < values.size(); ++i) columns.push_back(column_expression(values[i].type, i));
  return columns;
}

Expression formula(std::string_view sql, ExpressionList values) {
  // Constants stay in sight, as patterns and units must.
  Expressions named(values.begin(), values.end());
  Expressions shared;
  for (Expression& value : named) {
    if (value.is_constant && !is_failing_constant(value)) continue;
    shared.push_back(value);
    value = column_expression(value.type, shared.size() - 1);
  }
  const auto lookup = [&](const Node& name) { return named[name.text[0] - 'a']; };
  return folded(
      with_shared(shared, compile(*parse_expression("", std::string(sql)), Dialect::Spark, lookup)));
}

Expression retyped(const Expression& value, const Type& type) {
  if (value.type == type) return value;
  if (value.type.kind == Kind::Null) return null_of(type);
  auto evaluate = [value, type](Frame& frame) {
    return std::make_shared<const Column>(*value.evaluate(frame), type);
  };
  return folded({type, std::move(evaluate), value.is_constant});
}

Expression must_have_value(const Expression& value, const Expression& result, Cause cause, Dialect dialect) {
  auto evaluate = [value, result, cause,
                   state = failure<bool>(cause, dialect).state](Frame& frame) -> ColumnPtr {
    const ColumnPtr input = value.evaluate(frame);
    ColumnPtr output = evaluated_over({input}, result, frame);
    if (std::equal(input->states(), input->states() + frame.rows, output->states())) return output;
    auto marked = std::make_shared<Column>(*output);
    for (size_t row = 0; row < frame.rows; ++row) {
      if (input->has(row) && output->states()[row] == State::Null)
        marked->states()[row] = note_failure(frame, state, cause);
    }
    return marked;
  };
  return folded({result.type, std::move(evaluate), value.is_constant});
}

}  // namespace windowcli
