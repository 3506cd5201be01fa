#include "base/ranges.h"
#include "export/writers.h"

namespace windowcli {
namespace {

using Form = Node::Form;

bool is_logic(const Term& term) { return term.is_call("and") || term.is_call("or"); }

bool is_infix(const Term& term) {
  return term.form == Form::Call && term.arguments.size() == 2 &&
         (!is_letter(term.text[0]) || term.text == "div");
}

std::string operand(const Term& term) {
  const bool is_operator =
      is_logic(term) || is_infix(term) ||
      (term.form == Form::Call && is_one_of(term.text, {"not", "isnull", "in", "like", "ilike"}));
  return is_operator ? '(' + spark_sql_of(term) + ')' : spark_sql_of(term);
}

std::string list_of(const std::vector<Term>& terms, size_t from = 0) {
  Names items;
  for (size_t i = from; i < terms.size(); ++i) items.push_back(spark_sql_of(terms[i]));
  return join(items, ", ");
}

std::string interval_of(const Term& term) {
  if (term.type.kind == Kind::Months) return fmt::format("INTERVAL {} MONTH", term.amount);
  // Added to a date, days give a date, and any other unit a timestamp.
  if (is_one_of(term.text, {"day", "week"}) && term.amount % kMicrosPerDay == 0)
    return fmt::format("INTERVAL {} DAY", term.amount / kMicrosPerDay);
  return fmt::format("INTERVAL {} SECOND", decimal_text(term.amount, 6));
}

std::string spark_cast(const Term& term) {
  if (term.text == "literal") return fmt::format("{} {}", term.type.name(), spark_sql_of(term.arguments[0]));
  std::string type = sql_type(term.type);
  if (term.type.kind == Kind::Decimal && term.amount > 0)
    type = fmt::format("DECIMAL({}, {})", term.amount, term.type.scale);
  if (term.type.kind == Kind::Double && term.amount == 32) type = "FLOAT";
  if (term.type.kind == Kind::Int && term.amount < 32) type = term.amount == 8 ? "TINYINT" : "SMALLINT";
  return fmt::format("{}({} AS {})", term.text == "try_cast" ? "try_cast" : "CAST",
                     spark_sql_of(term.arguments[0]), type);
}

std::string spark_call(const Term& term) {
  const std::vector<Term>& arguments = term.arguments;
  if (is_logic(term)) {
    Names parts;
    for (const Term& part : arguments) parts.push_back(is_logic(part) ? operand(part) : spark_sql_of(part));
    return join(parts, term.text == "and" ? " AND " : " OR ");
  }
  if (is_infix(term)) return fmt::format("{} {} {}", operand(arguments[0]), term.text, operand(arguments[1]));
  if (term.text == "not") return "NOT " + operand(arguments[0]);
  if (term.text == "isnull") return operand(arguments[0]) + " IS NULL";
  if (term.text == "in") return fmt::format("{} IN ({})", operand(arguments[0]), list_of(arguments, 1));
  if (term.text == "like" || term.text == "ilike") {
    return fmt::format("{} {} {}{}", operand(arguments[0]), term.text == "like" ? "LIKE" : "ILIKE",
                       operand(arguments[1]),
                       arguments.size() > 2 ? " ESCAPE " + spark_sql_of(arguments[2]) : "");
  }
  if (term.text == "case") {
    std::string sql = "CASE";
    for (size_t i = 0; i + 1 < arguments.size(); i += 2)
      sql += fmt::format(" WHEN {} THEN {}", spark_sql_of(arguments[i]), spark_sql_of(arguments[i + 1]));
    return fmt::format("{} ELSE {} END", sql, spark_sql_of(arguments.back()));
  }
  if (is_one_of(term.text, {"timestampadd", "timestampdiff"})) {
    const std::string unit = arguments[0].value.value_or("");
    if (unit.empty() || !all_of(unit, is_letter)) term.refuse("Spark needs the unit as a word, such as HOUR");
    return fmt::format("{}({}, {})", term.text, unit, list_of(arguments, 1));
  }
  return fmt::format("{}({})", term.text, list_of(arguments));
}

}  // namespace

std::string spark_sql_of(const Term& term) {
  switch (term.form) {
    case Form::Null: return "NULL";
    case Form::String: return spark_string(term.text);
    case Form::Interval: return interval_of(term);
    case Form::Cast: return spark_cast(term);
    case Form::Call: return spark_call(term);
    default: return term.text;
  }
}

}  // namespace windowcli
