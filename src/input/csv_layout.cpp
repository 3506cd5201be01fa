#include <map>

#include "base/ranges.h"
#include "input/csv.h"

namespace windowcli {
namespace {

// Enough to get past any title rows.
constexpr size_t kRecordsLookedAt = 64;

using Record = CsvFormat::Record;

size_t filled_cells(const Record& record) {
  return count_if(record.cells, [](std::string_view cell) { return !trim(cell).empty(); });
}

size_t commonest_width(const std::vector<Record>& records) {
  std::map<size_t, size_t> counts;
  for (const Record& record : records) ++counts[record.cells.size()];
  const auto rarer = [](const auto& a, const auto& b) {
    return std::tie(a.second, a.first) < std::tie(b.second, b.first);
  };
  return std::max_element(counts.begin(), counts.end(), rarer)->first;
}

// "a, b, c" shows that the spaces in the rows below are layout too.
bool is_padded(const Record& header) {
  const auto& cells = header.cells;
  if (cells.size() < 2) return false;
  const auto begins_with_space = [](std::string_view cell) { return cell.empty() || cell.starts_with(' '); };
  const auto ends_with_space = [](std::string_view cell) { return cell.ends_with(' '); };
  return (cells[1].starts_with(' ') && std::all_of(cells.begin() + 1, cells.end(), begins_with_space)) ||
         std::all_of(cells.begin(), cells.end() - 1, ends_with_space);
}

// The header is the first row with most of the wanted names; failing that, the first that is as wide as the
// rows.
size_t choose_header(const std::vector<Record>& records, const WantedNames& wanted) {
  const auto influx = find_if(records, std::mem_fn(&Record::is_influx_header));
  if (influx != records.end()) return influx - records.begin();
  const size_t width = commonest_width(records);
  const auto merit = [&](const Record& record) {
    const auto names = wanted.count_among(record.cells);
    return std::tuple(names, (names > 0 || record.cells.size() >= width) &&
                                 filled_cells(record) >= std::min<size_t>(width, 2));
  };
  size_t best = 0;
  auto best_merit = merit(records[0]);
  for (size_t i = 1; i < records.size(); ++i) {
    if (const auto candidate = merit(records[i]); candidate > best_merit) {
      best = i;
      best_merit = candidate;
    }
  }
  return best;
}

Layout layout_with(char delimiter, std::string_view head, size_t begin, const WantedNames& wanted) {
  Arena arena;
  std::vector<Record> records;
  std::vector<size_t> begins;
  size_t next_begin = 0;
  CsvFormat(delimiter, false).for_each_record({head.substr(begin)}, arena, [&](const Record& record) {
    if (filled_cells(record) > 0) {
      records.push_back(record);
      begins.push_back(next_begin);
    }
    next_begin = record.end;
    return records.size() < kRecordsLookedAt;
  });
  if (records.empty()) return {};

  const size_t position = choose_header(records, wanted);
  const Record& header = records[position];
  auto format = std::make_unique<CsvFormat>(delimiter, is_padded(header));
  format->header = header_from(header.cells, Field::Use::Hidden);
  format->repeats_header = header.is_influx_header();
  format->style.may_group_with_points = delimiter == ';';
  const bool is_regular =
      header.fault == Record::Fault::None &&
      (position + 1 == records.size() || records[position + 1].cells.size() == header.cells.size());
  return {std::move(format),
          wanted.count_among(header.cells),
          static_cast<int64_t>(position),
          begin + begins[position],
          begin + header.end,
          is_regular};
}

}  // namespace

Layout find_csv_layout(std::string_view head, const WantedNames& wanted, std::optional<char> delimiter) {
  // Excel's hint, as in "sep=;".
  std::string_view rest = head;
  std::string_view first_line = take_line(rest);
  if (first_line.starts_with('"')) first_line = first_line.substr(1, first_line.size() - 2);
  const bool has_hint = first_line.size() >= 5 && same_ignoring_case(first_line.substr(0, 4), "sep=") &&
                        contains(",;\t|: ~^", first_line[4]);
  if (has_hint && !delimiter) delimiter = first_line[4];
  const size_t begin = has_hint ? head.size() - rest.size() : 0;
  if (delimiter) return layout_with(*delimiter, head, begin, wanted);

  const auto merit = [](const Layout& layout) {
    const size_t width = layout.format->header.size();
    return std::tuple(layout.names_found, width > 1 && layout.is_regular, width, layout.is_regular);
  };
  Layout best = layout_with(',', head, begin, wanted);
  for (const char candidate : {';', '\t', '|'}) {
    if (!contains(head, candidate)) continue;
    Layout layout = layout_with(candidate, head, begin, wanted);
    if (layout.format && (!best.format || merit(layout) > merit(best))) best = std::move(layout);
  }
  return best;
}

}  // namespace windowcli
