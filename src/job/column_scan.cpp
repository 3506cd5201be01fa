#include "job/column_scan.h"

#include "base/ranges.h"

namespace windowcli {

ColumnScan::ColumnScan(const Binding& binding, const InferredSchema& schema, Spelling spelling)
    : binding_(binding), schema_(schema), spelling_(std::move(spelling)) {
  for (const auto& [position, type] : binding.declared) {
    if (type.kind != Kind::Text)
      checks_.push_back({position, Demand::Value, reader_for(position, Demand::Value)});
  }
}

Expression ColumnScan::compile(const Node& node, Dialect dialect, Demand if_bare) {
  return windowcli::compile(node, dialect, [&](const Node& column) {
    const size_t position = binding_.position_of(column);
    const Demand inside = dialect == Dialect::Spark ? Demand::SparkValue : Demand::Value;
    const Demand demand = &column == &node ? if_bare : inside;
    auto input = find_if(
        inputs_, [&](const Input& known) { return known.position == position && known.demand == demand; });
    if (input == inputs_.end())
      input = inputs_.insert(input, {position, demand, reader_for(position, demand)});
    std::erase_if(checks_, [&](const Input& check) { return check.position == position; });
    return column_expression(input->reader.reading().type, input - inputs_.begin());
  });
}

void ColumnScan::declare(std::optional<size_t> position, const Type& type, Spelling spelling, bool is_used) {
  inputs_.push_back({position && is_used ? *position : kNowhere,
                     Demand::Value,
                     {position ? binding_.names[*position] : "", type, std::move(spelling)},
                     is_used});
}

ColumnReader ColumnScan::reader_for(size_t position, Demand demand) const {
  // Times are ticks, and how many decimals those need is found from the cells under any type.
  const auto declared = demand == Demand::Time ? binding_.declared.end() : binding_.declared.find(position);
  if (declared != binding_.declared.end()) {
    if (declared->second.kind != Kind::Timestamp)
      return {binding_.names[position], declared->second, spelling_};
    demand = Demand::Timestamp;  // --type does not say whether they have offsets
  }
  Spelling spelling = spelling_;
  spelling.usage = binding_.uses[position].usage();
  const auto profile = schema_.columns.find(binding_.wanted[position]);
  return {binding_.names[position], profile == schema_.columns.end() ? ColumnProfile() : profile->second,
          demand, std::move(spelling), !schema_.are_complete};
}

Spelling ColumnScan::spelling_of_computed_times(const Type& type) const {
  return type.kind == Kind::Text ? spelling_ : Spelling{.decimal_mark = '.'};
}

ColumnReader ColumnScan::reader_for_computed_times(const Type& type) const {
  return {binding_.time->location.text->sql, schema_.computed_times, Demand::Time,
          spelling_of_computed_times(type), !schema_.are_complete};
}

std::vector<ColumnPtr> ColumnScan::read(const Cells& cells, Faults& faults) const {
  check_strings(cells);
  for (const Input& check : checks_)
    check.reader.read_values(cells.columns[check.position], cells.lines, faults);
  std::vector<ColumnPtr> columns;
  columns.reserve(inputs_.size());
  for (const Input& input : inputs_) {
    columns.push_back(std::make_shared<Column>(
        input.position == kNowhere
            ? Column(input.reader.reading().type, input.is_used ? cells.size() : 0, State::Null)
            : input.reader.read_values(cells.columns[input.position], cells.lines, faults)));
  }
  return columns;
}

void ColumnScan::check_strings(const Cells& cells) const {
  for (const Input& input : inputs_) {
    if (input.position != kNowhere && cells.has_strings(input.position) && cells.size() > 0)
      input.reader.expect_strings(cells.lines[0]);
  }
}

TextColumn as_text(const Column& values, bool shows_offset, Arena& arena) {
  TextColumn texts(values.size(), std::string_view());
  const bool adds_offset =
      shows_offset && values.type().kind == Kind::Timestamp && !values.type().shows_offset;
  std::string text;
  for (size_t row = 0; row < values.size(); ++row) {
    if (!values.has(row)) continue;
    text.clear();
    append_cell(text, values, row);
    if (adds_offset) text += 'Z';
    texts[row] = arena.copy(text);
  }
  return texts;
}

}  // namespace windowcli
