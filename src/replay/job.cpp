#include "replay/job.h"

#include <set>

#include "base/phrases.h"
#include "expr/lift.h"

namespace windowcli {
namespace {

using Takes = AggregateFunction::Takes;
using Holds = Heading::Holds;

Number fraction_of(const Expression& value, const Node& node) {
  constexpr int kMostDecimals = 12;
  const std::optional<Number> fraction = parse_number(constant_text(value).value_or(""));
  const bool is_valid = fraction && fraction->digits >= 0 && fraction->scale() <= kMostDecimals &&
                        (fraction->whole_digits() == 0 || (fraction->digits == 1 && fraction->exponent == 0));
  if (!is_valid) node.spot.fail("this must be a number from 0 to 1, such as 0.95, with at most 12 decimals");
  return *fraction;
}

Holds holds_of(const Type& type) {
  if (type.is_number() || type.kind == Kind::Interval || type.kind == Kind::Months) return Holds::Number;
  if (type.is_time()) return Holds::Time;
  return type.kind == Kind::Bool ? Holds::Boolean : Holds::Text;
}

}  // namespace

Heading time_heading(std::string name, const TimeScale& scale) {
  return {std::move(name), scale.is_date_time ? Holds::Time : Holds::Number};
}

Demand demand_of(Takes takes) {
  return takes == Takes::Number ? Demand::Number : takes == Takes::Label ? Demand::Label : Demand::Value;
}

Job::Job(const Plan& plan, const Needs& needs, const Query& query, const Guesses& guesses,
         const Spelling& spelling)
    : plan_(plan), needs_(needs), query_(query), program_(query, guesses, spelling) {
  try {
    compile_expressions();
  } catch (const Error& error) {
    throw ValueError(error.what());  // a type may be wrong only in the guess
  }
  if (computed_time_) {
    time_reader_ = program_.reader_for_computed_times(computed_time_->type);
  } else if (query.time) {
    time_reader_ = program_.reader_for(query.position_of(*query.time), Demand::Time);
  }
  if (query.stamp) stamp_reader_ = program_.reader_for(*query.stamp, Demand::Time);
  if (query.watermark) watermark_reader_ = program_.reader_for(*query.watermark, Demand::Time);
  timing_ = make_timing(plan, {time_reader_, stamp_reader_, watermark_reader_});
  partitions_.add(plan.named_partitions);
  for (AggregateCall& call : calls_) call.times = timing_.times;

  std::set<std::string> names;
  for (const Heading& heading : table_headings()) {
    if (names.insert(heading.name).second) continue;
    fail(
        "two columns of the result would be named {}. Name one of them, as in --agg 'n=count()' or --key "
        "'k=column'",
        quote(heading.name));
  }
}

void Job::compile_expressions() {
  const auto condition = [this](const NodePtr& node) -> std::optional<Expression> {
    if (!node) return std::nullopt;
    return as_condition(program_.compile(*node, Dialect::Spark, Demand::SparkValue), *node);
  };
  if (query_.time_is_expression())
    computed_time_ = program_.compile(*query_.time, Dialect::Exact, Demand::Value);
  where_ = condition(query_.where);
  when_ = condition(query_.when);
  for (const Query::Key& key : query_.keys) {
    computed_keys_.emplace_back();
    if (key.value->form != Node::Form::Column)
      computed_keys_.back() = program_.compile(*key.value, Dialect::Exact, Demand::Value);
  }
  for (const Query::Aggregate& aggregate : query_.aggregates) compile_aggregate(aggregate);
}

void Job::compile_aggregate(const Query::Aggregate& aggregate) {
  AggregateCall call{aggregate.label, arguments_.size()};
  for (size_t i = 0; i < aggregate.arguments.size(); ++i) {
    const Node& node = *aggregate.arguments[i];
    const Takes takes = aggregate.function->arguments[i];
    Expression value = program_.compile(node, Dialect::Exact, demand_of(takes));
    if (takes == Takes::Fraction) {
      call.fraction = fraction_of(value, node);
      continue;
    }
    if (takes == Takes::Number) value = as_number(value, node);
    if (takes == Takes::Condition) value = as_condition(value, node);
    if (value.type.kind == Kind::List)
      node.spot.fail("an array cannot be aggregated. Take one element, as in split(s, ',')[0]");
    call.types.push_back(value.type);
    arguments_.push_back({value, "--agg " + quote(aggregate.label)});
  }
  calls_.push_back(std::move(call));
}

Headings Job::table_headings() const {
  using Gives = AggregateFunction::Gives;
  Headings headings = {time_heading("window_start", timing_.times),
                       time_heading("window_end", timing_.times)};
  for (const Query::Key& key : query_.keys) headings.push_back({key.header});
  for (size_t i = 0; i < calls_.size(); ++i) {
    const Gives gives = query_.aggregates[i].function->gives;
    Holds holds = gives == Gives::List ? Holds::Json : Holds::Number;
    if (gives == Gives::Time) holds = headings[0].holds;
    if (gives == Gives::FirstArgument) holds = holds_of(calls_[i].types[0]);
    headings.push_back({query_.aggregates[i].header, holds, true});
  }
  return headings;
}

Headings Job::record_headings() const {
  Headings headings;
  for (const size_t position : query_.record) headings.push_back({query_.names[position]});
  return headings;
}

Accumulators Job::make_accumulators() const {
  Accumulators accumulators;
  if (needs_.values == Needs::Values::Records) accumulators.push_back(accumulate_records());
  if (needs_.values == Needs::Values::LineNumbers) accumulators.push_back(accumulate_lines());
  if (needs_.values != Needs::Values::Aggregates) return accumulators;
  for (size_t i = 0; i < calls_.size(); ++i)
    accumulators.push_back(query_.aggregates[i].function->make(calls_[i]));
  return accumulators;
}

}  // namespace windowcli
