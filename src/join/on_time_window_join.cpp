#include <map>

#include "base/make_as.h"
#include "join/on_time_join.h"

namespace windowcli {
namespace {

// Keeps the rows of the windows that end together, and joins them by a hash table as they close.
class OnTimeWindowJoin final : public OnTimeJoin {
 public:
  using OnTimeJoin::OnTimeJoin;

  void add(Side side, std::span<const Row> rows) override {
    Closing* closing = nullptr;
    Tick end = 0;
    for (const Row& row : rows) {
      if (closing == nullptr || row.window.end != end) {
        end = row.window.end;
        const Moment due = context_.rule.evicted_at({.window = row.window});
        if (watermark() >= due) throw Declined();
        closing = &open_[due];
      }
      (*closing)[side].groups.push_back({row.hash, row.window});
      (*closing)[side].copies.add(row);
    }
    tally_.add(std::ssize(rows));
  }

  void advance() override {
    for (; !open_.empty() && open_.begin()->first <= watermark(); open_.erase(open_.begin()))
      close(open_.begin()->second);
  }

  void finish(bool flushes) override {
    for (const auto& [due, closing] : open_) {
      context_.count_waiting(due, size_of(closing));
      if (flushes) close(closing);
    }
  }

 private:
  // What two rows must share, but for the text of a long key.
  struct Group {
    uint64_t hash;
    Window window;

    bool operator==(const Group&) const = default;
    uint64_t mixed() const { return hash + static_cast<uint64_t>(window.start) * 0xD6E8FEB86659FD93U; }
  };
  struct Rows {
    std::vector<Group> groups;
    Copies copies;
  };
  using Closing = std::array<Rows, 2>;

  static int64_t size_of(const Closing& closing) {
    return std::ssize(closing[kLeft].groups) + std::ssize(closing[kRight].groups);
  }

  void close(const Closing& closing) {
    constexpr uint32_t kNone = ~uint32_t{0};
    const auto& [left, right] = closing;
    firsts_.assign(std::bit_ceil(2 * right.groups.size() + 2), kNone);
    const int unused_bits = 64 - std::countr_zero(firsts_.size());
    nexts_.resize(right.groups.size());
    for (auto row = static_cast<uint32_t>(nexts_.size()); row-- > 0;)
      nexts_[row] = std::exchange(firsts_[right.groups[row].mixed() >> unused_bits], row);

    for (size_t row = 0; row < left.groups.size(); ++row) {
      const Group& group = left.groups[row];
      for (uint32_t other = firsts_[group.mixed() >> unused_bits]; other != kNone; other = nexts_[other]) {
        if (right.groups[other] == group && right.copies.long_key(other) == left.copies.long_key(row))
          pair({left.copies.values(row), right.copies.values(other), group.window});
      }
    }
    emit_pairs();
    tally_.add(-size_of(closing));
  }

  std::map<Moment, Closing> open_;  // by the watermark that closes them
  RawVector<uint32_t> firsts_, nexts_;
};

}  // namespace

std::unique_ptr<OnTimeJoin> make_on_time_window_join(JoinContext& context, JoinOutput& output) {
  return make_as<OnTimeJoin, OnTimeWindowJoin>(context, output);
}

}  // namespace windowcli
