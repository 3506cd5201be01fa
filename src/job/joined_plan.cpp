// The part of Plan that joins the plans of several inputs.
#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/lift.h"
#include "job/join_settings.h"
#include "job/plan.h"
#include "job/script.h"

namespace windowcli {
namespace {

Expression bound_as_text(size_t column, const TimeScale& scale) {
  return {kText, [column, scale](Frame& frame) -> ColumnPtr {
            const auto texts = std::make_shared<Column>(kText, frame.rows);
            const Tick* ticks = frame.columns[column]->values<Tick>();
            auto* out = texts->values<std::string_view>();
            for (size_t row = 0; row < frame.rows; ++row)
              out[row] = row > 0 && ticks[row] == ticks[row - 1]
                             ? out[row - 1]
                             : frame.arena.copy(scale.time_text(ticks[row]));
            return texts;
          }};
}

Names record_names(const Binding& binding) {
  Names names;
  for (const size_t position : binding.record) names.push_back(binding.names[position]);
  return names;
}

}  // namespace

bool Plan::has_rows() const {
  const std::optional<ColumnReader>& reader = job_.query ? stamp_reader_ : time_reader_;
  return !reader || reader->reading().type.kind != Kind::Null;
}

void Plan::join_with(std::vector<const Plan*> inputs) {
  inputs_ = std::move(inputs);
  for (const Plan* input : inputs_) {
    joined_graph_.sources.push_back({input->rules().watermark, input->binding_.partition
                                                                   ? std::optional(input->partitions_.size())
                                                                   : std::nullopt});
  }
  joined_graph_.order = order_of_inputs(job_);
  if (job_.query) {
    joined_graph_.nodes = nodes_of(job_, timing_);
  } else {
    add_nodes_of_flags();
  }
}

void Plan::add_nodes_of_flags() {
  // An input with no rows does not show the kind of its times, by which windows can be aligned.
  const Timing& timing = inputs_[has_rows() ? kLeft : kRight]->timing_;
  JoinNode join{.rule = *timing.join,
                .takes_records = true,
                .assigns_windows = job_.join->kind == JoinShape::Kind::Window};
  for (const Side side : kSides) join.row_types[side].assign(inputs_[side]->binding_.record.size(), kText);
  joined_graph_.nodes.clear();
  for (const Side side : kSides) joined_graph_.nodes.emplace_back(ScanNode{side});
  joined_graph_.nodes.emplace_back(join);
  if (!join.assigns_windows) return;
  const size_t width = join.row_types[kLeft].size() + join.row_types[kRight].size();
  ProjectNode bounds_first{
      .columns = {{bound_as_text(width, timing.bounds)}, {bound_as_text(width + 1, timing.bounds)}}};
  for (size_t i = 0; i < width; ++i) bounds_first.columns.push_back({column_expression(kText, i)});
  joined_graph_.nodes.emplace_back(std::move(bounds_first));
}

void Plan::describe_joins(Legend& legend) const {
  legend.has_windows = false;
  for (const Plan* input : inputs_) {
    legend.input_files.push_back(input->binding_.files);
    if (uses_computed_watermark(input->job_) || input->job_.has(Setting::Watermark)) legend.patience.reset();
    if (legend.patience)
      legend.has_one_patience &=
          input->timing_.request.get(*legend.patience) == timing_.request.get(*legend.patience);
  }
  const auto shown = find_if(inputs_, [](const Plan* input) { return input->has_rows(); });
  if (shown != inputs_.end()) {
    legend.times = (*shown)->timing_.times;
    legend.bounds = (*shown)->timing_.bounds;
    legend.stamps = (*shown)->timing_.stamps;
  }
  if (job_.query) {
    legend.headings = job_.query->headings;
    legend.joins = job_.query->joins;
  } else {
    JoinLegend& join = legend.joins.emplace_back(JoinLegend{.node = 2});
    legend.headings.resize(job_.join->kind == JoinShape::Kind::Window ? 2 : 0);
    for (Heading& bound : legend.headings) bound = time_heading(bound.name, legend.bounds);
    for (const Side side : kSides) {
      const Job& job = inputs_[side]->job_;
      join.inputs[side] = {.source = side,
                           .time = job.domain == TimeDomain::Event ? *job.text(Setting::EventTime) : "time",
                           .filter = printable(job.text(Setting::Where).value_or("")),
                           .keys = join_keys_of(job),
                           .columns = record_names(inputs_[side]->binding_)};
      for (const std::string& name : join.inputs[side].columns)
        legend.headings.push_back({fmt::format("{}.{}", name_of(side), name)});
    }
  }
  for (JoinLegend& join : legend.joins) {
    if (join.node < joined_graph_.nodes.size())
      join.operation = std::get<JoinNode>(joined_graph_.nodes[join.node]);
  }
}

}  // namespace windowcli
