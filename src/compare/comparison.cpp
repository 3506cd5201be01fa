#include "compare/comparison.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "compare/nearest_settings.h"
#include "format/text_layout.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

using Likeness = Contrast::Likeness;

constexpr size_t kMostRowsShown = 60;
constexpr size_t kMostRespelledShown = 5;

bool any_differs(MergedResults results) {
  return any_of(results, [first = results[0]](const SideResult* result) {
    return result == nullptr || result->values() != first->values();
  });
}

bool pair_differs(const SideRun& first, const SideRun& second) {
  if (first.result_count != second.result_count) return true;
  if (first.has_form_of(second)) return !first.has_results_of(second);
  bool differs = false;
  merge_results(
      Lineup::as_written({&first, &second}), [&] { differs = false; },
      [&](MergedResults results) { differs |= any_differs(results); });
  return differs;
}

std::optional<std::string> other_question(const SideRun& base, const SideRun& side) {
  const auto has_only_processing_time = [](const SideRun& run) {
    return run.job.engine->input.has_only_processing_time();
  };
  if (!has_only_processing_time(side) || has_only_processing_time(base) || !pair_differs(base, side))
    return std::nullopt;
  return base.job.domain == TimeDomain::Processing ? "it starts and ends its windows by a timer of its own"
                                                   : "its windows are over processing time";
}

std::string cell_of(const SideResult* result) {
  if (result == nullptr) return "-";
  const std::string_view values = result->values();
  return values.empty() ? "has it" : printable(row_text(values.substr(0, values.size() - 1)));
}

std::string on_one_line(std::string_view text) {
  Names lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(trim(line));
  return join(lines, " ");
}

std::string_view mark_for(Likeness likeness) {
  return likeness == Likeness::Same ? "" : likeness == Likeness::Different ? "*" : "~";
}

}  // namespace

bool sides_differ(const SideRuns& sides) {
  return any_of(sides, [&](const SideRun* side) { return pair_differs(*sides[0], *side); });
}

void write_comparison(const SideRuns& sides, const ViewObserver::OpenSink& open_sink) {
  const Lineup lineup = Lineup::as_written(sides);
  Headings headings;
  for (const Lineup::Part& part : lineup.parts) headings.push_back(part.heading);
  Names blanks;  // for a side that lacks a result
  for (const SideRun* side : sides) {
    std::string& blank = blanks.emplace_back();
    for (const Heading& heading : side->headings) {
      if (!heading.is_aggregate) continue;
      headings.push_back({side->label + ':' + heading.name, heading.holds});
      blank += kCellBreak;
    }
  }
  headings.push_back({"differs", Heading::Holds::Boolean});

  std::unique_ptr<RowSink> sink;
  std::string row;
  const auto begin = [&] {
    sink.reset();
    sink = open_sink(headings);
  };
  merge_results(lineup, begin, [&](MergedResults results) {
    const SideResult& shown = any_present(results);
    row.clear();
    for (size_t part = 0; part < lineup.parts.size(); ++part)
      row.append(shown.cell(part)).push_back(kCellBreak);
    for (size_t side = 0; side < sides.size(); ++side)
      row += results[side] != nullptr ? results[side]->values() : blanks[side];
    sink->add(row.append(any_differs(results) ? "true" : "false"));
  });
  sink->finish();
}

Comparison::Comparison(const SideRuns& sides, bool is_survey, const ReplayOf& replay)
    : lineup_(Lineup::by_rows(choose_columns(sides, is_survey))) {
  if (sides[0]->job.has_joins()) {
    Names losses;
    for (const SideRun* side : sides)
      losses.push_back(fmt::format("{} by {}", with_commas(side->joins.lost_pairs()), side->label));
    lost_pairs_ = fmt::format("Pairs that a batch join gives, and that are lost: {}.", join(losses, ", "));
  }
  std::deque<Contrast> contrasts;
  std::vector<Likeness> likenesses(lineup_.sides.size());
  const auto begin = [&] {
    all_ = different_ = respelled_ = {};
    contrasts.clear();
    for (size_t side = 1; side < lineup_.sides.size(); ++side) contrasts.emplace_back(lineup_, side);
  };
  merge_results(lineup_, begin, [&](MergedResults results) {
    for (size_t side = 1; side < results.size(); ++side)
      likenesses[side] = contrasts[side - 1].add(results[0], results[side]);
    show(results, likenesses);
  });

  for (Contrast& contrast : contrasts) {
    contrast.finish();
    if (contrast.tallies().empty()) continue;
    Verdicts& verdicts = verdicts_.emplace_back();
    verdicts.title = fmt::format("From {} to {}", contrast.run(0).label, contrast.run(1).label);
    verdicts.differences = describe_differences(contrast, replay);
    // In a survey, that would be a line for nearly every engine.
    if (is_survey && contrast.tallies().begin()->first > Contrast::Sort::LostBySecond) continue;
    for (const SideRun* side : sides) {
      if (!side->has_results_of(contrast.run(1))) continue;
      if (const std::optional<std::string> nearest = nearest_settings(*sides[0], *side))
        verdicts.advice.push_back(fmt::format("The nearest settings for {} are {}", side->label, *nearest));
    }
  }
}

