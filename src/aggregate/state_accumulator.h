#pragma once

#include "aggregate/accumulator.h"

namespace windowcli {

// Keeps an array of states, one for each slot, without knowing their type. A vector for each of the many
// types would be a twentieth of the build.
class StateAccumulator : public Accumulator {
 public:
  struct Traits {
    size_t state_size;
    bool can_retract;
    bool retracts_by_place;
    bool can_unmerge;
    bool keeps_values;
  };

  StateAccumulator(AggregateCall call, const Traits& traits);
  StateAccumulator(const StateAccumulator&) = delete;
  // The states must have been destroyed.
  ~StateAccumulator() override;

  void grow(size_t slots) final;
  bool can_retract() const final { return traits_.can_retract; }
  bool retracts_by_place() const final { return traits_.retracts_by_place; }
  bool can_unmerge() const final { return traits_.can_unmerge; }
  bool keeps_values() const final { return traits_.keeps_values; }

 protected:
  // Moves all states to this place, and destroys what is left of them.
  virtual void move_states(void* to) = 0;
  virtual void create_states(size_t first, size_t end) = 0;

  AggregateCall call_;
  std::byte* states_ = nullptr;
  size_t slots_ = 0;

 private:
  Traits traits_;
  size_t bytes_ = 0;
};

}  // namespace windowcli
