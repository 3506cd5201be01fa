#include "base/queued_writer.h"

namespace windowcli {

void QueuedWriter::write(std::string_view bytes) {
  constexpr size_t kPieceSize = 512 << 10;
  if (filling_.capacity() < kPieceSize)
    filling_.reserve(2 * kPieceSize);  // growing would touch twice the pages
  filling_ += bytes;
  if (filling_.size() < kPieceSize) return;
  if (written_.valid()) written_.get();
  leaving_.swap(filling_);
  filling_.clear();
  // Given both policies, it falls back to this thread if the machine allows no other.
  written_ =
      std::async(has_spare_thread_ ? std::launch::async | std::launch::deferred : std::launch::deferred,
                 [this] { out_(leaving_); });
}

void QueuedWriter::finish() {
  if (written_.valid()) written_.get();
  out_(std::exchange(filling_, {}));
}

}  // namespace windowcli
