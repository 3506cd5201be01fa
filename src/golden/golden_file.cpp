#include "golden/golden_file.h"

#include <unistd.h>

#include <filesystem>

#include "base/phrases.h"
#include "base/ranges.h"
#include "golden/difference.h"
#include "input/table_reader.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

constexpr std::string_view kPathwayPrefix = "_pw_";

struct Golden {
  Table table;
  bool is_in_pathways_style = false;
};

// "[2024-04-01T10:00:00]:INFO:Preparing Pathway computation"
bool is_log_line(std::string_view line) {
  const size_t level = line.find("]:");
  return line.starts_with('[') && level != std::string_view::npos &&
         parse_date_time(line.substr(1, level - 1));
}

// Log lines are left blank, so that errors still name the right line.
File open_without_logs(const std::string& path) {
  const std::string text = read_file(path);
  std::string kept;
  for (const std::string_view line : split(text, '\n'))
    kept.append(is_log_line(line) ? "" : line).push_back('\n');
  kept.pop_back();
  if (kept.size() == text.size() && std::filesystem::is_regular_file(path)) return File::open(path);
  const File copy = File::temporary();
  copy.write(kept);
  lseek(copy.descriptor(), 0, SEEK_SET);
  return {dup(copy.descriptor()), path};
}

// The columns of the file: first the wanted ones, in their order, then the rest.
std::vector<size_t> arrange(const Header& header, const Headings& wanted, Headings& headings) {
  std::vector<size_t> rest = header.columns_of(Field::Use::Data);
  std::vector<size_t> columns;
  const auto take = [&](const std::string& name) {
    const auto found = find_if(rest, [&](size_t column) { return header[column].name == name; });
    if (found == rest.end()) return false;
    columns.push_back(*found);
    rest.erase(found);
    return true;
  };
  for (const Heading& heading : wanted) {
    const bool is_key = !heading.is_aggregate && heading.holds == Heading::Holds::Text;
    if (take(heading.name) || take(std::string(kPathwayPrefix) + (is_key ? "instance" : heading.name)))
      headings.push_back(heading);
  }
  for (const size_t column : rest) {
    if (header[column].name.starts_with(kPathwayPrefix)) continue;
    columns.push_back(column);
    headings.push_back({header[column].name});
  }
  return columns;
}

Golden read_golden(const std::string& path, const Headings& wanted) {
  if (!std::filesystem::exists(path))
    fail("the golden file {} does not exist. Add --update to create it", printable(path));
  Source source(open_without_logs(path), false);
  // An empty table in JSON Lines is an empty file.
  if (!source.size()) return {{wanted}};

  ReadOptions options{.wanted_names = {std::string(kPathwayPrefix) + "window_start"}};
  for (const Heading& heading : wanted) options.wanted_names.push_back(heading.name);
  const FileNames file(Names{source.name()});
  JsonFields fields;
  TableReader reader(source, options, fields);
  Golden golden{.is_in_pathways_style = reader.format()->style.nulls == CellStyle::Nulls::Pathway};
  const std::vector<size_t> columns = arrange(reader.header(), wanted, golden.table.headings);
  try {
    while (const std::optional<Chunk> chunk = reader.next_chunk()) {
      const Cells cells = reader.format()->split(*chunk, columns);
      if (!cells.bad_rows.empty()) throw Error(cells.bad_rows[0].describe(file));
      for (size_t row = 0; row < cells.size(); ++row) {
        Names& kept = golden.table.rows.emplace_back();
        for (const TextColumn& column : cells.columns) kept.emplace_back(column[row]);
      }
    }
  } catch (const BrokenGuess& broken) {
    throw Error(broken.row.describe(file));
  }
  return golden;
}

Table with_stamps_halved(Table table) {
  for (size_t column = 0; column < table.headings.size(); ++column) {
    if (table.headings[column].name != kDefaultProcessingTime) continue;
    for (Names& row : table.rows) {
      const std::optional<int64_t> stamp = parse_integer(row[column]);
      if (stamp) row[column] = decimal_text(Int128{*stamp} * 5, 1);
    }
  }
  return table;
}

}  // namespace

std::optional<std::string> check_golden_file(const std::string& path, const Table& actual,
                                             const GoldenCheck& check) {
  const Golden golden = read_golden(path, actual.headings);
  std::optional<std::string> as_written =
      describe_difference(golden.table, actual, check.tolerance, check.palette);
  if (!as_written || !golden.is_in_pathways_style || !check.input_has_odd_stamps) return as_written;
  std::optional<std::string> halved =
      describe_difference(with_stamps_halved(golden.table), actual, check.tolerance, check.palette);
  return !halved || halved->size() < as_written->size() ? halved : as_written;
}

}  // namespace windowcli
