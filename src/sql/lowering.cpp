#include "aggregate/sql_functions.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/cast.h"
#include "sql/planner.h"
#include "sql/row_bytes.h"
#include "sql/ticks.h"

namespace windowcli {
namespace {

Heading heading_of(const std::string& name, const Type& type, bool is_measure) {
  return {name, holds_of(type), is_measure, false, type.kind};
}

class Lowering {
 public:
  Lowering(Relation result, const Planner& planner)
      : result_(std::move(result)), scans_(planner.scans()), variables_(planner.variables()) {}

  Query lower() {
    query_.dialect = variables_.dialect;
    prune();
    begin_chain(result_.scan, 0);
    for (size_t i = 0; i < result_.stages.size(); ++i) {
      switch (const SqlStage& stage = result_.stages[i]; stage.kind) {
        case SqlStage::Kind::Scan: begin_chain(stage.scan, i + 1); break;
        case SqlStage::Kind::JoinInput: lower_join_input(stage); break;
        case SqlStage::Kind::Join: lower_join(stage); break;
        default:
          lower_stage(
              stage, carried_[i],
              i + 1 < result_.stages.size() && result_.stages[i + 1].kind == SqlStage::Kind::JoinInput);
      }
    }
    lower_result();
    return std::move(query_);
  }

 private:
  // A side of a join that waits for the other.
  struct JoinSide {
    std::vector<size_t> variables;
    std::vector<Type> types;
    JoinLegend::Input legend;
    bool has_watermark = true;
    bool drops_late_rows = true;
    std::string own_condition;
  };

  Query::Source& source() { return query_.sources[source_]; }
  // Then the rows are read as they are, and each chain has its own first projection.
  bool is_shared(const Planner::Scan& scan) const {
    return count_if(scans_, [&](const Planner::Scan& other) { return other.table == scan.table; }) > 1;
  }
  bool is_at_intake() const { return is_at_source_ && !is_shared(*scan_); }

  void begin_chain(size_t scan, size_t first_stage) {
    scan_ = &scans_[scan];
    const auto [known, is_new] = sources_.try_emplace(scan_->table, query_.sources.size());
    source_ = known->second;
    if (is_new) query_.sources.push_back({.table = scan_->table->name.text, .options = scan_->options});
    if (scan_->is_inferred) source().inferred_columns = scan_->table->columns;
    if (source().options.emits_watermark_by_row != scan_->options.emits_watermark_by_row)
      scan_->table->name.location.fail_unsupported("one table that is read with two kinds of watermark");
    if (scans_.size() > 1) query_.nodes.emplace_back(ScanNode{source_});
    is_at_source_ = keeps_lines_ = true;
    input_keys_ = 0;
    for (size_t i = first_stage; i < result_.stages.size(); ++i) {
      const SqlStage& stage = result_.stages[i];
      if (stage.time && !source().intake.time) lower_times(stage);
      if (stage.time || stage.kind == SqlStage::Kind::JoinInput) break;
    }
  }

  // From the result back to the source: what does each stage have to compute, and to pass on?
  void prune() {
    VariableSet needed;
    const auto need = [&](const NodePtr& value) {
      if (value) collect_variables(*value, needed);
    };
    const auto provide = [&](const NodePtr& variable) {
      return variable && needed.erase(Variables::index_of(*variable)) > 0;
    };
    for (const SqlColumn& column : result_.columns) need(column.value);
    for (const SqlFilter& filter : result_.filters) need(filter.condition);
    carried_.resize(result_.stages.size());
    std::vector<VariableSet> of_left_sides;
    for (size_t i = result_.stages.size(); i-- > 0;) {
      SqlStage& stage = result_.stages[i];
      if (stage.kind == SqlStage::Kind::Scan) {
        needed = std::move(of_left_sides.back());
        of_left_sides.pop_back();
        continue;
      }
      if (stage.kind == SqlStage::Kind::JoinInput) {
        std::erase_if(stage.computed, [&](const SqlStage::Key& column) { return !provide(column.variable); });
        if (stage.side == kRight) of_left_sides.push_back(needed);
      }
      std::erase_if(stage.aggregates,
                    [&](const SqlStage::Aggregate& aggregate) { return !provide(aggregate.variable); });
      if (stage.passage) {
        if (!provide(stage.passage->number)) stage.passage->number = nullptr;
        std::erase_if(stage.computed, [&](const SqlStage::Key& column) { return !provide(column.variable); });
        if (const auto& bounds = stage.bounds) {
          for (const NodePtr& bound : {bounds->start, bounds->end, bounds->time}) provide(bound);
        }
        carried_[i] = needed;
        for (const SortItem& item : stage.passage->order) need(item.value);
      } else if (stage.kind != SqlStage::Kind::Join) {
        needed.clear();
      }
      if (stage.kind == SqlStage::Kind::JoinInput && stage.bounds) {
        need(stage.bounds->start);
        need(stage.bounds->end);
      }
      need(stage.time);
      need(stage.gap);
      need(stage.own_condition);
      for (const SqlStage::Key& column : stage.computed) need(column.value);
      for (const SqlFilter& filter : stage.filters) need(filter.condition);
      for (const SqlStage::Key& key : stage.keys) need(key.value);
      for (const SqlStage::Aggregate& aggregate : stage.aggregates)
        std::for_each(aggregate.arguments.begin(), aggregate.arguments.end(), need);
    }
  }