SideRuns Comparison::choose_columns(const SideRuns& sides, bool is_survey) {
  if (sides.size() == 2 && !is_survey) return sides;
  SideRuns columns;
  std::vector<Names> labels;
  for (const SideRun* side : sides) {
    if (const std::optional<std::string> reason =
            is_survey ? other_question(*sides[0], *side) : std::nullopt) {
      set_apart_.push_back(
          fmt::format("{} is set apart, as it answers another question: {}.", side->label, *reason));
      continue;
    }
    const size_t column =
        find_if(columns, [side](const SideRun* known) { return known->has_results_of(*side); }) -
        columns.begin();
    if (column == columns.size()) columns.push_back(side);
    labels.resize(columns.size());
    labels[column].push_back(side->label);
  }
  for (const Names& group : labels) {
    if (group.size() > 1)
      groups_.push_back(fmt::format("{} also stands for {}, which {} the same results.", group[0],
                                    listed({group.begin() + 1, group.end()}),
                                    group.size() == 2 ? "has" : "have"));
  }
  return columns;
}

void Comparison::show(MergedResults results, std::span<const Likeness> likenesses) {
  const Likeness worst = *std::max_element(likenesses.begin(), likenesses.end());
  const auto add_to = [&](Shown& shown, size_t most) {
    if (++shown.count > static_cast<int64_t>(most)) return;
    Names& cells = shown.first.emplace_back(1, std::string(mark_for(worst)));
    for (size_t part = 0; part < lineup_.parts.size(); ++part)
      cells.push_back(printable(cell_text(any_present(results).cell(part))));
    for (size_t side = 0; side < results.size(); ++side)
      cells.push_back(cell_of(results[side]) + (likenesses[side] == Likeness::Same ? "" : " ") +
                      std::string(mark_for(likenesses[side])));
  };
  add_to(all_, kMostRowsShown);
  if (worst == Likeness::Different) add_to(different_, kMostRowsShown);
  if (worst == Likeness::SpelledOtherwise) add_to(respelled_, kMostRespelledShown);
}

std::string Comparison::grid(const Palette& palette) const {
  const Shown& shown = all_.count == std::ssize(all_.first) ? all_
                       : different_.count > 0               ? different_
                                                            : respelled_;
  if (shown.first.empty()) return "";
  std::vector<Names> rows = {{""}};
  for (const Lineup::Part& part : lineup_.parts) rows[0].push_back(printable(part.heading.name));
  for (const SideRun* side : lineup_.sides) rows[0].push_back(side->label);
  rows.insert(rows.end(), shown.first.begin(), shown.first.end());
  std::string text;
  for (const std::string& line : align_columns(rows))
    text += (line.starts_with('*') ? palette.yellow(line) : line) + '\n';
  return text + '\n';
}

std::string Comparison::tally() const {
  const std::string rows = counted(all_.count, "row");
  if (different_.count == 0 && respelled_.count == 0)
    return fmt::format("All {}sides agree, on {}.", set_apart_.empty() ? "" : "other ", rows);
  const std::string_view cut =
      all_.count == std::ssize(all_.first) ? "" : "; only the first of those are shown";
  if (different_.count == 0)
    return fmt::format("The sides agree on {}, but write {} of them differently (marked ~{}).", rows,
                       with_commas(respelled_.count), cut);
  return fmt::format("{} of {} {} from {} (marked *{}){}.", with_commas(different_.count), rows,
                     different_.count == 1 ? "differs" : "differ", lineup_.sides[0]->label, cut,
                     respelled_.count == 0
                         ? ""
                         : fmt::format(", and {} more {} only written differently (~)",
                                       with_commas(respelled_.count), respelled_.count == 1 ? "is" : "are"));
}

std::string Comparison::text(const Palette& palette) const {
  std::string text;
  for (const Names* lines : {&groups_, &set_apart_}) {
    for (const std::string& line : *lines) text += line + '\n';
  }
  text += (text.empty() ? "" : "\n") + grid(palette) + tally() + '\n';
  if (!lost_pairs_.empty()) text += lost_pairs_ + '\n';
  for (const Verdicts& verdicts : verdicts_) {
    text += '\n' + palette.bold(verdicts.title) + '\n';
    for (const auto& [summary, cause] : verdicts.differences)
      text += fmt::format("  {}:\n    {}\n", summary, cause);
    for (const std::string& line : verdicts.advice) text += "  " + line + '\n';
  }
  return text;
}

Names Comparison::notices() const {
  Names lines = set_apart_;
  if (!lost_pairs_.empty()) lines.push_back(lost_pairs_);
  for (const Verdicts& verdicts : verdicts_) {
    for (const auto& [summary, cause] : verdicts.differences)
      lines.push_back(fmt::format("{}. {}: {}", verdicts.title, summary, on_one_line(cause)));
    lines.insert(lines.end(), verdicts.advice.begin(), verdicts.advice.end());
  }
  return lines;
}

}  // namespace windowcli
