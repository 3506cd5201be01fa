#include "dataflow/partition_tasks.h"

#include "base/make_as.h"

namespace windowcli {
namespace {

// Passes on what a task says of its own rows and results, but not its batches, which are shared.
class SharedListener final : public Listener {
 public:
  explicit SharedListener(Listener& listener) : listener_(listener) {}

  Interest interest() const override { return listener_.interest(); }
  void arrived(const Block& block, size_t begin, size_t end) override {
    listener_.arrived(block, begin, end);
  }
  void watermark_rose(const Watermark& watermark) override { listener_.watermark_rose(watermark); }
  void copied(const WindowCopy& copy) override { listener_.copied(copy); }
  void merged(const SessionMerge& merge) override { listener_.merged(merge); }
  void judged(const Verdict& verdict) override { listener_.judged(verdict); }
  void held(const Hold& hold) override { listener_.held(hold); }
  void fired(const Firing& firing) override { listener_.fired(firing); }
  void retracted(const Retraction& retraction) override { listener_.retracted(retraction); }
  void forgot(const Expiry& expiry) override { listener_.forgot(expiry); }
  void expired(const Expiry& expiry) override { listener_.expired(expiry); }
  void passed(size_t tap, const Block& block, size_t row) override { listener_.passed(tap, block, row); }

 private:
  Listener& listener_;
};

// Likewise for a task's results. No task can say that the table is settled.
class SharedSink final : public Operator {
 public:
  explicit SharedSink(Operator* sink) : sink_(sink) {}

  Subscription subscription() const override {
    Subscription wanted = sink_->subscription();
    wanted.settling = false;
    return wanted;
  }
  void load(const BlockPtr& block, size_t begin, size_t end) override { sink_->load(block, begin, end); }
  void process(size_t begin, size_t end, Moment /*watermark*/) override {
    sink_->process(begin, end, kBeforeAll);
  }
  void unload() override { sink_->unload(); }
  void advance_processing_time(Moment /*stamp*/) override {}
  void advance_event_time(Moment /*watermark*/) override {}
  void end_batch() override {}
  void finish(SourceStatus /*status*/) override {}

 private:
  Operator* sink_;
};

class PartitionTasks final : public Dataflow {
 public:
  PartitionTasks(StartTask start_task, Listener& listener, Operator* sink)
      : start_task_(std::move(start_task)), listener_(listener), sink_(sink) {}

  void feed(const BlockPtr& block, size_t begin, size_t end) override {
    for (size_t row = begin, next = begin; row < end; row = next) {
      const Tick stamp = block->stamps[row];
      const PartitionId id = block->partitions[row];
      while (next < end && block->partitions[next] == id && block->stamps[next] == stamp) ++next;
      if (stamp_ != stamp) advance_processing_time(stamp);
      while (id >= tasks_.size()) {
        tasks_.push_back({start_task_(static_cast<PartitionId>(tasks_.size()), shared_listener_,
                                      sink_ != nullptr ? &shared_sink_ : nullptr)});
      }
      if (!std::exchange(tasks_[id].is_in_batch, true)) in_batch_.push_back(id);
      tasks_[id].dataflow->feed(block, row, next);
    }
  }

  void advance_processing_time(Tick stamp) override {
    end_batch();
    stamp_ = stamp;
    announce(stamp);
  }

  void end_batch() override {
    if (!stamp_) return;
    stamp_.reset();
    for (const PartitionId id : in_batch_) {
      tasks_[id].dataflow->end_batch();
      tasks_[id].is_in_batch = false;
    }
    in_batch_.clear();
    if (sink_ != nullptr) sink_->end_batch();
    if (tells_batches_) listener_.batch_ended();
  }

  Metrics finish() override {
    end_batch();
    announce(kEndOfInput);
    Metrics total;
    for (const Entry& task : tasks_) total.merge(task.dataflow->finish());
    if (sink_ != nullptr) sink_->finish(Operator::SourceStatus::Active);
    if (tells_batches_) listener_.batch_ended();
    return total;
  }

 private:
  struct Entry {
    std::unique_ptr<Dataflow> dataflow;
    bool is_in_batch = false;
  };

  void announce(Moment stamp) {
    if (sink_ != nullptr) sink_->advance_processing_time(stamp);
    if (tells_batches_) listener_.batch_began(stamp, Watermark());
  }

  StartTask start_task_;
  Listener& listener_;
  Operator* sink_;
  bool tells_batches_ = listener_.interest().every_step;
  SharedListener shared_listener_{listener_};
  SharedSink shared_sink_{sink_};
  std::vector<Entry> tasks_;
  std::vector<PartitionId> in_batch_;
  std::optional<Tick> stamp_;  // of the current batch
};

}  // namespace

std::unique_ptr<Dataflow> start_task_per_partition(StartTask start_task, Listener& listener, Operator* sink) {
  return make_as<Dataflow, PartitionTasks>(std::move(start_task), listener, sink);
}

}  // namespace windowcli