  // The first stage that follows a time says which time the source keeps.
  void lower_times(const SqlStage& timed) {
    if (is_spark_ && !scan_->event_time) return;
    source().follows_processing_time = timed.time_role == SqlColumn::Role::ProcessingTime;
    const Node& time = source().follows_processing_time ? *scan_->processing_time : *scan_->event_time;
    const Expression value = compiled(time);
    source().times_are_instants = value.type.shows_offset;
    if (source().follows_processing_time) {
      source().intake.time = labelled(in_ticks(value), "the processing time", true);
      source().lag = 0;
      return;
    }
    const std::optional<WatermarkDefinition>& watermark = source().watermark = scan_->table->watermark;
    source().intake.time =
        labelled(in_ticks(value), "the event time" + (watermark ? ' ' + quote(watermark->column.text) : ""),
                 !is_spark_);
    // A join's condition may have no use for the time.
    source().skips_rows_without_time = is_spark_ && timed.kind != SqlStage::Kind::JoinInput;
    if (!scan_->watermark) return;
    const Node& given = *scan_->watermark;
    const bool is_shifted =
        (is_call(given, "-") || is_call(given, "+")) && is_same_expression(*given.arguments[0], time) &&
        given.arguments[1]->form == Node::Form::Interval && given.arguments[1]->type.kind == Kind::Interval;
    if (is_shifted) {
      source().lag = given.arguments[1]->amount / (given.text == "-" ? kMicrosPerMilli : -kMicrosPerMilli);
    } else if (is_same_expression(given, time)) {
      source().lag = 0;
    } else {
      source().computed_watermark = labelled(in_ticks(compiled(given)), "the watermark");
    }
  }

  size_t input_of(size_t variable) {
    const Query::Input& input = *variables_[variable].input;
    std::vector<Query::Input>& inputs = source().inputs;
    const auto known = find_if(inputs, [&](const Query::Input& other) {
      return other.name.text == input.name.text && other.is_processing_time == input.is_processing_time &&
             other.type == input.type;
    });
    if (known != inputs.end()) return known - inputs.begin();
    if (is_shared(*scan_)) source().intake.columns.push_back({column_expression(input.type, inputs.size())});
    inputs.push_back(input);
    return inputs.size() - 1;
  }

  Expression value_of(size_t variable) {
    if (!is_at_source_) return layout_.at(variable);
    const size_t position = input_of(variable);
    source().inputs[position].is_parsed = true;
    if (std::count(reads_.begin(), reads_.end(), position) == 0) reads_.push_back(position);
    return column_expression(variables_[variable].type, position);
  }

  Expression compiled(const Node& value) {
    return compile(
        value, variables_.dialect,
        [this](const Node& variable) { return value_of(Variables::index_of(variable)); }, variables_.zone);
  }

  // Of the expression that was compiled last.
  Computed labelled(const Expression& value, const std::string& label = {}, bool is_required = false) {
    return {value, label, is_required, variables_.dialect, std::exchange(reads_, {})};
  }

  const std::string& name_of(const NodePtr& variable) const { return variables_[*variable].name; }

