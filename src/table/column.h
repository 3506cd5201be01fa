#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/integers.h"

namespace windowcli {

enum class Kind : uint8_t {
  Null,  // nothing but NULLs
  Bool,
  Int,  // 32 bits, as Spark's int
  BigInt,
  Decimal,  // a count of 10^-scale
  Double,
  Date,       // days since 1970-01-01
  Timestamp,  // microseconds since then
  Interval,   // microseconds
  Months,     // an interval of whole months
  Text,
  List,  // of texts
};

struct Type {
  Kind kind = Kind::Null;
  int scale = 0;              // the decimals of a decimal, or of a timestamp's seconds
  bool shows_offset = false;  // of a timestamp, which is then an instant: Flink's TIMESTAMP_LTZ
  int precision = 0;  // the digits of a decimal, or the bits of another number; 0 for all that the kind has

  bool operator==(const Type&) const = default;
  bool is_whole() const { return kind == Kind::Int || kind == Kind::BigInt; }
  bool is_number() const { return is_whole() || kind == Kind::Decimal || kind == Kind::Double; }
  bool is_float() const { return kind == Kind::Double && precision == 32; }
  bool is_time() const { return kind == Kind::Date || kind == Kind::Timestamp; }
  // As SQL names it.
  std::string_view name() const;
  // "an INT", "a DATE".
  std::string with_article() const;
};

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;

// Overflow travels like NULL and becomes an error only if its row is used, so CASE and --where can guard
// against it. Where values meet, the later state in this list wins.
enum class State : uint8_t { Present, Null, Overflow };

using TextList = std::vector<std::string_view>;

// Calls `visit` with a value of the C++ type that stores this kind.
template <class Visitor>
decltype(auto) with_storage(Kind kind, Visitor&& visit) {
  switch (kind) {
    case Kind::Decimal: return visit(Int128{});
    case Kind::Double: return visit(double{});
    case Kind::Text: return visit(std::string_view{});
    case Kind::List: return visit(TextList{});
    default: return visit(int64_t{});
  }
}

// One value for each row of a block. Text is owned by the block.
class Column {
 public:
  Column(Type type, size_t size, State state = State::Present);
  // A copy, under a type with the same storage.
  Column(const Column& other, Type type);

  const Type& type() const { return type_; }
  size_t size() const { return states_.size(); }

  State* states() { return states_.data(); }
  const State* states() const { return states_.data(); }
  bool has(size_t row) const { return states_[row] == State::Present; }
  // Of a condition.
  bool is_true(size_t row) const { return has(row) && values<int64_t>()[row] != 0; }

  template <class T>
  T* values() {
    return std::get<std::vector<T>>(values_).data();
  }
  template <class T>
  const T* values() const {
    return std::get<std::vector<T>>(values_).data();
  }

  // T is the storage type.
  template <class T>
  void push(T value) {
    std::get<std::vector<T>>(values_).push_back(value);
    states_.push_back(State::Present);
  }
  void push_null();
  void push_nulls(size_t count);
  void reserve(size_t size);
  // A number that is too long for the type. It can still be printed, though not computed with.
  void push_overflow(std::string text);
  std::string_view overflow_text(size_t row) const;
  void clear();
  // These rows, in this order.
  Column select(std::span<const uint32_t> rows) const;

 private:
  Type type_;
  std::vector<State> states_;
  std::variant<std::vector<int64_t>, std::vector<Int128>, std::vector<double>, std::vector<std::string_view>,
               std::vector<TextList>>
      values_;
  std::vector<std::pair<size_t, std::string>> overflow_texts_;
};

using ColumnPtr = std::shared_ptr<const Column>;

// Each writes a value as results show it.
void append_value(std::string& out, const Type& type, int64_t value);
void append_value(std::string& out, const Type& type, Int128 value);
void append_value(std::string& out, const Type& type, double value);
void append_value(std::string& out, const Type& type, std::string_view value);
void append_value(std::string& out, const Type& type, const TextList& value);
// Writes nothing for NULL.
void append_cell(std::string& out, const Column& column, size_t row);
// The double that is written with the same shortest digits as this float.
double float_as_written(double value);
void append_json_string(std::string& out, std::string_view text);

// SQL's order, in which NaN equals itself and is greater than every number.
template <class T>
bool sql_less(const T& a, const T& b) {
  if constexpr (std::is_same_v<T, double>) {
    return a < b || (!__builtin_isnan(a) && __builtin_isnan(b));
  } else {
    return a < b;
  }
}

}  // namespace windowcli
