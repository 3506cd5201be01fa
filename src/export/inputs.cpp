#include "export/inputs.h"

#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

std::vector<size_t> positions_used(const Binding& binding) {
  Names names;
  if (binding.time) collect_columns(*binding.time, names);
  for (const Binding::Key& key : binding.keys) collect_columns(*key.value, names);
  for (const Binding::Aggregate& aggregate : binding.aggregates) {
    for (const NodePtr& argument : aggregate.arguments) collect_columns(*argument, names);
  }
  if (binding.gap) collect_columns(*binding.gap, names);
  if (binding.where) collect_columns(*binding.where, names);

  std::vector<size_t> positions;
  const auto add = [&](size_t position) {
    if (std::count(positions.begin(), positions.end(), position) == 0) positions.push_back(position);
  };
  for (const std::string& name : names) add(binding.position_of(*column_node("", name)));
  if (binding.watermark) add(*binding.watermark);
  return positions;
}

bool is_column_at(const Node& node, size_t position, const Binding& binding) {
  return node.form == Node::Form::Column && binding.position_of(node) == position;
}

const ColumnReader* time_reader_at(size_t position, const Plan& plan) {
  if (is_column_at(*plan.binding().time, position, plan.binding())) return &*plan.time_reader();
  return plan.binding().watermark == position ? &*plan.watermark_reader() : nullptr;
}

// Text loses least, then an exact value, then a time, and Spark's doubles lose most.
const ColumnReader* fullest_reader_at(size_t position, const Plan& plan) {
  const ColumnReader* best = time_reader_at(position, plan);
  int best_rank = best != nullptr ? 2 : 0;
  for (const ColumnScan::Input& input : plan.scan().inputs()) {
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

// Text, if it has no --type.
Kind declared_kind_at(size_t position, const Binding& binding) {
  const auto declared = binding.declared.find(position);
  return declared == binding.declared.end() ? Kind::Text : declared->second.kind;
}

void check_declared_type(const JobInput& input, const Plan& plan, Target target) {
  const ColumnReader* of_times = time_reader_at(input.position, plan);
  if (input.reader == of_times) return;
  const Kind kind = declared_kind_at(input.position, plan.binding());
  if (of_times != nullptr && (kind == Kind::Decimal || kind == Kind::Double))
    fail(
        "--type rounds column {} as a value, but not as a time. "
        "An exported job reads it in one way",
        quote(input.column));
  if (kind == Kind::Decimal && target == Target::Pathway)
    fail(
        "--type makes column {} a decimal, which Pathway does not have. "
        "Make it a double, or export for spark or flink-sql",
        quote(input.column));
}

void settle_type(JobInput& input, const Plan& plan, Target target) {
  const ColumnReader* of_times = time_reader_at(input.position, plan);
  input.type = input.is_key ? Type{Kind::Text} : input.reader->reading().type;
  if (input.type.kind == Kind::Int ||
      (input.type.kind == Kind::Decimal && input.reader == of_times && input.type.scale == 0))
    input.type = {Kind::BigInt};
  if (input.type.kind == Kind::Timestamp) input.type.scale = 0;
  if (input.type.kind == Kind::Decimal && target == Target::Pathway) {
    input.keeps_digits = of_times != nullptr;
    input.type = {input.keeps_digits ? Kind::Text : Kind::Double};
  }
  input.is_rounded =
      input.reader != of_times && declared_kind_at(input.position, plan.binding()) == Kind::Decimal;
  if (of_times == nullptr) return;
  if (input.type.kind == Kind::Text && !input.keeps_digits && !is_plainly_written(*of_times, plan.job())) {
    fail(
        "column {} is used both as text and as a time, "
        "and the engine cannot read a time that is written like it",
        quote(input.column));
  }
  if (!plan.job().zone || !of_times->reading().has_local_times) return;
  if (input.reader != of_times)
    fail(
        "column {} is read in --timezone as a time, but in UTC in an expression. "
        "An exported job reads it in one way",
        quote(input.column));
  if (target == Target::FlinkSql)
    fail(
        "--timezone does not carry over to flink-sql for times without an offset. "
        "Write them in UTC, or export for spark");
  input.zone = plan.job().zone->name();
}

}  // namespace

bool is_taken_as_written(const Binding::Key& key, const Binding& binding) {
  return key.value->form == Node::Form::Column &&
         declared_kind_at(binding.position_of(*key.value), binding) == Kind::Text;
}

bool is_plainly_written(const ColumnReader& reader, const Job& job) {
  const Reading& reading = reader.reading();
  if (!reading.type.is_time()) return reading.decimal_mark == '.' && !reading.is_grouped;
  const std::string_view first = trim(reader.profile().first_date().text);
  return !job.time_format && count_digits(first) == 4 && first.substr(4).starts_with('-') &&
         !(job.zone && reading.has_local_times);
}

std::vector<JobInput> inputs_of(const Plan& plan, Target target, Identifiers& identifiers) {
  const Binding& binding = plan.binding();
  std::vector<JobInput> inputs;
  for (const size_t position : positions_used(binding)) {
    JobInput input{.column = binding.names[position],
                   .name = identifiers.like(binding.names[position]),
                   .position = position};
    input.is_key = any_of(binding.keys, [&](const Binding::Key& key) {
      return is_column_at(*key.value, position, binding) && is_taken_as_written(key, binding);
    });
    input.reader = fullest_reader_at(position, plan);
    if (input.reader != nullptr && input.reader->reading().type.kind == Kind::Null)
      fail("column {} holds no value, so the job cannot be given its type. Export from rows that have one",
           quote(input.column));
    check_declared_type(input, plan, target);
    settle_type(input, plan, target);
    inputs.push_back(std::move(input));
  }
  if (inputs.empty()) fail("the job would read no column at all. Give --event-time a column");
  return inputs;
}

}  // namespace windowcli
