#pragma once

#include "dataflow/nodes.h"
#include "dataflow/window_operator.h"

namespace windowcli {

// Owns the operators of a graph. They are made from the last, since each asks the next what it wants.
class OperatorChain {
 public:
  // The sink may be null.
  OperatorChain(Listener& tap_listener, Operator* sink);

  // The operator that was made last.
  Operator& head() { return head_ != nullptr ? *head_ : *drain_; }
  // Makes the next go in front of this one instead.
  void continue_from(Operator& input) { head_ = &input; }

  // Any but a scan or a join. `windows` is for a window operator, but for its `next`.
  void put_in_front(const OperatorNode& node, WindowOperator::Wiring windows);
  void put_in_front(std::unique_ptr<Operator> step) {
    head_ = operators_.emplace_back(std::move(step)).get();
  }
  // From the last.
  const std::vector<const WindowOperator*>& windows() const { return windows_; }

 private:
  Listener& tap_listener_;
  Operator* head_;
  std::unique_ptr<Operator> drain_;
  std::vector<std::unique_ptr<Operator>> operators_;
  std::vector<const WindowOperator*> windows_;
};

}  // namespace windowcli
