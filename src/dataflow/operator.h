#pragma once

#include "window/context.h"

namespace windowcli {

// One step of a job. It takes rows and the passing of time from the step before it, and gives the same to the
// next.
//
// A block is loaded once, so that work on its columns is shared by all its rows. They are then processed in
// ranges, between the batches and watermarks that fall among them.
class Operator {
 public:
  enum class SourceStatus { Active, Idle };

  virtual ~Operator() = default;
  virtual Subscription subscription() const = 0;

  // The caller keeps the block alive until it is unloaded.
  virtual void load(const BlockPtr& block, size_t begin, size_t end) = 0;
  // Takes loaded rows, which meet this watermark. What they or the watermark make due may wait for the next
  // call.
  virtual void process(size_t begin, size_t end, Moment watermark) = 0;
  // The block is done with, and the next may be long in coming.
  virtual void unload() = 0;

  // Begins a batch, which need have no rows.
  virtual void advance_processing_time(Moment stamp) = 0;
  // The batch has no more rows, and its watermark has yet to move. Only the source says so, if it is asked
  // to.
  virtual void end_rows() {}
  // Fires what is due. The watermark may be the same as before, but never lower.
  virtual void advance_event_time(Moment watermark) = 0;
  virtual void end_batch() = 0;
  // Every result that becomes final later sorts after those that are final by now. Only a window operator
  // says so, if it is asked to.
  virtual void settle() {}
  // Comes within a last batch, whose stamp is kEndOfInput, and ends it.
  virtual void finish(SourceStatus status) = 0;

  void take_whole(const BlockPtr& block, Moment watermark) {
    load(block, 0, block->size());
    process(0, block->size(), watermark);
    unload();
  }
};

// An operator that has no use for time, and passes it on as it comes.
class Relay : public Operator {
 public:
  explicit Relay(Operator& next) : next_(next) {}

  void advance_processing_time(Moment stamp) final { next_.advance_processing_time(stamp); }
  void advance_event_time(Moment watermark) final { next_.advance_event_time(watermark); }
  void end_batch() override { next_.end_batch(); }
  void settle() final { next_.settle(); }
  void finish(SourceStatus status) final { next_.finish(status); }

 protected:
  Operator& next_;
};

// An operator that changes a whole block as it is loaded, and leaves each row in its place.
class MapOperator : public Relay {
 public:
  using Relay::Relay;

  void load(const BlockPtr& block, size_t begin, size_t end) final {
    loaded_ = map(block, begin, end);
    next_.load(loaded_, begin, end);
  }
  void process(size_t begin, size_t end, Moment watermark) final { next_.process(begin, end, watermark); }
  void unload() final {
    next_.unload();
    loaded_.reset();
  }

 private:
  virtual BlockPtr map(const BlockPtr& input, size_t begin, size_t end) = 0;

  BlockPtr loaded_;
};

// The last operator of a job, to which only processing time matters.
class Sink : public Operator {
 public:
  void load(const BlockPtr& block, size_t /*begin*/, size_t /*end*/) final { block_ = block.get(); }
  void process(size_t begin, size_t end, Moment /*watermark*/) final { write(*block_, begin, end); }
  void unload() final {}
  void advance_processing_time(Moment /*stamp*/) override {}
  void advance_event_time(Moment /*watermark*/) override {}
  void end_batch() override {}
  void finish(SourceStatus /*status*/) override { end_batch(); }

 private:
  virtual void write(const Block& block, size_t begin, size_t end) = 0;

  const Block* block_ = nullptr;
};

// A sink that gathers every change, and prints them as their batch ends.
class BatchSink : public Sink {
 public:
  Subscription subscription() const override { return {.every_change = true}; }
  void advance_processing_time(Moment stamp) final {
    end_batch();
    stamp_ = stamp;
  }

 protected:
  Moment stamp_ = kBeforeAll;
};

}  // namespace windowcli
