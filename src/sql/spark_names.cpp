#include "sql/spark_names.h"

#include <array>

#include "base/phrases.h"
#include "expr/cast.h"

namespace windowcli {
namespace {

// A function that Spark does not print as it was called: under another name, or with the arguments that were
// left out.
struct PrintedFunction {
  std::string_view name;
  size_t arguments;
  std::string_view start;
  std::string_view end = ")";
};

constexpr auto kPrintedFunctions = std::to_array<PrintedFunction>({
    {"count", 0, "count(1"},
    {"negative", 1, "(- "},
    {"positive", 1, "(+ "},
    {"~", 1, "~", ""},
    {"if", 3, "(IF(", "))"},
    {"rlike", 2, "RLIKE("},
    {"round", 1, "round(", ", 0)"},
    {"bround", 1, "bround(", ", 0)"},
    {"floor", 1, "FLOOR("},
    {"ceil", 1, "CEIL("},
    {"power", 2, "POWER("},
    {"sqrt", 1, "SQRT("},
    {"exp", 1, "EXP("},
    {"log", 1, "LOG(E(), "},
    {"log", 2, "LOG("},
    {"log2", 1, "LOG2("},
    {"log10", 1, "LOG10("},
    {"btrim", 1, "trim("},
    {"substr", 2, "substr(", ", 2147483647)"},
    {"substring", 2, "substring(", ", 2147483647)"},
    {"split", 2, "split(", ", -1)"},
    {"replace", 2, "replace(", ", )"},
    {"regexp_extract", 2, "regexp_extract(", ", 1)"},
    {"regexp_replace", 3, "regexp_replace(", ", 1)"},
    {"lpad", 2, "lpad(", ",  )"},
    {"rpad", 2, "rpad(", ",  )"},
    {"unix_timestamp", 1, "unix_timestamp(", ", yyyy-MM-dd HH:mm:ss)"},
    {"from_unixtime", 1, "from_unixtime(", ", yyyy-MM-dd HH:mm:ss)"},
    {"percentile", 2, "percentile(", ", 1)"},
});

bool is_cast_by_name(const Node& node) {
  return node.form == Node::Form::Call && node.arguments.size() == 1 &&
         is_one_of(node.text, {"int", "bigint", "float", "double", "boolean", "string", "date", "timestamp"});
}

// The parser writes some phrases as several calls, which are then all at one place.
bool is_same_phrase(const Node& a, const Node& b) { return a.location.offset == b.location.offset; }

class SparkNamer {
 public:
  explicit SparkNamer(const Relation& input) : input_(input) {}

  std::string of_item(const Node& node) const {
    const Node* value = &node;
    while ((value->form == Node::Form::Cast && value->text != "literal") || is_cast_by_name(*value))
      value = value->arguments[0].get();
    const SqlColumn* column = value->form == Node::Form::Column ? input_.lookup(*value) : nullptr;
    if (column == nullptr || (column->is_nested && value != &node)) return text(node);
    const std::string name = text(*value);
    return name.substr(column->is_nested ? name.rfind('.') + 1 : 0);
  }

 private:
  std::string text(const Node& node) const {
    switch (node.form) {
      case Node::Form::Column: {
        const SqlColumn* column = input_.lookup(node);
        if (column == nullptr) return fmt::format("lateralAliasReference({})", node.text);
        return node.text.substr(node.text.size() - column->name.size());
      }
      case Node::Form::Null: return "NULL";
      case Node::Form::Number:
      case Node::Form::Interval: return literal(node);
      case Node::Form::Cast: return cast_text(node);
      case Node::Form::Call: return call_text(node);
      default: return node.text;
    }
  }

  static std::string literal(const Node& node) {
    if (node.type.kind == Kind::Months) {
      const bool has_years = node.text == "year";
      return fmt::format("INTERVAL '{}' {}", node.amount / (has_years ? 12 : 1),
                         has_years ? "YEAR" : "MONTH");
    }
    const Expression value = compile_constant(node, Dialect::Spark);
    return constant_text(cast(value, {kText}, Dialect::Spark).value_or(value)).value_or("");
  }

  std::string cast_text(const Node& node) const {
    const std::string value = text(*node.arguments[0]);
    if (node.text == "literal") return fmt::format("{} '{}'", node.type.name(), value);
    Type type = node.type;
    type.precision = static_cast<int>(node.amount);
    const std::string name =
        type.kind == Kind::Timestamp ? "TIMESTAMP" : replace_all(flink_type_text(type), " ", "");
    return fmt::format("{}({} AS {})", ascii_upper(node.text), value, name);
  }

