#include "base/make_as.h"
#include "join/context.h"
#include "join/key_timers.h"

namespace windowcli {
namespace {

// A left row waits for the watermark, and then takes the right row of its key that was the latest at its
// time: its version. Of the versions that the watermark has reached, only the last is kept.
class TemporalJoin final : public JoinStore {
 public:
  using JoinStore::JoinStore;

  void add(JoinRow& row) override {
    if (row.key >= histories_.size()) histories_.resize(row.key + 1);
    History& history = histories_[row.key];
    if (row.side == kRight) {
      if (row.time <= history.last_joined) report_stale(row, row.time);
      JoinRow* version = context_.rows_of(kRight, row.key).last_through(row.time);
      if (version != nullptr && version->time == row.time) remove(*version);
    }
    context_.store(row);
    if (!timers_.is_set(row.key) || row.time < history.timer) timers_.set(row.key, history.timer = row.time);
  }

  void advance() override {
    timers_.fire_due(watermark(), [this](KeyId key) { fire(key, watermark(), Cause::DeadlineReached); });
  }

  void finish(bool flushes) override {
    context_.for_each_stored([this](const JoinRow& row) {
      if (row.side == kLeft) context_.count_waiting(row.time);
    });
    if (flushes) timers_.fire_due(kNever, [this](KeyId key) { fire(key, kNever, Cause::Flush); });
  }

 private:
  struct History {
    Tick timer = 0;
    Moment last_joined = kBeforeAll;  // the largest time of a left row that has left
    Moment first_evicted = kNever;    // of a version
    bool holds_key = false;
  };

  void report_stale(const JoinRow& row, Moment deadline) {
    ++context_.metrics.stale;
    context_.report(What::Stale, row, context_.because(Cause::CameAfterDeadline, row.side, deadline));
  }

  void remove(JoinRow& row) {
    context_.unstore(row);
    context_.release(row);
  }

  void fire(KeyId key, Moment reached, Cause cause) {
    History& history = histories_[key];
    // Or its id, and so its history, could pass to another key.
    if (!std::exchange(history.holds_key, true)) context_.keys.hold(key);
    const StoredRows& waiting = context_.rows_of(kLeft, key);
    std::vector<JoinRow*> due;
    for (; !waiting.empty() && waiting.first().position <= reached; context_.unstore(*due.back()))
      due.push_back(waiting.first().row);
    std::sort(due.begin(), due.end(),
              [](const JoinRow* a, const JoinRow* b) { return a->arrival < b->arrival; });
    for (JoinRow* row : due) join_with_version(*row, history, cause);
    if (!waiting.empty()) timers_.set(key, history.timer = waiting.first().position);

    const StoredRows& versions = context_.rows_of(kRight, key);
    while (versions.size() > 1 && versions.second()->time <= reached) {
      JoinRow& old = *versions.first().row;
      history.first_evicted = std::min<Moment>(history.first_evicted, old.time);
      context_.evict(old, cause, versions.second()->time);
      context_.release(old);
    }
  }

  void join_with_version(JoinRow& row, History& history, Cause cause) {
    if (JoinRow* version = context_.rows_of(kRight, row.key).last_through(row.time)) {
      if (context_.matches(row, *version)) context_.pair(row, *version);
    } else if (history.first_evicted <= row.time) {
      report_stale(row, row.time);
    }
    if (context_.needs_padding(row)) context_.pad(row, context_.because(cause, kLeft, row.time));
    history.last_joined = std::max<Moment>(history.last_joined, row.time);
    context_.release(row);
  }

  KeyTimers timers_{context_, kLeft};
  std::vector<History> histories_;  // by key
};

}  // namespace

std::unique_ptr<JoinStore> make_temporal_join(JoinContext& context) {
  return make_as<JoinStore, TemporalJoin>(context);
}

}  // namespace windowcli
