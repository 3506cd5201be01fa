#include "window/context.h"

namespace windowcli {

Window checked_window(Moment start, Moment end, int64_t line) {
  if (!fits<Tick>(start) || !fits<Tick>(end)) {
    throw BoundsOverflow(
        "the bounds of this row's window overflow the range of times (64 bits; "
        "years 1678 to 2261 in nanoseconds). Use smaller windows, or times nearer to 0",
        line);
  }
  return {static_cast<Tick>(start), static_cast<Tick>(end)};
}

WindowContext::WindowContext(const WindowNode& node, PartitionId partition, Listener& events,
                             const Subscription& subscription, ResultBuffer::Consumer* consumer)
    : listener(events),
      interest(events.interest()),
      emits_every_result(subscription.every_change || interest.results == Listener::Interest::Results::Every),
      given_rules(node.rules),
      rules(emits_every_result ? node.rules : with_last_results_only(node.rules)),
      retracts(node.takes_retractions),
      aggregates(node.aggregates, node.takes_retractions),
      partition_(partition),
      subscription_(subscription) {
  if (interest.panes || subscription.panes) panes_.emplace();
  if (consumer != nullptr) results_.emplace(aggregates, keys, partition, *consumer);
}

inline void WindowContext::pass_on(RowKind kind, const Window& window, std::span<const KeySlot> results,
                                   Moment leaves_at, const Pane& pane) {
  if (results_) results_->add(kind, window, results, leaves_at, subscription_.panes ? &pane : nullptr);
}

void WindowContext::fire(const Window& window, std::span<const KeySlot> results, int64_t window_firing,
                         bool stands_alone) {
  const bool by_due_time = rules.trigger.stamps == TriggerRule::Stamps::WithDueTime && stamp != kEndOfInput;
  const Moment leaves_at = by_due_time ? rules.due_at(window) : stamp;
  const RowKind kind = stands_alone || is_append_only_ ? RowKind::Add : RowKind::Upsert;
  const bool is_heard = interest.results != Listener::Interest::Results::None;
  if (!is_heard && !panes_) return pass_on(kind, window, results, leaves_at, {});
  for (const KeySlot& each : results) {
    const ResultId result = id(window, each.key);
    const Pane pane = panes_ ? next_pane(result, window_firing, stands_alone) : Pane();
    if (is_heard) {
      listener.fired({result, leaves_at, cause_of_firing(), given_rules.firing_deadline(window), stands_alone,
                      pane, aggregates, each.slot});
    }
    pass_on(kind, window, {&each, 1}, leaves_at, pane);
  }
}

void WindowContext::emit_pane(const Window& window, KeyId key, Slot slot, const SentPane& sent) {
  const ResultId result = id(window, key);
  if (interest.results != Listener::Interest::Results::None) {
    const Deadline deadline =
        sent.cause == Firing::Cause::Expired ? rules.expiry(window) : rules.completion(window);
    listener.fired({result, stamp, sent.cause, deadline, rules.trigger.discards(), sent.pane, aggregates,
                    slot, sent.met, sent.has_new_rows});
  }
  pass_on(is_append_only_ ? RowKind::Add : RowKind::Upsert, window, std::array{KeySlot{key, slot}}, stamp,
          sent.pane);
}

Pane WindowContext::next_pane(const ResultId& result, int64_t window_firing, bool stands_alone) {
  if (rules.trigger.numbers == TriggerRule::Numbers::ByWindow)
    return {window_firing == 0 ? Pane::Timing::OnTime : Pane::Timing::Late, window_firing};
  const bool has_ended =
      rules.window.shape == WindowRule::Shape::Count || watermark >= rules.ended_at(result.window);
  return panes_->next(result, has_ended, stands_alone);
}

Firing::Cause WindowContext::cause_of_firing() const {
  if (stamp == kEndOfInput) return Firing::Cause::Flush;
  const TriggerRule& trigger = given_rules.trigger;
  if (!rules.window.follows_watermark() || trigger.due == TriggerRule::Due::AtOnce)
    return Firing::Cause::Change;
  return trigger.checked == TriggerRule::Checked::AtNextBatch ? Firing::Cause::DeadlineReachedBeforeBatch
                                                              : Firing::Cause::DeadlineReached;
}

void WindowContext::retract(const Window& window, KeyId key, Retraction::Cause cause) {
  const ResultId result = id(window, key);
  // Bounds that a retracted row took away may come back, and then go on counting.
  if (panes_ && !retracts) panes_->forget(result);
  if (interest.results != Listener::Interest::Results::None) listener.retracted({result, stamp, cause});
  pass_on(RowKind::Delete, window, std::array{KeySlot{key}}, stamp, {});
}

void WindowContext::expire(const Window& window, std::span<const KeySlot> results) {
  const bool is_heard = interest.results != Listener::Interest::Results::None;
  for (size_t i = 0; (panes_ || is_heard) && i < results.size(); ++i) {
    const ResultId result = id(window, results[i].key);
    if (panes_) panes_->forget(result);
    if (is_heard) listener.expired({result, rules.expiry(window)});
  }
  if (!is_append_only_) pass_on(RowKind::Seal, window, results, stamp, {});
}

void WindowContext::report_hold(const Window& window, KeyId key) const {
  using Checked = TriggerRule::Checked;
  const TriggerRule& trigger = given_rules.trigger;
  if (trigger.due == TriggerRule::Due::AtOnce || trigger.tree) return;  // a tree's store tells for itself
  Hold::Until until = Hold::Until::Reached;
  if (trigger.checked == Checked::AtNextBatch) until = Hold::Until::NextBatch;
  if (trigger.checked == Checked::AtEachRise && rules.lateness.cutoff > 0) until = Hold::Until::NextRise;
  listener.held({id(window, key), given_rules.firing_deadline(window), until});
}

void WindowContext::count_held(const Window& window, int64_t results) {
  if (given_rules.trigger.due == TriggerRule::Due::AtOnce)
    return;  // only with_last_results_only() held it; the engine has emitted it
  metrics.note_held({results, window, rules.firing_deadline(window), kNever, partition_});
}

}  // namespace windowcli
