#pragma once

#include "join/context.h"

namespace windowcli {

// The quick way through an inner join, for a listener that asks for nothing. While no row is behind the
// watermark, it cannot matter just when a row is evicted, so rows are kept in arrays and leave by the
// thousand. It emits what a JoinStore would, in the same order.
class OnTimeJoin {
 public:
  // Thrown for a row that only a JoinStore can judge, or would be quicker with. The run starts over.
  struct Declined {};

  struct Row {
    Tick time;
    Window window;
    uint64_t hash;              // of the key
    std::string_view long_key;  // empty if it is short
    std::string_view values;
  };

  // Null if it does not suit the rule.
  [[gnu::cold]] static std::unique_ptr<OnTimeJoin> make(JoinContext& context, JoinOutput& output);

  OnTimeJoin(JoinContext& context, JoinOutput& output) : context_(context), output_(output) {}
  virtual ~OnTimeJoin() = default;

  virtual void add(Side side, std::span<const Row> rows) = 0;
  // These two are as in JoinStore.
  virtual void advance() = 0;
  virtual void finish(bool /*flushes*/) {}

 protected:
  // Keeps copies of rows, which are numbered from 0.
  class Copies {
   public:
    size_t size() const { return ends_.size() / 2; }
    void add(const Row& row);
    std::string_view long_key(size_t row) const { return piece(2 * row); }
    std::string_view values(size_t row) const { return piece(2 * row + 1); }
    void clear();

   private:
    std::string_view piece(size_t i) const {
      const size_t begin = i == 0 ? 0 : ends_[i - 1];
      return {text_.data() + begin, ends_[i] - begin};
    }

    RawVector<char> text_;
    RawVector<uint32_t> ends_;
  };

  Moment watermark() const { return context_.clocks[kLeft].value; }
  // The texts must last until the next emit_pairs().
  void pair(const PairedValues& values) {
    constexpr size_t kMostPairs = 512;
    pairs_.push_back(values);
    if (pairs_.size() == kMostPairs) emit_pairs();
  }
  void emit_pairs();

  JoinContext& context_;
  Tally tally_{Held::JoinRows};

 private:
  JoinOutput& output_;
  std::vector<PairedValues> pairs_;
};

// One for each file.
[[gnu::cold]] std::unique_ptr<OnTimeJoin> make_on_time_interval_join(JoinContext& context,
                                                                     JoinOutput& output);
[[gnu::cold]] std::unique_ptr<OnTimeJoin> make_on_time_window_join(JoinContext& context, JoinOutput& output);

}  // namespace windowcli
