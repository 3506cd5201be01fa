#include "report/join_losses.h"

#include "base/ranges.h"
#include "table/packed_row.h"

namespace windowcli {

Headings JoinLossTable::headings() const {
  constexpr auto kNumber = Heading::Holds::Number;
  const auto time = [this](const char* name) { return time_heading(name, legend_.times); };
  return {{"lost"},
          {"stage", kNumber},
          {"key"},
          {"left_line", kNumber},
          time("left_time"),
          {"right_line", kNumber},
          time("right_time"),
          time_heading("window_start", legend_.bounds),
          time_heading(std::string(kDefaultProcessingTime), legend_.stamps),
          time("watermark"),
          time("deadline"),
          {"shortfall", legend_.times.is_date_time ? Heading::Holds::Text : kNumber}};
}

JoinListener& JoinLossTable::writing_to(RowSink& rows, std::function<bool(size_t, int64_t)> admits) {
  rows_ = &rows;
  admits_ = std::move(admits);
  return *this;
}

std::string JoinLossTable::stage_of(size_t join) const {
  const auto stage = find_if(legend_.stages, [&](const StageLegend& each) { return each.join == join; });
  return std::to_string(stage == legend_.stages.end() ? 1 : stage - legend_.stages.begin() + 1);
}

void JoinLossTable::add(const Loss& loss) {
  const JoinLegend& join = legend_.joins[loss.join];
  const JoinShape::Kind kind = join.operation.rule.shape.kind;
  Names cells = {std::string(loss.what), stage_of(loss.join), row_text(loss.key)};
  bool is_admitted = !admits_;
  for (const Side side : kSides) {
    const JoinRow* row = loss.rows[side];
    const std::optional<size_t>& source = join.inputs[side].source;
    cells.push_back(row != nullptr && source ? std::to_string(number_of_line(row->line)) : "");
    cells.push_back(row != nullptr && (source || kind != JoinShape::Kind::Window)
                        ? legend_.times.time_text(row->time)
                        : "");
    is_admitted = is_admitted || (row != nullptr && source && admits_(*source, row->line));
  }
  const JoinRow& any = *loss.rows[loss.rows[kLeft] != nullptr ? kLeft : kRight];
  cells.insert(cells.end(),
               {kind == JoinShape::Kind::Window ? legend_.bounds.time_text(any.window.start) : "",
                legend_.stamp_text(loss.stamp), legend_.times.time_text(loss.reason.clock.value),
                legend_.times.time_text(loss.reason.deadline),
                loss.shortfall ? legend_.times.duration_text(*loss.shortfall) : ""});
  if (is_admitted) rows_->add(pack(cells));
}

void JoinLossTable::stepped(const JoinStep& step) {
  Loss loss{step.what == JoinStep::What::Stale ? "version" : "row",
            step.join,
            {},
            step.key,
            step.reason.stamp,
            step.reason,
            shortfall_of(step, legend_.joins[step.join].operation.rule)};
  loss.rows[step.row.side] = &step.row;
  add(loss);
}

void JoinLossTable::lost(const LostPair& pair) {
  add({"pair",
       pair.join,
       {&pair.row_of(kLeft), &pair.row_of(kRight)},
       pair.key,
       pair.stamp,
       pair.reason,
       pair.shortfall});
}

void JoinLossTable::window_dropped(size_t node, const Verdict& verdict) {
  const auto stage =
      find_if(legend_.stages, [&](const StageLegend& each) { return each.window_node == node; });
  const bool has_line = verdict.line() > 0;
  if (admits_ && !(has_line && admits_(stage->source, verdict.line()))) return;
  const std::optional<Moment> shortfall = verdict.shortfall(Verdict::Remedy::LongerLag);
  rows_->add(pack(
      {"row_of_window", std::to_string(stage - legend_.stages.begin() + 1), row_text(verdict.key()),
       has_line ? std::to_string(number_of_line(verdict.line())) : "",
       legend_.times.time_text(verdict.time()), "", "", legend_.bounds.time_text(verdict.window(0).start),
       has_line ? legend_.stamp_text(verdict.block.stamps[verdict.row]) : "",
       legend_.times.time_text(verdict.watermark.value), legend_.times.time_text(verdict.too_late_from()),
       shortfall ? legend_.times.duration_text(*shortfall) : ""}));
}

}  // namespace windowcli
