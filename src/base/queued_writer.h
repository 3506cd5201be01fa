#pragma once

#include <future>

#include "base/file.h"

namespace windowcli {

// Writes one large piece while the caller makes the next. A failure shows when the next piece is handed over,
// with a spare thread or without, so the thread cannot be observed.
class QueuedWriter {
 public:
  QueuedWriter(ByteSink out, bool has_spare_thread)
      : out_(std::move(out)), has_spare_thread_(has_spare_thread) {}

  void write(std::string_view bytes);
  void finish();

 private:
  ByteSink out_;
  bool has_spare_thread_;
  std::string filling_;
  std::string leaving_;
  std::future<void> written_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace windowcli
