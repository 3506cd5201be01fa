#include "explain/stages.h"

#include "base/phrases.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

size_t hash_of(Moment stamp, const std::string& sentence) {
  return std::hash<std::string>()(decimal_text(stamp, 0) + sentence);
}

std::string row_words(const Legend& legend, const StageLegend& stage, const Block& block, size_t row) {
  Names parts;
  std::string_view key = stage.keys.empty() ? "" : block.keys[row];
  for (const std::string& name : stage.keys)
    parts.push_back(printable(name) + '=' + quote_if_needed(cell_text(take_cell(key))));
  for (size_t i = 0; i < stage.columns.size(); ++i) {
    if (stage.columns[i].empty()) continue;
    std::string value;
    append_cell(value, *block.columns[i], row);
    parts.push_back(printable(stage.columns[i]) + '=' +
                    (block.columns[i]->has(row) ? quote_if_needed(value) : "NULL"));
  }
  const std::string window = stage.shows_bounds ? legend.window_text(block.windows[row]) : "";
  if (parts.empty()) return window.empty() ? "a row" : window;
  return join(parts, ", ") + (window.empty() ? "" : " in " + window);
}

}  // namespace

std::string stage_name(const Legend& legend, size_t tap) {
  const std::string& title = legend.stages[tap].title;
  return tap + 1 == legend.stages.size() ? title : fmt::format("stage {} ({})", tap + 1, title);
}

std::optional<std::string> stage_sentence(const Legend& legend, size_t tap, const Block& block, size_t row) {
  const StageLegend& stage = legend.stages[tap];
  const bool is_result = tap + 1 == legend.stages.size();
  const RowKind kind = block.kinds[row];
  // A deletion that still has its values is an update that --having took out.
  const bool is_filtered =
      kind == RowKind::Filtered || (kind == RowKind::Delete && block.columns[0]->has(row));
  if (is_filtered && is_result && !stage.filter.empty())
    return fmt::format("{} does not meet {}, and is not in the result.", row_words(legend, stage, block, row),
                       stage.filter);
  if (!has_diff(kind) && kind != RowKind::Upsert) return std::nullopt;
  const std::string_view verb = kind == RowKind::Retract  ? (is_result ? "loses" : "retracts")
                                : kind == RowKind::Upsert ? "now has"
                                : is_result               ? "gains"
                                                          : "emits";
  return fmt::format("{} {} {}.", is_result ? stage.title : fmt::format("stage {}", tap + 1), verb,
                     row_words(legend, stage, block, row));
}

Observer::Receivers RunWithoutRow::begin(const Plan& plan) {
  legend_ = plan.legend();
  counts_.clear();
  counts_.resize(legend_.stages.size());
  return {.listener = this};
}

void RunWithoutRow::passed(size_t tap, const Block& block, size_t row) {
  if (const std::optional<std::string> sentence = stage_sentence(legend_, tap, block, row))
    ++counts_[tap][hash_of(stamp_, *sentence)];
}

bool RunWithoutRow::take(size_t tap, Moment stamp, const std::string& sentence) {
  const auto found = counts_[tap].find(hash_of(stamp, sentence));
  if (found == counts_[tap].end()) return false;
  if (--found->second == 0) counts_[tap].erase(found);
  return true;
}

int64_t RunWithoutRow::left(size_t tap) const { return std::ssize(counts_[tap]); }

}  // namespace windowcli
