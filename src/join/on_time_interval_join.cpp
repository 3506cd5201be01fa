#include "base/make_as.h"
#include "join/on_time_join.h"

namespace windowcli {
namespace {

// Each side's rows are numbered as they come, and each is linked to the one before it in its bucket of a hash
// table. A row follows the other side's links back until all earlier rows are too old for it, so an evicted
// row never has to be unlinked.
class OnTimeIntervalJoin final : public OnTimeJoin {
 public:
  using OnTimeJoin::OnTimeJoin;

  void add(Side side, std::span<const Row> rows) override {
    constexpr size_t kRowsAhead = 16;
    const JoinShape& shape = context_.shape;
    const Moment last_late = watermark() - std::min<Moment>(shape.ahead(side), 0);
    const Moment back = shape.back(side);
    const Side other = other_side(side);
    make_room(rows.size());
    for (size_t i = 0; i < std::min(kRowsAhead, rows.size()); ++i) prefetch_memory(&bucket_of(rows[i].hash));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i + kRowsAhead < rows.size()) prefetch_memory(&bucket_of(rows[i + kRowsAhead].hash));
      const Row& row = rows[i];
      if (row.time <= last_late) throw Declined();
      Bucket& bucket = bucket_of(row.hash);
      if (logs_[other].has_since(bucket[other], row.time + back))
        pair_with_partners(side, row, bucket[other]);
      bucket[side] = store(logs_[side], row, bucket[side]);
    }
    emit_pairs();
  }

  void advance() override {
    for (const Side side : kSides) {
      Log& log = logs_[side];
      const Moment last_evicted = watermark() - context_.shape.ahead(side) - 1;
      while (log.end - log.begin > kRowsOfAPage && log.page_of(log.begin).latest <= last_evicted) {
        log.begin += kRowsOfAPage;
        tally_.add(-int64_t{kRowsOfAPage});
      }
      // One row from the far future would keep all that came after it.
      constexpr Number kFewRows = 64 * kRowsOfAPage;
      const Number stored = log.end - log.begin;
      if (stored > kFewRows && log.page_of(log.begin + stored / 2).own_latest <= last_evicted)
        throw Declined();
    }
  }

 private:
  using Number = uint32_t;  // 0 is no row's
  using Bucket = std::array<Number, 2>;
  static constexpr Number kRowsOfAPage = 1024;
  static constexpr Tick kNoTime = std::numeric_limits<Tick>::min();

  struct Link {
    Tick time;
    Tick latest;  // of this row and all before it
    uint64_t hash;
    Number previous;
  };
  struct Page {
    Tick latest = kNoTime;  // likewise
    Tick own_latest = kNoTime;
    RawVector<Link> links;
    Copies copies;
  };
  // The rows of one side, in a ring of pages.
  struct Log {
    std::vector<Page> pages = std::vector<Page>(1);
    Number begin = kRowsOfAPage;
    Number end = kRowsOfAPage;
    Tick latest = kNoTime;

    size_t place_of(Number row) const { return row / kRowsOfAPage & (pages.size() - 1); }
    const Page& page_of(Number row) const { return pages[place_of(row)]; }
    // If not, neither this row nor any before it is so recent.
    bool has_since(Number row, Moment time) const { return row >= begin && page_of(row).latest >= time; }
  };
  struct Partner {
    Tick time;
    Number row;

    bool operator<(const Partner& other) const {
      return time != other.time ? time < other.time : row < other.row;
    }
  };

  Bucket& bucket_of(uint64_t hash) { return buckets_[hash >> unused_bits_]; }

  void pair_with_partners(Side side, const Row& row, Number newest) {
    const Log& others = logs_[other_side(side)];
    const Moment from = row.time + context_.shape.back(side);
    const Moment through = row.time + context_.shape.ahead(side);
    partners_.clear();
    for (Number other = newest; others.has_since(other, from); --steps_left_) {
      const Page& page = others.page_of(other);
      const Link& link = page.links[other % kRowsOfAPage];
      if (link.latest < from) break;
      if (link.hash == row.hash && link.time >= from && link.time <= through &&
          page.copies.long_key(other % kRowsOfAPage) == row.long_key)
        partners_.push_back({link.time, other});
      other = link.previous;
    }
    steps_left_ += kStepsForARow * std::ssize(partners_);
    if (steps_left_ < 0) throw Declined();
    if (partners_.size() > 1) std::sort(partners_.begin(), partners_.end());
    for (const Partner& partner : partners_) {
      const std::string_view values = others.page_of(partner.row).copies.values(partner.row % kRowsOfAPage);
      pair(side == kLeft ? PairedValues{row.values, values} : PairedValues{values, row.values});
    }
  }

  Number store(Log& log, const Row& row, Number previous) {
    if (log.end % kRowsOfAPage == 0) begin_page(log);
    Page& page = log.pages[log.place_of(log.end)];
    page.latest = log.latest = std::max(log.latest, row.time);
    page.own_latest = std::max(page.own_latest, row.time);
    page.links[log.end % kRowsOfAPage] = {row.time, log.latest, row.hash, previous};
    page.copies.add(row);
    return log.end++;
  }

  void begin_page(Log& log) {
    if (log.end > std::numeric_limits<Number>::max() - kRowsOfAPage) throw Declined();
    if (log.end - log.begin == log.pages.size() * kRowsOfAPage) {
      std::vector<Page> ring = std::exchange(log.pages, std::vector<Page>(2 * log.pages.size()));
      for (Number row = log.begin; row < log.end; row += kRowsOfAPage)
        log.pages[log.place_of(row)] = std::move(ring[row / kRowsOfAPage % ring.size()]);
    }
    Page& page = log.pages[log.place_of(log.end)];
    page.own_latest = kNoTime;
    page.links.resize(kRowsOfAPage);
    page.copies.clear();
    tally_.add(kRowsOfAPage);
  }

  void make_room(size_t more) {
    steps_left_ += kStepsForARow * static_cast<int64_t>(more);
    const size_t rows =
        more + std::max(logs_[kLeft].end - logs_[kLeft].begin, logs_[kRight].end - logs_[kRight].begin);
    if (rows <= buckets_.size() / 2 && !buckets_.empty()) return;
    buckets_.assign(std::bit_ceil(2 * rows + 2), {});
    unused_bits_ = 64 - std::countr_zero(buckets_.size());
    for (const Side side : kSides) {
      Log& log = logs_[side];
      for (Number row = log.begin; row < log.end; ++row) {
        Link& link = log.pages[log.place_of(row)].links[row % kRowsOfAPage];
        link.previous = std::exchange(bucket_of(link.hash)[side], row);
      }
    }
  }

  // Links are in order of arrival, so a hot key whose times are scattered makes long walks for few pairs.
  static constexpr int64_t kStepsForARow = 32;
  int64_t steps_left_ = 1 << 20;
  std::array<Log, 2> logs_;
  LargeVector<Bucket> buckets_;
  int unused_bits_ = 0;
  std::vector<Partner> partners_;
};

}  // namespace

std::unique_ptr<OnTimeJoin> make_on_time_interval_join(JoinContext& context, JoinOutput& output) {
  return make_as<OnTimeJoin, OnTimeIntervalJoin>(context, output);
}

}  // namespace windowcli
