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

  // Which tools print so.
  enum class Style {
    Other,
    Spaces,  // pandas, and Pathway's with no bars
    Psql,    // no border
    Tight,   // Spark and ksqlDB: a border, and cells that touch the bars
    Padded,  // MySQL and Flink
    Box,     // DuckDB and SQLite
  };

  Style style = Style::Other;
  Divider divider = Divider::Bar;
  std::string_view bar = "|";
  bool has_outer_bars = false;
  bool has_rule = false;  // then the table may be followed by other text
  bool is_markdown = false;
  bool has_row_kinds = false;  // Flink's first column, `op`, unless the job reads it
  std::vector<size_t> column_starts;
  std::string header_line;
  size_t columns = 0;  // with any that have no name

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
  bool ends_table(std::string_view line) const;
  Cut end_at(std::string_view lines, size_t end) const;
  void fit_markdown_row(std::string_view line, std::vector<std::string_view>& row, Arena& arena) const;
  std::optional<BadRow> find_misprint(std::string_view line, const std::vector<std::string_view>& row,
                                      std::span<const size_t> wanted) const;

  TableDrawing drawing_;
  bool follows_gap_ = false;
};

// The first table that has the wanted names, or the likeliest one. It has no format if there is no text.
Layout find_text_table_layout(std::string_view head, const WantedNames& wanted);

// Undoes backslash escapes, <br> and character references.
std::string unescape_markdown(std::string_view cell);

}  // namespace windowcli
