#include "input/printed_table.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

using Style = TableDrawing::Style;

// Where a word stands in its line, in characters.
struct WordSpan {
  size_t begin;
  size_t end;

  bool overlaps(const WordSpan& other) const { return begin < other.end && other.begin < end; }
};

size_t count_characters(std::string_view text) { return text.size() - count_if(text, is_continuation_byte); }

std::vector<WordSpan> spans_of_words(std::string_view line) {
  std::vector<WordSpan> spans;
  for (size_t at = 0; !line.empty(); ++at) {
    if (take_code_point(line) == ' ') continue;
    if (spans.empty() || spans.back().end != at) spans.push_back({at, at});
    ++spans.back().end;
  }
  return spans;
}

// pandas pads every line to one length, and ends each cell under the end of its name.
bool is_lined_up(std::string_view header, std::string_view line) {
  if (count_characters(header) != count_characters(line) || contains(line, '\t')) return false;
  const std::vector<WordSpan> words = spans_of_words(line);
  for (const WordSpan& name : spans_of_words(header)) {
    const auto runs_past_it = [&](const WordSpan& word) { return word.overlaps({name.end, name.end + 1}); };
    if (any_of(words, runs_past_it)) return false;
  }
  return true;
}

// Whether the words of a lined-up row are its cells, each under its name, after an index if there is one.
bool words_are_cells(const TableDrawing& drawing, std::string_view line,
                     std::span<const std::string_view> cells) {
  const std::vector<WordSpan> names = spans_of_words(drawing.header_line);
  const std::vector<WordSpan> words = spans_of_words(line);
  if (words.size() != drawing.columns || cells.size() != words.size() || names.size() > words.size())
    return false;
  const size_t index = words.size() - names.size();
  for (size_t i = 0; i < names.size(); ++i) {
    if (!words[index + i].overlaps(names[i])) return false;
  }
  if (index == 0) return true;
  // The two halves of "New York", or of a date-time.
  const bool is_one_cell = words[1].begin == words[0].end + 1 && !all_digits(cells[0]) &&
                           (is_letter(cells[1][0]) || contains(cells[1], ':'));
  return !words[0].overlaps(names[0]) && !is_one_cell;
}

// pandas' "...", DuckDB's "·" and Polars' "…", in every cell.
bool is_row_of_dots(std::string_view line) {
  bool has_dots = false;
  for (int32_t previous = 0; !line.empty();) {
    const int32_t c = take_code_point(line);
    has_dots |= c == U'·' || c == U'…' || (c == '.' && previous == '.');
    if (std::u32string_view(U"·…. |│┆").find(static_cast<char32_t>(c)) == std::u32string_view::npos)
      return false;
    previous = c;
  }
  return has_dots;
}

// "100 rows", from the first footer.
std::optional<std::string_view> row_count_in(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.starts_with("│")) take_code_point(line);
    line = trim(line);
    if (!is_table_footer(line)) continue;
    if (!is_digit(line[0])) line.remove_prefix(1);
    if (const size_t end = line.find(" rows"); end != std::string_view::npos) return line.substr(0, end);
  }
  return std::nullopt;
}

}  // namespace

bool is_table_footer(std::string_view line) {
  line = trim(line);
  if (is_one_of(line, {"Limit Reached", "Query terminated"})) return true;
  if (line.starts_with('(') || line.starts_with('[')) line.remove_prefix(1);
  const size_t digits = count_digits(line);
  if (digits == 0 || !line.substr(digits).starts_with(" row")) return false;
  line.remove_prefix(digits + std::string_view(" row").size());
  if (line.starts_with('s')) line.remove_prefix(1);
  return line.empty() || !is_letter(line[0]);
}

bool is_printed_null(const TableDrawing& drawing, std::string_view cell) {
  return (drawing.style == Style::Padded && is_one_of(cell, {"<NULL>", "(NULL)"})) ||
         (drawing.style == Style::Tight && cell == "null");
}

std::optional<std::string> why_rows_are_missing(std::string_view text) {
  constexpr std::string_view kWayOut = "or remove this line to replay only the rows that are here";
  const std::string_view line = trim(take_line(text));
  if (line.starts_with("only showing top ")) {
    return fmt::format("{} means that Spark left rows out. Write the table with df.write.csv, {}",
                       quote(line), kWayOut);
  }
  if (!is_row_of_dots(line)) return std::nullopt;
  const std::optional<std::string_view> count = row_count_in(text);
  return fmt::format("the dots stand for rows that were not printed{}. Save the whole table as CSV, {}",
                     count ? fmt::format(" (the table has {})", *count) : "", kWayOut);
}

std::optional<std::string> why_row_is_misread(const TableDrawing& drawing, std::string_view line,
                                              std::span<const std::string_view> cells) {
  if (drawing.style == Style::Spaces) {
    if (trim(drawing.header_line).ends_with(" \\"))
      return "pandas has wrapped the columns of this table. Save it with df.to_csv()";
    if (!is_lined_up(drawing.header_line, line) || words_are_cells(drawing, line, cells)) return std::nullopt;
    return "spaces divide the cells of this table, but the words of this row are not each under a name. "
           "A cell is empty or has a space in it, or the index has a name. "
           "Save the table as CSV: in pandas, df.to_csv()";
  }
  if (drawing.style == Style::Other) return std::nullopt;
  const bool goes_on = contains(line, "+|") ||
                       (line.ends_with('+') && display_width(line) == display_width(drawing.header_line) &&
                        drawing.header_line.ends_with(' '));
  if (drawing.style == Style::Psql && goes_on)
    return "the + means that a cell goes on in the next line. Save the table with psql --csv";
  // Any other extra cell makes an ordinary bad row.
  if (cells.size() == drawing.columns + 1 && cells.back().empty()) {
    return fmt::format("a cell holds a {}, so the row cannot be divided. Save the table as CSV", drawing.bar);
  }
  if (drawing.has_row_kinds && is_one_of(cells[0], {"-U", "+U", "-D"})) {
    return fmt::format(
        "this is a changelog of Flink's, where {} changes an earlier row and is no new event. "
        "Name the column __diff__ and write 1 or -1 in it, or choose rows with --where \"op = '+I'\"",
        quote(cells[0]));
  }
  return std::nullopt;
}

// Text may end in dots of its own, so the cell must also be as long as the tool lets it be.
std::optional<std::string> why_cell_is_cut(const TableDrawing& drawing, std::string_view line,
                                           std::string_view cell) {
  constexpr size_t kFlinkWidth = 30;
  constexpr size_t kPandasWidth = 49;
  const auto cause = [cell](std::string_view way_out) {
    return fmt::format("{} was cut short when it was printed. {}", quote(cell), way_out);
  };
  if (drawing.style == Style::Box && cell.ends_with("…")) return cause("Save the table as CSV");
  if (!cell.ends_with("...")) return std::nullopt;
  if (drawing.style == Style::Tight && contains(line, fmt::format("|{}|", cell)))
    return cause("Print with show(truncate=False), or save the table as CSV");
  if (drawing.style == Style::Padded && display_width(cell) == kFlinkWidth)
    return cause("Raise Flink's table.display.max-column-width, or save the table as CSV");
  if (drawing.style == Style::Spaces && count_characters(cell) >= kPandasWidth)
    return cause("Save the table with df.to_csv()");
  return std::nullopt;
}

}  // namespace windowcli
