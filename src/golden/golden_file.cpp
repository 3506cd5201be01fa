#include "golden/golden_file.h"

#include <filesystem>

#include "base/phrases.h"

namespace windowcli {
namespace {

constexpr std::string_view kPathwayPrefix = "_pw_";

std::string our_name(std::string_view name) {
  return std::string(name.starts_with(kPathwayPrefix) ? name.substr(kPathwayPrefix.size()) : name);
}

// Python's logging, as in "[2024-04-01T10:00:00]:INFO:Preparing Pathway computation".
bool is_log_line(std::string_view line) {
  return contains(line, ":INFO:") || contains(line, ":WARNING:") || line.starts_with("INFO:") ||
         line.starts_with("WARNING:");
}

// For each column of the table, the one in the file: first the wanted ones, in their order, then the rest.
std::vector<size_t> arrange(const Header& header, const Headings& wanted, Headings& headings) {
  std::vector<size_t> rest = header.columns_of(Field::Use::Data);
  std::vector<size_t> columns;
  for (const Heading& heading : wanted) {
    const auto found = std::find_if(rest.begin(), rest.end(), [&](size_t column) {
      return header[column].name == heading.name || our_name(header[column].name) == heading.name;
    });
    if (found == rest.end()) continue;
    columns.push_back(*found);
    headings.push_back(heading);
    rest.erase(found);
  }
  for (const size_t column : rest) {
    if (header[column].name.starts_with(kPathwayPrefix)) continue;
    columns.push_back(column);
    headings.push_back({header[column].name});
  }
  return columns;
}

}  // namespace

Table read_golden(const std::string& path, const Headings& wanted) {
  if (!std::filesystem::exists(path))
    fail("the golden file {} does not exist. Add --update to create it", printable(path));
  Source source(File::open(path), false);
  // No rows, in JSON Lines, are no bytes.
  if (std::filesystem::is_regular_file(path) && !source.size() &&
      format_of_path(path) == TableFormat::JsonLines)
    return {wanted};

  ReadOptions options{.wanted_names = {std::string(kPathwayPrefix) + "window_start"}};
  for (const Heading& heading : wanted) options.wanted_names.push_back(heading.name);
  JsonFields fields;
  TableReader reader(source, options, fields);
  const bool is_pathways = reader.format().style.nulls == CellStyle::Nulls::Pathway;
  Table table;
  const std::vector<size_t> columns = arrange(reader.header(), wanted, table.headings);
  while (const std::optional<Chunk> chunk = reader.next_chunk()) {
    const Cells cells = reader.format().split(*chunk, columns);
    for (const BadRow& row : cells.bad_rows) {
      if (!is_pathways || !is_log_line(split(chunk->text, '\n')[row.line - chunk->first_line]))
        throw Error(row.describe(source.name()));
    }
    for (size_t row = 0; row < cells.size(); ++row) {
      Names& kept = table.rows.emplace_back();
      for (const TextColumn& column : cells.columns)
        kept.emplace_back(is_pathways && column[row] == "None" ? "" : column[row]);
    }
  }
  return table;
}

}  // namespace windowcli
