#include "export/portable.h"

#include <array>

#include "base/phrases.h"

namespace windowcli {
namespace {

constexpr auto kPortable = std::to_array<Portable>({
    {"= ==", "==", "{0} = {1}", "{0} == {1}"},
    {"<> !=", "==", "{0} <> {1}", "{0} != {1}"},
    {"<", "==", "{0} < {1}", "{0} < {1}"},
    {"<= !>", "==", "{0} <= {1}", "{0} <= {1}"},
    {">", "==", "{0} > {1}", "{0} > {1}"},
    {">= !<", "==", "{0} >= {1}", "{0} >= {1}"},
    {"+", "nn", "{0} + {1}", "{0} + {1}"},
    {"-", "nn", "{0} - {1}", "{0} - {1}"},
    {"*", "nn", "{0} * {1}", "{0} * {1}"},
    {"/", "nn", "CAST({a} AS DOUBLE) / NULLIF({b}, 0)", "{0} / {1}"},
    {"% mod", "nn", "MOD({a}, NULLIF({b}, 0))", "sql.remainder({a}, {b})"},
    {"negative", "n", "-{0}", "-{0}"},
    {"abs", "n", "ABS({a})", "abs({a})"},
    {"floor", "n", "FLOOR({a})", "math.floor({a})"},
    {"ceil ceiling", "n", "CEIL({a})", "math.ceil({a})"},
    {"lower lcase", "t", "LOWER({a})", "{0}.lower()"},
    {"upper ucase", "t", "UPPER({a})", "{0}.upper()"},
    {"btrim", "t", "TRIM({a})", "{0}.strip(\" \")"},
    {"length len char_length character_length", "t", "CHAR_LENGTH({a})", "len({a})"},
    {"|| concat", "tt", "{0} || {1}", "{0} + {1}"},
    {"contains", "tt", "POSITION({1} IN {0}) > 0", "{1} in {0}"},
    {"startswith", "tt", "STARTSWITH({a}, {b})", "{0}.startswith({b})"},
    {"endswith", "tt", "ENDSWITH({a}, {b})", "{0}.endswith({b})"},
    {"year", "d", "YEAR({a})", "{0}.year"},
    {"month", "d", "MONTH({a})", "{0}.month"},
    {"day dayofmonth", "d", "DAYOFMONTH({a})", "{0}.day"},
    {"hour", "d", "HOUR({a})", "{0}.hour"},
    {"minute", "d", "MINUTE({a})", "{0}.minute"},
    {"second", "d", "SECOND({a})", "{0}.second"},
});

char family_of(const Type& type) {
  if (type.is_number()) return 'n';
  if (type.is_time()) return 'd';
  return type.kind == Kind::Text ? 't' : type.kind == Kind::Bool ? 'b' : '?';
}

std::string name_of(const Term& call) {
  return is_letter(call.text[0]) ? call.text + "()" : quote(call.text);
}

const std::string& constant_argument(const Term& call, size_t position, std::string_view engine) {
  const Term& argument = call.arguments[position];
  if (!argument.value || call.arguments[0].type.kind != Kind::Text)
    refuse_unportable(call, name_of(call) + " with other than text and a constant", engine);
  return *argument.value;
}

}  // namespace

void refuse_unportable(const Term& term, std::string_view what, std::string_view engine) {
  term.refuse(fmt::format("{} cannot be exported for {}. Spark SQL carries over whole only to --engine spark",
                          what, engine));
}

const Portable& portable_function(const Term& call, std::string_view engine) {
  for (const Portable& function : kPortable) {
    if (!contains(fmt::format(" {} ", function.names), ' ' + call.text + ' ')) continue;
    if (function.takes.size() != call.arguments.size())
      refuse_unportable(
          call, fmt::format("{} with {}", name_of(call), counted(std::ssize(call.arguments), "argument")),
          engine);
    if (function.takes[0] == '=') require_one_family(call, all_arguments(call), engine);
    for (size_t i = 0; i < call.arguments.size() && function.takes[0] != '='; ++i) {
      const Type& type = call.arguments[i].type;
      if (family_of(type) != function.takes[i])
        refuse_unportable(call, fmt::format("{} of {}", name_of(call), type.with_article()), engine);
    }
    return function;
  }
  refuse_unportable(call, name_of(call), engine);
}

void require_one_family(const Term& call, const std::vector<const Term*>& arguments,
                        std::string_view engine) {
  const Term* first = nullptr;
  for (const Term* argument : arguments) {
    if (argument->type.kind == Kind::Null) continue;
    if (first == nullptr) first = argument;
    if (family_of(argument->type) == family_of(first->type) && family_of(first->type) != '?') continue;
    refuse_unportable(call,
                      fmt::format("{} of {} and {}", name_of(call), first->type.with_article(),
                                  argument->type.with_article()),
                      engine);
  }
}

std::vector<const Term*> all_arguments(const Term& call) {
  std::vector<const Term*> arguments;
  arguments.reserve(call.arguments.size());
  for (const Term& argument : call.arguments) arguments.push_back(&argument);
  return arguments;
}

std::vector<const Term*> branches_of(const Term& call) {
  if (!call.is_call("case") && !call.is_call("if")) return all_arguments(call);
  std::vector<const Term*> branches = {&call.arguments.back()};
  for (size_t i = 1; i + 1 < call.arguments.size(); i += 2) branches.push_back(&call.arguments[i]);
  return branches;
}

std::string regex_of_like(const Term& call, std::string_view engine) {
  const std::string& pattern = constant_argument(call, 1, engine);
  const std::string escape = call.arguments.size() > 2 ? constant_argument(call, 2, engine) : "\\";
  if (escape.size() != 1) refuse_unportable(call, "this ESCAPE", engine);
  std::string regex = "(?s)";
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool is_escaped = pattern[at] == escape[0] && at + 1 < pattern.size();
    const char c = pattern[is_escaped ? ++at : at];
    if (!is_escaped && (c == '%' || c == '_')) {
      regex += c == '%' ? ".*" : ".";
    } else {
      regex += contains("\\.^$|?*+()[]{}", c) ? std::string{'\\', c} : std::string{c};
    }
  }
  return regex;
}

Names path_of_json_call(const Term& call, std::string_view engine) {
  const std::string& path = constant_argument(call, 1, engine);
  if (!path.starts_with("$.") || contains(path, '['))
    refuse_unportable(call, "a JSON path other than $.name.name", engine);
  const auto names = split(std::string_view(path).substr(2), '.');
  return {names.begin(), names.end()};
}

}  // namespace windowcli
