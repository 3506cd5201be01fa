#include "export/sample.h"

#include "base/phrases.h"
#include "export/term.h"

namespace windowcli {
namespace {

bool casts_to(const Type& type, std::string_view text) {
  if (type.is_number()) return parse_number(text).has_value();
  return type.kind != Kind::Bool || is_one_of(ascii_lower(text), {"true", "false"});
}

}  // namespace

void SampleInput::batch_began(Moment stamp, const Watermark& /*watermark*/) {
  batches_ += stamp == kEndOfInput ? 0 : 1;
}

void SampleInput::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  const size_t row = verdict.row;
  if (block.kinds[row] == RowKind::Cancelled) return;
  const int64_t corrected = block.retracted_lines.empty() ? 0 : block.retracted_lines[row];
  lines_.append(line_of(block, row, corrected == 0 ? "" : fmt::format(R"("takes_back": {}, )", corrected)));
}

std::string SampleInput::line_of(const Block& block, size_t row, std::string_view label) {
  std::string line = fmt::format(R"({{"batch": "{}", "line": {}, {}"cells": {{)",
                                 legend_.stamp_text(block.stamps[row]), block.lines[row], label);
  for (JobInput& input : inputs_) {
    line += fmt::format(R"({}"{}": )", &input == &inputs_.front() ? "" : ", ", input.name);
    const std::optional<std::string> text = cell(input, block, row);
    input.is_nullable |= !text;
    text ? append_json_string(line, *text) : void(line += "null");
  }
  return line + "}}\n";
}

std::optional<std::string> SampleInput::cell(const JobInput& input, const Block& block, size_t row) const {
  if (input.type.kind == Kind::Text && !input.keeps_digits) return text_cell(input, block, row);
  const std::string_view text = block.cells[input.position][row];
  if (is_null_word(text)) return std::nullopt;
  if (!input.type.is_number() && !input.keeps_digits) return time_cell(input, block, row);

  const std::optional<WrittenNumber> written = read_number(text, input.reader->reading().decimal_mark);
  if (!written) return std::nullopt;  // the time of a row that --where leaves out need not be one
  const Number& number = written->number;
  if (written->is_infinite) refuse(input, block, row, "is not finite, and the engines differ on those");
  if (input.type.kind == Kind::Double) return written->plain;
  const std::optional<Int128> units = in_units(number, number.scale());
  if (!units || number.whole_digits() > precision_of(input.type) - input.type.scale)
    refuse(input, block, row, "has more digits than the job's type holds");
  return decimal_text(*units, number.scale());
}

std::optional<std::string> SampleInput::text_cell(const JobInput& input, const Block& block,
                                                  size_t row) const {
  const std::string_view text = block.cells[input.position][row];
  const CellStyle::Nulls nulls = plan_.scan().spelling().style.nulls;
  const bool is_null =
      input.is_key && nulls != CellStyle::Nulls::Json ? text.empty() : is_null_text(text, nulls);
  const std::vector<ColumnScan::Input>& readings = plan_.scan().inputs();
  for (size_t i = 0; i < readings.size() && !input.is_shown; ++i) {
    if (readings[i].position != input.position) continue;
    const Column& values = *block.values[i];
    const bool agrees = values.has(row) ? !is_null && casts_to(values.type(), text) &&
                                              is_plainly_written(readings[i].reader, plan_.job())
                                        : is_null;
    if (!agrees)
      refuse(input, block, row,
             "is used both as text and as a value, and the engine would read it otherwise");
  }
  return is_null ? std::nullopt : std::optional(std::string(text));
}

// Also a boolean.
std::optional<std::string> SampleInput::time_cell(const JobInput& input, const Block& block,
                                                  size_t row) const {
  const std::vector<ColumnScan::Input>& readings = plan_.scan().inputs();
  std::string text;
  for (size_t i = 0; i < readings.size(); ++i) {
    if (&readings[i].reader != input.reader) continue;
    append_cell(text, *block.values[i], row);
    return text;
  }
  const TimeScale& scale = plan_.timing().times;
  const TimeScale in_utc{true, scale.decimals, scale.shows_offset || scale.zone};
  return in_utc.time_text(input.reader == &*plan_.time_reader() ? block.times[row] : block.watermarks[row]);
}

void SampleInput::refuse(const JobInput& input, const Block& block, size_t row,
                         std::string_view cause) const {
  throw ValueError(fmt::format("column {} cannot be exported: {} {}", quote(input.column),
                               quote(block.cells[input.position][row]), cause),
                   block.lines[row]);
}

}  // namespace windowcli
