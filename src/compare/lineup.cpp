#include "compare/lineup.h"

#include "base/ranges.h"

namespace windowcli {
namespace {

using PartRole = Lineup::Role;

// Each dialect has names of its own for the same columns.
bool is_other_dialect(const SideRun& a, const SideRun& b) {
  return a.job.query && b.job.query && a.job.engine != b.job.engine;
}

void add_side(Lineup& lineup, size_t side, bool skips_partition, bool pairs_by_position) {
  const SideRun& run = *lineup.sides[side];
  std::vector<size_t> unnamed;
  for (size_t column = 0; column < run.headings.size(); ++column) {
    const Heading& heading = run.headings[column];
    if (heading.is_aggregate || (skips_partition && column == run.partition_column)) continue;
    const auto part = find_if(lineup.parts, [&](const Lineup::Part& known) {
      return known.heading.name == heading.name && !known.sources[side];
    });
    part == lineup.parts.end() ? unnamed.push_back(column) : void(part->sources[side] = column);
  }

  std::vector<Lineup::Part*> open;
  for (Lineup::Part& part : lineup.parts) {
    if (part.sources[0] && !part.sources[side]) open.push_back(&part);
  }
  const auto is_alike = [&](const Lineup::Part* part, size_t column) {
    return part->is_time == (run.headings[column].holds == Heading::Holds::Time);
  };
  if (pairs_by_position && std::equal(open.begin(), open.end(), unnamed.begin(), unnamed.end(), is_alike)) {
    for (size_t i = 0; i < open.size(); ++i) open[i]->sources[side] = unnamed[i];
    return;
  }
  for (const size_t column : unnamed) {
    Lineup::Part& part = lineup.parts.emplace_back();
    part.heading = run.headings[column];
    part.sources.resize(lineup.sides.size());
    part.sources[side] = column;
    part.is_time = part.heading.holds == Heading::Holds::Time;
    if (column == run.partition_column) part.role = PartRole::Partition;
    if (part.heading.name == kDefaultProcessingTime) part.role = PartRole::Stamp;
    if (part.heading.name == kDiffColumn) part.role = PartRole::Diff;
  }
}

void sort_first_by(Lineup& lineup, std::initializer_list<PartRole> roles) {
  for (const PartRole role : roles) {
    if (const std::optional<size_t> part = lineup.find(role)) lineup.order.push_back(*part);
  }
  for (size_t part = 0; part < lineup.parts.size(); ++part) {
    if (std::count(lineup.order.begin(), lineup.order.end(), part) == 0) lineup.order.push_back(part);
  }
}

// A script names its bounds as it likes, so they are its first two times unless they have the usual names.
void find_bounds(Lineup& lineup) {
  std::vector<Lineup::Part*> named;
  std::vector<Lineup::Part*> times;
  for (Lineup::Part& part : lineup.parts) {
    if (part.role != PartRole::Key || std::count(part.sources.begin(), part.sources.end(), std::nullopt) > 0)
      continue;
    if (part.heading.name == "window_start") named.insert(named.begin(), &part);
    if (part.heading.name == "window_end") named.push_back(&part);
    if (part.is_time) times.push_back(&part);
  }
  const Job& job = lineup.sides[0]->job;
  if (named.size() != 2 && (times.size() < 2 || !job.query || !job.has_windows())) return;
  const std::vector<Lineup::Part*>& bounds = named.size() == 2 ? named : times;
  bounds[0]->role = PartRole::Start;
  bounds[1]->role = PartRole::End;
  bounds[0]->is_time = bounds[1]->is_time = true;
}

}  // namespace

std::optional<size_t> Lineup::find(Role role) const {
  const auto found = find_if(parts, [role](const Part& part) { return part.role == role; });
  return found == parts.end() ? std::nullopt : std::optional<size_t>(found - parts.begin());
}

Lineup Lineup::as_written(const SideRuns& sides) {
  Lineup lineup{.sides = sides, .paddings = std::vector<Moment>(sides.size())};
  for (size_t side = 0; side < sides.size(); ++side) {
    lineup.ignores_spelling |= is_other_dialect(*sides[0], *sides[side]);
    add_side(lineup, side, false, is_other_dialect(*sides[0], *sides[side]));
  }
  sort_first_by(lineup, {Role::Stamp, Role::Diff});
  return lineup;
}

Lineup Lineup::by_rows(const SideRuns& sides) {
  const auto all = [&](bool (*holds)(const SideRun*)) { return all_of(sides, holds); };
  const bool all_run_apart = all([](const SideRun* run) { return run->partition_column.has_value(); });
  const bool have_fixed_gaps = all([](const SideRun* run) {
    return run->windows().shape == WindowRule::Shape::Session && !run->windows().has_row_gaps;
  });
  Lineup lineup{.sides = sides, .ignores_spelling = true};
  for (size_t side = 0; side < sides.size(); ++side) {
    const SideRun& run = *sides[side];
    add_side(lineup, side, !all_run_apart, side > 0 && (run.job.query || sides[0]->job.query));
    lineup.paddings.push_back(
        have_fixed_gaps && !run.windows().includes_end() ? run.billionths(run.windows().size) : 0);
  }
  find_bounds(lineup);
  sort_first_by(lineup, {Role::Stamp, Role::Diff, Role::Start, Role::End});
  return lineup;
}

}  // namespace windowcli
