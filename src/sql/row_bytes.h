#pragma once

#include "expr/lift.h"
#include "table/encoded_row.h"

// Several values of a row as one text. A value that has failed makes the row fail.
namespace windowcli {

Expression as_encoded_row(Expressions values);
Expression as_sort_key(Expressions values, std::vector<SortOrder> orders);

}  // namespace windowcli
