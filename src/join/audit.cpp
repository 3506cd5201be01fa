#include "join/audit.h"

namespace windowcli {

void Suspects::sort() {
  std::sort(rows_.begin(), rows_.end());
  for (size_t end = kRowsOfARun; end <= rows_.size(); end += kRowsOfARun) run_ends_.push_back(rows_[end - 1]);
}

bool Suspects::any_within(Side side, std::string_view key, Moment from, Moment through) const {
  const uint64_t id = id_of(side, key);
  const auto is_before = [&](const Suspect& row) {
    return row.first < id || (row.first == id && row.second < from);
  };
  const ptrdiff_t runs =
      std::partition_point(run_ends_.begin(), run_ends_.end(), is_before) - run_ends_.begin();
  const auto first = std::find_if_not(rows_.begin() + runs * ptrdiff_t{kRowsOfARun}, rows_.end(), is_before);
  return first != rows_.end() && first->first == id && first->second <= through;
}

void LossAudit::keep_if_reached(const JoinRow& row, std::string_view key, JoinStep::What what,
                                const JoinReason& reason) {
  if (known_->any_within(other_side(row.side), key, row.position + shape_.back(row.side),
                         row.position + shape_.ahead(row.side)))
    gone_[row.side][std::string(key)].insert(gone_rows_.emplace_back(GoneRow{row, what, reason}));
}

std::vector<JoinRow*> LossAudit::gone_partners(const JoinRow& row, std::string_view key) {
  std::vector<JoinRow*> found;
  auto& by_key = gone_[other_side(row.side)];
  const auto rows = by_key.find(std::string(key));
  if (rows == by_key.end()) return found;
  rows->second.for_each_within(row.position + shape_.back(row.side), row.position + shape_.ahead(row.side),
                               [&](JoinRow& gone) {
                                 if (gone.window == row.window) found.push_back(&gone);
                                 return true;
                               });
  return found;
}

}  // namespace windowcli
