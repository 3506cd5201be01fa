#pragma once

#include "watermark/strategy.h"
#include "window/wall_clock.h"

// The handful of decisions in which stream engines differ. An engine fills in a Rules; the core reads nothing
// else.
namespace windowcli {

struct TriggerTree;

// Where does a row belong?
struct WindowRule {
  enum class Shape {
    Grid,
    Session,
    TimeDifference,  // each row ends a window, and starts another just after it
    Count,
    Lookback,
    Global,  // kAllTime
    Over,    // each row waits for the watermark alone, in a window of one tick, and then aggregates its frame
  };
  // How the windows of a grid follow each other.
  enum class Steps { Sliding, Cumulating };
  // Of SQL's OVER: what counts beside the row itself.
  struct Frame {
    enum class Unit { Rows, Range };

    Unit unit = Unit::Range;
    std::optional<int64_t> preceding;  // rows or ticks; all of them if there is no value
  };
  // Which windows of a grid exist.
  enum class Extent { All, FromOrigin, FromFirstRow };
  enum class EmptyWindows { Skipped, Emitted };
  // Java's remainder keeps the sign of a negative time, and so can put it in the window after its last.
  enum class NegativeTimes { Floored, InNext, AlsoInNext };
  // How far apart two rows of a session may be.
  enum class SessionReach { UpToGap, UnderGap };
  enum class SessionEnd { GapAfterLastRow, LastRow };

  Shape shape = Shape::Grid;
  Tick size = 0;  // of a session, its gap; of a count window, its rows
  Tick hop = 0;
  Tick origin = 0;
  Extent extent = Extent::All;
  EmptyWindows empty_windows = EmptyWindows::Skipped;
  SessionReach session_reach = SessionReach::UpToGap;
  SessionEnd session_end = SessionEnd::GapAfterLastRow;
  Steps steps = Steps::Sliding;
  Frame frame;
  std::shared_ptr<const Zone> zone;  // if the bounds are times on its wall clock, and not instants
  // Each row of a session reaches as far as Block::gaps says, and `size` is unused. One whose gap is not
  // above 0 has no window.
  bool has_row_gaps = false;
  NegativeTimes negative_times = NegativeTimes::Floored;

  // Count and lookback windows do not, and have no bounds until they fire.
  bool follows_watermark() const { return shape != Shape::Count && shape != Shape::Lookback; }
  bool includes_end() const {
    return shape == Shape::Session ? session_end == SessionEnd::LastRow
                                   : shape == Shape::TimeDifference || !follows_watermark();
  }
  // Among the windows of one row, given the first.
  Window nth(const Window& first, int64_t index) const {
    const Moment shift = Moment{index} * hop;
    return {static_cast<Tick>(first.start + (steps == Steps::Sliding ? shift : 0)),
            static_cast<Tick>(first.end + shift)};
  }
  // The end as the watermark counts it.
  Tick end_of(const Window& bounds) const {
    return zone ? due_instant_of(*zone, bounds.end - 1) + 1 : bounds.end;
  }
  // The bounds as instants.
  Window instants_of(const Window& bounds) const {
    return zone ? Window{end_of({0, bounds.start}), end_of(bounds)} : bounds;
  }
  bool holds_no_time() const { return shape == Shape::Session && !includes_end() && size == 0; }
  // Whether some times belong to no window.
  bool has_holes() const { return shape == Shape::Grid && (hop > size || extent == Extent::FromOrigin); }
  bool covers(Tick time) const {
    return !has_holes() || ((extent != Extent::FromOrigin || time >= origin) &&
                            floor_mod<Moment>(Moment{time} - origin, hop) < size);
  }
};

// Is the row too late?
struct LatenessRule {
  enum class Test {
    None,
    WindowExpired,      // of a session, once the row has merged with its neighbours
    OwnSessionExpired,  // before it has
    ExpiryPassed,       // a window still takes a row at its expiry, and is forgotten right after
    RowBehindWatermark,
    KeyHasMovedOn,  // a row of its key with the same time or a later one has been emitted
  };

  Test test = Test::WindowExpired;
  Tick cutoff = 0;  // the allowed lateness
};

// When is a result emitted? Once it has changed and is due, at the next check.
struct TriggerRule {
  enum class Due { AtOnce, AfterDelay, AtEnd, AtExpiry };
  enum class Checked {
    AtEachRise,  // of the watermark
    AtEachRow,   // and at each rise
    // Only after a batch that added to some window, and against the largest time that has joined one.
    AtEachBatch,
    AtNextBatch,  // the same, but that time leaves out the current batch
  };
  enum class Numbers { ByWindowAndKey, ByWindow };
  enum class Stamps { WithBatch, WithDueTime };
  enum class Panes { Accumulating, Discarding };  // in the order of the setting's choices

