#include "input/csv.h"

#include <numeric>

#include "base/error.h"
#include "base/phrases.h"
#include "input/byte_scan.h"
#include "input/fccp.h"

namespace windowcli {
namespace {

constexpr char kQuote = '"';

std::string_view without_return(std::string_view cell) {
  while (cell.ends_with('\r')) cell.remove_suffix(1);
  return cell;
}

// A quote is special only at the start of a cell.
bool opens_cell(std::string_view text, size_t quote, char delimiter) {
  while (quote > 0 && text[quote - 1] == ' ' && delimiter != ' ') --quote;
  return quote == 0 || text[quote - 1] == delimiter || text[quote - 1] == '\n';
}

// Walks the delimiters, quotes and line ends of a chunk, one record at a time.
class RecordScanner {
 public:
  using Record = CsvFormat::Record;

  RecordScanner(const Chunk& chunk, char delimiter, bool trims_cells, Arena& arena)
      : text_(chunk.text),
        marks_(find_bytes(chunk.text, {delimiter, '\n', kQuote})),
        delimiter_(delimiter),
        trims_cells_(trims_cells),
        line_(chunk.first_line),
        arena_(arena) {}

  bool next(Record& record) {
    if (next_ == marks_.size()) return false;
    record.cells.clear();
    record.line = line_;
    record.fault = Record::Fault::None;
    do {
      const size_t mark = marks_[next_];
      const bool is_quoted = text_[mark] == kQuote && (mark == begin_ || opens_cell(text_, mark, delimiter_));
      const std::string_view cell = is_quoted ? quoted_cell(record) : bare_text();
      // Past the limit only the fact that there are too many matters.
      if (record.cells.size() <= kMostColumns || !cell.empty()) record.cells.push_back(cell);
      if (record.cells.size() > kMostColumns + 2) record.cells.pop_back();
    } while (text_[begin_ - 1] != '\n');
    ++line_;
    record.end = begin_;
    return true;
  }

 private:
  // Up to the next delimiter or line end, which it passes.
  std::string_view bare_text() {
    while (text_[marks_[next_]] == kQuote) ++next_;
    const size_t end = marks_[next_++];
    const std::string_view cell(text_.data() + begin_, end - begin_);
    begin_ = end + 1;
    if (trims_cells_) return trim(cell);
    return text_[end] == '\n' ? without_return(cell) : cell;
  }

  std::string_view quoted_cell(Record& record) {
    const size_t open = marks_[next_++];
    bool has_doubled_quote = false;
    for (; next_ < marks_.size(); ++next_) {
      const size_t mark = marks_[next_];
      if (text_[mark] == delimiter_) continue;
      if (text_[mark] == kQuote && text_[mark + 1] != kQuote) break;
      if (text_[mark] == kQuote) {
        has_doubled_quote = true;
        ++next_;
      } else {
        ++line_;
      }
    }
    if (next_ == marks_.size()) {
      begin_ = text_.size();
      return fault(record, Record::Fault::UnclosedQuote, text_.substr(open, text_.find('\n', open) - open));
    }
    const size_t close = marks_[next_++];
    begin_ = close + 1;
    if (!trim(bare_text()).empty())
      return fault(record, Record::Fault::TextAfterQuote, text_.substr(open, begin_ - 1 - open));
    const std::string_view quoted(text_.data() + open, close + 1 - open);
    return has_doubled_quote ? unescape(quoted) : std::string_view(quoted.data() + 1, quoted.size() - 2);
  }

  std::string_view unescape(std::string_view quoted) {
    std::string copy(quoted);
    char* begin = copy.data();
    char* end = begin + copy.size();
    io::double_quote_escape<',', kQuote>::unescape(begin, end);
    return arena_.copy({begin, static_cast<size_t>(end - begin)});
  }

  static std::string_view fault(Record& record, Record::Fault kind, std::string_view cell) {
    record.fault = kind;
    record.faulty_cell = std::min(record.cells.size(), kMostColumns);
    return cell;
  }

