#pragma once

#include "base/file.h"

namespace windowcli {

// The names of types, by column.
using ColumnTypes = std::map<std::string, std::string>;

// Typed JSON Lines begin with {"__types__":{"price":"double"}}. If that is next in this regular file, this
// moves past it, so that the first row is line 1.
[[gnu::cold]] ColumnTypes take_types_line(const File& file);

}  // namespace windowcli