  Due due = Due::AtEnd;
  Tick delay = 0;  // from the window's start
  Checked checked = Checked::AtEachRise;
  Numbers numbers = Numbers::ByWindowAndKey;
  Stamps stamps = Stamps::WithBatch;
  // If there is one, it decides, and the fields above say only what the default tree comes to.
  std::shared_ptr<const TriggerTree> tree;
  Panes panes = Panes::Accumulating;

  bool discards() const { return panes == Panes::Discarding; }
  bool waits_for_batch() const { return checked >= Checked::AtEachBatch; }
};

// Does a result stay, and what does the end of input do?
struct RetentionRule {
  enum class Results { Kept, RetractedAtExpiry };
  enum class EndOfInput { Holds, Flushes, FlushesUnlessIdle };

  Results results = Results::Kept;
  EndOfInput end_of_input = EndOfInput::Holds;

  bool keeps_results() const { return results == Results::Kept; }
  bool flushes() const { return end_of_input != EndOfInput::Holds; }
};

// The watermark that something waits for, as the terms of the rule that gives it.
struct Deadline {
  enum class From { WindowStart, WindowEnd, RowTime };

  From from = From::WindowEnd;
  Tick base = 0;
  Tick gap = 0;                 // of a session whose end leaves it out
  Tick margin = 0;              // subtracted
  Tick wait = 0;                // the delay or the cutoff
  bool must_be_passed = false;  // and not only reached

  Moment watermark() const { return Moment{base} + gap - margin + wait + (must_be_passed ? 1 : 0); }
};

struct Rules {
  WindowRule window;
  WatermarkStrategy watermark;
  LatenessRule lateness;
  TriggerRule trigger;
  RetentionRule retention;
  // The watermark has reached a window's end this much before it: 1 where it need only reach the last tick.
  Tick end_margin = 0;

  // Throws std::logic_error for a mix of choices that the operators do not implement.
  [[gnu::cold]] void validate() const;

  bool drops_rows() const { return lateness.test != LatenessRule::Test::None; }
  // Whether a row that is too late alone still counts if it joins a session that is open.
  bool sessions_rescue_rows() const {
    return window.shape == WindowRule::Shape::Session &&
           (lateness.test == LatenessRule::Test::WindowExpired ||
            lateness.test == LatenessRule::Test::ExpiryPassed);
  }
  // Whether no result is ever replaced or retracted, if no row is.
  bool is_append_only() const;
  // Whether the final table, and what is held at the end, would differ without the trigger's tree.
  bool table_needs_tree() const;

  // From here on, no row that is on time can belong to the window.
  Deadline completion(const Window& bounds) const {
    const bool adds_gap = window.shape == WindowRule::Shape::Session && window.includes_end();
    return {.base = window.end_of(bounds),
            .gap = adds_gap ? window.size : 0,
            .margin = end_margin,
            .must_be_passed = window.shape == WindowRule::Shape::TimeDifference};
  }
  Deadline expiry(const Window& bounds) const {
    Deadline deadline = completion(bounds);
    deadline.must_be_passed = false;
    deadline.wait = lateness.cutoff;
    return deadline;
  }
  Deadline drop_deadline(const Window& bounds, Tick time) const {
    if (lateness.test == LatenessRule::Test::RowBehindWatermark)
      return {.from = Deadline::From::RowTime, .base = time, .wait = lateness.cutoff, .must_be_passed = true};
    Deadline deadline = expiry(bounds);
    deadline.must_be_passed = lateness.test == LatenessRule::Test::ExpiryPassed;
    return deadline;
  }
  Deadline firing_deadline(const Window& bounds) const {
    if (trigger.due == TriggerRule::Due::AfterDelay)
      return {.from = Deadline::From::WindowStart, .base = bounds.start, .wait = trigger.delay};
    return trigger.due == TriggerRule::Due::AtExpiry ? expiry(bounds) : completion(bounds);
  }

  // How many of a row's windows are complete. Only in a zone are their deadlines not a hop apart.
  int64_t complete_in_zone(const Window& first, int64_t windows, Moment reached) const;

  // The same as watermarks, which are infinite where a rule does not apply.
  Moment ended_at(const Window& bounds) const { return Moment{window.end_of(bounds)} - end_margin; }
  Moment complete_at(const Window& bounds) const { return completion(bounds).watermark(); }
  Moment expired_at(const Window& bounds) const { return drops_rows() ? expiry(bounds).watermark() : kNever; }
  Moment too_late_at(const Window& bounds, Tick time) const {
    return drops_rows() ? drop_deadline(bounds, time).watermark() : kNever;
  }
  Moment due_at(const Window& bounds) const {
    if (trigger.due == TriggerRule::Due::AtOnce) return kBeforeAll;
    return trigger.due == TriggerRule::Due::AtExpiry ? expired_at(bounds)
                                                     : firing_deadline(bounds).watermark();
  }
};

// Rules that give the same final table with less work. A result that is emitted at every change ends up as it
// is when its window expires, so it can wait until then.
Rules with_last_results_only(Rules rules);

// Whether the final table is the same in whatever order the rows arrive.
bool ignores_arrival_order(const Rules& rules);

}  // namespace windowcli
