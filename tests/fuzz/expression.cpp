#include "base/error.h"
#include "expr/failure.h"

#include "fuzz.h"

using namespace windowcli;

namespace {

// One column of each kind, named by the letters from a, with the values most likely to overflow.
std::vector<ColumnPtr> edge_columns(Arena& arena) {
  std::vector<ColumnPtr> columns;
  const auto add = [&]<class T>(Type type, std::initializer_list<T> values) {
    auto column = std::make_shared<Column>(type, 4);
    std::copy(values.begin(), values.end(), column->values<T>());
    column->states()[3] = State::Null;
    columns.push_back(column);
  };
  using Whole = std::numeric_limits<int64_t>;
  add.operator()<int64_t>({Kind::Bool}, {0, 1, 1});
  add.operator()<int64_t>({Kind::Int}, {-1, INT32_MIN, INT32_MAX});
  add.operator()<int64_t>({Kind::BigInt}, {0, Whole::min(), Whole::max()});
  add.operator()<Int128>({Kind::Decimal, 2}, {-150, kPowersOfTen[38] - 1, 1 - kPowersOfTen[38]});
  add.operator()<double>({Kind::Double}, {-0.5, 1e308, __builtin_nan("")});
  add.operator()<int64_t>({Kind::Date}, {0, -719'528, 2'932'896});
  add.operator()<int64_t>({Kind::Timestamp}, {-1, Whole::min(), Whole::max()});
  add.operator()<std::string_view>(
      {Kind::Text}, {arena.copy(""), arena.copy(" 2024-01-31 é"), arena.copy(R"({"a":[1,{"b":"c"}]})")});
  add.operator()<int64_t>({Kind::Timestamp, 3, true}, {-1000, 1'711'846'800'000'000, Whole::max()});
  add.operator()<Int128>({Kind::Decimal, 38, false, 38}, {1, kPowersOfTen[38] - 1, 0});
  return columns;
}

void fuzz_dialect(const std::vector<std::string_view>& lines, Dialect dialect) {
  static const std::optional<Zone> zone("Europe/Berlin");
  Arena arena;
  const std::vector<ColumnPtr> columns = edge_columns(arena);
  const NodePtr node = UserFunctions({lines.begin() + 1, lines.end()}, dialect)
                           .expand(parse_expression("--where", std::string(lines[0]), 0, dialect));
  if (node->size > 2000) return;
  const auto lookup = [&](const Node& column) {
    const size_t position =
        column.text.empty() ? 0 : static_cast<unsigned char>(column.text[0] - 'a') % columns.size();
    return column_expression(columns[position]->type(), position);
  };
  const Expression expression = compile(*node, dialect, lookup, zone);
  Frame frame{4, columns, arena};
  const ColumnPtr result = expression.evaluate(frame);
  require(result->type() == expression.type && result->size() == frame.rows);
  std::string text;
  for (size_t row = 0; row < frame.rows; ++row) append_cell(text, *result, row);
  // A traced run gives a cause for just the rows that failed.
  require(std::ssize(failures_of(expression, frame)) ==
          std::count(result->states(), result->states() + frame.rows, State::Overflow));
}

}  // namespace

// The first line is an expression, and any others define functions.
void fuzz(std::string_view input) {
  for (const Dialect dialect : {Dialect::Spark, Dialect::Exact, Dialect::Flink}) {
    try {
      fuzz_dialect(split(input, '\n'), dialect);
    } catch (const Error&) {
      // What one dialect refuses, the next may take.
    }
  }
}
