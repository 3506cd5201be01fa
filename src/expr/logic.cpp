// Comparisons, and the functions that look at NULL instead of passing it on.
#include <fmt/core.h>

#include "base/ranges.h"
#include "expr/functions.h"

namespace windowcli {
namespace {

// Works one argument into the result so far.
using Fold = void (*)(Column& result, const Column& argument);

Expression fold(Type type, State start, std::span<const Expression> arguments, Fold step) {
  auto evaluate = [type, start, step,
                   terms = Expressions(arguments.begin(), arguments.end())](Frame& frame) -> ColumnPtr {
    auto result = std::make_shared<Column>(type, frame.rows, start);
    for (const Expression& term : terms) step(*result, *term.evaluate(frame));
    return result;
  };
  return {type, std::move(evaluate), all_constant(arguments)};
}

// For each row, whether it is meant.
using Mask = std::vector<uint8_t>;

void copy_rows(Column& to, const Column& from, const Mask& takes) {
  with_storage(to.type().kind, [&]<class T>(const T&) {
    T* out = to.values<T>();
    const T* in = from.values<T>();
    for (size_t row = 0, rows = to.size(); row < rows; ++row) {
      if (takes[row] != 0) out[row] = in[row];
    }
  });
  State* states = to.states();
  for (size_t row = 0, rows = to.size(); row < rows; ++row)
    states[row] = takes[row] != 0 ? from.states()[row] : states[row];
}

bool cell_less(const Column& a, size_t row_of_a, const Column& b, size_t row_of_b) {
  return with_storage(a.type().kind, [&]<class T>(const T&) {
    return sql_less(a.values<T>()[row_of_a], b.values<T>()[row_of_b]);
  });
}

// As with_storage, for the kinds that can be compared.
template <class Visitor>
Expression with_scalar_storage(Kind kind, const Visitor& visit) {
  if (kind == Kind::Decimal) return visit(Int128{});
  if (kind == Kind::Double) return visit(double{});
  return kind == Kind::Text ? visit(std::string_view{}) : visit(int64_t{});
}

Expression negated(const Expression& condition) {
  return lift(
      kBool, [](int64_t x) { return x == 0; }, condition);
}

void note_decisive(Column& result, const Column& term, bool decisive) {
  int64_t* found = result.values<int64_t>();
  State* states = result.states();
  const State* term_states = term.states();
  const int64_t* values = term.values<int64_t>();
  for (size_t row = 0, rows = result.size(); row < rows; ++row) {
    found[row] |=
        static_cast<int64_t>((term_states[row] == State::Present) & ((values[row] != 0) == decisive));
    states[row] = found[row] != 0 ? State::Present : std::max(states[row], term_states[row]);
  }
}

// Whether any of the conditions is `decisive`, in three-valued logic.
Expression any_is(bool decisive, const Expressions& conditions) {
  const Fold any_true = [](Column& result, const Column& term) { note_decisive(result, term, true); };
  const Fold any_false = [](Column& result, const Column& term) { note_decisive(result, term, false); };
  return fold(kBool, State::Present, conditions, decisive ? any_true : any_false);
}

Expressions conditions_of(const Call& call) {
  Expressions conditions;
  for (size_t i = 0; i < call.size(); ++i) conditions.push_back(call.condition(i));
  return conditions;
}

Expression is_null(const Expression& value) {
  return fold(kBool, State::Present, {&value, 1}, [](Column& result, const Column& argument) {
    int64_t* out = result.values<int64_t>();
    for (size_t row = 0; row < result.size(); ++row) {
      out[row] = argument.states()[row] == State::Null ? 1 : 0;
      if (is_failure(argument.states()[row])) result.states()[row] = argument.states()[row];
    }
  });
}

Expression coalesce(const Expressions& values) {
  return fold(values[0].type, State::Null, values, [](Column& result, const Column& value) {
    Mask takes(result.size());
    for (size_t row = 0; row < takes.size(); ++row) takes[row] = result.states()[row] == State::Null;
    copy_rows(result, value, takes);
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
  return with_scalar_storage(a.type.kind, [&]<class T>(const T&) {
    if constexpr (!std::is_same_v<T, double>) {
      if (if_less == if_greater)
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

Expression comparison(const Call& call, bool if_less, bool if_equal, bool if_greater) {
  const Type type = comparison_type(call, if_less == if_greater);
  return compare(call.as(0, type), call.as(1, type), if_less, if_equal, if_greater);
}

Expression null_safe_equal(const Call& call) {
  const Type type = comparison_type(call, true);
  const Expressions values = {call.as(0, type), call.as(1, type)};
  const Expressions sides = stand_ins(values);
  const Expression both_null = negated(any_is(false, {is_null(sides[0]), is_null(sides[1])}));
  return with_shared(values, coalesce({compare(sides[0], sides[1], false, true, false), both_null}));
}

// The values of an IN list, in order.
struct SortedConstants {
  Arena arena;
  std::vector<ColumnPtr> values;
  State if_missing = State::Present;

  explicit SortedConstants(std::span<const Expression> items) {
    const std::vector<ColumnPtr> no_columns;
    Frame frame{1, no_columns, arena};
    for (const Expression& item : items) {
      const ColumnPtr value = item.evaluate(frame);
      if_missing = std::max(if_missing, value->states()[0]);
      const auto is_before = [&](const ColumnPtr& other) { return cell_less(*other, 0, *value, 0); };
      if (value->has(0)) values.insert(std::partition_point(values.begin(), values.end(), is_before), value);
    }
  }
};

Expression in_constants(const Expression& subject, std::span<const Expression> items) {
  const auto constants = std::make_shared<const SortedConstants>(items);
  return with_scalar_storage(subject.type.kind, [&]<class T>(const T&) {
    std::vector<T> values(constants->values.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = constants->values[i]->values<T>()[0];
    return lift(
        kBool,
        [constants, values = std::move(values)](const T& x) {
          const bool found = std::binary_search(values.begin(), values.end(), x,
                                                [](const T& a, const T& b) { return sql_less(a, b); });
          return Outcome<bool>{found, found ? State::Present : constants->if_missing};
        },
        subject);
  });
}

Expression in(const Call& call) {
  const Expressions values = call.widened();
  if (values[0].type.kind == Kind::List) call.fail("arrays cannot be compared");
  const auto items = std::span(values).subspan(1);
  if (all_constant(items) && none_of(items, is_failing_constant)) return in_constants(values[0], items);
  const Expressions shared = stand_ins(values);
  Expressions tests;
  for (size_t i = 1; i < shared.size(); ++i)
    tests.push_back(compare(shared[0], shared[i], false, true, false));
  return with_shared(values, any_is(true, tests));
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
  const Expressions values = call.widened(positions);
  auto evaluate = [conditions, values](Frame& frame) -> ColumnPtr {
    auto result = std::make_shared<Column>(values[0].type, frame.rows);
    Mask is_open(frame.rows, 1);
    Mask takes(frame.rows);
    for (size_t i = 0; i < conditions.size(); ++i) {
      const ColumnPtr condition = conditions[i].evaluate(frame);
      const int64_t* holds = condition->values<int64_t>();
      const State* states = condition->states();
      for (size_t row = 0; row < frame.rows; ++row) {
        takes[row] = is_open[row] & (states[row] == State::Present) & (holds[row] != 0);
        const bool fails = is_open[row] & is_failure(states[row]);
        if (fails) result->states()[row] = states[row];
        is_open[row] &= !takes[row] & !fails;
      }
      copy_rows(*result, *values[i].evaluate(frame), takes);
    }
    copy_rows(*result, *values.back().evaluate(frame), is_open);
    return result;
  };
  return {values[0].type, std::move(evaluate), all_constant(conditions) && all_constant(values)};
}

void keep_extreme(Column& best, const Column& other, bool is_greatest) {
  Mask takes(best.size());
  for (size_t row = 0; row < takes.size(); ++row) {
    if (best.has(row) && other.has(row)) {
      takes[row] = is_greatest ? cell_less(best, row, other, row) : cell_less(other, row, best, row);
    } else {
      takes[row] = best.states()[row] == State::Null || is_failure(other.states()[row]);
    }
  }
  copy_rows(best, other, takes);
}

Expression extreme(const Call& call) {
  const Expressions values = call.widened();
  const Fold greatest = [](Column& best, const Column& other) { keep_extreme(best, other, true); };
  const Fold least = [](Column& best, const Column& other) { keep_extreme(best, other, false); };
  return fold(values[0].type, State::Null, values, call.name() == "greatest" ? greatest : least);
}

Expression null_if(const Call& call) {
  const Expressions values = {call[0], call[1]};
  const Expressions sides = stand_ins(values);
  return with_shared(values,
                     call.invoke("if", {call.invoke("=", {sides[0], sides[1]}), null_of({}), sides[0]}));
}

Expression cast_by_name(const Call& call) {
  const std::pair<std::string_view, CastTarget> targets[] = {
      {"boolean", {kBool}},       {"int", {int_type(call.dialect)}},
      {"bigint", {kBigInt}},      {"decimal", {{Kind::Decimal}, 10}},
      {"float", {kDouble, 32}},   {"double", {kDouble}},
      {"string", {kText}},        {"date", {kDate}},
      {"timestamp", {kTimestamp}}};
  CastTarget target;
  for (const auto& [name, named] : targets) {
    if (name == call.name()) target = named;
  }
  const std::optional<Expression> value = cast(call[0], target, call.dialect);
  if (!value)
    call.fail(fmt::format("{} cannot be cast to {}", call[0].type.with_article(), target.type.name()));
  return *value;
}

}  // namespace

std::span<const Function> logic_functions() {
  static constexpr Function kFunctions[] = {
      {"= ==", "a, b", "", [](const Call& c) { return comparison(c, false, true, false); }},
      {"<> !=", "a, b", "", [](const Call& c) { return comparison(c, true, false, true); }},
      {"<", "a, b", "", [](const Call& c) { return comparison(c, true, false, false); }},
      {"<= !>", "a, b", "", [](const Call& c) { return comparison(c, true, true, false); }},
      {">", "a, b", "", [](const Call& c) { return comparison(c, false, false, true); }},
      {">= !<", "a, b", "", [](const Call& c) { return comparison(c, false, true, true); }},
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
      {"greatest", "x, y, ...", "The largest, skipping NULL.", extreme},
      {"least", "x, y, ...", "The smallest, skipping NULL.", extreme},
      {"int bigint decimal float double boolean string date timestamp", "x",
       "A cast to the type of that name.", cast_by_name},
  };
  return kFunctions;
}

}  // namespace windowcli
