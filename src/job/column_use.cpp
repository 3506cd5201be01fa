#include "job/column_use.h"

#include "base/ranges.h"

namespace windowcli {

void ColumnUse::add(const Node& parent) {
  const std::string_view name = parent.text;
  const auto has_argument = [&](Node::Form form) {
    return any_of(parent.arguments, [form](const NodePtr& argument) { return argument->form == form; });
  };
  const bool is_cast = parent.form == Node::Form::Cast;
  const bool orders = is_one_of(name, {"<", "<=", ">", ">=", "greatest", "least"});
  const bool matches = is_one_of(name, {"=", "==", "<>", "!=", "<=>", "in"});
  const bool chooses = is_one_of(name, {"coalesce", "nvl", "ifnull", "nullif", "if", "case"});
  const bool computes =
      is_one_of(name, {"+", "-", "*", "/", "%", "div", "negative", "abs", "round", "floor", "ceil", "pmod",
                       "sqrt", "pow", "int", "bigint", "decimal", "double"});
  const bool reads_text =
      is_one_of(name, {"like", "ilike", "rlike", "||", "concat", "concat_ws", "string", "length", "upper",
                       "lower", "substring", "substr", "startswith", "endswith", "contains", "replace",
                       "split", "regexp_extract", "regexp_replace"});
  is_ordered |= orders && !has_argument(Node::Form::Number);
  if (is_cast ? parent.type.is_number()
              : computes || ((orders || matches || chooses) && has_argument(Node::Form::Number))) {
    as_number = true;
  } else if (is_cast ? parent.type.kind == Kind::Text
                     : reads_text || (matches && has_argument(Node::Form::String))) {
    as_text = true;
  } else if (!is_one_of(name, {"isnull", "isnotnull"})) {
    is_passed_on = true;
  }
}

Spelling::Usage ColumnUse::usage() const {
  if (as_text && !as_number && !is_ordered) return Spelling::Usage::Text;
  return as_number && !as_text && !is_passed_on ? Spelling::Usage::Numbers : Spelling::Usage::Any;
}

}  // namespace windowcli
