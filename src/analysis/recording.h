#pragma once

#include <absl/container/flat_hash_map.h>

#include "replay/run.h"

namespace windowcli {

// Keeps what the core needs to judge each row, so that other settings can be tried without reading the input
// again.
class Recording final : public Audience, private Listener {
 public:
  Needs needs() const override { return {Needs::Values::None}; }
  Listener& begin(const Job& job) override;

  const Timing& timing() const { return timing_; }
  const std::vector<std::shared_ptr<Block>>& blocks() const { return blocks_; }
  Tally replay(const Rules& rules, Listener& listener) const;

 private:
  Interest interest() const override { return {.every_step = true}; }
  void judged(const Verdict& verdict) override;

  Timing timing_;
  Traffic traffic_;
  std::vector<std::shared_ptr<Block>> blocks_;
  absl::flat_hash_map<std::string, uint64_t> long_keys_;
};

}  // namespace windowcli
