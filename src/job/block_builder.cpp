// The part of Plan that turns cells into a block.
#include <absl/functional/function_ref.h>

#include "base/phrases.h"
#include "base/short_copy.h"
#include "base/stable_order.h"
#include "job/plan.h"
#include "job/row_gaps.h"
#include "table/key_table.h"
#include "table/packed_row.h"
#include "table/sparse_row.h"

namespace windowcli {
namespace {

constexpr std::string_view kTimeIsMissing = "the time is missing. Fill it in";
constexpr size_t kMostTextOfABlock = 8 << 20;

// Moves the rows at fault to the bad rows, each with its first fault. Returns which they were.
std::vector<bool> remove_faulty_rows(Cells& cells, Faults& faults) {
  std::vector<bool> is_removed(cells.size());
  for (Fault& fault : faults) {
    if (!is_removed[fault.row])
      cells.bad_rows.push_back({cells.lines[fault.row], std::move(fault.column), std::move(fault.cause)});
    is_removed[fault.row] = true;
  }
  sort_stably(cells.bad_rows, [](const BadRow& a, const BadRow& b) { return a.line < b.line; });
  cells.remove_rows(is_removed);
  return is_removed;
}

// A block copy, which the constructor would not be.
TextColumn copy_of(const TextColumn& cells) {
  TextColumn copy(cells.size());
  std::copy(cells.begin(), cells.end(), copy.begin());
  return copy;
}

Ticks read_required_times(const ColumnReader& reader, const TextColumn& text, const Cells& cells,
                          const TimeRule& rule, Faults& faults) {
  std::vector<size_t> missing;
  Ticks times = reader.read_times(text, cells.lines, rule, faults, missing);
  for (const size_t row : missing) faults.push_back({row, reader.name(), std::string(kTimeIsMissing)});
  return times;
}

ParsedRows with_its_input(std::shared_ptr<Block> block, Cells& cells) {
  block->lines = std::move(cells.lines);
  block->input = std::make_shared<std::pair<std::shared_ptr<const void>, Arena>>(std::move(cells.input),
                                                                                 std::move(cells.arena));
  return {std::move(block), std::move(cells.bad_rows)};
}

}  // namespace

class Plan::BlockBuilder {
 public:
  BlockBuilder(const Plan& plan, const Cells& cells)
      : plan_(plan), binding_(plan.binding_), cells_(cells), columns_(plan.scan_.read(cells, faults)) {}

  std::shared_ptr<Block> build(size_t most_text) {
    block_->arena.set_limit(most_text);
    block_->kinds.assign(cells_.size(), RowKind::Add);
    if (binding_.stamp) {
      block_->stamps = read_required_times(*plan_.stamp_reader_, cells_.columns[*binding_.stamp], cells_,
                                           plan_.timing_.stamp_rule, faults);
    }
    if (binding_.partition) read_partitions();
    if (binding_.watermark) read_watermarks();
    if (binding_.diff) read_diffs();
    if (plan_.source_filter_) filter(*plan_.source_filter_, RowKind::Removed);
    const Query::Source* source = plan_.job_.query ? &plan_.job_.source() : nullptr;
    if (source != nullptr && source->filter) filter(*source->filter, RowKind::Removed);
    if (plan_.intake_.filter) filter(*plan_.intake_.filter, RowKind::Filtered);
    if (plan_.needs_.left_out) leave_out(*plan_.needs_.left_out);
    if (binding_.time) read_times();
    if (plan_.intake_.time) block_->times = ticks_of(*plan_.intake_.time);
    if (source != nullptr && source->skips_rows_without_time) skip_rows_without_time();
    if (plan_.computed_watermark_) block_->watermarks = ticks_of(*plan_.computed_watermark_);
    if (plan_.when_) read_conditions();
    if (plan_.intake_.gap) read_gaps(*evaluate(*plan_.intake_.gap), plan_, *block_, faults);
    if (!plan_.plain_keys_.empty()) read_keys();
    for (const Computed& column : plan_.intake_.columns) block_->columns.push_back(evaluate(column));
    block_->arena.set_limit(Arena::kNoLimit);  // what follows is no longer than the input
    if (!binding_.record_columns.empty())
      block_->records = whole_rows(binding_.record, binding_.record_columns);
    if (plan_.takes_retractions())
      block_->identities = whole_rows(binding_.identity, binding_.identity_columns);
    if (plan_.needs_.inputs) {
      block_->cells = cells_.columns;
      block_->values = columns_;
    }
    return block_;
  }

