#include "aggregate/state_accumulator.h"

#include <utility>

#include "base/large_pages.h"

namespace windowcli {

StateAccumulator::StateAccumulator(AggregateCall call, const Traits& traits)
    : call_(std::move(call)), traits_(traits) {}

StateAccumulator::~StateAccumulator() { OnLargePages<std::byte>().deallocate(states_, bytes_); }

void StateAccumulator::grow(size_t slots) {
  if (slots <= slots_) return;
  if (slots * traits_.state_size > bytes_) {
    // Unused room costs no memory pages, while each move touches them all.
    const size_t bytes = 4 * slots * traits_.state_size;
    std::byte* larger = OnLargePages<std::byte>().allocate(bytes);
    move_states(larger);
    OnLargePages<std::byte>().deallocate(std::exchange(states_, larger), std::exchange(bytes_, bytes));
  }
  create_states(std::exchange(slots_, slots), slots);
}

}  // namespace windowcli
