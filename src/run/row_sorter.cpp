#include "run/row_sorter.h"

#include "table/packed_row.h"

namespace windowcli {
namespace {

constexpr std::string_view kNoText = "\xFD";  // keeps JSON's null apart from empty text
constexpr size_t kRowsAtOnce = 4096;

}  // namespace

void RowSorter::add(const Cells& cells, const Ticks& stamps) {
  for (size_t row = 0; row < cells.size(); ++row) {
    row_.clear();
    for (const TextColumn& column : cells.columns)
      row_.append(column[row].data() == nullptr ? kNoText : column[row]).push_back(kCellBreak);
    sorter_.add({stamps[row], cells.lines[row]}, row_);
  }
}

void RowSorter::drain(absl::FunctionRef<void(Cells)> visit) {
  const auto fresh = [this] { return Cells{.columns = std::vector<TextColumn>(columns_)}; };
  Cells cells = fresh();
  sorter_.drain([&](const Sorter::Rank& rank, std::string_view text) {
    std::string_view row = cells.arena.copy(text);
    cells.lines.push_back(rank.second);
    for (TextColumn& column : cells.columns) {
      const std::string_view cell = take_cell(row);
      column.push_back(cell == kNoText ? std::string_view() : cell);
    }
    if (cells.size() == kRowsAtOnce) visit(std::exchange(cells, fresh()));
  });
  visit(std::move(cells));
}

}  // namespace windowcli
