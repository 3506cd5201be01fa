#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "time/time_scale.h"

// The handful of decisions in which stream engines differ. An engine fills in a Rules; the core reads
// nothing else.
namespace windowcli {

struct Window {
  Tick start = 0;
  Tick end = 0;

  auto operator<=>(const Window&) const = default;
};

// Where does a row belong?
struct WindowRule {
  enum class Shape { Grid, Session, Count, Lookback };

  Shape shape = Shape::Grid;
  Tick size = 0;  // of a session, its gap; of a count window, its rows
  Tick hop = 0;

  Tick origin = 0;
  std::optional<Tick> earliest_start;  // windows that start before it do not exist
  bool starts_with_first_row = false;  // which then gives both of the above
  bool sends_empty_windows = false;

  bool touching_sessions_merge = true;  // rows exactly one gap apart
  bool session_end_includes_gap = true;

  bool holds_no_time() const { return shape == Shape::Session && session_end_includes_gap && size == 0; }
};

// What time is it? The clock is the largest time seen, less the lag, and never goes back.
struct ClockRule {
  enum class Moves { Never, BeforeEachRow, AfterEachRow, AfterEachBatch };
  enum class Partitions {
    ShareOne,
    SlowestLeads,  // each has a clock, and the windows see the smallest
    RunApart,      // each has a clock and windows
  };

  std::string_view name = "watermark";
  Moves moves = Moves::AfterEachBatch;
  Moment start = kBeforeAll;
  Tick lag = 0;
  Tick extra_lag = 0;  // what the engine takes off beside the user's lag
  Tick least_step = 0;
  bool counts_filtered_rows = false;
  bool counts_rows_without_window = true;
  bool is_given = false;  // by the input, in place of the rows' own times
  Partitions partitions = Partitions::ShareOne;
  std::optional<Tick> idle_timeout;  // in processing time

  Moment reading_for(Moment time) const { return time - lag - extra_lag; }
  Moment time_for(Moment reading) const { return reading + lag + extra_lag; }
};

// Is the row too late?
struct LatenessRule {
  enum class Test { None, WindowExpired, RowBehindClock };

  Test test = Test::WindowExpired;
  Tick cutoff = 0;
  bool judges_session_before_merging = false;
  bool takes_rows_at_expiry = false;  // though the window is forgotten right after
};

// When is a result sent? Once it has changed and is due, at the next of the chosen occasions.
struct TriggerRule {
  enum class Due { AtOnce, AfterDelay, AtEnd, AtExpiry };
  enum class OnBatch { No, BeforeClockMoves, AfterClockMoves };

  Due due = Due::AtEnd;
  Tick delay = 0;  // from the window's start
  bool on_row = false;
  bool on_rise = false;  // of the clock
  // Only in a batch that added to some window, and judged by the largest time that has joined one.
  OnBatch on_batch = OnBatch::No;
  bool runs_one_batch_behind = false;  // that time leaves out the current batch

  bool numbers_firings_by_window = false;  // and not for each key
  bool stamps_with_due_time = false;       // and not with the batch's
};

// Does a result stay, and what does the end of input do?
struct RetentionRule {
  bool keeps_results = true;
  bool flushes = false;
  // A source is idle from a pause longer than the idle timeout until the clock next rises.
  bool idle_source_is_not_flushed = false;
};

struct Rules {
  WindowRule window;
  ClockRule clock;
  LatenessRule lateness;
  TriggerRule trigger;
  RetentionRule retention;
  // The clock has reached a window's end this much before it: 1 where it need only reach the last tick.
  Tick end_margin = 0;

  // Whether a row that is too late alone still counts if it joins a session that is open.
  bool sessions_rescue_rows() const {
    return window.shape == WindowRule::Shape::Session && lateness.test == LatenessRule::Test::WindowExpired &&
           !lateness.judges_session_before_merging;
  }

  // The time from which no row can belong to the window.
  Moment horizon(const Window& bounds) const {
    const bool adds_gap = window.shape == WindowRule::Shape::Session && !window.session_end_includes_gap;
    return Moment{bounds.end} + (adds_gap ? window.size : 0);
  }

  // Each of these is the first reading of the clock at which the thing holds.
  Moment ended_at(const Window& bounds) const { return Moment{bounds.end} - end_margin; }

  // Later than that only for a session whose end leaves out its gap.
  Moment complete_at(const Window& bounds) const { return horizon(bounds) - end_margin; }

  Moment expired_at(const Window& bounds) const {
    return lateness.test == LatenessRule::Test::None ? kNever : complete_at(bounds) + lateness.cutoff;
  }

  Moment too_late_at(const Window& bounds, Tick time) const {
    if (lateness.test == LatenessRule::Test::RowBehindClock) return Moment{time} + lateness.cutoff + 1;
    return expired_at(bounds) + (lateness.takes_rows_at_expiry ? 1 : 0);
  }

  Moment due_at(const Window& bounds) const {
    switch (trigger.due) {
      case TriggerRule::Due::AtOnce: return kBeforeAll;
      case TriggerRule::Due::AfterDelay: return Moment{bounds.start} + trigger.delay;
      case TriggerRule::Due::AtEnd: return complete_at(bounds);
      case TriggerRule::Due::AtExpiry: break;
    }
    return expired_at(bounds);
  }
};

}  // namespace windowcli
