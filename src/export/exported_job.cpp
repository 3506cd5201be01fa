#include "export/exported_job.h"

#include <absl/functional/function_ref.h>

#include <array>

#include "base/phrases.h"
#include "base/ranges.h"
#include "export/project.h"

namespace windowcli {
namespace {

using Takes = AggregateFunction::Takes;

// Those that depend on the order of rows are missing, since no engine keeps the replay's.
constexpr auto kRecipes = std::to_array<ExportedJob::Recipe>({
    {"count", "count({0})", "COUNT({0})", "pw.reducers.count()", "sql.count({0})"},
    {"count_if", "count_if({0})", "COUNT(*) FILTER (WHERE {0})", "pw.reducers.sum({0})"},
    {"count_distinct", "size(collect_set({0}))", "COUNT(DISTINCT {0})", "sql.count_distinct({0})"},
    {"sum", "sum({0})", "SUM({0})", "pw.reducers.sum({0})", "sql.total({0})"},
    {"avg", "avg({0})", "AVG({0})", "pw.reducers.avg({0})", "sql.mean({0})", true},
    {"sum_distinct", "", "SUM(DISTINCT {0})", "sql.over({0}, lambda values: sum(set(values)))"},
    {"avg_distinct", "", "AVG(DISTINCT {0})", "sql.over({0}, lambda values: statistics.fmean(set(values)))",
     "", true},
    {"min", "min({0})", "MIN({0})", "pw.reducers.min({0})", "sql.over({0}, min)"},
    {"max", "max({0})", "MAX({0})", "pw.reducers.max({0})", "sql.over({0}, max)"},
    {"range", "max({0}) - min({0})", "MAX({0}) - MIN({0})", "pw.reducers.max({0}) - pw.reducers.min({0})",
     "sql.spread({0})"},
    {"stddev", "stddev_samp({0})", "SQRT(EXACT_VAR_SAMP({0}))", "sql.over({0}, statistics.stdev, fewest=2)",
     "", true},
    {"stddev_pop", "stddev_pop({0})", "SQRT(EXACT_VAR_POP({0}))", "sql.over({0}, statistics.pstdev)", "",
     true},
    {"variance", "var_samp({0})", "EXACT_VAR_SAMP({0})", "sql.over({0}, statistics.variance, fewest=2)", "",
     true},
    {"var_pop", "var_pop({0})", "EXACT_VAR_POP({0})", "sql.over({0}, statistics.pvariance)", "", true},
    {"median", "median({0})", "PERCENTILE({0}, 0.5)", "sql.over({0}, statistics.median)", "", true},
    {"percentile", "percentile({0}, {1})", "PERCENTILE({0}, {1})", "sql.percentile({0}, {1})", "", true},
    {"mode", "mode({0}, true)", "", "sql.over({0}, statistics.mode)"},
});

const ExportedJob::Recipe& recipe_for(const Binding::Aggregate& aggregate, const ExportedJob& exported) {
  const std::string_view name = aggregate.function->names[0];
  const auto* recipe =
      find_if(kRecipes, [name](const ExportedJob::Recipe& known) { return known.name == name; });
  if (recipe == kRecipes.end()) {
    fail(
        "--agg {}: {} depends on the order of rows, "
        "which {} does not keep within a window, so it cannot be exported",
        quote(aggregate.label), name, exported.plan.job().engine->name());
  }
  if (exported.target == Target::FlinkSql && recipe->flink.empty())
    fail("--agg {}: flink-sql has no {}. Export for spark or pathway, which do", quote(aggregate.label),
         name);
  if (exported.target == Target::Spark && recipe->spark.empty())
    fail("--agg {}: a streaming job in spark has no {}. Export for flink-sql or pathway, which do",
         quote(aggregate.label), name);
  const Request& request = exported.request();
  if (exported.target == Target::FlinkSql && name == "sum_distinct" &&
      !request.is(WindowRule::Shape::Session) && request.hop != request.size)
    fail("--agg {}: flink-sql cannot plan sum_distinct in windows that slide. Export for pathway, which can",
         quote(aggregate.label));
  return *recipe;
}

bool any_part(const Term& term, absl::FunctionRef<bool(const Term&)> holds) {
  return holds(term) || any_of(term.arguments, [&](const Term& part) { return any_part(part, holds); });
}

bool is_written_otherwise(const Type& type) {
  return type.kind == Kind::Interval || type.kind == Kind::Months || type.kind == Kind::Null;
}

// From a time as the input writes it.
Term as_ticks(Term written, const ColumnReader& reader, const TimeRule& rule, const ExportedJob& exported) {
  const Type& read_as = reader.reading().type;
  if (read_as.kind == Kind::Null)
    written.refuse("this gives no time in any row, so the job cannot be given its type");
  if (written.type.kind == Kind::Text && !written.is_column() &&
      !is_plainly_written(reader, exported.plan.job()))
    written.refuse(
        "the engine cannot read times that are written like these. "
        "It takes plain numbers, and ISO 8601 with an offset or in UTC");
  if (read_as.kind == Kind::Timestamp) return converted(std::move(written), {Kind::Timestamp});

  const bool is_whole = read_as.scale == 0 && (written.type.is_whole() || written.type.kind == Kind::Text);
  Term ticks = converted(std::move(written), is_whole ? Type{Kind::BigInt} : read_as);
  const int shift = rule.tick_decimals - rule.unit_decimals;
  const Type product = {is_whole && shift >= 0 ? Kind::BigInt : Kind::Decimal};
  if (shift != 0)
    ticks =
        call_term("*", product,
                  {ticks, number_term(decimal_text(kPowersOfTen[std::max(shift, 0)], std::max(-shift, 0)))});
  return product.is_whole() ? ticks : converted(call_term("floor", product, {ticks}), {Kind::BigInt});
}

ExportedJob::Key key_of(const Binding::Key& key, const TermMaker& maker, ExportedJob& exported) {
  const Node& node = *key.value;
  Term value = is_taken_as_written(key, exported.plan.binding())
                   ? column_term(maker.input_at(exported.plan.binding().position_of(node)))
                   : maker.make(node, Dialect::Exact, Demand::Value);
  const bool prints_alike = value.type.kind == Kind::Text || value.type.kind == Kind::Bool ||
                            value.type.is_whole() ||
                            (value.type.kind == Kind::Date && exported.target == Target::Spark);
  if (!prints_alike)
    value.refuse(
        fmt::format("the engine writes {} in another way, so it cannot be an exported key. "
                    "Make it text or a whole number",
                    value.type.with_article()));
  // Sinks rely on the columns' names, and such a key has always had one of its own.
  const bool is_json_text_with_nulls =
      value.type.kind == Kind::Text && value.is_nullable && reads_json(exported.plan);
  const bool keeps_name =
      value.is_column() && !is_json_text_with_nulls &&
      none_of(exported.keys, [&](const ExportedJob::Key& other) { return other.name == value.text; });
  return {keeps_name ? value.text : exported.identifiers.like(key.header), value};
}

ExportedJob::Measure measure_of(const Binding::Aggregate& aggregate, const TermMaker& maker,
                                ExportedJob& exported) {
  ExportedJob::Measure measure{exported.identifiers.like(aggregate.header), &recipe_for(aggregate, exported)};
  measure.type = {Kind::BigInt};
  if (aggregate.arguments.empty()) return measure;
  const Takes takes = aggregate.function->arguments[0];
  Term argument = maker.make(*aggregate.arguments[0], Dialect::Exact, demand_of(takes));
  if (takes == Takes::Number && argument.type.kind == Kind::Text)
    argument = {.form = Node::Form::Cast,
                .text = "cast",
                .type = {Kind::Double},
                .arguments = {argument},
                .location = argument.location};
  if (is_written_otherwise(argument.type))
    argument.refuse(
        fmt::format("an aggregate of {} cannot be exported. Make it a number", argument.type.with_article()));
  if (aggregate.arguments.size() > 1)
    measure.fraction = maker.make(*aggregate.arguments[1], Dialect::Exact, Demand::Value).value.value_or("");

  const bool is_float = argument.type.kind == Kind::Double ||
                        (argument.type.kind == Kind::Decimal && exported.target == Target::Pathway);
  exported.is_inexact |=
      measure.recipe->takes_doubles || (is_float && !measure.recipe->name.starts_with("count"));
  AggregateCall call{aggregate.function};
  call.types = {argument.type};
  measure.type = measure.recipe->takes_doubles ? Type{Kind::Double} : call.result_type();
  const bool takes_any_number =
      exported.target == Target::Pathway ||
      (exported.target == Target::FlinkSql && contains(measure.recipe->flink, "EXACT_"));
  measure.argument =
      measure.recipe->takes_doubles && !takes_any_number ? converted(argument, {Kind::Double}) : argument;
  return measure;
}

void add_results(TermMaker maker, ExportedJob& exported) {
  const Binding& binding = exported.plan.binding();
  const auto column = [](const std::string& name, const Type& type) {
    return Term{.form = Node::Form::Column, .text = name, .type = type};
  };
  std::map<std::string, Term> named;
  maker.name_results(named);
  exported.headers = {"window_start", "window_end"};
  for (size_t i = 0; i < exported.keys.size(); ++i) {
    const ExportedJob::Key& key = exported.keys[i];
    exported.headers.push_back(binding.keys[i].header);
    // To the replay's expressions every key is text.
    if (key.value.type.kind == Kind::Text) named[binding.keys[i].header] = column(key.name, key.value.type);
  }
  for (size_t i = 0; i < exported.measures.size(); ++i)
    named[fmt::format("#{}", i)] = column(exported.measures[i].name, exported.measures[i].type);

  for (const auto& [header, written] : binding.results) {
    const bool is_aggregate = written->form == Node::Form::Column && written->text.starts_with('#');
    if (!is_aggregate && exported.target == Target::Pathway)
      written->location.fail(
          "an expression over aggregates cannot be exported for pathway. "
          "Export for spark or flink-sql, which take it");
    const Term value = maker.make(*written, Dialect::Exact, Demand::Value);
    if (is_written_otherwise(value.type))
      written->location.fail(
          fmt::format("{} cannot be an exported result. Make it a number", value.type.with_article()));
    exported.is_inexact |= !is_aggregate && value.type.kind == Kind::Double;
    exported.results.push_back({is_aggregate ? value.text : exported.identifiers.like(header), value});
    exported.headers.push_back(header);
    named[header] = value;
  }
  if (binding.having) exported.having = maker.make(*binding.having, Dialect::Exact, Demand::Value);
}

void add_notes(ExportedJob& exported) {
  const auto wraps = [](const Term& term) {
    return term.type.kind == Kind::Int && !term.is_constant &&
           (term.is_call("+") || term.is_call("-") || term.is_call("*"));
  };
  if (exported.filter && any_part(*exported.filter, wraps))
    exported.notes.emplace_back(
        "the job's whole numbers have 64 bits, so its --where does not wrap at 32 as the replay's does");
  const auto is_rounded = [](const JobInput& input) {
    return input.type.kind == Kind::Double && input.reader->reading().type.kind == Kind::Decimal;
  };
  if (any_of(exported.inputs, is_rounded))
    exported.notes.emplace_back(
        "Pathway has no decimal type, so the job computes with floats where the replay is exact");
  if (exported.is_inexact)
    exported.notes.emplace_back(
        "the engine rounds floats at each step, so the last digits of a result may differ: "
        "compare with --tolerance");
}

}  // namespace

ExportedJob::ExportedJob(const Plan& replayed, const std::vector<JobInput>& job_inputs, Target engine,
                         Identifiers names)
    : plan(replayed), inputs(job_inputs), target(engine), identifiers(std::move(names)) {
  const Binding& binding = plan.binding();
  const TermMaker maker(plan, inputs, target);
  time =
      as_ticks(binding.time_is_expression() ? maker.make(*binding.time, Dialect::Exact, Demand::Value)
                                            : column_term(maker.input_at(binding.position_of(*binding.time))),
               *plan.time_reader(), plan.timing().time_rule, *this);
  if (binding.watermark)
    watermark = as_ticks(column_term(maker.input_at(*binding.watermark)), *plan.watermark_reader(),
                         plan.timing().watermark_rule, *this);
  if (binding.where) filter = maker.make(*binding.where, Dialect::Spark, Demand::SparkValue);
  if (binding.gap) gap = maker.make(*binding.gap, Dialect::Exact, Demand::Value);
  for (const Binding::Key& key : binding.keys) keys.push_back(key_of(key, maker, *this));
  for (const Binding::Aggregate& aggregate : binding.aggregates)
    measures.push_back(measure_of(aggregate, maker, *this));
  add_results(maker, *this);
  add_notes(*this);
}

Names ExportedJob::result_names() const {
  Names names = {"window_start", "window_end"};
  for (const Key& key : keys) names.push_back(key.name);
  for (const Key& result : results) names.push_back(result.name);
  return names;
}

}  // namespace windowcli
