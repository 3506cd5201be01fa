#include "table/encoded_row.h"

#include <cmath>

#include "base/short_copy.h"

namespace windowcli {
namespace {

template <class T>
void append_bytes(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
inline T take_bytes(std::string_view& bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

constexpr uint64_t kSignBit = uint64_t{1} << 63;

void append_ordered_word(std::string& out, uint64_t word) { append_bytes(out, __builtin_bswap64(word)); }

void append_ordered_value(std::string& out, const Column& column, size_t row) {
  switch (column.type().kind) {
    case Kind::Decimal: {
      const Int128 units = column.values<Int128>()[row];
      append_ordered_word(out, static_cast<uint64_t>(units >> 64) ^ kSignBit);
      return append_ordered_word(out, static_cast<uint64_t>(units));
    }
    case Kind::Double: {
      const double value = column.values<double>()[row] + 0.0;  // adding 0 turns -0 into 0
      const auto bits = std::bit_cast<uint64_t>(value);
      if (std::isnan(value)) return append_ordered_word(out, ~uint64_t{0});
      return append_ordered_word(out, (bits & kSignBit) != 0 ? ~bits : bits | kSignBit);
    }
    case Kind::Text:
      // UTF-8 has no byte 0xFF, so each can move up by one, and leave 0 to mark the end.
      for (const char c : column.values<std::string_view>()[row]) out += static_cast<char>(c + 1);
      out += '\0';
      return;
    default: return append_ordered_word(out, static_cast<uint64_t>(column.values<int64_t>()[row]) ^ kSignBit);
  }
}

template <class T>
inline char* write_bytes(T value, char* out) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

inline size_t room_for_encoded(const Column& column, size_t row) {
  const bool has_text = column.type().kind == Kind::Text && column.has(row);
  return 1 + sizeof(Int128) + (has_text ? column.values<std::string_view>()[row].size() : 0);
}

[[gnu::always_inline]] inline char* write_encoded(const Column& column, size_t row, char* out) {
  const bool is_present = column.has(row);
  *out++ = static_cast<char>(is_present);
  if (!is_present) return out;
  switch (column.type().kind) {
    case Kind::Decimal: return write_bytes(column.values<Int128>()[row], out);
    case Kind::Double: return write_bytes(column.values<double>()[row], out);
    case Kind::Text: {
      const std::string_view text = column.values<std::string_view>()[row];
      return copy_text(text, write_bytes(text.size(), out));
    }
    default: return write_bytes(column.values<int64_t>()[row], out);
  }
}

}  // namespace

void append_encoded(std::string& out, const Column& column, size_t row) {
  const size_t begin = out.size();
  out.resize(begin + room_for_encoded(column, row));
  out.resize(write_encoded(column, row, &out[begin]) - out.data());
}

void encode_rows(std::span<const ColumnPtr> columns, std::span<std::string_view> rows, Arena& arena) {
  for (size_t row = 0; row < rows.size(); ++row) {
    size_t room = 0;
    for (const ColumnPtr& column : columns) room += room_for_encoded(*column, row);
    char* const begin = arena.allocate(room);
    char* end = begin;
    for (const ColumnPtr& column : columns) end = write_encoded(*column, row, end);
    arena.give_back(begin + room - end);
    rows[row] = {begin, end};
  }
}

void take_encoded(std::string_view& bytes, Column& column, Arena& arena) {
  if (take_bytes<char>(bytes) == 0) return column.push_null();
  switch (column.type().kind) {
    case Kind::Decimal: return column.push(take_bytes<Int128>(bytes));
    case Kind::Double: return column.push(take_bytes<double>(bytes));
    case Kind::Text: {
      const auto size = take_bytes<size_t>(bytes);
      column.push(arena.copy(bytes.substr(0, size)));
      return bytes.remove_prefix(size);
    }
    default: return column.push(take_bytes<int64_t>(bytes));
  }
}

void append_sort_key(std::string& out, const Column& column, size_t row, SortOrder order) {
  out += static_cast<char>(column.has(row) == order.nulls_first);
  if (!column.has(row)) return;
  const size_t begin = out.size();
  append_ordered_value(out, column, row);
  for (size_t i = begin; order.descends && i < out.size(); ++i) out[i] = static_cast<char>(~out[i]);
}

}  // namespace windowcli
