#include "report/result_text.h"

#include <absl/container/inlined_vector.h>

#include "base/short_copy.h"
#include "table/packed_row.h"

namespace windowcli {

std::span<const std::string_view> ResultText::cells(const Block& results, size_t begin, size_t end) {
  cells_text_.clear();
  cells_.resize(end - begin);
  const Heading* headings = &legend_.headings[2 + legend_.keys];
  absl::InlinedVector<std::pair<const int64_t*, const State*>, 8> whole_numbers;
  for (size_t i = 0; i < results.columns.size(); ++i) {
    const Column& column = *results.columns[i];
    if (column.type().kind == Kind::BigInt && !headings[i].counts_ticks)
      whole_numbers.emplace_back(column.values<int64_t>(), column.states());
  }
  const size_t first_break = legend_.keys > 0 ? 0 : 1;
  for (size_t row = begin; row < end; ++row) {
    if (results.kinds[row] != RowKind::Add && results.kinds[row] != RowKind::Upsert) continue;
    const std::string_view key = results.keys[row];
    if (whole_numbers.size() == results.columns.size() && !whole_numbers.empty()) [[likely]] {
      const size_t room = key.size() + whole_numbers.size() * (1 + kLongestInteger);
      char* const text = cells_text_.allocate(room);
      char* next = copy_text(key, text);
      for (const auto& [values, states] : whole_numbers) {
        *next++ = kCellBreak;
        if (states[row] == State::Present) next = write_integer(values[row], next);
      }
      cells_text_.give_back(text + room - next);
      cells_[row - begin] = {text + first_break, next};
      continue;
    }
    written_.assign(key);
    for (size_t i = 0; i < results.columns.size(); ++i) {
      if (i >= first_break) written_ += kCellBreak;
      legend_.append_value(written_, *results.columns[i], row, headings[i]);
    }
    cells_[row - begin] = cells_text_.copy(written_);
  }
  return cells_;
}

void ResultText::write_bounds(const Window& window, Bounds& bounds) const {
  bounds.window = window;
  bounds.text.clear();
  for (const Tick bound : {window.start, window.end}) {
    if (legend_.windows.shape != WindowRule::Shape::Global) legend_.bounds.append_time(bounds.text, bound);
    bounds.text += kCellBreak;
  }
}

std::string value_cells(const Firing& firing, const Legend& legend) {
  Arena arena;
  const std::vector<Column> values = firing.values(arena);
  std::string cells;
  for (size_t i = 0; i < legend.aggregate_headings().size(); ++i) {
    if (i > 0) cells += kCellBreak;
    legend.append_value(cells, values[i], 0, legend.aggregate_headings()[i]);
  }
  return cells;
}

}  // namespace windowcli
