#include "sql/row_bytes.h"

namespace windowcli {
namespace {

// Without orders, the values are encoded.
Expression as_bytes(Expressions parts, std::vector<SortOrder> orders) {
  return {kText, [parts = std::move(parts), orders = std::move(orders)](Frame& frame) -> ColumnPtr {
            std::vector<ColumnPtr> columns;
            columns.reserve(parts.size());
            for (const Expression& part : parts) columns.push_back(part.evaluate(frame));
            const auto out = std::make_shared<Column>(kText, frame.rows);
            auto* texts = out->values<std::string_view>();
            std::string bytes;
            for (size_t row = 0; row < frame.rows; ++row) {
              bytes.clear();
              for (size_t part = 0; part < columns.size(); ++part) {
                const Column& column = *columns[part];
                if (const State state = column.states()[row]; is_failure(state)) out->states()[row] = state;
                orders.empty() ? append_encoded(bytes, column, row)
                               : append_sort_key(bytes, column, row, orders[part]);
              }
              texts[row] = frame.arena.copy(bytes);
            }
            return out;
          }};
}

}  // namespace

Expression as_encoded_row(Expressions values) { return as_bytes(std::move(values), {}); }

Expression as_sort_key(Expressions values, std::vector<SortOrder> orders) {
  return as_bytes(std::move(values), std::move(orders));
}

}  // namespace windowcli
