#include "compare/contrast.h"

#include "base/ranges.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

constexpr size_t kMemoryForChanges = 4 << 20;

bool have_same_keys(const Lineup& lineup, size_t other) {
  return all_of(lineup.parts, [other](const Lineup::Part& part) {
    return part.sources[0].has_value() == part.sources[other].has_value();
  });
}

// Sessions with different gaps still begin at rows, and many of them are the same.
bool cut_time_alike(const SideRun& a, const SideRun& b) {
  const WindowRule& first = a.windows();
  const WindowRule& second = b.windows();
  if (a.job.has_joins() || b.job.has_joins()) return true;
  if (first.shape != second.shape || a.job.domain != b.job.domain ||
      a.timing.rules.trigger.panes != b.timing.rules.trigger.panes)
    return false;
  if (first.shape != WindowRule::Shape::Grid || a.job.query || b.job.query) return true;
  const Moment hop = a.billionths(first.hop);
  return a.billionths(first.size) == b.billionths(second.size) && hop == b.billionths(second.hop) &&
         first.steps == second.steps && (a.billionths(first.origin) - b.billionths(second.origin)) % hop == 0;
}

// A script's result need not show the keys by which its first window dropped rows.
bool shows_window_keys(const Lineup& lineup, size_t side) {
  const auto is_key = [side](const Lineup::Part& part) {
    return part.role == Lineup::Role::Key && part.sources[side];
  };
  return std::cmp_equal(count_if(lineup.parts, is_key), lineup.sides[side]->keys);
}

Contrast::Sort lost_by(size_t side) {
  return side == 0 ? Contrast::Sort::LostByFirst : Contrast::Sort::LostBySecond;
}

std::string_view name_of_change(std::string_view text) { return text.substr(0, text.find(kRowBreak)); }
int compare_changes(std::string_view a, std::string_view b) {
  return name_of_change(a).compare(name_of_change(b));
}

}  // namespace

Contrast::Contrast(const Lineup& lineup, size_t other)
    : lineup_(lineup),
      sides_{0, other},
      has_same_keys_(have_same_keys(lineup, other)),
      has_same_windows_(has_same_keys_ && cut_time_alike(run(0), run(1))),
      drops_partition_column_(run(0).partition_column != run(1).partition_column),
      lost_(run(0).drops, run(1).drops, shows_window_keys(lineup, 0) && shows_window_keys(lineup, other)),
      own_losses_{run(0).joins.first_loss_beyond(run(1).joins), run(1).joins.first_loss_beyond(run(0).joins)},
      changes_(compare_changes, kMemoryForChanges) {}

Contrast::Likeness Contrast::add(const SideResult* first, const SideResult* second) {
  if (first == nullptr && second == nullptr) return Likeness::Same;
  if (first != nullptr && second != nullptr && first->values() == second->values()) {
    const std::optional<Sort> spelling = spelling_of(*first, *second);
    if (!spelling) return Likeness::Same;
    if (!diff_ || first->cell(*diff_) == "1") count(*spelling, {first, second});
    return Likeness::SpelledOtherwise;
  }
  if (!diff_) classify({first, second});
  if (diff_ && first != nullptr) keep_change(0, *first);
  if (diff_ && second != nullptr) keep_change(1, *second);
  return Likeness::Different;
}

std::optional<Contrast::Sort> Contrast::spelling_of(const SideResult& first, const SideResult& second) const {
  // Between two dialects only the instants count, as for the exit status.
  const bool are_two_dialects =
      run(0).job.query && run(1).job.query && run(0).job.engine != run(1).job.engine;
  if (end_ && padding(0) != padding(1)) return Sort::Bounds;
  for (size_t part = 0; part < lineup_.parts.size() && !are_two_dialects; ++part) {
    if (lineup_.parts[part].is_time && first.cell(part) != second.cell(part)) return Sort::Bounds;
  }
  return drops_partition_column_ ? std::optional(Sort::PartitionColumn) : std::nullopt;
}

