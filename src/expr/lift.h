#pragma once

#include <optional>
#include <tuple>

#include "expr/expression.h"

// Turns a function of single values into an expression over columns.
namespace windowcli {

// What such a function returns if it can fail. It may also return a plain value or an optional.
template <class T>
struct Outcome {
  T value{};
  State state = State::Present;
};

template <class T>
Outcome<T> overflow(Dialect dialect) {
  return {T{}, dialect == Dialect::Exact ? State::Overflow : State::Null};
}

namespace lifting {

template <class T>
struct Stored {
  using Type = std::conditional_t<std::is_integral_v<T> && sizeof(T) <= 8, int64_t,
                                  std::conditional_t<std::is_same_v<T, std::string>, std::string_view, T>>;
};
template <class T>
struct Stored<std::optional<T>> : Stored<T> {};
template <class T>
struct Stored<Outcome<T>> : Stored<T> {};

template <class T, class Out>
State store(T value, Out& out, Arena& arena) {
  if constexpr (std::is_same_v<T, std::string>) {
    out = arena.copy(value);
  } else {
    out = static_cast<Out>(std::move(value));
  }
  return State::Present;
}
template <class T, class Out>
State store(std::optional<T> value, Out& out, Arena& arena) {
  return value ? store(std::move(*value), out, arena) : State::Null;
}
template <class T, class Out>
State store(Outcome<T> outcome, Out& out, Arena& arena) {
  store(std::move(outcome.value), out, arena);
  return outcome.state;
}

using Kernel = std::function<void(const std::vector<ColumnPtr>& inputs, Column& out, Arena& arena)>;

// The kernel gets a column whose rows are already NULL wherever an input is.
Expression apply_kernel(Type type, std::vector<Expression> arguments, Kernel kernel);

template <class Function, class Result, class... In, size_t... kIndex>
Kernel kernel_of(Function function, Result (Function::* /*signature*/)(In...) const,
                 std::index_sequence<kIndex...> /*indices*/) {
  return [function](const std::vector<ColumnPtr>& inputs, Column& out, Arena& arena) {
    [[maybe_unused]] const std::tuple values{inputs[kIndex]->template values<std::decay_t<In>>()...};
    auto* results = out.values<typename Stored<Result>::Type>();
    State* states = out.states();
    for (size_t row = 0, rows = out.size(); row < rows; ++row) {
      if (states[row] == State::Present)
        states[row] = store(function(std::get<kIndex>(values)[row]...), results[row], arena);
    }
  };
}

}  // namespace lifting

// The function's parameters are the storage types of the arguments. NULL in any of them gives NULL.
template <class Function, class... Arguments>
Expression lift(Type type, Function function, Arguments... arguments) {
  return lifting::apply_kernel(type, {std::move(arguments)...},
                               lifting::kernel_of(std::move(function), &Function::operator(),
                                                  std::index_sequence_for<Arguments...>()));
}

inline constexpr Type kBool{Kind::Bool};
inline constexpr Type kBigInt{Kind::BigInt};
inline constexpr Type kDouble{Kind::Double};
inline constexpr Type kText{Kind::Text};
inline constexpr Type kDate{Kind::Date};
inline constexpr Type kTimestamp{Kind::Timestamp};
inline constexpr Type kInterval{Kind::Interval};

constexpr Type int_type(Dialect dialect) { return {dialect == Dialect::Spark ? Kind::Int : Kind::BigInt}; }

Expression null_of(Type type);
Expression constant(Type type, int64_t value);
Expression constant(const std::string& text);
// Computes a constant expression once. Any other is returned as it is.
Expression folded(Expression expression);
// The value of a constant that is not NULL.
std::optional<std::string> constant_text(const Expression& expression);
std::optional<int64_t> constant_integer(const Expression& expression);

}  // namespace windowcli
