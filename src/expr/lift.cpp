#include "expr/lift.h"

namespace windowcli {
namespace {

// One row, and the text it points to.
struct Constant {
  Arena arena;
  ColumnPtr column;

  explicit Constant(const Expression& expression) {
    const std::vector<ColumnPtr> no_columns;
    Frame frame{1, no_columns, arena};
    column = expression.evaluate(frame);
  }

  ColumnPtr repeated(Frame& frame) const {
    auto out = std::make_shared<Column>(column->type(), frame.rows, column->states()[0]);
    with_storage(column->type().kind, [&]<class T>(const T&) {
      T value = column->values<T>()[0];
      // Blocks may outlive the expression.
      if constexpr (std::is_same_v<T, std::string_view>) value = frame.arena.copy(value);
      if constexpr (std::is_same_v<T, TextList>) {
        for (std::string_view& text : value) text = frame.arena.copy(text);
      }
      std::fill_n(out->values<T>(), frame.rows, value);
    });
    return out;
  }
};

}  // namespace

Expression lifting::apply_kernel(Type type, std::vector<Expression> arguments, Kernel kernel) {
  const bool is_constant =
      std::all_of(arguments.begin(), arguments.end(), [](const Expression& e) { return e.is_constant; });
  // Shared, so that copying an expression does not copy its whole tree.
  const auto shared = std::make_shared<const std::vector<Expression>>(std::move(arguments));
  auto evaluate = [type, shared, kernel = std::move(kernel)](Frame& frame) -> ColumnPtr {
    auto out = std::make_shared<Column>(type, frame.rows);
    std::vector<ColumnPtr> inputs;
    for (const Expression& argument : *shared) {
      const State* states = inputs.emplace_back(argument.evaluate(frame))->states();
      std::transform(states, states + frame.rows, out->states(), out->states(),
                     [](State a, State b) { return std::max(a, b); });
    }
    kernel(inputs, *out, frame.arena);
    return out;
  };
  return folded({type, std::move(evaluate), is_constant});
}

Expression folded(Expression expression) {
  if (!expression.is_constant) return expression;
  const auto value = std::make_shared<const Constant>(expression);
  return {expression.type, [value](Frame& frame) { return value->repeated(frame); }, true};
}

Expression null_of(Type type) {
  return {type,
          [type](Frame& frame) { return std::make_shared<const Column>(type, frame.rows, State::Null); },
          true};
}

Expression constant(Type type, int64_t value) {
  return lift(type, [value] { return value; });
}

Expression constant(const std::string& text) {
  return lift(kText, [text] { return text; });
}

std::optional<std::string> constant_text(const Expression& expression) {
  if (!expression.is_constant) return std::nullopt;
  const Constant value(expression);
  if (!value.column->has(0)) return std::nullopt;
  std::string text;
  append_cell(text, *value.column, 0);
  return text;
}

std::optional<int64_t> constant_integer(const Expression& expression) {
  if (!expression.is_constant) return std::nullopt;
  const Constant value(expression);
  return value.column->has(0) ? std::optional(value.column->values<int64_t>()[0]) : std::nullopt;
}

}  // namespace windowcli
