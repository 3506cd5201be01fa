#include "base/make_as.h"
#include "join/context.h"

namespace windowcli {
namespace {

// Its result is always the plain join of the rows that it has, and it emits each change of that.
class ChangelogJoin : public JoinStore {
 public:
  using JoinStore::JoinStore;

  void add(JoinRow& row) override {
    context_.audit(row);
    for (const auto [itself, partner] : context_.partners_of(row)) {
      if (context_.needs_padding(*partner))
        context_.unpad(*partner, context_.because(Cause::PartnerCame, row.side));
      context_.pair(row, *partner);
    }
    if (context_.needs_padding(row)) context_.pad(row, context_.because(Cause::NoPartnerYet, row.side));
    context_.store(row);
  }

  void retract(JoinRow& row) override {
    JoinRow* added = nullptr;
    context_.rows_of(row.side, row.key).for_each_within(row.position, row.position, [&](JoinRow& stored) {
      if (stored.values == row.values) added = &stored;
      return added == nullptr;
    });
    if (added != nullptr) {
      retract_results(*added, Cause::RowRetracted);
      context_.unstore(*added);
      context_.release(*added);
    }
    context_.release(row);
  }

 protected:
  void retract_results(JoinRow& row, Cause cause) {
    if (context_.needs_padding(row)) context_.unpad(row, context_.because(cause, row.side));
    for (const auto [itself, partner] : context_.partners_of(row)) {
      context_.unpair(row, *partner, cause);
      if (context_.needs_padding(*partner))
        context_.pad(*partner, context_.because(Cause::PartnerLeft, row.side));
    }
  }
};

// The same behind a gate for each side, which delays, drops and forgets rows by that side's own times.
class GatedJoin final : public ChangelogJoin {
 public:
  using ChangelogJoin::ChangelogJoin;

  void add(JoinRow& row) override { gates_[row.side].arrived.push_back(&row); }

  void end_batch() override {
    for (const Side side : kSides) release_due_rows(side);
    admit_released_rows();
  }

  void finish(bool flushes) override {
    for (Gate& gate : gates_) {
      for (JoinRow* row : gate.held.take_due(kNever)) {
        if (due_at(*row) < context_.metrics.next_deadline)
          context_.metrics.clock = {gate.latest_arrived, JoinClock::Of::OwnSide, row->side};
        context_.count_waiting(due_at(*row));
        if (flushes) gate.released.push_back(row);
      }
    }
    admit_released_rows();
  }

 private:
  struct Gate {
    std::vector<JoinRow*> arrived, released;  // in this batch
    RowTimers held, admitted;
    Moment latest_arrived = kBeforeAll;
  };

  Moment due_at(const JoinRow& row) const { return Moment{row.time} + *rule_.delay; }

  void release_due_rows(Side side) {
    Gate& gate = gates_[side];
    if (!rule_.delay) return gate.released.swap(gate.arrived);
    if (gate.arrived.empty()) return;
    const Moment before = gate.latest_arrived;
    for (JoinRow* row : gate.arrived) {
      gate.held.set(*row, due_at(*row));
      gate.latest_arrived = std::max<Moment>(gate.latest_arrived, row->time);
    }
    const JoinClock clock{rule_.delay_sees_own_batch ? gate.latest_arrived : before, JoinClock::Of::OwnSide,
                          side};
    for (const JoinRow* row : gate.arrived) {
      if (due_at(*row) > clock.value)
        context_.report(What::Held, *row, {Cause::None, clock, due_at(*row), context_.stamp});
    }
    gate.arrived.clear();
    for (JoinRow* row : gate.held.take_due(clock.value)) gate.released.push_back(row);
  }

  // The clocks move last, so a batch makes none of its own rows late, and forgets none of them.
  void admit_released_rows() {
    std::array<std::optional<JoinClock>, 2> latest;
    for (const Side side : kSides) {
      for (JoinRow* row : gates_[side].released) {
        if (context_.drops(*row)) continue;
        ChangelogJoin::add(*row);
        if (rule_.cutoff) gates_[side].admitted.set(*row, rule_.evicted_at(*row));
        if (!latest[side] || row->time > latest[side]->value)
          latest[side] = {row->time, JoinClock::Of::OwnSide, side, {row->line, row->time}};
      }
      gates_[side].released.clear();
    }
    for (const Side side : kSides) {
      if (latest[side]) forget_expired_rows(side);
    }
    for (const Side side : kSides) {
      if (latest[side] && latest[side]->value > context_.clocks[side].value)
        context_.report(context_.clocks[side] = *latest[side]);
    }
  }

  void forget_expired_rows(Side side) {
    for (JoinRow* row : gates_[side].admitted.take_due(context_.clocks[side].value)) {
      context_.evict(*row, Cause::DeadlineReached, rule_.evicted_at(*row));
      if (!rule_.retention.keeps_results()) retract_results(*row, Cause::DeadlineReached);
      context_.release(*row);
    }
  }

  std::array<Gate, 2> gates_;
};

}  // namespace

std::unique_ptr<JoinStore> make_changelog_join(JoinContext& context) {
  if (context.rule.eviction == JoinRule::Eviction::Never) return make_as<JoinStore, ChangelogJoin>(context);
  return make_as<JoinStore, GatedJoin>(context);
}

}  // namespace windowcli
