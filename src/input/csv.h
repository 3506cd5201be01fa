#pragma once

#include <absl/functional/function_ref.h>

#include "input/format.h"

namespace windowcli {

// RFC 4180, and what spreadsheets add to it: any delimiter, a quote inside a bare cell, spaces around a
// quoted one.
class CsvFormat final : public Format {
 public:
  struct Record {
    std::vector<std::string_view> cells;
    int64_t line = 0;
    size_t end = 0;  // in the chunk
    enum class Fault { None, UnclosedQuote, TextAfterQuote } fault = Fault::None;
    size_t faulty_cell = 0;

    bool is_influx_header() const {
      return cells.size() > 2 && cells[0].empty() && cells[1] == "result" && cells[2] == "table";
    }
  };

  CsvFormat(char delimiter, bool trims_cells) : delimiter_(delimiter), trims_cells_(trims_cells) {
    style.delimiter = delimiter;
  }

  Cut cut(std::string_view lines, bool is_all) override;
  Cells split(const Chunk& chunk, std::span<const size_t> wanted) const override;

  // Reads records until `visit` returns false.
  void for_each_record(const Chunk& chunk, Arena& arena, absl::FunctionRef<bool(const Record&)> visit) const;

  // InfluxDB gives each of its tables annotations and a header.
  bool repeats_header = false;

 private:
  bool is_between_influx_tables(const Record& record, Cells& cells) const;
  bool split_plain(const Chunk& chunk, std::span<const size_t> wanted, Cells& cells) const;

  char delimiter_;
  bool trims_cells_;
};

// Finds the delimiter, unless it is given, and the header below any title rows.
Layout find_csv_layout(std::string_view head, const WantedNames& wanted, std::optional<char> delimiter);

}  // namespace windowcli
