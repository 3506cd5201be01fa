#include "join/on_time_join.h"

#include "base/short_copy.h"

namespace windowcli {

std::unique_ptr<OnTimeJoin> OnTimeJoin::make(JoinContext& context, JoinOutput& output) {
  const JoinRule& rule = context.rule;
  if (rule.shape.type != JoinShape::Type::Inner || !rule.follows_watermark() || !rule.has_watermark[kLeft] ||
      !rule.has_watermark[kRight])
    return nullptr;
  if (rule.shape.kind == JoinShape::Kind::Interval && rule.pairs == JoinRule::Pairs::OnArrival)
    return make_on_time_interval_join(context, output);
  if (rule.shape.kind == JoinShape::Kind::Window && rule.pairs == JoinRule::Pairs::AtEviction)
    return make_on_time_window_join(context, output);
  return nullptr;
}

void OnTimeJoin::emit_pairs() {
  if (pairs_.empty()) return;
  context_.metrics.pairs += output_.emit_matching(pairs_);
  pairs_.clear();
}

void OnTimeJoin::Copies::add(const Row& row) {
  const size_t begin = ends_.empty() ? 0 : ends_.back();
  const size_t end = begin + row.long_key.size() + row.values.size();
  if (end > std::numeric_limits<uint32_t>::max()) throw Declined();
  if (end > text_.size()) text_.resize(2 * end);
  copy_text(row.values, copy_text(row.long_key, text_.data() + begin));
  ends_.push_back(static_cast<uint32_t>(begin + row.long_key.size()));
  ends_.push_back(static_cast<uint32_t>(end));
}

void OnTimeJoin::Copies::clear() { ends_.clear(); }

}  // namespace windowcli
