#include "compare/join_log.h"

#include "base/ranges.h"
#include "report/join_text.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

// Summed over a result's cells, so that a pair's is that of its two rows, each padded.
JoinLog::LossId share_of_cell(size_t column, std::string_view cell) {
  return cell.empty() ? 0 : std::hash<std::string_view>()(cell) * (2 * column + 1);
}

}  // namespace

void JoinLog::begin(const Plan& plan) {
  *this = {};
  legend_ = plan.legend();
  is_script_ = plan.job().query != nullptr;
  bounds_ = plan.job().join && plan.job().join->kind == JoinShape::Kind::Window ? 2 : 0;
}

JoinLog::LossId JoinLog::id_of(size_t join, const JoinRow& row) const {
  if (is_script_) return share_of_cell(row.side, row.line > 0 ? std::to_string(row.line) : row.values);
  LossId id = 0;
  size_t position = row.side == kLeft ? 0 : legend_.joins[join].inputs[kLeft].columns.size();
  for (const std::string_view cell : split(row.values, kCellBreak)) id += share_of_cell(position++, cell);
  return id;
}

JoinLog::LossId JoinLog::id_of(std::string_view result) const {
  LossId id = 0;
  for (size_t column = 0; column < legend_.headings.size(); ++column) {
    const std::string_view cell = take_cell(result);
    if (column >= bounds_) id += share_of_cell(column - bounds_, cell);
  }
  return id;
}

bool JoinLog::has_null_key(std::string_view result) const {
  const std::vector<std::string_view> cells = split(result, kCellBreak);
  const auto lacks_key = [&](Side side) {
    const Names& keys = legend_.joins[0].inputs[side].keys;
    for (size_t column = bounds_; column < legend_.headings.size(); ++column) {
      const auto is_here = [&](const std::string& key) {
        return legend_.headings[column].name == fmt::format("{}.{}", name_of(side), key);
      };
      if (cells[column].empty() && any_of(keys, is_here)) return true;
    }
    return false;
  };
  return lacks_key(kLeft) && lacks_key(kRight);
}

bool JoinLog::has_room() const {
  constexpr size_t kMostSentences = 3000;
  return sentences_.size() < kMostSentences;
}

void JoinLog::stepped(const JoinStep& step) {
  if (step.reason.cause == JoinReason::Cause::NullKey) return;
  const LossId id = id_of(step.join, step.row);
  if (lost_.insert(id).second && has_room())
    sentences_.emplace_back(id, JoinText(legend_, step.join).step(step));
}

void JoinLog::lost(const LostPair& pair) {
  const std::array rows = {id_of(pair.join, pair.earlier), id_of(pair.join, pair.later)};
  const std::string text = has_room() ? JoinText(legend_, pair.join).loss(pair) : "";
  if (lost_.insert(rows[0] + rows[1]).second && has_room()) sentences_.emplace_back(rows[0] + rows[1], text);
  for (const LossId row : rows) {
    if (!is_script_ && unmet_.insert(row).second && has_room()) sentences_.emplace_back(row, text);
  }
}

void JoinLog::window_dropped(size_t /*node*/, const Verdict& verdict) {
  const std::string time = legend_.times.time_text(verdict.time());
  const LossId id = share_of_cell(2, time + std::string(verdict.key()));
  if (lost_.insert(id).second && has_room())
    sentences_.emplace_back(
        id,
        fmt::format("a window drops a row with the time {} as late. `windowcli explain` tells why.", time));
}

void JoinLog::joins_ended(std::span<const JoinMetrics> metrics) {
  for (size_t join = 0; join < metrics.size(); ++join) {
    const JoinText text(legend_, join);
    lost_pairs_ += metrics[join].lost_pairs;
    if (metrics[join].waiting > 0 && !text.rule().retention.flushes())
      waiting_ = text.waiting_at_end(metrics[join]);
  }
}

std::string JoinLog::sentence(LossId loss) const {
  const auto found = find_if(sentences_, [loss](const auto& each) { return each.first == loss; });
  return found != sentences_.end() ? found->second
                                   : "a row comes too late for it. `windowcli explain` tells why.";
}

std::optional<JoinLog::LossId> JoinLog::first_loss_beyond(const JoinLog& other) const {
  for (const auto& [loss, text] : sentences_) {
    if (!other.has_lost(loss)) return loss;
  }
  const bool has_more = any_of(lost_, [&](LossId loss) { return !other.has_lost(loss); });
  return has_more ? std::optional<LossId>(0) : std::nullopt;
}

}  // namespace windowcli
