#include "input/text_table.h"

namespace windowcli {
namespace {

using Divider = TableDrawing::Divider;

// A table with no rule has nothing to set it off from prose, so it must be near the top.
constexpr int64_t kLinesAboveBareTable = 64;

std::vector<size_t> starts_of_strokes(std::string_view rule) {
  std::vector<size_t> starts;
  for (size_t at = 0; at < rule.size(); ++at) {
    if (rule[at] != ' ' && (at == 0 || rule[at - 1] == ' ')) starts.push_back(at);
  }
  return starts;
}

size_t count_inner_cells(std::string_view line) {
  std::vector<std::string_view> cells;
  TableDrawing{.has_outer_bars = true, .has_rule = true, .is_markdown = true}.split(line, cells);
  return cells.size();
}

TableDrawing::Style style_of(const TableDrawing& drawing, std::string_view header) {
  using enum TableDrawing::Style;
  if (drawing.divider == Divider::BarOrSpace) return contains(header, '|') ? Other : Spaces;
  if (drawing.is_markdown || !drawing.has_rule || drawing.divider == Divider::FixedWidths) return Other;
  if (drawing.bar != "|") return Box;
  if (!drawing.has_outer_bars) return Psql;
  header = trim(header);
  return header.starts_with("| ") && header.ends_with(" |") ? Padded : Tight;
}

TableDrawing drawing_of(std::string_view header, std::optional<std::string_view> rule) {
  TableDrawing drawing{.has_rule = rule.has_value()};
  for (const std::string_view bar : {"│", "┃", "║"}) drawing.bar = contains(header, bar) ? bar : drawing.bar;
  header = trim(header);
  drawing.has_outer_bars =
      header.size() > 1 && header.starts_with(drawing.bar) && header.ends_with(drawing.bar);
  if (rule) drawing.is_markdown = drawing.bar == "|" && contains(*rule, '|') && !contains(*rule, '+');
  if (drawing.is_markdown) {
    // A bar that begins only the header follows a column with no name, if the rule has a stroke for that.
    drawing.has_outer_bars =
        trim(*rule).starts_with('|') ||
        (header.starts_with('|') && count_inner_cells(header) == count_inner_cells(*rule));
  }
  if (rule && !contains(header, drawing.bar)) {
    drawing.divider = Divider::FixedWidths;
    drawing.column_starts = starts_of_strokes(*rule);
  }
  return drawing;
}

class TableFinder {
 public:
  TableFinder(std::string_view head, const WantedNames& wanted) : head_(head), wanted_(wanted) {
    for (std::string_view rest = head; !rest.empty();) lines_.push_back(take_line(rest));
  }

  Layout find() {
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (trim(lines_[i]).empty() || is_rule(lines_[i])) continue;
      if (const std::optional<size_t> rule = rule_below(i)) {
        consider(i, *rule + 1, drawing_of(lines_[i], lines_[*rule]));
        i = *rule;
      } else if (lines_above_ < kLinesAboveBareTable) {
        if (contains(lines_[i], '|') || contains(lines_[i], "│"))
          consider(i, i + 1, drawing_of(lines_[i], std::nullopt));
        consider(i, i + 1, {.divider = Divider::BarOrSpace});
      }
      ++lines_above_;
    }
    return std::move(best_);
  }

 private:
  // In a box, a line of types may come between the names and the rule.
  std::optional<size_t> rule_below(size_t header) const {
    const bool is_boxed = header > 0 && lines_[header - 1].starts_with("┌") && contains(lines_[header], "│");
    for (size_t i = header + 1; i < lines_.size() && i <= header + (is_boxed ? 3 : 1); ++i) {
      if (is_rule(lines_[i])) return i;
    }
    return std::nullopt;
  }

  void consider(size_t header, size_t first_row, TableDrawing drawing) {
    std::vector<std::string_view> names;
    drawing.split(lines_[header], names);
    Names unescaped;
    if (drawing.is_markdown) {
      std::transform(names.begin(), names.end(), std::back_inserter(unescaped), unescape_markdown);
      names.assign(unescaped.begin(), unescaped.end());
    }
    size_t next = first_row;
    while (next < lines_.size() && trim(lines_[next]).empty()) ++next;
    std::vector<std::string_view> row;
    if (next < lines_.size()) drawing.split(lines_[next], row);
    if (drawing.divider == Divider::BarOrSpace && row.size() == names.size() + 1)
      names.insert(names.begin(), "");

    const bool is_regular = drawing.has_rule || next == lines_.size() || row.size() == names.size();
    const bool has_bars = drawing.divider == Divider::Bar;
    // Prose can name the columns too, so a table that is drawn as one comes first.
    const size_t names_found = wanted_.count_among(names);
    const Merit merit(names_found > 0, has_bars && drawing.has_rule, names_found, is_regular, has_bars);
    if (best_.format && merit <= best_merit_) return;

    drawing.style = style_of(drawing, lines_[header]);
    drawing.header_line = lines_[header];
    drawing.columns = names.size();
    drawing.has_row_kinds = !names.empty() && names[0] == "op" && wanted_.count_among({"op"}) == 0;
    auto format = std::make_unique<TextTableFormat>(drawing);
    format->header = header_from(names, Field::Use::RowId);
    if (!drawing.has_rule) format->style.nulls = CellStyle::Nulls::Pathway;
    best_ = {std::move(format),    names_found, drawing.has_rule ? 0 : lines_above_, offset_of(header),
             offset_of(first_row), is_regular,  has_bars || drawing.has_rule};
    best_merit_ = merit;
  }

  size_t offset_of(size_t line) const {
    return line < lines_.size() ? lines_[line].data() - head_.data() : head_.size();
  }

  using Merit = std::tuple<bool, bool, size_t, bool, bool>;

  std::string_view head_;
  const WantedNames& wanted_;
  std::vector<std::string_view> lines_;
  int64_t lines_above_ = 0;
  Layout best_;
  Merit best_merit_;
};

}  // namespace

Layout find_text_table_layout(std::string_view head, const WantedNames& wanted) {
  return TableFinder(head, wanted).find();
}

}  // namespace windowcli
