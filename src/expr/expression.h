#pragma once

#include <absl/functional/function_ref.h>

#include "base/arena.h"
#include "expr/shared_function.h"
#include "expr/syntax.h"
#include "time/zone.h"

namespace windowcli {

// The block that an expression runs over.
struct Frame {
  enum class Tracing : uint8_t { Off, Failures, Excused };  // see failure.h

  size_t rows;
  const std::vector<ColumnPtr>& columns;
  Arena& arena;  // for the text that it makes
  Tracing tracing = Tracing::Off;
  bool excused_a_failure = false;  // gave NULL, or wrapped, where Spark's ANSI mode fails
};

// A typed expression, ready to run on any thread.
struct Expression {
  Type type;
  SharedFunction<ColumnPtr, Frame&> evaluate;
  bool is_constant = false;
};

Expression column_expression(Type type, size_t position_in_frame);

// Gives the expression for a column's name, or fails at its spot.
using ColumnLookup = absl::FunctionRef<Expression(const Node&)>;

// The session's zone is where Flink turns instants into wall times, and back. Without one, it is UTC.
Expression compile(const Node& node, Dialect dialect, ColumnLookup lookup,
                   const std::optional<Zone>& session_zone = {});
// For an expression that names no column.
Expression compile_constant(const Node& node, Dialect dialect);
// Fails unless the result is a boolean.
Expression as_condition(Expression expression, const Node& node);
// Text becomes a double, as in arithmetic. Fails on what is no number.
Expression as_number(Expression expression, const Node& node);

}  // namespace windowcli
