// Java's arithmetic, and Flink's rules for the digits of a decimal.
#include <fmt/core.h>

#include <cmath>

#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/flink.h"
#include "expr/wide_decimal.h"

namespace windowcli {
namespace {

constexpr int kFewestDecimalsKept = 6;

// Past 38 digits the scale gives way.
Type fitted_decimal(int whole_digits, int scale) {
  if (whole_digits + scale <= kMaxDecimalDigits)
    return flink_decimal(std::max(whole_digits + scale, 1), scale);
  return flink_decimal(kMaxDecimalDigits,
                       std::max(kMaxDecimalDigits - whole_digits, std::min(scale, kFewestDecimalsKept)));
}

Expression widened_to_decimal(const Expression& number) {
  return *flink_cast(number, {flink_decimal(digits_of(number.type), number.type.scale)});
}

// A result that is too long for its type is NULL.
Expression decimal_arithmetic(char symbol, const Type& type, const Expression& a, const Expression& b) {
  return lift(
      type,
      [symbol, scale = type.scale, limit = kPowersOfTen[digits_of(type)], scale_of_x = a.type.scale,
       scale_of_y = b.type.scale](Int128 x, Int128 y) -> Outcome<Int128> {
        if (symbol == '/' && y == 0) return failure<Int128>(Cause::DivisionByZero, Dialect::Flink);
        const auto operation = symbol == '*'   ? decimal_product
                               : symbol == '/' ? decimal_quotient
                                               : decimal_sum;
        const std::optional<Int128> units =
            operation({x, scale_of_x}, {symbol == '-' ? -y : y, scale_of_y}, scale);
        return {units.value_or(0), units && magnitude(*units) < limit ? State::Present : State::Null};
      },
      widened_to_decimal(a), widened_to_decimal(b));
}

// With no NULL for a division by zero.
Expression real_arithmetic(char symbol, const Expression& a, const Expression& b) {
  return lift(
      a.type,
      [symbol, is_float = a.type.is_float()](double x, double y) {
        const double result = symbol == '+' ? x + y : symbol == '-' ? x - y : symbol == '*' ? x * y : x / y;
        return is_float ? static_cast<double>(static_cast<float>(result)) : result;
      },
      a, b);
}

Expression flink_arithmetic(const Call& call) {
  const char symbol = call.name() == "mod" ? '%' : call.name()[0];
  const auto is_interval = [&](size_t i) {
    return call.kind(i) == Kind::Interval || call.kind(i) == Kind::Months;
  };
  if (contains("+-", symbol) && (call[0].type.is_time() || call[1].type.is_time() || is_interval(0)))
    return add_flink_times(call, symbol == '-');
  if (contains("*/", symbol) && (is_interval(0) || (symbol == '*' && is_interval(1)))) {
    const size_t interval = is_interval(0) ? 0 : 1;
    return retyped(
        call.in_spark(call.name(), {retyped(call[interval], kInterval), call.number(1 - interval)}),
        call[interval].type);
  }
  const Expression a = call.number(0);
  const Expression b = call.number(1);
  Type type = *flink_common_type(a.type, b.type);
  if (type.kind == Kind::Double && symbol == '%')
    call.refuse("only whole numbers and decimals have a remainder. Use CAST");
  if (type.kind == Kind::Double) return real_arithmetic(symbol, call.as(0, type), call.as(1, type));
  if (symbol == '%') {
    if (type.kind == Kind::Decimal) type = {Kind::Decimal, std::max(a.type.scale, b.type.scale)};
    const Expression rest = call.in_dialect("%", {call.as(0, type), call.as(1, type)});
    return *flink_cast(rest, {type.scale == 0 ? b.type : decimal_result(symbol, a.type, b.type)});
  }
  if (type.kind == Kind::Decimal)
    return decimal_arithmetic(symbol, decimal_result(symbol, a.type, b.type), a, b);
  const Expression result =
      call.in_dialect(symbol == '/' ? "div" : call.name(), {call.as(0, type), call.as(1, type)});
  return *flink_cast(result, {type});
}

Expression flink_average(const Call& call) {
  const Expression sum = call.number(0);
  return decimal_arithmetic('/',
                            flink_decimal(kMaxDecimalDigits, std::max(kFewestDecimalsKept, sum.type.scale)),
                            sum, formula("nullif(a, 0)", {call.whole(1)}));
}

Expression flink_round(const Call& call) {
  const Expression value = call.number(0);
  const std::optional<int64_t> places = constant_integer(call.whole_or(1, 0));
  if (!places) call.lack_at(1, "a number of places that is not a constant");
  Type type = value.type;
  if (type.kind == Kind::Decimal && *places < type.scale) {
    const int scale = static_cast<int>(std::max<int64_t>(*places, 0));
    type = flink_decimal(std::min(digits_of(type) - type.scale + 1 + scale, kMaxDecimalDigits), scale);
  }
  const std::string_view way = call.name() == "round" ? "round(a, b)" : "if(a < 0, ceil(a, b), floor(a, b))";
  return *flink_cast(formula(way, {value, constant(kBigInt, *places)}), {type});
}

Expression flink_whole_part(const Call& call) {
  const Expression value = call.number(0);
  Type type = value.type;
  type.scale = 0;
  return *flink_cast(call.in_spark(call.name(), {value, constant(kInt, 0)}), {type});
}

Expression flink_real_function(const Call& call, double (*function)(double), size_t i = 0) {
  return lift(
      kDouble, [function](double x) { return function(x); }, call.real(i));
}

Expression flink_log(const Call& call) {
  const Expression last = flink_real_function(call, std::log, call.size() - 1);
  return call.size() == 1 ? last : real_arithmetic('/', last, flink_real_function(call, std::log));
}

}  // namespace

Type decimal_result(char symbol, const Type& a, const Type& b) {
  const int whole_a = digits_of(a) - a.scale;
  const int whole_b = digits_of(b) - b.scale;
  switch (symbol) {
    case '*': return fitted_decimal(whole_a + whole_b + 1, a.scale + b.scale);
    case '/':
      return fitted_decimal(whole_a + b.scale, std::max(kFewestDecimalsKept, a.scale + digits_of(b) + 1));
    case '%': return fitted_decimal(std::min(whole_a, whole_b), std::max(a.scale, b.scale));
    default: return fitted_decimal(std::max(whole_a, whole_b) + 1, std::max(a.scale, b.scale));
  }
}

Expression flink_number_literal(const Node& node) {
  const std::optional<Number> number = parse_number(node.text);
  if (!number) node.location.fail_as_engine_does(fmt::format("{} is not a number", quote(node.text)));
  if (node.text.find_first_of("eE") != std::string::npos) {
    const double value = parse_double(node.text).value_or(0);
    if (!std::isfinite(value)) node.location.fail_as_engine_does("the number is too large for a DOUBLE");
    return constant_double(value);
  }
  const size_t point = std::min(node.text.find('.'), node.text.size() - 1);
  const auto scale = static_cast<int>(node.text.size() - 1 - point);
  const auto digits = static_cast<int>(count_if(node.text, is_digit));
  if (digits > kMaxDecimalDigits) node.location.fail_as_engine_does("the number has more than 38 digits");
  const Int128 units = in_units(*number, scale).value_or(0);
  if (scale == 0 && !fits<int64_t>(units))
    node.location.fail_as_engine_does("the number is too large for a BIGINT");
  if (scale == 0) return constant(fits<int32_t>(units) ? kInt : kBigInt, static_cast<int64_t>(units));
  return retyped(constant_decimal(units, scale), flink_decimal(digits, scale));
}

std::span<const Function> flink_number_functions() {
  using C = const Call&;
  static constexpr Function kFunctions[] = {
      {"+ - * / %", "a, b", "", flink_arithmetic},
      {"positive negative", "x", "", as_in_spark},
      {"$average", "sum, count", "", flink_average},
      {"abs", "x", "x without its sign.", as_in_spark},
      {"mod", "x, y", "The remainder, with the sign of x.", flink_arithmetic},
      {"round", "x[, places]", "Rounds halves away from zero.", flink_round},
      {"truncate", "x[, places]", "Rounds toward zero.", flink_round},
      {"floor", "x", "Rounds down, as FLOOR(time TO unit) does a time.", flink_whole_part},
      {"ceil ceiling", "x", "Rounds up, as CEIL(time TO unit) does a time.", flink_whole_part},
      {"sign", "x", "-1, 0 or 1, in the type of x.",
       [](C c) { return *flink_cast(as_in_spark(c), {c.number(0).type}); }},
      {"sqrt", "x", "The square root.", as_in_spark},
      {"power", "x, y", "x to the power y.", as_in_spark},
      {"exp", "x", "e to the power x.", as_in_spark},
      {"ln", "x", "The natural logarithm.", flink_log},
      {"log", "[base, ]x", "The logarithm; without a base, as LN.", flink_log},
      {"log10", "x", "The logarithm to base 10.", [](C c) { return flink_real_function(c, std::log10); }},
      {"log2", "x", "The logarithm to base 2.",
       [](C c) {
         return c.invoke("log", {constant(kInt, 2), c.real(0)});
       }},
      {"sin", "x", "The sine, of radians.", as_in_spark},
      {"cos", "x", "The cosine.", as_in_spark},
      {"tan", "x", "The tangent.", as_in_spark},
      {"cot", "x", "The cotangent.",
       [](C c) { return flink_real_function(c, [](double x) { return 1 / std::tan(x); }); }},
      {"asin", "x", "The arc sine.", as_in_spark},
      {"acos", "x", "The arc cosine.", as_in_spark},
      {"atan", "x", "The arc tangent.", as_in_spark},
      {"atan2", "y, x", "The angle of a point.", as_in_spark},
      {"sinh", "x", "The hyperbolic sine.", [](C c) { return flink_real_function(c, std::sinh); }},
      {"cosh", "x", "The hyperbolic cosine.", [](C c) { return flink_real_function(c, std::cosh); }},
      {"tanh", "x", "The hyperbolic tangent.", [](C c) { return flink_real_function(c, std::tanh); }},
      {"degrees", "x", "From radians.", as_in_spark},
      {"radians", "x", "From degrees.", as_in_spark},
      {"pi", "", "3.141592653589793.", as_in_spark},
      {"e", "", "2.718281828459045.", as_in_spark},
  };
  return kFunctions;
}

}  // namespace windowcli
