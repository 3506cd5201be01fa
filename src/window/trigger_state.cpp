#include "window/trigger_state.h"

#include <algorithm>

#include "base/ranges.h"

namespace windowcli {

void TriggerState::see(int64_t rows, Wakeups& wakeups, size_t node) {
  const TriggerTree::Node& self = nodes_[node];
  TriggerCell& cell = cells_[node];
  if (self.kind == Kind::AfterCount) cell.value += rows;
  if (self.kind == Kind::AfterProcessingTime && !cell.has_deadline) {
    cell.has_deadline = true;
    cell.value = static_cast<Tick>(
        std::min<Moment>(Moment{now_.clock} + self.delay, std::numeric_limits<Tick>::max()));
    wakeups.timers.push_back(cell.value);
  }
  if (self.kind == Kind::Default || self.kind == Kind::AfterWatermark)
    wakeups.at_window_end |= !now_.has_ended;

  // A merge can send a session back to an earlier part, so there all of them keep count.
  const bool takes_turns =
      (self.kind == Kind::AfterWatermark || self.kind == Kind::AfterEach) && !now_.is_session;
  for (const size_t part : self.parts) {
    if (is_done(part) && (takes_turns || self.kind == Kind::AfterAll)) continue;
    see(rows, wakeups, part);
    if (takes_turns) break;
  }
}

bool TriggerState::is_ready(size_t node) const {
  const TriggerTree::Node& self = nodes_[node];
  const TriggerCell& cell = cells_[node];
  const auto is_met = [this](size_t part) { return is_done(part) || is_ready(part); };
  const auto part_is_ready = [this](std::optional<size_t> part) { return part && is_ready(*part); };
  switch (self.kind) {
    case Kind::Default: return now_.has_ended;
    case Kind::AfterCount: return cell.value >= self.count;
    case Kind::AfterProcessingTime: return cell.has_deadline && now_.clock > cell.value;
    case Kind::AfterWatermark:
      if (self.parts.empty()) return now_.has_ended;
      return (now_.has_ended && !is_done(self.parts[0])) || part_is_ready(phase_part(node));
    case Kind::Repeatedly: return is_ready(self.parts[0]);
    case Kind::AfterAny: return any_of(self.parts, is_met);
    case Kind::AfterAll: return all_of(self.parts, is_met);
    case Kind::AfterEach: return part_is_ready(current_part(node));
    case Kind::OrFinally: return is_ready(self.parts[0]) || is_ready(self.parts[1]);
    case Kind::Never: break;
  }
  return false;
}

void TriggerState::fire(size_t node) {
  const auto& parts = nodes_[node].parts;
  const Kind kind = nodes_[node].kind;
  bool& done = cells_[node].is_done;
  if (kind == Kind::Default) return;
  if (kind == Kind::AfterWatermark && !parts.empty()) return fire_phase(node);
  if (kind == Kind::Repeatedly) {
    fire(parts[0]);
    if (is_done(parts[0])) std::fill_n(&cells_[parts[0]], nodes_[node].end - parts[0], TriggerCell());
  } else if (kind == Kind::AfterEach) {
    fire(*current_part(node));
    if (now_.is_session) clear(node);
    done = !current_part(node);
  } else if (kind == Kind::OrFinally) {
    const bool is_final = is_ready(parts[1]);
    fire(parts[is_final ? 1 : 0]);
    if (is_final) clear(parts[0]);
    done = done_parts(node) > 0;
  } else {
    for (const size_t part : parts) {
      if (kind == Kind::AfterAll || is_ready(part)) fire(part);
    }
    clear(node);
    done = true;
  }
}

void TriggerState::fire_phase(size_t node) {
  const auto& parts = nodes_[node].parts;
  const size_t part = *phase_part(node);
  if (is_ready(part)) fire(part);
  const bool is_on_time = part == parts[0] && now_.has_ended;
  clear(is_on_time ? node : part);
  cells_[part].is_done = is_on_time;  // the marks below it stay as they are
  if (is_on_time && parts.size() == 1) cells_[node].is_done = true;
}

void TriggerState::merge(std::span<const TriggerCell> olds, Wakeups& wakeups, size_t node) {
  const auto& parts = nodes_[node].parts;
  const Kind kind = nodes_[node].kind;
  if (parts.empty()) return merge_leaf(olds, wakeups, node);
  if (kind == Kind::AfterWatermark) return merge_phases(olds, wakeups, node);
  bool is_past_current = false;
  for (const size_t part : parts) {
    is_past_current ? clear(part) : merge(olds, wakeups, part);
    is_past_current |= kind == Kind::AfterEach && !is_done(part);
  }
  if (kind == Kind::Repeatedly) return;
  const bool needs_all = kind == Kind::AfterAll || kind == Kind::AfterEach;
  cells_[node].is_done = done_parts(node) >= (needs_all ? parts.size() : 1);
}

void TriggerState::merge_phases(std::span<const TriggerCell> olds, Wakeups& wakeups, size_t node) {
  const auto& parts = nodes_[node].parts;
  const bool is_late = now_.has_ended && is_done_in_all(olds, parts[0]);
  if (!is_late) merge(olds, wakeups, parts[0]);
  cells_[parts[0]].is_done = is_late;
  if (parts.size() == 1) return;
  merge(olds, wakeups, parts[1]);
  if (is_late) return;
  cells_[parts[1]].is_done = false;
  clear(parts[1]);
}

void TriggerState::merge_leaf(std::span<const TriggerCell> olds, Wakeups& wakeups, size_t node) {
  const Kind kind = nodes_[node].kind;
  TriggerCell& cell = cells_[node];
  cell = {.is_done = cell.is_done};
  if (kind == Kind::AfterWatermark) cell.is_done = now_.has_ended && is_done_in_all(olds, node);
  for (size_t at = node; at < olds.size(); at += nodes_.size()) {
    const TriggerCell& old = olds[at];
    if (kind == Kind::AfterCount) {
      cell.is_done |= old.is_done;
      cell.value = cell.is_done ? 0 : cell.value + old.value;
    } else if (old.has_deadline && !cell.is_done && (!cell.has_deadline || old.value < cell.value)) {
      cell = {old.value, true};
    }
  }
  if (cell.has_deadline) wakeups.timers.push_back(cell.value);
}

TriggerCondition TriggerState::condition(size_t node) const {
  using Is = TriggerCondition::Kind;
  const TriggerTree::Node& self = nodes_[node];
  const TriggerCell& cell = cells_[node];
  if (self.kind == Kind::Never) return {};
  if (self.kind == Kind::AfterCount) return {Is::Rows, node, cell.value};
  if (self.kind == Kind::AfterProcessingTime)
    return {cell.has_deadline ? Is::Timer : Is::FirstRow, node, cell.value};
  const bool awaits_end = self.kind == Kind::AfterWatermark && !self.parts.empty() && !is_done(self.parts[0]);
  if (self.parts.empty() || (awaits_end && now_.has_ended)) return {Is::WindowEnd, node};

  // Of a trigger that is ready, only the parts that are met are reasons. Of any other, only the rest.
  const bool ready = is_ready(node);
  TriggerCondition whole{ready || self.kind == Kind::AfterAll ? Is::AllOf : Is::AnyOf, node};
  const auto add = [&](TriggerCondition part) {
    if (part.kind != whole.kind) return whole.parts.push_back(std::move(part));
    whole.parts.insert(whole.parts.end(), part.parts.begin(), part.parts.end());
  };
  const bool counts_done_parts = self.kind == Kind::AfterAny || self.kind == Kind::AfterAll;
  for (const size_t part : self.parts) {
    if (self.kind == Kind::AfterEach && part != current_part(node)) continue;
    if (self.kind == Kind::AfterWatermark && part != phase_part(node)) continue;
    const bool part_is_ready = is_ready(part);
    const bool was_met = !part_is_ready && counts_done_parts && is_done(part);
    if ((part_is_ready || was_met) == ready)
      add(was_met ? TriggerCondition{Is::FiredBefore, part} : condition(part));
  }
  if (awaits_end && !ready) add({Is::WindowEnd, node});
  if (whole.parts.size() == 1) return std::move(whole.parts[0]);
  return whole;
}

size_t TriggerState::done_parts(size_t node) const {
  const auto& parts = nodes_[node].parts;
  return count_if(parts, [this](size_t part) { return is_done(part); });
}

std::optional<size_t> TriggerState::current_part(size_t node) const {
  for (const size_t part : nodes_[node].parts) {
    if (!is_done(part)) return part;
  }
  return std::nullopt;
}

std::optional<size_t> TriggerState::phase_part(size_t node) const {
  const auto& parts = nodes_[node].parts;
  if (!is_done(parts[0])) return parts[0];
  return parts.size() > 1 ? std::optional(parts[1]) : std::nullopt;
}

void TriggerState::clear(size_t node) {
  for (size_t at = node; at < nodes_[node].end; ++at) cells_[at] = {.is_done = cells_[at].is_done};
}

bool TriggerState::is_done_in_all(std::span<const TriggerCell> olds, size_t node) const {
  for (size_t at = node; at < olds.size(); at += nodes_.size()) {
    if (!olds[at].is_done) return false;
  }
  return true;
}

}  // namespace windowcli
