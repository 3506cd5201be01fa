#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <map>

#include "explain/focus.h"
#include "report/result_text.h"
#include "report/view_observer.h"

namespace windowcli {

// `explain` for programs: one line for each row and window. A row of a session, count or lookback window is
// listed under the bounds that the window ends up with, so those lines wait for the end of input.
class VerdictTable final : public Observer, private Listener {
 public:
  VerdictTable(const Job& job, Focus focus, ViewObserver::OpenSink open_sink)
      : waits_(job.bounds_come_late()), focus_(std::move(focus)), open_sink_(std::move(open_sink)) {}

  Needs needs() const override { return {waits_ ? Needs::Values::LineNumbers : Needs::Values::None}; }
  Receivers begin(const Plan& plan) override;
  void skipped(const BadRow& row) override { bad_lines_.push_back(row.line); }
  void pause() override { rows_->flush(); }
  void end(const Metrics& metrics) override;

 private:
  using Outcome = Verdict::Outcome;

  struct Entry {
    int64_t line;
    std::string times;      // the cells before the bounds
    std::string watermark;  // and those after the verdict
    Outcome outcome;
    int64_t clock_line = 0;
    std::vector<Window> windows;
    std::optional<int64_t> replaced_by;
    // Where rows are copied: how many of the windows dropped it, and the last that it was late for.
    int64_t dropped = 0;
    std::optional<Window> last_late;
  };
  // A session whose rows all have one time. Only such a one can be replaced by a row at the edge of its
  // grace.
  struct Instant {
    int64_t first_line = 0;
    std::vector<Entry*> entries;
  };

  Interest interest() const override {
    return {.results = waits_ ? Interest::Results::Last : Interest::Results::None, .every_step = true};
  }
  void judged(const Verdict& verdict) override;
  void fired(const Firing& firing) override;
  void note_instant(const Firing& firing, int64_t first_line, std::vector<Entry*> entries);
  void add_bad_rows_before(int64_t line);
  void add(Entry entry);
  void write(const Entry& entry, const std::optional<Window>& window, Outcome outcome);
  void write_copied(Entry& entry);

  bool waits_;
  bool rows_are_copied_ = false;  // into windows that begin later
  bool rows_can_be_replaced_ = false;
  Focus focus_;
  ViewObserver::OpenSink open_sink_;
  std::optional<Tick> start_;
  std::unique_ptr<RowSink> rows_;
  Legend legend_;
  std::optional<ResultText> text_;
  std::deque<int64_t> bad_lines_;
  std::deque<Entry> waiting_;
  absl::flat_hash_map<int64_t, Entry*> by_line_;
  std::map<std::pair<std::string, Tick>, Instant> instants_;  // by key and time
};

}  // namespace windowcli
