#pragma once

#include "base/text.h"

// The parts that messages are made of.
namespace windowcli {

// A user's text with its control characters spelled out, so that it is safe on a terminal.
[[gnu::cold]] std::string printable(std::string_view text);
// The same in quotes, and cut short if it is long.
[[gnu::cold]] std::string quote(std::string_view text);
// Without the quotes, if it is one word.
std::string quote_if_needed(std::string_view text);
// "1 row", "1,200 rows".
std::string counted(int64_t count, std::string_view noun);
std::string with_commas(int64_t count);
// "a, b and c". A long list ends in "and 12 more".
[[gnu::cold]] std::string listed(const Names& names, std::string_view conjunction = "and");
// " Did you mean 'city'?", or nothing if no name is close.
std::string did_you_mean(std::string_view word, const Names& names);

}  // namespace windowcli
