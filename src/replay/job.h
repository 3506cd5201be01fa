#pragma once

#include "aggregate/aggregate_store.h"
#include "replay/partitions.h"
#include "replay/program.h"
#include "replay/timing.h"
#include "window/replayer.h"

namespace windowcli {

// A column of output.
struct Heading {
  enum class Holds { Text, Number, Boolean, Json, Time };  // a Time is a date-time

  std::string name;
  Holds holds = Holds::Text;
  bool is_aggregate = false;
};
using Headings = std::vector<Heading>;

Heading time_heading(std::string name, const TimeScale& scale);

// What an aggregate asks of a column that is its whole argument.
Demand demand_of(AggregateFunction::Takes takes);

struct ParsedRows {
  std::shared_ptr<Block> block;
  std::vector<BadRow> bad_rows;  // in order of line
};

// A plan made ready for one input: every type known and every expression compiled.
class Job {
 public:
  // Throws BadRow if the cells of a column can be read in two ways.
  Job(const Plan& plan, const Needs& needs, const Query& query, const Guesses& guesses,
      const Spelling& spelling);

  const Plan& plan() const { return plan_; }
  const Query& query() const { return query_; }
  const Timing& timing() const { return timing_; }
  const Rules& rules() const { return timing_.rules; }
  const Program& program() const { return program_; }
  const std::optional<ColumnReader>& time_reader() const { return time_reader_; }
  const std::optional<ColumnReader>& stamp_reader() const { return stamp_reader_; }
  const std::optional<ColumnReader>& watermark_reader() const { return watermark_reader_; }
  // More are added as the run meets them.
  Partitions& partitions() { return partitions_; }
  const Partitions& partitions() const { return partitions_; }
  Traffic traffic() const {
    return {takes_corrections(), query_.partition ? std::optional(partitions_.size()) : std::nullopt};
  }
  bool takes_corrections() const { return query_.diff && plan_.engine->input.takes_corrections; }

  // The bounds, the keys and the aggregates.
  Headings table_headings() const;
  Headings record_headings() const;
  Accumulators make_accumulators() const;

  // These two may run on any thread. The block has no stamps, or no times, if its batches are to be numbered.
  ParsedRows parse(Cells cells) const;
  // Moves to the bad rows those whose processing time cannot be read, or that must not raise another's.
  Ticks read_stamps(Cells& cells) const;

 private:
  class BlockBuilder;
  struct Argument {
    Expression value;
    std::string label;
  };

  // Moves the rows at fault to the bad rows.
  std::shared_ptr<Block> build(Cells& cells) const;
  void compile_expressions();
  void compile_aggregate(const Query::Aggregate& aggregate);

  const Plan& plan_;
  Needs needs_;
  const Query& query_;
  Program program_;
  std::optional<Expression> computed_time_, where_, when_;
  std::vector<std::optional<Expression>> computed_keys_;
  std::vector<Argument> arguments_;
  std::vector<AggregateCall> calls_;
  std::optional<ColumnReader> time_reader_, stamp_reader_, watermark_reader_;
  Timing timing_;
  Partitions partitions_;
};

}  // namespace windowcli
