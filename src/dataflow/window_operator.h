#pragma once

#include "dataflow/operator.h"
#include "watermark/generator.h"

namespace windowcli {

// Assigns rows to windows, aggregates them by key, and emits results as the trigger says.
class WindowOperator : public Operator {
 public:
  struct Wiring {
    Listener& listener;
    Operator* next = nullptr;  // without one, results are not computed unless the listener asks
    const WatermarkGenerator* generator =
        nullptr;                // of its input's watermark, to tell the listener who set that
    PartitionId partition = 0;  // where partitions run apart
  };

  [[gnu::cold]] static std::unique_ptr<WindowOperator> make(const WindowNode& node, const Wiring& wiring);
  // Whether its last results and its metrics can be put together from those of each key alone.
  static bool keeps_keys_apart(const WindowNode& node);

  virtual const Metrics& metrics() const = 0;
};

}  // namespace windowcli
