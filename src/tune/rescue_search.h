#pragma once

#include <absl/functional/function_ref.h>

#include <functional>

#include "tune/recording.h"

namespace windowcli {

// A row that a setting of 0 drops.
struct Loss {
  Recording::RowNumber row;
  Moment shortfall;  // the value that keeps it whatever other rows do; kNever where none would
};

// Finds the smallest value that drops at most `allowed` rows, where sessions rescue rows, and so less than a
// row's shortfall may keep it.
class RescueSearch {
 public:
  using RulesAt = std::function<Rules(Tick value)>;

  // The losses are in order of row, and `enough` is known to meet the limit.
  RescueSearch(const Recording& recording, RulesAt rules_at, const std::vector<Loss>& losses, int64_t allowed,
               Tick enough);

  // Listens to a replay of all rows under this value. One that the caller needs anyway saves the search its
  // longest step, if the value is enough.
  void learn_from(Tick value, absl::FunctionRef<void(Listener&)> replay);
  Tick finish();

 private:
  // What is known of the smallest value that keeps a row.
  struct Need {
    Recording::RowNumber row;
    Tick at_least;
    Tick at_most;
    Tick session_end = std::numeric_limits<Tick>::max();  // of the session that it joins, at the latest

    bool is_known() const { return at_least == at_most; }
    Tick within_bounds(Moment value) const {
      return static_cast<Tick>(std::clamp<Moment>(value, at_least, at_most));
    }
  };
  // A point on the curve of rows lost.
  struct Point {
    Tick value;
    int64_t drops;
  };
  class Probe;
  class DecidingRows;

  void try_value(Tick value);
  Tick estimate() const;
  void narrow();
  Tick covering_all_but_allowed(Tick Need::*bound) const;

  const Recording& recording_;
  RulesAt rules_at_;
  std::vector<Need> needs_;
  int64_t allowed_in_all_;
  int64_t allowed_ = allowed_in_all_;  // of the rows in needs_
  Tick low_ = 1;                       // the answer is from here through high_
  Tick high_;
  std::vector<Point> tried_;
  bool has_listened_ = false;
  Recording::RowSet rows_;  // that can still decide
};

}  // namespace windowcli
