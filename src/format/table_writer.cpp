#include "format/table_writer.h"

#include <span>

#include "base/error.h"
#include "base/make_as.h"
#include "base/number.h"
#include "base/raw_vector.h"
#include "base/short_copy.h"
#include "base/spool.h"
#include "table/column.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

using Holds = Heading::Holds;

constexpr size_t kPieceSize = 64 << 10;

// Formats straight into one buffer, which leaves in large pieces.
class BufferedWriter : public RowSink {
 public:
  BufferedWriter(Headings headings, ByteSink out) : headings_(std::move(headings)), out_(std::move(out)) {}

  void flush() override {
    if (!buffer_.empty()) out_(buffer_);
    buffer_.clear();
  }
  void finish() override { flush(); }

 protected:
  void end_line() {
    buffer_ += '\n';
    if (buffer_.size() >= kPieceSize) BufferedWriter::flush();
  }

  std::string packed_names() const {
    Names names;
    for (const Heading& heading : headings_) names.push_back(heading.name);
    return pack(names);
  }

  Headings headings_;
  std::string buffer_;
  ByteSink out_;
};

using Bytes = unsigned char __attribute__((vector_size(16)));

Bytes bytes_at(const char* place) {
  Bytes bytes;
  std::memcpy(&bytes, place, sizeof bytes);
  return bytes;
}

// Whether some cell needs quotes, or is the empty string. These two read whole Bytes, even past the rows.
bool has_special_cell(std::string_view rows) {
  constexpr auto kEmpty = static_cast<unsigned char>(kEmptyText[0]);
  Bytes lowest = ~Bytes{};
  decltype(Bytes{} == 0) specials{};
  for (size_t at = 0; at < rows.size(); at += sizeof(Bytes)) {
    const Bytes bytes = bytes_at(rows.data() + at);
    lowest = bytes < lowest ? bytes : lowest;
    specials |= bytes == kEmpty;
  }
  // The others are all low, and numbers, times and most keys have no such byte.
  for (size_t at = 0; std::bit_cast<Int128>(lowest <= ',') != 0 && at < rows.size(); at += sizeof(Bytes)) {
    const Bytes bytes = bytes_at(rows.data() + at);
    specials |= (bytes == ',') | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
  }
  return std::bit_cast<Int128>(specials) != 0;
}

void turn_breaks_into_csv(std::span<char> rows) {
  constexpr auto kCell = static_cast<unsigned char>(kCellBreak);
  constexpr auto kRow = static_cast<unsigned char>(kRowBreak);
  for (size_t at = 0; at < rows.size(); at += sizeof(Bytes)) {
    Bytes bytes = bytes_at(rows.data() + at);
    bytes ^= (std::bit_cast<Bytes>(bytes == kCell) & (kCell ^ ',')) |
             (std::bit_cast<Bytes>(bytes == kRow) & (kRow ^ '\n'));
    std::memcpy(rows.data() + at, &bytes, sizeof bytes);
  }
}

class CsvWriter final : public BufferedWriter {
 public:
  CsvWriter(Headings headings, ByteSink out) : BufferedWriter(std::move(headings), std::move(out)) {
    add(packed_names());
  }

  void add(std::string_view row) override { add_joined(row, {}, {}); }

  // Rows wait as they are, so that one tight loop can turn thousands of them into CSV.
  void add_joined(std::string_view first, std::string_view middle, std::string_view last) override {
    const size_t size = used_ + first.size() + middle.size() + last.size() + 1;
    if (size + sizeof(Bytes) > waiting_.size()) waiting_.resize(2 * size + sizeof(Bytes));
    *copy_text(last, copy_text(middle, copy_text(first, &waiting_[used_]))) = kRowBreak;
    used_ = size;
    if (used_ >= kPieceSize) flush();
  }

