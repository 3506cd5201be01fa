#include "input/text_table.h"

#include <array>
#include <charconv>

#include "base/ranges.h"
#include "input/printed_table.h"

namespace windowcli {
namespace {

void split_at_bars(std::string_view line, const TableDrawing& drawing, std::vector<std::string_view>& cells) {
  const std::string_view bar = drawing.bar;
  line = trim(line);
  if (drawing.has_outer_bars && line.starts_with(bar)) line.remove_prefix(bar.size());
  size_t begin = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (drawing.is_markdown && line[at] == '\\') {
      ++at;
    } else if (line[at] == bar[0] && line.substr(at).starts_with(bar)) {
      cells.push_back(trim(line.substr(begin, at - begin)));
      begin = at + bar.size();
    }
  }
  if (begin < line.size() || !drawing.has_outer_bars) cells.push_back(trim(line.substr(begin)));
}

void split_at_bars_and_spaces(std::string_view line, std::vector<std::string_view>& cells) {
  for (std::string_view part : windowcli::split(line, '|')) {
    do {
      part = trim(part);
      cells.push_back(part.substr(0, part.find_first_of(" \t")));
      part.remove_prefix(cells.back().size());
    } while (!part.empty());
  }
}

void split_at_widths(std::string_view line, const std::vector<size_t>& starts,
                     std::vector<std::string_view>& cells) {
  size_t position = 0;
  for (size_t column = 1; column < starts.size(); ++column) {
    std::string_view rest = line;
    for (; position < starts[column] && !rest.empty(); ++position) take_code_point(rest);
    cells.push_back(trim(line.substr(0, line.size() - rest.size())));
    line = rest;
  }
  cells.push_back(trim(line));
}

bool is_gap(std::string_view line) {
  return trim(line).empty() || (is_rule(line) && (contains(line, "--") || contains(line, "─")));
}

// Returns how much of `text`, which begins with '&', is a character reference.
size_t append_reference(std::string& out, std::string_view text) {
  const size_t end = text.substr(0, 10).find(';');
  if (end == std::string_view::npos) return 0;
  const std::string_view name = text.substr(1, end - 1);
  constexpr std::array<std::pair<std::string_view, int32_t>, 5> kNamed = {
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"nbsp", 0xA0}}};
  int32_t code_point = 0;
  for (const auto& [known, value] : kNamed) code_point = name == known ? value : code_point;
  if (name.starts_with('#') && all_digits(name.substr(1)))
    std::from_chars(&name[1], name.data() + name.size(), code_point);
  if (code_point == 0) return 0;
  append_code_point(out, code_point);
  return end + 1;
}

}  // namespace

void TableDrawing::split(std::string_view line, std::vector<std::string_view>& cells) const {
  cells.clear();
  if (divider == Divider::FixedWidths) {
    split_at_widths(line, column_starts, cells);
  } else if (divider == Divider::BarOrSpace || (!has_rule && !contains(line, bar))) {
    split_at_bars_and_spaces(line, cells);
  } else {
    split_at_bars(line, *this, cells);
  }
}

bool is_rule(std::string_view line) {
  bool has_stroke = false;
  while (!line.empty()) {
    const int32_t c = take_code_point(line);
    const bool is_box_drawing = c >= 0x2500 && c <= 0x257F;
    has_stroke |= c == '-' || c == '=' || c == U'─' || c == U'═';
    if (!is_box_drawing && (c >= 0x80 || !contains("-=+|: \t\r", static_cast<char>(c)))) return false;
  }
  return has_stroke;
}

std::string unescape_markdown(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    size_t used = 0;
    if (cell[0] == '\\' && cell.size() > 1 && cell[1] > ' ' && cell[1] <= '~' && !is_letter(cell[1]) &&
        !is_digit(cell[1])) {
      text += cell[1];
      used = 2;
    } else if (cell.starts_with("<br>") || cell.starts_with("<br/>") || cell.starts_with("<br />")) {
      text += '\n';
      used = cell.find('>') + 1;
    } else if (cell[0] == '&') {
      used = append_reference(text, cell);
    }
    if (used == 0) text += cell[used++];
    cell.remove_prefix(used);
  }
  return text;
}

bool TextTableFormat::is_row_shaped(std::string_view line) const {
  if (drawing_.divider == TableDrawing::Divider::FixedWidths) {
    const std::vector<size_t>& starts = drawing_.column_starts;
    const auto is_clear = [line](size_t start) {
      return start == 0 || start > line.size() || line[start - 1] == ' ';
    };
    return starts.size() > 1 && line.size() > starts[1] && contains(trim(line), "  ") &&
           all_of(starts, is_clear);
  }
  if (!contains(line, drawing_.bar)) return false;
  std::vector<std::string_view> cells;
  drawing_.split(line, cells);
  return cells.size() == header.size() || trim(line).starts_with(drawing_.bar);
}

