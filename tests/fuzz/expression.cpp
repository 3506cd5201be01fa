#include "expr/expression.h"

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
  return columns;
}

}  // namespace

// The first line is an expression, and any others define functions.
void fuzz(std::string_view input) {
  Arena arena;
  const std::vector<ColumnPtr> columns = edge_columns(arena);
  const auto lines = split(input, '\n');
  const NodePtr node = UserFunctions({lines.begin() + 1, lines.end()})
                           .expand(parse_expression("--where", std::string(lines[0])));
  if (node->size > 2000) return;
  for (const Dialect dialect : {Dialect::Spark, Dialect::Exact}) {
    const Expression expression = compile(*node, dialect, [&](const Node& column) {
      const size_t position =
          column.text.empty() ? 0 : static_cast<unsigned char>(column.text[0] - 'a') % columns.size();
      return column_expression(columns[position]->type(), position);
    });
    Frame frame{4, columns, arena};
    const ColumnPtr result = expression.evaluate(frame);
    require(result->type() == expression.type && result->size() == frame.rows);
    std::string text;
    for (size_t row = 0; row < frame.rows; ++row) append_cell(text, *result, row);
  }
}
