// Expressions in Flink's dialect, against what real Flink made of them.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <fstream>

#include "base/error.h"
#include "expr/flink.h"

namespace windowcli::testing {
namespace {

std::string full_flink_name(const Type& type) {
  if (type.kind == Kind::Decimal) return fmt::format("DECIMAL({}, {})", digits_of(type), type.scale);
  if (type.kind != Kind::Timestamp) return std::string(type.name());
  return fmt::format("TIMESTAMP{}({})", type.shows_offset ? "_LTZ" : "", type.scale);
}

// The type and the value as text, or "refused", or "fails".
std::string flink_answer(const std::string& sql, const Zone& zone,
                         const std::map<std::string, std::string>& row) {
  std::vector<ColumnPtr> columns;
  Arena arena;
  Frame frame{1, columns, arena};
  const std::function<Expression(const std::string&)> compiled = [&](const std::string& text) {
    const auto lookup = [&](const Node& name) {
      columns.push_back(compiled(row.at(name.text)).evaluate(frame));
      return column_expression(columns.back()->type(), columns.size() - 1);
    };
    return compile(*parse_expression("", text, 0, Dialect::Flink), Dialect::Flink, lookup, zone);
  };
  try {
    const Expression value = compiled(sql);
    REQUIRE(value.evaluate(frame)->type() == value.type);
    if (!failures_of(value, frame).empty()) return "fails";
    const bool is_as_in_java = value.type.is_number() || value.type.kind == Kind::Text;
    const ColumnPtr shown = (is_as_in_java ? compiled("CAST(" + sql + " AS STRING)") : value).evaluate(frame);
    std::string text = shown->has(0) ? "" : "NULL";
    append_cell(text, *shown, 0);
    return full_flink_name(value.type) + ' ' +
           (shown->has(0) && value.type.kind == Kind::Text ? "'" + text + "'" : text);
  } catch (const Error& error) {
    return contains(error.what(), "windowcli cannot run this") ? error.what() : "refused";
  }
}

}  // namespace

TEST_CASE("expressions have the types and values that real Flink gave them") {
  std::ifstream file(WINDOWCLI_ROOT "/testdata/recorded/flink-expressions.txt");
  Zone zone("UTC");
  std::map<std::string, std::string> row;
  int count = 0;
  for (std::string line; std::getline(file, line);) {
    constexpr std::string_view kArrow = "  =>  ";
    if (line.starts_with("zone ")) zone = Zone(line.substr(5));
    if (line.starts_with("column ")) row[std::string(split(line, ' ')[1])] = line.substr(line.find("= ") + 2);
    const size_t arrow = line.find(kArrow);
    if (arrow == std::string::npos) continue;
    const std::string sql = line.substr(0, arrow);
    CHECK(fmt::format("{}{}{}", sql, kArrow, flink_answer(sql, zone, row)) == line);
    ++count;
  }
  CHECK(count > 400);
}

TEST_CASE("a refusal in a script says whose limit it is") {
  const auto refusal = [](const std::string& sql) -> std::string {
    try {
      compile_constant(*parse_expression("", sql, 0, Dialect::Flink), Dialect::Flink);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  for (const auto& [sql, words] : {
           std::pair("Uper('a')",
                     "Flink refuses this too: there is no function 'Uper'. Did you mean 'UPPER'?"),
           {"nvl(1, 2)", "If it is your own, --function 'nvl(x)=...' stands in for it"},
           {"MD5('a')", "windowcli cannot run this: Flink's function MD5. --function"},
           {"CURRENT_TIMESTAMP", "windowcli cannot run this: CURRENT_TIMESTAMP, which depends on the clock"},
           {"UNIX_TIMESTAMP()", "windowcli cannot run this: UNIX_TIMESTAMP, which depends on the clock"},
           {"1 = '1'", "Flink refuses this too: an INT cannot be compared with a STRING"},
           {"INTERVAL '100' DAY",
            "Flink refuses this too: 100 has more digits than DAY(2) holds. Use DAY(3)"},
           {"REGEXP('a', '(?=a)')", "windowcli cannot run this: the regular expression"},
       }) {
    const std::string shown = refusal(sql);
    CAPTURE(shown);
    CHECK(contains(refusal(sql), words));
  }
}

TEST_CASE("a script's own function may take a name that only Spark has") {
  const UserFunctions functions({"isnull(x)=x = 0", "nvl(x, y)=COALESCE(x, y)"}, Dialect::Flink);
  const NodePtr call = parse_expression("", "isnull(nvl(0, 1)) AND 0 IS NOT NULL", 0, Dialect::Flink);
  CHECK(constant_text(compile_constant(*functions.expand(call), Dialect::Flink)) == "true");
  CHECK_THROWS_AS(UserFunctions({"split_index(x)=x"}, Dialect::Flink), Error);
}

TEST_CASE("the mean of decimals has at least six places, and is NULL for no rows") {
  const auto mean = [](const std::string& sum, const std::string& count) {
    const NodePtr total = parse_expression("", "CAST(" + sum + " AS DECIMAL(38, 2))", 0, Dialect::Flink);
    const NodePtr rows = parse_expression("", count, 0, Dialect::Flink);
    return constant_text(
        compile_constant(*call_node("$average", total->location, {total, rows}), Dialect::Flink));
  };
  CHECK(mean("-2.00", "3") == "-0.666667");
  CHECK(mean("'100000000000000000000000000000000000.01'", "30000") ==
        "3333333333333333333333333333333.333334");
  CHECK(mean("1.00", "0") == std::nullopt);
}

}  // namespace windowcli::testing