  Faults faults;

 private:
  // What moves the watermark is needed even of a row that is filtered out.
  ColumnPtr evaluate(const Computed& computed, bool moves_watermark = false) {
    Frame frame{cells_.size(), columns_, block_->arena};
    ColumnPtr values = computed.value.evaluate(frame);
    if (computed.dialect != Dialect::Flink && !is_spark_script(computed.dialect))
      plan_.ansi_notice_.look_at(computed.label, computed.value, frame, cells_.lines, block_->kinds);
    for (const auto& [row, what, advice] : failed_rows(computed, *values, frame)) {
      if (const RowKind kind = block_->kinds[row];
          moves_watermark ? kind != RowKind::Removed : !is_left_out(kind))
        faults.push_back({row, "", what + cells_used(computed, row) + advice, !is_of_script(computed)});
    }
    return values;
  }

  bool is_of_script(const Computed& computed) const {
    return plan_.job_.query && !(plan_.source_filter_ && &computed == &*plan_.source_filter_);
  }

  // ", where a is '1' and b is '2'".
  std::string cells_used(const Computed& computed, size_t row) const {
    Names parts;
    for (const size_t read : computed.reads) {
      if (const std::optional<size_t> position = is_of_script(computed) ? binding_.query_inputs[read] : read)
        parts.push_back(fmt::format("{} is {}", quote_if_needed(binding_.names[*position]),
                                    quote(cells_.columns[*position][row])));
    }
    return parts.empty() ? "" : ", where " + listed(parts);
  }

  // NULL is no watermark.
  Ticks ticks_of(const Computed& computed) {
    const ColumnPtr values = evaluate(computed, true);
    const Tick* given = values->values<Tick>();
    const State* states = values->states();
    Ticks ticks(cells_.size());
    for (size_t row = 0; row < ticks.size(); ++row)
      ticks[row] = states[row] == State::Present ? given[row] : kNoWatermark;
    return ticks;
  }

  void skip_rows_without_time() {
    for (size_t row = 0; row < cells_.size(); ++row) {
      if (block_->times[row] == kNoWatermark && block_->kinds[row] != RowKind::Removed)
        block_->kinds[row] = RowKind::NoTime;
    }
  }

  void leave_out(int64_t line) {
    for (size_t row = 0; row < cells_.size(); ++row) {
      if (cells_.lines[row] == line && has_diff(block_->kinds[row])) block_->kinds[row] = RowKind::Filtered;
    }
  }

  void read_partitions() {
    block_->partition_names = copy_of(cells_.columns[*binding_.partition]);
    for (size_t row = 0; row < cells_.size(); ++row) {
      const std::string_view name = block_->partition_names[row];
      if (name.empty() || (is_space(name[0]) && trim(name).empty()))
        faults.push_back({row, binding_.names[*binding_.partition], "the partition is missing. Fill it in"});
    }
  }

  void read_watermarks() {
    std::vector<size_t> missing;
    block_->watermarks = plan_.watermark_reader_->read_times(
        cells_.columns[*binding_.watermark], cells_.lines, plan_.timing_.watermark_rule, faults, missing);
    for (const size_t row : missing) block_->watermarks[row] = kNoWatermark;
  }

  void read_diffs() {
    const std::string& name = binding_.names[*binding_.diff];
    for (size_t row = 0; row < cells_.size(); ++row) {
      const std::string_view diff = trim(cells_.columns[*binding_.diff][row]);
      if (is_one_of(diff, {"1", "+1", "1.0"})) continue;
      block_->kinds[row] = RowKind::Retract;
      if (!is_one_of(diff, {"-1", "-1.0"})) {
        faults.push_back(
            {row, name, fmt::format("{} must be 1 to add a row, or -1 to take one back", quote(diff))});
      } else if (plan_.job_.join) {
        faults.push_back({row, name, "-1 retracts a row, which the input of a join cannot do here"});
      } else if (!plan_.takes_retractions()) {
        faults.push_back(
            {row, name,
             fmt::format("-1 takes a row back, which {} cannot do. --engine pathway-0.16 and pathway can",
                         plan_.job_.engine->name())});
      }
    }
  }

