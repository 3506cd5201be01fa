#include "join/context.h"

#include "table/packed_row.h"

namespace windowcli {

std::unique_ptr<JoinStore> JoinStore::make(JoinContext& context) {
  using Eviction = JoinRule::Eviction;
  switch (context.rule.eviction) {
    case Eviction::AtWatermark: return make_watermark_join(context);
    case Eviction::ByTimers: return make_timer_join(context);
    case Eviction::ByStreamTime: return make_stream_time_join(context);
    case Eviction::WhenReplaced: return make_temporal_join(context);
    case Eviction::Never:
    case Eviction::ByOwnClock: break;
  }
  return make_changelog_join(context);
}

JoinContext::JoinContext(JoinRule given, const Wiring& wiring, JoinOutput& output)
    : rule(std::move(given)),
      number_(wiring.number),
      listener_(wiring.listener),
      output_(output),
      audit_(shape, wiring.known_suspects, wiring.found_suspects) {
  for (const Side side : kSides)
    clocks[side] = {rule.start,
                    rule.follows_watermark() ? JoinClock::Of::BothWatermarks : JoinClock::Of::OwnSide, side};
}

JoinRow& JoinContext::new_row(Side side, KeyId key) {
  if (free_.empty()) {
    free_.push_back(&pool_.emplace_back());
    tally_.add(1);
  }
  JoinRow& row = *free_.back();
  free_.pop_back();
  row.side = side;
  row.key = key;
  row.partners = 0;
  row.arrival = ++arrivals_;
  keys.hold(key);
  if (key >= stored_.size()) stored_.resize(key + 1);
  return row;
}

void JoinContext::release(JoinRow& row) {
  if (row.is_stored || row.is_waiting) return;
  keys.release(row.key);
  prefetch_memory(row.values.data());  // one of the next rows will be copied there
  free_.push_back(&row);
}

void JoinContext::store(JoinRow& row) {
  rows_of(row.side, row.key).insert(row);
  row.is_stored = true;
  ++metrics.inputs[row.side].stored;
  metrics.most_stored =
      std::max(metrics.most_stored, metrics.inputs[kLeft].stored + metrics.inputs[kRight].stored);
}

void JoinContext::unstore(JoinRow& row) {
  rows_of(row.side, row.key).erase(row);
  row.is_stored = false;
  --metrics.inputs[row.side].stored;
}

inline void JoinContext::find_stored_partners(const JoinRow& row, Moment at_least_through,
                                              std::vector<Candidate>& found) {
  const auto add = [&](JoinRow& partner) {
    if (partner.window == row.window) found.push_back({&row, &partner});
    return true;
  };
  rows_of(other_side(row.side), row.key)
      .for_each_within(row.position + shape.back(row.side),
                       std::max(row.position + shape.ahead(row.side), at_least_through), add);
}

const std::vector<Candidate>& JoinContext::partners_of(const JoinRow& row, Moment at_least_through) {
  partners_.clear();
  if (row.can_pair) find_stored_partners(row, at_least_through, partners_);
  if (!partners_.empty()) output_.keep_matching(partners_, true);
  return partners_;
}

JoinContext::LeadingPartners JoinContext::partners_of_leading(std::span<JoinRow* const> rows) {
  constexpr size_t kEnough = 512;
  partners_.clear();
  size_t taken = 0;
  for (; taken < std::min(rows.size(), kEnough) && partners_.size() < kEnough; ++taken) {
    if (rows[taken]->can_pair) find_stored_partners(*rows[taken], kBeforeAll, partners_);
  }
  if (!partners_.empty()) output_.keep_matching(partners_, true);
  return {taken, partners_};
}

bool JoinContext::matches(const JoinRow& row, JoinRow& partner) {
  partners_ = {{&row, &partner}};
  output_.keep_matching(partners_, true);
  return row.can_pair && !partners_.empty();
}

void JoinContext::emit_pair(RowKind kind, const JoinRow& row, const JoinRow& partner) {
  const JoinRow& left = row.side == kLeft ? row : partner;
  if (shape.emits_pairs()) {
    output_.emit(kind, &left, row.side == kLeft ? &partner : &row);
  } else if (shape.type == JoinShape::Type::Semi && left.partners == 1) {
    output_.emit(kind, &left, nullptr);
  }
}

void JoinContext::pair(JoinRow& row, JoinRow& partner) {
  ++row.partners;
  ++partner.partners;
  ++metrics.pairs;
  if (rule.null_keys != JoinRule::NullKeys::NeverEqual && shape.has_keys)
    metrics.pairs_of_null_keys += has_null_cell(keys.text(row.key));
  if (interest_.every_step) report(What::Paired, row, because(Cause::None, row.side), &partner);
  emit_pair(RowKind::Add, row, partner);
}

void JoinContext::unpair(JoinRow& row, JoinRow& partner, Cause cause) {
  report(What::Unpaired, row, because(cause, row.side), &partner);
  emit_pair(RowKind::Retract, row, partner);
  --row.partners;
  --partner.partners;
}

void JoinContext::pad(const JoinRow& row, const JoinReason& reason) {
  ++metrics.inputs[row.side].padded;
  report(What::Padded, row, reason);
  output_.emit(RowKind::Add, row.side == kLeft ? &row : nullptr, row.side == kLeft ? nullptr : &row);
}

void JoinContext::unpad(const JoinRow& row, const JoinReason& reason) {
  --metrics.inputs[row.side].padded;
  report(What::Unpadded, row, reason);
  output_.emit(RowKind::Retract, row.side == kLeft ? &row : nullptr, row.side == kLeft ? nullptr : &row);
}

bool JoinContext::drops(JoinRow& row) {
  const Moment deadline = rule.late_at(row);
  if (clocks[row.side].value < deadline) [[likely]]
    return false;
  // The windows of one row come one after another.
  metrics.inputs[row.side].dropped +=
      std::exchange(last_dropped_line_[row.side], row.line) != row.line || row.line == 0;
  const JoinReason reason = because(Cause::CameAfterDeadline, row.side, deadline);
  report(What::Dropped, row, reason);
  report_lost_pairs(row, What::Dropped, reason);
  note_gone(row, What::Dropped, reason);
  release(row);
  return true;
}

void JoinContext::evict(JoinRow& row, Cause cause, Moment deadline) {
  if (row.is_stored) unstore(row);
  if (cause == Cause::Flush) return;
  if (!interest_.every_step && !audit_.is_second_run()) [[likely]]
    return audit_.note_gone(row);
  const JoinReason reason = because(cause, row.side, deadline);
  report(What::Evicted, row, reason);
  note_gone(row, What::Evicted, reason);
}

void JoinContext::note_gone(const JoinRow& row, What what, const JoinReason& reason) {
  audit_.note_gone(row);
  if (audit_.is_second_run() && row.can_pair) audit_.keep_if_reached(row, keys.text(row.key), what, reason);
}

void JoinContext::report_lost_pairs(const JoinRow& row, What what, const JoinReason& denial) {
  if (!row.can_pair || shape.kind == JoinShape::Kind::Temporal) return;
  const std::string_view key = keys.text(row.key);
  ++metrics.suspects;
  audit_.suspect(row, key);
  if (!audit_.is_second_run()) return;

  std::vector<Candidate> missed;
  for (JoinRow* partner : audit_.gone_partners(row, key)) missed.push_back({&row, partner});
  if (denial.cause != Cause::None) find_stored_partners(row, kBeforeAll * 4, missed);
  if (!missed.empty()) output_.keep_matching(missed, false);
  metrics.lost_pairs += std::ssize(missed);
  if (!interest_.losses) return;
  for (const auto [itself, partner] : missed) {
    const auto* gone = partner->is_stored ? nullptr : static_cast<const LossAudit::GoneRow*>(partner);
    const bool is_to_blame = gone != nullptr && what != What::Dropped;
    listener_.lost(
        {number_, *partner, row, key, stamp, is_to_blame ? *partner : row, is_to_blame ? gone->what : what,
         is_to_blame ? gone->reason : denial,
         pair_shortfall(*partner, row,
                        gone != nullptr && gone->what == What::Dropped ? &gone->reason : nullptr)});
  }
}

// Neither row may be late, and the earlier must be stored until now.
std::optional<Moment> JoinContext::pair_shortfall(const JoinRow& earlier, const JoinRow& later,
                                                  const JoinReason* drop) const {
  const bool is_below_horizon =
      rule.eviction == JoinRule::Eviction::ByTimers && later.time + shape.ahead(later.side) <= rule.start;
  if (is_below_horizon ||
      std::min({rule.late_at(earlier), rule.late_at(later), rule.unsafe_at(earlier)}) <= rule.start)
    return std::nullopt;
  return 1 + std::max({drop != nullptr ? drop->clock.value - drop->deadline : 0,
                       clocks[later.side].value - rule.late_at(later),
                       clocks[earlier.side].value - rule.unsafe_at(earlier)});
}

void JoinContext::count_waiting(Moment deadline, int64_t rows) {
  metrics.waiting += rows;
  metrics.next_deadline = std::min(metrics.next_deadline, deadline);
}

void JoinContext::for_each_stored(absl::FunctionRef<void(JoinRow&)> visit) {
  constexpr int kSideBit = 63;
  std::vector<std::pair<uint64_t, JoinRow*>> rows;
  for (JoinRow& row : pool_) {
    if (row.is_stored) rows.emplace_back(uint64_t{row.side} << kSideBit | row.arrival, &row);
  }
  std::sort(rows.begin(), rows.end());
  for (const auto& [order, row] : rows) visit(*row);
}

}  // namespace windowcli