  ProjectNode start_projection(std::vector<SqlFilter> filters, StageLegend& legend) {
    const auto above = std::stable_partition(
        filters.begin(), filters.end(), [](const SqlFilter& filter) { return filter.is_below_watermark; });
    if (const std::vector<SqlFilter> below(filters.begin(), above); !below.empty()) {
      source().filter = condition_of(below);
      source().filter_text = text_of(below);
      filters.erase(filters.begin(), above);
    }
    ProjectNode projection = is_at_intake() ? source().intake : ProjectNode{input_keys_};
    legend.filter = std::exchange(unshown_filter_, "");
    if (filters.empty()) return projection;
    legend.filter += (legend.filter.empty() ? "" : " AND ") + text_of(filters);
    projection.filter = condition_of(filters);
    return projection;
  }

  static std::string text_of(const std::vector<SqlFilter>& filters) {
    Names texts;
    for (const SqlFilter& filter : filters) texts.push_back(filter.text);
    return printable(join(texts, " AND "));
  }

  Computed condition_of(const std::vector<SqlFilter>& filters) {
    std::vector<NodePtr> conditions;
    conditions.reserve(filters.size());
    for (const SqlFilter& filter : filters) conditions.push_back(filter.condition);
    const NodePtr all =
        conditions.size() == 1 ? conditions[0] : call_node("and", conditions[0]->location, conditions);
    return labelled(as_condition(compiled(*all), *all), "the condition " + text_of(filters));
  }

  void add_projection(ProjectNode projection) {
    if (is_at_intake()) {
      source().intake = std::move(projection);
    } else {
      query_.nodes.emplace_back(std::move(projection));
    }
    is_at_source_ = false;
  }

  void add_tap(StageLegend legend) {
    query_.nodes.emplace_back(TapNode{query_.stages.size()});
    legend.source = source_;
    query_.stages.push_back(std::move(legend));
  }

  void project_keys(const SqlStage& stage, ProjectNode& projection) {
    for (const SqlStage::Key& key : stage.keys) {
      const bool is_plain = is_at_intake() && key.value->form == Node::Form::Column &&
                            variables_[*key.value].type.kind == Kind::Text;
      if (is_at_intake())
        source().plain_keys.push_back(is_plain ? std::optional(input_of(Variables::index_of(*key.value)))
                                               : std::nullopt);
      projection.keys.push_back(labelled(is_plain ? Expression() : compiled(*key.value),
                                         "the key " + printable(name_of(key.variable))));
    }
  }

  void project_time(const SqlStage& stage, ProjectNode& projection) {
    if (stage.windows.has_row_gaps) {
      const Expression time = compiled(*stage.time);
      projection.gap = labelled(gap_in_ticks(time, compiled(*stage.gap)), "the gap of the session");
    }
    if (!stage.time || is_at_source_) return;
    Expression ticks = in_ticks(compiled(*stage.time));
    if (const std::optional<WindowRule>& given = stage.given_windows)
      ticks = lift(
          kBigInt,
          [rule = *given](Tick end) {
            return rule.end_of({end, end}) - 1;
          },
          ticks);
    projection.time = {ticks, "the event time", true, variables_.dialect};
  }

  std::vector<AggregateCall> project_arguments(const SqlStage& stage, ProjectNode& projection) {
    std::vector<AggregateCall> calls;
    for (const SqlStage::Aggregate& aggregate : stage.aggregates) {
      calls.emplace_back(aggregate.call).first_argument = projection.columns.size();
      for (const NodePtr& argument : aggregate.arguments)
        projection.columns.push_back(
            labelled(compiled(*argument), "the argument of " + aggregate.call.label));
    }
    return calls;
  }

  // Adds the encoded row, and returns its types. A row has at least one value, so that it takes room.
  std::vector<Type> project_encoded(Expressions values, ProjectNode& projection,
                                    const std::string& label = {}) {
    if (values.empty()) values.push_back(null_of(kBool));
    std::vector<Type> types;
    for (const Expression& value : values) types.push_back(value.type);
    projection.columns.push_back(labelled(as_encoded_row(values), label));
    return types;
  }

  // The same for the variables that pass through, and then their sort key.
  std::vector<Type> project_rows(const SqlStage::Passage& passage, const VariableSet& carried,
                                 ProjectNode& projection) {
    Expressions values;
    for (const size_t variable : carried) values.push_back(value_of(variable));
    std::vector<Type> types = project_encoded(std::move(values), projection);

    Expressions sorted;
    std::vector<SortOrder> orders;
    for (const SortItem& item : passage.order) {
      sorted.push_back(compiled(*item.value));
      orders.push_back(item.order);
    }
    projection.columns.push_back(labelled(as_sort_key(sorted, orders), "a value of ORDER BY"));
    return types;
  }

