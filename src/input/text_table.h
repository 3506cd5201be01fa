#pragma once

#include "input/format.h"

namespace windowcli {

// How the lines of a table drawn in text are divided into cells.
struct TableDrawing {
  enum class Divider {
    Bar,          // | or a box-drawing line
    BarOrSpace,   // Pathway's
    FixedWidths,  // under a rule such as "-----  ---"
  };

  Divider divider = Divider::Bar;
  std::string_view bar = "|";
  bool has_outer_bars = false;
  bool has_rule = false;  // then the table may be followed by other text
  bool is_markdown = false;
  std::vector<size_t> column_starts;

  void split(std::string_view line, std::vector<std::string_view>& cells) const;
};

// A line of dashes or box-drawing characters.
bool is_rule(std::string_view line);

// GitHub's and Pathway's tables, and those that database shells print.
class TextTableFormat final : public Format {
 public:
  explicit TextTableFormat(TableDrawing drawing) : drawing_(std::move(drawing)) {}

  Cut cut(std::string_view lines, bool is_all) override;
  Cells split(const Chunk& chunk, std::span<const size_t> wanted) const override;

 private:
  bool is_row_shaped(std::string_view line) const;

  TableDrawing drawing_;
  bool follows_gap_ = false;
};

// The first table that has the wanted names, or the likeliest one. It has no format if there is no text.
Layout find_text_table_layout(std::string_view head, const Names& wanted);

// Undoes backslash escapes, <br> and character references.
std::string unescape_markdown(std::string_view cell);

}  // namespace windowcli
