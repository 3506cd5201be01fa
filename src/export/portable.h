#pragma once

#include "export/term.h"

// The part of Spark SQL that Flink SQL and Python can be made to compute in the same way.
namespace windowcli {

// A function that gives NULL if an argument is NULL. In its spellings, {0} is an argument as an operand, and
// {a} the same where it needs no brackets; {1} and {b} are the next.
struct Portable {
  std::string_view names;
  std::string_view
      takes;  // for each argument: n a number, t text, d a date or time, or = the same as the first
  std::string_view flink;
  std::string_view python;
};

// Refuses a call that has no counterpart, or that leans on Spark's casts between text and other types.
const Portable& portable_function(const Term& call, std::string_view engine);
// Refuses unless these arguments are of one family of types.
void require_one_family(const Term& call, const std::vector<const Term*>& arguments, std::string_view engine);
std::vector<const Term*> all_arguments(const Term& call);
// What a CASE, IF or coalesce may give.
std::vector<const Term*> branches_of(const Term& call);
[[noreturn]] void refuse_unportable(const Term& term, std::string_view what, std::string_view engine);

// A regular expression, for Java and Python alike, that matches all of what this LIKE matches.
std::string regex_of_like(const Term& call, std::string_view engine);
// The names along the path of a get_json_object.
Names path_of_json_call(const Term& call, std::string_view engine);

}  // namespace windowcli
