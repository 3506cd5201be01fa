// The part of Recording that runs once for a replay.
#include "tune/recording.h"

namespace windowcli {

Observer::Receivers Recording::begin(const Plan& plan) {
  timing_ = plan.timing();
  partitions_ = plan.graph().partitions;
  disorder_ = {};
  disorder_.add_input(plan, timing_.rules.window.size);
  last_row_ = 0;
  last_judged_ = 0;
  pages_.clear();
  long_keys_.clear();
  return {.listener = this};
}

Metrics Recording::replay(const Rules& rules, Listener& listener) const {
  const auto dataflow =
      Dataflow::start({rules.watermark, partitions_, {WindowNode{rules}}}, listener, nullptr);
  for_each_block([&](const BlockPtr& block) { dataflow->feed(block, 0, block->size()); });
  return dataflow->finish();
}

}  // namespace windowcli
