#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A packed row is its cells in one string, with a byte between them that UTF-8 never uses.
// Keys, records and rows of output all take this form. An empty cell is NULL.
namespace windowcli {

inline constexpr char kCellBreak = '\xFF';
// Between the packed rows of a list of them.
inline constexpr char kRowBreak = '\xFE';

// Removes the first cell from `row` and returns it.
inline std::string_view take_cell(std::string_view& row) {
  const std::string_view cell = row.substr(0, row.find(kCellBreak));
  row.remove_prefix(std::min(cell.size() + 1, row.size()));
  return cell;
}

std::string pack(const std::vector<std::string>& cells);

// The order of output, as strcmp gives it: empty first, then numbers by value, then text; ties by bytes.
int compare_cells(std::string_view a, std::string_view b);
// The same from left to right.
int compare_rows(std::string_view a, std::string_view b);
// A summary of a row's first cell: rows whose ranks differ are in the order of their ranks.
uint64_t first_cell_rank(std::string_view row);

}  // namespace windowcli
