#include "replay/guesses.h"

namespace windowcli {

void Guesses::merge(const Guesses& later) {
  for (const auto& [column, profile] : later.columns) columns[column].merge(profile);
  computed_times.merge(later.computed_times);
}

Spelling spelling_of(const Plan& plan, const CellStyle& style) {
  return {style, plan.decimal_mark, plan.time_format};
}

Guesses observe_columns(const Cells& cells, const Query& query, const Spelling& spelling) {
  Guesses seen;
  for (const size_t position : query.typed) {
    ColumnProfile& profile = seen.columns[query.wanted[position]];
    for (size_t row = 0; row < cells.size(); ++row) {
      profile.observe(cells.columns[position][row], cells.lines[row], spelling);
    }
  }
  return seen;
}

}  // namespace windowcli