  void lower_join_input(const SqlStage& stage) {
    StageLegend shown;
    ProjectNode projection = start_projection(stage.filters, shown);
    JoinSide& side = join_sides_.emplace_back();
    side.legend = {keeps_lines_ ? std::optional(source_) : std::nullopt, stage.title, shown.filter};
    project_time(stage, projection);
    project_keys(stage, projection);
    for (const SqlStage::Key& key : stage.keys) side.legend.keys.push_back(name_of(key.variable));
    Expressions values;
    for (const SqlStage::Key& column : stage.computed) {
      if (values.emplace_back(compiled(*column.value)).type.kind == Kind::List)
        column.value->location.fail_unsupported("an ARRAY that is computed below a join");
      side.variables.push_back(Variables::index_of(*column.variable));
      side.legend.columns.push_back(name_of(column.variable));
    }
    side.types = project_encoded(std::move(values), projection, "a column of the join");
    for (const NodePtr& bound :
         stage.bounds ? std::vector{stage.bounds->start, stage.bounds->end} : std::vector<NodePtr>())
      projection.columns.push_back(labelled(in_ticks(compiled(*bound)), "the bound of a window", true));
    if (is_spark_) describe_spark_side(stage, projection, side);
    add_projection(std::move(projection));
  }

  void describe_spark_side(const SqlStage& stage, ProjectNode& projection, JoinSide& side) {
    side.has_watermark = source().watermark.has_value();
    // Once the time has been pruned, the join cannot tell that a row is late.
    side.drops_late_rows = stage.bounds || stage.join.kind == JoinShape::Kind::Interval ||
                           any_of(stage.computed, [&](const SqlStage::Key& column) {
                             return stage.time && is_same_expression(*column.value, *stage.time);
                           });
    if (!stage.own_condition) return;
    side.own_condition = stage.own_condition_text;
    projection.columns.push_back(condition_of({{stage.own_condition, stage.own_condition_text}}));
  }

  void lower_join(const SqlStage& stage) {
    StageLegend legend{.title = stage.title, .join = query_.joins.size()};
    JoinLegend& described =
        query_.joins.emplace_back(JoinLegend{query_.nodes.size(), {}, text_of(stage.filters)});
    JoinNode node{{stage.join}};
    layout_.clear();
    for (const Side side : kSides) {
      const JoinSide& input = join_sides_[join_sides_.size() - 2 + side];
      for (const size_t variable : input.variables) place(variable, legend);
      if (input.variables.empty()) legend.columns.emplace_back();
      node.row_types[side] = input.types;
      described.inputs[side] = input.legend;
      node.rule.has_watermark[side] = input.has_watermark;
      node.rule.drops_late_rows[side] = input.drops_late_rows;
      node.tests_rows[side] = !input.own_condition.empty();
      if (node.tests_rows[side])
        described.condition += (described.condition.empty() ? "" : " AND ") + printable(input.own_condition);
    }
    join_sides_.resize(join_sides_.size() - 2);
    if (!stage.filters.empty()) node.condition = condition_of(stage.filters);
    if (!stage.join.emits_pairs())
      std::fill(legend.columns.begin() + std::ssize(node.row_types[kLeft]), legend.columns.end(), "");
    query_.nodes.emplace_back(std::move(node));
    input_keys_ = 0;
    keeps_lines_ = false;
    add_tap(std::move(legend));
  }

