#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/column.h"

// A packed row is its cells in one string, with a byte between them that UTF-8 never uses.
// Keys, records and rows of output all take this form. An empty cell is NULL, and the empty string is
// the cell kEmptyText.
namespace windowcli {

inline constexpr char kCellBreak = '\xFF';
// Between the packed rows of a list of them.
inline constexpr char kRowBreak = '\xFE';
inline constexpr std::string_view kEmptyText = "\xFC";

// Removes the first cell from `row` and returns it.
inline std::string_view take_cell(std::string_view& row) {
  const std::string_view cell = row.substr(0, row.find(kCellBreak));
  row.remove_prefix(std::min(cell.size() + 1, row.size()));
  return cell;
}

// What a cell shows, which is nothing both for NULL and for the empty string.
constexpr std::string_view cell_text(std::string_view cell) { return cell == kEmptyText ? "" : cell; }
constexpr bool has_null_cell(std::string_view row) {
  if (row.empty() || row.front() == kCellBreak || row.back() == kCellBreak) return true;
  for (size_t at = 1; at + 1 < row.size(); at += 2) {
    if (row[at] == kCellBreak && (row[at - 1] == kCellBreak || row[at + 1] == kCellBreak)) return true;
  }
  return false;
}
// "ann, 7", for a message.
std::string row_text(std::string_view row);

std::string pack(const std::vector<std::string>& cells);
// As append_cell, but it keeps the empty string apart from NULL. The caller adds the breaks.
void append_packed_cell(std::string& packed, const Column& column, size_t row);

// The order of output, as strcmp gives it: NULL, the empty string, numbers by value, then text; ties by
// bytes.
int compare_cells(std::string_view a, std::string_view b);
// The same from left to right.
int compare_rows(std::string_view a, std::string_view b);
// A summary of a row's first cell: rows whose ranks differ are in the order of their ranks.
uint64_t first_cell_rank(std::string_view row);

}  // namespace windowcli
