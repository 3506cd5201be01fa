#include "input/text_table.h"

#include <array>
#include <charconv>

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

// "(3 rows)", "3 rows in set", and what begins another part of a markdown page.
bool ends_table(std::string_view line) {
  line = trim(line);
  if (contains(line, "┴") || line.starts_with("```") || line.starts_with("~~~") || line.starts_with("<!--"))
    return true;
  if (contains(line, '|') || contains(line, "│")) return false;
  if (line.starts_with("# ") || line.starts_with("##") || line.starts_with("> ")) return true;
  if (line.starts_with('(')) line.remove_prefix(1);
  return count_digits(line) > 0 && line.substr(count_digits(line)).starts_with(" row");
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
  if (drawing_.divider == TableDrawing::Divider::FixedWidths || !contains(line, drawing_.bar)) return false;
  std::vector<std::string_view> cells;
  drawing_.split(line, cells);
  return cells.size() == header.size() || trim(line).starts_with(drawing_.bar);
}

// After a blank line or a border the table goes on only if the next line is a row, and not the header of
// another table.
Format::Cut TextTableFormat::cut(std::string_view lines, bool is_all) {
  for (std::string_view rest = lines; !rest.empty();) {
    const size_t begin = lines.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (drawing_.has_rule ? ends_table(line) : line.starts_with("```")) return {begin, true};
    if (drawing_.has_rule && follows_gap_ && !is_gap(line)) {
      if (rest.empty() && !is_all) return {begin};
      std::string_view after = rest;
      const bool is_header = drawing_.is_markdown && is_rule(take_line(after));
      if (is_header || !is_row_shaped(line)) return {begin, true};
    }
    follows_gap_ = is_gap(line);
  }
  return {lines.size()};
}

Cells TextTableFormat::split(const Chunk& chunk, std::span<const size_t> wanted) const {
  Cells cells = cells_for(chunk, wanted.size());
  std::vector<std::string_view> row;
  int64_t number = chunk.first_line;
  for (std::string_view rest = chunk.text; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (is_gap(line)) continue;
    drawing_.split(line, row);
    for (std::string_view& cell : row) {
      const bool is_escaped = drawing_.is_markdown && cell.find_first_of("\\&<") != std::string_view::npos;
      if (is_escaped) cell = cells.arena.copy(unescape_markdown(cell));
    }
    add_row(cells, number, row, header, wanted, "In a markdown table, a | inside a cell is written \\|");
  }
  return cells;
}

}  // namespace windowcli