  std::string_view text_;
  std::span<const uint32_t> marks_;
  char delimiter_;
  bool trims_cells_;
  int64_t line_;
  Arena& arena_;
  size_t next_ = 0;   // in marks_
  size_t begin_ = 0;  // of the next cell
};

BadRow describe_fault(const CsvFormat::Record& record, const Header& header) {
  const std::string cell = quote(record.cells[record.faulty_cell]);
  const bool is_unclosed = record.fault == CsvFormat::Record::Fault::UnclosedQuote;
  return {record.line, record.faulty_cell < header.size() ? header[record.faulty_cell].name : "",
          fmt::format("{} {}. A quote inside a quoted cell is written twice", cell,
                      is_unclosed ? "opens a quote that is never closed" : "goes on after its closing quote"),
          is_unclosed};
}

// How much of `lines` is whole records, if it begins inside quotes or outside them.
size_t whole_records(std::string_view lines, bool is_quoted, char delimiter) {
  const std::span<const uint32_t> marks = find_bytes(lines, {'\n', kQuote, kQuote});
  size_t whole = 0;
  for (size_t i = 0; i < marks.size(); ++i) {
    const size_t mark = marks[i];
    if (lines[mark] == '\n') {
      if (!is_quoted) whole = mark + 1;
    } else if (!is_quoted) {
      is_quoted = opens_cell(lines, mark, delimiter);
    } else if (lines[mark + 1] == kQuote) {
      ++i;
    } else {
      is_quoted = false;
    }
  }
  return whole;
}

enum class LineEnds { Irregular, Plain, SomeWithReturn };

// They are regular if every so many ends is a line's, and no line is blank.
LineEnds check_line_ends(const char* text, std::span<const uint32_t> ends, size_t width, char delimiter,
                         bool has_quotes) {
  std::array<bool, 256> blanks{};
  for (const char c : {' ', '\t', '\n', '\v', '\f', '\r', kQuote, delimiter})
    blanks[static_cast<unsigned char>(c)] = true;
  const auto is_blank = [&blanks](char c) { return blanks[static_cast<unsigned char>(c)]; };
  // One byte nearly always shows that a row is not blank. With one column, a row may have no second.
  const size_t telling_byte = has_quotes && width > 1 ? 1 : 0;
  const char* begin = text;
  bool has_returns = false;
  for (size_t at = width - 1; at < ends.size(); at += width) {
    const char* end = text + ends[at];
    if (*end != '\n' || (is_blank(begin[telling_byte]) && std::all_of(begin, end, is_blank))) [[unlikely]]
      return LineEnds::Irregular;
    has_returns |= end[-1] == '\r';
    begin = end + 1;
  }
  return has_returns ? LineEnds::SomeWithReturn : LineEnds::Plain;
}

}  // namespace

Format::Cut CsvFormat::cut(std::string_view lines, bool is_all) {
  if (is_all || !contains(lines, kQuote)) return {lines.size()};
  // Chunks are cut on one thread, and the last lines mostly end a record whatever came before them.
  constexpr size_t kTail = 1 << 10;
  const std::string_view tail =
      lines.substr(lines.rfind('\n', lines.size() - std::min(lines.size(), kTail)) + 1);
  if (whole_records(tail, false, delimiter_) == tail.size() &&
      whole_records(tail, true, delimiter_) == tail.size() && !tail.empty())
    return {lines.size()};
  return {whole_records(lines, false, delimiter_)};
}

void CsvFormat::for_each_record(const Chunk& chunk, Arena& arena,
                                absl::FunctionRef<bool(const Record&)> visit) const {
  RecordScanner scanner(chunk, delimiter_, trims_cells_, arena);
  Record record;
  while (scanner.next(record) && visit(record)) {
  }
}

Cells CsvFormat::split(const Chunk& chunk, std::span<const size_t> wanted) const {
  Cells cells = cells_for(chunk, wanted.size());
  if (!repeats_header && split_plain(chunk, wanted, cells)) return cells;
  for_each_record(chunk, cells.arena, [&](const Record& record) {
    if (repeats_header && is_between_influx_tables(record, cells)) return true;
    if (record.fault == Record::Fault::None) {
      add_row(cells, record.line, record.cells, header, wanted,
              "Quote cells that hold the delimiter, or check --delimiter");
    } else {
      cells.bad_rows.push_back(describe_fault(record, header));
    }
    return true;
  });
  return cells;
}

bool CsvFormat::is_between_influx_tables(const Record& record, Cells& cells) const {
  if (!record.is_influx_header()) return record.cells[0].starts_with('#');
  bool is_same = record.cells.size() == header.size();
  for (size_t column = 0; is_same && column < header.size(); ++column)
    is_same = record.cells[column] == header[column].name;
  if (!is_same) {
    cells.bad_rows.push_back(
        {record.line, "",
         "InfluxDB begins a table with other columns here. "
         "End the query with keep(columns: [...]) and group(), so that it gives one table",
         true});
  }
  return true;
}

// The usual chunk has every row as wide as the header, and quotes only around cells, so each cell is at a
// known place among the delimiters. Returns false, having changed nothing, for any other.
bool CsvFormat::split_plain(const Chunk& chunk, std::span<const size_t> wanted, Cells& cells) const {
  const char* text = chunk.text.data();
  const size_t width = header.size();
  const auto rows = static_cast<size_t>(chunk.line_count);
  if (trims_cells_) return false;
  const std::optional<CellEnds> found = find_cell_ends(chunk.text, delimiter_, kQuote);
  if (!found || found->positions.size() != rows * width) return false;
  const std::span<const uint32_t> ends = found->positions;
  const LineEnds line_ends = check_line_ends(text, ends, width, delimiter_, found->has_quotes);
  if (line_ends == LineEnds::Irregular) return false;

  cells.lines.resize(rows);
  std::iota(cells.lines.begin(), cells.lines.end(), chunk.first_line);
  for (size_t i = 0; i < wanted.size(); ++i) {
    TextColumn& column = cells.columns[i];
    column.resize(rows);
    std::string_view* cell = column.data();
    size_t at = wanted[i];
    if (at == 0 && rows > 0) {
      *cell++ = {text, ends[0]};
      at = width;
    }
#pragma GCC unroll 4
    for (; cell != column.data() + rows; at += width)
      *cell++ = {text + ends[at - 1] + 1, ends[at] - ends[at - 1] - 1};
    if (wanted[i] + 1 == width && line_ends == LineEnds::SomeWithReturn) {
      std::transform(column.begin(), column.end(), column.begin(), without_return);
    }
    if (!found->has_quotes) continue;
    for (std::string_view& whole : column) {
      const size_t quotes = *whole.data() == kQuote ? 1 : 0;  // after an empty cell comes its end
      whole = {whole.data() + quotes, whole.size() - 2 * quotes};
    }
  }
  return true;
}

}  // namespace windowcli
