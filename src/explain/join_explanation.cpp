#include "explain/join_explanation.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "explain/stages.h"

namespace windowcli {

JoinExplanation::JoinExplanation(const JoinFocus& focus, Length length, Palette palette,
                                 std::function<ByteSink()> open_output)
    : focus_(focus), length_(length), palette_(palette), open_output_(std::move(open_output)) {}

Observer::Receivers JoinExplanation::begin(const Plan& plan) {
  legend_ = plan.legend();
  is_live_ = plan.job().is_live();
  run_ = {open_output_()};
  return {.listener = this, .joins = this};
}

void JoinExplanation::tell(const std::string& sentence) {
  if (length_ == Length::Brief) return;
  if (++run_.lines_told > Explanation::kMostLinesInFull && length_ == Length::IfShort)
    throw ExplanationTooLong();
  if (run_.batch.empty())
    run_.batch = palette_.bold(run_.stamp == kEndOfInput ? "End of input"
                                                         : "Batch " + legend_.stamp_text(run_.stamp)) +
                 '\n';
  run_.batch += "  " + sentence + '\n';
}

void JoinExplanation::tell_of(size_t join, const std::string& sentence) {
  tell(legend_.joins.size() > 1 ? fmt::format("in {}, {}", JoinText(legend_, join).name(), sentence)
                                : sentence);
}

void JoinExplanation::tell_loss(const std::string& sentence, std::optional<Moment> shortfall) {
  constexpr size_t kShown = 5;
  ++run_.losses;
  if (run_.first_losses.size() < kShown) run_.first_losses.push_back(sentence);
  run_.can_keep_all &= shortfall.has_value();
  run_.largest_shortfall = std::max(run_.largest_shortfall, shortfall.value_or(0));
  tell(palette_.red(sentence));
}

void JoinExplanation::batch_ended() {
  if (!run_.batch.empty()) run_.out(std::exchange(run_.batch, {}) + '\n');
}

// A join's own results are told as its steps.
void JoinExplanation::passed(size_t tap, const Block& block, size_t row) {
  if (legend_.stages[tap].join) return;
  if (const std::optional<std::string> sentence = stage_sentence(legend_, tap, block, row)) tell(*sentence);
}

void JoinExplanation::note_candidate(const JoinStep& step) {
  for (const JoinFocus::Sighting& asked : focus_.of_row) {
    if (asked.join != step.join || asked.row.side == step.row.side || asked.key != step.key) continue;
    const Moment distance =
        distance_from_reach(legend_.joins[step.join].operation.rule.shape, asked.row, step.row);
    if (!run_.nearest || distance < run_.nearest->distance)
      run_.nearest = {&asked, {step.join, step.row, asked.key}, distance};
  }
}

void JoinExplanation::stepped(const JoinStep& step) {
  using What = JoinStep::What;
  const JoinLegend& join = legend_.joins[step.join];
  if (step.what == What::Arrived) note_candidate(step);
  const auto is_asked = [&](const std::optional<InputLine>& line) {
    return line && line->is(step.row, join);
  };
  if (step.partner != nullptr ? !focus_.is_about(step.row, *step.partner, join)
                              : focus_.row && !is_asked(focus_.row) && !is_asked(focus_.partner))
    return;
  run_.has_met |= step.what == What::Paired;
  // A row that is padded as it leaves has one reason for both.
  const std::optional<std::pair<uint64_t, Moment>> padded = std::exchange(run_.last_padded, std::nullopt);
  const std::pair occasion(step.row.arrival, step.reason.deadline);
  if (step.what == What::Padded) run_.last_padded = occasion;
  if (step.what == What::Evicted && padded == occasion) return;
  const JoinText text(legend_, step.join);
  const bool is_loss = step.what == What::Stale ||
                       (step.what == What::Dropped && step.reason.cause != JoinReason::Cause::NullKey);
  if (is_loss) return tell_loss(text.step(step), shortfall_of(step, text.rule()));
  const bool emits = step.what == What::Paired || step.what == What::Padded;
  tell_of(step.join, emits ? palette_.green(text.step(step)) : text.step(step));
}

void JoinExplanation::lost(const LostPair& pair) {
  if (!focus_.is_about(pair.earlier, pair.later, legend_.joins[pair.join])) return;
  run_.has_met = true;
  tell_loss(JoinText(legend_, pair.join).loss(pair), pair.shortfall);
}

void JoinExplanation::clock_rose(size_t join, const JoinClock& clock) {
  if (tells_all()) tell_of(join, JoinText(legend_, join).rise(clock));
}

void JoinExplanation::window_dropped(size_t node, const Verdict& verdict) {
  const auto stage =
      find_if(legend_.stages, [&](const StageLegend& each) { return each.window_node == node; });
  if (focus_.row && !focus_.row->is(stage->source, verdict.line())) return;
  const std::optional<Moment> shortfall = verdict.shortfall(Verdict::Remedy::LongerLag);
  const int64_t line = verdict.line();
  tell_loss(
      fmt::format(
          "{} drops {} (time {}) as late: the watermark has reached {} (it is {}).{}",
          stage_name(legend_, stage - legend_.stages.begin()),
          line > 0 ? fmt::format("{}:{}", legend_.input_files[stage->source].of(line), number_of_line(line))
                   : "a row",
          legend_.times.time_text(verdict.time()), legend_.times.time_text(verdict.too_late_from()),
          legend_.times.time_text(verdict.watermark.value),
          shortfall ? more_patience(legend_, *shortfall, "it") : ""),
      shortfall);
}

std::string JoinExplanation::verdict_on_focus() const {
  if (run_.has_met) return "";
  const auto is_missing = [&](const std::optional<InputLine>& line,
                              const std::vector<JoinFocus::Sighting>& seen) { return line && seen.empty(); };
  if (is_missing(focus_.row, focus_.of_row) || is_missing(focus_.partner, focus_.of_partner)) {
    if (run_.losses > 0) return "";
    const InputLine& line = focus_.of_row.empty() ? *focus_.row : *focus_.partner;
    fail(
        "{}:{} reaches no join as it is: it is no row of the input, a filter removes it, or a stage aggregates it first. "
        "Lines are counted from the top of the file, the header included",
        legend_.input_files[line.source].of(line.line), number_of_line(line.line));
  }
  std::optional<Candidate> nearest = focus_.partner ? std::nullopt : run_.nearest;
  for (const JoinFocus::Sighting& one : focus_.of_row) {
    for (const JoinFocus::Sighting& other : focus_.of_partner) {
      const Moment distance =
          distance_from_reach(legend_.joins[one.join].operation.rule.shape, one.row, other.row);
      if (one.join == other.join && one.row.side != other.row.side &&
          (!nearest || distance < nearest->distance))
        nearest = {&one, other, distance};
    }
  }
  if (!nearest && focus_.partner) fail("--row and --partner are not on the two sides of one join");
  const JoinFocus::Sighting& asked = nearest ? *nearest->of : focus_.of_row.front();
  const JoinText text(legend_, asked.join);
  if (!nearest) {
    const std::string key = text.key(asked.key, other_side(asked.row.side));
    return fmt::format("It has no partner in a batch join either: no {} row {}.\n",
                       name_of(other_side(asked.row.side)), key.empty() ? "reaches the join" : "has " + key);
  }
  const std::string why = why_no_pair(text, asked, nearest->row);
  if (why.empty())
    return fmt::format("It would pair with {}, but {}.\n", text.row(nearest->row.row),
                       text.waiting_at_end(run_.metrics[asked.join]));
  return focus_.partner
             ? fmt::format("They are no pair in a batch join either: {}.\n", why)
             : fmt::format("It has no partner in a batch join either. The nearest is {}, but {}.\n",
                           text.place(nearest->row.row), why);
}

std::string JoinExplanation::summary_of(size_t number) const {
  const JoinText text(legend_, number);
  const JoinMetrics& metrics = run_.metrics[number];
  std::string lines = palette_.bold("Summary of " + text.name()) + '\n';
  for (const Side side : kSides) {
    const JoinMetrics::Input& input = metrics.inputs[side];
    Names parts = {counted(input.rows, "row")};
    for (const auto& [count, words] :
         {std::pair(input.dropped, "dropped as late"), std::pair(input.without_key, "with a NULL key"),
          std::pair(input.padded, "padded"), std::pair(input.stored, "still stored at the end")}) {
      if (count > 0) parts.push_back(fmt::format("{} {}", with_commas(count), words));
    }
    lines += fmt::format("  The {} side has {}.\n", name_of(side), join(parts, ", "));
  }
  const bool counts_losses = text.rule().shape.kind != JoinShape::Kind::Temporal && !is_live_;
  lines += fmt::format("  {} met{}. At most {} stored at once.\n", counted(metrics.pairs, "pair"),
                       !counts_losses ? ""
                       : metrics.lost_pairs == 0
                           ? ", and none is lost"
                           : fmt::format(", and a batch join has {} more", with_commas(metrics.lost_pairs)),
                       counted(metrics.most_stored, "row") + (metrics.most_stored == 1 ? " was" : " were"));
  return metrics.waiting > 0 ? lines + "  " + text.waiting_at_end(metrics) + ".\n" : lines;
}

void JoinExplanation::end(const Metrics& /*metrics*/) {
  if (focus_.row) return run_.out(verdict_on_focus());
  for (size_t i = 0; i < legend_.joins.size(); ++i) run_.out(summary_of(i));
  if (const std::string remedy = more_patience(legend_, run_.largest_shortfall, "all that is lost here");
      run_.losses > 0 && run_.can_keep_all && !remedy.empty())
    run_.out(' ' + remedy + " `windowcli tune` finds the least.\n");
  if (length_ != Length::Brief) return;
  if (run_.losses > 0)
    run_.out('\n' + palette_.bold("The first losses") + "\n  " + join(run_.first_losses, "\n  ") + '\n');
  run_.out(
      "\nThe input is too long to tell batch by batch. --row FILE:LINE tells of one row, and --format csv lists all losses.\n");
}

}  // namespace windowcli