  void lower_stage(const SqlStage& stage, const VariableSet& carried, bool feeds_join) {
    keeps_lines_ &= keeps_columns(stage) || (stage.kind == SqlStage::Kind::WindowTable && feeds_join);
    StageLegend legend{stage.title};
    ProjectNode projection = start_projection(stage.filters, legend);
    project_time(stage, projection);
    project_keys(stage, projection);
    for (const SqlStage::Key& key : stage.keys) legend.partition.push_back(name_of(key.variable));
    std::vector<AggregateCall> calls = project_arguments(stage, projection);
    const size_t rows_column = projection.columns.size();
    std::vector<Type> row_types;
    if (keeps_columns(stage)) {
      for (const SqlStage::Key& column : stage.computed)
        projection.columns.push_back(
            labelled(compiled(*column.value), "column " + quote(name_of(column.variable))));
      for (const size_t variable : carried) projection.columns.push_back(labelled(value_of(variable)));
    } else if (stage.passage) {
      row_types = project_rows(*stage.passage, carried, projection);
    }
    add_projection(std::move(projection));

    layout_.clear();
    for (const SqlStage::Aggregate& aggregate : stage.aggregates)
      place(Variables::index_of(*aggregate.variable), legend);
    for (const SqlStage::Key& column : stage.computed) place(Variables::index_of(*column.variable), legend);
    switch (stage.kind) {
      case SqlStage::Kind::Scan:
      case SqlStage::Kind::JoinInput:
      case SqlStage::Kind::Join:
      case SqlStage::Kind::Projection: break;
      case SqlStage::Kind::Window: add_window(stage, std::move(calls), rows_column, row_types, legend); break;
      case SqlStage::Kind::WindowTable:
        query_.nodes.emplace_back(WindowTableNode{stage.windows, row_types, feeds_join && keeps_lines_});
        break;
      case SqlStage::Kind::Group:
        query_.nodes.emplace_back(GroupNode{std::move(calls), stage.grouping_sets, stage.takes_retractions,
                                            &stage == &result_.stages.back(), is_spark_});
        break;
      case SqlStage::Kind::LastResult:
        query_.nodes.emplace_back(LastResultNode{row_types, stage.follows_filter});
        break;
      case SqlStage::Kind::FirstRow: query_.nodes.emplace_back(FirstRowNode{}); break;
      case SqlStage::Kind::TopN: {
        const RowSelection& selection = stage.passage->selection;
        query_.nodes.emplace_back(TopNNode{row_types, selection.limit, selection.newest_first,
                                           stage.takes_retractions, stage.passage->number != nullptr});
      }
    }
    if (stage.passage) place_rows(stage, carried, legend);
    place_keys_and_bounds(stage, legend);
    // It is no stage that the user wrote, so the next one shows its filter.
    if (stage.kind == SqlStage::Kind::Projection || stage.kind == SqlStage::Kind::LastResult) {
      unshown_filter_ = legend.filter;
    } else {
      add_tap(std::move(legend));
    }
  }

  // Its rows go on as columns, and not encoded.
  static bool keeps_columns(const SqlStage& stage) {
    return stage.kind == SqlStage::Kind::FirstRow || stage.kind == SqlStage::Kind::Projection;
  }

  void add_window(const SqlStage& stage, std::vector<AggregateCall> calls, size_t rows_column,
                  const std::vector<Type>& row_types, StageLegend& legend) {
    // Where the rows are all that it keeps, their count gives its firings something to show.
    if (stage.passage && calls.empty()) {
      calls.push_back({&aggregate_functions().front()});
      legend.columns.emplace_back();
    }
    legend.window_node = query_.nodes.size();
    const bool is_first = !query_.first_window && scans_.size() == 1;
    legend.repeats_firings = is_first && !stage.passage;
    if (is_first) describe_first_window(stage, calls);
    UnnestNode unnest{.row_types = row_types};
    for (const AggregateCall& call : calls) unnest.result_types.push_back(call.result_type());
    if (stage.passage)
      calls.push_back({.function = &top_rows_function(),
                       .first_argument = rows_column,
                       .types = {kText, kText},
                       .selection = stage.passage->selection});
    LatenessRule lateness = stage.lateness;
    if (stage.gap && lateness.test != LatenessRule::Test::None)
      lateness.test = LatenessRule::Test::OwnSessionExpired;
    query_.nodes.emplace_back(WindowNode{{.window = stage.windows,
                                          .lateness = lateness,
                                          .end_margin = !is_spark_ || stage.is_due_at_last_tick ? 1 : 0},
                                         std::move(calls),
                                         false,
                                         stage.grouping_sets});
    if (stage.passage) query_.nodes.emplace_back(std::move(unnest));
  }

  void describe_first_window(const SqlStage& stage, const std::vector<AggregateCall>& calls) {
    Query::FirstWindow& first = query_.first_window.emplace(Query::FirstWindow{query_.nodes.size()});
    for (const SqlStage::Key& key : stage.keys) first.headings.push_back({name_of(key.variable)});
    if (stage.set_number) first.headings.push_back({name_of(stage.set_number)});
    first.keys = first.headings.size();
    for (size_t i = 0; i < calls.size(); ++i)
      first.headings.push_back(
          heading_of(i < stage.aggregates.size() ? name_of(stage.aggregates[i].variable) : "rows",
                     calls[i].result_type(), true));
  }

