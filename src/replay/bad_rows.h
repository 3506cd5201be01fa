#pragma once

#include "base/text.h"
#include "input/cells.h"

namespace windowcli {

// Applies --on-bad-row: fails at the first bad row, or counts them and keeps the first few.
class BadRows {
 public:
  BadRows(std::string file, bool skips) : file_(std::move(file)), skips_(skips) {}

  void report(const BadRow& row);
  int64_t count() const { return count_; }
  // None if no row was skipped.
  Names notices() const;

 private:
  std::string file_;
  bool skips_;
  int64_t count_ = 0;
  std::vector<BadRow> first_;
};

}  // namespace windowcli
