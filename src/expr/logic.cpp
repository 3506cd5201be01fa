// Comparisons, and the functions that look at NULL instead of passing it on.
#include <fmt/core.h>

#include "expr/functions.h"

namespace windowcli {
namespace {

using Expressions = std::vector<Expression>;
// Works one argument into the result so far.
using Fold = std::function<void(Column& result, const Column& argument)>;

Expression fold(Type type, State start, Expressions arguments, Fold step) {
  const bool is_constant =
      std::all_of(arguments.begin(), arguments.end(), [](const Expression& e) { return e.is_constant; });
  auto evaluate = [type, start, shared = std::make_shared<const Expressions>(std::move(arguments)),
                   step = std::move(step)](Frame& frame) -> ColumnPtr {
    auto result = std::make_shared<Column>(type, frame.rows, start);
    for (const Expression& argument : *shared) step(*result, *argument.evaluate(frame));
    return result;
  };
  return {type, std::move(evaluate), is_constant};
}

// Copies the rows of `from` for which `takes(row)` holds.
template <class Takes>
void copy_rows(Column& to, const Column& from, const Takes& takes) {
  with_storage(to.type().kind, [&]<class T>(const T&) {
    T* out = to.values<T>();
    const T* in = from.values<T>();
    for (size_t row = 0; row < to.size(); ++row) {
      if (!takes(row, out[row], in[row])) continue;
      out[row] = in[row];
      to.states()[row] = from.states()[row];
    }
  });
}

Expression negated(const Expression& condition) {
  return lift(
      kBool, [](int64_t x) { return x == 0; }, condition);
}

// Whether any of the conditions is `decisive`, in three-valued logic.
Expression any_is(bool decisive, Expressions conditions) {
  return fold(kBool, State::Present, std::move(conditions), [decisive](Column& result, const Column& term) {
    int64_t* found = result.values<int64_t>();
    State* states = result.states();
    const int64_t* values = term.values<int64_t>();
    for (size_t row = 0, rows = result.size(); row < rows; ++row) {
      found[row] |= static_cast<int64_t>(term.has(row) && (values[row] != 0) == decisive);
      states[row] = found[row] != 0 ? State::Present : std::max(states[row], term.states()[row]);
    }
  });
}

Expressions conditions_of(const Call& call) {
  Expressions conditions;
  for (size_t i = 0; i < call.size(); ++i) conditions.push_back(call.condition(i));
  return conditions;
}

Expression is_null(const Expression& value) {
  return fold(kBool, State::Present, {value}, [](Column& result, const Column& argument) {
    int64_t* out = result.values<int64_t>();
    for (size_t row = 0; row < result.size(); ++row) {
      out[row] = argument.states()[row] == State::Null ? 1 : 0;
      if (argument.states()[row] == State::Overflow) result.states()[row] = State::Overflow;
    }
  });
}

Expression coalesce(const Expressions& values) {
  return fold(values[0].type, State::Null, values, [](Column& result, const Column& value) {
    copy_rows(result, value,
              [&](size_t row, const auto&, const auto&) { return result.states()[row] == State::Null; });
  });
}

// A string takes the type of what it is compared with.
Type comparison_type(const Call& call, bool is_equality) {
  const auto [low, high] =
      std::minmax(call[0].type, call[1].type, [](const Type& a, const Type& b) { return a.kind < b.kind; });
  std::optional<Type> type = widest_type(low, high);
  if (high.kind == Kind::Text && low.kind != Kind::Null) type = low.kind == Kind::Decimal ? kDouble : low;
  if (is_equality && low.kind == Kind::Bool && high.is_number()) type = high;
  if (!type || type->kind == Kind::List) {
    call.fail(fmt::format("{} cannot be compared with {}", call[0].type.with_article(),
                          call[1].type.with_article()));
  }
  return *type;
}

Expression compare(const Expression& a, const Expression& b, bool if_less, bool if_equal, bool if_greater) {
  return with_storage(a.type.kind, [&]<class T>(const T&) {
    if (if_less == if_greater && !std::is_same_v<T, double>) {
      return lift(
          kBool, [=](const T& x, const T& y) { return (x == y) == if_equal; }, a, b);
    }
    return lift(
        kBool,
        [=](const T& x, const T& y) {
          const bool is_less = sql_less(x, y);
          const bool is_greater = sql_less(y, x);
          return static_cast<bool>((is_less & if_less) | (is_greater & if_greater) |
                                   (!is_less & !is_greater & if_equal));
        },
        a, b);
  });
}

template <bool kIfLess, bool kIfEqual, bool kIfGreater>
Expression comparison(const Call& call) {
  const Type type = comparison_type(call, kIfLess == kIfGreater);
  return compare(call.as(0, type), call.as(1, type), kIfLess, kIfEqual, kIfGreater);
}

// Evaluates each side once, however often `build` uses it, so that nesting does not double the work.
Expression with_shared(const Expressions& values,
                       const std::function<Expression(const Expressions&)>& build) {
  Expressions stand_ins;
  for (size_t i = 0; i < values.size(); ++i) stand_ins.push_back(column_expression(values[i].type, i));
  const auto shared = std::make_shared<const std::pair<Expressions, Expression>>(values, build(stand_ins));
  auto evaluate = [shared](Frame& frame) {
    std::vector<ColumnPtr> columns;
    for (const Expression& value : shared->first) columns.push_back(value.evaluate(frame));
    Frame inner{frame.rows, columns, frame.arena};
    return shared->second.evaluate(inner);
  };
  return {shared->second.type, std::move(evaluate),
          std::all_of(values.begin(), values.end(), [](const Expression& e) { return e.is_constant; })};
}

Expression null_safe_equal(const Call& call) {
  const Type type = comparison_type(call, true);
  return with_shared({call.as(0, type), call.as(1, type)}, [](const Expressions& sides) {
    const Expression both_null = negated(any_is(false, {is_null(sides[0]), is_null(sides[1])}));
    return coalesce({compare(sides[0], sides[1], false, true, false), both_null});
  });
}

template <class T>
Expression in_constants(const Expression& subject, const Expressions& items) {
  auto arena = std::make_shared<Arena>();
  const std::vector<ColumnPtr> no_columns;
  Frame frame{1, no_columns, *arena};
  std::vector<T> values;
  State if_missing = State::Present;
  for (const Expression& item : items) {
    const ColumnPtr value = item.evaluate(frame);
    if (value->has(0)) values.push_back(value->values<T>()[0]);
    if_missing = std::max(if_missing, value->states()[0]);
  }
  std::sort(values.begin(), values.end(), sql_less<T>);
  return lift(
      kBool,
      [arena, values, if_missing](const T& x) {
        const bool found = std::binary_search(values.begin(), values.end(), x,
                                              [](const T& a, const T& b) { return sql_less(a, b); });
        return Outcome<bool>{found, found ? State::Present : if_missing};
      },
      subject);
}

Expression in(const Call& call) {
  const Expressions values = call.widened();
  if (values[0].type.kind == Kind::List) call.fail("arrays cannot be compared");
  if (std::all_of(values.begin() + 1, values.end(), [](const Expression& e) { return e.is_constant; })) {
    return with_storage(values[0].type.kind, [&]<class T>(const T&) {
      return in_constants<T>(values[0], {values.begin() + 1, values.end()});
    });
  }
  return with_shared(values, [](const Expressions& shared) {
    Expressions tests;
    for (size_t i = 1; i < shared.size(); ++i)
      tests.push_back(compare(shared[0], shared[i], false, true, false));
    return any_is(true, tests);
  });
}

// The arguments are pairs of a condition and a value, then the value for all other rows.
Expression choose(const Call& call) {
  std::vector<size_t> positions;
  Expressions conditions;
  for (size_t i = 0; i + 1 < call.size(); i += 2) {
    conditions.push_back(call.condition(i));
    positions.push_back(i + 1);
  }
  positions.push_back(call.size() - 1);
  const auto parts =
      std::make_shared<const std::pair<Expressions, Expressions>>(conditions, call.widened(positions));
  auto evaluate = [parts](Frame& frame) -> ColumnPtr {
    auto result = std::make_shared<Column>(*parts->second.back().evaluate(frame));
    for (size_t i = parts->first.size(); i-- > 0;) {
      const ColumnPtr condition = parts->first[i].evaluate(frame);
      const int64_t* holds = condition->values<int64_t>();
      copy_rows(*result, *parts->second[i].evaluate(frame), [&](size_t row, const auto&, const auto&) {
        if (condition->states()[row] == State::Overflow) result->states()[row] = State::Overflow;
        return condition->has(row) && holds[row] != 0;
      });
    }
    return result;
  };
  bool is_constant = true;
  for (size_t i = 0; i < call.size(); ++i) is_constant &= call[i].is_constant;
  return {parts->second[0].type, std::move(evaluate), is_constant};
}

template <bool kGreatest>
Expression extreme(const Call& call) {
  const Expressions values = call.widened();
  return fold(values[0].type, State::Null, values, [](Column& result, const Column& value) {
    copy_rows(result, value, [&](size_t row, const auto& best, const auto& other) {
      if (!result.has(row) || !value.has(row))
        return result.states()[row] == State::Null || value.states()[row] == State::Overflow;
      return kGreatest ? sql_less(best, other) : sql_less(other, best);
    });
  });
}

Expression null_if(const Call& call) {
  return with_shared({call[0], call[1]}, [&](const Expressions& sides) {
    return call.invoke("if", {call.invoke("=", sides), null_of({}), sides[0]});
  });
}

Expression cast_by_name(const Call& call) {
  const std::map<std::string_view, CastTarget> targets = {
      {"boolean", {kBool}},       {"int", {int_type(call.dialect)}},
      {"bigint", {kBigInt}},      {"decimal", {{Kind::Decimal}, 10}},
      {"float", {kDouble, 32}},   {"double", {kDouble}},
      {"string", {kText}},        {"date", {kDate}},
      {"timestamp", {kTimestamp}}};
  const CastTarget& target = targets.at(call.name());
  const std::optional<Expression> value = cast(call[0], target, call.dialect);
  if (!value)
    call.fail(fmt::format("{} cannot be cast to {}", call[0].type.with_article(), target.type.name()));
  return *value;
}

}  // namespace

std::vector<Function> logic_functions() {
  return {
      {"= ==", "a, b", "", comparison<false, true, false>},
      {"<> !=", "a, b", "", comparison<true, false, true>},
      {"<", "a, b", "", comparison<true, false, false>},
      {"<= !>", "a, b", "", comparison<true, true, false>},
      {">", "a, b", "", comparison<false, false, true>},
      {">= !<", "a, b", "", comparison<false, true, true>},
      {"<=> equal_null", "a, b", "", null_safe_equal},
      {"in", "a, b, ...", "", in},
      {"case", "a, b, c, ...", "", choose},
      {"not", "a", "", [](const Call& c) { return negated(c.condition(0)); }},
      {"or", "a, ...", "", [](const Call& c) { return any_is(true, conditions_of(c)); }},
      {"and", "a, ...", "", [](const Call& c) { return negated(any_is(false, conditions_of(c))); }},
      {"isnull", "x", "Whether x is NULL.", [](const Call& c) { return is_null(c[0]); }},
      {"isnotnull", "x", "Whether x is not NULL.", [](const Call& c) { return negated(is_null(c[0])); }},
      {"coalesce", "x, ...", "The first that is not NULL.",
       [](const Call& c) { return coalesce(c.widened()); }},
      {"nvl ifnull", "x, y", "y if x is NULL, else x.", [](const Call& c) { return coalesce(c.widened()); }},
      {"nvl2", "x, y, z", "z if x is NULL, else y.",
       [](const Call& c) {
         return c.invoke("if", {is_null(c[0]), c[2], c[1]});
       }},
      {"nullif", "x, y", "NULL if x equals y, else x.", null_if},
      {"zeroifnull", "x", "0 if x is NULL, else x.",
       [](const Call& c) {
         return c.invoke("coalesce", {c[0], constant(int_type(c.dialect), 0)});
       }},
      {"nullifzero", "x", "NULL if x is 0, else x.",
       [](const Call& c) {
         return c.invoke("nullif", {c[0], constant(int_type(c.dialect), 0)});
       }},
      {"if", "cond, x, y", "x if the condition is true, else y.", choose},
      {"greatest", "x, y, ...", "The largest, skipping NULL.", extreme<true>},
      {"least", "x, y, ...", "The smallest, skipping NULL.", extreme<false>},
      {"int bigint decimal float double boolean string date timestamp", "x",
       "A cast to the type of that name.", cast_by_name},
  };
}

}  // namespace windowcli