  // The legend has a name for each column of the stage's output, so its size is the place of the next.
  void place(size_t variable, StageLegend& legend) {
    layout_[variable] = column_expression(variables_[variable].type, legend.columns.size());
    legend.columns.push_back(variables_[variable].name);
  }

  void place_rows(const SqlStage& stage, const VariableSet& carried, StageLegend& legend) {
    for (const size_t variable : carried) place(variable, legend);
    const NodePtr& number = stage.passage->number;
    if (keeps_columns(stage)) {
      if (number) layout_[Variables::index_of(*number)] = constant(kBigInt, 1);
      return;
    }
    if (carried.empty()) legend.columns.emplace_back();
    if (number) {
      place(Variables::index_of(*number), legend);
    } else if (stage.kind != SqlStage::Kind::WindowTable) {
      legend.columns.emplace_back();
    }
  }

  void place_keys_and_bounds(const SqlStage& stage, StageLegend& legend) {
    std::vector<NodePtr> keys;
    for (const SqlStage::Key& key : stage.keys) {
      if (!stage.passage) keys.push_back(key.variable);  // rows that pass through have their own values
    }
    if (stage.set_number) keys.push_back(stage.set_number);
    size_t position = legend.columns.size();
    for (const NodePtr& key : keys) {
      legend.keys.push_back(name_of(key));
      layout_[Variables::index_of(*key)] =
          from_cell(column_expression(kText, position++), variables_[*key].type);
    }
    input_keys_ = keys.size();
    legend.shows_bounds = stage.bounds.has_value();
    if (!stage.bounds) return;
    const auto add = [&](const NodePtr& bound, size_t column, bool is_last_instant) {
      layout_[Variables::index_of(*bound)] =
          from_ticks(column_expression(kBigInt, column), variables_[*bound].type, is_last_instant,
                     stage.windows.zone, variables_.dialect);
    };
    add(stage.bounds->start, position, false);
    add(stage.bounds->end, position + 1, false);
    add(stage.bounds->time, position + 1, true);
  }

  // A key travels as it prints, and that reads back exactly.
  static Expression from_cell(const Expression& text, const Type& type) {
    Expression value = type.kind == Kind::Null
                           ? null_of(type)
                           : cast(text, {type, type.precision}, Dialect::Exact).value_or(text);
    value.type = type;
    return value;
  }

  void lower_result() {
    StageLegend legend{"the result"};
    ProjectNode projection = start_projection(result_.filters, legend);
    for (const SqlColumn& column : result_.columns) {
      const Computed& computed = projection.columns.emplace_back(labelled(
          compiled(*column.value),
          (column.declared.is_required ? "the sink's NOT NULL column " : "column ") + quote(column.name),
          column.declared.is_required));
      query_.types.push_back(computed.value.type);
      query_.headings.push_back(heading_of(column.name, computed.value.type, column.is_measure));
      if (is_one_of(column.declared.opaque, {"ROW", "ARRAY", "MAP"}))
        query_.headings.back().holds = Heading::Holds::Json;
      legend.columns.push_back(column.name);
    }
    add_projection(std::move(projection));
    add_tap(std::move(legend));
    query_.is_updating = result_.is_updating;

    if (result_.stages.size() != 1 || result_.stages[0].passage || !result_.stages[0].bounds ||
        result_.columns.size() < 3 || result_.is_updating)
      return;
    const SqlStage::Bounds& bounds = *result_.stages[0].bounds;
    query_.leads_with_window = is_same_expression(*result_.columns[0].value, *bounds.start) &&
                               is_same_expression(*result_.columns[1].value, *bounds.end);
  }

  Relation result_;
  const std::vector<Planner::Scan>& scans_;
  const Variables& variables_;
  const bool is_spark_ = is_spark_script(variables_.dialect);
  std::vector<VariableSet> carried_;  // by stage
  Query query_;

  std::map<const TableDefinition*, size_t> sources_;
  const Planner::Scan* scan_ = nullptr;  // of the current chain
  size_t source_ = 0;
  std::vector<JoinSide> join_sides_;

  // Where the variables are, in the output of the last stage so far.
  bool is_at_source_ = true;
  bool keeps_lines_ = true;
  std::vector<size_t> reads_;
  std::map<size_t, Expression> layout_;
  size_t input_keys_ = 0;
  std::string unshown_filter_;
};

}  // namespace

Query lower(const Relation& result, const Planner& planner) { return Lowering(result, planner).lower(); }

}  // namespace windowcli
