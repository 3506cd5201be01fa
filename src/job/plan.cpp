#include "job/plan.h"

#include <set>

#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/lift.h"
#include "job/row_gaps.h"

namespace windowcli {
namespace {

using Takes = AggregateFunction::Takes;
using Holds = Heading::Holds;

Number fraction_of(const Expression& value, const Node& node) {
  constexpr int kMostDecimals = 12;
  const std::optional<Number> fraction = parse_number(constant_text(value).value_or(""));
  const bool is_valid = fraction && fraction->digits >= 0 && fraction->scale() <= kMostDecimals &&
                        (fraction->whole_digits() == 0 || (fraction->digits == 1 && fraction->exponent == 0));
  if (!is_valid)
    node.location.fail("this must be a number from 0 to 1, such as 0.95, with at most 12 decimals");
  return *fraction;
}

// Then 007 and 7 are one key.
bool is_declared_as_value(const Binding& binding, const Node& column) {
  const auto declared = binding.declared.find(binding.position_of(column));
  return declared != binding.declared.end() && declared->second.kind != Kind::Text;
}

// All that a row must meet to reach the first window.
std::string filters_before_windows(const Query& query) {
  Names filters;
  for (const StageLegend& stage : query.stages) {
    if (!stage.filter.empty()) filters.push_back(stage.filter);
    if (stage.window_node) break;
    filters.push_back(fmt::format("the stage '{}'", stage.title));
  }
  return listed(filters, "or");
}

std::optional<Setting> patience_setting(const Job& job) {
  if (job.has(Setting::ExactlyOnce)) return Setting::Shift;
  if (job.engine->has(Setting::Cutoff)) return Setting::Cutoff;
  return job.engine->has(Setting::Lag) && !job.has(Setting::Watermark) ? std::optional(Setting::Lag)
                                                                       : std::nullopt;
}

}  // namespace

Demand demand_of(Takes takes) {
  return takes == Takes::Number ? Demand::Number : takes == Takes::Label ? Demand::Label : Demand::Value;
}

Plan::Plan(const Job& job, const Needs& needs, const Binding& binding, const InferredSchema& schema,
           const Spelling& spelling)
    : job_(job), needs_(needs), binding_(binding), scan_(binding, schema, spelling) {
  try {
    job.query ? take_query(job.source()) : compile_expressions();
    source_filter_ = condition(binding.source_where, "--source-where");
  } catch (const Error& error) {
    throw ValueError(error.what());  // a type may be wrong only in the guess
  }
  if (computed_time_) {
    time_reader_ = scan_.reader_for_computed_times(computed_time_->value.type);
  } else if (binding.time) {
    time_reader_ = scan_.reader_for(binding.position_of(*binding.time), Demand::Time);
  }
  if (binding.stamp) stamp_reader_ = scan_.reader_for(*binding.stamp, Demand::Time);
  if (binding.watermark) watermark_reader_ = scan_.reader_for(*binding.watermark, Demand::Time);
  timing_ = make_timing(job, {time_reader_, stamp_reader_, watermark_reader_, schema.least_time_decimals,
                              schema.least_stamp_decimals});
  partitions_.add(job.named_partitions);

  if (job.query || job.join) return;
  try {
    if (binding.gap && intake_.gap) check_gap_type(*binding.gap, intake_.gap->value.type, timing_.times);
    if (!binding.results_are_aggregates)
      results_ = project_results(job, binding, table_headings(), calls_, timing_.times, timing_.bounds);
  } catch (const Error& error) {
    throw ValueError(error.what());
  }
  std::set<std::string> names;
  for (const Heading& heading : results_ ? results_->headings : table_headings()) {
    if (names.insert(heading.name).second) continue;
    fail(
        "two columns of the result would be named {}. "
        "Name one of them, as in --agg 'n=count()' or --key 'k=column'",
        quote(heading.name));
  }
}

void Plan::take_query(const Query::Source& query) {
  for (size_t i = 0; i < query.inputs.size(); ++i) {
    const Query::Input& input = query.inputs[i];
    Spelling spelling = scan_.spelling();
    if (!spelling.zone) spelling.zone = query.options.zone;
    // Flink's own unit, which is that of Kafka's timestamps too.
    constexpr int kMilliDecimals = 3;
    spelling.epoch_decimals = input.is_processing_time ? job_.stamp_unit_decimals : job_.unit_decimals;
    if (!spelling.epoch_decimals && (input.is_processing_time || input.metadata_key))
      spelling.epoch_decimals = kMilliDecimals;
    scan_.declare(binding_.query_inputs[i], input.type, std::move(spelling),
                  input.is_parsed || !binding_.query_inputs[i]);
  }
  intake_ = query.intake;
  if (uses_computed_watermark(job_)) computed_watermark_ = query.computed_watermark;
  for (size_t i = 0; i < query.plain_keys.size(); ++i) {
    const std::optional<size_t>& input = query.plain_keys[i];
    plain_keys_.push_back(input ? binding_.query_inputs[*input] : std::nullopt);
    if (input) intake_.keys[i].value = column_expression(kText, *input);
  }
  time_reader_ = timing_reader_of(query);
}

Computed Plan::compile(const Node& node, Dialect dialect, Demand if_bare, const std::string& label) {
  Computed computed{scan_.compile(node, dialect, if_bare), label, false, dialect};
  Names columns;
  collect_columns(node, columns);
  for (const std::string& name : columns)
    computed.reads.push_back(binding_.position_of(*column_node("", name)));
  return computed;
}

std::optional<Computed> Plan::condition(const NodePtr& node, const std::string& flag) {
  if (!node) return std::nullopt;
  Computed computed = compile(*node, Dialect::Spark, Demand::SparkValue, flag);
  computed.value = as_condition(computed.value, *node);
  return computed;
}

void Plan::compile_expressions() {
  if (binding_.time_is_expression())
    computed_time_ = compile(*binding_.time, Dialect::Exact, Demand::Value, "--event-time");
  intake_.filter = condition(binding_.where, "--where");
  when_ = condition(binding_.when, "--when");
  if (binding_.gap) intake_.gap = compile(*binding_.gap, Dialect::Exact, Demand::Value, "--session");
  for (const auto& [header, value] : binding_.keys) {
    const bool is_plain = value->form == Node::Form::Column && !is_declared_as_value(binding_, *value);
    plain_keys_.push_back(is_plain ? std::optional(binding_.position_of(*value)) : std::nullopt);
    intake_.keys.push_back(is_plain ? Computed()
                                    : compile(*value, Dialect::Exact, Demand::Value,
                                              (job_.join ? "--on " : "--key ") + quote(header)));
  }
  for (const Binding::Aggregate& aggregate : binding_.aggregates) compile_aggregate(aggregate);
}

void Plan::compile_aggregate(const Binding::Aggregate& aggregate) {
  AggregateCall call{aggregate.function, "--agg " + quote(aggregate.label), intake_.columns.size()};
  for (size_t i = 0; i < aggregate.arguments.size(); ++i) {
    const Node& node = *aggregate.arguments[i];
    const Takes takes = aggregate.function->arguments[i];
    Computed argument = compile(node, Dialect::Exact, demand_of(takes), call.label);
    Expression& value = argument.value;
    if (takes == Takes::Fraction) {
      call.fraction = fraction_of(value, node);
      continue;
    }
    if (takes == Takes::Number) value = as_number(value, node);
    if (takes == Takes::Condition) value = as_condition(value, node);
    if (value.type.kind == Kind::List)
      node.location.fail("an array cannot be aggregated. Take one element, as in split(s, ',')[0]");
    call.types.push_back(value.type);
    intake_.columns.push_back(std::move(argument));
  }
  calls_.push_back(std::move(call));
}

Headings Plan::table_headings() const {
  using Gives = AggregateFunction::Gives;
  Headings headings = {time_heading("window_start", timing_.times),
                       time_heading("window_end", timing_.times)};
  if (job_.query && job_.query->first_window) {
    const Headings& rest = job_.query->first_window->headings;
    headings.insert(headings.end(), rest.begin(), rest.end());
  }
  for (const Binding::Key& key : binding_.keys) headings.push_back({key.header});
  for (size_t i = 0; i < calls_.size(); ++i) {
    const Gives gives = binding_.aggregates[i].function->gives;
    Holds holds = gives == Gives::List ? Holds::Json : Holds::Number;
    if (gives == Gives::Time) holds = headings[0].holds;
    if (gives == Gives::FirstArgument) holds = holds_of(calls_[i].types[0]);
    headings.push_back({binding_.aggregates[i].header, holds, true, gives == Gives::Time,
                        gives == Gives::Time ? Kind::Null : calls_[i].result_type().kind});
  }
  return headings;
}

Graph Plan::graph() const {
  const Query* query = job_.query.get();
  Graph graph{rules().watermark, binding_.partition ? std::optional(partitions_.size()) : std::nullopt,
              query != nullptr ? nodes_of(job_, timing_)
                               : std::vector<OperatorNode>{WindowNode{rules(), calls_, takes_retractions()}}};
  if (results_ && needs_.reach != Needs::Reach::FirstWindow) {
    graph.nodes.emplace_back(results_->node);
    graph.nodes.emplace_back(TapNode{0});
  }
  if (needs_.reach == Needs::Reach::End || (query == nullptr && needs_.reach == Needs::Reach::WindowResults))
    return graph;

  graph.nodes.resize(query == nullptr ? 1 : query->first_window ? query->first_window->node + 1 : 0);
  if (graph.nodes.empty()) return graph;
  std::vector<AggregateCall>& aggregates = std::get<WindowNode>(graph.nodes.back()).aggregates;
  if (query != nullptr) aggregates.resize(query->first_window->headings.size() - query->first_window->keys);
  if (needs_.values == Needs::Values::None) aggregates.clear();
  if (needs_.values == Needs::Values::Records) aggregates = {collect_records()};
  if (needs_.values == Needs::Values::LineNumbers) aggregates = {collect_lines()};
  return graph;
}

Legend Plan::result_legend() const {
  Legend result = legend();
  if (results_ && needs_.reach != Needs::Reach::FirstWindow) result.headings = results_->headings;
  if (job_.query && !job_.has_joins() && needs_.reach == Needs::Reach::End)
    result.headings = job_.query->headings;
  return result;
}

Legend Plan::legend() const {
  constexpr std::array<std::string_view, 3> kTimeNames = {"event time", "ingestion time", "processing time"};
  Legend legend{
      .times = timing_.times,
      .bounds = timing_.bounds,
      .stamps = timing_.stamps,
      .time_rule = timing_.time_rule,
      .time_format = job_.time_format,
      .files = binding_.files,
      .headings = table_headings(),
      .keys = job_.query && job_.has_windows() ? job_.query->first_window->keys : binding_.keys.size(),
      .engine = job_.engine->name(),
      .time_name = kTimeNames.at(static_cast<size_t>(job_.domain)),
      .windows = rules().window,
      .watermark = rules().watermark,
      .lateness = rules().lateness,
      .trigger = rules().trigger,
      .has_only_processing_time = job_.engine->input.has_only_processing_time(),
      .has_numbered_batches = !binding_.stamp || job_.batch_rows,
      .partitions = binding_.partition ? &partitions_ : nullptr,
      .partitioning = job_.partitioning(),
      .patience = patience_setting(job_)};
  if (job_.query) {
    legend.stages = job_.query->stages;
    legend.has_windows = job_.has_windows();
    legend.filter_name = legend.has_windows ? filters_before_windows(*job_.query) : "";
    if (const std::string& own = job_.source().filter_text; !own.empty())
      legend.source_filter_name = own + (source_filter_ ? " or --source-where" : "");
    if (job_.source().follows_processing_time) legend.time_name = kTimeNames.back();
    if (computed_watermark_) legend.patience.reset();
  }
  if (results_) legend.stages = {results_->stage};
  const auto first = find_if(legend.stages, [](const StageLegend& stage) { return stage.window_node; });
  if (!legend.stages.empty() && (legend.stages.size() > 2 || !legend.stages.back().filter.empty()))
    legend.of_first_window =
        job_.query ? fmt::format(" of stage {}", first - legend.stages.begin() + 1) : ", before --having,";
  if (legend.patience) legend.patience_value = timing_.request.or_zero(*legend.patience);
  for (const size_t column : binding_.record_columns)
    legend.record_headings.push_back({binding_.header[column].name});
  const int decimals = timing_.stamps.decimals + timing_.stamp_unit_decimals;
  if (job_.stamp_unit_decimals && !legend.has_numbered_batches && !timing_.stamps.is_date_time &&
      decimals <= kNanoDigits)
    legend.stamp_dates = TimeScale{true, decimals, true, job_.zone};
  if (job_.has_joins()) describe_joins(legend);
  return legend;
}

}  // namespace windowcli
