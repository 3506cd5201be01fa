#include "base/make_as.h"
#include "base/ranges.h"
#include "dataflow/nodes.h"
#include "expr/failure.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

class ProjectOperator final : public MapOperator {
 public:
  ProjectOperator(ProjectNode node, Operator& next) : MapOperator(next), node_(std::move(node)) {}

  Subscription subscription() const override {
    Subscription wanted = next_.subscription();
    wanted.patience.reset();  // it is about other times than the source's
    return wanted;
  }

 private:
  BlockPtr map(const BlockPtr& input, size_t /*begin*/, size_t /*end*/) override {
    std::shared_ptr<Block> output = same_rows_as(input);
    if (output->lines.empty()) number_rows(*output);
    const std::vector<ColumnPtr> columns = columns_of(*input);
    Frame frame{input->size(), columns, output->arena};
    if (node_.filter) filter(frame, *output);
    if (node_.time) {
      const ColumnPtr times = evaluate(*node_.time, frame, *output);
      output->times.assign(times->values<Tick>(), times->values<Tick>() + frame.rows);
    }
    if (node_.gap) {
      const ColumnPtr gaps = evaluate(*node_.gap, frame, *output);
      for (size_t row = 0; row < frame.rows; ++row)
        output->gaps.push_back(gaps->has(row) ? gaps->values<Tick>()[row] : 0);
    }
    for (const Computed& column : node_.columns) output->columns.push_back(evaluate(column, frame, *output));
    if (!node_.keys.empty()) compute_keys(frame, *output);
    if (node_.keeps_result_ids) {
      output->keys = input->keys;
      output->windows = input->windows;
      output->result_keys = input->result_keys;
      output->panes = input->panes;
    }
    return output;
  }

  // These rows come from no line of the input, but aggregates such as FIRST_VALUE need their order.
  void number_rows(Block& output) {
    output.stamps.assign(output.size(), 0);
    if (output.times.empty()) output.times = output.stamps;
    output.lines.resize(output.size());
    for (int64_t& line : output.lines) line = ++last_row_number_;
  }

  std::vector<ColumnPtr> columns_of(const Block& input) const {
    std::vector<ColumnPtr> columns = input.columns;
    TextColumn rest = node_.input_keys > 0 ? input.keys : TextColumn();
    for (size_t i = 0; i < node_.input_keys; ++i) {
      const auto cells = std::make_shared<Column>(Type{Kind::Text}, input.size());
      auto* texts = cells->values<std::string_view>();
      for (size_t row = 0; row < input.size(); ++row) {
        const std::string_view cell = take_cell(rest[row]);
        if (cell.empty()) cells->states()[row] = State::Null;
        texts[row] = cell_text(cell);
      }
      columns.push_back(cells);
    }
    for (const auto bound : {&Window::start, &Window::end}) {
      const auto ticks = std::make_shared<Column>(Type{Kind::BigInt}, input.windows.size());
      Tick* values = ticks->values<Tick>();
      for (const Window& window : input.windows) *values++ = window.*bound;
      if (!input.windows.empty() && input.windows[0] == kAllTime)
        std::fill_n(ticks->states(), input.windows.size(), State::Null);
      columns.push_back(ticks);
    }
    return columns;
  }

  static bool has_values(RowKind kind) { return has_diff(kind) || kind == RowKind::Upsert; }

  static ColumnPtr evaluate(const Computed& computed, Frame& frame, const Block& output) {
    ColumnPtr values = computed.value.evaluate(frame);
    for (const auto& [row, what, advice] : failed_rows(computed, *values, frame)) {
      if (has_values(output.kinds[row]))
        throw ValueError(what + advice, std::max<int64_t>(output.lines[row], 0));
    }
    return values;
  }

  void filter(Frame& frame, Block& output) const {
    const ColumnPtr keeps = evaluate(*node_.filter, frame, output);
    const int64_t* values = keeps->values<int64_t>();
    for (size_t row = 0; row < frame.rows; ++row) {
      RowKind& kind = output.kinds[row];
      if (has_values(kind) && (!keeps->has(row) || values[row] == 0))
        kind = kind == RowKind::Upsert ? RowKind::Delete : RowKind::Filtered;
    }
  }

  void compute_keys(Frame& frame, Block& output) const {
    std::vector<ColumnPtr> parts;
    parts.reserve(node_.keys.size());
    for (const Computed& key : node_.keys) parts.push_back(evaluate(key, frame, output));
    std::string key;
    output.keys.reserve(frame.rows);
    output.key_codes.reserve(frame.rows);
    for (size_t row = 0; row < frame.rows; ++row) {
      // The results of one window share its bounds, which are slow to write.
      const auto repeats_time = [row](const ColumnPtr& part) {
        return part->type().is_time() && part->has(row) && part->has(row - 1) &&
               part->values<int64_t>()[row] == part->values<int64_t>()[row - 1];
      };
      if (row > 0 && all_of(parts, repeats_time)) {
        output.keys.push_back(output.keys.back());
        output.key_codes.push_back(output.key_codes.back());
        continue;
      }
      key.clear();
      for (const ColumnPtr& part : parts) {
        append_packed_cell(key, *part, row);
        key += kCellBreak;
      }
      key.pop_back();
      output.key_codes.push_back(key_code(output.keys.emplace_back(output.arena.copy(key))));
    }
  }

  ProjectNode node_;
  int64_t last_row_number_ = std::numeric_limits<int64_t>::min();  // below any line
};

}  // namespace

std::shared_ptr<Block> same_rows_as(const BlockPtr& input) {
  return std::make_shared<Block>(Block{.lines = input->lines,
                                       .times = input->times,
                                       .stamps = input->stamps,
                                       .kinds = input->kinds,
                                       .partitions = input->partitions,
                                       .watermarks = input->watermarks,
                                       .arrivals = input->arrivals,
                                       .gaps = input->gaps,
                                       .records = input->records,
                                       .input = input});
}

std::vector<FailedRow> failed_rows(const Computed& computed, const Column& values, const Frame& frame) {
  const auto any_is = [&](State state) {
    return frame.rows > 0 && std::memchr(values.states(), static_cast<int>(state), frame.rows) != nullptr;
  };
  std::vector<FailedRow> failed;
  if (any_is(State::Overflow)) {
    for (const auto [row, cause] : failures_of(computed.value, frame)) {
      const bool stops_flink = computed.dialect == Dialect::Flink && !is_own_limit(cause);
      const bool stops_spark = computed.dialect == Dialect::SparkAnsi && cause != Cause::GapOfMonths &&
                               cause != Cause::TextTooLong;
      failed.push_back({row, fmt::format("{} {} on this row", computed.label, describe(cause)),
                        fmt::format("{}. {}",
                                    stops_flink   ? ", which fails a Flink job"
                                    : stops_spark ? ", which fails a Spark job in ANSI mode"
                                                  : "",
                                    way_out_of(cause))});
    }
  }
  if (computed.is_required && any_is(State::Null)) {
    for (size_t row = 0; row < frame.rows; ++row) {
      if (values.states()[row] == State::Null)
        failed.push_back({row, computed.label + " is NULL on this row", ", which fails a Flink job"});
    }
  }
  return failed;
}

std::unique_ptr<Operator> make_operator(const ProjectNode& node, Operator& next) {
  return make_as<Operator, ProjectOperator>(node, next);
}

}  // namespace windowcli
