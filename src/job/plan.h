#pragma once

#include <absl/functional/function_ref.h>

#include "dataflow/dataflow.h"
#include "dataflow/joined_dataflow.h"
#include "expr/ansi_notice.h"
#include "job/column_scan.h"
#include "job/legend.h"
#include "job/partitions.h"
#include "job/result_projection.h"
#include "job/timing.h"

namespace windowcli {

// What an aggregate asks of a column that is its whole argument.
Demand demand_of(AggregateFunction::Takes takes);

struct ParsedRows {
  std::shared_ptr<Block> block;
  std::vector<BadRow> bad_rows;     // in order of line
  std::shared_ptr<Cells> deferred;  // in place of both, see Plan::parse_or_defer
};

// A job made ready for one input: every type known and every expression compiled. The filter, the keys and
// the aggregates' arguments are computed as the rows are parsed, on all threads; the operators do the rest.
class Plan {
 public:
  // Throws BadRow if the cells of a column can be read in two ways.
  Plan(const Job& job, const Needs& needs, const Binding& binding, const InferredSchema& schema,
       const Spelling& spelling);

  const Job& job() const { return job_; }
  const Needs& needs() const { return needs_; }
  const Binding& binding() const { return binding_; }
  const Timing& timing() const { return timing_; }
  const Rules& rules() const { return timing_.rules; }
  const ColumnScan& scan() const { return scan_; }
  const std::optional<ColumnReader>& time_reader() const { return time_reader_; }
  const std::optional<ColumnReader>& stamp_reader() const { return stamp_reader_; }
  const std::optional<ColumnReader>& watermark_reader() const { return watermark_reader_; }
  const AnsiNotice& ansi_notice() const { return ansi_notice_; }
  // More are added as the run meets them.
  Partitions& partitions() { return partitions_; }
  const Partitions& partitions() const { return partitions_; }
  bool takes_retractions() const {
    return binding_.diff && job_.engine->input.rows == InputRule::Rows::WithRetractions && !job_.join;
  }
  // Whether the rows have a time of their own, and not only that of their batch.
  bool has_times() const { return binding_.time || intake_.time; }
  // The operators that the parsed blocks go through.
  Graph graph() const;
  // In a job with joins, each input has a plan, and the first knows them all, itself included.
  void join_with(std::vector<const Plan*> inputs);
  // False if the input is known to have none, so that the kinds of its times mean nothing.
  bool has_rows() const;
  const std::vector<const Plan*>& inputs() const { return inputs_; }
  const JoinedGraph& joined_graph() const { return joined_graph_; }
  // Of the first window operator, for those who listen to it.
  Legend legend() const;
  // Of what reaches the sink.
  Legend result_legend() const;
  // The first window's bounds, keys and aggregates.
  Headings table_headings() const;

  // These may run on any thread. The block has no stamps, or no times, if its batches are to be numbered.
  ParsedRows parse(Cells cells) const;
  // Leaves the rows as they are if their expressions make too much text for one block. Then parse_deferred()
  // gives them a few at a time.
  ParsedRows parse_or_defer(Cells cells) const;
  void parse_deferred(const Cells& cells, absl::FunctionRef<void(const ParsedRows&)> take) const;
  // Moves to the bad rows those whose processing time cannot be read, or that must not raise another's.
  Ticks read_stamps(Cells& cells) const;

 private:
  class BlockBuilder;
  // Moves the rows at fault to the bad rows.
  std::shared_ptr<Block> build(Cells& cells, size_t most_text = Arena::kNoLimit) const;
  void take_query(const Query::Source& query);
  Computed compile(const Node& node, Dialect dialect, Demand if_bare, const std::string& label);
  std::optional<Computed> condition(const NodePtr& node, const std::string& flag);
  // In joined_plan.cpp.
  void add_nodes_of_flags();
  void describe_joins(Legend& legend) const;
  void compile_expressions();
  void compile_aggregate(const Binding::Aggregate& aggregate);

  const Job& job_;
  Needs needs_;
  const Binding& binding_;
  ColumnScan scan_;
  ProjectNode intake_;
  std::vector<std::optional<size_t>> plain_keys_;  // for each key, the column whose text it is, if any
  std::optional<Computed> computed_time_;  // of --event-time, which is then read as a column of times is
  std::optional<Computed> computed_watermark_, source_filter_, when_;
  std::vector<AggregateCall> calls_;
  std::optional<ResultProjection> results_;
  std::optional<ColumnReader> time_reader_, stamp_reader_, watermark_reader_;
  Timing timing_;
  Partitions partitions_;
  std::vector<const Plan*> inputs_;
  JoinedGraph joined_graph_;
  mutable AnsiNotice ansi_notice_;
};

}  // namespace windowcli