  void filter(const Computed& condition, RowKind if_not) {
    const ColumnPtr keeps = evaluate(condition);
    const int64_t* values = keeps->values<int64_t>();
    RowKind* kinds = block_->kinds.data();
    for (size_t row = 0; row < cells_.size(); ++row) {
      const RowKind left_out = has_diff(kinds[row]) ? if_not : kinds[row];
      kinds[row] = (keeps->has(row) & (values[row] != 0)) ? kinds[row] : left_out;
    }
  }

  void read_conditions() {
    const ColumnPtr meets = evaluate(*plan_.when_);
    const int64_t* values = meets->values<int64_t>();
    for (size_t row = 0; row < cells_.size(); ++row)
      block_->conditions.push_back(meets->has(row) && values[row] != 0);
  }

  void read_times() {
    const ColumnReader& reader = *plan_.time_reader_;
    const InputRule& engine = plan_.job_.engine->input;
    TextColumn computed;
    if (plan_.computed_time_)
      computed = as_text(*evaluate(*plan_.computed_time_), plan_.job_.zone.has_value(), block_->arena);
    const TextColumn& text =
        plan_.computed_time_ ? computed : cells_.columns[binding_.position_of(*binding_.time)];

    const bool skips_missing = engine.without_time == InputRule::WithoutTime::Skipped;
    Faults found;
    std::vector<size_t> missing;
    block_->times = reader.read_times(text, cells_.lines, plan_.timing_.time_rule, found, missing);
    for (const size_t row : missing) {
      if (!skips_missing) found.push_back({row, reader.name(), std::string(kTimeIsMissing)});
      if (skips_missing && !is_left_out(block_->kinds[row])) block_->kinds[row] = RowKind::NoTime;
    }
    for (size_t row = 0; engine.times == InputRule::Times::MillisecondsFromZero && row < cells_.size();
         ++row) {
      if (block_->times[row] >= 0) continue;
      found.push_back({row, reader.name(),
                       fmt::format("{} is a negative time, which stops a {} job", quote(text[row]),
                                   plan_.job_.engine->name())});
    }
    // A row that is filtered out needs a time only where it moves the watermark.
    for (Fault& fault : found) {
      if (const RowKind kind = block_->kinds[fault.row];
          !is_left_out(kind) || plan_.rules().watermark.sees(kind))
        faults.push_back(std::move(fault));
    }
  }

  void read_keys() {
    std::vector<TextColumn> parts;
    for (size_t i = 0; i < plan_.plain_keys_.size(); ++i) {
      const std::optional<size_t>& position = plan_.plain_keys_[i];
      parts.push_back(position ? cells_to_pack(*position)
                               : with_empty_texts_marked(
                                     as_text(*evaluate(plan_.intake_.keys[i]), false, block_->arena)));
    }
    block_->keys = packed(parts);
    block_->key_codes.resize(cells_.size());
    std::transform(block_->keys.begin(), block_->keys.end(), block_->key_codes.begin(),
                   [](std::string_view key) { return key_code(key); });
    if (plan_.job_.join) return remove_null_join_keys();
    const size_t leading = binding_.partition_leads_keys ? 1 : 0;
    if (plan_.job_.engine->input.without_key == InputRule::WithoutKey::Grouped || parts.size() == leading)
      return;
    for (size_t row = 0; row < cells_.size(); ++row) {
      const bool is_empty =
          block_->keys[row].size() + 1 == parts.size() + (leading == 0 ? 0 : parts[0][row].size());
      if (is_empty && block_->kinds[row] == RowKind::Add) block_->kinds[row] = RowKind::NoKey;
    }
  }

  // So that they do not move the watermark.
  void remove_null_join_keys() {
    const std::optional<JoinRule>& join = plan_.timing_.join;
    if (!join || !join->removes_null_keys(static_cast<Side>(plan_.job_.input))) return;
    for (size_t row = 0; row < cells_.size(); ++row) {
      if (block_->kinds[row] == RowKind::Add && has_null_cell(block_->keys[row]))
        block_->kinds[row] = RowKind::NoKey;
    }
  }

  TextColumn with_empty_texts_marked(TextColumn cells) {
    const std::string_view marker = block_->arena.copy(kEmptyText);
    for (std::string_view& cell : cells) {
      if (cell.empty() && cell.data() != nullptr) cell = marker;
    }
    return cells;
  }

  // Only JSON tells the empty string from NULL.
  TextColumn cells_to_pack(size_t position) {
    TextColumn cells = copy_of(cells_.columns[position]);
    if (plan_.scan_.spelling().style.nulls != CellStyle::Nulls::Json) return cells;
    return with_empty_texts_marked(std::move(cells));
  }

