#include "expr/spark_script.h"

#include <fmt/core.h>

#include "base/ranges.h"
#include "expr/flink.h"
#include "expr/parser.h"
#include "expr/wide_decimal.h"

namespace windowcli {
namespace {

bool is_arithmetic(std::string_view name) {
  return is_one_of(name, {"+", "-", "*", "/", "%", "div", "mod", "pmod", "try_divide"});
}

bool is_comparison(std::string_view name) {
  return is_one_of(name, {"=", "==", "<>", "!=", "<", "<=", ">", ">=", "!<", "!>", "<=>", "equal_null"});
}

// The arguments that are brought to one type.
std::vector<size_t> peers_of(const Node& call) {
  const std::string& name = call.text;
  const size_t count = call.arguments.size();
  const bool takes_all = is_arithmetic(name) || is_comparison(name) ||
                         is_one_of(name, {"in", "coalesce", "nvl", "ifnull", "greatest", "least"});
  std::vector<size_t> peers;
  for (size_t i = 0; i < count; ++i) {
    const bool is_branch = is_one_of(name, {"case", "if"}) && (i % 2 == 1 || i + 1 == count);
    if (takes_all || is_branch || (name == "nvl2" && i > 0)) peers.push_back(i);
  }
  return peers;
}

// In ANSI mode text takes the type of what it meets, or of numbers the widest.
void coerce_text(const Node& call, Expressions& arguments) {
  const std::vector<size_t> peers = peers_of(call);
  std::optional<Type> other;
  for (const size_t i : peers) {
    const Type& type = arguments[i].type;
    if (type.kind == Kind::Text || type.kind == Kind::Null) continue;
    if (other && (other->kind == Kind::Bool) != (type.kind == Kind::Bool))
      call.location.fail_as_engine_does(fmt::format("in ANSI mode, {} does not mix with {}. Use CAST",
                                                    other->with_article(), type.with_article()));
    other = other ? widest_type(*other, type).value_or(type) : type;
  }
  if (is_arithmetic(call.text) && arguments[0].type.kind == Kind::Text &&
      arguments[1].type.kind == Kind::Text)
    call.location.fail_as_engine_does("in ANSI mode, one side of arithmetic must be a number. Use CAST");
  if (!other || (!other->is_number() && (is_arithmetic(call.text) || other->kind > Kind::Timestamp))) return;
  const Type target = other->is_whole() ? kBigInt : other->is_number() ? kDouble : *other;
  for (const size_t i : peers) {
    if (arguments[i].type.kind == Kind::Text)
      arguments[i] = *spark_script_cast(arguments[i], {target}, Dialect::SparkAnsi);
  }
}

// A whole literal has only the digits that are written.
Expression as_spark_decimal(const Expression& number, const Node& written) {
  if (number.type.kind == Kind::Decimal) return number;
  const int digits = written.form == Node::Form::Number
                         ? static_cast<int>(count_if(written.text, is_digit))
                         : digits_of(number.type) + (number.type.kind == Kind::BigInt ? 1 : 0);
  return retyped(*cast(number, {{Kind::Decimal}}, Dialect::Spark), flink_decimal(digits, 0));
}

Expression spark_decimal_arithmetic(char symbol, const Type& type, const Expression& a, const Expression& b,
                                    bool is_try) {
  const auto operation = symbol == '*' ? decimal_product : symbol == '/' ? decimal_quotient : decimal_sum;
  return lift(
      type,
      [=, limit = kPowersOfTen[digits_of(type)], scale_of_x = a.type.scale, scale_of_y = b.type.scale](
          Int128 x, Int128 y) -> Outcome<Int128> {
        if (symbol == '/' && y == 0) return {0, State::Null, is_try ? Cause::None : Cause::DivisionByZero};
        const std::optional<Int128> units =
            operation({x, scale_of_x}, {symbol == '-' ? -y : y, scale_of_y}, type.scale);
        if (units && magnitude(*units) < limit) return {*units};
        return {0, State::Null, is_try ? Cause::None : Cause::Overflow};
      },
      a, b);
}

// The digits of a decimal that is no result of arithmetic.
int digits_of_result(const Node& call, const Expressions& arguments, int scale) {
  if (call.text == "date_part" || call.text == "datepart") return 8;
  const std::vector<size_t> peers = peers_of(call);
  int whole = 0;
  for (const size_t i : peers.empty() ? std::vector<size_t>{0} : peers) {
    const Type& type = arguments[i].type;
    if (type.is_whole() || type.kind == Kind::Decimal)
      whole = std::max(whole, digits_of(type) - type.scale + (type.kind == Kind::BigInt ? 1 : 0));
  }
  if (is_one_of(call.text, {"round", "bround", "floor", "ceil", "ceiling"})) ++whole;
  return call.text == "decimal" ? 10 : std::min(whole + scale, kMaxDecimalDigits);
}

// Of date_trunc and trunc, which then give NULL even in ANSI mode.
bool has_unknown_unit(const Function& function, const Node& call, Expressions arguments) {
  arguments[call.text == "trunc" ? 0 : 1] = constant(kTimestamp, 0);
  return is_failing_constant(function.build({call, arguments, Dialect::Spark, nullptr}));
}

Expression mean_of_decimals(const Call& call) {
  constexpr int kMoreDigits = 4;
  constexpr int kRoomOfSum = 10;
  const Type& sum = call[0].type;
  const int digits =
      digits_of(sum) < kMaxDecimalDigits ? digits_of(sum) - kRoomOfSum + kMoreDigits : digits_of(sum);
  return spark_decimal_arithmetic('/',
                                  flink_decimal(digits, std::min(sum.scale + kMoreDigits, kMaxDecimalDigits)),
                                  call[0], call.as(1, {Kind::Decimal}), true);
}

// From the weeks or the days on, as far as there are arguments.
Expression made_interval(const Call& call) {
  const bool has_months = call.name() == "make_interval";
  for (size_t i = 0; has_months && i < std::min<size_t>(call.size(), 2); ++i) {
    if (constant_integer(call.whole(i)) != 0)
      call.written(i).location.fail_unsupported("an interval of months");
  }
  Expressions parts(has_months ? 0 : 3, constant(kBigInt, 0));
  for (size_t i = 0; i < call.size(); ++i) parts.push_back(call.number(i));
  parts.resize(7, constant(kBigInt, 0));
  return formula("INTERVAL 1 SECOND * ((((bigint(c) * 7 + d) * 24 + e) * 60 + f) * 60 + g)", parts);
}

// Text that is no interval gives NULL, even in ANSI mode.
Expression gap_of_session(const Call& call) {
  if (call.kind(0) == Kind::Interval) return call[0];
  return lift(
      kInterval,
      [](std::string_view text) -> Outcome<int64_t> {
        const std::optional<CalendarInterval> gap = parse_calendar_interval(text);
        if (gap && gap->months != 0) return {0, State::Overflow, Cause::GapOfMonths};
        return {gap ? gap->micros : 0, gap ? State::Present : State::Null};
      },
      call.text(0));
}

}  // namespace

Expression spark_script_number(const Expression& literal) {
  if (literal.type.kind != Kind::Decimal) return literal;
  const int whole = static_cast<int>(
      count_digits(constant_text(formula("nullif(floor(abs(a)), 0)", {literal})).value_or("")));
  return retyped(literal, flink_decimal(std::max(whole + literal.type.scale, 1), literal.type.scale));
}

std::optional<Expression> spark_script_cast(const Expression& value, const CastTarget& target,
                                            Dialect dialect) {
  const bool is_ansi = dialect == Dialect::SparkAnsi;
  const Kind from = value.type.kind;
  if (is_ansi && value.type.is_time() && target.type.kind == Kind::Bool) return std::nullopt;
  // These would otherwise be cut or clamped with no sign of it.
  const bool must_fit =
      is_ansi && !target.is_strict && target.type.is_whole() && (from == Kind::Text || from == Kind::Double);
  std::optional<Expression> result =
      cast(must_fit ? stand_in(value) : value, {target.type, target.size, target.is_strict || must_fit},
           Dialect::Spark);
  if (!result) return std::nullopt;
  if (must_fit)
    result = must_have_value(value, *result, from == Kind::Text ? Cause::BadCast : Cause::Overflow, dialect);
  Type type = result->type;
  if (target.size > 0 && (type.kind == Kind::Decimal || (type.kind == Kind::Int && target.size < 32)))
    type.precision = static_cast<int>(target.size);
  return retyped(*result, type);
}

const Function* find_spark_script_function(std::string_view name) {
  static constexpr Function kFunctions[] = {
      {"make_interval", "years[, months, weeks, days, hours, minutes, seconds]", "", made_interval},
      {"make_dt_interval", "days[, hours, minutes, seconds]", "", made_interval},
      {"$average", "sum, count", "", mean_of_decimals},
      {"$gap", "length", "", gap_of_session},
  };
  for (const Function& function : kFunctions) {
    if (function.names == name) return &function;
  }
  return nullptr;
}

Expression spark_script_call(const Function& function, const Node& call, Expressions arguments,
                             Dialect dialect) {
  const std::string& name = call.text;
  if (dialect == Dialect::SparkAnsi) {
    if (is_one_of(name, {"int", "bigint"}) && arguments[0].type.kind != Kind::Date)
      return spark_script_cast(arguments[0], {name == "int" ? kInt : kBigInt}, dialect)
          .value_or(arguments[0]);
    coerce_text(call, arguments);
  }
  const auto is_exact = [&](size_t i) {
    return arguments[i].type.is_whole() || arguments[i].type.kind == Kind::Decimal;
  };
  const bool has_decimals =
      is_arithmetic(name) && name != "div" && is_exact(0) && is_exact(1) &&
      (arguments[0].type.kind == Kind::Decimal || arguments[1].type.kind == Kind::Decimal);
  const char symbol = name == "try_divide" ? '/' : name.ends_with("mod") ? '%' : name[0];
  if (has_decimals) {
    for (const size_t i : {0, 1}) arguments[i] = as_spark_decimal(arguments[i], *call.arguments[i]);
    if (symbol != '%')
      return spark_decimal_arithmetic(symbol, decimal_result(symbol, arguments[0].type, arguments[1].type),
                                      arguments[0], arguments[1], name == "try_divide");
  }
  Expression result = function.build({call, arguments, Dialect::Spark, nullptr});
  Type type = result.type;
  if (is_one_of(name, {"date_trunc", "trunc"}) && has_unknown_unit(function, call, arguments))
    return null_of(type);
  if (is_arithmetic(name) && symbol != '/' && type.kind == Kind::Double) {
    const auto keeps_float = [&](size_t i) {
      return arguments[i].type.is_float() || (arguments[i].type.is_whole() && dialect != Dialect::SparkAnsi);
    };
    if (keeps_float(0) && keeps_float(1)) return *cast(result, {kDouble, 32}, Dialect::Spark);
  }
  if (type.kind != Kind::Decimal || name == "$average") return result;
  type.precision = has_decimals ? decimal_result(symbol, arguments[0].type, arguments[1].type).precision
                                : digits_of_result(call, arguments, type.scale);
  return retyped(result, type);
}

Expression in_ansi_mode(const Expression& expression) {
  auto evaluate = [expression](Frame& frame) -> ColumnPtr {
    Frame inner{frame.rows, frame.columns, frame.arena, frame.tracing};
    ColumnPtr values = expression.evaluate(inner);
    if (!inner.excused_a_failure) return values;
    inner.tracing = Frame::Tracing::Excused;
    values = expression.evaluate(inner);
    if (frame.tracing != Frame::Tracing::Off) return values;
    const auto untraced = std::make_shared<Column>(*values);
    std::replace_if(untraced->states(), untraced->states() + frame.rows, is_failure, State::Overflow);
    return untraced;
  };
  return {expression.type, std::move(evaluate), expression.is_constant};
}

}  // namespace windowcli