  void flush() override {
    if (used_ == 0) return;
    std::fill_n(&waiting_[used_], sizeof(Bytes), 'x');
    // With one column, an empty row would be a blank line.
    if (headings_.size() == 1 || has_special_cell({waiting_.data(), used_})) {
      for (const std::string_view row : split({waiting_.data(), used_ - 1}, kRowBreak)) add_with_quotes(row);
    } else {
      turn_breaks_into_csv({waiting_.data(), used_});
      out_({waiting_.data(), used_});
    }
    used_ = 0;
    BufferedWriter::flush();
  }

 private:
  void add_with_quotes(std::string_view row) {
    for (size_t column = 0; column < headings_.size(); ++column) {
      const std::string_view cell = cell_text(take_cell(row));
      if (column > 0) buffer_ += ',';
      const bool is_bare =
          cell.find_first_of(",\"\r\n") == std::string_view::npos && (!cell.empty() || headings_.size() > 1);
      buffer_ += is_bare ? std::string(cell) : '"' + replace_all(cell, "\"", "\"\"") + '"';
    }
    end_line();
  }

  RawVector<char> waiting_;
  size_t used_ = 0;  // of it
};

// As --type names them, but `number` and `decimal` leave the digits open, and `json` is a list.
std::string_view type_word(const Heading& heading) {
  switch (heading.holds) {
    case Holds::Text: return "string";
    case Holds::Boolean: return "boolean";
    case Holds::Json: return "json";
    case Holds::Time: return heading.kind == Kind::Date ? "date" : "timestamp";
    case Holds::Number: break;
  }
  if (Type{heading.kind}.is_whole()) return "bigint";
  return heading.kind == Kind::Double ? "double" : heading.kind == Kind::Decimal ? "decimal" : "number";
}

class JsonLinesWriter final : public BufferedWriter {
 public:
  JsonLinesWriter(Headings headings, ByteSink out, bool is_typed)
      : BufferedWriter(std::move(headings), std::move(out)) {
    for (const Heading& heading : headings_) {
      std::string& label = labels_.emplace_back(labels_.empty() ? "{" : ",");
      append_json_string(label, heading.name);
      label += ':';
    }
    if (!is_typed) return;
    buffer_ = fmt::format(R"({{"{}":)", kTypesKey);
    for (size_t column = 0; column < headings_.size(); ++column)
      buffer_ += fmt::format(R"({}"{}")", labels_[column], type_word(headings_[column]));
    buffer_ += "}}\n";
  }

  void add(std::string_view row) override {
    for (size_t column = 0; column < headings_.size(); ++column) {
      const std::string_view cell = take_cell(row);
      const Holds holds = headings_[column].holds;
      buffer_ += labels_[column];
      // JSON has no number for NaN or an infinity.
      if (cell.empty()) {
        buffer_ += "null";
      } else if (holds == Holds::Text || holds == Holds::Time ||
                 (holds == Holds::Number && !is_digit(cell.back()))) {
        append_json_string(buffer_, cell_text(cell));
      } else {
        buffer_ += cell;
      }
    }
    buffer_ += '}';
    end_line();
  }

 private:
  Names labels_;
};

class MarkdownWriter final : public BufferedWriter {
 public:
  MarkdownWriter(Headings headings, ByteSink out, bool is_live)
      : BufferedWriter(std::move(headings), std::move(out)), widths_(headings_.size(), 3), is_live_(is_live) {
    header_ = measure(packed_names(), true);
  }

  void add(std::string_view row) override {
    const std::string escaped = measure(row, false);
    if (is_live_) {
      write_header();
      write(escaped);
    } else {
      rows_.append_record({}, escaped);
    }
  }

  void finish() override {
    write_header();
    SpoolReader reader(rows_);
    while (const std::optional<std::string_view> row = reader.next()) write(*row);
    flush();
  }

