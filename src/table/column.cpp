#include "table/column.h"

#include <fmt/core.h>

#include <array>

#include "base/number.h"
#include "base/text.h"
#include "time/date_time.h"

namespace windowcli {

std::string_view Type::name() const {
  constexpr std::array<std::string_view, 12> kNames = {"NULL",     "BOOLEAN",        "INT",    "BIGINT",
                                                       "DECIMAL",  "DOUBLE",         "DATE",   "TIMESTAMP",
                                                       "INTERVAL", "INTERVAL MONTH", "STRING", "ARRAY"};
  if (kind == Kind::Int && (precision == 8 || precision == 16))
    return precision == 8 ? "TINYINT" : "SMALLINT";
  if (is_float()) return "FLOAT";
  // Only a script gives an instant its places.
  if (shows_offset && scale > 0) return "TIMESTAMP_LTZ";
  return kNames[static_cast<size_t>(kind)];
}

std::string Type::with_article() const {
  return fmt::format("{} {}", contains("AI", name()[0]) ? "an" : "a", name());
}

Column::Column(Type type, size_t size, State state) : type_(type), states_(size, state) {
  with_storage(type.kind, [&]<class T>(const T&) { values_.emplace<std::vector<T>>(size); });
}

Column::Column(const Column& other, Type type) : Column(other) { type_ = type; }

void Column::push_null() {
  std::visit([](auto& values) { values.emplace_back(); }, values_);
  states_.push_back(State::Null);
}

void Column::push_nulls(size_t count) {
  states_.resize(size() + count, State::Null);
  std::visit([this](auto& values) { values.resize(size()); }, values_);
}

void Column::reserve(size_t size) {
  std::visit([size](auto& values) { values.reserve(size); }, values_);
  states_.reserve(size);
}

void Column::push_overflow(std::string text) {
  overflow_texts_.emplace_back(size(), std::move(text));
  push_null();
  states_.back() = State::Overflow;
}

std::string_view Column::overflow_text(size_t row) const {
  for (const auto& [at, text] : overflow_texts_) {
    if (at == row) return text;
  }
  return {};
}

void Column::clear() {
  std::visit([](auto& values) { values.clear(); }, values_);
  states_.clear();
  overflow_texts_.clear();
}

Column Column::select(std::span<const uint32_t> rows) const {
  Column selected(type_, rows.size());
  with_storage(type_.kind, [&]<class T>(const T&) {
    const T* from = values<T>();
    T* to = selected.values<T>();
    for (const uint32_t row : rows) *to++ = from[row];
  });
  const State* from = states();
  State* to = selected.states();
  for (const uint32_t row : rows) *to++ = from[row];
  for (size_t i = 0; !overflow_texts_.empty() && i < rows.size(); ++i) {
    if (from[rows[i]] == State::Overflow) selected.overflow_texts_.emplace_back(i, overflow_text(rows[i]));
  }
  return selected;
}

void append_value(std::string& out, const Type& type, int64_t value) {
  switch (type.kind) {
    case Kind::Bool: out += value != 0 ? "true" : "false"; break;
    case Kind::Date: append_date(out, value); break;
    case Kind::Timestamp:
      append_date_time(out, floor_div(value, kMicrosPerSecond),
                       static_cast<int32_t>(floor_mod(value, kMicrosPerSecond) * 1000));
      if (type.shows_offset) out += 'Z';
      break;
    case Kind::Interval: append_decimal(out, value, 6); break;  // in seconds
    default: append_integer(out, value);
  }
}

void append_value(std::string& out, const Type& type, Int128 value) {
  append_decimal(out, value, type.scale);
}
void append_value(std::string& out, const Type& type, double value) {
  append_double(out, type.is_float() ? float_as_written(value) : value);
}
void append_value(std::string& out, const Type& /*type*/, std::string_view value) { out += value; }

void append_value(std::string& out, const Type& /*type*/, const TextList& value) {
  out += '[';
  for (size_t i = 0; i < value.size(); ++i) {
    if (i > 0) out += ',';
    append_json_string(out, value[i]);
  }
  out += ']';
}

void append_cell(std::string& out, const Column& column, size_t row) {
  if (!column.has(row)) {
    out += column.overflow_text(row);
    return;
  }
  with_storage(column.type().kind,
               [&]<class T>(const T&) { append_value(out, column.type(), column.values<T>()[row]); });
}

double float_as_written(double value) {
  return parse_double(fmt::format("{}", static_cast<float>(value))).value_or(value);
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  out += '"';
}

}  // namespace windowcli
