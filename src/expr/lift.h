#pragma once

#include <optional>
#include <span>

#include "expr/failure.h"

// Turns a function of single values into an expression over columns.
namespace windowcli {

// What such a function returns if it can fail. It may also return a plain value or an optional.
template <class T>
struct Outcome {
  T value{};
  State state = State::Present;
  Cause cause = Cause::None;
};

template <class T>
Outcome<T> overflow(Dialect dialect) {
  return {T{}, dialect == Dialect::Exact ? State::Overflow : State::Null, Cause::Overflow};
}

// Stops a Flink job. Spark, with ANSI mode off, gives NULL.
template <class T>
Outcome<T> failure(Cause cause, Dialect dialect) {
  return {T{}, dialect == Dialect::Flink ? State::Overflow : State::Null, cause};
}

namespace lifting {

// The rows of one block, as a kernel sees them.
struct Batch {
  size_t rows;
  const ColumnPtr* inputs;
  Column& out;
  State* states;  // of `out`, already NULL wherever an input is
  Frame& frame;

  // Defined for the storage types only.
  template <class T>
  const T* input(size_t i) const;
  template <class T>
  T* output() const;

  std::string_view keep(const std::string& text) const;
};

using Kernel = void (*)(const void* function, const Batch& batch);

[[gnu::cold]] Expression apply_kernel(Type type, std::initializer_list<const Expression*> arguments,
                                      const SharedObject& function, Kernel kernel);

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
[[gnu::always_inline]] inline void store(T& value, Out& out, const Batch& batch, size_t /*row*/) {
  if constexpr (std::is_same_v<T, std::string>) {
    out = batch.keep(value);
  } else {
    out = static_cast<Out>(std::move(value));
  }
}
template <class T, class Out>
[[gnu::always_inline]] inline void store(std::optional<T>& value, Out& out, const Batch& batch, size_t row) {
  if (value) return store(*value, out, batch, row);
  batch.states[row] = State::Null;
}
template <class T, class Out>
[[gnu::always_inline]] inline void store(Outcome<T>& outcome, Out& out, const Batch& batch, size_t row) {
  store(outcome.value, out, batch, row);
  if (outcome.state != State::Present || outcome.cause != Cause::None) [[unlikely]]
    batch.states[row] = note_failure(batch.frame, outcome.state, outcome.cause);
}

template <class Method>
struct Signature;

template <class Function, class Result, class... In>
struct Signature<Result (Function::*)(In...) const> {
  // All the code that a lifted function needs of its own.
  template <size_t... kIndex>
  static void kernel(const void* erased, const Batch& batch) {
    const Function& function = *static_cast<const Function*>(erased);
    [[maybe_unused]] const void* const inputs[] = {batch.input<std::decay_t<In>>(kIndex)..., nullptr};
    auto* results = batch.output<typename Stored<Result>::Type>();
    const State* states = batch.states;
    for (size_t row = 0, rows = batch.rows; row < rows; ++row) {
      if (states[row] != State::Present) continue;
      Result result = function(static_cast<const std::decay_t<In>*>(inputs[kIndex])[row]...);
      store(result, results[row], batch, row);
    }
  }

  template <size_t... kIndex>
  static consteval Kernel kernel_for(std::index_sequence<kIndex...> /*indices*/) {
    return kernel<kIndex...>;
  }
};

}  // namespace lifting

// The function's parameters are the storage types of the arguments. NULL in any of them gives NULL.
template <class Function, class... Arguments>
Expression lift(Type type, Function function, const Arguments&... arguments) {
  constexpr lifting::Kernel kKernel = lifting::Signature<decltype(&Function::operator())>::kernel_for(
      std::index_sequence_for<Arguments...>());
  return lifting::apply_kernel(type, {&arguments...}, SharedObject::moved_from(function), kKernel);
}

using Expressions = std::vector<Expression>;

// A view of a vector or of a list in braces, which spares each of the many callers the code for a vector.
struct ExpressionList : std::span<const Expression> {
  ExpressionList(std::initializer_list<Expression> list) : span(list.begin(), list.size()) {}
  ExpressionList(const Expressions& list) : span(list) {}
};

bool all_constant(std::span<const Expression> expressions);

inline constexpr Type kBool{Kind::Bool};
inline constexpr Type kBigInt{Kind::BigInt};
inline constexpr Type kDouble{Kind::Double};
inline constexpr Type kText{Kind::Text};
inline constexpr Type kDate{Kind::Date};
inline constexpr Type kTimestamp{Kind::Timestamp};
inline constexpr Type kInterval{Kind::Interval};

constexpr Type int_type(Dialect dialect) { return {dialect == Dialect::Exact ? Kind::BigInt : Kind::Int}; }

Expression null_of(Type type);
Expression constant(Type type, int64_t value);
Expression constant(std::string_view text);
Expression constant_double(double value);
Expression constant_decimal(Int128 units, int scale);
// Computes a constant expression once. Any other, or one that fails, is returned as it is.
Expression folded(const Expression& expression);
bool is_failing_constant(const Expression& expression);
// The value of a constant that is not NULL.
std::optional<std::string> constant_text(const Expression& expression);
std::optional<int64_t> constant_integer(const Expression& expression);

}  // namespace windowcli
