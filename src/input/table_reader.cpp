#include "input/table_reader.h"

#include "input/csv.h"
#include "input/json_layout.h"
#include "input/kafka_dump.h"
#include "input/text_table.h"

namespace windowcli {
namespace {

using FileFormat = ReadOptions::FileFormat;

bool starts_json_lines(std::string_view text) {
  text = after_json_preamble(text);
  const std::string_view line = trim(take_line(text));
  return line.starts_with('{') || read_console_record(line);
}

bool detects_format(const ReadOptions& options) { return !options.format && !options.delimiter; }

DecodedBytes text_of_table(Source& source, const ReadOptions& options) {
  DecodedBytes bytes = decode(source, options.encoding);
  if (detects_format(options) || options.format >= FileFormat::JsonLines)
    return as_json_lines(std::move(bytes), source);
  return bytes;
}

// Bars with no spaces beside them and no rule are CSV with another delimiter, where quotes have a meaning.
bool prefers_text_table(const Layout& table, const Layout& csv, std::string_view head) {
  if (!table.format || !csv.format) return table.format != nullptr;
  if (table.names_found != csv.names_found &&
      (table.names_found == 0 || csv.names_found == 0 || !table.is_drawn)) {
    return table.names_found > csv.names_found &&
           (csv.names_found == 0 || csv.format->header.size() == 1 || !csv.is_regular);
  }
  if (!table.is_drawn) return false;
  if (table.header_begin != csv.header_begin) {
    return table.header_begin < csv.header_begin || !csv.is_regular || csv.format->header.size() == 1;
  }
  if (table.rows_begin != csv.rows_begin) return true;
  const std::string_view header =
      trim(head.substr(table.header_begin, table.rows_begin - table.header_begin));
  const bool is_spaced = contains(header, " |") || contains(header, "| ") || contains(header, "│");
  return table.names_found >= csv.names_found &&
         (is_spaced || (header.starts_with('|') && header.ends_with('|')));
}

}  // namespace

TableReader::TableReader(Source& source, const ReadOptions& options, JsonFields& json_fields,
                         size_t chunk_size)
    : source_(source), chunk_size_(chunk_size), text_(source, text_of_table(source, options)) {
  read_head();
  const std::string_view content = trim(text_.lines());
  if (content.empty()) fail<EmptyFile>("{} is empty. A table needs at least a header", source.name());
  is_json_ =
      options.format >= FileFormat::JsonLines || (detects_format(options) && starts_json_lines(content));
  if (is_json_) {
    if (json_fields.fields().empty()) {
      json_fields = JsonFields(options.is_kcat());
      json_fields.discover({text_.lines()}, {}, true);
    }
    if (options.is_kcat() && !json_fields.find(std::string(kKcatTime)))
      fail("{} is no dump of `kcat -J`, each line of which is a JSON object with a ts and a payload",
           source.name());
    format_ = std::make_unique<JsonLinesFormat>(json_fields, options.wanted_names, options.wants_all_columns);
    return;
  }
  Layout layout = find_layout(options);
  if (!layout.format || layout.format->header.size() == 0)
    fail("{} has no header: its rows are all empty", source.name());
  format_ = std::move(layout.format);
  lines_skipped_ = layout.lines_above;
  text_.take(layout.rows_begin);
}

// A live source is not waited for beyond a header and the line that shows what kind it is.
void TableReader::read_head() {
  const auto is_enough = [this] {
    const std::string_view content = trim(text_.lines());
    return starts_json_lines(content) || (contains(content, '\n') && !after_json_preamble(content).empty());
  };
  while (text_.read_more(2 * chunk_size_) && !is_enough() && text_.lines().size() <= kLongestRow) {
  }
}

Layout TableReader::find_layout(const ReadOptions& options) const {
  const std::string_view head = text_.lines();
  const WantedNames wanted(options.wanted_names);
  try {
    if (options.format == FileFormat::Markdown) return find_text_table_layout(head, wanted);
    Layout csv = find_csv_layout(head, wanted, options.delimiter);
    const bool is_plainly_csv = csv.names_found > 0 && csv.header_begin == 0 && csv.is_regular &&
                                csv.format->header.size() > 1 &&
                                !contains(head.substr(0, csv.rows_begin), '|');
    if (options.format || options.delimiter || is_plainly_csv) return csv;
    Layout table = find_text_table_layout(head, wanted);
    return prefers_text_table(table, csv, head) ? std::move(table) : std::move(csv);
  } catch (const Error& error) {
    fail("{}: {}", source_.name(), error.what());
  }
}

std::optional<Chunk> TableReader::next_chunk() {
  while (!has_ended_) {
    const Format::Cut cut = format_->cut(text_.lines(), text_.has_ended());
    if (cut.refusal) {
      const std::string_view above = text_.lines().substr(0, cut.size);
      fail("{}: {}", text_.place(text_.next_line() + std::count(above.begin(), above.end(), '\n')),
           *cut.refusal);
    }
    has_ended_ = cut.ends_table || text_.has_ended();
    if (cut.size > 0) return text_.take(cut.size);
    if (text_.lines().size() > kLongestRow) {
      fail("{}: the row is longer than the limit of {} MiB. Is a quote on this line never closed?",
           text_.place(text_.next_line()), kLongestRow >> 20);
    }
    if (!has_ended_) text_.read_more(std::max(chunk_size_, text_.lines().size()));
  }
  return std::nullopt;
}

}  // namespace windowcli
