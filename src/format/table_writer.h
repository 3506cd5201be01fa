#pragma once

#include "base/file.h"
#include "base/text.h"
#include "table/heading.h"

namespace windowcli {

enum class TableFormat { Markdown, Csv, JsonLines, TypedJsonLines };

// By a file's extension, if it has a known one.
std::optional<TableFormat> format_of_path(std::string_view path);

// Takes the rows of one table, packed.
class RowSink {
 public:
  virtual ~RowSink() = default;
  virtual void add(std::string_view row) = 0;
  // The row that these make together.
  virtual void add_joined(std::string_view first, std::string_view middle, std::string_view last) {
    add(joined_.assign(first).append(middle).append(last));
  }
  // Passes on what can be passed on before the table ends.
  virtual void flush() {}
  virtual void finish() {}

 private:
  std::string joined_;
};

// An aligned markdown table waits for its last row, unless `is_live`: then its columns widen as they must.
[[gnu::cold]] std::unique_ptr<RowSink> make_table_writer(TableFormat format, Headings headings, ByteSink out,
                                                         bool is_live = false);

// The text as a cell that renders as itself, and that our reader reads back.
std::string escape_markdown(std::string_view text);

}  // namespace windowcli
