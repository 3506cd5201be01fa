#pragma once

#include "join/events.h"
#include "join/stored_rows.h"

namespace windowcli {

// The rows that may have missed a partner: they were late, or reached times that had been evicted.
class Suspects {
 public:
  void add(const JoinRow& row, std::string_view key) {
    rows_.emplace_back(id_of(row.side, key), row.position);
  }
  bool empty() const { return rows_.empty(); }
  // Follows the last add().
  void sort();
  // It may say yes for another key.
  bool any_within(Side side, std::string_view key, Moment from, Moment through) const;

 private:
  static uint64_t id_of(Side side, std::string_view key) {
    return std::hash<std::string_view>()(key) * 2 + side;
  }

  using Suspect = std::pair<uint64_t, Tick>;
  static constexpr size_t kRowsOfARun = 16;

  std::vector<Suspect> rows_;
  std::vector<Suspect>
      run_ends_;  // the last of each run of rows, so that most of a search stays in the cache
};

// Keeps the rows that a join has let go of, to find the pairs that it loses. To keep them all would take the
// memory of a batch join, so a first run only finds the suspects, and a second keeps the rows that those
// reach.
class LossAudit {
 public:
  struct GoneRow : JoinRow {
    JoinStep::What what;
    JoinReason reason;
  };

  // Without the suspects of an earlier run, it collects them in `found`.
  LossAudit(const JoinShape& shape, const Suspects* known, Suspects* found)
      : shape_(shape), known_(known), found_(found) {}

  bool is_second_run() const { return known_ != nullptr; }
  bool reaches_evicted_times(const JoinRow& row) const {
    return row.position + shape_.back(row.side) <= newest_gone_[other_side(row.side)];
  }
  void suspect(const JoinRow& row, std::string_view key) {
    if (found_ != nullptr) found_->add(row, key);
  }
  void note_gone(const JoinRow& row) {
    newest_gone_[row.side] = std::max<Moment>(newest_gone_[row.side], row.position);
  }
  void keep_if_reached(const JoinRow& row, std::string_view key, JoinStep::What what,
                       const JoinReason& reason);
  // Those that it reaches. Each is a GoneRow.
  std::vector<JoinRow*> gone_partners(const JoinRow& row, std::string_view key);

 private:
  const JoinShape& shape_;
  const Suspects* known_;
  Suspects* found_;
  std::array<Moment, 2> newest_gone_ = {kBeforeAll * 4, kBeforeAll * 4};
  std::deque<GoneRow> gone_rows_;
  std::array<absl::flat_hash_map<std::string, StoredRows>, 2> gone_;  // by key
};

}  // namespace windowcli