 private:
  std::string measure(std::string_view row, bool is_header) {
    // One long cell must not pad every row.
    constexpr size_t kWidestAligned = 100;
    std::string escaped;
    for (size_t column = 0; column < widths_.size(); ++column) {
      const std::string_view cell = cell_text(take_cell(row));
      const size_t begin = escaped.size();
      const bool is_plain = is_header ? is_one_of(cell, {kDefaultProcessingTime, kDiffColumn})
                                      : headings_[column].holds == Holds::Number;
      escaped += is_plain ? std::string(cell) : escape_markdown(cell);
      widths_[column] = std::max(
          widths_[column], std::min(display_width(std::string_view(escaped).substr(begin)), kWidestAligned));
      escaped += kCellBreak;
    }
    return escaped;
  }

  void write_header() {
    if (header_.empty()) return;
    write(std::exchange(header_, {}));
    for (size_t column = 0; column < widths_.size(); ++column) {
      buffer_.append("| ")
          .append(widths_[column] - 1, '-')
          .append(headings_[column].holds == Holds::Number ? ": " : "- ");
    }
    buffer_ += '|';
    end_line();
  }

  void write(std::string_view row) {
    for (size_t column = 0; column < widths_.size(); ++column) {
      const std::string_view cell = take_cell(row);
      const size_t padding = widths_[column] - std::min(widths_[column], display_width(cell));
      const size_t before = headings_[column].holds == Holds::Number ? padding : 0;
      buffer_.append("| ").append(before, ' ').append(cell).append(padding - before + 1, ' ');
    }
    buffer_ += '|';
    end_line();
  }

  std::vector<size_t> widths_;
  bool is_live_;
  std::string header_;  // until it is written
  Spool rows_;
};

bool is_word_character(std::string_view text, size_t at) {
  return at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || (text[at] & 0x80) != 0);
}

}  // namespace

std::optional<TableFormat> format_of_path(std::string_view path) {
  const std::string extension = ascii_lower(path.substr(std::min(path.rfind('.'), path.size())));
  if (extension == ".csv") return TableFormat::Csv;
  if (is_one_of(extension, {".jsonl", ".ndjson", ".json"})) return TableFormat::JsonLines;
  if (is_one_of(extension, {".md", ".markdown"})) return TableFormat::Markdown;
  return std::nullopt;
}

std::string escape_markdown(std::string_view text) {
  // Only dashes would read back as a rule.
  std::string out =
      text.find_first_not_of("-=+: ") == std::string_view::npos && contains(text, "--") && text[0] != ' '
          ? "\\"
          : "";
  for (std::string_view rest = text; !rest.empty();) {
    const size_t at = text.size() - rest.size();
    const int32_t c = take_code_point(rest);
    const bool is_inside_word = at > 0 && is_word_character(text, at - 1) && is_word_character(text, at + 1);
    const bool makes_link = (c == '(' || c == '[') && at > 0 && text[at - 1] == ']';
    if (c == '\n') {
      out += "<br>";
    } else if (c == '<' || c == '&') {
      out += c == '<' ? "&lt;" : "&amp;";
    } else if (is_control(c) || (c == ' ' && (at == 0 || rest.empty())) || c == U'┴' || c == U'─') {
      out += fmt::format("&#{};", c);
    } else {
      if ((c < 0x80 && contains("\\|*`~$", static_cast<char>(c))) || (c == '_' && !is_inside_word) ||
          makes_link)
        out += '\\';
      append_code_point(out, c);
    }
  }
  return out;
}

std::unique_ptr<RowSink> make_table_writer(TableFormat format, Headings headings, ByteSink out,
                                           bool is_live) {
  if (format == TableFormat::Csv) return make_as<RowSink, CsvWriter>(std::move(headings), std::move(out));
  if (format != TableFormat::Markdown)
    return make_as<RowSink, JsonLinesWriter>(std::move(headings), std::move(out),
                                             format == TableFormat::TypedJsonLines);
  return make_as<RowSink, MarkdownWriter>(std::move(headings), std::move(out), is_live);
}

}  // namespace windowcli
