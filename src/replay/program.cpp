#include "replay/program.h"

namespace windowcli {

Expression Program::compile(const Node& node, Dialect dialect, Demand if_bare) {
  return windowcli::compile(node, dialect, [&](const Node& column) {
    const size_t position = query_.position_of(column);
    const Demand inside = dialect == Dialect::Spark ? Demand::SparkValue : Demand::Value;
    const Demand demand = &column == &node ? if_bare : inside;
    auto input = std::find_if(inputs_.begin(), inputs_.end(), [&](const Input& known) {
      return known.position == position && known.demand == demand;
    });
    if (input == inputs_.end())
      input = inputs_.insert(input, {position, demand, reader_for(position, demand)});
    return column_expression(input->reader.reading().type, input - inputs_.begin());
  });
}

ColumnReader Program::reader_for(size_t position, Demand demand) const {
  const auto profile = guesses_.columns.find(query_.wanted[position]);
  return {query_.names[position], profile == guesses_.columns.end() ? ColumnProfile() : profile->second,
          demand, spelling_, !guesses_.are_complete};
}

Spelling Program::spelling_of_computed_times(const Type& type) const {
  return type.kind == Kind::Text ? spelling_ : Spelling{.decimal_mark = '.'};
}

ColumnReader Program::reader_for_computed_times(const Type& type) const {
  return {query_.time->spot.text->sql, guesses_.computed_times, Demand::Time,
          spelling_of_computed_times(type), !guesses_.are_complete};
}

std::vector<ColumnPtr> Program::read(const Cells& cells, Faults& faults) const {
  std::vector<ColumnPtr> columns;
  columns.reserve(inputs_.size());
  for (const Input& input : inputs_) {
    columns.push_back(std::make_shared<Column>(
        input.reader.read_values(cells.columns[input.position], cells.lines, faults)));
  }
  return columns;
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
