#pragma once

#include "base/arena.h"
#include "table/column.h"

namespace windowcli {

// An encoded row is its typed values as bytes, so that an operator can keep it as one string, and give it
// back exactly. Unlike a packed row, it is never shown.
void append_encoded(std::string& out, const Column& column, size_t row);
void encode_rows(std::span<const ColumnPtr> columns, std::span<std::string_view> rows, Arena& arena);
// Removes one value from `bytes`, and adds it to the column, which has the type that it was encoded from.
void take_encoded(std::string_view& bytes, Column& column, Arena& arena);

struct SortOrder {
  bool descends = false;
  bool nulls_first = true;
};

// Sort keys compare by their bytes as their values do, also when several follow each other.
void append_sort_key(std::string& out, const Column& column, size_t row, SortOrder order);

}  // namespace windowcli