// A footer, the bottom of a box, or what begins another part of a markdown page.
bool TextTableFormat::ends_table(std::string_view line) const {
  if (!drawing_.has_rule) return line.starts_with("```") || (line.starts_with('[') && is_table_footer(line));
  line = trim(line);
  if (line.starts_with("```") || line.starts_with("~~~") || line.starts_with("<!--")) return true;
  if (contains(line, "┴") && is_rule(line)) return true;
  if (contains(line, '|') || contains(line, "│")) return false;
  // With no bars, only its brackets or a gap set a line off from the rows.
  if (drawing_.divider == TableDrawing::Divider::FixedWidths)
    return (follows_gap_ || line.starts_with('(')) && is_table_footer(line);
  return line.starts_with("# ") || line.starts_with("##") || line.starts_with("> ") || is_table_footer(line);
}

// A console prints a stream as one table for each batch, and the later ones must not be lost.
Format::Cut TextTableFormat::end_at(std::string_view lines, size_t end) const {
  if (drawing_.is_markdown || !drawing_.has_rule) return {end, true};
  std::vector<std::string_view> names;
  std::vector<std::string_view> cells;
  drawing_.split(drawing_.header_line, names);
  for (std::string_view rest = lines.substr(end); !rest.empty() && !rest.starts_with("```");) {
    const size_t begin = lines.size() - rest.size();
    drawing_.split(take_line(rest), cells);
    if (cells != names) continue;
    return {begin, true,
            "a second table with the same columns begins here. Put all the rows under one header"};
  }
  return {end, true};
}

// After a blank line or a border the table goes on only if the next line is a row, and not the header of
// another table.
Format::Cut TextTableFormat::cut(std::string_view lines, bool is_all) {
  for (std::string_view rest = lines; !rest.empty();) {
    const size_t begin = lines.size() - rest.size();
    if (!drawing_.is_markdown) {
      if (std::optional<std::string> why = why_rows_are_missing(rest)) return {begin, true, std::move(why)};
    }
    const std::string_view line = take_line(rest);
    if (ends_table(line)) return end_at(lines, begin);
    if (drawing_.has_rule && follows_gap_ && !is_gap(line)) {
      if (rest.empty() && !is_all) return {begin};
      std::string_view after = rest;
      const bool may_be_header =
          drawing_.is_markdown || drawing_.divider == TableDrawing::Divider::FixedWidths;
      if ((may_be_header && is_rule(take_line(after))) || !is_row_shaped(line)) return end_at(lines, begin);
    }
    follows_gap_ = is_gap(line);
  }
  return {lines.size()};
}

// As on GitHub, a row may have outer bars of its own, and the cells that it lacks are empty. But a short
// row that opens with a bar and does not close with one is more likely the end of a file that was cut.
void TextTableFormat::fit_markdown_row(std::string_view line, std::vector<std::string_view>& row,
                                       Arena& arena) const {
  if (!drawing_.has_outer_bars && row.size() > drawing_.columns && row[0].empty()) row.erase(row.begin());
  const bool is_cut_off = trim(line).starts_with('|') && !trim(line).ends_with('|');
  if (row.size() < header.size() && contains(line, '|') && !is_cut_off)
    row.resize(header.size(), line.substr(0, 0));
  for (std::string_view& cell : row) {
    if (cell.find_first_of("\\&<") != std::string_view::npos) cell = arena.copy(unescape_markdown(cell));
  }
}

// The row itself is sound, so skipping it would give a wrong answer.
std::optional<BadRow> TextTableFormat::find_misprint(std::string_view line,
                                                     const std::vector<std::string_view>& row,
                                                     std::span<const size_t> wanted) const {
  if (row.empty()) return std::nullopt;
  if (std::optional<std::string> why = why_row_is_misread(drawing_, line, row))
    return BadRow{0, "", std::move(*why), true};
  for (const size_t column : wanted) {
    if (column >= row.size()) continue;
    if (std::optional<std::string> why = why_cell_is_cut(drawing_, line, row[column]))
      return BadRow{0, header[column].name, std::move(*why), true};
  }
  return std::nullopt;
}

Cells TextTableFormat::split(const Chunk& chunk, std::span<const size_t> wanted) const {
  Cells cells = cells_for(chunk, wanted.size());
  std::vector<std::string_view> row;
  int64_t number = chunk.first_line;
  for (std::string_view rest = chunk.text; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (is_gap(line)) continue;
    drawing_.split(line, row);
    if (drawing_.is_markdown) {
      fit_markdown_row(line, row, cells.arena);
    } else if (drawing_.style != TableDrawing::Style::Other) {
      if (std::optional<BadRow> misprint = find_misprint(line, row, wanted)) {
        misprint->line = number;
        cells.bad_rows.push_back(std::move(*misprint));
        continue;
      }
      for (std::string_view& cell : row) cell = is_printed_null(drawing_, cell) ? cell.substr(0, 0) : cell;
    }
    add_row(cells, number, row, header, wanted, "In a markdown table, a | inside a cell is written \\|");
  }
  return cells;
}

}  // namespace windowcli
