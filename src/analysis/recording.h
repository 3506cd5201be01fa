#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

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
  Tally replay(Rules rules, Listener& listener) const;

  using KeyCodes = absl::flat_hash_set<uint64_t>;
  // Gives the same verdicts on the rows of these keys, more quickly. Other rows are left only to move the
  // clock.
  Recording narrowed_to(const KeyCodes& keys) const;

 private:
  Interest interest() const override { return {.every_step = true}; }
  void judged(const Verdict& verdict) override;
  Block& keep(const Block& block, size_t row, Role role);

  Timing timing_;
  Traffic traffic_;
  bool is_narrowed_ = false;
  std::vector<std::shared_ptr<Block>> blocks_;
  absl::flat_hash_map<std::string, uint64_t> long_keys_;
};

}  // namespace windowcli
