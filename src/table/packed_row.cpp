#include "table/packed_row.h"

#include <bit>
#include <charconv>

#include "base/number.h"
#include "base/text.h"

namespace windowcli {
namespace {

std::optional<Number> as_number(std::string_view cell) {
  return !cell.empty() && cell[0] <= '9' ? parse_number(cell)
                                         : std::nullopt;  // signs and dots are below digits
}

template <class T>
int three_way(const T& a, const T& b) {
  return a < b ? -1 : static_cast<int>(b < a);
}

int compare_numbers(const Number& a, const Number& b) {
  const int sign = three_way<Int128>(a.digits, 0);
  if (const int order = three_way(sign, three_way<Int128>(b.digits, 0)); order != 0) return order;
  if (const int order = three_way(a.precision + a.exponent, b.precision + b.exponent); order != 0)
    return sign * order;
  const int width = std::max(a.precision, b.precision);
  return three_way(a.digits * kPowersOfTen[width - a.precision],
                   b.digits * kPowersOfTen[width - b.precision]);
}

}  // namespace

std::string pack(const std::vector<std::string>& cells) { return join(cells, {&kCellBreak, 1}); }

std::string row_text(std::string_view row) {
  return replace_all(replace_all(row, kEmptyText, ""), {&kCellBreak, 1}, ", ");
}

void append_packed_cell(std::string& packed, const Column& column, size_t row) {
  const size_t before = packed.size();
  append_cell(packed, column, row);
  if (packed.size() == before && column.has(row)) packed += kEmptyText;
}

int compare_cells(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  if (a.empty() || b.empty()) return a.empty() ? -1 : 1;
  if (a == kEmptyText || b == kEmptyText) return a == kEmptyText ? -1 : 1;
  const std::optional<Number> first = as_number(a);
  const std::optional<Number> second = as_number(b);
  if (first.has_value() != second.has_value()) return first ? -1 : 1;
  const int by_value = first && second ? compare_numbers(*first, *second) : 0;
  return by_value != 0 ? by_value : a.compare(b);
}

int compare_rows(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    if (const int order = compare_cells(take_cell(a), take_cell(b)); order != 0) return order;
  }
  return 0;
}

uint64_t first_cell_rank(std::string_view row) {
  // The top two bits tell empty, numbers and text apart.
  constexpr uint64_t kTextRank = uint64_t{1} << 63;
  if (!row.empty() && is_letter(row[0])) {
    uint64_t word = row.size() >= sizeof word ? load_word(row.data()) : 0;
    for (size_t i = 0; row.size() < sizeof word && i < row.size(); ++i)
      word |= uint64_t{static_cast<unsigned char>(row[i])} << 8 * i;
    const uint64_t breaks = (~word - 0x0101010101010101U) & word & 0x8080808080808080U;
    const uint64_t before_break = breaks == 0 ? ~uint64_t{0} : ((breaks & -breaks) >> 7) - 1;
    return kTextRank | __builtin_bswap64(word & before_break) >> 1;
  }
  const std::string_view cell = take_cell(row);
  if (cell_text(cell).empty()) return cell.size();
  int64_t whole = 0;
  const auto [end, problem] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
  const bool is_whole = problem == std::errc() && end == cell.data() + cell.size();
  if (is_whole || as_number(cell)) {
    // Adding 0 turns -0 into 0.
    const auto bits =
        std::bit_cast<uint64_t>(is_whole ? static_cast<double>(whole) : parse_double(cell).value_or(0) + 0.0);
    const uint64_t ordered = (bits >> 63) != 0 ? ~bits : bits | (uint64_t{1} << 63);
    return (uint64_t{1} << 62) | (ordered >> 2);
  }
  uint64_t prefix = 0;
  cell.copy(reinterpret_cast<char*>(&prefix), sizeof prefix);
  return kTextRank | __builtin_bswap64(prefix) >> 1;
}

}  // namespace windowcli