void Contrast::classify(const Pair& pair) {
  const SideResult& result = any_present(pair);
  if (!has_same_windows_) return count(Sort::OtherRows, pair);
  if (run(0).job.join && run(1).job.join) return classify_joined(pair);
  if (run(0).job.has_joins() || run(1).job.has_joins()) return classify_script_with_joins(pair);
  if (const std::optional<LostRows::Lost> lost = row_lost_to(result))
    return count(lost_by(lost->side), pair, lost->line);
  const bool both_have_it = pair[0] != nullptr && pair[1] != nullptr;
  if (drops_partition_column_ && (run(0).splits_keys || run(1).splits_keys)) {
    // Unless the side that splits it has emitted no part at all.
    if (pair.at(run(0).splits_keys ? 0 : 1) != nullptr || !is_held_by(run(0).splits_keys ? 0 : 1, result))
      return count(Sort::SplitByPartition, pair);
  }
  for (const size_t side : {0, 1}) {
    // A side that only appends has emitted all of a result or none.
    const bool may_be_behind =
        pair.at(side) == nullptr || (both_have_it && !run(side).timing.rules.is_append_only());
    if (may_be_behind && is_held_by(side, result)) return count(Sort::WhenSent, pair, 0, side);
  }
  count(both_have_it                    ? Sort::Values
        : run(0).job.bounds_come_late() ? Sort::OtherRows
                                        : Sort::OnOneSide,
        pair);
}

// A pair has no values to differ in, so just one side has it.
void Contrast::classify_joined(const Pair& pair) {
  const size_t having = pair[0] != nullptr ? 0 : 1;
  const size_t lacking = 1 - having;
  const std::string_view result = any_present(pair).row();
  const JoinLog::LossId id = run(having).joins.id_of(result);
  if (run(lacking).joins.has_lost(id)) return count(lost_by(lacking), pair, id);
  if (run(having).joins.lacks_partner(id)) return count(lost_by(having), pair, id);
  if (run(having).joins.has_null_key(result)) return count(Sort::NullKeys, pair);
  run(lacking).held_at_end.empty() ? count(Sort::OnOneSide, pair) : count(Sort::WhenSent, pair, 0, lacking);
}

// Nothing ties such a result to its rows, so this names the likeliest cause.
void Contrast::classify_script_with_joins(const Pair& pair) {
  const bool both_have_it = pair[0] != nullptr && pair[1] != nullptr;
  const size_t lacking = pair[0] == nullptr ? 0 : 1;
  const SideResult& result = any_present(pair);
  const std::vector<std::string_view> cells = split(result.row(), kCellBreak);
  const bool looks_padded = std::count(cells.begin(), cells.end(), "") > 0;
  const bool may_wait = run(lacking).metrics.held.count > 0
                            ? is_held_by(lacking, result)
                            : !run(lacking).held_at_end.empty() && (looks_padded || !own_losses_.at(lacking));
  if (!both_have_it && may_wait) return count(Sort::WhenSent, pair, 0, lacking);
  for (const size_t side : {lacking, 1 - lacking}) {
    if (const std::optional<JoinLog::LossId>& loss = own_losses_.at(side))
      return count(lost_by(side), pair, *loss);
  }
  count(both_have_it ? Sort::Values : Sort::OnOneSide, pair);
}

uint64_t Contrast::key_of(const SideResult& result) const {
  uint64_t key = 0;
  for (size_t part = 0; part < lineup_.parts.size(); ++part) {
    if (lineup_.parts[part].role == Lineup::Role::Key) key += key_share(result.cell(part));
  }
  return key;
}

std::optional<LostRows::Lost> Contrast::row_lost_to(const SideResult& result) {
  if (!start_ || !end_ || !is_finite(result.time(*start_))) return lost_.any();
  const WindowRule& windows = run(0).windows();
  // A row up to a gap away would have joined a session.
  const Moment reach =
      windows.shape == WindowRule::Shape::Session && !windows.has_row_gaps
          ? std::max(run(0).billionths(windows.size), run(1).billionths(run(1).windows().size))
          : 0;
  const Moment end = result.time(*end_);
  return lost_.within({key_of(result), result.time(*start_) - reach,
                       end + reach - (windows.shape == WindowRule::Shape::Grid ? 1 : 0), end});
}

