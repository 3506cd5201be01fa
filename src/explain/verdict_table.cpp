#include "explain/verdict_table.h"

#include "table/packed_row.h"

namespace windowcli {

Observer::Receivers VerdictTable::begin(const Plan& plan) {
  using Holds = Heading::Holds;
  legend_ = plan.legend();
  text_.emplace(legend_);
  start_ = focus_.start_in(legend_);
  bad_lines_.clear();
  waiting_.clear();
  by_line_.clear();
  instants_.clear();
  rows_are_copied_ = legend_.windows.shape == WindowRule::Shape::TimeDifference;
  rows_can_be_replaced_ = legend_.lateness.test == LatenessRule::Test::ExpiryPassed && !rows_are_copied_;
  Headings headings = {{"line", Holds::Number},
                       time_heading("event_time", legend_.times),
                       time_heading("__time__", legend_.stamps),
                       time_heading("window_start", legend_.times),
                       time_heading("window_end", legend_.times),
                       {"verdict"},
                       time_heading("clock", legend_.times),
                       {"clock_line", Holds::Number}};
  if (legend_.partitions != nullptr) headings.insert(headings.end(), {{"partition"}, {"held_back_by"}});
  if (legend_.files.are_several()) headings.insert(headings.end(), {{"file"}, {"clock_file"}});
  if (rows_can_be_replaced_) headings.push_back({"replaced_by", Holds::Number});
  if (rows_can_be_replaced_ && legend_.files.are_several()) headings.push_back({"replaced_by_file"});
  rows_ = open_sink_(std::move(headings));
  return {.listener = this};
}

void VerdictTable::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  const Placement& placement = verdict.placement;
  const int64_t line = block.lines[verdict.row];
  add_bad_rows_before(line);
  if (!focus_.admits(line)) return;

  const Watermark& watermark = verdict.watermark;
  Entry entry{line,
              pack({verdict.kind() == RowKind::NoTime || verdict.kind() == RowKind::Removed
                        ? ""
                        : legend_.times.time_text(block.times[verdict.row]),
                    legend_.stamp_text(block.stamps[verdict.row])}),
              pack({is_finite(watermark.value) ? legend_.times.time_text(watermark.value) : "",
                    watermark.origin.line > 0 ? std::to_string(number_of_line(watermark.origin.line)) : ""}),
              verdict.outcome_in(0), watermark.origin.line};
  if (legend_.partitions != nullptr) {
    const Names& names = legend_.partitions->names();
    entry.watermark = pack({entry.watermark, names[block.partitions[verdict.row]],
                            watermark.holder ? names[watermark.holder->partition] : ""});
  }
  if (rows_are_copied_ && placement.windows > 0) {
    // Those that take it are known from their results.
    for (int64_t i = 0; i < placement.dropped; ++i) entry.windows.push_back(verdict.window(i));
    if (const int64_t late = verdict.late_windows()) entry.last_late = verdict.window(late - 1);
    entry.dropped = placement.dropped;
    return add(std::move(entry));
  }
  if (waits_ || placement.windows == 0) {
    if (placement.windows > 0 && placement.has_bounds) entry.windows = {placement.first};
    return add(std::move(entry));
  }
  for (int64_t i = 0; i < placement.windows; ++i) write(entry, verdict.window(i), verdict.outcome_in(i));
}

void VerdictTable::fired(const Firing& firing) {
  Arena arena;
  const std::string_view lines = firing.values(arena)[0].values<std::string_view>()[0];
  std::vector<Entry*> entries;
  for (const std::string_view line : split(lines, ' ')) {
    const auto found = by_line_.find(parse_integer(line).value_or(0));
    if (found == by_line_.end()) continue;
    if (!firing.stands_alone && !rows_are_copied_) found->second->windows.clear();
    found->second->windows.push_back(firing.window);
    entries.push_back(found->second);
  }
  if (rows_can_be_replaced_ && firing.window.start == firing.window.end)
    note_instant(firing, parse_integer(lines.substr(0, lines.find(' '))).value_or(0), std::move(entries));
}

void VerdictTable::note_instant(const Firing& firing, int64_t first_line, std::vector<Entry*> entries) {
  Instant& instant = instants_[{std::string(firing.key), firing.window.start}];
  if (instant.first_line != first_line) {
    for (Entry* entry : instant.entries) entry->replaced_by = first_line;
  }
  instant = {first_line, std::move(entries)};
}

void VerdictTable::add_bad_rows_before(int64_t line) {
  for (; !bad_lines_.empty() && bad_lines_.front() < line; bad_lines_.pop_front()) {
    const int64_t bad = bad_lines_.front();
    if (focus_.admits(bad))
      add({bad, pack({"", ""}), pack(Names(legend_.partitions != nullptr ? 4 : 2)), Outcome::Skipped});
  }
}

void VerdictTable::add(Entry entry) {
  if (!waits_) return write(entry, std::nullopt, entry.outcome);
  const int64_t line = entry.line;
  by_line_[line] = &waiting_.emplace_back(std::move(entry));
}

void VerdictTable::write(const Entry& entry, const std::optional<Window>& window, Outcome outcome) {
  if (start_ && (!window || window->start != *start_)) return;
  const std::string bounds = window ? std::string(text_->bounds(*window)) : std::string(2, kCellBreak);
  std::string row = fmt::format("{1}{0}{2}{0}{3}{4}{0}{5}", kCellBreak, number_of_line(entry.line),
                                entry.times, bounds, name_of(outcome), entry.watermark);
  const FileNames& files = legend_.files;
  if (files.are_several())
    row = pack({row, files.of(entry.line), entry.clock_line > 0 ? files.of(entry.clock_line) : ""});
  if (rows_can_be_replaced_) {
    const std::optional<int64_t>& by = entry.replaced_by;
    row = pack({row, by ? std::to_string(number_of_line(*by)) : ""});
    if (files.are_several()) row = pack({row, by ? files.of(*by) : ""});
  }
  rows_->add(row);
}

void VerdictTable::write_copied(Entry& entry) {
  std::vector<Window>& windows = entry.windows;
  std::sort(windows.begin(), windows.end());
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
  for (int64_t i = 0; i < std::ssize(windows); ++i) {
    write(entry, windows[i],
          i < entry.dropped               ? Outcome::Dropped
          : windows[i] <= entry.last_late ? Outcome::CountedLate
                                          : Outcome::Counted);
  }
}

void VerdictTable::end(const Metrics& /*metrics*/) {
  add_bad_rows_before(std::numeric_limits<int64_t>::max());
  for (Entry& entry : waiting_) {
    if (rows_are_copied_ && !entry.windows.empty()) {
      write_copied(entry);
      continue;
    }
    if (entry.windows.empty())
      write(entry, std::nullopt, entry.outcome == Outcome::Skipped ? entry.outcome : Outcome::NoWindow);
    for (const Window& window : entry.windows) write(entry, window, entry.outcome);
  }
  rows_->finish();
}

}  // namespace windowcli
