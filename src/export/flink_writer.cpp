#include <fmt/core.h>

#include "base/ranges.h"
#include "export/portable.h"
#include "export/writers.h"

namespace windowcli {
namespace {

using Form = Node::Form;

constexpr std::string_view kFlinkSql = "flink-sql";

std::string flink_type(const Type& type) {
  return type.kind == Kind::Timestamp ? "TIMESTAMP(6)" : sql_type(type);
}

std::string flink_constant(const Term& term) {
  if (!term.value)
    return term.type.kind == Kind::Null ? "NULL" : fmt::format("CAST(NULL AS {})", flink_type(term.type));
  const std::string& value = *term.value;
  if (term.type.kind == Kind::Text) return flink_string(value);
  if (term.type.kind == Kind::Bool) return value == "true" ? "TRUE" : "FALSE";
  if (term.type.is_time())
    return fmt::format("{} '{}'", term.type.name(), replace_all(replace_all(value, "T", " "), "Z", ""));
  if (!term.type.is_number() || !is_digit(value.back())) refuse_unportable(term, "this constant", kFlinkSql);
  const std::string number = term.type.kind == Kind::Double && !contains(value, 'e') ? value + "e0" : value;
  return value[0] == '-' ? '(' + number + ')' : number;
}

class Writer {
 public:
  explicit Writer(const ColumnSql& column) : column_(column) {}

  std::string write(const Term& term) const {
    if (term.is_constant) return flink_constant(term);
    if (term.is_column()) return column_ ? column_(term) : flink_name(term.text);
    return term.form == Form::Cast ? cast(term) : call(term);
  }

 private:
  static std::string bracketed(const Term& term, const std::string& sql) {
    const bool is_operator = term.form == Form::Call && !term.is_constant &&
                             (term.type.kind == Kind::Bool || !is_letter(term.text[0]) ||
                              is_one_of(term.text, {"negative", "concat"}));
    return is_operator ? '(' + sql + ')' : sql;
  }

  std::string operand(const Term& term) const { return bracketed(term, write(term)); }

  std::string list(const Term& term, size_t from) const {
    Names items;
    for (size_t i = from; i < term.arguments.size(); ++i) items.push_back(write(term.arguments[i]));
    return join(items, ", ");
  }

  std::string cast(const Term& term) const {
    const Term& value = term.arguments[0];
    const bool is_text = value.type.kind == Kind::Text;
    if (term.text == kConversion)
      return is_text ? flink_parse(write(value), term.type)
                     : fmt::format("CAST({} AS {})", write(value), flink_type(term.type));
    const bool is_to_double =
        term.type.kind == Kind::Double && term.amount != 32 && (is_text || value.type.is_number());
    const bool is_to_whole =
        term.type.kind == Kind::BigInt && term.text == "cast" && (is_text || value.type.is_whole());
    if (!is_to_double && !is_to_whole)
      refuse_unportable(term, "a cast other than to BIGINT or DOUBLE", kFlinkSql);
    return fmt::format("{}({} AS {})", is_text ? "TRY_CAST" : "CAST", write(value), flink_type(term.type));
  }

  std::string call(const Term& term) const {
    const std::vector<Term>& arguments = term.arguments;
    if (term.text == "and" || term.text == "or") {
      Names parts;
      for (const Term& part : arguments)
        parts.push_back(part.is_call("and") || part.is_call("or") ? operand(part) : write(part));
      return join(parts, term.text == "and" ? " AND " : " OR ");
    }
    if (term.text == "not") return "NOT " + operand(arguments[0]);
    if (term.text == "isnull" || term.text == "isnotnull")
      return operand(arguments[0]) + (term.text == "isnull" ? " IS NULL" : " IS NOT NULL");
    if (term.text == "like") return like(term);
    if (term.text == "get_json_object") {
      return fmt::format("GET_JSON_OBJECT({}, {})", write(arguments[0]),
                         flink_string("$." + join(path_of_json_call(term, kFlinkSql), ".")));
    }
    if (is_one_of(term.text, {"in", "<=>", "case", "if", "coalesce", "nvl", "ifnull"})) return choice(term);
    const std::string_view spelling = portable_function(term, kFlinkSql).flink;
    const std::string first = write(arguments[0]);
    const std::string second = arguments.size() > 1 ? write(arguments[1]) : "";
    if (is_one_of(term.text, {"%", "mod"}) && term.type.kind == Kind::Double)
      return fmt::format("DOUBLE_MOD(CAST({} AS DOUBLE), CAST({} AS DOUBLE))", first, second);
    std::string sql =
        fmt::format(fmt::runtime(spelling), bracketed(arguments.front(), first),
                    bracketed(arguments.back(), second), fmt::arg("a", first), fmt::arg("b", second));
    // Flink's FLOOR keeps the type of its argument.
    return term.type.is_whole() && !arguments[0].type.is_whole() && arguments[0].type.is_number()
               ? fmt::format("CAST({} AS BIGINT)", sql)
               : sql;
  }

  std::string choice(const Term& term) const {
    const std::vector<Term>& arguments = term.arguments;
    require_one_family(term, branches_of(term), kFlinkSql);
    if (term.text == "in") return fmt::format("{} IN ({})", operand(arguments[0]), list(term, 1));
    if (term.text == "<=>")
      return fmt::format("{} IS NOT DISTINCT FROM {}", operand(arguments[0]), operand(arguments[1]));
    if (term.text != "case" && term.text != "if") return fmt::format("COALESCE({})", list(term, 0));
    std::string sql = "CASE";
    for (size_t i = 0; i + 1 < arguments.size(); i += 2)
      sql += fmt::format(" WHEN {} THEN {}", write(arguments[i]), write(arguments[i + 1]));
    return fmt::format("{} ELSE {} END", sql, write(arguments.back()));
  }

  // Flink pastes the pattern of a LIKE into the Java that it generates, so only a harmless one may stay a
  // LIKE.
  std::string like(const Term& term) const {
    const std::string regex = regex_of_like(term, kFlinkSql);
    const std::string pattern = term.arguments[1].value.value_or("");
    const auto is_harmless = [](char c) { return is_letter(c) || is_digit(c) || contains("% -", c); };
    if (term.arguments.size() == 2 && all_of(pattern, is_harmless))
      return fmt::format("{} LIKE '{}'", operand(term.arguments[0]), pattern);
    return fmt::format("REGEXP({}, {})", write(term.arguments[0]), flink_string("\\A" + regex + "\\z"));
  }

  const ColumnSql& column_;
};

}  // namespace

std::string flink_name(std::string_view name) { return fmt::format("`{}`", name); }

std::string flink_sql_of(const Term& term, const ColumnSql& column) { return Writer(column).write(term); }

std::string flink_parse(const std::string& text, const Type& type) {
  if (type.kind == Kind::Text) return text;
  if (type.kind != Kind::Timestamp) return fmt::format("CAST({} AS {})", text, flink_type(type));
  return fmt::format("CAST(ISO_TIME({}) AS {})", text, flink_type(type));
}

}  // namespace windowcli
