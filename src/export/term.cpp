#include "export/term.h"

#include "base/ranges.h"
#include "expr/cast.h"

namespace windowcli {
namespace {

using Form = Node::Form;

Demand demand_inside(Dialect dialect) {
  return dialect == Dialect::Spark ? Demand::SparkValue : Demand::Value;
}

bool is_comparison(const Term& term) {
  return term.form == Form::Call &&
         is_one_of(term.text, {"=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>", "!<", "!>"});
}

}  // namespace

void Term::refuse(std::string_view message) const {
  if (location) location->fail(message);
  throw Error(std::string(message));
}

Term column_term(const JobInput& input) {
  return {.form = Form::Column, .text = input.name, .type = input.type, .is_nullable = input.is_nullable};
}

Term number_term(const std::string& digits) {
  const Type type = {contains(digits, '.') ? Kind::Decimal : Kind::BigInt};
  return {.form = Form::Number, .text = digits, .type = type, .is_constant = true, .value = digits};
}

Term text_term(const std::string& text) {
  return {.form = Form::String, .text = text, .type = {Kind::Text}, .is_constant = true, .value = text};
}

Term call_term(std::string name, Type type, std::vector<Term> arguments) {
  return {Form::Call, std::move(name), type, std::move(arguments)};
}

Term converted(Term term, Type type) {
  if (term.type.kind == type.kind || (term.type.is_whole() && type.is_whole())) return term;
  if (type.kind == Kind::Int) type = {Kind::BigInt};
  Term conversion{
      .form = Form::Cast, .text = std::string(kConversion), .type = type, .location = term.location};
  conversion.arguments.push_back(std::move(term));
  return conversion;
}

const JobInput& TermMaker::input_at(size_t position) const {
  return *find_if(inputs_, [position](const JobInput& input) { return input.position == position; });
}

const Term& TermMaker::result_named(const Node& column) const {
  const auto found = results_->find(column.text);
  if (found == results_->end())
    column.location.fail("an exported job can compute only with its aggregates, and with keys that are text");
  return found->second;
}

Type TermMaker::type_of(const Node& column, Demand demand) const {
  if (results_ != nullptr) return result_named(column).type;
  return plan_.scan().reader_for(plan_.binding().position_of(column), demand).reading().type;
}

Expression TermMaker::compiled(const Node& node, Dialect dialect) const {
  return compile(node, dialect, [&](const Node& column) {
    return column_expression(type_of(column, demand_inside(dialect)), 0);
  });
}

Term TermMaker::make(const Node& node, Dialect dialect, Demand if_bare) const {
  if (node.form == Form::Column && results_ != nullptr) return result_named(node);
  if (node.form == Form::Column) {
    Type type = type_of(node, if_bare);
    if (target_ == Target::Pathway && type.kind == Kind::Decimal) type = {Kind::Double};
    Term column = column_term(input_at(plan_.binding().position_of(node)));
    column.location = node.location;
    return converted(std::move(column), type);
  }
  const Expression expression = compiled(node, dialect);
  Term term{node.form,    node.text, expression.type,        {},
            node.amount,  false,     expression.is_constant, constant_text(expression),
            node.location};
  for (const NodePtr& argument : node.arguments)
    term.arguments.push_back(make(*argument, dialect, demand_inside(dialect)));
  if (term.form == Form::Cast && node.type.kind == Kind::Int && dialect == Dialect::Exact) term.amount = 64;
  if (is_comparison(term) && target_ != Target::Spark) cast_text_constants(node, dialect, term);
  // An engine would give a decimal, where the replay gives a double.
  const bool divides = term.is_call("/") || term.is_call("try_divide");
  for (Term& operand : term.arguments) {
    if (divides && operand.type.kind == Kind::Decimal && term.type.kind == Kind::Double)
      operand = converted(std::move(operand), term.type);
  }
  constexpr int kDecimalsAlwaysKept = 6;
  if (term.type.kind == Kind::Decimal && term.type.scale > kDecimalsAlwaysKept && term.is_call("*") &&
      !term.is_constant && target_ != Target::Pathway)
    term.refuse(
        "this product has more than six decimals, which the engine may round. Cast one side to DOUBLE");
  return term;
}

// Spark casts such text to the type of the other side.
void TermMaker::cast_text_constants(const Node& node, Dialect dialect, Term& comparison) const {
  for (const size_t side : {0, 1}) {
    Term& text = comparison.arguments[side];
    if (text.type.kind != Kind::Text || !text.is_constant) continue;
    const Type wanted = compiled(*node.arguments[1 - side], dialect).type;
    if (!wanted.is_time() && !wanted.is_whole() && wanted.kind != Kind::Double) continue;
    const std::optional<Expression> value = cast(compiled(*node.arguments[side], dialect), {wanted}, dialect);
    text.type = wanted;
    text.value = value ? constant_text(*value) : std::nullopt;
  }
}

int precision_of(const Type& type) {
  constexpr int kWholeDigits = 20;
  return std::min(kWholeDigits + type.scale, kMaxDecimalDigits);
}

std::string sql_type(const Type& type) {
  if (type.kind == Kind::Decimal) return fmt::format("DECIMAL({}, {})", precision_of(type), type.scale);
  return std::string(type.name());
}

}  // namespace windowcli