  std::string list(const Node& node, size_t first = 0) const {
    Names parts;
    for (size_t i = first; i < node.arguments.size(); ++i) parts.push_back(text(*node.arguments[i]));
    return join(parts, ", ");
  }

  std::optional<std::string> logic_text(const Node& node) const {
    const Node& first = *node.arguments[0];
    if (node.text == "not" && is_same_phrase(node, first) && is_call(first, "isnull"))
      return fmt::format("({} IS NOT NULL)", list(first));
    if (node.text == "not" && is_same_phrase(node, first) && is_call(first, "not")) return list(first);
    if (node.text == "not") return fmt::format("(NOT {})", text(first));
    if (node.text == "isnull") return fmt::format("({} IS NULL)", text(first));
    if (node.text == "isnotnull") return fmt::format("({} IS NOT NULL)", text(first));
    if (node.text == "in") return fmt::format("({} IN ({}))", text(first), list(node, 1));
    if (node.text == "like") return fmt::format("{} LIKE {}", text(first), text(*node.arguments[1]));
    if (node.text == "and" && is_same_phrase(node, first) && is_call(first, ">="))
      return fmt::format("between({}, {})", list(first), list(*node.arguments[1], 1));
    if (node.text == "case") return case_text(node);
    if (node.text != "and" && node.text != "or") return std::nullopt;
    std::string all = text(first);
    for (size_t i = 1; i < node.arguments.size(); ++i)
      all = fmt::format("({} {} {})", all, ascii_upper(node.text), text(*node.arguments[i]));
    return all;
  }

  std::string case_text(const Node& node) const {
    std::string all = "CASE";
    for (size_t i = 0; i + 1 < node.arguments.size(); i += 2)
      all += fmt::format(" WHEN {} THEN {}", text(*node.arguments[i]), text(*node.arguments[i + 1]));
    const Node& otherwise = *node.arguments.back();
    return all + (is_same_phrase(node, otherwise) ? "" : " ELSE " + text(otherwise)) + " END";
  }

  std::string operator_text(const Node& node) const {
    const std::string a = text(*node.arguments[0]);
    const std::string b = text(*node.arguments[1]);
    const std::string& symbol = node.text;
    if (symbol == "||") return fmt::format("concat({}, {})", a, b);
    if (symbol == "<>" || symbol == "!=") return fmt::format("(NOT ({} = {}))", a, b);
    if (node.arguments[1]->form == Node::Form::Interval && is_one_of(symbol, {"+", "-"}))
      return fmt::format("{} {} {}", a, symbol, b);
    return fmt::format("({} {} {})", a,
                       symbol == "=="   ? "="
                       : symbol == "!<" ? ">="
                       : symbol == "!>" ? "<="
                                        : symbol,
                       b);
  }

  std::string call_text(const Node& node) const {
    const std::string& name = node.text;
    const auto argument = [&](size_t i) { return text(*node.arguments[i]); };
    for (const auto& [known, arguments, start, end] : kPrintedFunctions) {
      if (known == name && arguments == node.arguments.size())
        return std::string(start).append(list(node)).append(end);
    }
    if (node.arguments.empty()) return name + "()";
    if (const std::optional<std::string> logic = logic_text(node)) return *logic;
    if (is_cast_by_name(node)) return fmt::format("CAST({} AS {})", argument(0), ascii_upper(name));
    if (is_one_of(name, {"window", "session_window"})) return name;
    if (is_one_of(name, {"first", "last", "first_value", "last_value", "any_value"}))
      return fmt::format("{}({})", name, argument(0));
    if (node.arguments.size() == 2) {
      const char written = node.location.text->sql[node.location.offset];
      if (name == kFieldCall) return argument(0) + '.' + argument(1);
      if (name == kFilterCall) return fmt::format("{} FILTER (WHERE {})", argument(0), argument(1));
      if (name == "get" && written == '[') return fmt::format("{}[{}]", argument(0), argument(1));
      if (name == "date_part" && (written == 'e' || written == 'E'))
        return fmt::format("extract({} FROM {})", argument(0), argument(1));
      if (!is_letter(name[0]) || name == "div") return operator_text(node);
    }
    return fmt::format("{}({})", name, list(node));
  }

  const Relation& input_;
};

}  // namespace

std::string spark_column_name(const Node& written, const Relation& input) {
  return SparkNamer(input).of_item(written);
}

}  // namespace windowcli
