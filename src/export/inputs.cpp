#include "export/inputs.h"

#include "base/phrases.h"

namespace windowcli {
namespace {

std::vector<size_t> positions_used(const Query& query) {
  Names names;
  if (query.time) collect_columns(*query.time, names);
  for (const Query::Key& key : query.keys) collect_columns(*key.value, names);
  for (const Query::Aggregate& aggregate : query.aggregates) {
    for (const NodePtr& argument : aggregate.arguments) collect_columns(*argument, names);
  }
  if (query.where) collect_columns(*query.where, names);

  std::vector<size_t> positions;
  const auto add = [&](size_t position) {
    if (std::count(positions.begin(), positions.end(), position) == 0) positions.push_back(position);
  };
  for (const std::string& name : names) add(query.position_of(*column_node("", name)));
  if (query.watermark) add(*query.watermark);
  return positions;
}

bool is_column_at(const Node& node, size_t position, const Query& query) {
  return node.form == Node::Form::Column && query.position_of(node) == position;
}

const ColumnReader* time_reader_at(size_t position, const Job& job) {
  if (is_column_at(*job.query().time, position, job.query())) return &*job.time_reader();
  return job.query().watermark == position ? &*job.watermark_reader() : nullptr;
}

// Text loses least, then an exact value, then a time, and Spark's doubles lose most.
const ColumnReader* fullest_reader_at(size_t position, const Job& job) {
  const ColumnReader* best = time_reader_at(position, job);
  int best_rank = best != nullptr ? 2 : 0;
  for (const Program::Input& input : job.program().inputs()) {
    const Type& type = input.reader.reading().type;
    const int rank = type.kind == Kind::Text                                ? 4
                     : input.demand != Demand::SparkValue || type.is_time() ? 3
                                                                            : 1;
    if (input.position != position || rank <= best_rank) continue;
    best = &input.reader;
    best_rank = rank;
  }
  return best;
}

void settle_type(JobInput& input, const Job& job, Target target) {
  const ColumnReader* of_times = time_reader_at(input.position, job);
  input.type = input.is_key ? Type{Kind::Text} : input.reader->reading().type;
  if (input.type.kind == Kind::Int ||
      (input.type.kind == Kind::Decimal && input.reader == of_times && input.type.scale == 0))
    input.type = {Kind::BigInt};
  if (input.type.kind == Kind::Timestamp) input.type.scale = 0;
  if (input.type.kind == Kind::Decimal && target == Target::Pathway) {
    input.keeps_digits = of_times != nullptr;
    input.type = {input.keeps_digits ? Kind::Text : Kind::Double};
  }
  if (of_times == nullptr) return;
  if (input.type.kind == Kind::Text && !input.keeps_digits && !is_plainly_written(*of_times, job.plan())) {
    fail(
        "column {} is used both as text and as a time, and the engine cannot read a time that is written "
        "like it",
        quote(input.column));
  }
  if (!job.plan().zone || !of_times->reading().has_local_times) return;
  if (input.reader != of_times)
    fail(
        "column {} is read in --timezone as a time, but in UTC in an expression. An exported job reads it in "
        "one way",
        quote(input.column));
  if (target == Target::FlinkSql)
    fail(
        "--timezone does not carry over to flink-sql for times without an offset. Write them in UTC, or "
        "export for spark");
  input.zone = job.plan().zone->name();
}

}  // namespace

bool is_plainly_written(const ColumnReader& reader, const Plan& plan) {
  const Reading& reading = reader.reading();
  if (!reading.type.is_time()) return reading.decimal_mark == '.' && !reading.is_grouped;
  const std::string_view first = trim(reader.profile().first_date().text);
  return !plan.time_format && count_digits(first) == 4 && first.substr(4).starts_with('-') &&
         !(plan.zone && reading.has_local_times);
}

std::vector<JobInput> inputs_of(const Job& job, Target target, Identifiers& identifiers) {
  const Query& query = job.query();
  std::vector<JobInput> inputs;
  for (const size_t position : positions_used(query)) {
    JobInput input{.column = query.names[position],
                   .name = identifiers.like(query.names[position]),
                   .position = position};
    input.is_key = std::any_of(query.keys.begin(), query.keys.end(), [&](const Query::Key& key) {
      return is_column_at(*key.value, position, query);
    });
    input.reader = fullest_reader_at(position, job);
    if (input.reader != nullptr && input.reader->reading().type.kind == Kind::Null)
      fail("column {} holds no value, so the job cannot be given its type. Export from rows that have one",
           quote(input.column));
    settle_type(input, job, target);
    inputs.push_back(std::move(input));
  }
  if (inputs.empty()) fail("the job would read no column at all. Give --event-time a column");
  return inputs;
}

}  // namespace windowcli
