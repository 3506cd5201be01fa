#pragma once

#include <absl/functional/function_ref.h>

#include "base/queued_writer.h"
#include "base/spool.h"

namespace windowcli {

// Where a command's data goes. Nothing leaves until commit(), so a run can start over, and one that fails
// leaves nothing behind. Only live output leaves at once.
class Destination {
 public:
  // With no path, the data goes to `standard_output`.
  Destination(std::optional<std::string> path, ByteSink standard_output, bool is_live, bool has_spare_thread);

  bool is_live() const { return is_live_; }
  // For a command whose exit status is a verdict: a closed pipe then stops the printing, and not the run.
  void outlast_reader() { outlasts_reader_ = true; }
  // Voids what was written. Live output must then come again just as it was, and is not repeated.
  ByteSink begin();
  void commit();

 private:
  void write_live(std::string_view bytes);
  void while_read(absl::FunctionRef<void()> write);

  std::optional<std::string> path_;
  ByteSink standard_output_;
  bool is_live_;
  bool has_spare_thread_;
  bool outlasts_reader_ = false;
  bool has_reader_ = true;
  std::optional<AtomicFile> draft_;
  std::optional<QueuedWriter> to_draft_;
  std::optional<Spool> spool_;  // where there can be no draft

  struct Digest {
    uint64_t size = 0;
    uint64_t hash = 0;

    void add(std::string_view bytes);
  };
  Digest printed_;
  Digest repeated_;  // of what has come since begin()
};

}  // namespace windowcli
