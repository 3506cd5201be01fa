#include <array>

#include "base/number.h"
#include "base/ranges.h"
#include "expr/parser.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

struct FlinkTypeName {
  std::string_view words;
  std::optional<Type> type;
};

// A longer name stands before one that it begins with.
constexpr auto kFlinkTypeNames = std::to_array<FlinkTypeName>({
    {"boolean", Type{Kind::Bool}},
    {"tinyint", Type{.kind = Kind::Int, .precision = 8}},
    {"smallint", Type{.kind = Kind::Int, .precision = 16}},
    {"int", Type{Kind::Int}},
    {"integer", Type{Kind::Int}},
    {"bigint", Type{Kind::BigInt}},
    {"decimal", Type{.kind = Kind::Decimal, .precision = 10}},
    {"dec", Type{.kind = Kind::Decimal, .precision = 10}},
    {"numeric", Type{.kind = Kind::Decimal, .precision = 10}},
    {"float", Type{.kind = Kind::Double, .precision = 32}},
    {"real", Type{.kind = Kind::Double, .precision = 32}},
    {"double precision", Type{Kind::Double}},
    {"double", Type{Kind::Double}},
    {"string", Type{Kind::Text}},
    {"varchar", Type{Kind::Text}},
    {"char", Type{Kind::Text}},
    {"date", Type{Kind::Date}},
    {"timestamp", Type{Kind::Timestamp, 6}},
    {"timestamp_ltz", Type{Kind::Timestamp, 6, true}},
    {"time"},
    {"bytes"},
    {"binary"},
    {"varbinary"},
    {"variant"},
});

}  // namespace

std::optional<Type> parse_flink_type(TokenStream& tokens) {
  const auto* named =
      find_if(kFlinkTypeNames, [&](const FlinkTypeName& name) { return tokens.accept(name.words); });
  if (named == kFlinkTypeNames.end())
    tokens.fail(
        "expected a type, such as STRING, BOOLEAN, INT, BIGINT, DECIMAL(p, s), DOUBLE or TIMESTAMP(3)");
  Type type = named->type.value_or(Type());
  if (tokens.accept("(")) {
    if (type.kind == Kind::Decimal) {
      type.precision = tokens.take_number(1, kMaxDecimalDigits);
      if (tokens.accept(",")) type.scale = tokens.take_number(0, type.precision);
    } else if (type.kind == Kind::Timestamp) {
      type.scale = tokens.take_number(0, kNanoDigits);
    } else {
      tokens.take_number(0, std::numeric_limits<int>::max());
    }
    tokens.expect(")");
  }
  if (type.kind == Kind::Timestamp && tokens.accept("with local time zone")) type.shows_offset = true;
  tokens.accept("without time zone");
  return named->type ? std::optional(type) : std::nullopt;
}

}  // namespace windowcli
