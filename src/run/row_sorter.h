#pragma once

#include <absl/functional/function_ref.h>

#include "base/sorter.h"
#include "input/cells.h"
#include "time/time_scale.h"

namespace windowcli {

// Puts rows in order of processing time, and of line within it, on disk if they are many.
class RowSorter {
 public:
  explicit RowSorter(size_t columns) : columns_(columns) {}

  void add(const Cells& cells, const Ticks& stamps);
  void drain(absl::FunctionRef<void(Cells)> visit);

 private:
  size_t columns_;
  Sorter sorter_;
  std::string row_;
};

}  // namespace windowcli