// Windows come due in order of their ends, so all from the first that is held are.
bool Contrast::is_held_by(size_t side, const SideResult& result) const {
  const SideRun& holder = run(side);
  if (holder.held_at_end.empty()) return false;
  return !end_ || result.time(*end_) + padding(side) >= holder.billionths(holder.metrics.held.first.end);
}

void Contrast::count(Sort sort, const Pair& pair, uint64_t loss, std::optional<size_t> holder) {
  Tally& tally = tallies_[sort];
  if (tally.count++ > 0) return;
  for (const size_t side : {0, 1}) {
    if (pair.at(side) != nullptr) tally.results.at(side) = *pair.at(side);
  }
  tally.loss = loss;
  tally.holder = holder;
}

void Contrast::keep_change(size_t side, const SideResult& change) {
  using Role = Lineup::Role;
  text_.clear();
  for (size_t part = 0; part < lineup_.parts.size(); ++part) {
    const Lineup::Part& column = lineup_.parts[part];
    if (column.role != Role::Key && column.role != Role::Partition) continue;
    column.is_time ? append_decimal(text_, change.time(part), 0) : void(text_ += change.cell(part));
    text_ += kCellBreak;
  }
  const Moment start = start_ ? change.time(*start_) : 0;
  if (end_) append_decimal(text_, change.time(*end_) - start, 0);
  constexpr uint64_t kSignBit = uint64_t{1} << 63;
  const Sorter::Rank rank{static_cast<int64_t>(start >> 64),
                          static_cast<int64_t>(static_cast<uint64_t>(start) ^ kSignBit),
                          first_cell_rank(text_)};
  changes_.add(rank, text_.append(1, kRowBreak).append(1, static_cast<char>(side)).append(change.row()));
}

void Contrast::finish() {
  struct Sum {
    int64_t surplus = 0;  // of the first side
    size_t side = 0;
    std::string row;
  };
  std::array results = {SideResult(lineup_, sides_[0]), SideResult(lineup_, sides_[1])};
  std::array<std::string, 2> first_changes;
  std::map<std::string, Sum> sums;  // by values, and none is 0
  const auto end_result = [&] {
    std::array<std::optional<SideResult>, 2> left;
    for (const auto& [values, sum] : sums)
      left.at(sum.surplus > 0 ? 0 : 1).emplace(results.at(sum.side)).read(sum.row);
    const bool is_first_of_sort = sums.empty() && !tallies_.contains(Sort::WhenSent);
    for (const size_t side : {0, 1}) {
      if (is_first_of_sort && !first_changes.at(side).empty())
        left.at(side).emplace(results.at(side)).read(first_changes.at(side));
      first_changes.at(side).clear();
    }
    const Pair pair = {left[0] ? &*left[0] : nullptr, left[1] ? &*left[1] : nullptr};
    sums.empty() ? count(Sort::WhenSent, pair) : classify(pair);
    sums.clear();
  };

  std::optional<std::tuple<int64_t, int64_t, std::string>> current;
  changes_.drain([&](const Sorter::Rank& rank, std::string_view text) {
    const std::string_view name = name_of_change(text);
    if (!current || *current != std::tuple(rank.first, rank.second, name)) {
      if (current) end_result();
      current.emplace(rank.first, rank.second, name);
    }
    const size_t side = text[name.size() + 1] != 0 ? 1 : 0;
    SideResult& change = results.at(side);
    change.read(text.substr(name.size() + 2));
    if (first_changes.at(side).empty()) first_changes.at(side) = change.row();
    const auto [entry, is_new] = sums.try_emplace(change.values());
    Sum& sum = entry->second;
    sum.surplus += (change.cell(diff_.value_or(0)) == "1") == (side == 0) ? 1 : -1;
    if (is_new) sum = {sum.surplus, side, std::string(change.row())};
    if (sum.surplus == 0) sums.erase(entry);
  });
  if (current) end_result();
}

}  // namespace windowcli
