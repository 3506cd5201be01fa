#include <fmt/core.h>

#include "export/portable.h"
#include "export/writers.h"

namespace windowcli {
namespace {

using Form = Node::Form;

constexpr std::string_view kPathway = "pathway";
constexpr std::string_view kIsPresent = " is not None";

// SQL's NULL without a runtime: `code` may be evaluated only if all the guards hold, and is NULL otherwise.
struct Guarded {
  std::string code;
  bool is_atom = true;
  Names guards;

  std::string operand() const { return is_atom ? code : '(' + code + ')'; }
  std::string is_present() const { return guards.empty() ? "True" : join(guards, " and "); }
  // The value, or None.
  std::string or_none() const {
    if (guards.empty() || guards == Names{code + std::string(kIsPresent)}) return operand();
    return fmt::format("({} if {} else None)", operand(), is_present());
  }

  void need(const Names& more) {
    for (const std::string& guard : more) {
      if (std::count(guards.begin(), guards.end(), guard) == 0) guards.push_back(guard);
    }
  }
};

// Where a condition is true, or where it is false.
struct Test {
  std::string code;
  bool is_or = false;
};

Guarded value_of(const Term& term);
Test test_of(const Term& term, bool outcome);

Guarded maybe_none(const std::string& code) { return {code, true, {code + std::string(kIsPresent)}}; }

// A guard repeats the code that it guards, so nesting can double the length at each level.
void check_length(const Term& term, const std::string& code) {
  constexpr size_t kLongest = 100'000;
  if (code.size() > kLongest) refuse_unportable(term, "an expression of this size", kPathway);
}

Guarded constant_of(const Term& term) {
  if (!term.value) return {"None", true, {"False"}};
  const std::string& value = *term.value;
  if (term.type.kind == Kind::Text) return {python_string(value)};
  if (term.type.kind == Kind::Bool) return {value == "true" ? "True" : "False"};
  if (term.type.is_time()) return {fmt::format("sql.timestamp({})", python_string(value))};
  if (!term.type.is_number() || !is_digit(value.back())) refuse_unportable(term, "this constant", kPathway);
  return {value};
}

Guarded cast_of(const Term& term) {
  const Type& from = term.arguments[0].type;
  Guarded value = value_of(term.arguments[0]);
  const auto through = [&](std::string_view function) {
    return Guarded{fmt::format("{}({})", function, value.code), true, value.guards};
  };
  if (term.text == kConversion) {
    if (term.type.is_time()) return from.is_time() ? value : through("sql.timestamp");
    if (term.type.kind == Kind::Bool) return through("sql.boolean");
    if (term.type.kind == Kind::Decimal) return through("sql.exact");
    return term.arguments[0].is_call("floor") ? value : through(term.type.is_whole() ? "int" : "float");
  }
  const bool is_to_double = term.type.kind == Kind::Double && term.amount != 32;
  const bool is_to_whole = term.type.kind == Kind::BigInt && term.text == "cast";
  if (is_to_double && from.is_number()) return through("float");
  if (is_to_whole && from.is_whole()) return value;
  if (from.kind != Kind::Text || (!is_to_double && !is_to_whole))
    refuse_unportable(term, "a cast other than to BIGINT or DOUBLE", kPathway);
  return maybe_none(fmt::format("sql.{}({})", is_to_double ? "to_float" : "to_int", value.or_none()));
}

// CASE, IF and coalesce.
Guarded choice_of(const Term& term) {
  require_one_family(term, branches_of(term), kPathway);
  const bool has_tests = term.text == "case" || term.text == "if";
  const Guarded last = value_of(term.arguments.back());
  bool is_nullable = !last.guards.empty();
  std::string code;
  for (size_t i = 0; i + 1 < term.arguments.size(); i += has_tests ? 2 : 1) {
    const Guarded value = value_of(term.arguments[has_tests ? i + 1 : i]);
    if (!has_tests && value.guards.empty())
      return code.empty() ? value : Guarded{code + value.operand(), false};
    is_nullable |= has_tests && !value.guards.empty();
    code += has_tests ? fmt::format("{} if {} else ", value.or_none(), test_of(term.arguments[i], true).code)
                      : fmt::format("{} if {} else ", value.operand(), value.is_present());
  }
  code += last.or_none();
  return is_nullable ? maybe_none('(' + code + ')') : Guarded{code, false};
}

Guarded membership_of(const Term& term) {
  require_one_family(term, all_arguments(term), kPathway);
  Names items;
  for (size_t i = 1; i < term.arguments.size(); ++i) {
    if (!term.arguments[i].value)
      refuse_unportable(term.arguments[i], "IN with a value that is NULL or not constant", kPathway);
    items.push_back(constant_of(term.arguments[i]).code);
  }
  const Guarded value = value_of(term.arguments[0]);
  return {fmt::format("{} in {{{}}}", value.operand(), join(items, ", ")), false, value.guards};
}

Guarded function_of(const Term& term) {
  const std::string_view spelling = portable_function(term, kPathway).python;
  const Guarded first = value_of(term.arguments[0]);
  const Guarded second = term.arguments.size() > 1 ? value_of(term.arguments[1]) : Guarded();
  Guarded result{fmt::format(fmt::runtime(spelling), first.operand(), second.operand(),
                             fmt::arg("a", first.code), fmt::arg("b", second.code)),
                 spelling.ends_with(')') || spelling.starts_with("{0}."), first.guards};
  result.need(second.guards);
  const bool divides = is_one_of(term.text, {"/", "%", "mod"});
  if (divides && term.arguments[1].value.value_or("0") == "0") result.need({second.operand() + " != 0"});
  return result;
}

Guarded call_of(const Term& term) {
  const std::vector<Term>& arguments = term.arguments;
  if (is_one_of(term.text, {"isnull", "isnotnull"})) return {test_of(term, true).code, false};
  if (is_one_of(term.text, {"and", "or", "not"})) {
    const std::string holds = test_of(term, true).code;
    return {holds, false, {fmt::format("({} or {})", holds, test_of(term, false).code)}};
  }
  if (is_one_of(term.text, {"case", "if", "coalesce", "nvl", "ifnull"})) return choice_of(term);
  if (term.text == "in") return membership_of(term);
  if (term.text == "<=>") {
    require_one_family(term, all_arguments(term), kPathway);
    return {fmt::format("{} == {}", value_of(arguments[0]).or_none(), value_of(arguments[1]).or_none()),
            false};
  }
  if (term.text == "like") {
    const std::string regex = python_string(regex_of_like(term, kPathway));
    const Guarded text = value_of(arguments[0]);
    return {fmt::format("bool(re.fullmatch({}, {}))", regex, text.code), true, text.guards};
  }
  if (term.text != "get_json_object") return function_of(term);
  Names path = path_of_json_call(term, kPathway);
  std::transform(path.begin(), path.end(), path.begin(), python_string);
  return maybe_none(fmt::format("sql.json_text({}, {})", value_of(arguments[0]).or_none(), join(path, ", ")));
}

Guarded value_of(const Term& term) {
  if (term.is_constant) return constant_of(term);
  if (term.is_column()) return term.is_nullable ? maybe_none(term.text) : Guarded{term.text};
  Guarded value = term.form == Form::Cast ? cast_of(term) : call_of(term);
  check_length(term, value.code);
  return value;
}

Test test_of(const Term& term, bool outcome) {
  const auto is = [&](std::string_view name) { return term.is_call(name) && !term.is_constant; };
  if (is("not")) return test_of(term.arguments[0], !outcome);
  if (is("and") || is("or")) {
    const bool is_or = is("or") == outcome;
    Names parts;
    for (const Term& argument : term.arguments) {
      const Test part = test_of(argument, outcome);
      parts.push_back(part.is_or != is_or && (part.is_or || contains(part.code, " and "))
                          ? '(' + part.code + ')'
                          : part.code);
    }
    return {join(parts, is_or ? " or " : " and "), is_or};
  }
  if (is("isnull") || is("isnotnull")) {
    const Guarded value = value_of(term.arguments[0]);
    if (is("isnotnull") == outcome) return {value.is_present()};
    return {value.guards.empty() ? "False" : value.or_none() + " is None"};
  }
  Guarded value = value_of(term);
  const bool is_choice = !value.is_atom && contains(value.code, " if ");
  value.guards.push_back(!outcome ? "not " + value.operand() : is_choice ? value.operand() : value.code);
  return {value.is_present()};
}

}  // namespace

PythonValue python_of(const Term& term) {
  const Guarded value = value_of(term);
  if (value.guards.empty()) return {value.code, false};
  const bool is_its_own_guard = value.or_none() == value.operand();
  return {
      is_its_own_guard ? value.code : fmt::format("{} if {} else None", value.operand(), value.is_present()),
      true};
}

std::string python_condition_of(const Term& term) { return test_of(term, true).code; }

std::string python_type(const Type& type, bool is_nullable) {
  const std::string name = type.is_whole()           ? "int"
                           : type.is_number()        ? "float"
                           : type.is_time()          ? "pw.DateTimeNaive"
                           : type.kind == Kind::Bool ? "bool"
                                                     : "str";
  return name + (is_nullable ? " | None" : "");
}

}  // namespace windowcli
