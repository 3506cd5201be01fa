#include "analysis/witness.h"

#include "analysis/focus.h"
#include "replay/notices.h"
#include "table/packed_row.h"

namespace windowcli {

Listener& Witness::begin(const Job& job) {
  job_ = &job;
  narrator_.emplace(job);
  testimony_ = {};
  has_unsent_rows_ = false;
  const std::optional<Tick> start = read_bound(cells_("window_start").value_or(""), job);
  const std::optional<Tick> end = read_bound(cells_("window_end").value_or(""), job);
  window_ = start && end ? std::optional(Window{*start, *end}) : std::nullopt;
  Names key;
  for (const Query::Key& part : job.query().keys) key.push_back(cells_(part.header).value_or(""));
  key_ = pack(key);
  return *this;
}

void Witness::judged(const Verdict& verdict) {
  const Block& block = verdict.block;
  const Rules& rules = job_->rules();
  const Placement& placement = verdict.placement;
  const Tick time = block.times[verdict.row];
  const bool is_grid = rules.window.shape == WindowRule::Shape::Grid;
  // A row up to a gap away can join a session in one run and not in the other.
  const Moment reach = rules.window.shape == WindowRule::Shape::Session ? rules.window.size : 0;
  if (!window_ || time < window_->start - reach || time > window_->end + reach - (is_grid ? 1 : 0)) return;
  if (!block.keys.empty() && block.keys[verdict.row] != key_) return;

  const std::optional<int64_t> position = position_of_window(window_->start, placement, rules);
  const bool is_placed_here = position && placement.window(*position, rules.window.hop) == window_;
  const Fate fate = fate_in(is_placed_here ? *position : 0, verdict, rules);
  const bool counts = fate <= Fate::CountedLate;
  has_unsent_rows_ |= is_placed_here && counts;
  const bool bounds_matter = !is_placed_here && placement.has_bounds && placement.windows > 0;
  testimony_.lines.push_back(block.lines[verdict.row]);
  testimony_.rows[block.lines[verdict.row]] = {std::string(name_of(counts ? Fate::Counted : fate)) +
                                                   (bounds_matter ? window_text(placement.first, *job_) : ""),
                                               narrator_->verdict(verdict)};
}

void Witness::sent(const Result& result) {
  if (!is_watched(result)) return;
  has_unsent_rows_ = false;
  const std::string values = narrator_->values(result);
  const std::string reason = narrator_->why_sent(result.window, result.stamp);
  testimony_.events.push_back({when(result.stamp) + values,
                               fmt::format("it is sent {} with {}{}.", when(result.stamp), values,
                                           reason.empty() ? ", as soon as it changes" : ", as " + reason)});
}

void Witness::withdrawn(const ResultId& id, Moment stamp) {
  if (!is_watched(id)) return;
  has_unsent_rows_ = false;
  testimony_.events.push_back(
      {when(stamp), fmt::format("it leaves the table {}{}.", when(stamp),
                                job_->rules().retention.keeps_results ? "" : ", as results are not kept")});
}

void Witness::end(const Job& job, const Tally& tally) {
  if (!has_unsent_rows_ || !window_ || tally.was_flushed(job.rules())) return;
  testimony_.ending = fmt::format("it is held {}, but the input ends first, and there is no flush{}.",
                                  narrator_->how_long_held(*window_),
                                  tally.idleness_stopped_flush ? ", as the source is still marked idle" : "");
}

std::string Witness::when(Moment stamp) const {
  return stamp == kEndOfInput ? "at the end of input" : "in batch " + job_->timing().stamp_text(stamp);
}

std::string Witness::set_against(const std::string& mine, const Witness& other,
                                 const std::string& theirs) const {
  return fmt::format("under {}, {}; under {}, {}", label_, mine.substr(0, mine.size() - 1), other.label_,
                     theirs);
}

std::string Witness::contrast(const Witness& other) const {
  const Testimony& mine = testimony_;
  const Testimony& theirs = other.testimony_;
  for (const Testimony* side : {&mine, &theirs}) {
    for (const int64_t line : side->lines) {
      const Fact elsewhere{"", fmt::format("line {} has another time or key, or is a bad row.", line)};
      const Fact& my_row = mine.rows.contains(line) ? mine.rows.at(line) : elsewhere;
      const Fact& their_row = theirs.rows.contains(line) ? theirs.rows.at(line) : elsewhere;
      if (my_row.substance == their_row.substance) continue;
      // A drop is told last, because its remedy is a sentence of its own.
      if (my_row.substance.starts_with(name_of(Fate::Dropped)))
        return other.set_against(their_row.sentence, *this, my_row.sentence);
      return set_against(my_row.sentence, other, their_row.sentence);
    }
  }

  const auto last_word = [](const Testimony& side) {
    return !side.ending.empty()  ? side.ending
           : side.events.empty() ? "it is never sent."
                                 : side.events.back().sentence;
  };
  const auto same = [](const Fact& a, const Fact& b) { return a.substance == b.substance; };
  const auto [my_event, their_event] =
      std::mismatch(mine.events.begin(), mine.events.end(), theirs.events.begin(), theirs.events.end(), same);
  const bool of_streams = cells_(kDiffColumn).has_value();
  const auto word = [&](const Testimony& side, auto event) {
    return of_streams && event != side.events.end() ? event->sentence : last_word(side);
  };
  return set_against(word(mine, my_event), other, word(theirs, their_event));
}

}  // namespace windowcli
