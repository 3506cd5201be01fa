#include "sql/row_bytes.h"

namespace windowcli {
namespace {

void pass_on_failures(const Column& from, Column& to) {
  const State* states = from.states();
  for (size_t row = 0, rows = to.size(); row < rows; ++row) {
    if (is_failure(states[row])) [[unlikely]]
      to.states()[row] = states[row];
  }
}

void write_sort_keys(std::span<const ColumnPtr> columns, std::span<const SortOrder> orders,
                     std::span<std::string_view> keys, Arena& arena) {
  std::string key;
  for (size_t row = 0; row < keys.size(); ++row) {
    key.clear();
    for (size_t part = 0; part < columns.size(); ++part)
      append_sort_key(key, *columns[part], row, orders[part]);
    keys[row] = arena.copy(key);
  }
}

// Without orders, the values are encoded.
Expression as_bytes(Expressions parts, std::vector<SortOrder> orders) {
  return {kText, [parts = std::move(parts), orders = std::move(orders)](Frame& frame) -> ColumnPtr {
            std::vector<ColumnPtr> columns;
            columns.reserve(parts.size());
            for (const Expression& part : parts) columns.push_back(part.evaluate(frame));
            const auto out = std::make_shared<Column>(kText, frame.rows);
            for (const ColumnPtr& column : columns) pass_on_failures(*column, *out);
            const std::span texts(out->values<std::string_view>(), frame.rows);
            orders.empty() ? encode_rows(columns, texts, frame.arena)
                           : write_sort_keys(columns, orders, texts, frame.arena);
            return out;
          }};
}

}  // namespace

Expression as_encoded_row(Expressions values) { return as_bytes(std::move(values), {}); }

Expression as_sort_key(Expressions values, std::vector<SortOrder> orders) {
  return as_bytes(std::move(values), std::move(orders));
}

}  // namespace windowcli