  TextColumn whole_rows(const std::vector<size_t>& positions, const std::vector<size_t>& columns) {
    std::vector<TextColumn> parts;
    parts.reserve(positions.size());
    for (const size_t position : positions) parts.push_back(cells_to_pack(position));
    if (!binding_.other_fields) return packed(parts);

    TextColumn rows(cells_.size());
    SparseCells cells;
    std::string text;
    for (size_t row = 0; row < rows.size(); ++row) {
      unbundle_cells(cells_.columns[*binding_.other_fields][row], cells);
      for (size_t i = 0; i < parts.size(); ++i)
        cells.push_back({binding_.wanted[positions[i]], parts[i][row]});
      for (SparseCell& cell : cells)
        cell.column = std::lower_bound(columns.begin(), columns.end(), cell.column) - columns.begin();
      pack_sparsely(cells, columns.size(), text);
      rows[row] = block_->arena.copy(text);
    }
    return rows;
  }

  // If there is only one part, it is taken.
  TextColumn packed(std::vector<TextColumn>& parts) {
    if (parts.size() == 1) return std::move(parts[0]);
    TextColumn rows(cells_.size(), std::string_view());
    size_t size = parts.size() * rows.size();
    for (const TextColumn& part : parts) {
      for (const std::string_view cell : part) size += cell.size();
    }
    char* next = block_->arena.allocate(size);
    for (size_t row = 0; row < rows.size() && !parts.empty(); ++row) {
      const char* begin = next;
      for (const TextColumn& part : parts) {
        next = copy_text(part[row], next);
        *next++ = kCellBreak;
      }
      rows[row] = {begin, next - 1};
    }
    return rows;
  }

  const Plan& plan_;
  const Binding& binding_;
  const Cells& cells_;
  std::vector<ColumnPtr> columns_;
  std::shared_ptr<Block> block_ = std::make_shared<Block>();
};

std::shared_ptr<Block> Plan::build(Cells& cells, size_t most_text) const {
  while (true) {
    BlockBuilder builder(*this, cells);
    std::shared_ptr<Block> block = builder.build(most_text);
    if (builder.faults.empty()) return block;
    for (const Fault& fault : builder.faults) {
      const bool hangs_on_a_guess = fault.depends_on_types && scan_.types_are_guessed() && !job_.is_live();
      if (hangs_on_a_guess) throw BrokenGuess{{cells.lines[fault.row], fault.column, fault.cause}};
    }
    // Bad rows are rare, so it is simpler to build the block again than to cut them out of every column.
    remove_faulty_rows(cells, builder.faults);
  }
}

ParsedRows Plan::parse(Cells cells) const { return with_its_input(build(cells), cells); }

ParsedRows Plan::parse_or_defer(Cells cells) const {
  try {
    return with_its_input(build(cells, cells.size() > 1 ? kMostTextOfABlock : Arena::kNoLimit), cells);
  } catch (const ArenaIsFull&) {
    return {.deferred = std::make_shared<Cells>(std::move(cells))};
  }
}

void Plan::parse_deferred(const Cells& cells, absl::FunctionRef<void(const ParsedRows&)> take) const {
  auto bad = cells.bad_rows.begin();
  for (size_t begin = 0, step = std::max<size_t>(cells.size() / 4, 1); begin < cells.size();) {
    const size_t end = std::min(begin + step, cells.size());
    Cells piece = cells.copy_rows(begin, end);
    auto next_bad = bad;
    while (next_bad != cells.bad_rows.end() && (end == cells.size() || next_bad->line < cells.lines[end]))
      piece.bad_rows.push_back(*next_bad++);
    const ParsedRows rows = parse_or_defer(std::move(piece));
    if (rows.deferred) {
      step = std::max<size_t>((end - begin) / 4, 1);
      continue;
    }
    take(rows);
    begin = end;
    bad = next_bad;
  }
}

Ticks Plan::read_stamps(Cells& cells) const {
  scan_.check_strings(cells);  // sorted rows no longer show which cells were strings
  if (binding_.partition && job_.skips_bad_rows) return std::move(build(cells)->stamps);
  Faults faults;
  Ticks stamps =
      read_required_times(*stamp_reader_, cells.columns[*binding_.stamp], cells, timing_.stamp_rule, faults);
  if (!faults.empty()) remove_rows(stamps, remove_faulty_rows(cells, faults));
  return stamps;
}

}  // namespace windowcli
